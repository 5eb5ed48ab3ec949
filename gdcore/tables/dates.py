"""Dates and times as people write them."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gdcore.arrays import Array
from gdcore.tables.cells import Cells, Mask, distinct, filled, floats, matches, parts, tidied
from gdcore.tables.wording import quoted

DAY = 86_400
_LEAP_YEAR = 2004
_EPOCH = date(1970, 1, 1).toordinal()
_MONTHS = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTH = {
    name[:length]: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in (3, 4, None)
}
_FILLER = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+|(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|de)\b")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/m年]|\.(?=.*\.)) ?(\d\d?)(?:[-/.月] ?(\d\d?)[日.]?|月)?")
_YEAR_LAST = re.compile(r"(?:(\d\d?)[-/.] ?)?(\d\d?)[-/.] ?(\d{4}|\d\d)")
_NAMED = re.compile(r"(\d*)\W*([^\W\d]+)\W*(\d+)(?:\W+(\d+))?")
_MOMENT = (
    r"(?i)(?P<day>.{0,40}?)(?:(?:^|T|[ ,]+(?:at )?)(?P<hour>\d{1,3}):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-6]\d))?(?:[.,](?P<fraction>\d+))? ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?:Z|UTC|GMT|[ECMPB]E?[SD]?T)?(?:(?P<east>[+-]\d\d):?(?P<east_minute>\d\d)?)?)?"
)


class Moments(NamedTuple):
    seconds: Array  # since 1970, or since midnight for `clock`; NaN where a cell holds none
    clock: bool = False  # times without dates
    day_first: bool | None = None  # None if the order does not arise
    doubt: str | None = None  # the reading that was taken, if there were two
    yearless: bool = False  # they are all put in one year


def _is_season(text: str) -> bool:
    """2019/20 names a year by its start. So does 2011-12, unless the column has other months."""
    found = re.fullmatch(r"(\d{4})[-/](?:\d\d)?(\d\d)", text)
    return found is not None and (int(found[1]) + 1) % 100 == int(found[2])


def _fields(text: str, day_first: bool) -> tuple[str, int, int] | None:
    """The year as written, the month and the day."""
    if found := _YEAR_FIRST.fullmatch(text):
        return found[1], int(found[2]), int(found[3] or 1)
    if (found := _YEAR_LAST.fullmatch(text)) and (found[1] or len(found[3]) == 4):
        day, month = (found[1] or 1, found[2]) if day_first or not found[1] else (found[2], found[1])
        return found[3], int(month), int(day)
    if not (found := _NAMED.fullmatch(_FILLER.sub("", text))):
        return None
    before, word, after, last = found.groups("")
    numbers = [number for number in (before, after, last) if number]
    if len(numbers[0]) == 4:
        numbers.reverse()
    if word == "q" and len(numbers) == 2 and len(numbers[1]) == 4:
        return numbers[1], 3 * int(numbers[0]) - 2, 1
    if word in _MONTH and len(numbers) < 3:
        return numbers[-1], _MONTH[word], int(numbers[0]) if len(numbers) == 2 else 1
    return None


def _day(text: str, day_first: bool) -> float:
    """Days since 1970, or NaN."""
    text = re.sub(r"^(\d{4})\W*([^\W\d]+)$", r"\2 \1", text.lower())
    if (fields := _fields(text, day_first)) and len(fields[0]) in {2, 4}:
        year, month, day = fields
        century = 0 if len(year) == 4 else 1900 if int(year) >= 45 else 2000
        with suppress(ValueError, OverflowError):
            return date(century + int(year), month, day).toordinal() - _EPOCH
    return np.nan


def is_month(text: str) -> bool:
    return text.lower().rstrip(".") in _MONTH


def _in_year(text: str, year: int) -> str:
    """Jan 5 2004 for Jan 5, and 5/1/2004 for 5/1."""
    return f"{text.rstrip('.')}{' ' if re.search('[A-Za-z]', text) else '/'}{year}"


def is_yearless(text: str) -> bool:
    """Whether this can be a month, or a day and a month, with no year."""
    if re.fullmatch(r"(?i)q?\d+", text):  # Q1 is as often a question as a quarter
        return False
    return any(np.isfinite(_day(_in_year(text, _LEAP_YEAR), order)) for order in (True, False))


def _missing_year(texts: list[str]) -> int | None:
    """A year to put dates in that have none. It is a leap year only if they include 29 February."""
    if sum(map(is_yearless, texts[:400])) <= sum(map(bool, texts[:400])) / 2:
        return None
    # Jan-23 is how spreadsheets write a month of 2023. So is Jan 23, unless that puts the rows years apart.
    numbered = [text for text in texts if re.search(r"\d", text)]
    days = np.array([_day(text, True) for text in numbered])
    if numbered and np.isfinite(days).all():
        close = np.abs(np.diff(days)) < 200
        if not re.search(r"\w\.? \d", numbered[0]) or 2 * close.sum() > len(close):
            return None
    leap_day = _day(f"{_LEAP_YEAR}-02-29", True)
    leaps = any(
        _day(_in_year(text, _LEAP_YEAR), order) == leap_day for text in texts for order in (True, False)
    )
    return _LEAP_YEAR if leaps else _LEAP_YEAR + 1


def are_moments(cells: Cells) -> Mask:
    part = parts(cells, _MOMENT)
    # Most text is ruled out here, which spares it the slow, exact reading.
    starts = "|".join(sorted({name[:3] for name in _MONTH}))
    likely = matches(part["day"], rf"(?i).*(\d[-/.m年] ?\d|q\d|{starts}).*")
    days, which = distinct(pc.if_else(likely, part["day"], ""))
    valid = np.isfinite([np.fmin(_day(day, True), _day(day, False)) for day in days])
    valid |= [_is_season(day) or (bool(re.search("[A-Za-z]", day)) and is_yearless(day)) for day in days]
    return np.asarray(valid[which] | (filled(part["hour"]) & ~filled(part["day"])))


def read_moments(cells: Cells, day_first: bool | None, *, continental: bool) -> Moments:
    """`continental` is the order to fall back on when nothing in the column settles it."""
    with suppress(pa.ArrowInvalid):  # ISO 8601 throughout
        stamps = pc.cast(cells, pa.timestamp("us")).cast(pa.int64())
        return Moments(np.asarray(stamps) / 1e6)
    part = parts(tidied(cells), _MOMENT)
    timed = filled(part["hour"])
    if (timed & ~filled(part["day"])).sum() > len(timed) / 2 or not filled(part["day"]).any():
        return Moments(np.where(timed & ~filled(part["day"]), _time(part), np.nan), clock=True)

    texts, which = distinct(part["day"])
    if all(_is_season(text) for text in texts if text[:1].isdigit()):
        texts = [f"{text[:4]}-01" if _is_season(text) else text for text in texts]
    year = _missing_year(texts)
    dated = [_in_year(text, year) for text in texts] if year else texts
    readings = {order: np.array([_day(text, order) for text in dated]) for order in (True, False)}
    if np.array_equal(readings[True], readings[False], equal_nan=True):
        return Moments(readings[True][which] * DAY + _time(part), day_first=day_first, yearless=bool(year))
    doubt = None
    if day_first is None:
        example = int(np.argmax(np.nan_to_num(readings[True]) != np.nan_to_num(readings[False])))
        usual = continental or "." in texts[example]
        misfits = {order: np.isnan(days).sum() for order, days in readings.items()}
        jumbled = {order: {-1, 1} <= set(np.sign(np.diff(days))) for order, days in readings.items()}
        day_first = min(readings, key=lambda order: (misfits[order], jumbled[order], order != usual))
        if misfits[True] == misfits[False] or misfits[day_first]:
            taken, other = ("day", "month") if day_first else ("month", "day")
            doubt = f"{quoted(texts[example])} is read {taken} first. Say so if the {other} comes first."
    return Moments(readings[day_first][which] * DAY + _time(part), False, day_first, doubt, bool(year))


def _time(part: dict[str, Cells]) -> Array:
    """Seconds since midnight, in UTC where an offset is given."""
    hour, minute, second, east, east_minute = (
        np.nan_to_num(floats(part[name], filled(part[name])))
        for name in ("hour", "minute", "second", "east", "east_minute")
    )
    hour = np.where(filled(part["half"]), hour % 12 + 12 * matches(part["half"], "[pP]"), hour)
    fraction = floats(pc.binary_join_element_wise("0.", part["fraction"], ""))
    # 1:23.4 is a stopwatch's minutes and seconds, and so is 59:30 beside 1:02:03.
    short = ~filled(part["second"]) & ~filled(part["day"]) & ~filled(part["half"])
    stopwatch = short & (filled(part["fraction"]).any() or filled(part["second"]).any())
    seconds = np.where(stopwatch, hour * 60 + minute, hour * 3600 + minute * 60 + second) + fraction
    return np.asarray(seconds - east * 3600 - np.copysign(east_minute, east) * 60)


def coded_days(name: str, values: Array) -> Array | None:
    """Seconds since 1970, if a column that is called a date holds 20240131 or a spreadsheet's 45322."""
    known = values[np.isfinite(values)]
    if not len(known) or not re.fullmatch(r"(?i)(?!.*julian)(.*[ _])?(date|datum|fecha|yyyymmdd)", name):
        return None
    if 20_000 <= known.min() <= known.max() < 80_000:
        return (values - 25_569) * DAY
    if 18_000_101 <= known.min() <= known.max() < 22_000_101:
        codes, which = np.unique(np.nan_to_num(values, posinf=0, neginf=0), return_inverse=True)
        texts = (f"{code // 10_000:.0f}-{code // 100 % 100:.0f}-{code % 100:g}" for code in codes.tolist())
        seconds = np.array([_day(text, True) for text in texts])[which] * DAY
        return seconds if np.isfinite(seconds).sum() == len(known) else None
    return None
