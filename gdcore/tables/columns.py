"""One column as numbers, whether they are written as figures, dates or times; or the question that it raises."""

import re
from calendar import isleap
from dataclasses import dataclass, field

import numpy as np

from gdcore.arrays import Array, Flags
from gdcore.numerals import exact
from gdcore.tables.dates import DAY, Moments, is_moment, is_ordered, read_moments
from gdcore.tables.figures import evidence, figure, read_figures, tidied
from gdcore.tables.grid import Cells, decoded
from gdcore.tables.hints import Hints, Question, ask
from gdcore.tables.kinds import DATE, MEASURE, NUMBER, PAIR, TEXT, kinds_of
from gdcore.tables.wording import quoted

_YEAR_HEADER = re.compile(r"(?i)(?:.*[ _])?(?:year|yr|jahr|año|ano|anno|année|jaar|år|rok)")
_DATE_HEADER = re.compile(r"(?i)(?!.*julian)(.*[ _])?(date|datum|fecha|yyyymmdd)")
_DAY_HEADER = re.compile(r"(?i)\b(?:dates?|day|week|when|datum|tag|fecha|día|data|jour|column \d+)\b")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Array  # not finite where a cell holds no number
    kind: str = "numbers"  # or as for `Moments`, whose seconds the values then are
    notes: list[str] = field(default_factory=list)
    #: Cells that look like numbers but are not used, by the reason.
    refused: dict[str, Flags] = field(default_factory=dict)
    question: Question | None = None
    day_first: bool | None = None

    def used(self, rows: Flags) -> tuple[str, Array, list[str]]:
        """The name, numbers and notes for a fit to these rows. Dates are counted from the earliest."""
        values, name = self.values[rows], quoted(self.name)
        if self.kind == "numbers":
            return self.name, values, self.notes
        if self.kind == "times":
            return self.name, values / 3600, [f"{name} holds times, which are counted in hours."]
        moments, counts = values.astype("datetime64[s]"), values / DAY
        if self.kind == "dates":
            unit, how = f"days since {moments.min()}".replace("T", " ").removesuffix(" 00:00:00"), ""
            counts = (values - values.min()) / DAY
        else:
            months, period = self.kind == "months", 365 + isleap(moments[0].item().year)
            counts = moments.astype("datetime64[M]").astype(float) if months else counts
            # Rows in order but for a jump back, as from December to January, run on into the next year.
            unrolled = np.unwrap(counts, period=12 if months else period)
            rolls = (np.diff(counts) < 0).any() and (unrolled != counts).any() and is_ordered(unrolled)
            counts = unrolled if rolls else counts
            start = moments[counts.argmin()].item()
            unit = f"months since {start:%B}" if months else f"days since {start.day} {start:%B}"
            how = "taken to run on past the year's end, and " if rolls else "taken to lie in one year, and "
        note = f"{name} holds dates, which are {how}counted in {unit}."
        return f"{self.name} ({unit})", counts - counts.min(), [note]


def kind_of_column(name: str, texts: list[str]) -> int:
    """One word, however often it comes, may be somebody's spelling of "missing", so words count once each."""
    kinds = kinds_of(texts)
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


def read_column(name: str, cells: Cells, kind: int, hints: Hints, file_mark: str | None) -> Column:
    """`file_mark` is the decimal mark that the table's cells prove, if they do."""
    if kind == DATE:
        return _of_moments(name, read_moments(name, cells, hints))
    sample = cells[:: len(cells) // 2000 + 1]
    decimal, is_settled = _decimal_mark(name, decoded(sample), hints, file_mark)
    values, dressed, other_unit = read_figures(cells, decimal)
    coded = np.isin(values, hints.missing_codes)
    values[coded] = np.nan
    refused = {
        "its unit differs from the rest of the column": other_unit,
        "it is the code for a missing value": coded,
    }
    notes, question = [], None
    for row in np.flatnonzero(dressed & np.isfinite(values))[:1]:
        notes.append(f"In {quoted(name)}, {quoted(cells[row].decode())} is read as {exact(values[row])}.")
    if not is_settled:
        examples = {mark: _written(read_figures(sample, mark)[0]) for mark in ".,"}
        question = ask(f"The numbers in {quoted(name)} can be read two ways.", "decimal", examples)
    if _DATE_HEADER.fullmatch(name) and len(known := values[np.isfinite(values)]):
        if 20_000 <= known.min() <= known.max() < 80_000:  # a spreadsheet's count of days from 1900
            return _of_moments(name, Moments((values - 25_569) * DAY, "dates"))
        if 18_000_101 <= known.min() <= known.max() < 22_000_101:
            return _of_moments(name, read_moments(name, cells, hints))
    return Column(name, values, "numbers", notes, refused, question)


def _of_moments(name: str, moments: Moments) -> Column:
    return Column(name, moments.seconds, moments.kind, question=moments.question, day_first=moments.day_first)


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


def suspected_codes(column: Column) -> list[float]:
    """Extreme values that stand apart from the rest, and are all nines or else negative, whole and repeated."""
    values, codes = column.values[np.isfinite(column.values)], list[float]()
    for extreme in (np.min, np.min, np.max) if column.kind == "numbers" else ():
        code = float(extreme(values)) if len(values) > 2 else 0.0
        nines = re.fullmatch(r"-?9\.?9[9.]*|-9", exact(code))
        if not (nines or (code < 0 and code.is_integer() and (values == code).sum() > 1)):
            continue
        rest = np.unique(values[values != code])
        if len(rest) and code <= -99 and rest[0] >= 0:
            spacing = 0.0
        elif len(rest) > 1:  # a large positive value is common in real data, so it must stand further apart
            spacing = np.median(np.diff(rest)) * (3 if nines else 10) if code < 0 else 5 * np.ptp(rest)
        else:
            continue
        if (rest[0] - code if code < 0 else code - rest[-1]) > spacing:
            values, codes = values[values != code], [*codes, code]
    return codes


def about_codes(suspects: dict[Column, list[float]]) -> Question:
    """One question for all the chosen columns, with the first as its example."""
    column, codes = next(iter(suspects)), [code for each in suspects.values() for code in each]
    values = column.values[max(0, int(np.isin(column.values, codes).argmax()) - 3) :][:4]
    missing, without = (
        " ".join(dict.fromkeys(map(exact, codes))),
        np.where(np.isin(values, codes), np.nan, values),
    )
    places = " and ".join(f"{exact(each[0])} in {quoted(column.name)}" for column, each in suspects.items())
    text = f"Far from the other values, {places} may be a code for “not measured”."
    return ask(text, "missing", {missing: _written(without), "": _written(values)})


def _written(values: Array) -> list[str]:
    return [exact(value) if np.isfinite(value) else "missing" for value in values.tolist()]
