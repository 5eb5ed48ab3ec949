"""A loss typed as text: tokens -> tree -> derivatives -> numpy calls. The text is never run as code."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Indices, read_only
from gdcore.errors import InputError
from gdcore.lazy import lazy
from gdcore.problems.formula import typeset
from gdcore.problems.formula.calculus import degree, derivative
from gdcore.problems.formula.parser import parse
from gdcore.problems.formula.program import Program
from gdcore.problems.formula.tree import Node, fold
from gdcore.problems.formula.variables import variable_latex
from gdcore.problems.problem import Problem
from gdcore.problems.quadratic import Quadratic


class Formula(Problem):
    """A formula in one or two variables. Outside its domain the loss and the gradient are not finite.

    `variables` fixes their names. `size` fixes only their number: with 2, a formula in x alone is one in x and y.
    """

    def __init__(self, text: str, variables: Sequence[str] | None = None, *, size: int | None = None) -> None:
        names = tuple(parse(name, size=1)[0].name for name in variables or ())
        if size not in (None, 1, 2) or len(set(names)) < len(names):
            raise InputError("A formula has one variable, or two different ones.")
        self.text = text
        self._tree, self.variables = parse(text, names, size or (1 if len(names) == 1 else None))
        if self._tree.value is not None:
            raise InputError("The formula has no variable, so it has no slope. Use x, or x and y.")
        self.size = len(self.variables)
        self._derivatives = [derivative(self._tree, name) for name in self.variables]
        self._loss = Program([self._tree], self.variables)
        self._gradient = Program(self._derivatives, self.variables)
        self._has_gaps = fold(self._tree, _has_gaps)
        if degree(self._tree) == 2 and (quadratic := self._as_quadratic()):
            self.quadratic, self.minimum = quadratic, read_only(quadratic.minimum)
            self.stability_limit = quadratic.stability_limit

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Formula, (self.text, self.variables)

    @lazy
    def latex(self) -> str:
        return typeset.as_typed(self._tree)

    @property
    def variables_latex(self) -> tuple[str, ...]:
        return tuple(map(variable_latex, self.variables))

    @lazy
    def gradient_latex(self) -> tuple[str, ...]:
        return tuple(typeset.tidied(first) for first in self._derivatives)

    @np.errstate(all="ignore")
    def loss(self, params: ArrayLike) -> Array:
        return self._loss(self.checked(params))[..., 0]

    @np.errstate(all="ignore")
    def gradient(self, params: ArrayLike) -> Array:
        gradient = self._gradient(self.checked(params))
        # 1/x has a value below zero, but it is not the slope of ln(x) there.
        return gradient + 0 * self.loss(params)[..., None] if self._has_gaps else gradient

    @np.errstate(all="ignore")
    def hessian_at(self, params: Array, rows: Indices | None = None) -> Array:
        return self._hessian(params).reshape(*params.shape, self.size)

    def effort(self, runs: int) -> int:
        return self._gradient.effort(runs) + self._has_gaps * self._loss.effort(runs)

    def is_undefined(self, params: Array) -> bool:
        try:
            with np.errstate(all="ignore", over="raise"):
                return not (
                    np.isfinite(self._loss(params)).all() and np.isfinite(self._gradient(params)).all()
                )
        except FloatingPointError:
            return False

    @lazy
    def _hessian(self) -> Program:
        second = [derivative(first, name) for first in self._derivatives for name in self.variables]
        return Program(second, self.variables)

    def _as_quadratic(self) -> Quadratic | None:
        origin = np.zeros(self.size)
        return Quadratic.from_hessian(self.hessian_at(origin), self.gradient(origin))


def _has_gaps(node: Node, below: list[bool]) -> bool:
    """Whether there is a stretch on which the formula has no value."""
    root = node.name == "^" and (node.args[1].value is None or not node.args[1].value.is_integer())
    return any(below) or root or node.name in {"ln", "log2", "log10", "sqrt", "asin", "acos"}
