"""The descent loop. There is one, and it moves any number of runs at once."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdcore.errors import InputError
from gdcore.problem import Array, Indices, Problem, finite
from gdcore.run import Run

MAX_STEPS = 100_000
MAX_RUNS = 10_000
MAX_UPDATES = 200_000_000  # runs x steps x parameters: bounds the time
MAX_RECORDED = 30_000_000  # runs x kept steps x parameters: bounds the memory


def descend(problem: Problem, start: ArrayLike, rate: float, steps: int, **options: Any) -> Run:
    """Repeat params <- params - rate * gradient. Takes the same options as `sweep`."""
    return sweep(problem, start, [rate], steps, **options)[0]


@np.errstate(all="ignore")  # overflow is a result here, and the verdict reports it
def sweep(
    problem: Problem, start: ArrayLike, rates: ArrayLike, steps: int, *, keep: ArrayLike | None = None
) -> list[Run]:
    """One run per rate, from one `start` (d,) or from one each (runs, d).

    `keep` lists the steps to record, and defaults to all. The first and the last are always kept.
    """
    rates = _checked_rates(rates)
    params = _checked_starts(problem, start, len(rates))
    kept = _kept_steps(steps, keep, params.size)

    path = np.full((len(kept), *params.shape), np.nan)
    path[0] = params
    step_sizes = np.repeat(rates[:, None], problem.size, axis=1)  # same shape: quicker than broadcasting
    row, due = 1, kept.tolist()
    for step in range(1, steps + 1):
        params = params - step_sizes * problem.gradient(params)
        if step == due[row]:
            path[row] = params
            row += 1
        if step % 256 == 0 and not np.isfinite(params).any():
            break

    losses = problem.loss(path)
    alive = np.logical_and.accumulate(np.isfinite(losses + path @ np.zeros(problem.size)))
    forecasts = problem.bowl.steps_needed(path[0], rates).tolist() if problem.bowl else [None] * len(rates)
    return [
        Run(problem, rate, steps, kept[:end], path[:end, i], losses[:end, i], forecasts[i])
        for i, (rate, end) in enumerate(zip(rates.tolist(), alive.sum(axis=0), strict=True))
    ]


def thinned(steps: int, most: int) -> Indices:
    """About `most` steps to show of a long run: all the early ones, then neighbours in pairs, and the last.

    Every pair starts on an even step. An even stride would hide a zigzag, and this keeps it.
    """
    if steps < most:
        return np.arange(steps + 1)
    early = most // 4
    evens = np.geomspace(early, steps - 1, (most - early) // 2).astype(np.intp) // 2 * 2
    return np.unique(np.concatenate([np.arange(early), evens, evens + 1, [steps - 1, steps]]))


def _checked_rates(values: ArrayLike) -> Array:
    rates = finite(values, "The list of rates")
    if rates.ndim != 1 or not 1 <= len(rates) <= MAX_RUNS:
        raise InputError(f"A sweep takes a list of between 1 and {MAX_RUNS:,} rates.")
    if rates.min() <= 0:
        raise InputError(f"A learning rate must be greater than zero, not {rates.min():g}.")
    return rates


def _checked_starts(problem: Problem, values: ArrayLike, runs: int) -> Array:
    start = finite(values, "The start")
    if start.shape not in {(problem.size,), (runs, problem.size)}:
        raise InputError(f"The start needs one number for each of the {problem.size} parameters.")
    if not np.isfinite(problem.loss(start)).all():
        raise InputError("The loss is not a finite number at the start. Start somewhere else.")
    return np.broadcast_to(start, (runs, problem.size)).copy()


def _kept_steps(steps: int, keep: ArrayLike | None, numbers: int) -> Indices:
    if not isinstance(steps, Integral) or not 1 <= steps <= MAX_STEPS:
        raise InputError(f"Steps must be a whole number between 1 and {MAX_STEPS:,}, not {steps}.")
    kept = np.arange(steps + 1) if keep is None else np.union1d(np.clip(keep, 0, steps), [0, steps])
    for size, limit, verb in ((steps, MAX_UPDATES, "update"), (len(kept), MAX_RECORDED, "record")):
        if size * numbers > limit:
            raise InputError(
                f"This would {verb} {size * numbers:,} numbers, and the limit is {limit:,}. "
                "Ask for fewer runs or fewer steps."
            )
    return kept.astype(np.intp)
