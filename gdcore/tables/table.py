"""A table that has been read: what the app and the command line ask of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import NamedTuple, Self

import numpy as np

from gdcore.data.datasets import Dataset
from gdcore.errors import InputError
from gdcore.lazy import lazy
from gdcore.numerals import exact
from gdcore.problems.rows import MAX_FEATURES, checked_rows
from gdcore.tables import defaults
from gdcore.tables.body import Body
from gdcore.tables.columns import Column, about_codes, suspected_codes
from gdcore.tables.figures import evidence
from gdcore.tables.grid import Grid, Row
from gdcore.tables.hints import Ambiguous, Hints, Question
from gdcore.tables.kinds import DATE
from gdcore.tables.sheet_export import cell_text
from gdcore.tables.wording import quoted

NO_HINTS = Hints()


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
        self, body: Body, taken: Hints, notes: Sequence[str], question: Question | None = None
    ) -> None:
        self.names, self.rows, self.notes = body.names, len(body.rows), tuple(notes)
        self.sheets: tuple[str, ...] = ()
        self._body, self._taken, self._question = body, taken, question

    @classmethod
    def from_columns(
        cls,
        columns: Mapping[str, Iterable[object]],
        hints: Hints = NO_HINTS,
        note: str = "The table was typed in.",
    ) -> Self:
        """A small table of numbers or text. None and NaN are empty cells, and lines count its rows."""
        rows = [[cell_text(cell).strip() for cell in row] for row in zip_longest(*columns.values())]
        if not len(filled := np.flatnonzero([any(row) for row in rows])):
            raise InputError("The table is empty.")
        grid = Grid("".join("\t".join(row) + "\n" for row in rows).encode(errors="replace"), "\t")
        header, mark = [str(name).strip() for name in columns], evidence(list(chain(*rows)))[0]
        body = Body(grid, filled, np.zeros(len(filled), dtype=bool), header, hints, mark)
        return cls(body, replace(hints, decimal=hints.decimal or mark or ".", header=True), [note])

    @property
    def numeric(self) -> tuple[str, ...]:
        """The columns that can be used as numbers, dates included."""
        return self._body.numeric

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it holds, with the columns that have been read so far."""
        return self._body.grid.nbytes + 10 * self.rows * (1 + len(self._body.read))

    @lazy
    def understood(self) -> Hints:
        dates = (
            self._body.numbers(index) for index, kind in enumerate(self._body.kinds[:100]) if kind == DATE
        )
        orders = (
            column.day_first for column in dates if column.day_first is not None and not column.question
        )
        return replace(self._taken, day_first=next(orders, self._taken.day_first))

    def preview(self, rows: int = 10) -> list[Row]:
        return [self._body.row(row) for row in range(min(rows, self.rows))]

    def find(self, column: str) -> str:
        """The name of the column with this header, exact or in any letter case, or else at this position."""
        return self.names[self._body.index(column)]

    def classes(self, y: str) -> tuple[str, ...]:
        """A column's different labels, in order. Of two, the last is the positive class."""
        return self._body.classes(self._body.index(y)).labels

    def default_columns(self) -> tuple[str, str]:
        return defaults.default_columns(self._body)

    def default_classes(self) -> tuple[str, str]:
        return defaults.default_classes(self._body)

    def select(self, x: Sequence[str], y: str) -> Selection:
        """The rows that have a number in every chosen column. Raises `Ambiguous` if one has two readings."""
        return self._select(x, self._body.numbers(self._body.index(y)))

    def select_classes(self, x: Sequence[str], y: str, positive: str | None = None) -> Selection:
        """As `select`, with y as 1 for the `positive` label and 0 for any other."""
        values, names = self._body.classes(self._body.index(y)).split(self.find(y), positive)
        selection = self._select(
            x, Column(self.find(y), values, refused={"it has no label": np.isnan(values)})
        )
        if not np.ptp(target := selection.dataset.y):
            raise InputError(
                f"Every usable row is {quoted(names[int(target[0])])}, and classifying needs both classes."
            )
        return replace(selection, dataset=replace(selection.dataset, classes=names))

    def _select(self, x: Sequence[str], y: Column) -> Selection:
        features = [self.find(name) for name in ([x] if isinstance(x, str) else x)]
        if not 1 <= len(features) <= MAX_FEATURES:
            raise InputError(f"Choose between 1 and {MAX_FEATURES} columns for x.")
        if repeated := [name for name in features if features.count(name) > 1]:
            raise InputError(f"{quoted(repeated[0])} is chosen twice for x.")
        chosen = [*(self._body.numbers(self.names.index(name)) for name in features), y]
        suspects = {column: codes for column in chosen if (codes := suspected_codes(column))}
        questions = [self._question, *(column.question for column in chosen)]
        questions += [about_codes(suspects)] if suspects and self._body.hints.missing is None else []
        if question := next(filter(None, questions), None):
            raise Ambiguous(*question)

        keep = np.all([~self._body.shifted, *(np.isfinite(column.values) for column in chosen)], axis=0)
        used, dropped = (
            int(keep.sum()),
            tuple(self._dropped(row, chosen) for row in np.flatnonzero(~keep)[:100]),
        )
        if used < 2:
            why = "".join(
                f" On line {d.line:,}, {quoted(d.column)} is dropped: {d.why}." for d in dropped[:1]
            )
            raise InputError(
                f"A fit needs two rows with a number in every chosen column, and this has {used}.{why}"
            )
        names, values, remarks = zip(*(column.used(keep) for column in chosen), strict=True)
        inputs, target = checked_rows(np.column_stack(values[:-1]), values[-1], list(map(quoted, names[:-1])))
        notes = list(chain(*remarks))
        notes += [
            f"In {quoted(c.name)}, {exact(codes[0])} is read as a number." for c, codes in suspects.items()
        ]
        if y.name in features:
            notes.append(f"{quoted(names[-1])} is both x and y, so the fit is perfect and says nothing.")
        elif target.min() == target.max():
            notes.append(f"{quoted(names[-1])} is constant (always {target[0]:g}), so the best line is flat.")
        dataset = Dataset(inputs, target, names[:-1], names[-1])
        return Selection(dataset, used, self.rows - used, dropped, tuple(dict.fromkeys(notes)))

    def _dropped(self, row: int, chosen: list[Column]) -> Dropped:
        column = next((column for column in chosen if not np.isfinite(column.values[row])), chosen[0])
        text = self._body.row(row)[self.names.index(column.name)]
        expected = "a number" if column.kind == "numbers" else "a date that can be read"
        reasons = {
            "the row has too many or too few cells to tell which is which": self._body.shifted,
            **column.refused,
        }
        why = next(
            (why for why, where in reasons.items() if where[row]),
            f"it is not {expected}" if text else "it is empty",
        )
        return Dropped(int(self._body.grid.lines[self._body.rows[row]]), column.name, text[:200], why)
