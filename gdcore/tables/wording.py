"""Pieces of the sentences that say how a table was read."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

from gdcore.errors import InputError

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Control characters written out, as \\x1b is, so that a file cannot steer a terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def folded(text: str) -> str:
    """Text without the differences of case and spacing that a reader would overlook."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def quoted(text: str) -> str:
    text = printable(" ".join(text[:200].split()))
    return f"“{text}”" if len(text) <= 60 else f"“{text[:57]}…”"


def listed(names: Iterable[str], most: int = 20) -> str:
    shown = [quoted(name) for name in islice(names, most + 1)]
    return ", ".join(shown[:most]) + (" and more" if len(shown) > most else "")


def at_most(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise InputError(f"The table has more than {limit:,} {things}, which is the limit.")
