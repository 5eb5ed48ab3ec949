"""The things that a page can say, as records. A host shows them, and calls back when a control is used."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

EXPLAINED = {"markdown", "lead", "verdict", "prose", "story"}


class Text(NamedTuple):
    """Only "markdown" and "caption" are read as Markdown, so only they must never hold a visitor's words.

    In the styles of `EXPLAINED`, a host lets the glossary's terms explain themselves.
    """

    text: str
    style: str = "plain"  # or markdown, caption, heading, code, small, complaint, result, lead, verdict, prose, story, task
    opening: str = ""  # in bold, before the text
    closing: str = ""  # stressed, after it


class Table(NamedTuple):
    """Under an empty first heading, each row's first cell is that row's heading."""

    head: Sequence[str]
    rows: Iterable[Sequence[str]]


class Claims(NamedTuple):
    """Sentences, each with the query of a run that shows it. A button for each would slow every edit of the page."""

    queries: Mapping[str, str]


@dataclass(frozen=True)
class Field:
    kind: Literal[
        "choice",
        "segments",
        "several",
        "radio",
        "toggle",
        "number",
        "slider",
        "text",
        "area",
        "file",
        "cells",
    ]
    key: str
    label: str
    value: Any
    on_change: Callable[[Any], None]
    options: Mapping[Any, str] = field(default_factory=dict)  # labels by value
    step: float = 1
    bounds: tuple[int, int] | None = None  # a slider's
    placeholder: str | None = None
    help: str | None = None
    is_refused: bool = False  # then what was typed stays in the field, to be mended rather than typed again
    submit: str = ""  # a button's label, if the value counts only once that is pressed


class Button(NamedTuple):
    label: str
    on_click: Callable[[], None] | None  # None disables it
    style: Literal["usual", "primary", "link", "wide"] = "usual"
    key: str | None = None
    shortcut: str | None = None  # a key that presses it


class Link(NamedTuple):
    label: str
    address: str


class Address(NamedTuple):
    """An address within the course, which the host writes out whole, to be copied."""

    label: str
    address: str


class PageLink(NamedTuple):
    """To another page of the course, within the same visit."""

    label: str
    page: str


class Progress(NamedTuple):
    share: float
    label: str


class Delivery(NamedTuple):
    """Bytes for the player's own code: see `wire.delivery`."""

    part: Literal["picture", "rest"]
    content: bytes


class Dialog(NamedTuple):
    """A host may call `show` again by itself, after a control inside is used. If that returns False, it shows the page."""

    title: str
    show: Callable[[], bool]
    on_close: Callable[[], None]


class Group(NamedTuple):
    """Holds other elements. A "row" lays them side by side, and "columns" gives them equal widths too."""

    kind: Literal["box", "row", "columns", "sidebar", "folded", "tabs", "tab"]
    name: str = ""  # a title; or for a box or a row, what the style sheet calls it
    tabs: Sequence[str] = ()


Element: TypeAlias = (
    Text | Table | Claims | Field | Button | Link | Address | PageLink | Progress | Delivery | Dialog
)


class Host(Protocol):
    def add(self, element: Element) -> None: ...

    def group(self, group: Group) -> AbstractContextManager[object]: ...


HOST: ContextVar[Host] = ContextVar("host")


def add(element: Element) -> None:
    HOST.get().add(element)


def group(*values: Any, **named: Any) -> AbstractContextManager[object]:
    return HOST.get().group(Group(*values, **named))


def more() -> AbstractContextManager[object]:
    """For the settings that most visitors never touch."""
    return group("folded", "More")


def text(words: str, style: str = "plain") -> None:
    add(Text(words, style))


def markdown(words: str) -> None:
    add(Text(words, "markdown"))


def heading(words: str) -> None:
    add(Text(words, "heading"))


def claims(queries: Mapping[str, str]) -> None:
    add(Claims(queries))


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    add(Table(head, rows))
