"""Columns as numbers, whether they are written as figures, dates or times."""

from dataclasses import dataclass, field

import numpy as np

from gdcore.arrays import Array
from gdcore.errors import InputError
from gdcore.numerals import exact
from gdcore.tables.body import Body
from gdcore.tables.cells import Cells, Mask, filled, first
from gdcore.tables.dates import DAY, coded_days, is_month, read_moments
from gdcore.tables.figures import read_figures
from gdcore.tables.hints import Hints
from gdcore.tables.kinds import DATE, NUMBER, TEXT, Row, usual_kinds
from gdcore.tables.names import unique_names
from gdcore.tables.thousands import regrouped
from gdcore.tables.wording import listed, quoted
from gdcore.tables.yearless import are_undated, since_first

_USUAL_CODES = {-99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -99999}


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Array  # not finite where a cell holds no number
    notes: list[str] = field(default_factory=list)
    #: Cells that look like numbers but are not used, by the reason.
    refused: dict[str, Mask] = field(default_factory=dict)
    dated: bool = False  # the values are seconds since 1970
    day_first: bool | None = None
    doubt: str | None = None
    unit: str | None = None  # what dates without a year are counted in

    def used(self, rows: Mask) -> tuple[str, Array, list[str]]:
        """The name, numbers and notes for a fit to these rows. Dates become days since the earliest."""
        values = self.values if rows.all() else self.values[rows]
        notes = [f"In {quoted(self.name)}, {note}" for note in self.notes]
        if not self.dated:
            return f"{self.name} ({self.unit})" if self.unit else self.name, values, notes
        earliest = str(np.datetime64(round(values.min()), "s")).replace("T", " ").removesuffix(" 00:00:00")
        notes.append(f"{quoted(self.name)} holds dates, which are counted in days since {earliest}.")
        return f"{self.name} (days since {earliest})", (values - values.min()) / DAY, notes


class Columns:
    """Columns of text. Each is turned into numbers when it is first needed, and only once."""

    def __init__(self, header: Row, body: Body, taken: Hints, *, insist: bool) -> None:
        self.names, self.body, self.taken = unique_names(header), body, taken
        self.kinds = usual_kinds(body.columns)
        for index, name in enumerate(self.names[:100]):
            if self.kinds[index] == TEXT and are_undated(name, body.columns[index]):
                self.kinds[index] = DATE
        self.numeric = tuple(
            name for name, kind in zip(self.names, self.kinds, strict=True) if kind >= NUMBER
        )
        self.first_unnamed = bool(taken.header and not header[0])
        self._insist = insist
        self._read: dict[int, Column] = {}

    @property
    def dates(self) -> list[Column]:
        return [self.numbers(index) for index, kind in enumerate(self.kinds[:100]) if kind == DATE]

    def numbers(self, index: int) -> Column:
        name, cells = self.names[index], self.body.columns[index]
        if self.kinds[index] < NUMBER:
            example = cells.filter(filled(cells))[:1].to_pylist()
            cause = f"holds text, such as {quoted(example[0])}" if example else "is empty"
            if are_undated("Date", cells):
                cause += ". If those are dates, call the column Date"
            raise InputError(
                f"{quoted(name)} {cause}. The columns with numbers are: {listed(self.numeric) or 'none'}."
            )
        if index not in self._read:
            self._read[index] = _read_column(name, cells, self.kinds[index], self.taken, insist=self._insist)
        return self._read[index]


def _read_column(name: str, cells: Cells, kind: int, taken: Hints, *, insist: bool) -> Column:
    if kind == DATE:
        continental = taken.decimal == "," or taken.separator == ";"
        seconds, clock, day_first, doubt, yearless = read_moments(
            cells, taken.day_first, continental=continental
        )
        if yearless and np.isfinite(seconds).any():
            months = is_month(first(cells, np.isfinite(seconds)).strip())
            counts, unit, note = since_first(seconds, months=months)
            return Column(name, counts, [note], day_first=day_first, doubt=doubt, unit=unit)
        if not clock:
            return Column(name, seconds, dated=True, day_first=day_first, doubt=doubt)
        hours, read = seconds / 3600, np.isfinite(seconds)
        return Column(
            name, hours, [f"{quoted(first(cells, read))} is read as {hours[read.argmax()]:.6g} hours."]
        )

    values, notes, other_unit = read_figures(cells, taken.decimal or ".", insist=insist)
    values, doubts = regrouped(name, cells, values, taken.decimal or ".", insist=insist)
    notes += doubts
    refused = {} if other_unit is None else {"its unit differs from the rest of the column": other_unit}
    if taken.missing:
        refused["it is the code for a missing value"] = coded = values == float(taken.missing)
        values[coded] = np.nan
    elif taken.missing is None and (least := np.fmin.reduce(values)) in _USUAL_CODES:
        notes.append(f"{exact(least)} is read as a number. Say so if it is the code for a missing value.")
    if (days := coded_days(name, values)) is not None:
        return Column(name, days, notes, refused, dated=True)
    return Column(name, values, notes, refused)
