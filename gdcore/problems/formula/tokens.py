"""Splitting typed text into numbers, names and symbols, each with its place in the text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gdcore.errors import InputError
from gdcore.problems.formula.tree import CONSTANTS, FUNCTIONS
from gdcore.problems.formula.variables import DIGITS, GREEK, SUBSCRIPTS

#: Every name that takes arguments. The parser writes the last three as operators.
CALLS = (*FUNCTIONS, "square", "power", "frac")
# One character for one, so that positions hold.
_LOOKALIKES = str.maketrans("−–—‐×·⋅∙•∗÷∕⁄ˆ＾（）∣ϕϑϵµ", "----******///^^()|φθεμ")  # noqa: RUF001
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ˣʸʷ", "0123456789+-xyw")
#: LaTeX's and Python's notation, and what is left of each.
_NOTATION = {
    r"\\(?:cdot|times)": "*",
    r"\\sqrt\[3\]": "cbrt",
    r"\\?log_\{(2|10)\}|\\?log_(2|10)": r"log\1\2",
    r"\\(?:operatorname|mathrm|text)\{(\w+)\}": r"\1",
    r"\\[dt](frac)": r"\1",
    r"\\(?:left|right|[bB]igg?[lr]?|var|[,;:! ]|(?=[a-zA-Z{}])(?!sqrt\[))|\$|(?:np|numpy|math)\.(?=[a-z])": "",
}
_SPELLINGS = {"**": "^", "π": "pi", "½": "0.5", "√": "sqrt", "∛": "cbrt", "log": "ln", "sgn": "sign"}
_SPELLINGS |= {"arcsin": "asin", "arccos": "acos", "arctan": "atan", "pow": "power", "fabs": "abs"}
_SPELLINGS |= {"absolute": "abs", "maximum": "max", "minimum": "min", **GREEK}
_INSTEAD = {"sqr": "use sqrt or square", "cot": "use 1/tan", "sec": "use 1/cos", "csc": "use 1/sin"}

_NAMES = [*CALLS, *CONSTANTS, *(word for word in _SPELLINGS if word.isalpha())]
_NAME = re.compile("|".join(sorted(_NAMES, key=len, reverse=True)).replace("|eta|", "|eta(?!n)|") + "|.")
_PIECE = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|½)"
    r"|(?P<word>(?:(?i:log)(?:2|10)|[A-Za-zα-ωΘ]|_(?![0-9{]))+)"
    r"|(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ˣʸʷ]+)"
    r"|(?P<symbol>\*\*|[-+*/^()\[\]{}|,√∛])"
    r"|\S"
)
_INDEX = re.compile(r"_[0-9]+|_\{[0-9]+\}|[₀-₉]+| *\[ *[0-9]+ *\]|(?P<unmarked>[0-9]++(?!\.)|\([0-9]\))")


class Token(NamedTuple):
    kind: str  # "number", "variable", "end", or the name or symbol in its standard spelling
    start: int
    end: int
    value: float = 0.0
    name: str = ""  # a variable's


def refusal(text: str, start: int, end: int, complaint: str) -> InputError:
    spot = " ".join(text[start:end].split())
    spot = spot if len(spot) <= 24 else f"{spot[:23]}…"
    spot = spot if spot.isprintable() else ascii(spot)[1:-1]
    return InputError(f"“{spot}” at position {start + 1} {complaint}.")


def plain(text: str) -> str:
    """In the one notation that is parsed. Spaces make up the length, so that positions hold."""
    for pattern, left in _NOTATION.items():
        for found in re.finditer(pattern, text):
            text = text[: found.start()] + found.expand(left).ljust(len(found[0])) + text[found.end() :]
    return text.translate(_LOOKALIKES)


def tokens(text: str, start: int = 0) -> Iterator[Token]:
    source = plain(text)
    while match := _PIECE.search(source, start):
        piece, span, start = _SPELLINGS.get(match[0], match[0]), match.span(), match.end()
        if match.lastgroup == "number":
            yield Token("number", *span, float(piece))
        elif match.lastgroup == "symbol":
            yield Token(piece, *span)
        elif match.lastgroup == "word":
            *names, last = _names(text, source, *span)
            last = _indexed(text, source, last) if last.kind == "variable" else last
            yield from (*names, last)
            start = last.end
        elif match.lastgroup == "raised":
            if text[span[1] :].lstrip().startswith(("^", "**")):
                raise refusal(text, *span, "is a power with another power after it: add brackets")
            for token in tokens(f"^({piece.translate(_LOWERED)})"):
                yield token._replace(start=span[0], end=span[1])
        elif piece == "=":
            raise refusal(text, *span, "makes this an equation: type only the formula to minimise")
        elif source.startswith(r"\sqrt[", span[0]):
            raise refusal(text, span[0], start + 4, "takes only [3]: write another root like x^(1/4)")
        else:
            raise refusal(text, *span, "is not a symbol that a formula can use")


def _names(text: str, source: str, start: int, end: int) -> Iterator[Token]:
    """Split a word such as `xy` or `xsinx`."""
    word = source[start:end].lower()
    if re.search(r"\d[a-zα-ω]", word):
        raise refusal(text, start, end, "can be read two ways: put the logarithm's argument in brackets")
    # Any word is some product of letters. Only those count that the formula also uses alone, or pairs as in uv.
    letters = {*"xyw", *GREEK.values(), *re.findall(r"(?<![a-z])[a-z](?![a-z])", source.lower())}
    letters |= set(word) if word in {"ab", "uv", "wb"} else set()
    # `sine` is a misspelling, not sin(e).
    if not set(_NAME.findall(word)) <= {*_NAMES, *letters} or re.search(r"(sin|log)e(?!xp)", word):
        hint = _INSTEAD.get(word, "use a function such as sin or exp, or put * between variables")
        raise refusal(text, start, end, f"is not a known name: {hint}")
    for found in _NAME.finditer(word):
        name, span = _SPELLINGS.get(found[0], found[0]), (start + found.start(), start + found.end())
        yield Token(name, *span) if name in {*CALLS, *CONSTANTS} else Token("variable", *span, name=name)


def _indexed(text: str, source: str, token: Token) -> Token:
    """The variable with its index, if it has one. x2 and x(2) are indices only beside an x0 or an x1."""
    letter = source[token.start : token.end]
    if index := _INDEX.match(source, token.end):
        digits = re.sub(r"\D", "", index[0].translate(DIGITS))
        first = r"\([01]\)" if "(" in index[0] else r"[_{\[]*[01₀₁](?![0-9.])"
        if not index["unmarked"] or re.search(letter + first, source, re.IGNORECASE):
            token = token._replace(end=index.end(), name=token.name + str(int(digits)).translate(SUBSCRIPTS))
        elif "(" not in index[0]:
            hint = f"write {letter}^{digits} for a power, or {letter}_{digits} for an index"
            raise refusal(text, token.start, index.end(), f"needs an operator: {hint}")
    if other := re.compile(r"\[ *(-?[0-9]+|[ijkn]) *\]").match(source, token.end):
        raise refusal(text, token.start, other.end(), f"needs one index from 0 up, as in {letter}[0]")
    return token
