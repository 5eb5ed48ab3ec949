"""The dialog for a visitor's own data: bring a table, see how it was read, and correct that."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from gdcore.numerals import counted, exact
from gdcore.tables import SEPARATORS, Selection, Table
from gdview import page
from gdview.draft import Draft
from gdview.visit import Visit

TYPED_ROWS = 200
BLANK = {"x": ["1", "2", "3", "4"], "y": ["2", "4.1", "5.9", "8.2"]}
GUESSES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "separator": ("Separator", SEPARATORS),
    "decimal": ("Decimal mark", {".": "point", ",": "comma"}),
    "header": ("Header row", {True: "yes", False: "no"}),
    "day_first": ("Dates", {True: "day first", False: "month first"}),
}


def offer(visit: Visit[Any]) -> None:
    # Held open by a flag: a dialog that is only opened by its button closes when the page behind it updates.
    label = "Change your data…" if visit.settings.own else "Use your own data…"
    st.button(label, width="stretch", on_click=_set_open, args=(True,))
    if st.session_state.get("uploading"):
        _dialog(visit, st.session_state.setdefault("draft", Draft()))


def columns(where: str, table: Table, x: str | None, y: str | None, use: Callable[[Any, Any], None]) -> None:
    keys = [f"{where}-x", f"{where}-y"]
    for key, label, value in zip(keys, ("x column", "y column"), (x, y), strict=True):
        st.session_state[key] = value
        st.selectbox(
            label, table.numeric, key=key, on_change=lambda: use(*(st.session_state[k] for k in keys))
        )


def tally(selection: Selection) -> str:
    dropped = f"{selection.rows_dropped:,}" if selection.rows_dropped else "none"
    return f"{counted(selection.rows_used, 'row')} used, {dropped} dropped."


def _set_open(is_open: bool = False) -> None:
    st.session_state["uploading"] = is_open


@st.dialog("Your own data", width="medium", on_dismiss=_set_open)
def _dialog(visit: Visit[Any], draft: Draft) -> None:
    _sources(draft)
    with st.container(gap="xsmall"):
        if draft.problem:
            page.text(f"{draft.problem} The lesson keeps the data that it had.", "complaint")
        if draft.table:
            _understood(draft, draft.table)
        if isinstance(draft.source, bytes | str):
            _corrections(draft)
    if st.button("Fit this data", type="primary", disabled=not draft.own):
        visit.edit({"own": draft.own, "data": "own"})
        _set_open(False)
        st.rerun()


def _sources(draft: Draft) -> None:
    state = st.session_state

    def take_file() -> None:
        if state["file"]:
            draft.load(state["file"].getvalue())

    upload, paste, typed = st.tabs(["Upload", "Paste", "Type"])
    upload.file_uploader("CSV, TSV, text, xlsx, xls or ods", key="file", on_change=take_file)
    with paste.form("paste", border=False):
        st.text_area("Cells copied from a spreadsheet, or any table as text", key="pasted", height=140)
        st.form_submit_button("Read the text", on_click=lambda: draft.load(state["pasted"]))
    with typed.form("typed", border=False):
        cells = st.data_editor(_editable(draft), num_rows="dynamic", hide_index=True, height=220)
        if st.form_submit_button("Read the table"):
            draft.load({str(name): cells[name].tolist() for name in cells})


def _editable(draft: Draft) -> pd.DataFrame:
    """The chosen columns of a small table, so that one that was uploaded can be edited too."""
    if not draft.own or draft.own.selection.rows_used > TYPED_ROWS:
        return pd.DataFrame(BLANK)
    data = draft.own.selection.dataset
    y_name = data.y_name if data.y_name != data.x_names[0] else "y"
    return pd.DataFrame({data.x_names[0]: map(exact, data.x[:, 0]), y_name: map(exact, data.y)})


def _understood(draft: Draft, table: Table) -> None:
    selection = draft.own.selection if draft.own else None
    page.text(" ".join([*table.notes, *(selection.notes if selection else ())]), "small")
    page.table(table.names[:30], [[cell[:60] for cell in row[:30]] for row in table.preview(5)])
    with st.container(horizontal=True):
        if len(table.sheets) > 1:
            _guess(draft, "sheet", "Sheet", dict(zip(table.sheets, table.sheets, strict=True)))
        columns("dialog", table, draft.x, draft.y, draft.choose)
    if selection:
        page.text(tally(selection))
    if selection and selection.dropped:
        with st.expander("Dropped rows" if selection.rows_dropped <= 100 else "The first 100 dropped rows"):
            page.table(["Line", "Column", "Cell", "Why"], [list(map(str, row)) for row in selection.dropped])


def _corrections(draft: Draft) -> None:
    with st.expander("Correct a guess"):
        with st.container(horizontal=True):
            for key, (label, options) in GUESSES.items():
                _guess(draft, key, label, options)
        with st.container(horizontal=True):
            for key, label in (("first_line", "First line"), ("last_line", "Last line")):
                st.number_input(label, min_value=1, value=None, placeholder="guess", **_hint(draft, key))
            for key, label in (("missing", "Code for missing"), ("encoding", "Encoding")):
                st.text_input(label, value=None, placeholder="guess", **_hint(draft, key))


def _guess(draft: Draft, key: str, label: str, options: Mapping[Any, str]) -> None:
    st.selectbox(label, list(options), None, options.__getitem__, placeholder="guess", **_hint(draft, key))


def _hint(draft: Draft, key: str) -> dict[str, Any]:
    """The arguments that tie a widget to one of the reader's hints, showing what the reader took."""
    name = f"hint-{key}"
    st.session_state[name] = getattr(draft.table.understood if draft.table else draft.hints, key)
    return {"key": name, "on_change": lambda: draft.correct(**{key: st.session_state[name]})}
