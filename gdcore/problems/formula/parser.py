"""Reading a formula as people type it. What could be read two ways is refused, never guessed.

sum      = product (("+" | "-") product)*
product  = signed (("*" | "/") signed | power)*      a bare power multiplies: 2x, (x + 1)(x - 1)
signed   = ("+" | "-") signed | power
power    = atom ("^" signed)?
atom     = number | name | "(" sum ")" | "|" sum "|" | function ("^" atom)? argument | "frac" atom atom
"""

import math
import re

from gdcore.errors import InputError
from gdcore.problems.formula.tokens import CALLS, Token, plain, refusal, tokens
from gdcore.problems.formula.tree import CONSTANTS, FUNCTIONS, Node, apply, number
from gdcore.problems.formula.variables import ordered, partner

MAX_LENGTH = 300
MAX_DEPTH = 20  # brackets, functions, powers and signs inside one another

_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_LETTERS = {"variable", *CONSTANTS}
_LEFT_SIDE = re.compile(r"\s*([^\W\d]\w*)\s*(?:\(([\w,\s{}\[\]]*)\)\s*)?:?=")


def parse(
    text: str, variables: tuple[str, ...] = (), size: int | None = None
) -> tuple[Node, tuple[str, ...]]:
    """The tree, and its variables: those given, or declared by `f(x, y) =`, or else those that it uses."""
    if not isinstance(text, str) or not text.strip():
        raise InputError("The formula is empty. Type one, such as x^2.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"A formula may have up to {MAX_LENGTH} characters; this has {len(text):,}.")
    left = _LEFT_SIDE.match(plain(text))
    parser = _Parser(text, left.end() if left else 0)
    tree = parser.whole()

    used = [token for token in parser.tokens if token.kind == "variable"]
    names = ordered(token.name for token in used)
    if left and left[1].lower() in names:
        raise refusal(text, *left.span(1), "is on both sides of “=”: type only the formula to minimise")
    if left and left[2] and not variables:
        declared = (token.name for token in tokens(text[: left.end(2)], left.start(2)) if token.name)
        # The x of f(x) = x[0] + x[1] stands for both.
        variables = ordered(
            part for name in declared for part in [n for n in names if n.startswith(name)] or [name]
        )
    variables = variables or names
    if len(variables) > (size or 2):
        most = "one variable" if size == 1 else "one or two variables"
        raise InputError(
            f"The formula may have {most}, and has {', '.join(variables)}. Put in a number for any constant."
        )
    for token in used:
        if token.name not in variables:
            raise parser.refuse(token, f"does not belong in a formula of {' and '.join(variables)}")
    if len(variables) == 1 and (size == 2 or (size is None and variables == ("y",))):
        variables = ordered([*variables, partner(*variables)])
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

    def ambiguous(self, first: Token, operator: Token) -> InputError:
        """What comes next may or may not belong to the operator. Show the text with each pair of brackets."""
        pause = self.last.end
        self.take("*", "/")
        self.signed()
        spans = ((first.start, operator.end), (operator.end, pause), (pause, self.last.end))
        before, inner, after = (self.text[start:end] for start, end in spans)
        one, other = f"({before}{inner}){after}", f"{before}({inner.lstrip()}{after})"
        return self.refuse(first, f"can be read two ways: write {one} or {other}", self.last)

    def stray(self) -> InputError:
        if self.next.kind == ",":
            base = ", and another base as in log(x)/log(3)" if "log" in self.text else ""
            return self.refuse(self.next, f"is out of place: write decimals with a point, as in 0.5{base}")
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
        return kind in {"number", *_LETTERS, *CALLS, *_BRACKETS} or (kind == "|" and not self.in_bars)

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
                operator = self.last
                node = self.build(first, operator.kind, node, self.signed())
                if operator.kind == "/" and self.factor_follows():
                    raise self.ambiguous(first, operator)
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
            operator, bare, exponent = self.last, self.next.kind not in _BRACKETS, self.signed()
            # Everyone reads x^2y as x²y, but e^2x and e^xy are as often meant as one exponent.
            joined = self.next.kind in _LETTERS and self.next.start == self.last.end
            runs_on = self.factor_follows() and (joined or exponent.value is not None)
            if node.value is not None and bare and runs_on:
                raise self.ambiguous(first, operator)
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
        if self.take(*CONSTANTS):
            return Node(token.kind, value=CONSTANTS[token.kind])
        if self.take("variable"):
            return self.variable(token)
        if self.take("frac"):
            parts = [self.enclosed(1)[0] for _ in range(2) if self.next.kind == "{"]
            if len(parts) < 2:
                raise self.refuse(token, r"needs two pairs of braces, as in \frac{1}{2}")
            return self.build(token, "/", *parts)
        if self.take(*CALLS):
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

    def variable(self, token: Token) -> Node:
        spellings = [self.text[other.start] for other in self.tokens if other.name == token.name]
        if (
            token.name not in "xywbuv"
            and len(spellings) == 1
            and self.next.kind == "("
            and not token.name[1:]
        ):
            raise self.refuse(token, f"is not a known function: for a product, write {token.name}*(…)")
        if token.name[0] not in "xyw" and spellings[0].swapcase() in spellings:
            raise self.refuse(token, "is used as a capital and as a small letter: use two different letters")
        return Node(token.name)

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
        name = "^" if function.kind in {"square", "power"} else function.kind
        count = len(FUNCTIONS[name].slopes) if name in FUNCTIONS else 1 + (function.kind == "power")
        args = self.enclosed(count) if self.next.kind in _BRACKETS else [self.bare_argument(function)]
        if len(args) != count:
            raise self.refuse(function, f"needs two arguments, as in {function.kind}(x, 0)")
        node = self.build(function, name, *args, *([number(2.0)] if function.kind == "square" else []))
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
        divided = self.next.kind == "/" and self.tokens[self.place + 1].kind not in CALLS
        scaled = self.next.kind == "*" and node.value is not None
        runs_on = self.factor_follows() and self.next.kind not in CALLS
        if runs_on or (not is_root and (divided or scaled)):
            raise self.ambiguous(function, function)
        return node
