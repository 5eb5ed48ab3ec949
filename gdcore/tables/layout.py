"""Where the table starts among titles, comments and other tables, and which columns hold values."""

import re
from dataclasses import dataclass
from statistics import mode

import numpy as np

from gdcore.errors import InputError
from gdcore.tables.headers import COMMENT, find_header
from gdcore.tables.hints import Hints
from gdcore.tables.kinds import DATE, EMPTY, MEASURE, NUMBER, TEXT, Kinds, Row, hits_and_misses, widths
from gdcore.tables.separators import Sample


@dataclass(frozen=True, eq=False)
class Layout:
    """`top` and `body` count the sample's rows."""

    top: int  # the header, or else the first row of data
    body: int  # the first row of data
    names: Row | None  # one for each column
    expected: Kinds  # (columns,): the kind of value in each, or TEXT


def find_layout(sample: Sample, hints: Hints) -> Layout:
    expected = _expected(sample)
    hits, misses = hits_and_misses(sample.kinds, expected)
    filled = (sample.kinds != EMPTY).sum(axis=1)
    comment = np.array([bool(row and re.match(COMMENT, row[0])) for row in sample.rows])
    data = (hits > misses) & ~comment
    if (data & (filled > 1)).any():  # then a lone number is a title
        data &= filled > 1
    if not data.any():
        raise InputError("No two rows have their numbers in the same columns, so no table can be made out.")
    first = int(data.argmax())
    if hints.first_line is None:
        first = _largest_table(sample.rows, data.tolist(), ((misses > 1) & (hits == 0)).tolist())
    rows = np.flatnonzero(data[first:]) + first
    width = mode(
        widths(sample.kinds)[rows].tolist() if sample.spaced else [len(sample.rows[row]) for row in rows]
    )

    header = None if hints.header is False else find_header(sample, expected, rows, width, hints)
    if header is None:
        # Rows with a bad cell belong to the table even before its first good row.
        while (
            first
            and filled[first - 1] > 1
            and not comment[first - 1]
            and hits[first - 1] >= misses[first - 1]
        ):
            first -= 1
        return Layout(first, first, None, _padded(expected, width))
    top, names = header
    body = top + 1
    # Units or a second row of names have words, or at least nothing, where the data has values.
    remark = comment | ((hits == 0) & ((misses > 0) | (sample.kinds[:, 0] == EMPTY)))
    while body < first and remark[body]:
        body += 1
    width = max(width, len(names))
    return Layout(top, body, names + [""] * (width - len(names)), _padded(expected, width))


def _padded(expected: Kinds, width: int) -> Kinds:
    return np.pad(expected, (0, width), constant_values=TEXT)[:width]


def _expected(sample: Sample) -> Kinds:
    """The usual kind of each column, over the rows that are most like data."""
    kinds, length = sample.kinds, widths(sample.kinds)
    values = (kinds >= NUMBER).sum(axis=1)
    if not values.any():
        lines = [row for row in sample.rows if row]
        if len(lines) == 1:
            raise InputError("The table has one line of text, and no rows of numbers below it.")
        raise InputError("The table holds only text: no column has numbers or dates.")
    if not values[length > 1].any():  # the second column may only start further down
        length = np.array([len(row) for row in sample.rows])
    if not values[length > 1].any():
        raise InputError("The table has only one column. A fit needs two: one for x and one for y.")
    usual = np.bincount(length, (length > 1) * values**2 / np.maximum(length, 1)).argmax()
    typical = kinds[(length == usual) & (values > 0)]
    counts = np.array([(typical == kind).sum(axis=0) for kind in (NUMBER, MEASURE, DATE, TEXT)])
    commonest = np.array([NUMBER, MEASURE, DATE, TEXT], dtype=np.int8)[counts.argmax(axis=0)]
    return np.where(counts.any(axis=0), commonest, TEXT).astype(np.int8)


def _largest_table(rows: list[Row], data: list[bool], heading: list[bool]) -> int:
    """The first data row of the largest table. A new one starts at a heading that is new and set apart."""
    tables: list[list[int]] = [[]]
    names: Row | None = None
    for index, row in enumerate(rows):
        if data[index]:
            tables[-1].append(index)
        elif heading[index] and len(set(row)) > 1 and row != names:
            set_apart = sum(map(bool, rows[index - 1])) <= 1
            if tables[-1] and (set_apart or names is None):
                tables.append([])
            if not tables[-1]:
                names = row
    return max(tables, key=len)[0]
