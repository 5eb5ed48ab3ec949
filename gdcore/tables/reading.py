"""From a file's bytes to a Table. The layout is worked out on the first lines; the rest is split once."""

import io
import re
from dataclasses import replace

import numpy as np

from gdcore.errors import InputError
from gdcore.rows import MAX_ROWS
from gdcore.tables import workbook
from gdcore.tables.body import read_body
from gdcore.tables.cells import cells_of, filled
from gdcore.tables.figures import MARKS, decimal_mark
from gdcore.tables.hints import Hints
from gdcore.tables.kinds import NUMBER, TEXT, Row, widths
from gdcore.tables.layout import Layout, find_layout
from gdcore.tables.limits import MAX_BYTES, MB, at_most
from gdcore.tables.separators import SEPARATORS, Sample, best_split, delimited, head
from gdcore.tables.table import Table
from gdcore.tables.text import decoded, plain_lines
from gdcore.tables.trimming import trimmed
from gdcore.tables.wording import listed, quoted, span

_NOTHING = Hints()
_EXCEL_SEPARATOR = re.compile(rb'"?sep=([^\w"\n])"?\W*?\n', re.I)
_MISSING_CODE = re.compile(r"(?i)missing.{0,30}?(-9{2,}(?:\.\d+)?|9{3,}(?:\.\d+)?)\b|(-9{2,}(?:\.\d+)?)\b.{0,20}missing")


def read_table(content: bytes | str, hints: Hints = _NOTHING) -> Table:
    """Read a file's bytes, or pasted text. What kind of file it is, is told from the content."""
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // MB} MB, which is the limit.")
    if isinstance(content, str):
        return _read_text(plain_lines(content), replace(hints, sheet=None, encoding=None))
    if not workbook.is_workbook(content):
        text, encoding = decoded(content, hints.encoding)
        data = plain_lines(text)
        del text
        return _read_text(data, replace(hints, sheet=None, encoding=encoding))
    sheet = workbook.read_sheet(content, hints.sheet)
    try:
        return _read_text(sheet.text, replace(hints, sheet=sheet.name, separator="\t", encoding=None), sheet.names)
    except InputError as error:
        others = f" The sheets are {listed(sheet.names)}." if len(sheet.names) > 1 else ""
        raise InputError(f"Sheet {quoted(sheet.name)}: {error}{others}") from None


def _read_text(data: bytes, hints: Hints, sheets: tuple[str, ...] = ()) -> Table:
    declared = _EXCEL_SEPARATOR.match(data)
    separator = hints.separator or (declared[1].decode(errors="replace") if declared else None)
    skipped = hints.first_line - 1 if hints.first_line else int(bool(declared))
    data = data[_offset(data, skipped) : _offset(data, hints.last_line) if hints.last_line else None]
    if not data.strip():
        raise InputError(f"The file has nothing from line {skipped + 1:,} on.")

    start = head(data)
    sample = best_split(start.replace(workbook.POINT.encode(), b".") if sheets else start, separator)
    notes: list[str] = []
    if hints.header is not False and (upright := _upright(sample)):
        return Table.from_columns(upright, hints, "The table runs sideways, so each row is read as a column.")
    layout = find_layout(sample, hints)
    decimal = hints.decimal or _decimal(best_split(start, "\t") if sheets else sample, layout, notes)
    if sheets:
        data = data.replace(workbook.POINT.encode(), decimal.encode())
    top, first = (skipped + sample.lines[row] + 1 for row in (layout.top, layout.body))
    missing = _preamble(sample, layout, skipped, hints, notes)

    rest, delimiter = delimited(data[_offset(data, first - 1 - skipped) :], sample.separator)
    del data
    body = read_body(rest, delimiter, first, layout.expected, spaced=sample.spaced)
    del rest
    if len(body) and (swallowed := np.diff(body.lines) > 1).any():
        notes.append(f"A quoted cell on line {body.lines[swallowed.argmax()]:,} runs over several lines.")
    body, left_out = trimmed(body, layout.names, layout.expected, decimal, find_end=hints.last_line is None)
    if not len(body):
        raise InputError("The table has a header, but no rows of numbers below it.")
    at_most(MAX_ROWS, len(body), "rows")

    names = layout.names or [""] * len(body.columns)
    used = [i for i, name in enumerate(names) if name or layout.expected[i] != TEXT or filled(body.columns[i]).any()]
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
    return Table(names[columns], body, taken, [_summary(taken), *notes, *left_out], sheets, insist=bool(hints.decimal))


def _offset(data: bytes, lines: int) -> int:
    """Where the text after this many lines begins."""
    if lines > 2000:
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
        return int(ends[lines - 1]) + 1 if lines <= len(ends) else len(data)
    stream = io.BytesIO(data)
    return sum(len(stream.readline()) for _ in range(lines))


def _upright(sample: Sample) -> dict[str, Row] | None:
    """The columns of a table printed sideways, as in textbooks: "x 1 2 3" above "y 2 4 6"."""
    used = np.flatnonzero(widths(sample.kinds))
    if len(used) != 2:
        return None
    kinds = sample.kinds[used, : widths(sample.kinds).max()]
    upper, lower = (sample.rows[row][: kinds.shape[1]] for row in used)
    if kinds.shape[1] > 3 and (kinds[:, 0] == TEXT).all() and (kinds[:, 1:] >= NUMBER).all() and upper[0] != lower[0]:
        return {row[0].removesuffix(":"): row[1:] for row in (upper, lower)}
    return None


def _decimal(sample: Sample, layout: Layout, notes: list[str]) -> str:
    columns = np.flatnonzero(layout.expected >= NUMBER).tolist()
    rows = sample.rows[layout.body :]
    proven, doubtful = decimal_mark(cells_of(row[i] for row in rows for i in columns if i < len(row)))
    if proven or not doubtful:
        return proven or "."
    # Semicolons are used where the comma is taken; elsewhere 1,234 is most often a thousand and more.
    mark = "," if "," in doubtful and sample.separator == ";" else "."
    if "," in doubtful or sample.separator == ";":
        role = "a decimal mark" if mark in doubtful else "a thousands mark"
        notes.append(f"{quoted(doubtful)} can be read two ways, and is taken to have {role}. Set the decimal mark if not.")
    return mark


def _preamble(sample: Sample, layout: Layout, skipped: int, hints: Hints, notes: list[str]) -> str | None:
    """Note what was passed over before the data, and return any code for missing values that it declares."""
    for rows, where in ((range(layout.top), "above the table"), (range(layout.top + 1, layout.body), "below the header")):
        if used := [row for row in rows if sample.rows[row]]:
            lines = span(skipped + sample.lines[used[0]] + 1, skipped + sample.lines[used[-1] + 1])
            notes.append(f"Left out {lines}, {where}: {quoted(' '.join(sample.rows[used[0]]))}.")
    if layout.names and (sample.kinds[layout.top] == NUMBER).any() and hints.header is None:
        notes.append(f"{quoted(' '.join(layout.names))} has numbers in it, but is taken as the header.")
    code = _MISSING_CODE.search("\n".join(" ".join(row) for row in sample.rows[: layout.top]))
    return code[1] or code[2] if code and hints.missing is None else hints.missing


def _summary(taken: Hints) -> str:
    assert taken.decimal and taken.first_line
    if taken.separator:
        source = f"Cells are separated by {SEPARATORS.get(taken.separator) or quoted(taken.separator)}"
        if taken.encoding and not taken.encoding.lower().startswith(("ascii", "utf")):
            source += f", the encoding is {taken.encoding}"
    else:
        source = f"This is the sheet {quoted(taken.sheet or '')}"
    header = f"the header is line {taken.first_line:,}" if taken.header else "there is no header"
    return f"{source}, {header}, and the decimal mark is a {MARKS[taken.decimal]}."
