"""Which columns to fit until somebody chooses."""

from functools import partial

import numpy as np

from gdcore.errors import InputError
from gdcore.tables.classes import Classes
from gdcore.tables.columns import Columns
from gdcore.tables.headers import COUNTER, IDENTIFIER
from gdcore.tables.kinds import DATE, NUMBER
from gdcore.tables.wording import folded, quoted

_CLASS_HEADERS = {"y", "label", "class", "target", "outcome"}
_FEW_CLASSES = 20
_COUNTS = "counts the rows"
_PASSABLE = {None, _COUNTS}


def default_columns(columns: Columns) -> tuple[str, str]:
    """x and y if columns have those names; else a date or the first column of numbers, and the last."""
    numeric = [index for index, kind in enumerate(columns.kinds) if kind >= NUMBER]
    ends = numeric if len(numeric) <= 40 else numeric[:20] + numeric[-20:]
    flaws = {index: _flaw(columns, index) for index in ends}
    # 1, 2, 3 under a name such as "day" is a fair x when nothing else could be.
    usable = [index for index in ends if not flaws[index]]
    if len(usable) < 2:
        usable = [index for index in ends if flaws[index] in _PASSABLE]
    if len(usable) < 2:
        causes = [
            f"{quoted(columns.names[index])} {flaw}" for index, flaw in flaws.items() if index not in usable
        ]
        causes += [
            f"{quoted(name)} holds no numbers" for name in columns.names[:40] if name not in columns.numeric
        ]
        cause = ", and ".join(causes[:3]) or "the table has only one column"
        raise InputError(f"A fit needs two columns of numbers that vary, but {cause}.")
    counts = {index: np.isfinite(columns.numbers(index).values).sum() for index in usable}
    if len(full := [index for index in usable if 2 * counts[index] >= max(counts.values())]) > 1:
        usable = full
    called = {folded(columns.names[index]): index for index in ends if flaws[index] in _PASSABLE}
    others = [index for index in usable if index != called.get("y")]
    x = called.get("x", min(others, key=lambda index: columns.kinds[index] != DATE))
    y = called.get("y", min((i for i in reversed(usable) if i != x), key=partial(_poor_target, columns)))
    return columns.names[x], columns.names[y]


def default_classes(columns: Columns) -> tuple[str, str]:
    """x and y for a classifier: the first column of measurements, and the last with the fewest labels.

    A column with a few labels and a header such as "class" comes before any other.
    """
    indices = range(len(columns.names))
    ends = list(dict.fromkeys([*indices[:20], *indices[-20:]]))
    # The first rows rule out most columns of measurements, and spare reading them.
    counts = {
        index: len(Classes.of(columns, index).labels)
        for index in reversed(ends)
        if len(columns.body.columns[index][:1000].unique()) <= 3 * _FEW_CLASSES
    }
    few = [index for index, count in counts.items() if 2 <= count <= _FEW_CLASSES]
    if not few:
        raise InputError("Classifying needs a column of labels, such as 0 and 1, and this table has none.")
    y = min(few, key=lambda index: (folded(columns.names[index]) not in _CLASS_HEADERS, counts[index]))
    flaws = {index: _flaw(columns, index) for index in ends if index != y and columns.kinds[index] >= NUMBER}
    usable = [index for index, flaw in flaws.items() if flaw in _PASSABLE]
    if not usable:
        raise InputError(f"Classifying {quoted(columns.names[y])} needs a column of numbers that vary too.")
    x = min(usable, key=lambda i: (folded(columns.names[i]) != "x", bool(flaws[i]), counts.get(i) == 2))
    return columns.names[x], columns.names[y]


def _poor_target(columns: Columns, index: int) -> tuple[bool, bool]:
    """A date, or a code with only a few values in many rows."""
    values = columns.numbers(index).values[:: max(1, len(columns.body) // 1000)]
    return columns.kinds[index] == DATE, len(columns.body) > 30 and len(np.unique(values)) <= 3


def _flaw(columns: Columns, index: int) -> str | None:
    """Why a column of numbers makes a poor default."""
    values = columns.numbers(index).values
    values = values[np.isfinite(values)]
    if len(values) < 2 or values.min() == values.max():
        return "is constant" if len(values) > 1 else "has fewer than two numbers"
    name, steps = columns.names[index], np.diff(values)
    counts = columns.kinds[index] != DATE and bool((steps == 1).mean() > 0.5)
    row_names = index == 0 and columns.first_unnamed and (steps != 0).all()
    if (IDENTIFIER.fullmatch(name) or (counts and COUNTER.fullmatch(name)) or row_names) and not (
        values % 1
    ).any():
        return "only numbers the rows"
    return _COUNTS if counts and values[0] in {0, 1} else None
