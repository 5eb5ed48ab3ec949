"""`gdview.ui`'s elements, as Streamlit's own."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import urljoin

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gdcore.numerals import counted
from gdview.hosts import markup
from gdview.hosts.streamlit import component
from gdview.settings.turns import Queues
from gdview.ui.elements import (
    HOST,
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

QUEUES = Queues()
BUTTONS: dict[str, Any] = {
    "usual": {},
    "primary": {"type": "primary"},
    "link": {"type": "tertiary"},
    "wide": {"width": "stretch"},
}


class Streamlit:
    def __init__(self, pages: Mapping[str, Any]) -> None:
        self._pages = pages
        self._tabs: dict[str, Any] = {}

    @contextmanager
    def turn(self, sign: Any) -> Iterator[None]:
        """Take this visitor's turn at the server. `sign` is a place to say how long the queue is."""
        began, shown = time.monotonic(), 0

        def report(ahead: int) -> None:
            nonlocal shown
            st.session_state.get(
                "visitor"
            )  # Streamlit raises here if they have left, or asked for something else
            if ahead != shown and time.monotonic() - began > 0.3:
                shown, words = ahead, f"Waiting for {counted(ahead, 'slow request')} ahead of yours…"
                sign.html(f'<p class="gd-banner" role="status">{words}</p>') if ahead else sign.empty()

        HOST.set(self)
        with QUEUES.turn(report):
            yield

    def add(self, element: Element) -> None:
        match element:
            case Text():
                _text(element)
            case Table():
                st.html(markup.table(element))
            case Claims():
                st.html(markup.claims(element))
            case Field(submit=""):
                _field(element)
            case Field():
                with st.form(f"form {element.key}", border=False):
                    _field(element)
                    st.form_submit_button(element.submit, type="primary", on_click=_send, args=(element,))
            case Button(label, on_click, style, key, shortcut):
                key = f"shortcut-{shortcut}" if shortcut else key  # by which streamlit.js finds it
                st.button(label, key, on_click=on_click, disabled=not on_click, **BUTTONS[style])
            case Link(label, address):
                st.link_button(label, address)
            case Address(_, address):
                st.code(urljoin(st.context.url or "", address), language=None, wrap_lines=True)
            case PageLink(label, page):
                st.page_link(self._pages[page], label=f"**{label}**")
            case Progress(share, label):
                st.progress(share, label)
            case Delivery(part, content):
                component.deliver(part, content)
            case Dialog(title, _, on_close):
                st.dialog(title, width="medium", on_dismiss=on_close)(lambda: self._dialog(element))()

    @contextmanager
    def group(self, group: Group) -> Iterator[None]:
        with self._container(group):
            yield

    def _container(self, group: Group) -> Any:
        match group.kind:
            case "box":
                return st.container(
                    key=group.name or None, gap=None if group.name in {"player", "contents"} else "xsmall"
                )
            case "row" | "columns":
                width: Any = "content" if group.name == "presets" else "stretch"
                layout: Any = {
                    "horizontal": True,
                    "gap": "xsmall",
                    "wrap": group.kind == "row",
                    "width": width,
                }
                return st.container(key=group.name or None, vertical_alignment="center", **layout)
            case "sidebar":
                return st.sidebar
            case "folded":
                return st.expander(group.name)
            case "tabs":
                self._tabs = dict(zip(group.tabs, st.tabs(list(group.tabs)), strict=True))
                return st.container()
        return self._tabs[group.name]

    def _dialog(self, dialog: Dialog) -> None:
        """Using a control inside reruns only this. A run of the whole page would close it and open it again."""
        with self.turn(st.empty()):
            if not dialog.show():
                st.rerun()


def _text(element: Text) -> None:
    text, style = element.text, element.style
    if style == "markdown":
        st.markdown(markup.explained(text, is_markdown=True), unsafe_allow_html=True)
    elif style in {"caption", "code"}:
        (st.caption if style == "caption" else st.code)(text)
    elif style == "heading":
        st.header(text, anchor=False)
    else:
        st.html(markup.text(element), width="content" if style in {"try", "task"} else "stretch")


def _field(field: Field) -> None:
    """Its value is its default too, which a widget that is not yet on screen falls back to."""
    state, key, value, options = st.session_state, field.key, field.value, list(field.options)
    shown: dict[str, Any] = (
        {"key": key} if field.submit else {"key": key, "on_change": _send, "args": (field,)}
    )
    # The state is set only if it differs, or that would undo a quick edit that is on its way.
    if (
        field.kind not in {"file", "cells"}
        and not (field.submit or field.is_refused)
        and state.get(key, value) != value
    ):
        state[key] = value
    choices: dict[str, Any] = {"options": options, "format_func": field.options.__getitem__, **shown}
    index = options.index(value) if options and value in options else None
    match field.kind:
        case "choice":
            st.selectbox(field.label, index=index, placeholder=field.placeholder, **choices)
        case "radio":
            st.radio(field.label, index=index, **choices)
        case "segments":
            st.segmented_control(field.label, default=value, required=True, width="stretch", **choices)
        case "several":
            st.pills(field.label, default=value, selection_mode="multi", **choices)
        case "toggle":
            st.toggle(field.label, value, **shown)
        case "number":
            style = "%d" if isinstance(field.step, int) else "%g"
            st.number_input(
                field.label,
                value=value,
                step=field.step,
                format=style,
                placeholder=field.placeholder,
                **shown,
            )
        case "slider":
            assert field.bounds
            st.slider(field.label, *field.bounds, value, **shown)
        case "text":
            st.text_input(
                field.label,
                value,
                help=field.help,
                placeholder=field.placeholder,
                autocomplete="off",
                **shown,
            )
        case "area":
            st.text_area(field.label, value, height=140, placeholder=field.placeholder, **shown)
        case "file":
            st.file_uploader(field.label, **shown)
            st.html('<p class="gd-too-large" role="alert"></p>')  # streamlit.js fills this in
        case "cells":
            st.data_editor(value, num_rows="dynamic", hide_index=True, height=220, **shown)


def _send(field: Field) -> None:
    value = st.session_state[field.key]
    if field.kind == "cells":
        field.on_change(_edited(field.value, **value))
    elif field.kind != "file":
        field.on_change(value)
    elif isinstance(value, UploadedFile) and (context := get_script_run_ctx()):
        field.on_change(value.getvalue())
        # Streamlit would hold two more copies until the session is collected, outside every bound.
        context.uploaded_file_mgr.remove_file(context.session_id, value.file_id)  # type: ignore[attr-defined]
        value.truncate(0)


def _edited(
    cells: dict[str, list[str]],
    edited_rows: dict[int, Any],
    added_rows: Sequence[Any],
    deleted_rows: Sequence[int],
) -> dict[str, list[object]]:
    """The grid's columns, from what it began with and Streamlit's list of changes."""
    rows = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
    rows = [row | edited_rows.get(index, {}) for index, row in enumerate(rows) if index not in deleted_rows]
    return {name: [row.get(name) for row in (*rows, *added_rows)] for name in cells}
