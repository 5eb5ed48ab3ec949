"""Every row below the header, as columns of text."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gdcore.errors import InputError
from gdcore.problem import Indices
from gdcore.rows import MAX_ROWS
from gdcore.tables.cells import Cells, Mask, filled
from gdcore.tables.kinds import NUMBER, TEXT, Kinds, Row, kinds_of
from gdcore.tables.limits import MAX_CELLS, at_most


@dataclass(frozen=True, eq=False)
class Body:
    columns: list[Cells]
    lines: Indices  # (rows,): where each row starts in the file, from 1
    shifted: Mask  # (rows,): its cells may be in the wrong columns

    def __len__(self) -> int:
        return len(self.lines)

    def only(self, keep: Mask) -> Self:
        count = int(keep.sum())
        if keep[:count].all():  # a slice copies nothing
            return type(self)([cells[:count] for cells in self.columns], self.lines[:count], self.shifted[:count])
        table = self._table().filter(keep)
        return type(self)(table.columns, self.lines[keep], self.shifted[keep])

    def texts(self, rows: Sequence[int] | Indices) -> list[Row]:
        columns = self._table().take(np.asarray(rows, dtype=np.intp)).to_pydict().values()
        return [[cell.strip() for cell in row] for row in zip(*columns, strict=True)]

    def rows_where(self, test: Callable[[int, Cells], pa.ChunkedArray]) -> Indices:
        """The rows whose cells all pass. Few get beyond the first column, so this is quick."""
        rows = np.flatnonzero(test(0, self.columns[0]))
        for index, cells in enumerate(self.columns[1:], 1):
            if len(rows):
                rows = rows[np.asarray(test(index, cells.take(rows)), dtype=bool)]
        return rows

    def _table(self) -> pa.Table:
        return pa.table(self.columns, names=[str(index) for index in range(len(self.columns))])


def read_body(data: bytes, delimiter: str, first_line: int, expected: Kinds, *, spaced: bool) -> Body:
    """Split `data`, which starts on `first_line` of the file, into one column for each that is `expected`."""
    count = data.count(b"\n") + (not data.endswith(b"\n"))
    # Blank lines and footers are still among these. The exact count is checked once they are gone.
    at_most(MAX_ROWS, count // 2 - 1000, "rows")
    at_most(MAX_CELLS, count * len(expected), "cells")
    # One spare column shows which rows are too long, and a header that wide makes pandas pad the rest.
    names = [f'"{index}"' for index in range(len(expected) + 1)]
    try:
        frame = pd.read_csv(
            io.BytesIO(delimiter.join(names).encode() + b"\n" + data),
            sep=delimiter,
            usecols=range(len(names)),
            index_col=False,
            dtype=pd.ArrowDtype(pa.string()),
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        row = re.search(r"EOF inside string starting at row (\d+)", str(error))
        cause = f"a quotation mark near line {first_line + int(row[1]) - 1:,} is never closed" if row else "it is damaged"
        raise InputError(f"The table cannot be split into cells: {cause}.") from None
    *columns, spare = (pa.chunked_array(pa.array(column.array)) for _, column in frame.items())

    lines = np.arange(first_line, first_line + len(frame))
    if len(frame) < count:  # quoted cells with line breaks in them
        breaks = sum(np.asarray(pc.count_substring(cells, "\n")) for cells in [*columns, spare])
        lines += np.cumsum(breaks) - breaks
    return Body(columns, lines, _shifted(columns, spare, expected, spaced=spaced))


def _shifted(columns: list[Cells], spare: Cells, expected: Kinds, *, spaced: bool) -> Mask:
    """A row with a cell too many may just end in a remark. It has slipped if values and words swap places."""
    shifted = filled(spare)
    valued = np.flatnonzero(expected >= NUMBER)
    if shifted.any():
        rows = np.flatnonzero(shifted)
        slipped = kinds_of(spare.take(rows)) >= NUMBER
        for column in valued[:20]:
            slipped |= kinds_of(columns[column].take(rows)) == TEXT
        shifted[rows] = slipped
    return shifted | ~filled(columns[valued[-1]]) if spaced and len(valued) else shifted
