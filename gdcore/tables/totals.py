"""Rows that summarise the others. A label alone is no proof: Max is a name, and Total a company."""

import re

import numpy as np

from gdcore.arrays import Array, Flags, Indices
from gdcore.problems.rows import MAX_MAGNITUDE
from gdcore.tables.figures import read_figures
from gdcore.tables.grid import Grid
from gdcore.tables.kinds import MEASURE, NUMBER, Kinds

_TOTAL = (
    r"(?:grand |sub[ -]?)?tota(?:ls?|le|al|ux)|sum|summe|gesamt\w*|insgesamt|somme|suma|razem"
    r"|итого|всего|合计|合計|总计|합계"
)
_HAS_TOTAL = re.compile(rf"(?i)\b(?:{_TOTAL})\b")
_STATISTIC = re.compile(
    rf"(?i)\W*(?:{_TOTAL}|mean|average|avg|median|min|minimum|max|maximum|count|n|all|overall|variance"
    r"|sd|st(?:an)?d(?:ard)?\.? ?(?:dev\w*)?|mittelwert|durchschnitt|moyenne|media|promedio)\W*(?:\(.*\))?"
)
_COLUMNS_ADDED = 8
_FIRST_SUBTOTAL = 2000  # a table that has subtotals shows one within this many rows
_ADDED_BY_HAND = 50_000  # a longer table is not searched for a total that has no label
_BLOCK_SIZES = range(3, 9)  # so many rows in a run, such as Mean, Min and Max, are no coincidence
#: How far a stated figure may be from the true one. Only an exact sum shows a total that has no label.
_ROUNDED_MEAN, _ROUNDED_SUM, _EXACT = 5e-3, 1e-3, 1e-9


def summaries(grid: Grid, rows: Indices, expected: Kinds, decimal: str, *, at_end: bool) -> Flags:
    """Which of these rows are totals, subtotals or, `at_end` of the table, other statistics."""
    labelled, block = np.zeros(len(rows), dtype=bool), len(rows)
    if _HAS_TOTAL.search("\n".join(map(grid.line, rows[:_FIRST_SUBTOTAL].tolist()))):
        labelled[:] = [bool(_HAS_TOTAL.search(grid.line(row))) for row in rows.tolist()]
    while at_end and block > 1 and _STATISTIC.fullmatch(next(filter(None, grid.row(rows[block - 1])))):
        block -= 1
    labelled[block:] = True  # the last rows, which are each named after a statistic
    columns = np.flatnonzero(np.isin(expected, [NUMBER, MEASURE]))[-_COLUMNS_ADDED:]
    if len(rows) < 3 or not len(columns) or (len(rows) > _ADDED_BY_HAND and not labelled.any()):
        return np.zeros_like(labelled)

    values = np.column_stack([read_figures(grid.column(column, rows), decimal)[0] for column in columns])
    values[np.abs(values) > MAX_MAGNITUDE] = np.nan
    parts = np.where(labelled[:, None], np.nan, values)
    running = np.nancumsum(parts, axis=0)
    # A total is the sum of all the other rows, and a subtotal of those since the last one.
    is_sum = _agree(values, running[-1], _ROUNDED_SUM)
    is_sum[labelled] |= _agree(values[labelled], np.diff(running[labelled], axis=0, prepend=0), _ROUNDED_SUM)
    found: Flags = labelled & (2 * is_sum.sum(axis=1) > np.isfinite(values).sum(axis=1))
    if block < len(rows):  # once one of the last rows is confirmed, so are those below it
        is_category = (labelled & ~found)[:block].any()  # other rows are called Total too
        is_mean = _agree(values, running[-1] / np.isfinite(parts).sum(axis=0).clip(1), _ROUNDED_MEAN)
        confirmed = (is_sum.any(axis=1) & ~is_category) | (is_mean.mean(axis=1) > 0.5)
        replaces_a_value = expected[0] >= NUMBER and grid.row(rows[block])[0] != ""
        is_set_apart = rows[block] - rows[block - 1] > rows[1] - rows[0]
        confirmed[block] |= replaces_a_value or is_set_apart or len(rows) - block in _BLOCK_SIZES
        found[block:] |= np.logical_or.accumulate(confirmed[block:])
    elif at_end:
        found[-1] |= _ends_in_sum(values, running[-2], grid.row(rows[-1])[0])
    return found


def _ends_in_sum(values: Array, sums: Array, label: str) -> bool:
    """Whether the last row, though not called a total, holds the `sums` of the others in two columns or more."""
    given = np.isfinite(values[-1])
    if len(values) < 4 or given.sum() < 2 or not _agree(values[-1], sums, _EXACT)[given].all():
        return False
    # 1, 2, 3, 6 ends in its own sum by chance, and then so does every multiple of it.
    by_chance = len(values) == 4 or np.linalg.matrix_rank(np.nan_to_num(values[:, given])) < 2
    return not (by_chance and label[:1].isdigit())


def _agree(stated: Array, computed: Array, rounding: float) -> Flags:
    return np.asarray(np.isclose(stated, computed, rtol=rounding, atol=0) & (stated != 0))
