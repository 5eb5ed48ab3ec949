"""From a file's bytes to a Table. The layout is worked out on the first lines; the rest is split once."""

import re
from dataclasses import replace
from itertools import chain

import numpy as np

from gdcore.errors import InputError
from gdcore.problems.rows import MAX_ROWS
from gdcore.tables import workbook
from gdcore.tables.body import read_body
from gdcore.tables.cells import cells_of, filled
from gdcore.tables.columns import Columns
from gdcore.tables.dates import is_month
from gdcore.tables.figures import MARKS, decimal_mark
from gdcore.tables.hints import Hints
from gdcore.tables.kinds import NUMBER, TEXT, Row, widths
from gdcore.tables.layout import Layout, find_layout
from gdcore.tables.limits import MAX_BYTES, MB, at_most
from gdcore.tables.separators import SEPARATORS, Sample, best_split, head
from gdcore.tables.table import Table
from gdcore.tables.text import as_utf8, line_offset, plain_lines
from gdcore.tables.trimming import trimmed
from gdcore.tables.wording import listed, quoted, span

_NOTHING = Hints()
_EXCEL_SEPARATOR = re.compile(rb'"?sep=([^\w"\n])"?\W*?\n', re.I)
_MISSING_CODE = re.compile(
    r"(?i)missing.{0,30}?(-9{2,}(?:\.\d+)?|9{3,}(?:\.\d+)?)\b|(-9{2,}(?:\.\d+)?)\b.{0,20}missing"
)


def read_table(content: bytes | str, hints: Hints = _NOTHING) -> Table:
    """Read a file's bytes, or pasted text. What kind of file it is, is told from the content."""
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // MB} MB, which is the limit.")
    if isinstance(content, str):
        return _read_text(
            plain_lines(content.encode(errors="replace")), replace(hints, sheet=None, encoding=None)
        )
    if not workbook.is_workbook(content):
        data, encoding = as_utf8(content, hints.encoding)
        return _read_text(plain_lines(data), replace(hints, sheet=None, encoding=encoding))
    sheet = workbook.read_sheet(content, hints.sheet)
    try:
        return _read_text(
            sheet.text, replace(hints, sheet=sheet.name, separator="\t", encoding=None), sheet.names
        )
    except InputError as error:
        others = f" The sheets are {listed(sheet.names)}." if len(sheet.names) > 1 else ""
        raise InputError(f"Sheet {quoted(sheet.name)}: {error}{others}") from None


def _read_text(data: bytes, hints: Hints, sheets: tuple[str, ...] = ()) -> Table:
    declared = _EXCEL_SEPARATOR.match(data)
    separator = hints.separator or (declared[1].decode(errors="replace") if declared else None)
    skipped = hints.first_line - 1 if hints.first_line else int(bool(declared))
    data = data[line_offset(data, skipped) : line_offset(data, hints.last_line) if hints.last_line else None]
    if not data or data.isspace():
        raise InputError(f"The file has nothing from line {skipped + 1:,} on.")

    start = head(data)
    sample = best_split(start.replace(workbook.POINT.encode(), b".") if sheets else start, separator)
    notes: list[str] = []
    if hints.header is not False and (upright := _upright(sample)):
        table = Table.from_columns(upright, hints, "The table runs sideways: each row is read as a column.")
        table.sheets = sheets
        return table
    layout = find_layout(sample, hints)
    decimal = hints.decimal or _decimal(best_split(start, "\t") if sheets else sample, layout, notes)
    if sheets:
        data = data.replace(workbook.POINT.encode(), decimal.encode())
    top, first = (skipped + sample.lines[row] + 1 for row in (layout.top, layout.body))
    missing = _preamble(sample, layout, skipped, hints, notes)

    body = read_body(
        data, sample.separator, layout.expected, skip=sample.lines[layout.body], first_line=first
    )
    if len(body) and (swallowed := np.diff(body.lines) > 1).any():
        notes.append(f"A quoted cell on line {body.lines[swallowed.argmax()]:,} runs over several lines.")
    body, left_out = trimmed(body, layout.names, layout.expected, decimal, find_end=hints.last_line is None)
    if not len(body):
        raise InputError("The table has a header, but no rows of numbers below it.")
    at_most(MAX_ROWS, len(body), "rows")

    names = layout.names or [""] * len(body.columns)
    used = [
        i
        for i, name in enumerate(names)
        if name or layout.expected[i] != TEXT or filled(body.columns[i]).any()
    ]
    columns = slice(used[0], used[-1] + 1)
    taken = replace(
        hints,
        separator=None if sheets else sample.separator,
        decimal=decimal,
        header=layout.names is not None,
        first_line=top,
        last_line=int(body.lines[-1]),
        missing=missing,
    )
    body = replace(body, columns=body.columns[columns])
    return Table(
        Columns(names[columns], body, taken, insist=bool(hints.decimal)),
        [_summary(taken), *notes, *left_out],
        sheets,
    )


def _upright(sample: Sample) -> dict[str, Row] | None:
    """The columns of a table printed sideways, as in textbooks: "x 1 2 3" above "y 2 4 6"."""
    used = np.flatnonzero(widths(sample.kinds))
    if len(used) != 2:
        return None
    kinds = sample.kinds[used, : widths(sample.kinds).max()]
    upper, lower = (sample.rows[row][: kinds.shape[1]] for row in used)
    if (
        kinds.shape[1] > 3
        and (kinds[:, 0] == TEXT).all()
        and ((kinds[0, 1:] >= NUMBER).all() or all(map(is_month, upper[1:])))
        and (kinds[1, 1:] >= NUMBER).all()
        and upper[0] != lower[0]
    ):
        return {row[0].removesuffix(":"): row[1:] for row in (upper, lower)}
    return None


def _decimal(sample: Sample, layout: Layout, notes: list[str]) -> str:
    rows = sample.rows[layout.body :]
    columns = [[row[i] for row in rows if i < len(row)] for i in np.flatnonzero(layout.expected >= NUMBER)]
    proven, doubtful = decimal_mark(cells_of(chain(*columns)))
    if proven or not doubtful:
        return proven or "."
    used, other = (",", ".") if "," in doubtful else (".", ",")
    if used == "." and sample.separator != ";":
        return "."
    # Semicolons are used where the comma is taken. But who writes 1,200 for 1.2 does not write 950 for 950.0.
    padded = any(
        any(map(str.isdigit, cells)) and any(used in cell and cell.endswith("0") for cell in cells)
        for cells in columns
    )
    mark, role = (used, "decimal") if sample.separator == ";" and not padded else (other, "thousands")
    notes.append(
        f"{quoted(doubtful)} can be read two ways, and is taken to have a {role} mark. "
        "Set the decimal mark if it does not."
    )
    return mark


def _preamble(sample: Sample, layout: Layout, skipped: int, hints: Hints, notes: list[str]) -> str | None:
    """Note what was passed over before the data, and return any code for missing values that it declares."""
    for rows, where in (
        (range(layout.top), "above the table"),
        (range(layout.top + 1, layout.body), "below the header"),
    ):
        if used := [row for row in rows if sample.rows[row]]:
            lines = span(skipped + sample.lines[used[0]] + 1, skipped + sample.lines[used[-1] + 1])
            notes.append(f"Left out {lines}, {where}: {quoted(' '.join(sample.rows[used[0]]))}.")
    if layout.names and (sample.kinds[layout.top] == NUMBER).any() and hints.header is None:
        notes.append(f"{quoted(' '.join(layout.names))} has numbers in it, but is taken as the header.")
    header, *below = widths(sample.kinds)[layout.top :]
    if layout.names and "" in layout.names and sum(length > header for length in below) > len(below) / 2:
        notes.append(f"The header is shorter than the rows. Column {layout.names.index('') + 1} has no name.")
    code = _MISSING_CODE.search("\n".join(" ".join(row) for row in sample.rows[: layout.top]))
    return code[1] or code[2] if code and hints.missing is None else hints.missing


def _summary(taken: Hints) -> str:
    advice = ""
    if taken.separator:
        source = f"Cells are separated by {SEPARATORS.get(taken.separator) or quoted(taken.separator)}"
        if taken.encoding and not taken.encoding.lower().startswith(("ascii", "utf")):
            source += f", the encoding is {taken.encoding}"
            advice = " If letters look wrong, set another encoding, such as cp1250."
    else:
        source = f"This is the sheet {quoted(taken.sheet or '')}"
    header = f"the header is line {taken.first_line:,}" if taken.header else "there is no header"
    return f"{source}, {header}, and the decimal mark is a {MARKS[taken.decimal or '.']}.{advice}"
