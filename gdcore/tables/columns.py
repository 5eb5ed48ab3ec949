"""One column as numbers, whether they are written as figures, dates or times; or the question that it raises."""

import re
from dataclasses import dataclass, field

import numpy as np

from gdcore.arrays import Array, Flags
from gdcore.numerals import exact
from gdcore.tables.dates import DAY, Moments, is_moment, is_ordered, read_moments
from gdcore.tables.figures import evidence, figure, read_figures, tidied
from gdcore.tables.grid import Cells, decoded
from gdcore.tables.hints import Hints, Question, Reading
from gdcore.tables.kinds import DATE, MEASURE, NUMBER, PAIR, TEXT, kinds_of
from gdcore.tables.wording import quoted

MARKS = {".": "point", ",": "comma"}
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
        moments, counts, note = values.astype("datetime64[s]"), values / DAY, f"{name} holds dates, which are"
        if self.kind == "dates":
            unit = f"days since {moments.min()}".replace("T", " ").removesuffix(" 00:00:00")
            return f"{self.name} ({unit})", (values - values.min()) / DAY, [f"{note} counted in {unit}."]
        period = 365 + (moments[0].item().year % 4 == 0)
        if self.kind == "months":
            counts, period = moments.astype("datetime64[M]").astype(float), 12
        # Rows that are in order but for a jump back, as from December to January, run on into the next year.
        unrolled = np.unwrap(counts, period=period)
        rolls = (np.diff(counts) < 0).any() and (unrolled != counts).any() and is_ordered(unrolled)
        counts, span = (unrolled, "run on past the year's end") if rolls else (counts, "lie in one year")
        start = moments[counts.argmin()].item()
        unit = f"months since {start:%B}" if self.kind == "months" else f"days since {start.day} {start:%B}"
        return (
            f"{self.name} ({unit})",
            counts - counts.min(),
            [f"{note} taken to {span}, and counted in {unit}."],
        )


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
    decimal, doubtful = _decimal_mark(name, decoded(cells[:: len(cells) // 2000 + 1]), hints, file_mark)
    values, dressed, other_unit = read_figures(cells, decimal)
    coded = np.isin(values, hints.missing_codes)
    values[coded] = np.nan
    refused = {
        "its unit differs from the rest of the column": other_unit,
        "it is the code for a missing value": coded,
    }
    shown = np.flatnonzero(dressed & np.isfinite(values))[:1]
    notes = [
        f"In {quoted(name)}, {quoted(decoded(cells[shown])[0])} is read as {exact(values[row])}."
        for row in shown
    ]
    if _DATE_HEADER.fullmatch(name) and len(known := values[np.isfinite(values)]):
        if 20_000 <= known.min() <= known.max() < 80_000:  # a spreadsheet's count of days from 1900
            return _of_moments(name, Moments((values - 25_569) * DAY, "dates"))
        if 18_000_101 <= known.min() <= known.max() < 22_000_101:
            return _of_moments(name, read_moments(name, cells, hints))
    return Column(
        name, values, "numbers", notes, refused, _which_mark(name, cells, doubtful) if doubtful else None
    )


def _of_moments(name: str, moments: Moments) -> Column:
    return Column(name, moments.seconds, moments.kind, question=moments.question, day_first=moments.day_first)


def _decimal_mark(name: str, texts: list[str], hints: Hints, file_mark: str | None) -> tuple[str, str | None]:
    """The mark to read 1,234 and 1.234 by; and such a cell, if nothing settles it."""
    own, proofs, doubtful = evidence(texts)
    if own and (proofs >= len(doubtful) or own == (file_mark or own)):
        return own, None
    mark = hints.decimal or file_mark or ("," if hints.separator == ";" else ".")
    if hints.decimal or not doubtful:
        return mark, None
    if _YEAR_HEADER.fullmatch(name) and all(
        re.fullmatch(rf"(1[{mark}][5-9]|2[{mark}][01])\d\d", text) for text in doubtful
    ):
        return mark, doubtful[0]
    if own:  # a few of its cells go against the rest of the table
        return mark, doubtful[0]
    if file_mark or hints.separator == "," or re.match(r"\W?[$£]\s*\d+,", doubtful[0]):
        return file_mark or ".", None
    # A column with three decimal places in every cell is ordinary. Beside 852, 1.600 may well be 1600.
    is_ordinary = mark in doubtful[0] and not any(re.fullmatch(r"\D*[1-9]\d{0,2}\D*", text) for text in texts)
    return mark, None if is_ordinary else doubtful[0]


def _which_mark(name: str, cells: Cells, doubtful: str) -> Question:
    row = int(np.argmax(np.strings.find(cells, b"." if "." in doubtful else b",") >= 0))
    readings = []
    for mark, called in MARKS.items():
        values = read_figures(cells[max(0, row - 3) :][:4], mark)[0]
        example = ", ".join(map(exact, values[np.isfinite(values)].tolist()))
        readings.append(Reading(f"Decimal {called}", example, {"decimal": mark}, f"--decimal {called}"))
    return Question(
        f"In {quoted(name)}, the number {quoted(doubtful)} can be read two ways.", tuple(readings)
    )


def suspected_code(column: Column) -> float | None:
    """An extreme value that stands apart from the rest, and is all nines or else negative, whole and repeated."""
    values = column.values[np.isfinite(column.values)]
    for code in (
        (float(values.min()), float(values.max())) if len(values) and column.kind == "numbers" else ()
    ):
        nines = re.fullmatch(r"-?9\.?9[9.]*|-9", exact(code))
        if not (nines or (code < 0 and code.is_integer() and (values == code).sum() > 1)):
            continue
        rest = np.unique(values[values != code])
        if len(rest) > 1 and (code < 0) == (code < rest[0]):
            # A large positive value is common in real data, so it must stand further apart.
            spacing = np.median(np.diff(rest)) * (3 if nines else 10) if code < 0 else 5 * np.ptp(rest)
            if np.abs(rest - code).min() > spacing:
                return code
    return None


def which_codes(codes: dict[Column, float]) -> Question:
    (column, code), missing = next(iter(codes.items())), " ".join(dict.fromkeys(map(exact, codes.values())))
    known = column.values[np.isfinite(column.values)]
    values = known[max(0, int(np.argmax(known == code)) - 3) :][:4].tolist()
    dropped = ", ".join("missing" if value == code else exact(value) for value in values)
    suspects = " and ".join(f"{exact(code)} in {quoted(column.name)}" for column, code in codes.items())
    readings = (
        Reading(
            "Missing",
            dropped,
            {"missing": missing},
            f'--missing "{missing}"' if " " in missing else f"--missing {missing}",
        ),
        Reading("A real value", ", ".join(map(exact, values)), {"missing": ""}, "--missing none"),
    )
    return Question(f"Far from the other values, {suspects} may be a code for “not measured”.", readings)
