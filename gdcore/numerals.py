"""Numbers as a reader wants them: a few significant digits, and never 0.00 for 0.0001."""

import math
from collections.abc import Sequence
from decimal import ROUND_FLOOR, Context

import numpy as np


def brief(value: float, digits: int = 3) -> str:
    """Write 0.000123, 45.2, 29,074 or 1.23e12. Whole digits below a million are never rounded away."""
    if not math.isfinite(value):
        return "more than 1e308" if value > 0 else "undefined"
    if 10 ** (digits - 1) <= abs(value) < max(1e6, 10**digits) - 0.5:
        return f"{value:,.0f}"
    return _short_exponent(f"{value + 0.0:,.{digits}g}")


def exact(value: float) -> str:
    """The shortest text that reads back as the same float."""
    plain = _short_exponent(repr(float(value) + 0.0).removesuffix(".0"))
    if abs(value) < 1e6:
        return plain
    return min(plain, _short_exponent(np.format_float_scientific(value, trim="-")), key=len)


def apart(value: float, other: float) -> str:
    """Write `value` with enough digits to show which side of `other` it lies on."""
    digits = next((n for n in range(3, 17) if f"{value:.{n}g}" != f"{other:.{n}g}"), 3)
    return brief(value, digits)


def upper_bound(limit: float, rate: float = 0, digits: int = 3) -> str:
    """Write a limit rounded down, so that all below it is safe, with enough digits to stay above a safe `rate`."""
    limit = rounded(limit, 13)  # 0.9999999999999998 is 1
    while rounded_down(limit, digits) <= rate < limit and digits < 13:
        digits += 1
    return brief(rounded_down(limit, digits), digits)


def counted(number: float, noun: str) -> str:
    """Write 1 step, 588 more steps or 2.31 billion steps."""
    for size, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if size <= number < 1000 * size:
            return f"{brief(number / size)} {word} {noun}s"
    return f"{brief(number)} {noun}{'' if number == 1 else 's'}"


def place(point: Sequence[float]) -> str:
    """Write 3 or (3, -2). A coordinate that is only rounding beside the others is 0."""
    size = max(map(abs, point))
    text = ", ".join(brief(value if abs(value) > 1e-9 * size else 0) for value in point)
    return text if len(point) == 1 else f"({text})"


def equation(w: float, b: float, *, digits: int = 3) -> str:
    """Write y = 10.2 x − 118."""
    return f"y = {brief(w, digits)} x {'−' if b < 0 else '+'} {brief(abs(b), digits)}"


def rounded(value: float, digits: int) -> float:
    """Round to significant digits."""
    return float(f"{value:.{digits}g}")


def rounded_down(value: float, digits: int) -> float:
    return float(Context(digits, ROUND_FLOOR).create_decimal(f"{value:.14g}"))


def _short_exponent(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa
