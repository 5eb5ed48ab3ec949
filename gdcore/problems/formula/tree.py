"""A formula as a tree, and the table of everything that one may contain."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

T = TypeVar("T")


class Operation(NamedTuple):
    compute: Callable[..., Any]
    latex: str
    #: The derivative by each argument, as a formula that calls the arguments x and y.
    slopes: tuple[str, ...]


OPERATORS = {
    "+": Operation(np.add, "%s + %s", ("1", "1")),
    "-": Operation(np.subtract, "%s - %s", ("1", "-1")),
    "*": Operation(np.multiply, "%s %s", ("y", "x")),
    "/": Operation(np.divide, r"\frac{%s}{%s}", ("1/y", "-x/y^2")),
    "^": Operation(np.power, "%s^{%s}", ("y x^(y - 1)", "x^y ln(x)")),
    "negative": Operation(np.negative, "-%s", ("-1",)),
}
FUNCTIONS = {
    "sqrt": Operation(np.sqrt, r"\sqrt{%s}", ("1/(2 sqrt(x))",)),
    "cbrt": Operation(np.cbrt, r"\sqrt[3]{%s}", ("1/(3 cbrt(x)^2)",)),
    "abs": Operation(np.abs, r"\left|%s\right|", ("sign(x)",)),
    "sign": Operation(np.sign, r"\operatorname{sign}\left(%s\right)", ("0",)),
    "exp": Operation(np.exp, "e^{%s}", ("exp(x)",)),
    "ln": Operation(np.log, r"\ln\left(%s\right)", ("1/x",)),
    "log2": Operation(np.log2, r"\log_{2}\left(%s\right)", ("1/(x ln(2))",)),
    "log10": Operation(np.log10, r"\log_{10}\left(%s\right)", ("1/(x ln(10))",)),
    "sin": Operation(np.sin, r"\sin\left(%s\right)", ("cos(x)",)),
    "cos": Operation(np.cos, r"\cos\left(%s\right)", ("-sin(x)",)),
    "tan": Operation(np.tan, r"\tan\left(%s\right)", ("1/cos(x)^2",)),
    "asin": Operation(np.arcsin, r"\arcsin\left(%s\right)", ("1/sqrt(1 - x^2)",)),
    "acos": Operation(np.arccos, r"\arccos\left(%s\right)", ("-1/sqrt(1 - x^2)",)),
    "atan": Operation(np.arctan, r"\arctan\left(%s\right)", ("1/(1 + x^2)",)),
    "sinh": Operation(np.sinh, r"\sinh\left(%s\right)", ("cosh(x)",)),
    "cosh": Operation(np.cosh, r"\cosh\left(%s\right)", ("sinh(x)",)),
    "tanh": Operation(np.tanh, r"\tanh\left(%s\right)", ("1/cosh(x)^2",)),
    "sigmoid": Operation(
        lambda x: 1 / (1 + np.exp(-x)), r"\sigma\left(%s\right)", ("sigmoid(x) sigmoid(-x)",)
    ),
    "relu": Operation(lambda x: np.maximum(x, 0), r"\operatorname{relu}\left(%s\right)", ("sign(relu(x))",)),
    "max": Operation(np.maximum, r"\max\left(%s, %s\right)", ("(1 + sign(x - y))/2", "(1 - sign(x - y))/2")),
    "min": Operation(np.minimum, r"\min\left(%s, %s\right)", ("(1 - sign(x - y))/2", "(1 + sign(x - y))/2")),
}
OPERATIONS = OPERATORS | FUNCTIONS
CONSTANTS = {"pi": np.pi, "e": np.e}


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """`name` is an operation, a variable, a constant or "number". Without variables it has a `value`."""

    name: str
    args: tuple["Node", ...] = ()
    value: float | None = None


def number(value: float) -> Node:
    return Node("number", value=value)


@np.errstate(all="ignore")
def apply(name: str, *args: Node) -> Node:
    """Constant parts are worked out at once and as floats, so that 9^9^9^9 is merely infinite."""
    values = [arg.value for arg in args]
    return Node(name, args, None if None in values else float(OPERATIONS[name].compute(*values)))


def fold(root: Node, combine: Callable[[Node, list[T]], T]) -> T:
    """Work up from the leaves: `combine` gets each node once, with the results for its arguments.

    Not recursive, since a long sum is a deep tree.
    """
    results: dict[Node, T] = {}
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if missing := [arg for arg in node.args if arg not in results]:
            waiting += [node, *missing]
        elif node not in results:
            results[node] = combine(node, [results[arg] for arg in node.args])
    return results[root]
