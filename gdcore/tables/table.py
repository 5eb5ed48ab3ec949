"""A table that has been read: what the app and the command line ask of it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from gdcore.data.datasets import Dataset
from gdcore.errors import InputError
from gdcore.lazy import lazy
from gdcore.numerals import counted, exact
from gdcore.problems.rows import MAX_FEATURES, checked_rows, column_of_ones
from gdcore.tables import defaults
from gdcore.tables.columns import Column, Figures, Source, about_codes, kind_of_column, suspected_codes
from gdcore.tables.dates import Moments
from gdcore.tables.figures import evidence
from gdcore.tables.grid import Grid, Row, decoded
from gdcore.tables.hints import NO_HINTS, Ambiguous, Hints
from gdcore.tables.kinds import DATE, NUMBER
from gdcore.tables.sheet_export import cell_text
from gdcore.tables.wording import folded, listed, quoted

Numbers: TypeAlias = Figures | Moments

_DROPPED_LISTED = 100
_TYPED = "The table was typed in."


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
    notes: tuple[str, ...]  # on the chosen columns


class Table:
    """The first of its `notes` says how the file was read, and the rest what was left out."""

    def __init__(
        self, source: Source, headers: dict[int, str], taken: Hints, notes: Row, question: Ambiguous | None
    ) -> None:
        self.names, self.rows, self.notes = _unique(list(headers.values())), len(source.rows), tuple(notes)
        self.sheets: tuple[str, ...] = ()
        self._source, self._taken, self._question = source, taken, question
        named = zip(self.names, headers.items(), strict=True)
        self._columns = {name: Column(source, index, header, name) for name, (index, header) in named}

    @classmethod
    def from_columns(
        cls, columns: Mapping[str, Iterable[object]], hints: Hints = NO_HINTS, note: str = _TYPED
    ) -> Self:
        """A small table of numbers or text. None and NaN are empty cells, and lines count its rows."""
        rows = [[cell_text(cell).strip() for cell in row] for row in zip_longest(*columns.values())]
        if not len(filled := np.flatnonzero([any(row) for row in rows])):
            raise InputError("The table is empty.")
        grid = Grid("".join("\t".join(row) + "\n" for row in rows).encode(errors="replace"), "\t")
        source = Source(grid, filled, np.zeros(len(filled), bool), hints, evidence(list(chain(*rows)))[0])
        taken = replace(hints, decimal=hints.decimal or source.mark or ".", header=True)
        return cls(source, dict(enumerate(str(name).strip() for name in columns)), taken, [note], None)

    @lazy
    def numeric(self) -> tuple[str, ...]:
        """The columns that can be used as numbers, dates included."""
        return tuple(name for name, column in self._columns.items() if column.kind >= NUMBER)

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it holds, with the columns that have been read so far."""
        read = sum("numbers" in vars(column) for column in self._columns.values())
        return self._source.grid.nbytes + 10 * self.rows * (1 + read)

    @lazy
    def understood(self) -> Hints:
        """The hints that would read the file as it was read."""
        dates = (column.numbers for column in list(self._columns.values())[:100] if column.kind == DATE)
        settled = (each for each in dates if isinstance(each, Moments) and not each.question)
        orders = (each.day_first for each in settled if each.day_first is not None)
        return replace(self._taken, day_first=next(orders, self._taken.day_first))

    def preview(self, rows: int = 10) -> list[Row]:
        return [list(self._row(row).values()) for row in range(min(rows, self.rows))]

    def find(self, column: str) -> str:
        """A column's name: by header, then in any letter case, then by position, then whatever joins its words."""
        if column in self._columns:
            return column
        for key in (folded, lambda name: re.sub(r"[\W_]", "", folded(name))):
            alike = [name for name in self.names if key(name) == key(column) != ""]
            if len(alike) > 1:
                raise InputError(f"{quoted(column)} could mean {listed(alike)}.")
            if alike or (column.isdecimal() and len(column) < 9 and 1 <= int(column) <= len(self.names)):
                return alike[0] if alike else self.names[int(column) - 1]
        count = counted(len(self.names), "column")
        raise InputError(f"There is no column {quoted(column)}. The table has {count}: {listed(self.names)}.")

    def classes(self, y: str) -> tuple[str, ...]:
        """A column's different labels, in order. Of two, the last is the positive class."""
        return self._columns[self.find(y)].classes()[0]

    def default_columns(self) -> tuple[str, str]:
        return defaults.default_columns(list(self._columns.values()))

    def default_features(self) -> tuple[list[str], str]:
        return defaults.default_features(list(self._columns.values()))

    def default_classes(self) -> tuple[str, str]:
        return defaults.default_classes(list(self._columns.values()))

    def select(self, x: Sequence[str], y: str) -> Selection:
        """The rows that have a number in every chosen column. Raises `Ambiguous` if one has two readings."""
        return self._select(x, self.find(y), self._numbers(self.find(y)))

    def select_classes(self, x: Sequence[str], y: str, positive: str | None = None) -> Selection:
        """As `select`, with y as 1 for the `positive` label and 0 for any other."""
        labels, codes = self._columns[y := self.find(y)].classes()
        place = _positive(quoted(y), labels, positive)
        names = labels[1 - place] if len(labels) == 2 else f"not {labels[place]}", labels[place]
        values = np.where(codes < 0, np.nan, codes == place)
        selection = self._select(x, y, Figures(values, refused={"it has no label": codes < 0}))
        if not np.ptp(target := selection.dataset.y):
            only = quoted(names[int(target[0])])
            raise InputError(f"Every usable row is {only}, and classifying needs both classes.")
        return replace(selection, dataset=replace(selection.dataset, classes=names))

    def _row(self, row: int) -> dict[str, str]:
        cells = dict(enumerate(self._source.grid.row(self._source.rows[row])))
        return {name: cells.get(column.index, "") for name, column in self._columns.items()}

    def _numbers(self, name: str) -> Numbers:
        if (column := self._columns[name]).kind >= NUMBER:
            return column.numbers
        texts = decoded((cells := column.cells())[cells != b""][:200])
        cause = f"holds text, such as {quoted(texts[0])}" if texts else "is empty"
        if kind_of_column("Date", texts) == DATE:
            cause += ". If those are dates, call the column Date"
        others = listed(self.numeric) or "none"
        raise InputError(f"{quoted(name)} {cause}. The columns with numbers are: {others}.")

    def _select(self, x: Sequence[str], y: str, target: Numbers) -> Selection:
        features = [self.find(name) for name in ([x] if isinstance(x, str) else x)]
        if not 1 <= len(features) <= MAX_FEATURES:
            raise InputError(f"Choose between 1 and {MAX_FEATURES} columns for x.")
        if repeated := [name for name in features if features.count(name) > 1]:
            raise InputError(f"{quoted(repeated[0])} is chosen twice for x.")
        chosen = [*((name, self._numbers(name)) for name in features), (y, target)]
        notes = self._settle(chosen)
        keep = np.all([~self._source.shifted, *(np.isfinite(each.values) for _, each in chosen)], axis=0)
        dropped = tuple(self._dropped(row, chosen) for row in np.flatnonzero(~keep)[:_DROPPED_LISTED])
        if (used := int(np.count_nonzero(keep))) < 2:
            need = f"A fit needs two rows with a number in every chosen column, and this has {used}."
            why = [f"On line {row.line:,}, {quoted(row.column)} is dropped: {row.why}." for row in dropped]
            raise InputError(" ".join([need, *why[:1]]))
        names, values, remarks = zip(*(each.counted(name, keep) for name, each in chosen), strict=True)
        inputs, x_names, y_name = np.column_stack(values[:-1]), list(names[:-1]), quoted(names[-1])
        if (ones := column_of_ones(inputs)) is not None:
            notes.append(f"{quoted(x_names.pop(ones))} is all ones, so it stands for the intercept.")
            inputs = np.delete(inputs, ones, axis=1)
        inputs, outputs = checked_rows(inputs, values[-1], list(map(quoted, x_names)))
        if y in features:
            notes.append(f"{y_name} is both x and y, so the fit is perfect and says nothing.")
        elif not np.ptp(outputs):
            notes.append(f"{y_name} is constant (always {outputs[0]:g}), so the best line is flat.")
        dataset = Dataset(inputs, outputs, tuple(x_names), names[-1])
        return Selection(dataset, used, self.rows - used, dropped, (*dict.fromkeys(chain(*remarks, notes)),))

    def _settle(self, chosen: list[tuple[str, Numbers]]) -> list[str]:
        """Raises the first open question about these columns. Else gives notes on codes taken as numbers."""
        if asked := next(filter(None, [self._question, *(each.question for _, each in chosen)]), None):
            raise Ambiguous(asked.question, asked.readings)  # a copy, so that the table holds no traceback
        figures = {name: each.values for name, each in chosen if isinstance(each, Figures)}
        suspects = {name: codes for name, values in figures.items() if (codes := suspected_codes(values))}
        if suspects and self._source.hints.missing is None:
            raise about_codes(suspects, figures[next(iter(suspects))])
        return [
            f"In {quoted(name)}, {exact(each[0])} is read as a number." for name, each in suspects.items()
        ]

    def _dropped(self, row: int, chosen: list[tuple[str, Numbers]]) -> Dropped:
        name, numbers = next((pair for pair in chosen if not np.isfinite(pair[1].values[row])), chosen[0])
        text, why = self._row(row)[name], "it is not a date that can be read"
        reasons = {"the row has too many or too few cells to tell which is which": self._source.shifted}
        if isinstance(numbers, Figures):
            reasons, why = reasons | numbers.refused, "it is not a number"
        why = next((each for each, where in reasons.items() if where[row]), why if text else "it is empty")
        return Dropped(int(self._source.grid.lines[self._source.rows[row]]), name, text[:200], why)


def _unique(headers: Row) -> tuple[str, ...]:
    """With "column 3" for a blank name and "mass (2)" for a repeat."""
    names: dict[str, None] = {}
    typed, repeats = set(headers), Counter[str]()
    for position, given in enumerate(headers, 1):
        name = base = given or f"column {position}"
        while name in names or (name != given and name in typed):
            repeats[base] += 1
            name = f"{base} ({repeats[base] + 1})"
        names[name] = None
    return tuple(names)


def _positive(name: str, labels: tuple[str, ...], wanted: str | None) -> int:
    """Which of a column's labels is the positive class."""
    if len(labels) < 2:
        has = f"only {listed(labels)}" if labels else "none"
        raise InputError(f"Classifying needs two different labels, but {name} has {has}.")
    if wanted is None and len(labels) > 2:
        has = f"{name} has {len(labels):,} classes: {listed(labels)}"
        raise InputError(f"{has}. Which is to be set against the rest?")
    *meanings, meaning = map(_meaning, [*labels, labels[-1] if wanted is None else str(wanted)])
    if meaning not in meanings:
        raise InputError(f"{name} has no class {quoted(str(wanted))}. It has {listed(labels)}.")
    return meanings.index(meaning)


def _meaning(label: str) -> str | float:
    try:
        return float(label)
    except ValueError:
        return folded(label)
