"""Splitting the first lines of a file, by whichever separator makes the best table of them."""

import csv
import io
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gdcore.tables.cells import cells_of, matches
from gdcore.tables.kinds import NUMBER, TEXT, Kinds, Row, kinds_of_rows, widths
from gdcore.tables.limits import MAX_COLUMNS, MB, at_most

#: In order of preference: a comma may be a decimal mark, and a space may be part of a name.
SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    "|": "vertical bars",
    ",": "commas",
    "\N{FULLWIDTH COMMA}": "full-width commas",
    " ": "spaces",
    "\N{NO-BREAK SPACE}": "no-break spaces",
    "  ": "gaps of two or more spaces",
}
#: An empty cell leaves no trace between these.
SPACES = (" ", "  ")
#: What a line drawn across a table is made of.
RULE = " \t-=:+_\N{NO-BREAK SPACE}"


@dataclass(frozen=True, eq=False)
class Sample:
    separator: str
    rows: list[Row]  # trimmed cells; empty for a blank line or a rule
    lines: list[int]  # the line on which each row starts, from 0
    kinds: Kinds
    typed: list[bytes]  # every line as it was written

    @property
    def spaced(self) -> bool:
        return self.separator in SPACES


def head(data: bytes) -> bytes:
    """Enough whole lines to see the layout: 1,000 short ones, or 20 long ones."""
    stream = io.BytesIO(data)
    for line in range(1000):
        if not stream.readline(4 * MB) or stream.tell() > (MB // 8 if line >= 20 else 4 * MB):
            break
    return data[: stream.tell()]


def delimited(data: bytes, separator: str) -> tuple[bytes, str]:
    """The same rows, split by the one byte that a CSV parser needs."""
    if separator == " ":
        return data.replace(b"\t", b" "), " "
    if separator == "  ":
        flush = pc.replace_substring_regex(pa.scalar(data), r"(?m)^[ \t]+", "")
        return pc.replace_substring_regex(flush, r"[ \t]{2,}", "\t").as_py(), "\t"
    return (data, separator) if separator.isascii() else (data.replace(separator.encode(), b"\t"), "\t")


def best_split(start: bytes, separator: str | None) -> Sample:
    # A tab counts as a space too: columns lined up by hand have runs of them.
    present = [each for each in SEPARATORS if each.encode() in start or (each == " " and b"\t" in start)]
    merits = {}
    for each in [separator] if separator else present or [","]:
        sample = _split(start, each)
        merits[sample] = _merit(sample)
        if merits[sample] > 2 * (sum(map(bool, sample.rows)) - 1):  # none can do better
            break
    best = max(merits, key=merits.__getitem__)
    at_most(MAX_COLUMNS, max(map(len, best.rows), default=0), "columns")
    return best


def _split(start: bytes, separator: str) -> Sample:
    data, delimiter = delimited(start, separator)
    reader = csv.reader(
        io.StringIO(data.decode(errors="replace")), delimiter=delimiter, skipinitialspace=True
    )
    rows: list[Row] = []
    lines = [0]
    with suppress(csv.Error):  # a cell too long for this parser ends the sample
        for row in reader:
            blank = not any(cell.strip(RULE) for cell in row)
            rows.append([] if blank else [cell.strip() for cell in row[: MAX_COLUMNS + 1]])
            lines.append(reader.line_num)
    return Sample(separator, rows, lines, kinds_of_rows(rows), start.split(b"\n"))


def _merit(sample: Sample) -> float:
    """How many rows of one length hold two values, with a little more if a row of words has that length."""
    values = (sample.kinds >= NUMBER).sum(axis=1)
    lengths = np.array([len(row) for row in sample.rows], dtype=int)
    # Splitting 1,5;2,5 at its commas leaves "5;2": figures that another separator holds apart.
    torn = np.zeros_like(sample.kinds, dtype=bool)
    torn[np.arange(torn.shape[1]) < lengths[:, None]] = matches(
        cells_of(chain.from_iterable(sample.rows)), r"[\d.,+-]+([\s;|]+[\d.,+-]+)+"
    )
    worth = np.minimum(values, 2) / np.where((torn & (sample.kinds == TEXT)).any(axis=1), 2, 1)
    merits = [0.0]
    for length in (widths(sample.kinds), lengths):
        totals = np.bincount(length, worth * (length > 1), minlength=1)
        headed = ((length == totals.argmax()) & (values == 0)).any()
        merits.append(totals.max() + (0.5 if headed and totals.any() else 0))
    return float(max(merits))
