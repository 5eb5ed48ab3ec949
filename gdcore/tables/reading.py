"""From a file's bytes to a Table."""

import io
import re
from dataclasses import replace
from itertools import islice

import numpy as np

from gdcore.arrays import Indices
from gdcore.errors import InputError
from gdcore.problems.rows import MAX_ROWS
from gdcore.tables import workbook
from gdcore.tables.alignment import with_gaps_filled
from gdcore.tables.columns import Source
from gdcore.tables.figures import evidence
from gdcore.tables.grid import Grid, decoded
from gdcore.tables.hints import NO_HINTS, Hints
from gdcore.tables.kinds import value_columns
from gdcore.tables.layout import find_layout, shifted
from gdcore.tables.sample import SEPARATORS, best_sample
from gdcore.tables.table import Table
from gdcore.tables.text import decode, plain_lines
from gdcore.tables.totals import summaries
from gdcore.tables.wording import at_most, listed, quoted

MAX_BYTES = 50_000_000
MAX_CELLS = 50_000_000  # empty ones too
_EXCEL_SEPARATOR = re.compile(rb'"?sep=([^\w"\n\x80-\xff])"?\W*?\n', re.I)
_MISSING_CODE = re.compile(r"(?i)missing.{0,30}?([-9]99+(?:\.\d+)?)\b|(-99+(?:\.\d+)?)\b.{0,20}missing")
_SAMPLES_FOR_MARK = 5  # cells that prove the table's decimal mark may be rare


def read_table(content: bytes | str, hints: Hints = NO_HINTS) -> Table:
    """Read a file's bytes, or pasted text. What kind of file it is, is told from the content."""
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // 10**6} MB, which is the limit.")
    if isinstance(content, str) or not workbook.is_workbook(content):
        text, encoding = (content, None) if isinstance(content, str) else decode(content, hints.encoding)
        return _read_lines(plain_lines(text), replace(hints, sheet=None, encoding=encoding))
    sheet, sheets, text = workbook.read_sheet(content, hints.sheet)
    try:
        table = _read_lines(plain_lines(text), replace(hints, sheet=sheet, separator="\t", encoding=None))
    except InputError as error:
        others = f" The sheets are {listed(sheets)}." if len(sheets) > 1 else ""
        raise InputError(f"Sheet {quoted(sheet)}: {error}{others}") from None
    table.sheets = sheets
    return table


def _read_lines(data: bytes, hints: Hints) -> Table:
    declared = _EXCEL_SEPARATOR.match(data)
    first_line = hints.first_line or 1 + bool(declared)
    if first_line > 1 or hints.last_line:
        first, last = (min(line or MAX_BYTES, MAX_BYTES) for line in (first_line, hints.last_line))
        data = b"".join(islice(io.BytesIO(data), first - 1, last))
    if not data or data.isspace():
        raise InputError(f"The file has nothing from line {first_line:,} on.")
    sample = best_sample(data, hints.separator or (declared[1].decode() if declared else None))
    if hints.header is not False and (columns := sample.sideways()):
        return Table.from_columns(columns, hints, "The table runs sideways: each row is read as a column.")
    expected = sample.expected()
    lines = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
    at_most(MAX_ROWS, lines // 2 - 1000, "rows")  # blank lines and footers are still among these
    at_most(MAX_CELLS, lines * len(expected), "cells")

    grid = Grid(data, sample.separator, first_line)
    header, names, rows, left_out, question = find_layout(grid, expected, hints)
    if not len(rows):
        raise InputError("The table has a header, but no rows of numbers below it.")
    grid = with_gaps_filled(data, grid, rows, len(expected))
    top = rows[0] if header is None else header
    valued = value_columns(expected)
    first_rows = rows[: _SAMPLES_FOR_MARK * grid.sample_size]
    mark = evidence([cell for column in valued for cell in decoded(grid.column(column, first_rows))])[0]
    if hints.missing is None and (code := _MISSING_CODE.search("\n".join(map(grid.line, range(top))))):
        hints = replace(hints, missing=code[1] or code[2])
    hints = replace(hints, separator=sample.separator)

    is_summary = summaries(grid, rows, expected, hints.decimal_mark(mark), at_end=hints.last_line is None)
    rows, left_out["a total or other summary"] = rows[~is_summary], rows[is_summary]
    at_most(MAX_ROWS, len(rows), "rows")
    taken = replace(
        hints,
        separator=None if hints.sheet else sample.separator,
        decimal=hints.decimal_mark(mark),
        header=header is not None,
        first_line=int(grid.lines[top]),
        last_line=int(grid.lines[rows[-1] + 1]) - 1,
    )
    notes = [_summary(taken), *(_left_out(grid, some, why) for why, some in left_out.items() if len(some))]
    for row in np.flatnonzero(np.diff(grid.lines[rows[0] :]) > 1)[:1] + rows[0]:
        notes.append(f"A quoted cell on line {grid.lines[row]:,} runs over several lines.")
    # Empty columns on either side are margins.
    used = [i for i, name in enumerate(names) if name or i in valued or (grid.column(i, rows) != b"").any()]
    source = Source(grid, rows, shifted(grid, rows, expected, len(names)), hints, mark)
    return Table(source, {i: names[i] for i in range(used[0], used[-1] + 1)}, taken, notes, question)


def _left_out(grid: Grid, rows: Indices, why: str) -> str:
    first, last = grid.lines[rows[[0, -1]]]
    lines = f"line {first:,}" if first == last else f"{len(rows):,} rows from line {first:,} to {last:,}"
    return f"Left out {lines}, {why}: {quoted(' '.join(grid.row(rows[0])))}."


def _summary(taken: Hints) -> str:
    source = f"This is the sheet {quoted(taken.sheet or '')}"
    if taken.separator:
        source = f"Cells are separated by {SEPARATORS.get(taken.separator) or quoted(taken.separator)}"
    header = f"the header is line {taken.first_line:,}" if taken.header else "there is no header"
    summary = f"{source}, {header}, and the decimal mark is a {'comma' if taken.decimal == ',' else 'point'}."
    if taken.encoding and not taken.encoding.lower().startswith(("ascii", "utf")):
        summary += f" If letters look wrong, set an encoding other than {taken.encoding}, such as cp1250."
    return summary
