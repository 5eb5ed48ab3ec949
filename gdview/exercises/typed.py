"""Numbers as a student types them. The text is matched against patterns, and never evaluated."""

import re

from gdcore import InputError
from gdview.settings.fields import NUMBER

_PLAIN = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
MOST_CHARACTERS = 40


def read_number(typed: str) -> float:
    """Read 0.05, 0,05, 5e-2, 5×10^-2, −2, 1/4 or x = 3."""
    text = re.sub(r"\s*([-+/=x×*^])\s*", r"\1", re.sub("[−–]", "-", typed.strip().lower()))
    text = re.sub(r"[x×*]10\^", "e", re.sub(r"^[a-z]+=", "", text))
    if not text:
        raise InputError("Type a number first.")
    parts = re.fullmatch(f"({_PLAIN})(?:/({_PLAIN}))?", text) if len(text) <= MOST_CHARACTERS else None
    try:
        if parts:
            above, below = map(NUMBER.validate_python, parts.groups("1"))
            return NUMBER.validate_python(above / below)
    except (ValueError, ZeroDivisionError):
        pass
    advice = "Write it like 0.05, 1e-3, −2 or 1/4."
    if re.search(r"\d,\d{3}(?!\d)", text):
        advice = "Use a point for decimals, and nothing between thousands."
    raise InputError(f"“{typed[:MOST_CHARACTERS]}” cannot be read as a number. {advice}")
