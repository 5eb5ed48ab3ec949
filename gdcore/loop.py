"""Gradient descent itself. There is one loop, and it moves any number of runs at once."""

from collections.abc import Iterator
from dataclasses import dataclass

from gdcore.arrays import Array
from gdcore.method import Method
from gdcore.optimizers import State
from gdcore.problems.problem import Problem
from gdcore.searches import Line, Trials


@dataclass(slots=True)
class Update:
    """One step, about to be taken from `params`. The arrays are (runs, d)."""

    params: Array
    seen: Problem  # the problem itself, or what a batch or noise makes of it
    gradient: Array
    clipped: Array  # which is what the optimizer is given
    direction: Array
    rate: Array  # (runs, 1) if a line search chose it
    state: State  # the optimizer's, once it has seen this gradient
    trials: Trials | None  # the line search's


def updates(problem: Problem, method: Method, params: Array, rates: Array) -> Iterator[Update]:
    """Yield each update, and last the one that would come next. `params` and `rates` are (runs, d)."""
    optimizer, search, trials = method.optimizer, method.search, None
    state = optimizer.init(params)
    for rate, seen in zip(method.scheduled(rates), method.as_seen(problem), strict=False):
        gradient = seen.gradient(params)
        clipped = method.clipped(gradient) if method.clip else gradient
        if optimizer.needs_hessian:
            state = state | {"hessian": seen.hessian_at(params)}
        direction, state = optimizer.update(clipped, state, params)
        if search:
            trials = search.along(Line(seen, params, gradient, direction), rate[:, 0])
            rate = trials.chosen[:, None]
        yield Update(params, seen, gradient, clipped, direction, rate, state, trials)
        params = params - rate * direction
