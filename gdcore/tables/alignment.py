"""Columns lined up with spaces, where only its position says which column a word belongs to."""

import re

import numpy as np

from gdcore.arrays import Array
from gdcore.tables.grid import Grid, Row

PHRASE = re.compile(r"\S+(?: \S+)*")
_WORD = re.compile(r'"[^"]*"|\S+')
_CELLS_MOVED = 200_000  # each takes some microseconds


def column_spans(grid: Grid, rows: list[int], width: int) -> Array:
    """(width, 2): where each column starts and ends in a line. Empty if the columns are not lined up."""
    lines = [grid.line(row).expandtabs() for row in rows[:200] if grid.spaced and grid.lengths[row] == width]
    words = PHRASE if any(len(_WORD.findall(line)) != width for line in lines) else _WORD
    spans = [found for line in lines if len(found := [word.span() for word in words.finditer(line)]) == width]
    return np.median(spans, axis=0) if spans and any("  " in line for line in lines) else np.empty((0, 2))


def under_columns(line: str, spans: Array) -> Row | None:
    """The words that stand in each column. One that stands in none goes with the word beside it."""
    cells, line = [""] * len(spans), line.expandtabs()
    for phrase in PHRASE.finditer(line):
        words = list(_WORD.finditer(line, *phrase.span()))
        under = [np.flatnonzero((spans[:, 0] < word.end()) & (word.start() < spans[:, 1])) for word in words]
        if max(map(len, under)) != 1:
            return None
        place = np.concatenate(under)[0]
        for word, columns in zip(words, under, strict=True):
            place = columns[0] if len(columns) else place
            cells[place] = " ".join([cells[place], word[0].strip('"')]).strip()
    return cells


def with_gaps_filled(data: bytes, grid: Grid, start: int, spans: Array) -> bytes | None:
    """The text with "" in each gap of a row of values, or None. The words of a remark line up by chance."""
    short = np.flatnonzero(grid.lengths[start:] < len(spans)) + start
    lines = data.split(b"\n") if len(short) else []
    for row in short[grid.lengths[short] > 1][: _CELLS_MOVED // len(spans)]:
        cells = under_columns(grid.line(row), spans) or []
        filled = [cell for cell in cells if cell]
        if len(filled) == grid.lengths[row] <= 2 * sum(cell[-1].isdigit() for cell in filled):
            lines[grid.lines[row] - grid.lines[0]] = "  ".join(f'"{cell}"' for cell in cells).encode()
    return b"\n".join(lines) or None
