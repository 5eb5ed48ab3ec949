"""Exact derivatives of a tree, by the chain rule."""

import math
from functools import cache

from gdcore.problems.formula.parser import parse
from gdcore.problems.formula.tree import OPERATIONS, Node, apply, fold, number


def derivative(tree: Node, variable: str) -> Node:
    """Shares its parts with `tree`, so it is never more than a few times as large."""

    def chain_rule(node: Node, inner: list[Node]) -> Node:
        total = number(float(node.name == variable))
        for index, slope in enumerate(inner):
            total = _plain("+", total, _plain("*", _outer_slope(node, index), slope))
        return total

    return fold(tree, chain_rule)


def degree(tree: Node) -> float:
    """The degree as a polynomial, going by how it is written. Infinite if it is not written as one."""

    def combine(node: Node, degrees: list[float]) -> float:
        if not node.args or node.value is not None:
            return float(node.value is None)
        last = node.args[-1].value
        if node.name in {"+", "-", "negative"} or (node.name == "/" and last):
            return max(degrees)
        if node.name == "^" and last and last > 0 and last.is_integer():
            return degrees[0] * last
        return sum(degrees) if node.name == "*" else math.inf

    return fold(tree, combine)


@cache
def _rule(name: str, index: int) -> Node:
    return parse(OPERATIONS[name].slopes[index])[0]


def _outer_slope(node: Node, index: int) -> Node:
    given = dict(zip("xy", node.args, strict=False))
    return fold(
        _rule(node.name, index),
        lambda part, args: _plain(part.name, *args) if args else given.get(part.name, part),
    )


def _plain(name: str, *args: Node) -> Node:
    """`apply`, without the zeros and ones that the chain rule leaves, and with numbers gathered in front."""
    first, last = args[0], args[-1]
    if name == "negative":
        return _plain("*", number(-1.0), first)
    if name in {"+", "-", "*"} and first.name == last.name == "number":
        return number(apply(name, *args).value or 0.0)
    if (name, last.value) in {("+", 0), ("-", 0), ("*", 1), ("/", 1), ("^", 1)}:
        return first
    if (name, first.value) in {("+", 0), ("*", 1)}:
        return last
    if (name, last.value) == ("^", 0):
        return number(1.0)
    if name == "*":
        if first.value == 0 or last.value == 0:
            return number(0.0)
        if last.name == "number":
            return _plain("*", last, first)
        if _is_scaled(first):
            return _plain("*", first.args[0], _plain("*", first.args[1], last))
        if _is_scaled(last) and first.name == "number":
            return _plain("*", _plain("*", first, last.args[0]), last.args[1])
        if _is_scaled(last):
            return _plain("*", last.args[0], _plain("*", first, last.args[1]))
    return apply(name, *args)


def _is_scaled(node: Node) -> bool:
    return node.name == "*" and node.args[0].name == "number"
