"""Reading a formula as people type it. What could be read two ways is refused, never guessed.

sum      = product (("+" | "-") product)*
product  = signed (("*" | "/") signed | power)*      a bare power multiplies: 2x, (x + 1)(x - 1)
signed   = ("+" | "-") signed | power
power    = atom ("^" signed)?
atom     = number | name | "(" sum ")" | "|" sum "|" | function ("^" atom)? argument
"""

import math
import re

from gdcore.errors import InputError
from gdcore.problems.formula.tokens import Token, refusal, tokens
from gdcore.problems.formula.tree import CONSTANTS, FUNCTIONS, VARIABLES, Node, apply, number

MAX_LENGTH = 300
MAX_DEPTH = 20  # brackets, functions, powers and signs inside one another

_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_LETTERS = {*VARIABLES, *CONSTANTS}
_CHOICES = (("x",), ("w",), ("x", "y"))
_LEFT_SIDE = re.compile(r"\s*([a-z]+)\s*(?:\(([a-z,\s]*)\)\s*)?:?=", re.IGNORECASE | re.ASCII)


def parse(text: str, variables: tuple[str, ...] | None = None) -> tuple[Node, tuple[str, ...]]:
    """The tree, and its variables: those given, or declared by `f(x, y) =`, or else the fewest that do."""
    if not isinstance(text, str) or not text.strip():
        raise InputError("The formula is empty. Type one, such as x^2.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"A formula may have up to {MAX_LENGTH} characters; this has {len(text):,}.")
    if variables is not None and variables not in _CHOICES:
        raise InputError("A formula's variables are x, or w, or x and y.")
    left = _LEFT_SIDE.match(text)
    parser = _Parser(text, left.end() if left else 0)
    tree = parser.whole()

    used = [token for token in parser.tokens if token.kind in VARIABLES]
    names = {token.kind for token in used}
    if left and left[1].lower() in names:
        raise refusal(text, *left.span(1), "is on both sides of “=”: type only the formula to minimise")
    if left and left[2] and not variables:
        variables = tuple(sorted(re.findall(r"\w+", left[2].lower())))
        if variables not in _CHOICES:
            raise refusal(text, *left.span(2), "must be x, or w, or x and y")
    variables = variables or (("x", "y") if "y" in names else ("x",) if "x" in names else ("w",))
    for token in used:
        if token.kind not in variables:
            raise parser.refuse(token, f"does not belong in a formula of {' and '.join(variables)}")
    return tree, variables


class _Parser:
    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.tokens = [*tokens(text, start), Token("end", len(text), len(text))]
        self.last = Token("=", start - 1, start)
        self.place = self.depth = 0
        self.in_bars = False

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    def take(self, *kinds: str) -> bool:
        if found := self.next.kind in kinds:
            self.last = self.next
            self.place += 1
        return found

    def refuse(self, first: Token, complaint: str, last: Token | None = None) -> InputError:
        return refusal(self.text, first.start, (last or first).end, complaint)

    def ambiguous(self, first: Token, one: str, other: str) -> InputError:
        return self.refuse(first, f"can be read two ways, like {one} or {other}: add brackets", self.next)

    def stray(self) -> InputError:
        if self.next.kind == ",":
            return self.refuse(self.next, "is out of place: write decimals with a point, as in 0.5")
        return self.refuse(self.next, "has no opening bracket to match it")

    def build(self, first: Token, name: str, *args: Node) -> Node:
        node = apply(name, *args)
        if name == "/" and args[1].value == 0:
            raise self.refuse(first, "divides by zero", self.last)
        if node.value is not None and not math.isfinite(node.value):
            too_large = math.isinf(node.value) and args[0].value != 0
            raise self.refuse(first, "is too large a number" if too_large else "is undefined", self.last)
        return node

    def factor_follows(self) -> bool:
        kind = self.next.kind
        return kind in {"number", *_LETTERS, *FUNCTIONS, *_BRACKETS} or (kind == "|" and not self.in_bars)

    def whole(self) -> Node:
        node = self.sum()
        if self.next.kind != "end":
            raise self.stray()
        return node

    def sum(self) -> Node:
        first, node = self.next, self.product()
        while self.take("+", "-"):
            node = self.build(first, self.last.kind, node, self.product())
        return node

    def product(self) -> Node:
        first, node = self.next, self.signed()
        while True:
            if self.take("*", "/"):
                operator = self.last.kind
                node = self.build(first, operator, node, self.signed())
                if operator == "/" and self.factor_follows():
                    raise self.ambiguous(first, "(1/2)x", "1/(2x)")
            elif self.next.kind == "number":
                raise self.refuse(self.last, "needs an operator, such as * or ^, in between", self.next)
            elif self.factor_follows():
                node = self.build(first, "*", node, self.power())
            else:
                return node

    def signed(self) -> Node:
        if not self.take("+", "-"):
            return self.power()
        sign = self.last
        self.enter()
        node = self.signed()
        self.depth -= 1
        return node if sign.kind == "+" else self.build(sign, "negative", node)

    def enter(self) -> None:
        if self.depth > MAX_DEPTH:
            raise self.refuse(self.last, f"is nested more than {MAX_DEPTH} deep")
        self.depth += 1

    def power(self) -> Node:
        self.enter()
        first, node = self.next, self.atom()
        if self.take("^"):
            bare, exponent = self.next.kind not in _BRACKETS, self.signed()
            # Everyone reads x^2y as x²y, but e^2x and e^xy are as often meant as one exponent.
            joined = self.next.kind in _LETTERS and self.next.start == self.last.end
            runs_on = self.factor_follows() and (joined or exponent.value is not None)
            if node.value is not None and bare and runs_on:
                raise self.ambiguous(first, "e^(2x)", "(e^2)x")
            args = ("exp", exponent) if node.name == "e" else ("^", node, exponent)
            node = self.build(first, *args)
        self.depth -= 1
        return node

    def atom(self) -> Node:
        token = self.next
        if self.take("number"):
            if math.isinf(token.value):
                raise self.refuse(token, "is too large a number")
            return number(token.value)
        if self.take(*_LETTERS):
            return Node(token.kind, value=CONSTANTS.get(token.kind))
        if self.take(*FUNCTIONS):
            return self.call(token)
        if token.kind in _BRACKETS:
            return self.enclosed(1)[0]
        if token.kind == "|":
            bars = [earlier for earlier in self.tokens[: self.place] if earlier.kind == "|"]
            multiplies = self.last.kind in {"number", *_LETTERS, *_BRACKETS.values()}
            if bars and multiplies and self.tokens[self.place + 1].kind in {"+", "-"}:
                raise self.refuse(token, "could open a pair of bars or close one: use abs(…)")
            return self.build(token, "abs", *self.enclosed(1))
        if token.kind == "end":
            raise self.refuse(self.last, "needs something after it")
        raise self.refuse(token, "needs a number or a variable before it")

    def enclosed(self, count: int) -> list[Node]:
        """`count` sums with commas between, inside brackets or bars."""
        opening = self.next
        self.take(opening.kind)
        outer, self.in_bars = self.in_bars, opening.kind == "|"
        nodes = [self.sum()]
        while len(nodes) < count and self.take(","):
            nodes.append(self.sum())
        if not self.take(_BRACKETS.get(opening.kind, "|")):
            raise self.stray() if self.next.kind == "," else self.refuse(opening, "is never closed")
        self.in_bars = outer
        return nodes

    def call(self, function: Token) -> Node:
        exponent = self.function_power(function) if self.take("^") else None
        count = len(FUNCTIONS[function.kind].slopes)
        args = self.enclosed(count) if self.next.kind in _BRACKETS else [self.bare_argument(function)]
        if len(args) != count:
            raise self.refuse(function, f"needs two arguments, as in {function.kind}(x, 0)")
        node = self.build(function, function.kind, *args)
        return self.build(function, "^", node, exponent) if exponent else node

    def function_power(self, function: Token) -> Node:
        """The 2 of sin^2(x)."""
        self.enter()
        exponent = None if self.next.kind == "-" else self.atom()
        self.depth -= 1
        if exponent is None or exponent.name == "negative":
            raise self.refuse(
                function,
                "could mean an inverse or a reciprocal: write it like asin(x) or 1/sin(x)",
                self.last,
            )
        return exponent

    def bare_argument(self, function: Token) -> Node:
        """The 2x of sin 2x. It ends at an operator or at the next function."""
        first, node = self.next, self.signed()
        is_root = function.kind in {"sqrt", "cbrt"}
        while not is_root and self.next.kind in _LETTERS:
            if node.value is None and self.next.start > self.last.end:
                break
            node = self.build(first, "*", node, self.power())
        divided = self.next.kind == "/" and self.tokens[self.place + 1].kind not in FUNCTIONS
        scaled = self.next.kind == "*" and node.value is not None
        if not is_root and (divided or scaled):
            name, sign = function.kind, self.next.kind
            raise self.ambiguous(function, f"{name}(a{sign}b)", f"{name}(a){sign}b")
        if self.factor_follows() and self.next.kind not in FUNCTIONS:
            raise self.ambiguous(function, f"{function.kind}(ab)", f"{function.kind}(a)b")
        return node
