"""The dialog for a visitor's own data: bring a table, see how it was read, and correct that."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from gdcore.numerals import counted
from gdcore.tables import SEPARATORS, Selection, Table
from gdview import page
from gdview.draft import Draft
from gdview.own import Choice
from gdview.visit import Visit

TYPED_ROWS = 200
MOST_CLASSES = 200
NO_COLUMN = "(none)"
EXAMPLES = {
    False: {"x": ["1", "2", "3", "4"], "y": ["2", "4.1", "5.9", "8.2"]},
    True: {"hours": ["1", "2", "3", "4", "5"], "passed": ["no", "no", "yes", "no", "yes"]},
}
GUESSES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "separator": ("Separator", SEPARATORS),
    "decimal": ("Decimal mark", {".": "point", ",": "comma"}),
    "header": ("Header row", {True: "yes", False: "no"}),
    "day_first": ("Dates", {True: "day first", False: "month first"}),
}


def offer(visit: Visit[Any]) -> None:
    has_table = any(draft.source is not None for draft in _drafts().values())
    label = "Use your table here…" if has_table else "Use your own data…"
    st.button(
        "Change your data…" if visit.settings.own else label, width="stretch", on_click=_open, args=(visit,)
    )
    # Held open by a flag: a dialog that is only opened by its button closes when the page behind it updates.
    if st.session_state.get("uploading"):
        _dialog(visit, _drafts()[visit.kind.classes])


def columns(where: str, table: Table, choice: Choice, classes: bool, use: Callable[[Choice], None]) -> None:
    """Fields for a choice of columns. Sorting into classes may take a second x, and a class to single out."""
    x, x2 = (*choice.x, None, None)[:2]
    fields: dict[str, tuple[str | None, Sequence[str]]] = {"x column": (x, table.numeric)}
    if classes:
        fields["Second x column"] = (x2 or NO_COLUMN, [NO_COLUMN, *table.numeric])
    fields["Label column" if classes else "y column"] = (
        choice.y or None,
        table.names if classes else table.numeric,
    )
    if classes and choice.y and len(labels := table.classes(choice.y)) > 2:
        fields["Class to set against the rest"] = (choice.positive, labels[:MOST_CLASSES])

    def changed() -> None:
        picked = [st.session_state[f"{where}-{label}"] for label in fields]
        *features, y = picked[: 2 + classes]
        positive = picked[3] if len(picked) > 3 and y == choice.y else None
        use(Choice(tuple(name for name in features if name not in {None, NO_COLUMN}), y, positive))

    for label, (value, options) in fields.items():
        st.session_state[f"{where}-{label}"] = value
        st.selectbox(label, options, key=f"{where}-{label}", on_change=changed)


def _drafts() -> dict[bool, Draft]:
    """One for fitting a line, and one for classes."""
    drafts: dict[bool, Draft] = st.session_state.setdefault(
        "drafts", {False: Draft(), True: Draft(classes=True)}
    )
    return drafts


def _open(visit: Visit[Any]) -> None:
    """Start from the columns in use, or else from any table that was given to the other kind of lesson."""
    draft, other, own = _drafts()[visit.kind.classes], _drafts()[not visit.kind.classes], visit.settings.own
    if own and own.origin and own.origin.table is draft.table:
        draft.choice, draft.own, draft.problem = own.origin.choice, own, ""
    elif draft.source is None and other.source is not None:
        draft.load(other.source, other.hints)
    draft.grid = None
    st.session_state["uploading"] = True


def _close() -> None:
    st.session_state["uploading"] = False


def tally(selection: Selection) -> str:
    dropped = f"{selection.rows_dropped:,}" if selection.rows_dropped else "none"
    return f"{counted(selection.rows_used, 'row')} used, {dropped} dropped."


@st.dialog("Your own data", width="medium", on_dismiss=_close)
def _dialog(visit: Visit[Any], draft: Draft) -> None:
    _sources(draft)
    # Each part has a container that is always there, so that a message does not remount the fields below it.
    with st.container():
        if draft.problem:
            page.text(f"{draft.problem} The lesson keeps the data that it had.", "complaint")
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Fit this data", type="primary", disabled=not draft.own):
            visit.edit({"own": draft.own, "data": "own"})
            _close()
            st.rerun()
        if draft.own and draft.own.origin:
            page.text(tally(draft.own.origin.selection))
    with st.container(gap="xsmall"):
        if draft.table:
            _understood(draft, draft.table)
    with st.container():
        if isinstance(draft.source, bytes | str):
            _corrections(draft)


def _sources(draft: Draft) -> None:
    state = st.session_state

    def take_file() -> None:
        if state["file"]:
            draft.load(state["file"].getvalue())

    def take_text() -> None:
        if state["pasted"] and state["pasted"] != draft.source:
            draft.load(state["pasted"])

    upload, paste, typed = st.tabs(["Upload", "Paste", "Type"])
    upload.file_uploader("CSV, TSV, text, xlsx, xls or ods", key="file", on_change=take_file)
    upload.caption("Inside another site’s page a browser may block uploads. Pasting always works.")
    with paste:
        text = draft.source if isinstance(draft.source, str) else ""
        st.text_area(
            "Cells copied from a spreadsheet, or any table as text",
            text,
            height=140,
            key="pasted",
            on_change=take_text,
        )
        st.button("Read the text", on_click=take_text)
    with typed:
        # The grid keeps the cells that it began with, or each edit would rebuild it and lose the cursor.
        draft.grid = grid = draft.grid or _editable(draft)
        cells = st.data_editor(
            pd.DataFrame(grid),
            num_rows="dynamic",
            hide_index=True,
            height=220,
            on_change=partial(state.update, edited=True),
        )
        if st.button("Read the table") | state.pop("edited", False):
            draft.type_in({str(name): cells[name].tolist() for name in cells})
            draft.grid = grid


def _editable(draft: Draft) -> dict[str, list[str]]:
    """A small table's own cells, so that one that was uploaded can be edited too."""
    table = draft.table
    if not table or table.rows > TYPED_ROWS or len(table.names) > 20:
        return EXAMPLES[draft.classes]
    rows = table.preview(TYPED_ROWS)
    return {name: [row[index] for row in rows] for index, name in enumerate(table.names)}


def _understood(draft: Draft, table: Table) -> None:
    selection = draft.own.origin.selection if draft.own and draft.own.origin else None
    with st.container(horizontal=True):
        if len(table.sheets) > 1:
            _guess(draft, "sheet", "Sheet", dict(zip(table.sheets, table.sheets, strict=True)))
        columns("dialog", table, draft.choice, draft.classes, draft.choose)
    page.text(" ".join([*table.notes, *(selection.notes if selection else ())]), "small")
    page.table(table.names[:30], [[cell[:60] for cell in row[:30]] for row in table.preview(5)])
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
    """A guess is only the placeholder, so that it too can be chosen, and then holds for every column."""
    tie = _hint(draft, key)
    taken = options.get(st.session_state[tie["key"]], "guess")
    st.session_state[tie["key"]] = getattr(draft.hints, key)
    st.selectbox(label, list(options), None, options.__getitem__, placeholder=taken, **tie)


def _hint(draft: Draft, key: str) -> dict[str, Any]:
    """The arguments that tie a widget to one of the reader's hints, showing what the reader took."""
    name = f"hint-{key}"
    st.session_state[name] = getattr(draft.table.understood if draft.table else draft.hints, key)
    return {"key": name, "on_change": lambda: draft.correct(**{key: st.session_state[name]})}
