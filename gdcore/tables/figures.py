"""Numbers as people write them: 1,234.5 and 1.234,5, $12, 7 %, (340), 12.5 kg."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gdcore.numerals import exact
from gdcore.problem import Array
from gdcore.tables.cells import Cells, Mask, distinct, filled, first, floats, matches, parts, tidied
from gdcore.tables.wording import quoted

MARKS = {".": "point", ",": "comma"}


def _digits(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    return rf"(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+"


_DIGITS = {".": _digits(".", ","), ",": _digits(",", ".")}
_PLAIN = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
# Ł and Ј are what a pound sign becomes when a short file's encoding is mistaken.
_MONEY = r"[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|R[sp]?\.? |R[sp]\.?|kr\.?|[ŁЈ]"
_SIGN = r"[%‰°\p{Sc}]"
_UNIT = r"(?:sq\.? |[kKMB] )?[\pL%‰°\p{Sc}][\pL°\p{Sc}/^.·]{0,11}[23]?"


def _figure(digits: str, unit: str) -> str:
    return (
        rf"'?(?P<lead>[(+-]? ?)(?P<money>{_MONEY})? ?(?P<sign>[(+-]? ?)(?P<digits>{digits})"
        rf"(?P<power>[eEdD][+-]?\d+)?(?P<inner>[)-]?) ?(?P<unit>{unit})?(?P<tail> ?[)-]?)"
    )


_EITHER = "|".join(_DIGITS.values())
NUMBER = _figure(_EITHER, _SIGN)
MEASURE = _figure(_EITHER, _UNIT)
_LOOSE = _figure(r"[.,]?\d(?:[\d.,' ]*\d)?[.,]?", _UNIT)
_MULTIPLES = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "mn": 1e6, "B": 1e9, "bn": 1e9, "T": 1e12}


class Figures(NamedTuple):
    values: Array  # NaN where a cell holds no number
    notes: list[str]
    other_unit: Mask | None = None  # numbers that were left out because their unit differs from the rest


def decimal_mark(cells: Cells) -> tuple[str | None, str | None]:
    """The mark that most cells prove, if any does; and a cell that either mark could explain."""
    digits = parts(tidied(cells), _LOOSE)["digits"]
    point, comma = (matches(digits, _DIGITS[mark]) for mark in ".,")
    doubtful = point & comma & matches(digits, ".*[.,].*")
    return _proven(point, comma), first(digits, doubtful) if doubtful.any() else None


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
    part = parts(cells, _LOOSE)
    point, comma = (matches(part["digits"], _DIGITS[mark]) for mark in ".,")
    mark = decimal if insist else _proven(point, comma) or decimal
    by_comma = comma & (~point | (mark == ","))
    digits = pc.if_else(by_comma, pc.replace_substring(part["digits"], ".", ""), part["digits"])
    digits = pc.if_else(by_comma, pc.replace_substring(digits, ",", "."), digits)
    for thousands in ", '":
        digits = pc.replace_substring(digits, thousands, "")
    power = pc.replace_substring(pc.ascii_lower(part["power"]), "d", "e")  # Fortran writes 1.5D+03
    values = floats(pc.binary_join_element_wise(digits, power, ""), point | comma)

    signs, sign = distinct(pc.binary_join_element_wise(*(part[key] for key in ("lead", "sign", "inner", "tail")), ""))
    meanings = {"": 1, "+": 1, "-": -1, "()": -1}
    values *= np.array([meanings.get(text.replace(" ", ""), np.nan) for text in signs])[sign]
    factors = _unit_factors(part["money"], part["unit"], np.isfinite(values))
    other_unit = np.isfinite(values) & np.isnan(factors)
    with np.errstate(over="ignore"):
        values *= factors

    read = np.isfinite(values)
    dressed = read & (filled(part["money"]) | filled(part["unit"]))
    regrouped = read & ~by_comma & matches(part["digits"], ".*,.*") | read & by_comma & matches(part["digits"], r".*\..*")
    strays = read & (by_comma != (decimal == ",")) & (point != comma)
    examples = sorted({int(kind.argmax()) for kind in (dressed, regrouped, strays, read & (factors > 1)) if kind.any()})
    readings = ", and ".join(f"{quoted(cells[row].as_py())} is read as {exact(values[row])}" for row in examples)
    return Figures(values, [f"{readings}."] if readings else [], other_unit)


def _unit_factors(money: Cells, unit: Cells, read: Mask) -> Array:
    """1 for a cell in the column's usual unit and NaN for one in another; 1000 for 12k beside 1.5M."""
    if not read.any():
        return np.ones(len(read))
    (currencies, currency), (units, which) = distinct(money), distinct(unit)
    counts = np.bincount(which[read], minlength=len(units))
    used = {name for name, count in zip(units, counts, strict=True) if count}
    # A lone K or m may be kelvins or metres. Beside a currency or another multiple it is not.
    if used <= {"", *_MULTIPLES} and (any(currencies) or len(used - {""}) > 1 or used in ({"", "k"}, {"", "M"})):
        factors = np.array([_MULTIPLES.get(name, 1.0) for name in units])[which]
    else:
        spellings = [name if len(name) < 3 else name.casefold().rstrip(".").removesuffix("s") for name in units]
        usual = spellings[counts.argmax()]
        factors = np.array([1.0 if name in {"", usual} else np.nan for name in spellings])[which]
    priced = read & filled(money)
    if priced.any():
        factors[priced & (currency != np.bincount(currency[priced]).argmax())] = np.nan
    return factors
