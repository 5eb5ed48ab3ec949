"""A table on its way in: what was given, how it is being read, and what comes of that."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel

from gdcore import InputError
from gdcore.numerals import counted
from gdcore.tables import Hints, Selection, Table, read_table
from gdview.settings import turns
from gdview.settings.cache import PRIVATE, remembered
from gdview.settings.tables import OwnData
from gdview.visit.tab import Tab

MOST_DRAFTS = 8  # that a tab keeps, the dialogs' own included


class Reading(NamedTuple):
    """Either a `selection`, ready to fit, or an `error` that says why not."""

    draft: "Draft"  # with the columns that were taken, if none were chosen
    table: Table | None = None
    selection: Selection | None = None
    error: InputError | None = None


class Draft(BaseModel):
    """It only names the files that it is made from, so it is small enough for the browser to keep."""

    classes: bool = False  # whether y is to be a class, rather than a number
    several: bool = False  # whether x may be any number of columns
    either: bool = False  # whether the visitor says which y is to be, beside one or two x columns
    source: str = ""
    form: Literal["file", "text", "cells"] = "file"
    hints: dict[str, Any] = {}
    x: list[str] = []
    y: str = ""
    positive: str | None = None  # for classes: the label to set against the rest
    pasted: str = ""  # the text that was pasted last, which outlasts other sources
    cells: dict[str, list[str]] | None = None  # the grid as it was when editing began
    # Noted when it is fitted, so that the sidebar need not read the file again.
    numeric: list[str] = []
    tally: str = ""

    @classmethod
    def for_kind(cls, data_kind: str) -> Self:
        return cls(
            classes=data_kind in {"classes", "network"},
            several=data_kind == "features",
            either=data_kind == "network",
        )

    @classmethod
    def kept(cls, tab: Tab, name: str) -> Self | None:
        return cls.model_validate(tab.kept.drafts[name]) if name in tab.kept.drafts else None

    def keep(self, tab: Tab, name: str) -> None:
        tab.kept.drafts.pop(name, None)
        tab.kept.drafts = dict([*tab.kept.drafts.items(), (name, self.model_dump())][-MOST_DRAFTS:])

    def changed(self, **values: Any) -> Self:
        return self.model_copy(update=values)

    def loaded(self, tab: Tab, given: bytes | str | Mapping[str, Sequence[object]]) -> Self:
        """With another source. The choice of columns stays for as long as the table has them."""
        if isinstance(given, bytes):
            return self.changed(source=tab.keep(given), form="file", hints={}, cells=None)
        if isinstance(given, str):
            name = tab.keep(given.encode())
            return self.changed(source=name, pasted=name, form="text", hints={}, cells=None)
        # Cells that began as a table's own may not show by themselves how they are to be read.
        table, hints = self.read(tab).table, self.hints
        if self.form != "cells":
            understood = asdict(table.understood) if table and tuple(given) == table.names else {}
            hints = {key: understood.get(key) for key in ("day_first", "month_year", "missing")}
            hints["decimal"] = "," if understood.get("decimal") == "," else self.hints.get("decimal")
        return self.changed(source=tab.keep(json.dumps(given).encode()), form="cells", hints=hints)

    def corrected(self, **hints: Any) -> Self:
        """How one sheet is laid out says nothing about another."""
        return self.changed(hints=({} if "sheet" in hints else self.hints) | hints, cells=None)

    def read(self, tab: Tab) -> Reading:
        if not self.source:
            return Reading(self)
        draft, table = self, None
        try:
            if (content := tab.file(self.source)) is None:
                raise InputError("The file is no longer here. Load it again to choose other columns.")
            key = self.source, self.form, Hints(**self.hints)
            table = remembered(PRIVATE, key, lambda: _table(content, *key[1:]))
            if not (self.x and set(self.x) <= set(table.numeric) and self.y in table.names):
                draft = self.changed(
                    x=[], y="", positive=None
                )  # which is how it stays if there is no default
                x, y = self._defaults(table)
                draft = draft.changed(x=x, y=y)
            choice = tuple(draft.x), draft.y, *[draft.positive] * self.classes
            select: Any = table.select_classes if self.classes else table.select
            selection, _ = remembered(
                PRIVATE, (*key, *choice), lambda: (made := select(*choice), made.dataset)
            )
        except InputError as error:
            return Reading(draft, table, None, error.with_traceback(None))
        return Reading(draft, table, selection)

    def _defaults(self, table: Table) -> tuple[list[str], str]:
        if self.several:
            return table.default_features()
        x, y = table.default_classes() if self.classes else table.default_columns()
        later = [name for name in table.numeric[table.numeric.index(x) + 1 :] if name != y]
        return [x, *later[: self.either]], y

    def with_y(self, name: str) -> Self:
        """Of several features, the one that becomes y is no longer a feature."""
        others = [each for each in self.x if each != name] if self.several else []
        return self.changed(x=others or self.x, y=name, positive=None)

    def fitted(self, tab: Tab) -> dict[str, object]:
        """The edit that puts its columns to use."""
        draft, table, selection, error = self.read(tab)
        if not table or not selection:
            raise error or InputError("Bring a table first.")
        name = tab.keep(OwnData.of(selection.dataset).content, columns=True)
        numeric = list(dict.fromkeys([*table.numeric[:200], *draft.x, draft.y]))
        draft.changed(numeric=numeric, tally=tally(selection), cells=None).keep(tab, name)
        return {"data": "own", "own": name}


def tally(selection: Selection) -> str:
    dropped = f"{selection.rows_dropped:,}" if selection.rows_dropped else "none"
    return f"{counted(selection.rows_used, 'row')} used, {dropped} dropped."


def _table(content: bytes, form: str, hints: Hints) -> Table:
    turns.expect(30 * len(content))
    if form == "cells":
        return Table.from_columns(json.loads(content), hints)
    return read_table(content.decode() if form == "text" else content, hints)
