"""The worker's one visitor: what they have done since the last request, and then their page."""

import json
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any
from urllib.parse import parse_qsl

from gdcore.recording import before_work, progress
from gdview.hosts.site.elements import Post, Tree
from gdview.ui.elements import HOST
from gdview.ui.request import PAGES, show
from gdview.visit.tab import FileWantedError, Tab
from gdview.visit.visit import Visit


class SupersededError(Exception):
    """The visitor has done something newer. What they did before is still waiting to be applied."""


class Visitor:
    def __init__(self, post: Post, is_wanted: Callable[[int, int], bool]) -> None:
        """`is_wanted` is told how far long work has got, and says whether to go on."""
        self._send, self._is_wanted = post, is_wanted
        self._tab, self._inputs = Tab(), deque[dict[str, Any]]()
        self._handlers: dict[str, dict[str, Callable[[Any], object]]] = {}  # of the last page shown whole

    def request(self, page: str, query: str, inputs: list[dict[str, Any]]) -> None:
        """Each input is the tab's `messages`, or else the `page`, `query`, `key` and `value` of a control that was used."""
        self._inputs.extend(inputs)
        tokens = before_work.set(lambda effort: self._report(0, 0)), progress.set(self._report)
        try:
            while self._inputs:
                self._take(self._inputs[0])
                self._inputs.popleft()
            self._catch_up(page)
            self._show(page, query)
        except SupersededError:
            pass
        finally:
            before_work.reset(tokens[0])
            progress.reset(tokens[1])

    def _take(self, done: dict[str, Any]) -> None:
        if "messages" in done:
            self._tab.receive(done["messages"])
            return
        if done["key"] not in self._handlers.get(done["page"], {}):  # it was used on a page built ahead
            self._show(done["page"], done["query"])
        if handler := self._handlers[done["page"]].get(done["key"]):
            handler(done.get("value"))

    def _catch_up(self, page: str) -> None:
        """Edits to a page that has been left may choose the data of the next."""
        for other, actions in list(self._tab.actions.items()):
            if actions and other != page and other in PAGES:
                with suppress(FileWantedError):
                    Visit(self._tab, other, PAGES[other])

    def _show(self, page: str, query: str) -> None:
        def post(kind: str, content: Any) -> None:
            is_bytes = isinstance(content, bytes)
            self._send(kind, content if is_bytes else json.dumps({"page": page, "content": content}))

        HOST.set(tree := Tree(post))
        show(page, import_module(f"pages.{page}").show, self._tab, dict(parse_qsl(query)))
        self._handlers = {page: tree.handlers}
        if tree.is_outdated:
            self._show(page, query)
        else:
            post("page", tree.nodes)

    def _report(self, step: int, steps: int) -> None:
        if not self._is_wanted(step, steps):
            raise SupersededError
