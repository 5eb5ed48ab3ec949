"""A visitor without a browser: Streamlit's own messages, over a real websocket."""

import json
import time
from typing import Self

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect


class Student:
    socket: ClientConnection

    def __init__(self, port: int, page: str = "", query: str = "") -> None:
        self.port, self.page, self.query = port, page, query
        self.errors: list[str] = []
        self.received: list[bytes] = []  # in the last run
        self._listener = self._page_hash = ""
        self._count = 0
        self._kept: list[str] = []

    async def __aenter__(self) -> Self:
        address = f"ws://127.0.0.1:{self.port}/_stcore/stream"
        self.socket = await connect(
            address, max_size=None, compression=None, proxy=None, open_timeout=300, ping_interval=None
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.socket.close()

    async def run(self, edit: dict[str, object] | None = None) -> float:
        """Open the page, or edit its settings as the player does. Returns the seconds until all of it has come."""
        began, self.received = time.perf_counter(), []
        await self.ask(edit)
        while True:
            self.received.append(await self.socket.recv(decode=False))
            message = ForwardMsg.FromString(self.received[-1])
            element = message.delta.new_element
            if message.metadata.cacheable or message.ref_hash:
                self._kept.append(message.ref_hash or message.hash)
            if element.bidi_component.component_name == "gdlab_listen":
                self._listener = element.bidi_component.id
            if element.bidi_component.component_name == "gdlab_picture":
                content = element.bidi_component.bytes
                self.query = json.loads(content[4 : 4 + int.from_bytes(content[:4], "little")])["reply"][
                    "query"
                ]
            if element.HasField("exception") or 'class="gd-complaint"' in element.html.body:
                self.errors.append(element.exception.message or element.html.body)
            self._page_hash = message.navigation.page_script_hash or self._page_hash
            if (
                message.HasField("script_finished")
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return time.perf_counter() - began

    async def ask(self, edit: dict[str, object] | None = None) -> None:
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.page_script_hash, state.query_string = self.page, self._page_hash, self.query
        state.cached_message_hashes.extend(self._kept)
        self._kept, self._count = [], self._count + 1
        if self._listener:
            said = {"open": self.query} if edit is None else {"edit": edit}
            messages = [{"number": self._count, "page": self.page or "rates", **said}]
            state.widget_states.widgets.add(id=self._listener, json_value=json.dumps({"messages": messages}))
        await self.socket.send(request.SerializeToString())
