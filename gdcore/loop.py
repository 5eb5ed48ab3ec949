"""Gradient descent itself. There is one loop, and it moves any number of runs at once."""

from collections.abc import Iterator
from dataclasses import dataclass

from gdcore.arrays import Array, Indices
from gdcore.method import Method
from gdcore.optimizers import State
from gdcore.problems.problem import Problem


@dataclass(slots=True)
class Update:
    """One step, about to be taken from `params`. The arrays are (runs, d)."""

    params: Array
    rows: Indices | None  # of the data; None means all of them
    gradient: Array
    direction: Array
    rate: Array
    state: State  # the optimizer's, once it has seen this gradient


def updates(problem: Problem, method: Method, params: Array, rates: Array) -> Iterator[Update]:
    """Yield each update, and last the one that would come next. `params` and `rates` are (runs, d)."""
    optimizer = method.optimizer
    state = optimizer.init(params)
    for rate, rows in zip(method.scheduled(rates), method.rows_to_use(problem.rows), strict=False):
        gradient = problem.gradient(params) if rows is None else problem.batch_gradient(params, rows)
        if method.clip:
            gradient = method.clipped(gradient)
        direction, state = optimizer.update(gradient, state, params)
        yield Update(params, rows, gradient, direction, rate, state)
        params = params - rate * direction
