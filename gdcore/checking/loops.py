"""Gradient descent as people write it: the right loop, and one with each known slip in it.

Each class changes one line of `Loop`. A slip may have several forms, which `forms` lists.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from gdcore.arrays import Array, Indices
from gdcore.method import Method
from gdcore.optimizers import Momentum, Nesterov, State
from gdcore.problems.least_squares import LeastSquares
from gdcore.problems.linear_model import LinearModel
from gdcore.problems.logistic import Logistic
from gdcore.problems.problem import Problem

#: Up to this many parameters, forms that single out one or two of them are tried too.
FEW = 5


class Loop:
    """The right loop. It moves a stack of runs (runs, d), and keeps what it must remember between steps."""

    #: Whether a step depends on earlier ones, even in plain descent.
    has_memory = False

    def __init__(
        self, problem: Problem, method: Method, start: Array, form: Any = None, factor: float = 1
    ) -> None:
        """`factor` multiplies the loss, as writing 1/2n for 1/n does."""
        self.problem, self.method, self.start, self.form, self.factor = problem, method, start, form, factor
        self.state = method.optimizer.init(start)
        #: Stands for the rounding errors in a gradient at these parameters.
        self.noise: Callable[[Array], Array | float] = lambda params: 0.0

    @classmethod
    def forms(cls, problem: Problem, method: Method, path: Array) -> Sequence[Any]:
        """The ways of writing it that could have made this path. None at all, if it cannot have."""
        return [None]

    def step(self, params: Array, rate: Array, rows: Indices | None) -> Array:
        params, self.state = self.moved(params, rate, self.gradient(params, rate, rows))
        return params

    def gradient(self, params: Array, rate: Array, rows: Indices | None) -> Array:
        true = self.problem.gradient(params) if rows is None else self.problem.batch_gradient(params, rows)
        return self.factor * (true + self.noise(params))

    def moved(self, params: Array, rate: Array, gradient: Array) -> tuple[Array, State]:
        if self.method.clip:
            gradient = self.method.clipped(gradient)
        direction, state = self.method.optimizer.update(gradient, self.state, params)
        return params - rate * direction, state


class LookingAhead(Loop):
    """No slip: Nesterov's method as textbooks write it, with the gradient taken where momentum is heading."""

    @classmethod
    def forms(cls, problem: Problem, method: Method, path: Array) -> Sequence[Any]:
        return [Momentum(method.optimizer.beta)] if isinstance(method.optimizer, Nesterov) else []

    def step(self, params: Array, rate: Array, rows: Indices | None) -> Array:
        ahead = params - rate * self.form.beta * self.state["velocity"]
        velocity, self.state = self.form.update(self.gradient(ahead, rate, rows), self.state, params)
        return np.asarray(params - rate * velocity)


class Uphill(Loop):
    """The form is the sign that each derivative is multiplied by."""

    @classmethod
    def forms(cls, problem: Problem, method: Method, path: Array) -> Sequence[Any]:
        last_only = np.append(np.ones(problem.size - 1), -1)
        return [-1, last_only, -last_only] if problem.size > 1 else [-1]

    def gradient(self, params: Array, rate: Array, rows: Indices | None) -> Array:
        return np.asarray(self.form * super().gradient(params, rate, rows))


class Swapped(Loop):
    """The form is the order that the derivatives are put in."""

    @classmethod
    def forms(cls, problem: Problem, method: Method, path: Array) -> Sequence[Any]:
        right = list(range(problem.size))
        orders = [right[::-1], right[-1:] + right[:-1], right[1:] + right[:1]]
        for i, j in combinations(right if problem.size <= FEW else [], 2):
            orders.append([{i: j, j: i}.get(index, index) for index in right])
        return [list(order) for order in dict.fromkeys(map(tuple, orders)) if list(order) != right]

    def gradient(self, params: Array, rate: Array, rows: Indices | None) -> Array:
        return np.asarray(super().gradient(params, rate, rows)[:, self.form])


class MissingX(Loop):
    """Without x, a weight's derivative is the intercept's. The form marks the weights that lack it."""

    @classmethod
    def forms(cls, problem: Problem, method: Method, path: Array) -> Sequence[Any]:
        if not (isinstance(problem, LinearModel) and problem.adds_intercept):
            return []
        each = np.eye(problem.size, dtype=bool)[:-1]
        return [each.any(axis=0), *(each if 2 < problem.size <= FEW else [])]

    def gradient(self, params: Array, rate: Array, rows: Indices | None) -> Array:
        true = super().gradient(params, rate, rows)
        penalty = self.factor * getattr(self.problem, "l2", 0) * params
        return np.where(self.form, true[:, -1:] + penalty, true)


class Sequential(Loop):
    """The form lists the groups of parameters in the order that they are updated."""

    @classmethod
    def forms(cls, problem: Problem, method: Method, path: Array) -> Sequence[Any]:
        *weights, last = range(problem.size)
        orders = [[weights, [last]], [[last], weights]] if weights else []
        if 2 < problem.size <= 4 * FEW:
            singly = [[index] for index in weights]
            orders += [[*singly, [last]], [[last], *singly]]
        return orders

    def gradient(self, params: Array, rate: Array, rows: Indices | None) -> Array:
        gradient, current = np.zeros_like(params), params.copy()
        for group in self.form:
            gradient[:, group] = super().gradient(current, rate, rows)[:, group]
            current[:, group] = self.moved(params, rate, gradient)[0][:, group]
        return gradient


class Broadcast(Loop):
    """Every prediction meets every y, in an n x n table of errors.

    Averaging that table leaves only the mean of y, or only the mean prediction, according to which way x lies
    along it. The form names which, and says whether the table's sum is divided by n alone.
    """

    @classmethod
    def forms(cls, problem: Problem, method: Method, path: Array) -> Sequence[Any]:
        if not (isinstance(problem, LeastSquares | Logistic) and problem.adds_intercept):
            return []
        return [(averaged, is_summed) for is_summed in (False, True) for averaged in ("y", "predictions")]

    def gradient(self, params: Array, rate: Array, rows: Indices | None) -> Array:
        problem, (averaged, is_summed) = self.problem, self.form
        assert isinstance(problem, LeastSquares | Logistic)
        x, y = (problem.x, problem.y) if rows is None else (problem.x[rows], problem.y[rows])
        if isinstance(problem, Logistic):
            predict, slope = problem.probability, 1.0
        else:
            predict, slope = problem.predict, 2 * problem.factor
        lost = -y if averaged == "y" else predict(params, x)
        gradient = super().gradient(params, rate, rows)
        gradient[:, :-1] -= self.factor * slope * (lost - lost.mean(axis=-1, keepdims=True)) @ x / len(y)
        return gradient * len(y) if is_summed else gradient


class Accumulating(Loop):
    """The form is the share of the old gradient that is left: all, or 1/n if the total is divided in place."""

    has_memory = True
    total: Array | float = 0.0

    @classmethod
    def forms(cls, problem: Problem, method: Method, path: Array) -> Sequence[Any]:
        return [1, 1 / (method.batch_size or problem.rows)] if problem.rows else [1]

    def gradient(self, params: Array, rate: Array, rows: Indices | None) -> Array:
        self.total = self.form * self.total + super().gradient(params, rate, rows)
        return np.asarray(self.total)


class Stale(Loop):
    has_memory = True
    first: Array | None = None

    def gradient(self, params: Array, rate: Array, rows: Indices | None) -> Array:
        if self.first is None:
            self.first = super().gradient(params, rate, rows)
        return self.first


class Rounded(Loop):
    """The form is how fractions are lost, and marks the parameters that lose them."""

    @classmethod
    def forms(cls, problem: Problem, method: Method, path: Array) -> Sequence[Any]:
        whole = (path % 1 == 0).all(axis=0)
        if not whole.all():  # beside fractions, a column of zeros is only a small number, printed
            whole &= path.any(axis=0)
        return [(np.trunc, whole), (np.round, whole), (np.floor, whole)] if whole.any() else []

    def step(self, params: Array, rate: Array, rows: Indices | None) -> Array:
        to_integer, whole = self.form
        params = super().step(np.where(whole, params.round(), params), rate, rows)
        return np.where(whole, to_integer(params), params)
