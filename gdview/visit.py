"""One visitor on one page: their settings, kept in step with the address bar."""

from collections.abc import Callable, Mapping
from threading import Lock
from typing import Generic, TypeVar

import streamlit as st

from gdcore import InputError
from gdview.scene import Lesson
from gdview.settings import Settings

S = TypeVar("S", bound=Settings)


class Visit(Generic[S]):
    """Edits queue up, and are accepted only if the lesson can be built, so bad input loses nothing."""

    settings: S
    lesson: Lesson

    def __init__(self, kind: type[S], build: Callable[[S], Lesson]) -> None:
        self.kind, self._build = kind, build
        self.complaints: list[str] = []
        self._edits: list[Mapping[str, object]] = []
        self._query: dict[str, str] | None = None
        self._lock = Lock()  # Streamlit starts a new run without waiting for the last to stop

    def edit(self, changes: Mapping[str, object]) -> None:
        self._edits.append(changes)

    def refresh(self, query: dict[str, str], returning: bool) -> dict[str, str]:
        """Bring the lesson up to date, and return the query that the address bar should show."""
        with self._lock:
            if self._query is None or not (self._edits or query == self._query or (returning and not query)):
                self._open(query)
            while self._edits:
                self._apply(self._edits.pop(0))
            assert self._query is not None
            return self._query

    def _open(self, query: dict[str, str]) -> None:
        self._query = query
        try:
            settings, self.complaints = self.kind.from_link(query)
            self._accept(settings)
        except InputError as error:
            self.complaints = [f"{error} Showing the opening example instead of the link."]
            self._accept(self.kind().completed())

    def _apply(self, changes: Mapping[str, object]) -> None:
        try:
            self._accept(self.settings.edited(changes))
            self._query, self.complaints = self.settings.link(), []
        except InputError as error:
            self.complaints = [str(error)]

    def _accept(self, settings: S) -> None:
        self.lesson = self._build(settings)
        self.settings = settings


def begin(kind: type[S], build: Callable[[S], Lesson]) -> Visit[S]:
    visit: Visit[S] = st.session_state.setdefault(kind.__name__, Visit(kind, build))
    query = st.query_params.to_dict()
    wanted = visit.refresh(query, returning=st.session_state.get("page") != kind.__name__)
    st.session_state["page"] = kind.__name__
    if wanted != query:
        st.query_params.from_dict(wanted)
    return visit
