"""What each cell of a sample holds. Finding the table is reasoning about these kinds."""

from collections.abc import Sequence
from itertools import chain
from typing import TypeAlias

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from gdcore.tables import figures
from gdcore.tables.cells import Cells, cells_of, filled, matches, tidied
from gdcore.tables.dates import are_moments

Kinds: TypeAlias = NDArray[np.int8]
Row: TypeAlias = list[str]

#: Those from NUMBER on are values. A MEASURE is a number with a unit in letters, and a DATE may be a time.
EMPTY, MISSING, TEXT, NUMBER, MEASURE, DATE = range(6)

_MISSING = (
    r"(?i)[-.?*_/x:]{2,}|[-.?*_/:]|[+-]?(nan|inf|infinity|∞)|n[./]?[ad]\.?|<na>|\\n|nat|null|none|nil|missing|unknown"
    r"|no data|k\.a\.|#(n/a|nv|[a-z/0]+[!?])"
)


def kinds_of(cells: Cells) -> Kinds:
    cells = tidied(cells)
    kinds = np.where(filled(cells), TEXT, EMPTY).astype(np.int8)
    kinds[matches(cells, figures.NUMBER)] = NUMBER
    kinds[matches(cells, _MISSING)] = MISSING
    unknown = np.flatnonzero((kinds == TEXT) & matches(cells, r".*\d.*"))
    if len(unknown):
        rest = cells.take(unknown)
        kinds[unknown] = np.select([are_moments(rest), matches(rest, figures.MEASURE)], [DATE, MEASURE], TEXT)
    return kinds


def kinds_of_rows(rows: Sequence[Row], width: int = 1) -> Kinds:
    """(rows, at least `width`), with short rows padded."""
    lengths = np.array([len(row) for row in rows], dtype=int)
    grid = np.zeros((len(rows), lengths.max(initial=width)), dtype=np.int8)
    grid[np.arange(grid.shape[1]) < lengths[:, None]] = kinds_of(cells_of(chain.from_iterable(rows)))
    return grid


def usual_kinds(columns: Sequence[Cells]) -> list[int]:
    """What each column holds, judged by cells from all along it.

    One word, however often it comes, may be somebody's spelling of "missing", so words count once each.
    """
    size = max(10, min(200, 20_000 // len(columns)))
    samples = [_spread(cells, size) for cells in columns]
    usual = []
    for texts, kinds in zip(samples, kinds_of_rows(samples), strict=True):
        counts = np.bincount(kinds, minlength=DATE + 1)
        words = {texts[index] for index in np.flatnonzero(kinds == TEXT)}
        commonest = NUMBER + int(counts[NUMBER:].argmax())
        usual.append(commonest if counts[commonest] >= max(len(words), 1) else TEXT)
    return usual


def _spread(cells: Cells, size: int) -> Row:
    """About `size` evenly spaced cells. If those are nearly all alike, as in a sparse column, some others."""
    texts: Row = [cells[row].as_py() for row in range(0, len(cells), len(cells) // size + 1)]
    if len(cells) > size and len(set(texts)) <= 3 and not any(text[-1:].isdigit() for text in texts):
        texts += cells.filter(pc.invert(pc.is_in(cells, cells_of(texts))))[:size].to_pylist()
    return texts


def widths(kinds: Kinds) -> NDArray[np.intp]:
    """Each row's length without its trailing empty cells."""
    used = kinds != EMPTY
    return np.where(used.any(axis=1), kinds.shape[1] - used[:, ::-1].argmax(axis=1), 0)


def hits_and_misses(kinds: Kinds, expected: Kinds) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """In the columns where values are `expected`, how many cells of each row hold one, or something else."""
    wanted = expected[expected >= NUMBER]
    found = kinds[:, np.flatnonzero(expected >= NUMBER)]
    hit = (found == wanted) | ((found == NUMBER) & (wanted == MEASURE))
    return hit.sum(axis=1), (~hit & (found >= TEXT)).sum(axis=1)
