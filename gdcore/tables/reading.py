"""From a file's bytes to a Table. The layout is worked out on the first lines; the rest is split once."""

import io
import re
from dataclasses import replace
from itertools import islice

import numpy as np

from gdcore.errors import InputError
from gdcore.problems.rows import MAX_ROWS
from gdcore.tables import workbook
from gdcore.tables.alignment import with_gaps_filled
from gdcore.tables.body import Body
from gdcore.tables.grid import Grid
from gdcore.tables.hints import Hints
from gdcore.tables.kinds import TEXT
from gdcore.tables.layout import find_layout
from gdcore.tables.sample import SEPARATORS, best_sample
from gdcore.tables.table import NO_HINTS, Table
from gdcore.tables.text import decode, plain_lines
from gdcore.tables.trimming import shifted, trimmed
from gdcore.tables.wording import at_most, listed, quoted

MAX_BYTES = 50_000_000
MAX_CELLS = 50_000_000  # empty ones too
_EXCEL_SEPARATOR = re.compile(rb'"?sep=([^\w"\n\x80-\xff])"?\W*?\n', re.I)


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
    if hints.header is not False and (upright := sample.upright()):
        return Table.from_columns(upright, hints, "The table runs sideways: each row is read as a column.")
    layout = find_layout(sample, hints)
    hints = replace(hints, separator=sample.separator, missing=layout.missing)
    decimal = hints.decimal_mark(layout.proven_mark)

    lines = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
    at_most(MAX_ROWS, lines // 2 - 1000, "rows")  # blank lines and footers are still among these
    at_most(MAX_CELLS, lines * len(layout.names), "cells")
    grid = Grid(data, sample.separator, first_line)
    if len(layout.spans) and (filled := with_gaps_filled(data, grid, layout.start, layout.spans)):
        grid = Grid(filled, sample.separator, first_line)
    rows, notes = trimmed(grid, layout, decimal, find_end=hints.last_line is None)
    if not len(rows):
        raise InputError("The table has a header, but no rows of numbers below it.")
    at_most(MAX_ROWS, len(rows), "rows")

    known = [bool(name) or kind != TEXT for name, kind in zip(layout.names, layout.expected, strict=True)]
    used = [index for index, sure in enumerate(known) if sure or (grid.column(index, rows, 8) != b"").any()]
    names = layout.names[used[0] : used[-1] + 1]
    body = Body(grid, rows, shifted(grid, rows, layout.expected), names, hints, layout.proven_mark, used[0])
    taken = replace(
        hints,
        separator=None if hints.sheet else sample.separator,
        decimal=decimal,
        header=layout.top < layout.start,
        first_line=int(grid.lines[layout.top]),
        last_line=int(grid.lines[rows[-1] + 1]) - 1,
    )
    return Table(body, taken, [_summary(taken), *notes], layout.question)


def _summary(taken: Hints) -> str:
    source = f"This is the sheet {quoted(taken.sheet or '')}"
    if taken.separator:
        source = f"Cells are separated by {SEPARATORS.get(taken.separator) or quoted(taken.separator)}"
    header = f"the header is line {taken.first_line:,}" if taken.header else "there is no header"
    summary = f"{source}, {header}, and the decimal mark is a {'comma' if taken.decimal == ',' else 'point'}."
    if taken.encoding and not taken.encoding.lower().startswith(("ascii", "utf")):
        summary += f" If letters look wrong, set an encoding other than {taken.encoding}, such as cp1250."
    return summary
