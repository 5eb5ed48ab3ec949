"""LaTeX for a tree: as it was typed, or with like terms collected."""

import math
import re
from typing import Any

from gdcore.problems.formula.tree import OPERATIONS, Node, fold
from gdcore.problems.formula.variables import variable_latex

#: Collecting terms takes time in proportion to the size of the written-out tree. Past this, skip it.
MAX_TIDIED = 600

_SUMS = {"+", "-"}
_SIMPLE = re.compile(r"\\?[\w.]+(\{\d+\})?")  # needs no brackets under a power


def as_typed(tree: Node) -> str:
    return fold(tree, _written)


def tidied(tree: Node) -> str:
    """Only arithmetic is left to sympy: each function is a plain symbol to it, so it cannot be slow."""
    if fold(tree, lambda _, sizes: 1 + sum(sizes)) > MAX_TIDIED:
        return as_typed(tree)
    import sympy  # slow to import, so not with gdcore itself

    names: dict[Any, str] = {}

    def latex(expression: Any) -> str:
        return str(sympy.latex(expression, symbol_names=names))

    def symbol(text: str, rank: str = "~") -> Any:
        """sympy writes factors in order of their names: constants, then variables, then functions."""
        names[made := sympy.Symbol(rank + text)] = text
        return made

    def combine(node: Node, args: list[Any]) -> Any:
        match node.name, args:
            case "number", _ if node.value is not None and math.isfinite(node.value):
                whole = node.value.is_integer() and abs(node.value) < 1e9
                return sympy.Integer(int(node.value)) if whole else sympy.Float(node.value, 12)
            case _, []:
                return symbol(_written(node, []), "" if node.value is None else "!")
            case "negative", [a]:
                return -a
            case "+" | "-", [a, b]:
                return a + b if node.name == "+" else a - b
            case "*" | "/", [a, b] if not b.is_zero:
                return a * b if node.name == "*" else a / b
            case "^", [a, b] if b.is_Number and abs(b) < 1000 and (a.is_Symbol or a.is_Add):
                return a**b
            case "^", [a, b]:
                base = latex(a) if a.is_Atom and _SIMPLE.fullmatch(latex(a)) else _bracketed(latex(a))
                return symbol(f"{base}^{{{latex(b)}}}")
        return symbol(OPERATIONS[node.name].latex % tuple(map(latex, args)), "!" if node.value else "~")

    with sympy.core.parameters.distribute(False):  # 2(x - 3) shows the chain rule, and 2x - 6 hides it
        return latex(fold(tree, combine))


def _written(node: Node, parts: list[str]) -> str:
    if node.name == "number":
        digits, _, exponent = f"{node.value:.15g}".replace("inf", r"\infty").partition("e")
        return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits
    if not parts:
        return r"\pi" if node.name == "pi" else variable_latex(node.name)
    first, last = node.args[0].name, node.args[-1].name
    if node.name == "^" and first != "abs" and not _SIMPLE.fullmatch(parts[0]):
        parts[0] = _bracketed(parts[0])
    if node.name == "*" and first in _SUMS:
        parts[0] = _bracketed(parts[0])
    if node.name in {"*", "negative", *_SUMS} and (
        parts[-1].startswith("-") or (last in _SUMS and node.name != "+")
    ):
        parts[-1] = _bracketed(parts[-1])
    if node.name == "*" and (parts[1][0].isdigit() or parts[1].startswith(r"\frac")):
        parts[1] = rf"\cdot {parts[1]}"
    return OPERATIONS[node.name].latex % tuple(parts)


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)"
