"""One column as numbers or as class labels, or the question that it raises. It is read when first needed."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Array, Flags, Indices
from gdcore.lazy import lazy
from gdcore.numerals import exact
from gdcore.tables.dates import DAY, Moments, is_moment, read_moments
from gdcore.tables.figures import evidence, figure, read_figures, tidied
from gdcore.tables.grid import Cells, Grid, decoded, distinct
from gdcore.tables.hints import Ambiguous, Hints, ask
from gdcore.tables.kinds import DATE, MEASURE, NUMBER, PAIR, TEXT, kinds_of
from gdcore.tables.wording import folded, quoted

_YEAR_HEADER = re.compile(r"(?i)(?:.*[ _])?(?:year|yr|jahr|año|ano|anno|année|jaar|år|rok)")
_DATE_HEADER = re.compile(r"(?i)(?!.*julian)(.*[ _])?(date|datum|fecha|yyyymmdd)")
_DAY_HEADER = re.compile(r"(?i)\b(?:dates?|day|week|when|datum|tag|fecha|día|data|jour|column \d+)\b")
#: Words that usually mean "missing", but beside one other label are a class: + and -, or some and none.
_ALSO_CLASSES = {"-", "none", "nil"}
_CELLS_FOR_MARK = 2000
#: How far a code stands below the other values, in their usual steps; or above them, in their whole range.
#: A high one must stand furthest apart, since a few large values are common in real data.
_STEPS_BELOW, _STEPS_BELOW_IF_NINES, _RANGES_ABOVE = 10, 3, 5
_SHEET_DAY_OF_1970 = 25_569  # a spreadsheet counts days from 1900


class Source(NamedTuple):
    """What the columns of one table share."""

    grid: Grid
    rows: Indices  # of the grid
    shifted: Flags  # for each of them, whether its cells may be in the wrong columns
    hints: Hints  # as given, with the separator and any code for missing values that the file declares
    mark: str | None  # the decimal mark that the table's cells prove


@dataclass(frozen=True, eq=False)
class Figures:
    values: Array  # not finite where a cell holds no number
    notes: list[str] = field(default_factory=list)
    refused: dict[str, Flags] = field(default_factory=dict)  # cells that are not used, by the reason
    question: Ambiguous | None = None

    def counted(self, name: str, rows: Flags) -> tuple[str, Array, list[str]]:
        """The name, numbers and notes for a fit to these rows."""
        return name, self.values[rows], self.notes


@dataclass(eq=False)
class Column:
    source: Source
    index: int  # in the grid
    header: str  # as typed, or empty
    name: str  # unique in the table

    def cells(self, rows: slice = slice(None)) -> Cells:
        return self.source.grid.column(self.index, self.source.rows[rows])

    def sample(self, size: int) -> Cells:
        """Cells from all along the column."""
        return self.cells(slice(None, None, len(self.source.rows) // size + 1))

    @lazy
    def kind(self) -> int:
        size = self.source.grid.sample_size
        texts = decoded(sample := self.sample(size))
        if len(set(texts)) <= 3 and not re.search(r"\d", "".join(texts)):  # mostly gaps: look between them
            cells = self.cells()
            texts += decoded(cells[~np.isin(cells, np.unique(sample))][:size])
        return kind_of_column(self.name, texts)

    @lazy
    def numbers(self) -> Figures | Moments:
        if self.kind == DATE:
            return read_moments(self.name, self.cells(), self.source.hints)
        figures = self._figures()
        if _DATE_HEADER.fullmatch(self.name) and len(known := figures.values[np.isfinite(figures.values)]):
            if 20_000 <= known.min() <= known.max() < 80_000:  # 1954 to 2119, as a spreadsheet counts them
                return Moments((figures.values - _SHEET_DAY_OF_1970) * DAY, "dates")
            if 1800_01_01 <= known.min() <= known.max() < 2200_01_01:
                return read_moments(self.name, self.cells(), self.source.hints)
        return figures

    def _figures(self) -> Figures:
        cells, sample, name = self.cells(), self.sample(_CELLS_FOR_MARK), quoted(self.name)
        decimal, is_settled = _decimal_mark(self.name, decoded(sample), self.source.hints, self.source.mark)
        values, dressed, other_unit = read_figures(cells, decimal)
        coded = np.isin(values, self.source.hints.missing_codes)
        values[coded] = np.nan
        refused = {
            "its unit differs from the rest of the column": other_unit,
            "it is the code for a missing value": coded,
        }
        if not is_settled:
            examples = {mark: _written(read_figures(sample, mark)[0]) for mark in ".,"}
            question = ask(f"The numbers in {name} can be read two ways.", "decimal", examples)
            return Figures(values, question=question)
        first = np.flatnonzero(dressed & np.isfinite(values))[:1]
        notes = [f"In {name}, {quoted(cells[i].decode())} is read as {exact(values[i])}." for i in first]
        return Figures(values, notes, refused)

    def classes(self) -> tuple[tuple[str, ...], Indices]:
        """The labels in order, each as the file first spells it; and which one each row has, or -1."""
        cells = np.where(self.source.shifted, b"", self.cells())
        if self.kind == NUMBER:  # 1 and 1.0 are one label, and 9 comes before 10
            ranks = self.numbers.values
        else:  # yes and Yes are one label
            texts, which = distinct(decoded(cells))
            words = list(map(folded, texts))
            order = sorted({word for word, kind in zip(words, kinds_of(texts), strict=True) if kind >= TEXT})
            order = sorted(_ALSO_CLASSES.intersection(words)) + order if len(order) == 1 else order
            places = {word: place for place, word in enumerate(order)}
            ranks = np.array([places.get(word, np.nan) for word in words])[which]
        rows, codes = np.flatnonzero(np.isfinite(ranks) & (cells != b"")), np.full(len(cells), -1)
        _, firsts, codes[rows] = np.unique(ranks[rows], return_index=True, return_inverse=True)
        return tuple(decoded(cells[rows[firsts]])), codes


def kind_of_column(name: str, texts: list[str]) -> int:
    """One word, however often it comes, may be somebody's spelling of "missing", so words count once each."""
    kinds = np.array(kinds_of(texts), int)
    counts = np.bincount(kinds, minlength=DATE + 1)
    words = tidied(list({texts[index] for index in np.flatnonzero(kinds == TEXT)}))
    if counts[NUMBER:].max() >= max(len(words), 1):
        return NUMBER + int(counts[NUMBER:].argmax())
    pairs_are_dates = _DAY_HEADER.search(name.replace("_", " "))
    dates = [word for word in words if (pairs_are_dates or not PAIR.fullmatch(word)) and is_moment(word)]
    if len(dates) > max(1, len(words) / 2):  # months alone, or 5/1
        return DATE
    # One character before every number is its unit. Q1 is a quarter or a question.
    prefixes = {found.prefix if (found := figure(word)) else "" for word in words}
    return MEASURE if len(prefixes) == 1 and not prefixes & {"", "Q"} else TEXT


def _decimal_mark(name: str, texts: list[str], hints: Hints, file_mark: str | None) -> tuple[str, bool]:
    """The mark to read 1,234 and 1.234 by, and whether that is settled."""
    own, proofs, doubtful = evidence(texts)
    if own and (proofs >= len(doubtful) or file_mark in {own, None}):
        return own, True
    mark = hints.decimal_mark(file_mark)
    if hints.decimal or not doubtful:
        return mark, True
    year = rf"(1[{mark}][5-9]|2[{mark}][01])\d\d"
    if own or (_YEAR_HEADER.fullmatch(name) and all(re.fullmatch(year, text) for text in doubtful)):
        return mark, False  # the column speaks against the rest of the table
    if file_mark or hints.separator == "," or re.match(r"\W?[$£]\s*\d+,", doubtful[0]):
        return file_mark or ".", True
    # Three decimal places in every cell are ordinary. Beside 852, 1.600 may well be 1600.
    return mark, mark in doubtful[0] and not any(re.fullmatch(r"\D*[1-9]\d{0,2}\D*", text) for text in texts)


def suspected_codes(values: Array) -> list[float]:
    """Extreme values that stand apart from the rest, and are all nines or else negative, whole and repeated."""
    values, codes = values[np.isfinite(values)], list[float]()
    for extreme in (np.min, np.min, np.max):  # there may be two low ones, such as -9999 and -999
        if len(values) > 2 and _is_code(code := float(extreme(values)), values):
            values, codes = values[values != code], [*codes, code]
    return codes


def _is_code(code: float, values: Array) -> bool:
    nines = re.fullmatch(r"-?9\.?9[9.]*|-9", exact(code))
    if not (nines or (code < 0 and code.is_integer() and (values == code).sum() > 1)):
        return False
    rest = np.unique(values[values != code])
    if code <= -99 and len(rest) and rest[0] >= 0:  # the only negative value
        return True
    if len(rest) < 2:
        return False
    if code > 0:
        return bool(code - rest[-1] > _RANGES_ABOVE * np.ptp(rest))
    steps = _STEPS_BELOW_IF_NINES if nines else _STEPS_BELOW
    return bool(rest[0] - code > steps * np.median(np.diff(rest)))


def about_codes(suspects: dict[str, list[float]], values: Array) -> Ambiguous:
    """One question for all the chosen columns, with the `values` of the first as its example."""
    codes = [code for each in suspects.values() for code in each]
    values = values[max(0, int(np.isin(values, codes).argmax()) - 3) :][:4]
    missing = " ".join(dict.fromkeys(map(exact, codes)))
    without = np.where(np.isin(values, codes), np.nan, values)
    places = " and ".join(f"{exact(each[0])} in {quoted(name)}" for name, each in suspects.items())
    text = f"Far from the other values, {places} may be a code for “not measured”."
    return ask(text, "missing", {missing: _written(without), "": _written(values)})


def _written(values: Array) -> list[str]:
    return [exact(value) if np.isfinite(value) else "missing" for value in values.tolist()]
