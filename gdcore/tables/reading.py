"""From a file's bytes to a Table. The layout is worked out on the first lines; the rest is split once."""

import io
import re
from dataclasses import replace
from itertools import islice

import chardet
import numpy as np

from gdcore.arrays import Flags, Indices
from gdcore.errors import InputError
from gdcore.problems.rows import MAX_ROWS
from gdcore.tables import workbook
from gdcore.tables.alignment import column_spans, with_gaps_filled
from gdcore.tables.body import Body
from gdcore.tables.columns import MARKS
from gdcore.tables.dates import is_moment
from gdcore.tables.figures import evidence
from gdcore.tables.grid import Grid, Row, decoded
from gdcore.tables.headers import find_header
from gdcore.tables.hints import Hints
from gdcore.tables.kinds import EMPTY, NUMBER, TEXT, Kinds, hits_and_misses, kinds_of
from gdcore.tables.layout import SEPARATORS, Sample, best_sample
from gdcore.tables.table import NO_HINTS, Table
from gdcore.tables.trimming import left_out, trimmed
from gdcore.tables.wording import at_most, listed, quoted

MAX_BYTES = 50_000_000
MAX_CELLS = 50_000_000  # empty ones too
#: A table has few words to go by: with cp1251 among these, a third of Western files came out garbled.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_FORMATS = "Save the table as CSV, TSV, text, xlsx, xls or ods."
_MARKUP = re.compile(
    rb'\s*(?:(?P<JSON>\{\s*"|\[\s*[\[{])|(?P<HTML><!doctype|<html|<table)|(?P<XML><\?xml))', re.I
)
_EXCEL_SEPARATOR = re.compile(rb'"?sep=([^\w"\n\x80-\xff])"?\W*?\n', re.I)
_MISSING_CODE = re.compile(
    r"(?i)missing.{0,30}?(-9{2,}(?:\.\d+)?|9{3,}(?:\.\d+)?)\b|(-9{2,}(?:\.\d+)?)\b.{0,20}missing"
)


def read_table(content: bytes | str, hints: Hints = NO_HINTS) -> Table:
    """Read a file's bytes, or pasted text. What kind of file it is, is told from the content."""
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // 10**6} MB, which is the limit.")
    if isinstance(content, str):
        return _read_text(content, replace(hints, sheet=None, encoding=None))
    if workbook.is_workbook(content):
        sheet, sheets, text = workbook.read_sheet(content, hints.sheet)
        try:
            table = _read_text(text, replace(hints, sheet=sheet, separator="\t", encoding=None))
        except InputError as error:
            others = f" The sheets are {listed(sheets)}." if len(sheets) > 1 else ""
            raise InputError(f"Sheet {quoted(sheet)}: {error}{others}") from None
        table.sheets = sheets
        return table
    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=MAX_BYTES)
    encoding = hints.encoding or found["encoding"]
    try:
        text = content.decode(encoding or "utf-8", "replace" if encoding else "strict")
    except LookupError:
        raise InputError(f"There is no text encoding called {encoding!r}.") from None
    except UnicodeError:
        what = "a picture" if "image/" in str(found["mime_type"]) else "not a text file or a workbook"
        raise InputError(f"This is {what} ({found['mime_type']}). {_FORMATS}") from None
    return _read_text(text, replace(hints, sheet=None, encoding=encoding))


def _plain_lines(text: str) -> bytes:
    """UTF-8 in which every line ends in a line feed, without the padding that exports leave."""
    data = text.removeprefix("\ufeff").encode(errors="replace").replace(b"\0", b"").rstrip(b"\x1a")
    if b"\r" in data:  # Python's csv module on Windows is a common source of \r\r\n
        data = data.replace(b"\r", b"" if data.count(b"\r") <= 2 * data.count(b"\r\n") else b"\n")
    if not data or data.isspace():
        raise InputError("The file is empty.")
    if markup := _MARKUP.match(data):
        raise InputError(f"This is {markup.lastgroup}, not rows and columns. {_FORMATS}")
    return data if data.endswith(b"\n") else data + b"\n"


def _read_text(text: str, hints: Hints) -> Table:
    declared = _EXCEL_SEPARATOR.match(data := _plain_lines(text))
    first_line = hints.first_line or 1 + bool(declared)
    if first_line > 1 or hints.last_line:
        data = b"".join(
            islice(
                io.BytesIO(data), min(first_line - 1, MAX_BYTES), min(hints.last_line or MAX_BYTES, MAX_BYTES)
            )
        )
    if not data or data.isspace():
        raise InputError(f"The file has nothing from line {first_line:,} on.")
    sample = best_sample(data, hints.separator or (declared[1].decode() if declared else None))
    if hints.header is not False and (upright := _upright(sample)):
        return Table.from_columns(upright, hints, "The table runs sideways: each row is read as a column.")

    expected = sample.expected()
    values, width = sample.data_rows(expected, largest=hints.first_line is None)
    header = None if hints.header is False else find_header(sample, expected, values, width, hints)
    start = _start(sample, expected, values[0], header.row if header else None)
    top, names = header[:2] if header else (start, [])
    width = max(width, len(names))
    names, expected = (
        names + [""] * (width - len(names)),
        np.pad(expected, (0, width), constant_values=TEXT)[:width],
    )
    file_mark = evidence(
        [row[i] for row in sample.rows[start:] for i in np.flatnonzero(expected[: len(row)] >= NUMBER)]
    )[0]
    decimal = hints.decimal or file_mark or ("," if sample.separator == ";" else ".")

    lines = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
    at_most(MAX_ROWS, lines // 2 - 1000, "rows")  # blank lines and footers are still among these
    at_most(MAX_CELLS, lines * width, "cells")
    grid = Grid(data, sample.separator, first_line)
    short = np.flatnonzero((grid.lengths[start:] > 1) & (grid.lengths[start:] < width)) + start
    if grid.spaced and len(short) and len(spans := column_spans(grid, values, width)):
        grid = Grid(with_gaps_filled(data, grid, short, spans), sample.separator, first_line)
    rows, notes = trimmed(
        grid, start, header.row if header else None, expected, decimal, find_end=hints.last_line is None
    )
    if not len(rows):
        raise InputError("The table has a header, but no rows of numbers below it.")
    at_most(MAX_ROWS, len(rows), "rows")

    above, below = (
        np.flatnonzero(sample.widths[low:high]) + low for low, high in ((0, top), (top + 1, start))
    )
    notes = [*left_out(grid, above, "above the table"), *left_out(grid, below, "below the header"), *notes]
    for row in np.flatnonzero(np.diff(grid.lines[start:]) > 1)[:1]:
        notes.append(f"A quoted cell on line {grid.lines[start + row]:,} runs over several lines.")
    if hints.missing is None and (code := _MISSING_CODE.search("\n".join(map(" ".join, sample.rows[:top])))):
        hints = replace(hints, missing=code[1] or code[2])
    used = [
        i
        for i, name in enumerate(names)
        if name or expected[i] != TEXT or (grid.column(i, rows, 8) != b"").any()
    ]
    hints = replace(hints, separator=sample.separator)
    body = Body(
        grid, rows, _shifted(grid, rows, expected), names[used[0] : used[-1] + 1], hints, file_mark, used[0]
    )
    taken = replace(
        hints, decimal=decimal, header=bool(header), separator=None if hints.sheet else sample.separator
    )
    taken = replace(taken, first_line=int(grid.lines[top]), last_line=int(grid.lines[rows[-1] + 1]) - 1)
    return Table(body, taken, [_summary(taken), *notes], header.question if header else None)


def _upright(sample: Sample) -> dict[str, Row] | None:
    """The columns of a table printed sideways, as in textbooks: "x 1 2 3" above "y 2 4 6"."""
    used, width = np.flatnonzero(sample.widths), sample.widths.max()
    if (
        len(used) != 2
        or width < 4
        or (sample.kinds[used, 0] != TEXT).any()
        or sample.values[used[1]] < width - 1
    ):
        return None
    upper, lower = (sample.rows[row][:width] for row in used)
    has_values = sample.values[used[0]] == width - 1 or all(map(is_moment, upper[1:]))
    return (
        {row[0].removesuffix(":"): row[1:] for row in (upper, lower)}
        if has_values and upper[0] != lower[0]
        else None
    )


def _start(sample: Sample, expected: Kinds, first: int, header: int | None) -> int:
    """The first row of data. Rows with a bad cell belong to the table even before its `first` good one."""
    hits, misses = hits_and_misses(sample.kinds, expected)
    if header is None:
        belongs = (np.count_nonzero(sample.kinds, axis=1) > 1) & (hits >= misses) & ~sample.comments
        return int(np.flatnonzero(~belongs[:first]).max(initial=-1)) + 1
    # Units or a second row of names have words, or at least nothing, where the data has values.
    is_remark = sample.comments | ((hits == 0) & ((misses > 0) | (sample.kinds[:, 0] == EMPTY)))
    return next((row for row in range(header + 1, first) if not is_remark[row]), max(first, header + 1))


def _shifted(grid: Grid, rows: Indices, expected: Kinds) -> Flags:
    """A row with a cell too many may just end in a remark. It has slipped if values and words swap places."""
    valued, lengths = np.flatnonzero(expected >= NUMBER), grid.lengths[rows]
    shifted = grid.spaced & (lengths <= valued.max(initial=0))
    long = np.flatnonzero(lengths > len(expected))
    long = long[grid.column(len(expected), rows[long]) != b""]
    for column in [len(expected), *valued[:20]]:
        kinds = kinds_of(decoded(grid.column(column, rows[long])))
        shifted[long] |= kinds >= NUMBER if column == len(expected) else kinds == TEXT
    return np.asarray(shifted)


def _summary(taken: Hints) -> str:
    source, advice = f"This is the sheet {quoted(taken.sheet or '')}", ""
    if taken.separator:
        source = f"Cells are separated by {SEPARATORS.get(taken.separator) or quoted(taken.separator)}"
    if taken.encoding and not taken.encoding.lower().startswith(("ascii", "utf")):
        advice = f" The encoding is {taken.encoding}. If letters look wrong, set another, such as cp1250 or cp1251."
    header = f"the header is line {taken.first_line:,}" if taken.header else "there is no header"
    return f"{source}, {header}, and the decimal mark is a {MARKS[taken.decimal or '.']}.{advice}"
