"""What each cell holds. Finding the table is reasoning about these kinds."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gdcore.arrays import Indices
from gdcore.tables.dates import is_moment
from gdcore.tables.figures import figure, shapes_of, tidied
from gdcore.tables.grid import Row

Kinds: TypeAlias = NDArray[np.int8]

#: Those from NUMBER on are values. A MEASURE is a number with a unit in letters, and a DATE may be a time.
EMPTY, MISSING, TEXT, NUMBER, MEASURE, DATE = range(6)
#: A day and a month, or else a score.
PAIR = re.compile(r"\d\d?[-/.]\d\d?\.?")
_MISSING = re.compile(
    r"(?i)[-.?*_/x:]{2,}|[-.?*_/:]|[+-]?(nan|inf|infinity|∞)|n[./]?[ad]\.?|<na>|\\n|nat|null|none|nil|missing"
    r"|unknown|no data|k\.a\.|#(n/a|nv|[a-z/1]+[!?])"
)


def kinds_of(texts: list[str]) -> Kinds:
    shapes = shapes_of(tidied(texts))
    kinds = {shape: _kind(shape[:100]) for shape in set(shapes)}
    return np.array([kinds[shape] for shape in shapes], np.int8)


def _kind(shape: str) -> int:
    if not shape or _MISSING.fullmatch(shape):
        return MISSING if shape else EMPTY
    found = figure(shape)
    if found and not re.match(r"[^\W\d]", found.unit[-1:]) and not re.match("[!-~]", found.prefix):
        return NUMBER
    if "1" in shape and not PAIR.fullmatch(shape) and is_moment(shape):
        return DATE
    return MEASURE if found and not found.prefix else TEXT


def kinds_of_rows(rows: Sequence[Row], width: int = 1) -> Kinds:
    """(rows, at least `width`), with short rows padded."""
    lengths = np.array([len(row) for row in rows], dtype=int)
    kinds = np.zeros((len(rows), lengths.max(initial=width)), dtype=np.int8)
    kinds[np.arange(kinds.shape[1]) < lengths[:, None]] = kinds_of(list(chain.from_iterable(rows)))
    return kinds


def hits_and_misses(kinds: Kinds, expected: Kinds) -> tuple[Indices, Indices]:
    """In the columns where values are `expected`, how many cells of each row hold one, or something else."""
    wanted = expected[expected >= NUMBER]
    found = kinds[:, np.flatnonzero(expected >= NUMBER)]
    hit = (found == wanted) | ((found == NUMBER) & (wanted == MEASURE))
    return hit.sum(axis=1), (~hit & (found >= TEXT)).sum(axis=1)
