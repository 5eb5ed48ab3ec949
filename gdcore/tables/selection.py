"""The rows that a fit to some columns can use, and why it cannot use the others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from gdcore.data.datasets import Dataset
from gdcore.errors import InputError
from gdcore.problems.rows import MAX_FEATURES, checked_rows
from gdcore.tables.body import Body
from gdcore.tables.classes import Classes
from gdcore.tables.columns import Column, Columns
from gdcore.tables.names import index_of
from gdcore.tables.wording import quoted

_DROPPED_LISTED = 100


class Dropped(NamedTuple):
    line: int  # in the file, from 1
    column: str
    text: str
    why: str


@dataclass(frozen=True, eq=False)
class Selection:
    dataset: Dataset
    rows_used: int
    rows_dropped: int
    dropped: tuple[Dropped, ...]  # the first hundred
    notes: tuple[str, ...]  # on the chosen columns; none repeats one of the table's


def select(columns: Columns, x: Sequence[str], y: str, labels: Column | None = None) -> Selection:
    """`labels` stands in for the numbers of y."""
    indices = [index_of(columns.names, name) for name in [*([x] if isinstance(x, str) else x), y]]
    if not 1 <= len(indices) - 1 <= MAX_FEATURES:
        raise InputError(f"Choose between 1 and {MAX_FEATURES} columns for x.")
    for index, count in Counter(indices[:-1]).items():
        if count > 1:
            raise InputError(f"{quoted(columns.names[index])} is chosen twice for x.")
    chosen = [*map(columns.numbers, indices[:-1]), labels or columns.numbers(indices[-1])]
    keep = ~columns.body.shifted
    for column in chosen:
        keep &= np.isfinite(column.values)
    used = int(keep.sum())
    dropped = _dropped(columns.body, np.flatnonzero(~keep)[:_DROPPED_LISTED].tolist(), indices, chosen)
    if used < 2:
        example = "".join(
            f" On line {d.line:,}, {quoted(d.column)} is dropped: {d.why}." for d in dropped[:1]
        )
        raise InputError(
            f"A fit needs two rows with a number in every chosen column, and this has {used}.{example}"
        )

    names, values, remarks = zip(*(column.used(keep) for column in chosen), strict=True)
    features, target = checked_rows(np.column_stack(values[:-1]), values[-1], list(map(quoted, names[:-1])))
    notes = list(dict.fromkeys(chain(*remarks)))
    if indices[-1] in indices[:-1]:
        notes.append(f"{quoted(names[-1])} is both x and y, so the fit is perfect and says nothing.")
    elif target.min() == target.max():
        notes.append(f"{quoted(names[-1])} is constant (always {target[0]:g}), so the best line is flat.")
    dataset = Dataset(features, target, names[:-1], names[-1])
    return Selection(dataset, used, len(columns.body) - used, dropped, tuple(notes))


def select_classes(columns: Columns, x: Sequence[str], y: str, positive: str | None) -> Selection:
    classes = Classes.of(columns, index_of(columns.names, y))
    values, names = classes.split(positive)
    unlabelled = {"it has no label": classes.codes < 0}
    selection = select(columns, x, y, Column(classes.name, values, refused=unlabelled))
    if not np.ptp(target := selection.dataset.y):
        raise InputError(
            f"Every row that can be used is {quoted(names[int(target[0])])}, and classifying needs both classes."
        )
    return replace(selection, dataset=replace(selection.dataset, classes=names))


def _dropped(body: Body, rows: list[int], indices: list[int], chosen: list[Column]) -> tuple[Dropped, ...]:
    dropped = []
    for row in rows:
        at = next((i for i, column in enumerate(chosen) if not np.isfinite(column.values[row])), 0)
        column, text = chosen[at], body.columns[indices[at]][row].as_py().strip()
        if body.shifted[row]:
            why = "the row has too many or too few cells to tell which is which"
        else:
            expected = "a date that can be read" if column.dated or column.unit else "a number"
            reasons = [reason for reason, where in column.refused.items() if where[row]]
            why = reasons[0] if reasons else f"it is not {expected}" if text else "it is empty"
        dropped.append(Dropped(int(body.lines[row]), column.name, text[:200], why))
    return tuple(dropped)
