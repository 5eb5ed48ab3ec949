"""What each cell holds, and so what each row is. Finding the table is reasoning about these."""

import re
from itertools import chain, islice
from typing import TypeAlias

from gdcore.tables.dates import is_moment
from gdcore.tables.figures import figure, shapes_of, tidied
from gdcore.tables.grid import Row

Kinds: TypeAlias = list[int]

#: Kinds of cell. Those from NUMBER on are values: a MEASURE has a unit in letters, and a DATE may be a time.
EMPTY, MISSING, TEXT, NUMBER, MEASURE, DATE = range(6)
#: A day and a month, or else a score.
PAIR = re.compile(r"\d\d?[-/.]\d\d?\.?")
#: How a comment line starts. #1, #N/A, #DIV/0! and the colour #ff8800 are cells.
COMMENT = re.compile(r"#+(?:$|[ \t#=-]|[A-Za-z]+[ :=])|//|% |```")
_MISSING = re.compile(
    r"(?i)[-.?*_/:]+|xx+|[+-]?(nan|inf|infinity|∞)|n[./]?[ad]\.?|<na>|\\n|nat|null|none|nil|missing"
    r"|unknown|no data|k\.a\.|#(n/a|nv|[a-z/1]+[!?])"
)


class Role:
    """What a row is. PROSE is a title, a footer or units, and NAMES could be a header.

    Where values are expected, a SPARSE row has gaps, and a SPOILT one has as many words as values, or more.
    """

    BLANK, COMMENT, PROSE, NAMES, SPARSE, SPOILT, DATA = range(7)


def kinds_of(texts: list[str]) -> Kinds:
    shapes = shapes_of(tidied(texts))
    kinds = {shape: _kind(shape[:100]) for shape in set(shapes)}
    return [kinds[shape] for shape in shapes]


def kinds_of_rows(rows: list[Row]) -> list[Kinds]:
    kinds = iter(kinds_of(list(chain(*rows))))
    return [list(islice(kinds, len(row))) for row in rows]


def _kind(shape: str) -> int:
    if not shape or _MISSING.fullmatch(shape):
        return MISSING if shape else EMPTY
    found = figure(shape)
    if found and not found.unit[-1:].isalpha() and not re.match("[!-~]", found.prefix):
        return NUMBER
    if "1" in shape and not PAIR.fullmatch(shape) and is_moment(shape):
        return DATE
    return MEASURE if found and not found.prefix else TEXT


def is_blank(row: Row) -> bool:
    """Empty, or a line drawn across the table."""
    return not "".join(row).strip(" \t-=:+_") and max(map(len, row), default=0) != 1


def hits_and_misses(kinds: Kinds, expected: Kinds) -> tuple[int, int]:
    """In the columns where values are `expected`, how many of a row's cells hold one, and how many something else."""
    pairs = [pair for pair in zip(kinds, expected, strict=False) if pair[0] >= TEXT and pair[1] >= NUMBER]
    hits = sum(found == wanted or (found, wanted) == (NUMBER, MEASURE) for found, wanted in pairs)
    return hits, len(pairs) - hits


def value_columns(expected: Kinds) -> list[int]:
    return [column for column, kind in enumerate(expected) if kind >= NUMBER]


def roles_of(rows: list[Row], expected: Kinds) -> list[int]:
    return [_role(row, kinds, expected) for row, kinds in zip(rows, kinds_of_rows(rows), strict=True)]


def _role(row: Row, kinds: Kinds, expected: Kinds) -> int:
    if is_blank(row):
        return Role.BLANK
    if COMMENT.match(row[0]):
        return Role.COMMENT
    hits, misses = hits_and_misses(kinds, expected)
    if hits > misses and len(row) - row.count("") > 1:
        return Role.DATA
    if max(hits, misses) < 2 and ": " in row[0]:  # Source: a survey, 2024
        return Role.PROSE
    if not misses:
        return Role.SPARSE if hits or row[0] not in {"", "-"} else Role.PROSE
    if hits > 1 or (hits and len(row) == len(expected)):
        return Role.SPOILT
    return Role.NAMES if misses > 1 and not hits else Role.PROSE
