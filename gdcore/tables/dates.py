"""Dates and times as people write them. dateutil reads each date, and the whole column settles their order."""

import re
from calendar import isleap
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Array, Flags, Indices
from gdcore.tables.figures import tidied
from gdcore.tables.grid import Cells, decoded, distinct, has_digit
from gdcore.tables.hints import Ambiguous, Hints, ask
from gdcore.tables.wording import at_most, quoted

DAY = 86_400
MAX_DAYS = 100_000  # different ones in a column: dateutil takes seconds over these
_IN_ISO_DATES = b"0123456789-:.T \0"
_HALF_A_YEAR = 200 * DAY  # generously: rows of Jan 23 that are nearer than this go month by month
_NO_YEAR = 4  # a leap year, for dates that have none
_SHORT = 100  # added to a two-digit year until its century is known
_LAST_SHORT_YEAR = 2044  # a run of two-digit years ends here at the latest
_MONTHS = """january januar janvier enero gennaio janeiro januari, february februar février febrero febbraio
    fevereiro februari, march märz mrz mars marzo março maart, april avril abril aprile, may mai mayo maggio
    maio mei, june juni juin junio giugno junho, july juli juillet julio luglio julho, august août agosto
    augustus, september septembre septiembre settembre setembro, october oktober octobre octubre ottobre
    outubro, november novembre noviembre novembro, december dezember décembre diciembre dicembre dezembro"""
_ENGLISH = {
    name[:size]: names[0][:3]
    for names in map(str.split, _MONTHS.split(","))
    for name in names
    for size in (3, 4, None)
}
#: Rewritten in turn, these leave numbers and English months with slashes between.
_SPELLINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+|(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|de)\b": "",
    r"^(\d{4})(\d\d)(\d\d)(?:\.0)?$": r"\1/\2/\3",
    r"^([^\W\d]+) ?'(\d\d)$": r"1/\1/\2",
    r"^q([1-4])\W*(\d{4})$": r"\2q\1",
    r"^(\d{4})\W*q([1-4])$": lambda found: f"{found[1]}/{3 * int(found[2]) - 2}",
    r"(?<=\d)[m年月日](?![a-zä])": "/",
    r"[^\W\d]+": lambda found: f"/{_ENGLISH.get(found[0], '?')}/",
    r"[-/., ]+'?": "/",
}
_DATE = re.compile(r"\d{4}(/\d\d?){1,2}|\d\d?/(\d\d?/)?(\d{4}|\d\d?)|(\d{1,4}/)?[a-z]{3}(/\d{1,4}){0,2}")
_TIME = re.compile(
    r"(?i)(?:^|T|[ ,]+(?:at )?)(\d{1,5}):([0-5]\d)(?::([0-6]\d))?(?:[.,](\d+))? ?(?:([ap])\.?m\.?)?"
    r" ?(?:Z|UTC|GMT|[ECMPB]E?[SD]?T)?(?:([+-]\d\d?):?(\d\d)?)?$"
)
#: For each hint, the dates that may need it.
_DOUBTFUL = {"day_first": r"\d\d?[-/.] ?\d\d?\b.*", "month_year": r"[^\W\d]+\W+\d\d"}
#: Dates that custom settles: 01.02.2024 has the day first, and Jan 15 is a day.
_CUSTOMARY = re.compile(r"\d+\.|\D+ \d")


class Moments(NamedTuple):
    values: Array  # seconds since 1970 or, for times alone, since midnight; NaN where a cell holds none
    kind: str  # "dates", "times", or without a year "days" or "months"
    day_first: bool | None = None
    question: Ambiguous | None = None

    def counted(self, name: str, rows: Flags) -> tuple[str, Array, list[str]]:
        """The name, numbers and note for a fit to these rows. Dates are counted from the earliest."""
        seconds, how = self.values[rows], ""
        if self.kind == "times":
            return name, seconds / 3600, [f"{quoted(name)} holds times, which are counted in hours."]
        moments, counts = seconds.astype("datetime64[s]"), (seconds - seconds.min()) / DAY
        unit = f"days since {moments.min()}".replace("T", " ").removesuffix(" 00:00:00")
        if self.kind != "dates":
            months, days_in_year = self.kind == "months", 365 + isleap(moments[0].item().year)
            counts = moments.astype("datetime64[M]").astype(float) if months else counts
            # Rows in order but for a jump back, as from December to January, run on into the next year.
            unrolled = np.unwrap(counts, period=12 if months else days_in_year)
            rolls = (np.diff(counts) < 0).any() and (unrolled != counts).any() and is_ordered(unrolled)
            counts = unrolled if rolls else counts
            start = moments[counts.argmin()].item()
            unit = f"months since {start:%B}" if months else f"days since {start.day} {start:%B}"
            how = "taken to run on past the year's end, and " if rolls else "taken to lie in one year, and "
        note = f"{quoted(name)} holds dates, which are {how}counted in {unit}."
        return f"{name} ({unit})", counts - counts.min(), [note]


def is_moment(text: str) -> bool:
    day, time = _split(text)
    return bool(_date(day, False) or _date(day, True) if day else time)


def read_moments(name: str, cells: Cells, hints: Hints) -> Moments:
    with suppress(ValueError):
        return Moments(_iso_seconds(cells), "dates")
    texts, which = distinct(tidied(decoded(cells)))
    pairs = list(map(_split, texts))
    stopwatch = any(time and not day and (time[2] or time[3]) for day, time in pairs)
    seconds = np.array([_seconds(time, stopwatch and not day) if time else 0 for day, time in pairs])[which]
    alone = np.array([bool(time and not day) for day, time in pairs])[which]
    dates, places = distinct([day for day, _ in pairs])
    at_most(MAX_DAYS, len(dates), "different dates that are not written like 2024-01-31")
    moments = _best_reading(name, dates, hints)
    midnights = moments.values[places][which]
    # A spreadsheet holds 25:30 as 1:30 on 1 January 1900.
    overrun = midnights - np.datetime64("1899-12-31", "s").astype(float)
    overrun[(overrun < 0) | (overrun > 60 * DAY)] = np.nan
    if alone.any() and (alone | np.isfinite(overrun)).sum() > np.isfinite(midnights).sum():
        return Moments(np.where(alone, 0, overrun) + seconds, "times")
    return moments._replace(values=midnights + seconds)


def _iso_seconds(cells: Cells) -> Array:
    """numpy reads 2024-01-31 and 2024-01-31T12:00 far faster than dateutil. Raises ValueError for other dates."""
    is_iso = (np.strings.find(cells, b"-") == 4) & (np.strings.rfind(cells, b"-") == 7)
    dates = np.where(is_iso, np.strings.rstrip(cells, b"Z"), b"")
    if not is_iso.any() or has_digit(cells[~is_iso]).any() or dates.tobytes().translate(None, _IN_ISO_DATES):
        raise ValueError
    stamps = np.array(dates.tolist(), "datetime64[us]")
    return np.asarray((stamps - np.datetime64(0, "s")) / np.timedelta64(1, "s"))


def _split(text: str) -> tuple[str, tuple[str, ...] | None]:
    time = _TIME.search(text) if ":" in text else None
    return (text[: time.start()], time.groups("")) if time else (text, None)


def _seconds(time: tuple[str, ...], stopwatch: bool) -> float:
    """Since midnight, in UTC where an offset is given. On a stopwatch, 59:30 is minutes and seconds."""
    hour, minute, second, fraction, half, east, east_minute = time
    hours = int(hour) % 12 + 12 * (half in "pP") if half else int(hour)
    clock = hours * 3600 + int(minute) * 60 + int(second or 0)
    offset = int(east or 0) * 3600 + int(east[:1] + (east_minute or "0")) * 60
    return (clock / 60 if stopwatch and not (second or half) else clock) + float(f"0.{fraction}") - offset


def _date(text: str, choice: bool) -> tuple[int, int, int] | None:
    """The year, month and day. `choice` is day first, or month and year."""
    text = text.lower()
    for pattern, plain in _SPELLINGS.items():
        text = re.sub(pattern, plain, text)
    text = re.sub(r"^([a-z]+/\d\d)$", r"1/\1", text.strip("/")) if choice else text.strip("/")
    if not _DATE.fullmatch(text):
        return None
    pair = re.match(r"(\d\d?)/(\d\d?)\b", text)
    text = text.replace("/", " ") if re.search("[a-z]", text) else text
    from dateutil import parser  # here, as it is slow to import and most tables have no dates

    try:
        date = parser.parse(text, default=datetime(_NO_YEAR, 1, 1), dayfirst=bool(pair and choice))
    except (ValueError, OverflowError):
        return None
    if pair and (date.day, date.month) != (int(pair[2 - choice]), int(pair[1 + choice])):
        return None  # dateutil takes the other order where this one does not fit
    is_short = date.year != _NO_YEAR and not re.search(r"\d{4}", text)
    return _SHORT + date.year % 100 if is_short else date.year, date.month, date.day


def _midnights(texts: list[str], choice: bool) -> Moments:
    """The dates under one `choice`, as for `_date`. Whether they have years is decided by the majority."""
    # 2019/20 names a year by its start. So does 2011-12, unless the column has other months.
    seasons = [re.fullmatch(r"(\d{4})[-/](?:\d\d)?(\d\d)", text) for text in texts if text[:1].isdigit()]
    if all(found and (int(found[1]) + 1) % 100 == int(found[2]) for found in seasons):
        texts = [re.sub(r"^(\d{4}).*", r"\1-01", text) for text in texts]
    years, months, days = np.array([_date(text, choice) or (0, 1, 1) for text in texts]).T
    yearless = (years == _NO_YEAR).sum() > (years > _NO_YEAR).sum()
    known = years == _NO_YEAR if yearless else years > _NO_YEAR
    if yearless:
        years[:] = 2004 if ((months == 2) & (days == 29)).any() else 2005  # a leap year only if need be
    elif (short := (years >= _SHORT) & (years < _SHORT + 100)).any():
        years[short] = _one_run(years[short] % 100)
    dates = ((years - 1970) * 12 + months - 1).astype("datetime64[M]") + (days - 1).astype("timedelta64[D]")
    kind = "dates" if not yearless else "days" if re.search(r"\d", texts[known.argmax()]) else "months"
    return Moments(np.where(known, dates.astype(float) * DAY, np.nan), kind)


def _one_run(years: Indices) -> Indices:
    """Two-digit years as one run: in the rows' order if they have one, or else the shortest."""
    run = np.unwrap(years, period=100)
    if not is_ordered(run):
        present = np.unique(years)
        run = years + 100 * (years < present[np.diff(present, prepend=present[-1] - 100).argmax()])
    return np.asarray(run + (_LAST_SHORT_YEAR - run.max()) // 100 * 100)


def is_ordered(values: Array | Indices) -> bool:
    return bool((np.diff(values) >= 0).all() or (np.diff(values) <= 0).all())


def _merit(moments: Moments) -> tuple[int, bool, bool]:
    """How many dates it reads, whether they are evenly spaced in days or in months, and whether they are in order."""
    seconds = moments.values[np.isfinite(moments.values)]
    days = np.unique(seconds).astype("datetime64[s]")
    steps = (np.diff(days.astype(unit).astype(float)) for unit in ("datetime64[D]", "datetime64[M]"))
    is_even = any(len(each) > 1 and each.min() == each.max() > 0 for each in steps)
    return len(seconds), is_even, is_ordered(seconds)


def _best_reading(name: str, texts: list[str], hints: Hints) -> Moments:
    """The reading that the hints choose, or else custom, or else its merit. A tie is a question."""
    doubts = ((hint, text) for hint, form in _DOUBTFUL.items() for text in texts if re.fullmatch(form, text))
    hint, example = next(doubts, ("", ""))
    choice, question = getattr(hints, hint, False), None
    readings = {each: _midnights(texts, each) for each in (True, False) if choice in (None, each)}
    if choice is None:
        merit, other = map(_merit, readings.values())
        choice, both_fit = merit >= other, merit[0] == other[0]
        close = np.abs(np.diff(readings[True].values)) < _HALF_A_YEAR
        is_monthly = hint == "month_year" and 2 * close.sum() > len(close)
        if both_fit and (is_monthly or _CUSTOMARY.match(example)):
            choice = bool(is_monthly or hint == "day_first")
        elif merit == other and _written(readings[True]) != _written(readings[False]):
            examples = {each: _written(reading) for each, reading in readings.items()}
            question = ask(f"The dates in {quoted(name)} can be read two ways.", hint, examples)
    return readings[choice]._replace(day_first=choice if hint == "day_first" else None, question=question)


def _written(moments: Moments) -> list[str]:
    dates = moments.values[np.isfinite(moments.values)].astype("datetime64[s]").tolist()
    return [f"{date.day} {date:%b}" + f" {date.year}" * (moments.kind == "dates") for date in dates]
