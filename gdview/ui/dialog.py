"""The dialog for a visitor's own data: bring a table, see how it was read, and correct that."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from gdcore import InputError
from gdcore.numerals import exact
from gdcore.tables import SEPARATORS, Ambiguous, Table
from gdview.ui import controls
from gdview.ui.elements import Dialog, Field, add, group, table, text
from gdview.visit.drafts import Draft, Reading, tally
from gdview.visit.tab import FileWantedError
from gdview.visit.visit import Visit

MOST_TYPED_ROWS, MOST_TYPED_COLUMNS = 200, 20
MOST_OPTIONS = 200
NO_COLUMN = "(none)"
EXAMPLES = {
    "line": {"x": ["1", "2", "3", "4"], "y": ["2", "4.1", "5.9", "8.2"]},
    "features": {"x1": ["1", "2", "3", "4"], "x2": ["0", "3", "1", "2"], "y": ["2", "7.1", "6.9", "10.2"]},
    "classes": {"hours": ["1", "2", "3", "4", "5"], "passed": ["no", "no", "yes", "no", "yes"]},
    "network": {"x1": ["0", "0", "1", "1"], "x2": ["0", "1", "0", "1"], "differ": ["no", "yes", "yes", "no"]},
}
GUESSES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "separator": ("Separator", SEPARATORS),
    "decimal": ("Decimal mark", {".": "point", ",": "comma"}),
    "header": ("Header row", {True: "yes", False: "no"}),
    "day_first": ("Dates", {True: "day first", False: "month first"}),
    "month_year": ("Jan-05 is", {True: "January 2005", False: "5 January"}),
    "row_names": ("Row names", {True: "yes", False: "no"}),
}
Change = Callable[[Draft, Visit[Any], Any], Draft]


def prepare(visit: Visit[Any]) -> None:
    """Before anything is shown, ask the browser for any file that an open dialog needs."""
    if visit.tab.dialog_is_open:
        for name in filter(None, (_draft(visit).source, _draft(visit).pasted)):
            visit.tab.file(name)


def offer(visit: Visit[Any]) -> None:
    has_table = any(draft.get("source") for draft in visit.tab.kept.drafts.values())
    label = "Use your table here…" if has_table else "Use your own data…"
    controls.button(visit, "Change your data…" if visit.own_name else label, _open, "wide")
    if visit.tab.dialog_is_open:
        add(Dialog("Your own data", partial(_show, visit.again()), partial(visit.sender(), _close)))


def _show(again: Callable[[], Visit[Any]]) -> bool:
    try:
        prepare(visit := again())
    except FileWantedError:
        return False
    if not visit.tab.dialog_is_open:
        return False
    draft, read, selection, error = reading = _draft(visit).read(visit.tab)
    _sources(visit, reading)
    # Each part has a box that is always there, so that a message does not move the fields below it.
    with group("box"):
        if isinstance(error, Ambiguous):
            _ask(visit, error)
        elif error:
            text(f"{error} The lesson keeps the data that it had.", "complaint")
    with group("row"):
        controls.button(visit, "Fit this data", _fit if selection else None, "primary")
        text(tally(selection) if selection else "")
    with group("box"):
        if read:
            _understood(visit, reading, read)
    with group("box"):
        if draft.source and draft.form != "cells":
            _corrections(visit, reading)
    return True


def _ask(visit: Visit[Any], error: Ambiguous) -> None:
    """Both readings, each beside the button that chooses it."""
    text(f"{error.question} Which is right?", "complaint")
    for reading in error.readings:
        with group("row"):
            controls.button(visit, reading.label, partial(_changing, _answered, reading.hints), "primary")
            text(reading.example)


def _answered(draft: Draft, _: object, hints: Mapping[str, Any]) -> Draft:
    return draft.changed(hints=draft.hints | dict(hints))


def _changing(change: Change, value: object, visit: Visit[Any]) -> None:
    change(_draft(visit).read(visit.tab).draft, visit, value).keep(visit.tab, visit.data_kind)


def refit(visit: Visit[Any], draft: Draft) -> Mapping[str, object]:
    """Fit other columns of the table in use. If that takes a question, the dialog asks it."""
    draft.keep(visit.tab, visit.data_kind)
    try:
        return draft.fitted(visit.tab)
    except InputError:
        visit.tab.dialog_is_open = True
        return {}


def _draft(visit: Visit[Any]) -> Draft:
    return Draft.kept(visit.tab, visit.data_kind) or Draft.for_kind(visit.data_kind)


def _open(visit: Visit[Any]) -> None:
    """Start from the table in use, or else from any that was given to another kind of lesson."""
    tab, draft = visit.tab, _draft(visit)
    given = [name for name, each in tab.kept.drafts.items() if name in EXAMPLES and each["source"]]
    other = Draft.kept(tab, given[-1]) if given else None
    if visit.settings.is_private:  # one from a link or a saved lesson has no file behind it
        origin = Draft.kept(tab, visit.own_name) or Draft.for_kind(visit.data_kind)
        draft = origin.changed(pasted=draft.pasted or origin.pasted)
    elif other and not draft.source:
        draft = other.changed(classes=draft.classes, several=draft.several, either=draft.either, x=[], y="")
    draft.changed(cells=None).keep(tab, visit.data_kind)
    tab.dialog_is_open = True


def _close(visit: Visit[Any]) -> None:
    visit.tab.dialog_is_open = False


def _fit(visit: Visit[Any]) -> Mapping[str, object]:
    edit = _draft(visit).fitted(visit.tab)
    _close(visit)
    return edit


def _field(
    visit: Visit[Any], kind: Any, key: str, label: str, value: object, change: Change, **more: Any
) -> None:
    """A field whose value goes to `change`, which returns the new draft."""
    send = visit.sender()
    add(Field(kind, f"dialog.{key}", label, value, lambda new: send(partial(_changing, change, new)), **more))


def _load(draft: Draft, visit: Visit[Any], given: Any) -> Draft:
    return draft.loaded(visit.tab, given) if given or given == b"" else draft


def _sources(visit: Visit[Any], reading: Reading) -> None:
    pasted = (visit.tab.file(reading.draft.pasted) or b"") if reading.draft.pasted else b""
    with group("tabs", tabs=["Upload", "Paste", "Type"]):
        with group("tab", "Upload"):
            _field(visit, "file", "file", "CSV, TSV, text, ARFF, xlsx, xls or ods", None, _load)
            text("Inside another site’s page a browser may block uploads. Pasting always works.", "caption")
        with group("tab", "Paste"):
            _field(
                visit,
                "area",
                "pasted",
                "Cells copied from a spreadsheet, or any table as text",
                pasted.decode(),
                _load,
            )
            controls.button(visit, "Read the text", _read_pasted)
        with group("tab", "Type"):
            _grid(visit, reading)


def _read_pasted(visit: Visit[Any]) -> None:
    if (draft := _draft(visit)).pasted not in {"", draft.source}:
        draft.changed(source=draft.pasted, form="text", hints={}, cells=None).keep(visit.tab, visit.data_kind)


def _grid(visit: Visit[Any], reading: Reading) -> None:
    """The table's own cells, so that one that was uploaded or came in a link can be edited too."""
    cells, rows = _cells(visit, reading.table)
    if rows > MOST_TYPED_ROWS or len(cells) > MOST_TYPED_COLUMNS:
        limits = f"{MOST_TYPED_ROWS} rows and {MOST_TYPED_COLUMNS} columns"
        text(f"Only a table of up to {limits} can be edited here. This is the start of yours.", "small")
        table(list(cells)[:MOST_TYPED_COLUMNS], zip(*list(cells.values())[:MOST_TYPED_COLUMNS], strict=True))
        return
    text("" if rows else "These numbers are only an example. Type over them.", "small")
    # The grid keeps the cells that it began with, or each edit would rebuild it and lose the cursor.
    cells = reading.draft.cells or cells

    def typed_in(draft: Draft, here: Visit[Any], edited: Any) -> Draft:
        return draft.loaded(here.tab, edited).changed(cells=cells)

    def read_as_it_is(here: Visit[Any]) -> None:
        if not (draft := _draft(here)).cells:
            typed_in(draft, here, cells).keep(here.tab, here.data_kind)

    _field(visit, "cells", "cells", "Your table", cells, typed_in)
    controls.button(visit, "Read the table", read_as_it_is)


def _cells(visit: Visit[Any], read: Table | None) -> tuple[dict[str, list[str]], int]:
    """The first rows of the table in hand, or else of the one in use, and how many it has. An example has 0."""
    if read:
        rows = read.preview(MOST_TYPED_ROWS)
        return {name: [row[index] for row in rows] for index, name in enumerate(read.names)}, read.rows
    if not (own := visit.settings.flat()["own"]):
        return EXAMPLES[visit.data_kind], 0
    data, is_class = own.dataset, _draft(visit).classes and set(own.dataset.y) <= {0, 1}
    spell = (lambda y: data.classes[int(y)]) if is_class else exact
    cells = {
        name: list(map(exact, x[:MOST_TYPED_ROWS])) for name, x in zip(data.x_names, data.x.T, strict=True)
    }
    return cells | {data.y_name: list(map(spell, data.y[:MOST_TYPED_ROWS]))}, len(data.y)


def _understood(visit: Visit[Any], reading: Reading, read: Table) -> None:
    draft, selection = reading.draft, reading.selection
    x, second = [*draft.x, None, None][:2]

    def column(
        label: str, value: object, names: Sequence[str], change: Callable[[Draft, Any], Draft]
    ) -> None:
        kind, options = "several" if isinstance(value, list) else "choice", {name: name for name in names}
        _field(visit, kind, label, label, value, lambda old, _, new: change(old, new), options=options)

    def with_x(old: Draft, *names: str | None) -> Draft:
        return old.changed(x=[name for name in names if name not in {None, NO_COLUMN}] or old.x)

    with group("row"):
        if len(read.sheets) > 1:
            _guess(visit, reading, "sheet", "Sheet", dict(zip(read.sheets, read.sheets, strict=True)))
        if draft.either:
            _field(
                visit,
                "choice",
                "classes",
                "Predict",
                draft.classes,
                _predicting,
                options={True: "a class", False: "a number"},
            )
        if draft.several:
            others = dict.fromkeys(
                [*(name for name in read.numeric[:MOST_OPTIONS] if name != draft.y), *draft.x]
            )
            column("x columns", draft.x, list(others), lambda old, names: with_x(old, *names))
        else:
            column("x column", x, read.numeric, lambda old, name: with_x(old, name, second))
        if draft.classes or draft.either:
            column(
                "Second x column",
                second or NO_COLUMN,
                [NO_COLUMN, *read.numeric],
                lambda old, name: with_x(old, x, name),
            )
        label, names = ("Label column", read.names) if draft.classes else ("y column", read.numeric)
        column(label, draft.y or None, names, Draft.with_y)
        if draft.classes and draft.y and len(labels := read.classes(draft.y)) > 2:
            column(
                "Class to set against the rest",
                draft.positive,
                labels[:MOST_OPTIONS],
                lambda old, name: old.changed(positive=name),
            )
    text(" ".join([*read.notes, *(selection.notes if selection else ())]), "small")
    table(read.names[:30], [[cell[:60] for cell in row[:30]] for row in read.preview(5)])
    if selection and selection.dropped:
        with group(
            "folded", "Dropped rows" if selection.rows_dropped <= 100 else "The first 100 dropped rows"
        ):
            table(["Line", "Column", "Cell", "Why"], [list(map(str, row)) for row in selection.dropped])


def _predicting(draft: Draft, _: object, classes: bool) -> Draft:
    return draft.changed(classes=classes, x=[], y="", positive=None)


def _corrections(visit: Visit[Any], reading: Reading) -> None:
    with group("folded", "Correct a guess"):
        with group("row"):
            for key, (label, options) in GUESSES.items():
                _guess(visit, reading, key, label, options)
        with group("row"):
            for key in ("first_line", "last_line"):
                _guess(visit, reading, key, key.replace("_", " ").capitalize(), kind="number")
            _guess(visit, reading, "missing", "Code for missing", kind="text")
            _guess(visit, reading, "encoding", "Encoding", kind="text")


def _guess(
    visit: Visit[Any],
    reading: Reading,
    key: str,
    label: str,
    options: Mapping[Any, str] | None = None,
    kind: str = "choice",
) -> None:
    """What the reader took is only the placeholder, so that it too can be chosen, and then holds for every column."""
    taken = getattr(reading.table.understood, key) if reading.table else None
    placeholder = options.get(taken, "guess") if options else str(taken or "guess")

    def correct(draft: Draft, _: object, value: object) -> Draft:
        return draft.corrected(**{key: None if value == "" else value})

    _field(
        visit,
        kind,
        key,
        label,
        reading.draft.hints.get(key),
        correct,
        options=options or {},
        placeholder=placeholder,
    )
