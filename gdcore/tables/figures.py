"""Numbers as people write them: 1,234.5 and 1.234,5, $12, 7 %, (340), 12.5 kg."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gdcore.arrays import Array, Indices
from gdcore.numerals import exact
from gdcore.tables.cells import Cells, Mask, cells_of, distinct, first, floats, matches, parts, tidied
from gdcore.tables.wording import quoted

MARKS = {".": "point", ",": "comma"}


def _digits(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    return rf"(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+"


_DIGITS = {".": _digits(".", ","), ",": _digits(",", ".")}
_PLAIN = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_MONEY = r"[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|R[sp]?\.? |R[sp]\.?|kr\.?"
_SIGN = r"[%‰°\p{Sc}]"
_UNIT = r"(?:sq\.? |[kKMB] )?[\pL%‰°\p{Sc}][\pL°\p{Sc}/^.·]{0,11}[23]?"


def _dressed(core: str, unit: str) -> str:
    return (
        rf"(?:'|=\x22)?(?P<lead>[(+-]? ?)(?P<money>{_MONEY})? ?(?P<sign>[(+-]? ?){core}"
        rf"(?P<inner>[)-]?) ?(?P<unit>{unit})?(?P<tail> ?[)-]?)['\x22]?"
    )


_POWER = r"(?:[eEdD][+-]?\d+)?"
NUMBER = _dressed(f"(?:{_DIGITS['.']}|{_DIGITS[',']}){_POWER}", _SIGN)
MEASURE = _dressed(f"(?:{_DIGITS['.']}|{_DIGITS[',']}){_POWER}", _UNIT)
#: The first run of digits and marks in a cell, valid or not.
_CORE = rf"(?:\B[.,])?\d(?:[\d.,' ]*\d)?[.,]?{_POWER}"
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
_MULTIPLES = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "mn": 1e6, "B": 1e9, "bn": 1e9, "T": 1e12}


class Figures(NamedTuple):
    values: Array  # NaN where a cell holds no number
    notes: list[str]
    other_unit: Mask | None = None  # numbers that were left out because their unit differs from the rest


def decimal_mark(cells: Cells) -> tuple[str | None, str | None]:
    """The mark that most cells prove, if any does; and a cell that either mark could explain."""
    digits, point, comma = _cores(tidied(cells))
    doubtful = point & comma & matches(digits, ".*[.,].*")
    return _proven(point, comma), first(digits, doubtful) if doubtful.any() else None


def _cores(cells: Cells) -> tuple[Cells, Mask, Mask]:
    """Each cell's digits, and whether they are a number with a decimal point, and with a decimal comma."""
    digits = pc.struct_field(pc.extract_regex(cells, f"(?P<core>{_CORE})"), 0).fill_null("")
    point, comma = (matches(digits, f"(?:{_DIGITS[mark]}){_POWER}") for mark in ".,")
    return digits, point, comma


def _proven(point: Mask, comma: Mask) -> str | None:
    points, commas = (point & ~comma).sum(), (comma & ~point).sum()
    return None if points == commas else "." if points > commas else ","


def read_figures(cells: Cells, decimal: str, *, insist: bool) -> Figures:
    """Read 1,234 by the `decimal` mark, unless the column itself proves the other and nobody insists."""
    if decimal == "." or not pc.any(pc.match_substring(cells, ".")).as_py():
        plain = cells if decimal == "." else pc.replace_substring(cells, ",", ".")
        try:
            return Figures(floats(plain), [])
        except pa.ArrowInvalid:
            easy = matches(plain, _PLAIN)
            if not matches(cells.filter(~easy), r"(?s).*\pN.*").any():
                return Figures(floats(plain, easy), [])
    return _read_dressed(tidied(cells), decimal, insist)


def _read_dressed(cells: Cells, decimal: str, insist: bool) -> Figures:
    digits, point, comma = _cores(cells)
    mark = decimal if insist else _proven(point, comma) or decimal
    by_comma = comma & (~point | (mark == ","))
    commas, points = (np.asarray(pc.match_substring(digits, each), dtype=bool) for each in ",.")
    digits = pc.if_else(
        by_comma, pc.replace_substring(pc.replace_substring(digits, ".", ""), ",", "."), digits
    )
    for old, new in ((",", ""), (" ", ""), ("'", ""), ("D", "e"), ("d", "e")):  # Fortran writes 1.5D+03
        digits = pc.replace_substring(digits, old, new)
    values = floats(digits, point | comma)

    # With its digits blanked, a column of a million cells has a handful of shapes: "$0", "($0)".
    shapes, shape = distinct(pc.replace_substring_regex(cells, _CORE, "0", max_replacements=1))
    signs, factors, has_unit = _meanings(
        shapes, np.bincount(shape[np.isfinite(values)], minlength=len(shapes))
    )
    other_unit = np.isfinite(values * signs[shape]) & np.isnan(factors[shape])
    with np.errstate(over="ignore"):
        values *= (signs * factors)[shape]

    grouped, stray = np.where(by_comma, points, commas), (by_comma != (decimal == ",")) & (point != comma)
    surprises = np.array([has_unit[shape], (factors > 1)[shape], grouped, stray]) & np.isfinite(values)
    rows = sorted({int(where.argmax()) for where in surprises if where.any()})
    readings = ", and ".join(f"{quoted(cells[row].as_py())} is read as {exact(values[row])}" for row in rows)
    return Figures(values, [f"{readings}."] if readings else [], other_unit)


def _meanings(shapes: list[str], counts: Indices) -> tuple[Array, Array, Mask]:
    """For each shape: its sign, the factor that its unit stands for, and whether it has a unit.

    The sign is NaN for what is no number. The factor is NaN for a unit other than the column's usual one.
    """
    signs, factors = np.full(len(shapes), np.nan), np.ones(len(shapes))
    pattern = _dressed("0", _UNIT)
    valid = np.flatnonzero(matches(cells_of(shapes), pattern) & (counts > 0))
    part = {
        name: cells.to_pylist() for name, cells in parts(cells_of(shapes[i] for i in valid), pattern).items()
    }
    marks = zip(part["lead"], part["sign"], part["inner"], part["tail"], strict=True)
    signs[valid] = [_SIGNS.get("".join(each).replace(" ", ""), np.nan) for each in marks]

    def usual(names: list[str], *, skip: str | None) -> Mask:
        tally = Counter[str]()
        for name, count in zip(names, counts[valid], strict=True):
            tally[name] += count * (name != skip)
        commonest = max(tally, key=tally.__getitem__, default="")
        return np.array([name in {"", commonest} for name in names], dtype=bool)

    units = set(part["unit"])
    # A lone K or m may be kelvins or metres. Beside a currency or another multiple it is not.
    if units <= {"", *_MULTIPLES} and (
        any(part["money"]) or len(units - {""}) > 1 or units in ({"", "k"}, {"", "M"})
    ):
        factors[valid] = [_MULTIPLES.get(unit, 1) for unit in part["unit"]]
    else:
        spellings = [unit if len(unit) < 3 else unit.casefold().rstrip(".s") for unit in part["unit"]]
        factors[valid[~usual(spellings, skip=None)]] = np.nan
    factors[valid[~usual(part["money"], skip="")]] = np.nan
    has_unit = np.zeros(len(shapes), dtype=bool)
    has_unit[valid] = [bool(money or unit) for money, unit in zip(part["money"], part["unit"], strict=True)]
    return signs, factors, has_unit
