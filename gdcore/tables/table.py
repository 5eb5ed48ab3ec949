"""A table that has been read, and choosing the columns to fit from it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from gdcore.datasets import Dataset
from gdcore.errors import InputError
from gdcore.lazy import lazy
from gdcore.numerals import counted, exact
from gdcore.rows import MAX_FEATURES, checked_rows
from gdcore.tables.body import Body
from gdcore.tables.cells import cells_of, filled
from gdcore.tables.classes import Classes
from gdcore.tables.columns import Column, read_column
from gdcore.tables.figures import decimal_mark
from gdcore.tables.headers import COUNTER, IDENTIFIER
from gdcore.tables.hints import Hints
from gdcore.tables.kinds import DATE, EMPTY, MISSING, NUMBER, Row, kinds_of, usual_kinds
from gdcore.tables.wording import folded, listed, quoted

_NOTHING = Hints()
_DROPPED_LISTED = 100
_CLASS_HEADERS = {"y", "label", "class", "target", "outcome"}
_FEW_CLASSES = 20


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


class Table:
    """Columns of text. Each is turned into numbers when it is first needed, and only once."""

    def __init__(
        self,
        header: Row,
        body: Body,
        taken: Hints,
        notes: list[str],
        sheets: tuple[str, ...] = (),
        *,
        insist: bool,
    ) -> None:
        self.names = _unique(header)
        self.rows = len(body)
        self.sheets = sheets
        self._header, self._body, self._taken, self._notes, self._insist = header, body, taken, notes, insist
        self._kinds = usual_kinds(body.columns)
        self._columns: dict[int, Column] = {}
        #: The columns that can be used as numbers, dates included.
        self.numeric = tuple(
            name for name, kind in zip(self.names, self._kinds, strict=True) if kind >= NUMBER
        )

    @classmethod
    def from_columns(
        cls,
        columns: Mapping[str, Iterable[object]],
        hints: Hints = _NOTHING,
        note: str = "The table was typed in.",
    ) -> Self:
        """A small table of numbers or text. None and NaN are empty cells, and lines count its rows."""
        typed = list(zip_longest(*columns.values()))
        texts = cells_of(cell for cell in chain(*typed) if isinstance(cell, str))
        decimal = hints.decimal or decimal_mark(texts)[0] or "."
        rows = [[_text(cell, decimal) for cell in row] for row in typed]
        lines = np.flatnonzero([any(row) for row in rows]) + 1
        if not len(lines):
            raise InputError("The table is empty.")
        cells = [cells_of(column) for column in zip(*filter(any, rows), strict=True)]
        body = Body(cells, lines, np.zeros(len(lines), dtype=bool))
        taken = replace(hints, decimal=decimal, header=True)
        return cls([str(name).strip() for name in columns], body, taken, [note], insist=bool(hints.decimal))

    @lazy
    def understood(self) -> Hints:
        orders = (column.day_first for column in self._dates if column.day_first is not None)
        return replace(self._taken, day_first=next(orders, self._taken.day_first))

    @lazy
    def notes(self) -> tuple[str, ...]:
        """The first says how the file was read. The rest say what was left out, or could be read two ways."""
        doubts = [f"In {quoted(column.name)}, {column.doubt}" for column in self._dates if column.doubt]
        return (*self._notes, *doubts)

    def preview(self, rows: int = 10) -> list[Row]:
        return self._body.texts(range(min(rows, self.rows)))

    def labels(self, name: str) -> pd.Categorical:
        """A column as text, with sorted categories. Missing cells are NaN; "yes" and "Yes" are one label."""
        codes, texts = pd.factorize(
            pc.utf8_trim_whitespace(self._body.columns[self._index(name)]).to_pandas()
        )
        absent = np.isin(kinds_of(cells_of(texts)), [EMPTY, MISSING])
        spellings: dict[str, str] = {}
        labels = [
            None if gone else spellings.setdefault(folded(text), text)
            for text, gone in zip(texts, absent, strict=True)
        ]
        categories = pd.Categorical(labels, categories=sorted(spellings.values()))
        return categories.take(codes)

    def find(self, column: str) -> str:
        """The name of the column with this header, exact or in any letter case, or else at this position."""
        return self.names[self._index(column)]

    def default_columns(self) -> tuple[str, str]:
        """x and y if columns have those names; else a date or the first column of numbers, and the last."""
        numeric = [index for index, kind in enumerate(self._kinds) if kind >= NUMBER]
        ends = numeric if len(numeric) <= 40 else numeric[:20] + numeric[-20:]
        flaws = {index: self._flaw(index) for index in ends}
        # 1, 2, 3 under a name such as "day" is a fair x when nothing else could be.
        usable = [index for index in ends if not flaws[index]]
        if len(usable) < 2:
            usable = [index for index in ends if flaws[index] in {None, "counts the rows"}]
        if len(usable) < 2:
            causes = [
                f"{quoted(self.names[index])} {flaw}" for index, flaw in flaws.items() if index not in usable
            ]
            causes += [
                f"{quoted(name)} holds no numbers" for name in self.names[:40] if name not in self.numeric
            ]
            cause = ", and ".join(causes[:3]) or "the table has only one column"
            raise InputError(f"A fit needs two columns of numbers that vary, but {cause}.")
        fullest = max(self._count(index) for index in usable)
        if len(full := [index for index in usable if 2 * self._count(index) >= fullest]) > 1:
            usable = full
        called = {
            folded(self.names[index]): index for index in ends if flaws[index] in {None, "counts the rows"}
        }
        others = [index for index in usable if index != called.get("y")]
        x = called.get("x", min(others, key=lambda index: self._kinds[index] != DATE))
        y = called.get("y", min((i for i in reversed(usable) if i != x), key=self._poor_target))
        return self.names[x], self.names[y]

    def classes(self, y: str) -> tuple[str, ...]:
        """A column's different labels, in order. Of two, the last is the positive class."""
        return self._classes(self._index(y)).labels

    def default_classes(self) -> tuple[str, str]:
        """x and y for a classifier: the first column of measurements, and the last with the fewest labels.

        A column with a few labels and a header such as "class" comes before any other.
        """
        indices = range(len(self.names))
        ends = list(dict.fromkeys([*indices[:20], *indices[-20:]]))
        # The first rows rule out most columns of measurements, and spare reading them.
        counts = {
            index: len(self._classes(index).labels)
            for index in reversed(ends)
            if len(self._body.columns[index][:1000].unique()) <= 3 * _FEW_CLASSES
        }
        few = [index for index, count in counts.items() if 2 <= count <= _FEW_CLASSES]
        if not few:
            raise InputError(
                "Classifying needs a column of labels, such as 0 and 1, and this table has none."
            )
        y = min(few, key=lambda index: (folded(self.names[index]) not in _CLASS_HEADERS, counts[index]))
        flaws = {index: self._flaw(index) for index in ends if index != y and self._kinds[index] >= NUMBER}
        usable = [index for index, flaw in flaws.items() if flaw in {None, "counts the rows"}]
        if not usable:
            raise InputError(f"Classifying {quoted(self.names[y])} needs a column of numbers that vary too.")
        x = min(usable, key=lambda i: (folded(self.names[i]) != "x", bool(flaws[i]), counts.get(i) == 2))
        return self.names[x], self.names[y]

    def select(self, x: Sequence[str], y: str) -> Selection:
        """The rows that have a number in every chosen column. Columns are given as for `find`."""
        return self._select(x, y)

    def select_classes(self, x: Sequence[str], y: str, positive: str | None = None) -> Selection:
        """As `select`, with y as 1 for the `positive` label and 0 for any other."""
        classes = self._classes(self._index(y))
        values, names = classes.split(positive)
        unlabelled = {"it has no label": classes.codes < 0}
        selection = self._select(x, y, Column(classes.name, values, refused=unlabelled))
        if not np.ptp(target := selection.dataset.y):
            raise InputError(
                f"Every row that can be used is {quoted(names[int(target[0])])}, and classifying needs both classes."
            )
        return replace(selection, dataset=replace(selection.dataset, classes=names))

    def _select(self, x: Sequence[str], y: str, labels: Column | None = None) -> Selection:
        indices = [self._index(name) for name in [*([x] if isinstance(x, str) else x), y]]
        if not 1 <= len(indices) - 1 <= MAX_FEATURES:
            raise InputError(f"Choose between 1 and {MAX_FEATURES} columns for x.")
        for index, count in Counter(indices[:-1]).items():
            if count > 1:
                raise InputError(f"{quoted(self.names[index])} is chosen twice for x.")
        columns = [*map(self._column, indices[:-1]), labels or self._column(indices[-1])]
        keep = ~self._body.shifted
        for column in columns:
            keep &= np.isfinite(column.values)
        used = int(keep.sum())
        dropped = self._dropped(np.flatnonzero(~keep)[:_DROPPED_LISTED].tolist(), indices, columns)
        if used < 2:
            example = "".join(
                f" On line {d.line:,}, {quoted(d.column)} is dropped: {d.why}." for d in dropped[:1]
            )
            raise InputError(
                f"A fit needs two rows with a number in every chosen column, and this has {used}.{example}"
            )

        names, values, remarks = zip(*(column.used(keep) for column in columns), strict=True)
        features, target = checked_rows(
            np.column_stack(values[:-1]), values[-1], list(map(quoted, names[:-1]))
        )
        notes = list(dict.fromkeys(chain(*remarks)))
        if indices[-1] in indices[:-1]:
            notes.append(f"{quoted(names[-1])} is both x and y, so the fit is perfect and says nothing.")
        elif target.min() == target.max():
            notes.append(f"{quoted(names[-1])} is constant (always {target[0]:g}), so the best line is flat.")
        dataset = Dataset(features, target, names[:-1], names[-1])
        return Selection(dataset, used, self.rows - used, dropped, tuple(notes))

    def _index(self, column: str) -> int:
        if column in self.names:
            return self.names.index(column)
        for key in (folded, _letters):
            alike = [index for index, name in enumerate(self.names) if key(name) == key(column) != ""]
            if len(alike) > 1:
                raise InputError(f"{quoted(column)} could mean {listed(self.names[i] for i in alike)}.")
            if alike:
                return alike[0]
            if column.isdecimal() and len(column) < 9 and 1 <= int(column) <= len(self.names):
                return int(column) - 1
        count = counted(len(self.names), "column")
        raise InputError(f"There is no column {quoted(column)}. The table has {count}: {listed(self.names)}.")

    def _column(self, index: int) -> Column:
        name, cells = self.names[index], self._body.columns[index]
        if self._kinds[index] < NUMBER:
            example = cells.filter(filled(cells))[:1].to_pylist()
            cause = f"holds text, such as {quoted(example[0])}" if example else "is empty"
            raise InputError(
                f"{quoted(name)} {cause}. The columns with numbers are: {listed(self.numeric) or 'none'}."
            )
        if index not in self._columns:
            self._columns[index] = read_column(
                name, cells, self._kinds[index], self._taken, insist=self._insist
            )
        return self._columns[index]

    def _classes(self, index: int) -> Classes:
        cells = self._body.columns[index]
        if self._kinds[index] == NUMBER:
            classes = Classes.of_numbers(self._column(index), cells)
        else:
            classes = Classes.of_words(self.names[index], cells)
        return classes.without(self._body.shifted)

    @property
    def _dates(self) -> list[Column]:
        return [self._column(index) for index, kind in enumerate(self._kinds[:100]) if kind == DATE]

    def _poor_target(self, index: int) -> tuple[bool, bool]:
        """A date, or a code with only a few values in many rows."""
        values = self._column(index).values[:: max(1, self.rows // 1000)]
        return self._kinds[index] == DATE, self.rows > 30 and len(np.unique(values)) <= 3

    def _count(self, index: int) -> int:
        return int(np.isfinite(self._column(index).values).sum())

    def _flaw(self, index: int) -> str | None:
        """Why a column of numbers makes a poor default."""
        values = self._column(index).values
        values = values[np.isfinite(values)]
        if len(values) < 2 or values.min() == values.max():
            return "is constant" if len(values) > 1 else "has fewer than two numbers"
        name, steps = self.names[index], np.diff(values)
        counts = bool((steps == 1).mean() > 0.5)
        row_names = index == 0 and self._taken.header and not self._header[0] and (steps != 0).all()
        if (IDENTIFIER.fullmatch(name) or (counts and COUNTER.fullmatch(name)) or row_names) and not (
            values % 1
        ).any():
            return "only numbers the rows"
        return "counts the rows" if counts and values[0] in {0, 1} else None

    def _dropped(self, rows: list[int], indices: list[int], columns: list[Column]) -> tuple[Dropped, ...]:
        dropped = []
        for row in rows:
            at = next((i for i, column in enumerate(columns) if not np.isfinite(column.values[row])), 0)
            column, text = columns[at], self._body.columns[indices[at]][row].as_py().strip()
            if self._body.shifted[row]:
                why = "the row has too many or too few cells to tell which is which"
            else:
                expected = "a date that can be read" if column.dated else "a number"
                reasons = [reason for reason, where in column.refused.items() if where[row]]
                why = reasons[0] if reasons else f"it is not {expected}" if text else "it is empty"
            dropped.append(Dropped(int(self._body.lines[row]), column.name, text[:200], why))
        return tuple(dropped)


def _text(cell: Any, decimal: str) -> str:
    if pd.isna(cell):
        return ""
    return (
        exact(float(cell)).replace(".", decimal)
        if isinstance(cell, float | np.floating)
        else str(cell).strip()
    )


def _letters(name: str) -> str:
    """So that body_mass finds Body Mass."""
    return "".join(filter(str.isalnum, folded(name)))


def _unique(header: Row) -> tuple[str, ...]:
    """The names as typed, with "column 3" for a blank one and "mass (2)" for a repeat."""
    taken, repeats = set(header), Counter[str]()
    names = []
    for position, typed in enumerate(header, 1):
        name = base = typed or f"column {position}"
        if repeats[base] or not typed:
            while name in taken:
                repeats[base] += 1
                name = f"{base} ({repeats[base]})"
        repeats[base] = repeats[base] or 1
        taken.add(name)
        names.append(name)
    return tuple(names)
