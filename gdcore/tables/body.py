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

from gdcore.arrays import Indices
from gdcore.errors import InputError
from gdcore.problems.rows import MAX_ROWS
from gdcore.tables.cells import Cells, Mask, filled
from gdcore.tables.gaps import realigned
from gdcore.tables.kinds import NUMBER, TEXT, Kinds, Row, kinds_of
from gdcore.tables.limits import MAX_CELLS, at_most
from gdcore.tables.separators import SPACES, delimited
from gdcore.tables.text import line_offset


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
            return type(self)(
                [cells[:count] for cells in self.columns], self.lines[:count], self.shifted[:count]
            )
        mask = pa.array(keep)
        return type(self)(
            [cells.filter(mask) for cells in self.columns], self.lines[keep], self.shifted[keep]
        )

    def texts(self, rows: Sequence[int] | Indices) -> list[Row]:
        return [[cells[int(row)].as_py().strip() for cells in self.columns] for row in rows]

    def rows_where(self, rows: Indices, test: Callable[[int, Cells], Cells]) -> Indices:
        """Those of `rows` whose cells all pass. Few get beyond the first column, so this is quick."""
        for index, cells in enumerate(self.columns):
            if len(rows):
                rows = rows[np.asarray(test(index, cells.take(rows)), dtype=bool)]
        return rows


def read_body(data: bytes, separator: str, expected: Kinds, *, skip: int, first_line: int) -> Body:
    """One column for each that is `expected`, from `first_line` of the file, which is `skip` lines in."""
    breaks = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
    count = breaks + (not data.endswith(b"\n")) - skip
    # Blank lines and footers are still among these. The exact count is checked once they are gone.
    at_most(MAX_ROWS, count // 2 - 1000, "rows")
    at_most(MAX_CELLS, count * len(expected), "cells")
    # One spare column shows which rows are too long, and a header that wide makes pandas pad the rest.
    names = [f'"{index}"' for index in range(len(expected) + 1)]
    rows, delimiter = delimited(data, separator)
    try:
        frame = pd.read_csv(
            io.BytesIO(f"{delimiter.join(names)}\n".encode() + memoryview(rows)[line_offset(rows, skip) :]),
            sep=delimiter,
            usecols=lambda _: True,  # with any usecols, pandas cuts long rows instead of refusing them
            index_col=False,
            dtype=pd.ArrowDtype(pa.string()),
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=len(names) < 1000,  # reading in pieces is slow on a wide table
        )
    except pd.errors.ParserError as error:
        row = re.search(r"EOF inside string starting at row (\d+)", str(error))
        cause = (
            f"a quotation mark near line {first_line + int(row[1]) - 1:,} is never closed"
            if row
            else "it is damaged"
        )
        raise InputError(f"The table cannot be split into cells: {cause}.") from None
    *columns, spare = (pa.chunked_array(pa.array(column.array)) for _, column in frame.items())

    lines = np.arange(first_line, first_line + len(frame))
    if len(frame) < count:  # quoted cells with line breaks in them
        inside = sum(np.asarray(pc.count_substring(cells, "\n")) for cells in [*columns, spare])
        lines += np.cumsum(inside) - inside
    valued = np.flatnonzero(expected >= NUMBER)
    shifted = _slipped([columns[index] for index in valued[:20]], spare)
    if separator in SPACES and len(valued):
        short = ~filled(columns[valued[-1]])
        if (short & filled(columns[0])).any():
            columns, short = realigned(columns, short, data.split(b"\n"), lines - first_line + skip)
        shifted = shifted | short
    return Body(columns, lines, shifted)


def _slipped(valued: list[Cells], spare: Cells) -> Mask:
    """A row with a cell too many may just end in a remark. It has slipped if values and words swap places."""
    slipped = np.zeros(len(spare), dtype=bool)
    if len(rows := np.flatnonzero(filled(spare))):
        slipped[rows] = kinds_of(spare.take(rows)) >= NUMBER
        for cells in valued:
            slipped[rows] |= kinds_of(cells.take(rows)) == TEXT
    return slipped
