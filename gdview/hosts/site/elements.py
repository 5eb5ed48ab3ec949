"""`gdview.ui`'s elements, as a tree of plain records for web/view.js."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any, TypeAlias

from gdview.hosts import markup
from gdview.ui.elements import (
    Address,
    Button,
    Claims,
    Delivery,
    Dialog,
    Element,
    Field,
    Group,
    Link,
    PageLink,
    Progress,
    Table,
    Text,
)

Node: TypeAlias = dict[str, Any]
#: Tells the browser something: a kind of news, and its content.
Post: TypeAlias = Callable[[str, Any], None]


def _ordered(field: Field) -> Callable[[Any], None]:
    """A grid's columns come back as pairs too."""
    return (lambda pairs: field.on_change(dict(pairs))) if field.kind == "cells" else field.on_change


class Tree:
    """One showing of a page. Each node has a key that stays the same from one showing to the next."""

    def __init__(self, post: Post) -> None:
        self.nodes: list[Node] = []
        self.handlers: dict[str, Callable[[Any], object]] = {}  # by key
        self.is_outdated = False  # a dialog has changed the page behind it
        self._post, self._open, self._counts = post, self.nodes, Counter[str]()

    def add(self, element: Element) -> None:
        match element:
            case Text(words, "markdown" | "caption" as style):
                words = markup.explained(words, is_markdown=True) if style == "markdown" else words
                self._node("markdown", text=words, style=style)
            case Text(words, "heading"):
                self._node("html", html=f"<h2>{escape(words)}</h2>")
            case Text(words, "code"):
                self._node("html", html=f'<pre tabindex="0"><code>{escape(words)}</code></pre>')
            case Text():
                self._node("html", html=markup.text(element))
            case Table():
                self._node("html", html=markup.table(element))
            case Claims():
                self._node("html", html=markup.claims(element))
            case Field():
                shown = {
                    name: value for name, value in vars(element).items() if name not in {"key", "on_change"}
                }
                # As pairs, and a grid's columns too, since JavaScript would sort keys such as "2020".
                options = dict.fromkeys(element.value) if element.kind == "cells" else element.options
                shown |= {"options": list(options.items()), "is_whole": isinstance(element.step, int)}
                self._node("field", element.key, _ordered(element), **shown)
            case Button(label, on_click, style, key, shortcut):
                handler = None if on_click is None else lambda _: on_click()
                self._node("button", key or label, handler, label=label, style=style, shortcut=shortcut)
            case Link() | Address() | PageLink() | Progress():
                self._node(type(element).__name__.lower(), **element._asdict())
            case Delivery(part, content):
                if part == "picture":  # it goes at once, with what there is so far to put it in
                    self._post("beginning", self.nodes)
                self._post(part, content)
            case Dialog(title, show, on_close):
                with self._within(self._node("dialog", title, lambda _: on_close(), name=title)):
                    self.is_outdated = not show()

    @contextmanager
    def group(self, group: Group) -> Iterator[None]:
        with self._within(self._node(group.kind, group.name, name=group.name, tabs=group.tabs)):
            yield

    def _node(
        self, type: str, title: str = "", handler: Callable[[Any], object] | None = None, /, **values: Any
    ) -> Node:
        # Unnamed nodes are counted within their group, so that a new one elsewhere does not move them.
        name = f"{type} {title}" if handler else f"{type} {title} {id(self._open)}"
        self._counts[name] += 1
        node = {
            "type": type,
            "key": f"{type} {title} {self._counts[name]}",
            "active": bool(handler),
            **values,
        }
        if handler:
            self.handlers[node["key"]] = handler
        self._open.append(node)
        return node

    @contextmanager
    def _within(self, node: Node) -> Iterator[None]:
        outer, self._open = self._open, node.setdefault("children", [])
        try:
            yield
        finally:
            self._open = outer
