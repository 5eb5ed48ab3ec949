"""One visitor on one page: their settings, kept in step with the address bar."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, TypeAlias
from urllib.parse import parse_qsl

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gdcore import InputError
from gdview.own import TableSettings
from gdview.scene import Lesson
from gdview.settings import S


class Opening(NamedTuple):
    """A whole lesson, in place of the present one."""

    query: Mapping[str, object]


class Replayed(dict[str, object]):
    """New values by key, after which the player starts again."""


#: New values by key; or a slow way to work them out from the settings; or a preset, as a link's query.
Edit: TypeAlias = Mapping[str, object] | Callable[[Any], Mapping[str, object]] | str | Opening


class Visit(Generic[S]):
    """Edits queue up, and are accepted only if the lesson can be built, so bad input loses nothing."""

    settings: S
    lesson: Lesson

    def __init__(
        self, kind: type[S], build: Callable[[S], Lesson], choices: dict[tuple[str, ...], dict[str, object]]
    ) -> None:
        self.kind, self._build = kind, build
        self.complaints: list[str] = []
        self.refused: set[str] = set()  # the keys of the last edit, if it was refused
        self.replays = 0
        self.unwritten = False
        self.seed_shown = False
        #: The visitor's choice of data, shared by the pages that take the same kind.
        self._carried = kind.carried if issubclass(kind, TableSettings) else ()
        self._data = choices.setdefault(self._carried, {})
        self._seen: dict[str, object] = {}
        self._edits: list[Edit] = []
        self._query: dict[str, str] | None = None

    def edit(self, changes: Edit) -> None:
        self._edits.append(changes)

    def refresh(
        self, query: dict[str, str], *, arriving: bool = False, retracing: bool = False
    ) -> dict[str, str]:
        """Bring the lesson up to date, and return the query that the address bar should show.

        `query` counts only on arriving from another page or retracing the history. At other times it is
        the browser's copy of what was last written, which a quick visitor leaves an edit or two behind.
        """
        by_menu = arriving and not query
        if self._query is None or ((arriving or retracing) and not by_menu and query != self._query):
            self._open(query)
            if query:
                self._share()
        if by_menu and self._data != self._seen:
            self._seen = dict(self._data)
            if any(getattr(self.settings, key) != value for key, value in self._data.items()):
                self.edit(self._seen)
        while self._edits:
            self._apply(self._edits.pop(0))
        assert self._query is not None
        # Streamlit would write the query before the new path, and leave a wrong entry in the history.
        # So the player asks for it, with an empty edit, once it is on the new page.
        self.unwritten = by_menu and (self.unwritten or bool(self._query))
        if self.unwritten:
            self._query = {}
        return self._query

    def _open(self, query: Mapping[str, Any]) -> None:
        own = {"own": self._data["own"]} if self._data else {}
        self._query, self.refused = dict(query), set()
        try:
            settings, self.complaints = self.kind.from_link({**own, **query})
            self._accept(settings)
        except InputError as error:
            self.complaints = [f"{error} Showing the opening example instead of the link."]
            self._accept(self.kind.from_link(own)[0])

    def _apply(self, edit: Edit) -> None:
        if isinstance(edit, str | Opening):
            self._open(dict(parse_qsl(edit)) if isinstance(edit, str) else edit.query)
            self._query = self.settings.link()
            self.replays += 1
            if isinstance(edit, Opening):  # a preset's data is only borrowed
                self._share()
            return
        changes: Mapping[str, object] = {}
        try:
            changes = edit(self.settings) if callable(edit) else edit
            self._accept(self.settings.edited(changes))
            self._query, self.complaints, self.refused = self.settings.link(), [], set()
            self.replays += isinstance(edit, Replayed)
            if any(key in self._carried for key in changes):
                self._share()
        except InputError as error:
            self.complaints, self.refused = [str(error)], set(changes)

    def _share(self) -> None:
        self._seen = {key: getattr(self.settings, key) for key in self._carried}
        self._data.update(self._seen)

    def _accept(self, settings: S) -> None:
        self.lesson = self._build(settings)
        self.settings = settings


def go(page: str, query: Mapping[str, object]) -> None:
    """From a callback: open a lesson on whichever page it belongs to."""
    st.session_state["going"] = page, Opening(query)


def destination() -> str | None:
    page: str | None = st.session_state.get("going", [None])[0]
    return page


def retracing() -> bool:
    """Whether this run comes from the browser's Back or Forward."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def begin(kind: type[S], build: Callable[[S], Lesson]) -> Visit[S]:
    state = st.session_state
    visit: Visit[S] = state.setdefault(kind.__name__, Visit(kind, build, state.setdefault("data", {})))
    visit.seed_shown = False
    if going := state.pop("going", None):
        visit.edit(going[1])
    query = st.query_params.to_dict()
    wanted = visit.refresh(query, arriving=state.get("page") != kind.__name__, retracing=retracing())
    state["page"] = kind.__name__
    if wanted != query:
        st.query_params.from_dict(wanted)
    return visit
