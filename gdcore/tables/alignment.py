"""Columns lined up with spaces, where only its position says which column a word belongs to."""

import re

import numpy as np

from gdcore.arrays import Array, Indices
from gdcore.tables.grid import Grid, Row

PHRASE = re.compile(r"\S+(?: \S+)*")
_WORD = re.compile(r'"[^"]*"|\S+')
_CELLS_MOVED = 200_000  # each takes some microseconds


def column_spans(grid: Grid, rows: Indices, width: int) -> Array:
    """(width, 2): where each column starts and ends in a line. Empty if the columns are not lined up."""
    full = rows[grid.lengths[rows] == width][: grid.sample_size] if grid.spaced else []
    lines = [grid.line(row).expandtabs() for row in full]
    words = PHRASE if any(len(_WORD.findall(line)) != width for line in lines) else _WORD
    spans = [found for line in lines if len(found := [word.span() for word in words.finditer(line)]) == width]
    return np.median(spans, axis=0) if spans and any("  " in line for line in lines) else np.empty((0, 2))


def under_columns(line: str, spans: Array) -> Row:
    """The words that stand in each column, or nothing if they do not line up. A stray word joins its phrase."""
    cells, line = [""] * len(spans), line.expandtabs()
    for phrase in PHRASE.finditer(line):
        words = list(_WORD.finditer(line, *phrase.span()))
        under = [np.flatnonzero((spans[:, 0] < word.end()) & (word.start() < spans[:, 1])) for word in words]
        if max(map(len, under)) != 1:
            return []
        place = np.concatenate(under)[0]
        for word, columns in zip(words, under, strict=True):
            place = columns[0] if len(columns) else place
            cells[place] = " ".join([cells[place], word[0].strip('"')]).strip()
    return cells


def with_gaps_filled(data: bytes, grid: Grid, rows: Indices, width: int) -> Grid:
    """With an empty cell wherever one of these rows leaves a column blank."""
    short = rows[grid.lengths[rows] < width]
    if not len(short) or not len(spans := column_spans(grid, rows, width)):
        return grid
    lines = data.split(b"\n")
    for row in short[: _CELLS_MOVED // width]:
        cells = under_columns(grid.line(row), spans)
        filled = [cell for cell in cells if cell]
        # The words of a remark may line up by chance, so half of the cells must be figures.
        if 1 < len(filled) == grid.lengths[row] <= 2 * sum(cell[-1].isdigit() for cell in filled):
            lines[grid.lines[row] - grid.lines[0]] = "  ".join(f'"{cell}"' for cell in cells).encode()
    return Grid(b"\n".join(lines), grid.separator, grid.lines[0])
