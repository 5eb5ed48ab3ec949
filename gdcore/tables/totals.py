"""Rows that summarise other rows. A label alone is weak evidence: Max is a name, and Total a company."""

import re

import numpy as np
import pyarrow.compute as pc

from gdcore.arrays import Array, Indices
from gdcore.tables.body import Body
from gdcore.tables.cells import Mask, matches
from gdcore.tables.figures import read_figures
from gdcore.tables.kinds import MEASURE, NUMBER, Kinds

_TOTAL = (
    r"(?:grand |sub[ -]?)?tota(?:ls?|le|al|ux)|sum|summe|gesamt\w*|insgesamt|somme|suma|razem"
    r"|итого|всего|合计|合計|总计|합계"
)
_STATISTIC = (
    r"mean|average|avg|median|min|minimum|max|maximum|count|n|all|overall|variance"
    r"|sd|st(?:an)?d(?:ard)?\.? ?(?:dev\w*)?|mittelwert|durchschnitt|moyenne|media|promedio"
)
_SUMMARY = re.compile(rf"(?i)\W*(?:(?P<total>{_TOTAL})|{_STATISTIC})\W*(?:\(.*\))?")
_LAST_ROWS = 8
_ADDED_BY_HAND = 50_000  # a longer table is not searched for a total that has no label


def summaries(body: Body, keep: Mask, blank: Mask, expected: Kinds, decimal: str, *, at_end: bool) -> Indices:
    rows = np.flatnonzero(keep)
    columns = np.flatnonzero(np.isin(expected, [NUMBER, MEASURE]))[-8:].tolist()
    labelled = _labelled(body, keep)
    last = rows[1:][-_LAST_ROWS:]
    texts = body.texts(last) if at_end else []
    labels = [next((cell for cell in row if cell), "") for row in texts]
    unlabelled = bool(texts) and len(rows) < _ADDED_BY_HAND
    if not columns or not (len(labelled) or unlabelled or any(map(_SUMMARY.fullmatch, labels))):
        return rows[:0]
    values = np.column_stack([read_figures(body.columns[i], decimal, insist=False).values for i in columns])
    values[~np.isfinite(values) | (np.abs(values) > 1e150) | ~keep[:, None]] = np.nan

    found = _subtotals(values, labelled)
    values[found] = np.nan
    # The block of summaries at the end counts from the first of them that something confirms.
    block = len(labels)
    while block and _SUMMARY.fullmatch(labels[block - 1]):
        block -= 1
    for index in range(block, len(labels)):
        row, label = int(last[index]), labels[index]
        column = texts[index].index(label)
        unique = not np.any(pc.equal(body.columns[column][:row], label))
        word = _SUMMARY.fullmatch(label)
        confirmed = (
            (word and word["total"])
            or expected[column] >= NUMBER
            or blank[row - 1]
            or len(labels) - block > 2
        )
        if (unique and confirmed) or _agrees(values[row], _mean(values[:row]), 5e-3).mean() > 0.5:
            return np.union1d(found, last[index:]).astype(np.intp)
    if unlabelled and _is_bare_total(values, rows, has_label=not texts[-1][0][:1].isdigit()):
        found.append(int(rows[-1]))
    return np.unique(np.array(found, dtype=np.intp))


def _labelled(body: Body, keep: Mask) -> Indices:
    """Rows with a word for a total in one of their first two cells. A table that has any shows one early."""
    for size in (5000, len(body)):
        found = np.any(
            [matches(cells[:size], rf"(?i)(.*\W)?(?:{_TOTAL})(\W.*)?") for cells in body.columns[:2]], axis=0
        )
        if not found.any():
            break
    return np.flatnonzero(found & keep[:size])


def _subtotals(values: Array, labelled: Indices) -> list[int]:
    """Those of the `labelled` rows that add up the rows since the one before, or all the others."""
    if not len(labelled):
        return []
    parts = np.nan_to_num(values)
    parts[labelled] = 0
    running = np.cumsum(parts, axis=0)
    groups = np.diff(running[labelled], axis=0, prepend=0)
    agree = _agrees(values[labelled], groups) | _agrees(values[labelled], running[-1])
    return list(labelled[2 * agree.sum(axis=1) > np.isfinite(values[labelled]).sum(axis=1)].tolist())


def _is_bare_total(values: Array, rows: Indices, *, has_label: bool) -> bool:
    """Whether the last row adds up the rest in every column that it fills, whatever it is called."""
    last, given = values[rows[-1]], np.isfinite(values[rows[-1]])
    agree = _agrees(last, np.nansum(values[: rows[-1]], axis=0), 1e-9)
    if len(rows) < 4 or given.sum() < 2 or not agree[given].all():
        return False
    # 1, 2, 3, 6 ends in its own sum by chance, and then so does every multiple of it.
    return has_label or bool(len(rows) > 4 and np.linalg.matrix_rank(np.nan_to_num(values[:, given])) > 1)


def _mean(values: Array) -> Array:
    return np.asarray(np.nansum(values, axis=0) / np.isfinite(values).sum(axis=0).clip(1))


def _agrees(stated: Array, computed: Array, rounding: float = 1e-3) -> Mask:
    return np.asarray(np.isclose(stated, computed, rtol=rounding, atol=0) & (stated != 0))
