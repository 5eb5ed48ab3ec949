"""Which columns to fit until somebody chooses."""

import re

import numpy as np

from gdcore.errors import InputError
from gdcore.tables.body import Body
from gdcore.tables.kinds import DATE, MEASURE, NUMBER
from gdcore.tables.layout import COUNTER, IDENTIFIER
from gdcore.tables.wording import folded, quoted

_CLASS_HEADERS = {"y", "label", "class", "target", "outcome"}
_FEW_CLASSES = 20
#: The one flaw that still leaves a fair x when nothing else could be: 1, 2, 3 under "day".
_COUNTS = "counts the rows"


def default_columns(body: Body) -> tuple[str, str]:
    """x and y if columns have those names; else a date or the first column of numbers, and the last."""
    flaws = _flaws(body)
    passable = [index for index, flaw in flaws.items() if flaw in {None, _COUNTS}]
    if len(passable) < 2:
        causes = [
            f"{quoted(name)} {flaws.get(i, 'holds no numbers')}"
            for i, name in enumerate(body.names[:20])
            if i not in passable
        ]
        cause = ", and ".join(causes[:3]) or "the table has only one column"
        raise InputError(f"A fit needs two columns of numbers that vary, but {cause}.")
    values = {index: body.numbers(index).values[:: len(body.rows) // 1000 + 1] for index in passable}
    counts = {index: np.isfinite(each).sum() for index, each in values.items()}
    poor = {index: (bool(flaws[index]), 2 * counts[index] < max(counts.values())) for index in passable}
    called = {folded(body.names[index]): index for index in passable}
    fair = sorted(sorted(passable, key=poor.__getitem__)[: max(2, list(poor.values()).count((False, False)))])
    x = called.get("x", min((i for i in fair if i != called.get("y")), key=lambda i: body.kinds[i] != DATE))

    def as_target(index: int) -> tuple[bool, ...]:
        is_copy = body.header[index] == body.header[x] != "" or np.array_equal(
            values[index], values[x], equal_nan=True
        )
        is_code = len(body.rows) > 30 and len(np.unique(values[index])) <= 3
        return is_copy, index not in fair, body.kinds[index] == DATE, is_code

    y = called.get("y", min((index for index in reversed(passable) if index != x), key=as_target))
    return body.names[x], body.names[y]


def default_classes(body: Body) -> tuple[str, str]:
    """The first column of measurements; and one called "class" or the like, or the last with fewest labels."""
    # The first rows rule out most columns of measurements, and spare reading them.
    likely = [
        i
        for i in _ends(list(range(len(body.names))))
        if len(set(body.cells(i, slice(1000)))) <= 3 * _FEW_CLASSES
    ]
    counts = {index: len(body.classes(index).labels) for index in reversed(likely)}
    if not (few := [index for index, count in counts.items() if 2 <= count <= _FEW_CLASSES]):
        raise InputError("Classifying needs a column of labels, such as 0 and 1, and this table has none.")
    y = min(few, key=lambda index: (folded(body.names[index]) not in _CLASS_HEADERS, counts[index]))
    flaws = _flaws(body)
    if not (usable := [index for index, flaw in flaws.items() if flaw in {None, _COUNTS} and index != y]):
        raise InputError(f"Classifying {quoted(body.names[y])} needs a column of numbers that vary too.")
    x = min(usable, key=lambda i: (folded(body.names[i]) != "x", bool(flaws[i]), counts.get(i) == 2))
    return body.names[x], body.names[y]


def _ends(columns: list[int]) -> list[int]:
    return list(dict.fromkeys(columns[:20] + columns[-20:]))


def _flaws(body: Body) -> dict[int, str | None]:
    """For each column of numbers, why it makes a poor default."""
    return {i: _flaw(body, i) for i in _ends([i for i, kind in enumerate(body.kinds) if kind >= NUMBER])}


def _flaw(body: Body, index: int) -> str | None:
    name, values = body.names[index], body.numbers(index).values
    values = values[np.isfinite(values)]
    if len(values) < 2 or values.min() == values.max():
        return "is constant" if len(values) > 1 else "has fewer than two numbers"
    counts = body.kinds[index] != DATE and bool((np.diff(values) == 1).mean() > 0.5)
    row_names = index == 0 and any(body.header) and not body.header[0] and np.diff(values).all()
    if (IDENTIFIER.fullmatch(name) or (counts and COUNTER.fullmatch(name)) or row_names) and not (
        values % 1
    ).any():
        return "only numbers the rows"
    is_label = body.kinds[index] == MEASURE and re.match(r"[A-Za-z#]\d", body.row(0)[index])  # P101, P102
    return _COUNTS if is_label or (counts and values[0] in {0, 1}) else None
