"""Which columns to fit until somebody chooses."""

import re

import numpy as np

from gdcore.errors import InputError
from gdcore.tables.columns import Column
from gdcore.tables.header import COUNTER, IDENTIFIER
from gdcore.tables.kinds import DATE, MEASURE, NUMBER
from gdcore.tables.wording import folded, quoted

_CLASS_HEADERS = {"y", "label", "class", "target", "outcome"}
_FEW_CLASSES = 20
_AT_EACH_END = 20  # of a wide table, only this many columns are read
_ROWS_COMPARED = 1000
_FULL = 0.9  # each gap in a further column would cost the fit a row
#: The one flaw that still leaves a fair x when nothing else could be: 1, 2, 3 under "day".
_COUNTS = "counts the rows"


def default_columns(columns: list[Column]) -> tuple[str, str]:
    """x and y if columns have those names; else a date or the first column of numbers, and the last."""
    flaws = _flaws(columns)
    usable = [column for column, flaw in flaws.items() if flaw in {None, _COUNTS}]
    if len(usable) < 2:
        causes = [f"{quoted(c.name)} {flaws.get(c, 'holds no numbers')}" for c in columns if c not in usable]
        cause = ", and ".join(causes[:3]) or "the table has only one column"
        raise InputError(f"A fit needs two columns of numbers that vary, but {cause}.")
    values = {c: c.numbers.values[:: len(c.source.rows) // _ROWS_COMPARED + 1] for c in usable}
    counts = {column: np.isfinite(each).sum() for column, each in values.items()}
    poor = {column: (bool(flaws[column]), 2 * counts[column] < max(counts.values())) for column in usable}
    fair = [c for c in usable if poor[c] <= sorted(poor.values())[1]]  # no poorer than the second best
    called = {folded(column.name): column for column in usable}
    x = called.get("x") or min((c for c in fair if c != called.get("y")), key=lambda c: c.kind != DATE)

    def as_target(column: Column) -> tuple[bool, ...]:
        is_copy = column.header == x.header != "" or np.array_equal(values[column], values[x], equal_nan=True)
        is_category = len(values[column]) > 30 and len(np.unique(values[column])) <= 3
        return is_copy, *poor[column], column.kind == DATE, is_category

    y = called.get("y") or min((column for column in reversed(usable) if column != x), key=as_target)
    return x.name, y.name


def default_features(columns: list[Column]) -> tuple[list[str], str]:
    """y as in `default_columns`; and as x, its x and the other columns of numbers that have no flaw and few gaps."""
    x, y = default_columns(columns)
    sound = [column for column, flaw in _flaws(columns).items() if not flaw and column.name != y]
    chosen = {x, *(column.name for column in sound if np.isfinite(column.numbers.values).mean() > _FULL)}
    return [column.name for column in columns if column.name in chosen], y


def default_classes(columns: list[Column]) -> tuple[str, str]:
    """The first column of measurements; and one called "class" or the like, or the last with fewest labels."""
    # A sample rules out most columns of measurements, and spares reading them.
    likely = [c for c in _ends(columns) if len(set(c.sample(_ROWS_COMPARED))) <= 3 * _FEW_CLASSES]
    counts = {column: len(column.classes()[0]) for column in reversed(likely)}
    if not (few := [column for column, count in counts.items() if 2 <= count <= _FEW_CLASSES]):
        raise InputError("Classifying needs a column of labels, such as 0 and 1, and this table has none.")
    y = min(few, key=lambda column: (folded(column.name) not in _CLASS_HEADERS, counts[column]))
    flaws = _flaws(columns)
    if not (usable := [column for column, flaw in flaws.items() if flaw in {None, _COUNTS} and column != y]):
        raise InputError(f"Classifying {quoted(y.name)} needs a column of numbers that vary too.")
    x = min(usable, key=lambda c: (folded(c.name) != "x", bool(flaws[c]), counts.get(c) == 2))
    return x.name, y.name


def _ends(columns: list[Column]) -> list[Column]:
    return list(dict.fromkeys(columns[:_AT_EACH_END] + columns[-_AT_EACH_END:]))


def _flaws(columns: list[Column]) -> dict[Column, str | None]:
    """For each column of numbers, why it makes a poor default."""
    row_names = columns[0] if not columns[0].header and any(column.header for column in columns) else None
    return {c: _flaw(c, c is row_names) for c in _ends([c for c in columns if c.kind >= NUMBER])}


def _flaw(column: Column, is_unnamed_first: bool) -> str | None:
    values = column.numbers.values[np.isfinite(column.numbers.values)]
    if len(values) < 2 or values.min() == values.max():
        return "is constant" if len(values) > 1 else "has fewer than two numbers"
    counts = column.kind != DATE and (np.diff(values) == 1).mean() > 0.5
    is_named_so = IDENTIFIER.fullmatch(column.name) or (counts and COUNTER.fullmatch(column.name))
    if (is_named_so or (is_unnamed_first and np.diff(values).all())) and not (values % 1).any():
        return "only numbers the rows"
    is_label = column.kind == MEASURE and re.match(rb"[A-Za-z#]\d", column.cells(slice(1))[0])  # P101, P102
    return _COUNTS if is_label or (counts and values[0] in {0, 1} and (np.diff(values) > 0).all()) else None
