"""A table that has been read: what the app and the command line ask of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any, Self

import numpy as np
import pandas as pd

from gdcore.errors import InputError
from gdcore.lazy import lazy
from gdcore.numerals import exact
from gdcore.tables import defaults
from gdcore.tables.body import Body
from gdcore.tables.cells import cells_of
from gdcore.tables.classes import Classes
from gdcore.tables.columns import Columns
from gdcore.tables.figures import decimal_mark
from gdcore.tables.hints import Hints
from gdcore.tables.kinds import Row
from gdcore.tables.names import index_of
from gdcore.tables.selection import Selection, select, select_classes
from gdcore.tables.wording import quoted

_NOTHING = Hints()


class Table:
    def __init__(self, columns: Columns, notes: list[str], sheets: tuple[str, ...] = ()) -> None:
        self.names, self.rows, self.sheets = columns.names, len(columns.body), sheets
        #: The columns that can be used as numbers, dates included.
        self.numeric = columns.numeric
        self._columns, self._notes = columns, notes

    @classmethod
    def from_columns(
        cls,
        columns: Mapping[str, Iterable[object]],
        hints: Hints = _NOTHING,
        note: str = "The table was typed in.",
    ) -> Self:
        """A small table of numbers or text. None and NaN are empty cells, and lines count its rows."""
        typed = list(zip_longest(*columns.values()))
        texts = cells_of(cell for cell in chain(*typed) if isinstance(cell, str))
        decimal = hints.decimal or decimal_mark(texts)[0] or "."
        rows = [[_text(cell, decimal) for cell in row] for row in typed]
        lines = np.flatnonzero([any(row) for row in rows]) + 1
        if not len(lines):
            raise InputError("The table is empty.")
        cells = [cells_of(column) for column in zip(*filter(any, rows), strict=True)]
        body = Body(cells, lines, np.zeros(len(lines), dtype=bool))
        taken = replace(hints, decimal=decimal, header=True)
        return cls(
            Columns([str(name).strip() for name in columns], body, taken, insist=bool(hints.decimal)), [note]
        )

    @lazy
    def understood(self) -> Hints:
        orders = (column.day_first for column in self._columns.dates if column.day_first is not None)
        return replace(self._columns.taken, day_first=next(orders, self._columns.taken.day_first))

    @lazy
    def notes(self) -> tuple[str, ...]:
        """The first says how the file was read. The rest say what was left out, or could be read two ways."""
        doubts = [
            f"In {quoted(column.name)}, {column.doubt}" for column in self._columns.dates if column.doubt
        ]
        return (*self._notes, *doubts)

    def preview(self, rows: int = 10) -> list[Row]:
        return self._columns.body.texts(range(min(rows, self.rows)))

    def find(self, column: str) -> str:
        """The name of the column with this header, exact or in any letter case, or else at this position."""
        return self.names[index_of(self.names, column)]

    def classes(self, y: str) -> tuple[str, ...]:
        """A column's different labels, in order. Of two, the last is the positive class."""
        return Classes.of(self._columns, index_of(self.names, y)).labels

    def default_columns(self) -> tuple[str, str]:
        return defaults.default_columns(self._columns)

    def default_classes(self) -> tuple[str, str]:
        return defaults.default_classes(self._columns)

    def select(self, x: Sequence[str], y: str) -> Selection:
        """The rows that have a number in every chosen column. Columns are given as for `find`."""
        return select(self._columns, x, y)

    def select_classes(self, x: Sequence[str], y: str, positive: str | None = None) -> Selection:
        """As `select`, with y as 1 for the `positive` label and 0 for any other."""
        return select_classes(self._columns, x, y, positive)


def _text(cell: Any, decimal: str) -> str:
    if pd.isna(cell):
        return ""
    return (
        exact(float(cell)).replace(".", decimal)
        if isinstance(cell, float | np.floating)
        else str(cell).strip()
    )
