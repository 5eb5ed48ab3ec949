"""Numbers as people write them: 1,234.5 and 1.234,5, $12, 7 %, (340), 12.5 kg."""

import re
import struct
import unicodedata
from collections import Counter
from itertools import compress
from typing import NamedTuple

import numpy as np
from pydantic_core import SchemaValidator
from pydantic_core import core_schema as schema

from gdcore.arrays import Array, Flags
from gdcore.tables.grid import Cells, decoded

_CURRENCY = r"[$¢-¥₠-₿]"
_MONEY = (
    rf"[A-Z]{{0,3}}{_CURRENCY}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|R[sp]?\.? |R[sp]\.?|kr\.?"
)
_SYMBOL = r"[^\d\s.,()<>≤≥+-]"
#: A short word such as kg, °C, km/h, sq ft or m2; or any one symbol.
_UNIT = rf"(?:sq\.? |[kKMB] )?(?:[^\W\d_]|[%°]|{_CURRENCY})(?:[^\W\d_]|[°/^.·$€]){{0,11}}(?:(?<=[mst^])\d)?|{_SYMBOL}"
_FIGURE = re.compile(
    rf"""(?P<quote>'|=")?                     # how a spreadsheet marks text
    (?P<lead>[(+-]?)\ ?                       # a sign may stand on either side of the currency or the unit
    (?:(?P<money>(?-x:{_MONEY}))|(?P<prefix>{_SYMBOL}))?\ ?(?P<sign>[(+-]?)\ ?
    (?P<number>(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?:[eEdD][+-]?\d+)?)
    (?:[.,]-*)?                               # 12. and 12,- have no fraction
    (?P<inner>[)-]?)\ ?(?P<unit>(?-x:{_UNIT}))?\ ?(?P<tail>[)-]?)(?(quote)['"]?)""",
    re.VERBOSE,
)
_ACCOUNTING_ZERO = re.compile(rf"(?:{_MONEY}|[^\0-\x7f]) *-+|-+ *(?:{_MONEY}|[^\0-\x7f])")
#: A whole number with a mark between its thousands, in the Western way or the Indian (12,34,567).
_GROUPED = r"[1-9]\d{0,2}(?:[MARK ']\d{3})+|[1-9]\d?(?:[MARK]\d\d)+[MARK]\d{3}"
_VALID = {
    decimal: re.compile(rf"(?:\d*|{_GROUPED.replace('MARK', other)})(?:[{decimal}]\d+)?")
    for decimal, other in (".,", ",.")
}
_TO_PYTHON = {".": str.maketrans("dD", "ee", ", '"), ",": str.maketrans(",dD", ".ee", ". '")}
#: Reads a list of cells twice as fast as numpy does, with NaN for any that is no number.
_FLOAT_OR_NAN = schema.with_default_schema(schema.float_schema(), default=np.nan, on_error="default")
_FLOATS = SchemaValidator(schema.list_schema(_FLOAT_OR_NAN))
_USUAL_GAPS = [b"", b"NA", b"NaN", b"nan", b"?"]  # passed over at once, since there may be very many
_BLOCK = 10_000  # cells at a time, so that they stay in the processor's cache
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
_MULTIPLES = {"": 1, "k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "mn": 1e6, "B": 1e9, "bn": 1e9, "T": 1e12}
_MULTIPLES |= {"thousand": 1e3, "million": 1e6, "billion": 1e9}
#: Beside these, a number with no unit may be on another scale: 0.5 among percentages.
_SCALES = {"%", "‰", *_MULTIPLES} - {"m"}
_TIDYING = {
    r"(?<=\d)[¹²³⁰-⁹¼-¾⅐-⅞]": "^^",
    "[−\u2010-\u2015]": "-",
    "’": "'",
    "[\u200b-\u200f\u202a-\u202e\ufeff]": "",
}


class Figure(NamedTuple):
    """How to read every cell of one shape."""

    number: slice
    marks: str  # the decimal marks under which it is valid
    doubtful: bool  # whether they give different numbers, as for 1,234
    sign: int = 1
    money: str = ""
    prefix: str = ""
    unit: str = ""

    def value(self, text: str, decimal: str) -> float:
        mark = decimal if decimal in self.marks else self.marks
        return self.sign * float(text[self.number].translate(_TO_PYTHON[mark]) or 0)


def tidied(texts: list[str]) -> list[str]:
    """With full-width digits, no-break spaces and typographic signs made plain. A footnote mark is no digit."""
    if (text := "\0".join(texts)).isascii():
        return texts
    for pattern, plain in _TIDYING.items():
        text = re.sub(pattern, plain, text)
    return [cell.strip() for cell in unicodedata.normalize("NFKC", text).split("\0")]


def shapes_of(texts: list[str]) -> list[str]:
    """With 1 for every digit, but for the 0 of 0,123. A million cells have only a handful of shapes."""
    marked = re.sub(rb"0(?<!\d0)(?=[.,]\d{3}(?!\d))", b"\xff", "\0".join(texts).encode())
    shapes = marked.translate(bytes.maketrans(b"023456789\xff", b"1111111110"))
    return shapes.decode().split("\0")[: len(texts)]


def figure(shape: str) -> Figure | None:
    if not (found := _FIGURE.fullmatch(shape)):
        return Figure(slice(0), ".,", False) if _ACCOUNTING_ZERO.fullmatch(shape) else None
    part = found.groupdict("")
    marks = "".join(mark for mark, valid in _VALID.items() if valid.fullmatch(part["digits"]))
    sign = _SIGNS.get(part["lead"] + part["sign"] + part["inner"] + part["tail"])
    if not marks or not sign:
        return None
    doubtful = marks == ".," and bool(re.search("[.,]", part["digits"]))
    unit = part["unit"] if len(part["unit"]) < 3 else part["unit"].casefold().rstrip(".s")
    return Figure(slice(*found.span("number")), marks, doubtful, sign, part["money"], part["prefix"], unit)


def evidence(texts: list[str]) -> tuple[str | None, int, list[str]]:
    """The decimal mark that most cells prove, if any; how many do; and the cells that either mark explains."""
    shapes = shapes_of(texts := tidied(texts))
    figures = {shape: found for shape in set(shapes) if (found := figure(shape))}
    proofs = Counter(figures[shape].marks for shape in shapes if shape in figures)
    mark = None if proofs["."] == proofs[","] else max(".,", key=proofs.__getitem__)
    unsure = {shape for shape, found in figures.items() if found.doubtful}
    return mark, proofs[mark or ""], list(compress(texts, (shape in unsure for shape in shapes)))


def read_figures(cells: Cells, decimal: str) -> tuple[Array, Flags, Flags]:
    """The values, or NaN; which cells are more than plain digits; and which are left out for their unit."""
    values = _plain_numbers(cells, decimal)
    dressed = np.isnan(values)
    dressed[dressed] = ~np.isin(cells[dressed], _USUAL_GAPS)
    if not dressed.any():
        return values, dressed, dressed
    shapes = shapes_of(texts := tidied(decoded(cells[dressed])))
    counts = Counter(shapes) + Counter({"1": int(np.isfinite(values).sum())})
    figures = {shape: found for shape in counts if (found := figure(shape))}
    factors = _factors(figures, counts)
    values[dressed] = [
        figures[shape].value(text, decimal) if shape in figures else np.nan
        for text, shape in zip(texts, shapes, strict=True)
    ]
    scales = np.full(len(cells), factors.get("1", 1.0), dtype=float)
    scales[dressed] = [factors.get(shape, 1.0) for shape in shapes]
    scales[(values == 0) | np.isnan(values)] = 1  # zero is zero in any unit
    with np.errstate(over="ignore"):
        return values * scales, dressed, np.isnan(scales)


def _plain_numbers(cells: Cells, decimal: str) -> Array:
    """Cells that are no more than digits, a sign, the decimal mark and an exponent. The rest are NaN."""
    values = []
    for start in range(0, len(cells), _BLOCK):
        # 2024_01 is a number only in Python; and beside a decimal comma, a point may mark thousands.
        text = cells[start : start + _BLOCK].tobytes().replace(b"_", b"?")
        text = text.translate(bytes.maketrans(b",.", b".?")) if decimal == "," else text
        floats = _FLOATS.validate_python(np.frombuffer(text, cells.dtype).tolist())
        values.append(struct.pack(f"{len(floats)}d", *floats))
    return np.frombuffer(bytearray().join(values))


def _factors(figures: dict[str, Figure], counts: Counter[str]) -> dict[str, float]:
    """What each shape's unit stands for: a multiple, or 1 for the column's usual unit, or NaN for another."""
    units, currencies = Counter[tuple[str, str]](), Counter[str]()
    for shape, found in figures.items():
        units[found.prefix, found.unit] += counts[shape]
        currencies[found.money] += counts[shape] * bool(found.money)
    currency = max(currencies, key=currencies.__getitem__, default="")
    prefix, unit = max(units, key=units.__getitem__, default=("", ""))
    # K and m may be kelvins and metres. They are multiples beside money, and K is beside another multiple.
    suffixes = {suffix for _, suffix in units}
    several = len(suffixes - {""}) > 1 and ("m" not in suffixes or "bn" in suffixes)
    multiples = suffixes <= set(_MULTIPLES) and (currency or prefix or several or suffixes == {"", "k"})
    allowed = _MULTIPLES if multiples else dict.fromkeys([unit] if unit in _SCALES else [unit, ""], 1.0)
    fits = {shape: f.money in {"", currency} and f.prefix in {"", prefix} for shape, f in figures.items()}
    return {shape: allowed.get(f.unit, np.nan) if fits[shape] else np.nan for shape, f in figures.items()}
