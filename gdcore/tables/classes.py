"""One column as class labels, whether they are written as numbers or as words."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gdcore.arrays import Array, Indices
from gdcore.errors import InputError
from gdcore.tables.cells import Cells, Mask, cells_of, distinct
from gdcore.tables.columns import Column, Columns
from gdcore.tables.kinds import EMPTY, MISSING, NUMBER, kinds_of
from gdcore.tables.wording import folded, listed, quoted

#: Words that usually mean "missing", but beside one other label are a class: + and -, or some and none.
_ALSO_CLASSES = {"-", "none", "nil"}


@dataclass(frozen=True, eq=False)
class Classes:
    name: str
    labels: tuple[str, ...]  # in order, each as the file first spells it
    codes: Indices  # (rows,): which label each row has, or -1

    @classmethod
    def of(cls, columns: Columns, index: int) -> Self:
        cells = columns.body.columns[index]
        if columns.kinds[index] == NUMBER:
            return cls._of_numbers(columns.numbers(index), cells)._without(columns.body.shifted)
        return cls._of_words(columns.names[index], cells)._without(columns.body.shifted)

    @classmethod
    def _of_numbers(cls, column: Column, cells: Cells) -> Self:
        """1 and 1.0 are one label, and 9 comes before 10."""
        rows, codes = np.flatnonzero(np.isfinite(column.values)), np.full(len(cells), -1)
        _, firsts, codes[rows] = np.unique(column.values[rows], return_index=True, return_inverse=True)
        return cls(column.name, tuple(text.strip() for text in cells.take(rows[firsts]).to_pylist()), codes)

    @classmethod
    def _of_words(cls, name: str, cells: Cells) -> Self:
        """Letter case counts for nothing, so "yes" and "Yes" are one label, and come after "no"."""
        texts, which = distinct(cells)
        keys = list(map(folded, texts))
        absent = np.isin(kinds_of(cells_of(texts)), [EMPTY, MISSING])
        present = {key for key, gone in zip(keys, absent, strict=True) if not gone}
        order = sorted(present)
        if len(order) == 1:
            order = sorted(_ALSO_CLASSES.intersection(keys)) + order
        spellings = dict(zip(keys[::-1], texts[::-1], strict=True))
        places = {key: place for place, key in enumerate(order)}
        codes = np.array([places.get(key, -1) for key in keys], dtype=np.intp)[which]
        return cls(name, tuple(spellings[key].strip() for key in order), codes)

    def _without(self, rows: Mask) -> Self:
        """These rows lose their labels, and a label that only they have is no class."""
        codes = np.where(rows, -1, self.codes)
        used = np.unique(codes[codes >= 0])
        labels = tuple(self.labels[code] for code in used.tolist())
        return type(self)(self.name, labels, np.where(codes < 0, -1, np.searchsorted(used, codes)))

    def split(self, positive: str | None) -> tuple[Array, tuple[str, str]]:
        """1 for the positive class, 0 for the rest and NaN for no label; and what 0 and 1 stand for."""
        name, labels = quoted(self.name), self.labels
        if len(labels) < 2:
            has = f"only {listed(labels)}" if labels else "none"
            raise InputError(f"Classifying needs two different labels, but {name} has {has}.")
        if positive is None and len(labels) > 2:
            raise InputError(
                f"{name} has {len(labels):,} classes: {listed(labels)}. Which is to be set against the rest?"
            )
        place = len(labels) - 1 if positive is None else self._place(str(positive))
        negative = labels[1 - place] if len(labels) == 2 else f"not {labels[place]}"
        return np.where(self.codes < 0, np.nan, self.codes == place), (negative, labels[place])

    def _place(self, wanted: str) -> int:
        for place, label in enumerate(self.labels):
            if _meaning(label) == _meaning(wanted):
                return place
        raise InputError(f"{quoted(self.name)} has no class {quoted(wanted)}. It has {listed(self.labels)}.")


def _meaning(label: str) -> str | float:
    try:
        return float(label)
    except ValueError:
        return folded(label)
