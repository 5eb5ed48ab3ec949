"""The rows of data, by column. Each column is read when it is first needed, and only once."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from gdcore.arrays import Flags, Indices
from gdcore.errors import InputError
from gdcore.lazy import lazy
from gdcore.numerals import counted
from gdcore.tables.classes import Classes, classes_of
from gdcore.tables.columns import Column, kind_of_column, read_column
from gdcore.tables.grid import Cells, Grid, Row, decoded
from gdcore.tables.hints import Hints
from gdcore.tables.kinds import DATE, NUMBER
from gdcore.tables.wording import folded, listed, quoted


@dataclass(eq=False)
class Body:
    grid: Grid
    rows: Indices  # of the grid
    shifted: Flags  # for each of them, whether its cells may be in the wrong columns
    header: Row  # as typed, or empty, for each column
    hints: Hints  # as given, with the separator and any code for missing values that the file declares
    file_mark: str | None  # the decimal mark that its cells prove
    first_column: int = 0
    read: dict[int, Column] = field(default_factory=dict)

    @lazy
    def names(self) -> tuple[str, ...]:
        """With "column 3" for a blank one and "mass (2)" for a repeat."""
        names: dict[str, None] = {}
        typed, repeats = set(self.header), Counter[str]()
        for position, given in enumerate(self.header, 1):
            name = base = given or f"column {position}"
            while name in names or (name != given and name in typed):
                repeats[base] += 1
                name = f"{base} ({repeats[base] + 1})"
            names[name] = None
        return tuple(names)

    @lazy
    def kinds(self) -> list[int]:
        """Judged by cells from all along each column. If those are nearly all alike, by others too."""
        size, kinds = max(10, min(200, 20_000 // len(self.names))), []
        for index, name in enumerate(self.names):
            texts = decoded(sample := self.cells(index, slice(None, None, len(self.rows) // size + 1)))
            if len(self.rows) > size and len(set(texts)) <= 3 and not re.search(r"\d", "".join(texts)):
                cells = self.cells(index)
                texts += decoded(cells[~np.isin(cells, np.unique(sample))][:size])
            kinds.append(kind_of_column(name, texts))
        return kinds

    @lazy
    def numeric(self) -> tuple[str, ...]:
        return tuple(name for name, kind in zip(self.names, self.kinds, strict=True) if kind >= NUMBER)

    def cells(self, index: int, rows: slice = slice(None)) -> Cells:
        return self.grid.column(self.first_column + index, self.rows[rows])

    def row(self, row: int) -> Row:
        return (self.grid.row(self.rows[row])[self.first_column :] + [""] * len(self.names))[
            : len(self.names)
        ]

    def index(self, column: str) -> int:
        """By header, then in any letter case, then by position, and then whatever joins its words."""
        if column in self.names:
            return self.names.index(column)
        for key in (folded, lambda name: re.sub(r"[\W_]", "", folded(name))):
            alike = [index for index, name in enumerate(self.names) if key(name) == key(column) != ""]
            if len(alike) > 1:
                raise InputError(f"{quoted(column)} could mean {listed(self.names[i] for i in alike)}.")
            if alike or (column.isdecimal() and len(column) < 9 and 1 <= int(column) <= len(self.names)):
                return alike[0] if alike else int(column) - 1
        count = counted(len(self.names), "column")
        raise InputError(f"There is no column {quoted(column)}. The table has {count}: {listed(self.names)}.")

    def numbers(self, index: int) -> Column:
        name, kind = self.names[index], self.kinds[index]
        if kind < NUMBER:
            texts = decoded((cells := self.cells(index))[cells != b""][:200])
            cause = f"holds text, such as {quoted(texts[0])}" if texts else "is empty"
            cause += ". If those are dates, call the column Date" * (kind_of_column("Date", texts) == DATE)
            raise InputError(
                f"{quoted(name)} {cause}. The columns with numbers are: {listed(self.numeric) or 'none'}."
            )
        if index not in self.read:
            self.read[index] = read_column(name, self.cells(index), kind, self.hints, self.file_mark)
        return self.read[index]

    def classes(self, index: int) -> Classes:
        values = self.numbers(index).values if self.kinds[index] == NUMBER else None
        return classes_of(np.where(self.shifted, b"", self.cells(index)), values)
