"""One browser tab, as Python knows it. The browser holds all of it, so Python may forget a tab at any moment.

The browser numbers its messages, and sends them again until a reply says that they were seen.
player/web/tab.js is the other end.
"""

import base64
import secrets
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import parse_qsl

from pydantic import BaseModel, Field, ValidationError

from gdview.settings import turns
from gdview.settings.cache import COLUMNS, FILES, LARGE_COLUMNS, PRIVATE, Store, remembered
from gdview.settings.tables import name_for

#: The most that a browser is asked to keep of one file, packed as text. Its whole store holds about 5 million.
MOST_KEPT = 4_000_000
#: A larger file is not even packed to find out.
MOST_UNPACKED = 12_000_000


class Opening(NamedTuple):
    """A whole lesson, in place of the present one. A preset only borrows its data, and is a step in the history."""

    query: Mapping[str, str]
    is_preset: bool = False


#: New values by key; or a function of the visit, which may return some; or a whole lesson.
Action: TypeAlias = Mapping[str, object] | Callable[[Any], Mapping[str, object] | None] | Opening


class Kept(BaseModel):
    """What the browser keeps for the life of the tab, besides files."""

    secret: str = Field(default_factory=secrets.token_hex)  # without it, a file's name fetches nothing
    links: dict[str, dict[str, str]] = {}  # each page's settings
    data: dict[
        str, dict[str, str]
    ] = {}  # for each kind of lesson, the choice of data that goes from page to page
    behind: set[str] = set()  # the pages that have not taken up the latest choice
    drafts: dict[str, dict[str, Any]] = {}  # how a table was read, by its name; and each kind's dialog
    answers: dict[str, str] = {}
    replays: int = 0  # the player starts from the top whenever this changes


class Message(BaseModel):
    number: int
    page: str = ""
    edit: dict[str, Any] | None = None
    open: str | None = None  # the address bar's query, on a reload, Back or Forward
    preset: str | None = None  # the query of a claim that was clicked
    kept: Kept | None = None
    held: list[str] | None = None  # the names of the browser's files
    files: dict[str, str | None] = {}  # those that were wanted, packed, or None for one that it lacks
    command: str | None = None  # from the player's menu; empty once a file that was asked for has come
    resend: bool = False  # it missed some blocks


class FileWantedError(Exception):
    """Nothing can be shown until the browser has been asked for a file."""


class Tab:
    def __init__(self) -> None:
        self.kept, self.page, self.seen = Kept(), "", 0
        self.actions: defaultdict[str, list[Action]] = defaultdict(list)  # waiting to be applied, by page
        self.sent_blocks: dict[str, set[str]] = {}
        self.wanted: set[str] = set()
        # None of these outlasts the next action or so, and so they need not be kept.
        self.refusal: tuple[str, set[str]] = "", set()  # why the last edit was refused, and its keys
        self.sound_link: dict[str, str] | None = None  # the last whose lesson was built without an error
        self.notices: dict[str, str] = {}  # by the control that they belong beside
        self.is_edited = self.dialog_is_open = False
        self.command = ""
        #: A file that was asked for, until the browser says that it has come: its name, its maker, and a token.
        self.download: tuple[str, Callable[[Any], str], str] | None = None
        self.going: tuple[str, Mapping[str, str]] | None = None  # a page and query for the browser to open
        self._held: set[str] = set()
        self._gone: set[str] = set()

    def receive(self, messages: Sequence[object]) -> None:
        for each in messages:
            with suppress(ValidationError):
                if (message := Message.model_validate(each)).number > self.seen:
                    self.seen = message.number
                    self._take(message)

    def _take(self, message: Message) -> None:
        self.kept = message.kept or self.kept
        self._held = self._held if message.held is None else set(message.held)
        self.sent_blocks = {} if message.resend else self.sent_blocks
        for name, packed in message.files.items():
            self._gone.add(name)  # unless it is kept just below
            with suppress(ValueError, zlib.error):
                content = zlib.decompressobj().decompress(base64.b64decode(packed or ""), MOST_UNPACKED)
                self.keep(content, columns=name.startswith("c"))
        if message.open is not None:
            self.going = None
            self.actions[message.page].append(Opening(dict(parse_qsl(message.open))))
        if message.preset is not None:
            self.actions[message.page].append(Opening(dict(parse_qsl(message.preset)), is_preset=True))
        if message.command is not None:
            self.command, self.download = message.command, None
        if message.edit:
            self.actions[message.page].append(message.edit)

    def offer(self, name: str, make: Callable[[Any], str]) -> None:
        self.command, self.download = "", (name, make, secrets.token_hex(8))

    def keep(self, content: bytes, *, columns: bool = False) -> str:
        """Hold a file, or columns chosen from one, and return its name."""
        name = ("c" if columns else "f") + name_for(content)
        self._store(name).put((self.kept.secret, name), content)
        self._gone.discard(name)
        return name

    def file(self, name: str) -> bytes | None:
        """None if neither the server nor the browser has it any longer."""
        key = self.kept.secret, name
        content: bytes | None = self._store(name).get(key)
        content = LARGE_COLUMNS.get(key) if content is None else content
        if content is None and name not in self._gone:
            self.wanted.add(name)
            raise FileWantedError
        return content

    def to_keep(self, names: Sequence[str]) -> dict[str, str]:
        """Of these files, those that the browser lacks and has room for, packed. Larger columns stay here longer."""
        packed = {}
        for name in names:
            key = self.kept.secret, name
            if name not in self._held and (content := self._store(name).get(key)):
                if text := remembered(PRIVATE, (_packed, name), lambda content=content: _packed(content)):  # type: ignore[misc]
                    packed[name] = text.decode()
                elif name.startswith("c"):
                    LARGE_COLUMNS.put(key, content)
        return packed

    @staticmethod
    def _store(name: str) -> Store:
        return COLUMNS if name.startswith("c") else FILES


def _packed(content: bytes) -> bytes:
    if len(content) > MOST_UNPACKED:
        return b""
    turns.expect(20 * len(content))
    text = base64.b64encode(zlib.compress(content, 1))
    return text if len(text) <= MOST_KEPT else b""
