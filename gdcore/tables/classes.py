"""One column as class labels, whether they are written as numbers or as words."""

from typing import NamedTuple

import numpy as np

from gdcore.arrays import Array, Indices
from gdcore.errors import InputError
from gdcore.tables.grid import Cells, decoded, distinct
from gdcore.tables.kinds import TEXT, kinds_of
from gdcore.tables.wording import folded, listed, quoted

#: Words that usually mean "missing", but beside one other label are a class: + and -, or some and none.
_ALSO_CLASSES = {"-", "none", "nil"}


class Classes(NamedTuple):
    labels: tuple[str, ...]  # in order, each as the file first spells it
    codes: Indices  # (rows,): which label each row has, or -1

    def split(self, name: str, positive: str | None) -> tuple[Array, tuple[str, str]]:
        """1 for the positive class, 0 for the rest and NaN for no label; and what 0 and 1 stand for."""
        name, labels = quoted(name), self.labels
        if len(labels) < 2:
            has = f"only {listed(labels)}" if labels else "none"
            raise InputError(f"Classifying needs two different labels, but {name} has {has}.")
        if positive is None and len(labels) > 2:
            raise InputError(
                f"{name} has {len(labels):,} classes: {listed(labels)}. Which is to be set against the rest?"
            )
        meanings, wanted = list(map(_meaning, labels)), labels[-1] if positive is None else str(positive)
        if _meaning(wanted) not in meanings:
            raise InputError(f"{name} has no class {quoted(wanted)}. It has {listed(labels)}.")
        place = meanings.index(_meaning(wanted))
        negative = labels[1 - place] if len(labels) == 2 else f"not {labels[place]}"
        return np.where(self.codes < 0, np.nan, self.codes == place), (negative, labels[place])


def classes_of(cells: Cells, values: Array | None) -> Classes:
    """By their `values`, 1 and 1.0 are one label and 9 comes before 10. As words, yes and Yes are one."""
    if values is None:
        texts, which = distinct(decoded(cells))
        words = list(map(folded, texts))
        order = sorted({word for word, kind in zip(words, kinds_of(texts), strict=True) if kind >= TEXT})
        order = sorted(_ALSO_CLASSES.intersection(words)) + order if len(order) == 1 else order
        places = {word: place for place, word in enumerate(order)}
        values = np.array([places.get(word, np.nan) for word in words])[which]
    rows, codes = np.flatnonzero(np.isfinite(values) & (cells != b"")), np.full(len(cells), -1)
    _, firsts, codes[rows] = np.unique(values[rows], return_index=True, return_inverse=True)
    return Classes(tuple(decoded(cells[rows[firsts]])), codes)


def _meaning(label: str) -> str | float:
    try:
        return float(label)
    except ValueError:
        return folded(label)
