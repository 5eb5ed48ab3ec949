"""Dates without a year, such as Jan 5 and 5/1, and months by name alone."""

import calendar
import re

import numpy as np

from gdcore.arrays import Array
from gdcore.tables.cells import Cells, distinct, tidied
from gdcore.tables.dates import DAY, is_month, is_yearless

_DATE_HEADER = re.compile(r"(?i)\b(?:dates?|day|week|when|datum|tag|fecha|día|data|jour|column \d+)\b")
_PAIR = re.compile(r"\d\d?[-/.]\d\d?\.?")


def are_undated(name: str, cells: Cells) -> bool:
    """Whether a column of text holds months, or 5/1 with no header or one that rules out a score."""
    texts = [text for text in distinct(tidied(cells[:200]))[0] if text]
    pairs = _DATE_HEADER.search(name.replace("_", " "))
    found = [
        text for text in texts if is_month(text) or (pairs and _PAIR.fullmatch(text) and is_yearless(text))
    ]
    return len(found) > max(1, len(texts) / 2)


def since_first(seconds: Array, *, months: bool) -> tuple[Array, str, str]:
    """Moments of one year as days or months since the first; that unit; and a note on the year's end.

    Rows that are in order but for a jump back, as from December to January, run on into the next year.
    """
    known = np.isfinite(seconds)
    moments = seconds[known].astype("datetime64[s]")
    year = moments[0].astype("datetime64[Y]")
    if months:
        counts, period = (moments.astype("datetime64[M]") - year).astype(float), 12
    else:
        counts, period = (moments - year).astype(float) / DAY, 365 + calendar.isleap(year.item().year)
    unrolled = np.unwrap(counts, period=period)
    steps = np.diff(unrolled)
    rolls = (np.diff(counts) < 0).any() and (unrolled != counts).any() and not steps.min() < 0 < steps.max()
    counts = unrolled if rolls else counts
    start = moments[counts.argmin()].item()
    unit = f"months since {start:%B}" if months else f"days since {start.day} {start:%B}"
    values = np.full(len(seconds), np.nan)
    values[known] = counts - counts.min()
    span = "run on past the year's end" if rolls else "lie in one year"
    return values, unit, f"the dates have no year. They are taken to {span}, and are counted in {unit}."
