"""Splitting typed text into numbers, names and symbols, each with its place in the text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gdcore.errors import InputError
from gdcore.problems.formula.tree import CONSTANTS, FUNCTIONS, VARIABLES

# One character for one, so that positions hold.
_LOOKALIKES = str.maketrans("−–—‐×·⋅∙•∗÷∕⁄ˆ＾（）∣", "----******///^^()|")  # noqa: RUF001
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ˣʸʷ", "0123456789+-xyw")
_SPELLINGS = {"**": "^", "π": "pi", "½": "0.5", "√": "sqrt", "∛": "cbrt", "log": "ln", "sgn": "sign"}
_SPELLINGS |= {"arcsin": "asin", "arccos": "acos", "arctan": "atan"}

_NAMES = [*FUNCTIONS, *CONSTANTS, *VARIABLES, *(word for word in _SPELLINGS if word.isalpha())]
_NAME = re.compile("|".join(sorted(_NAMES, key=len, reverse=True)))
_PIECE = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|½)"
    r"|(?P<word>(?:(?i:log)(?:2|10)|[A-Za-z_π])+)"
    r"|(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ˣʸʷ]+)"
    r"|(?P<symbol>\*\*|[-+*/^()\[\]{}|,√∛])"
    r"|\S"
)


class Token(NamedTuple):
    kind: str  # "number", "end", or the name or symbol in its standard spelling
    start: int
    end: int
    value: float = 0.0


def refusal(text: str, start: int, end: int, complaint: str) -> InputError:
    spot = " ".join(text[start:end].split())
    spot = spot if len(spot) <= 24 else f"{spot[:23]}…"
    spot = spot if spot.isprintable() else ascii(spot)[1:-1]
    return InputError(f"“{spot}” at position {start + 1} {complaint}.")


def tokens(text: str, start: int = 0) -> Iterator[Token]:
    for match in _PIECE.finditer(text.translate(_LOOKALIKES), start):
        piece, span = _SPELLINGS.get(match[0], match[0]), match.span()
        if match.lastgroup == "number":
            yield Token("number", *span, float(piece))
        elif match.lastgroup == "symbol":
            yield Token(piece, *span)
        elif match.lastgroup == "word":
            yield from _names(text, *span)
        elif match.lastgroup == "raised":
            if text[span[1] :].lstrip().startswith(("^", "**")):
                raise refusal(text, *span, "is a power with another power after it: add brackets")
            for token in tokens(f"^({piece.translate(_LOWERED)})"):
                yield token._replace(start=span[0], end=span[1])
        elif piece == "=":
            raise refusal(text, *span, "makes this an equation: type only the formula to minimise")
        else:
            raise refusal(text, *span, "is not a symbol that a formula can use")


def _names(text: str, start: int, end: int) -> Iterator[Token]:
    """Split a word such as `xy` or `xsinx`."""
    word = text[start:end].lower()
    if re.search(r"\d[a-zπ]", word):
        raise refusal(text, start, end, "can be read two ways: put the logarithm's argument in brackets")
    # `sine` is a misspelling, not sin(e).
    if "".join(_NAME.findall(word)) != word or re.search(r"(sin|log)e(?!xp)", word):
        raise refusal(
            text, start, end, "is not a known name: use x, y or w, pi, e, or a function such as sin"
        )
    for name in _NAME.finditer(word):
        yield Token(_SPELLINGS.get(name[0], name[0]), start + name.start(), start + name.end())
