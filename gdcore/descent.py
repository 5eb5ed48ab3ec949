"""Asking for runs: checking the request, calling the loop, and sharing out what it returns."""

from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdcore.batches import Batches
from gdcore.errors import InputError, check_whole
from gdcore.hearing import Hearing
from gdcore.loop import Method, advance
from gdcore.optimizers import Optimizer, Plain
from gdcore.problem import Array, Indices, Problem, finite
from gdcore.run import Run
from gdcore.schedules import Constant, Schedule
from gdcore.seeds import MAX_SEED as MAX_SEED

MAX_STEPS = 100_000
MAX_RUNS = 10_000
MAX_UPDATES = 200_000_000  # runs x steps x parameters: bounds the time
MAX_RECORDED = 30_000_000  # runs x kept steps x parameters: bounds the memory
DETAILS_WEIGHT = 30  # `record` holds about this many numbers for each one of the path
MAX_ROWS_SEEN = 20_000_000  # steps x batch size: bounds the time spent fetching rows
MAX_BATCH_WORK = 1_000_000_000  # steps x batch size x runs x parameters
MAX_EFFORT = 2_000_000_000  # steps x `Problem.effort`: about two seconds


def descend(problem: Problem, start: ArrayLike, rate: float, steps: int, **options: Any) -> Run:
    """Repeat params <- params - rate * gradient. Takes the same options as `sweep`."""
    return sweep(problem, start, [rate], steps, **options)[0]


@np.errstate(all="ignore")  # overflow is a result here, and the verdict reports it
def sweep(
    problem: Problem,
    start: ArrayLike,
    rates: ArrayLike,
    steps: int,
    *,
    optimizer: Optimizer | None = None,
    schedule: Schedule | None = None,
    clip: float | None = None,
    batch_size: int | None = None,
    shuffle: bool = True,
    seed: int = 0,
    keep: ArrayLike | None = None,
    record: bool = False,
) -> list[Run]:
    """One run per rate, from one `start` (d,) or from one each (runs, d). All see the same batches.

    `clip` is the greatest length that a gradient may have. `keep` lists the steps to record, and defaults
    to all; the first and the last are always kept. `record` fills each run's `details`.
    """
    rates = _checked_rates(rates)
    params = checked_starts(problem, start, len(rates))
    kept = _kept_steps(steps, keep, params.size, record)
    effort = int(steps) * problem.effort(len(rates))
    _check_work(
        "take about {:,} operations", effort, MAX_EFFORT, "rows, fewer runs" if problem.rows else "runs"
    )
    batches = _checked_batches(problem, batch_size, shuffle, seed, steps, params.size)
    method = _checked_method(steps, optimizer or Plain(), schedule or Constant(), clip, batches)

    watched = problem.watched(steps)
    noted = np.union1d(kept, watched) if len(watched) else kept
    _check_work("record {:,} numbers", len(noted) * params.size, MAX_RECORDED, "runs")
    trace = advance(problem, method, rates, params, noted, record=record)
    path, details, sightings = trace.path, trace.details, trace.path[noted.searchsorted(watched)]
    if len(noted) > len(kept):
        shown = np.isin(noted, kept)
        path, details = path[shown], {name: values[shown[: len(values)]] for name, values in details.items()}
    losses = problem.loss(path)
    if record and problem.rows:
        seen = (batches or Batches(problem.rows, problem.rows)).rows_seen(kept).astype(float)
        details = {"batch_loss": losses, "rows_seen": np.broadcast_to(seen[:, None], losses.shape)} | details

    ends = np.logical_and.accumulate(np.isfinite(losses + path @ np.zeros(problem.size))).sum(axis=0)
    bowl = problem.bowl if method.is_plain else None
    forecasts = bowl.steps_needed(path[0], rates).tolist() if bowl else [None] * len(rates)
    hearing = None if bowl else Hearing(problem, method, rates, trace)
    return [
        Run(
            *(problem, rate, steps, kept[:end], path[:end, i], losses[:end, i], forecast),
            method=method,
            details={name: values[:end, i] for name, values in details.items()},
            watched=sightings[:, i],
            _heard=partial(hearing.verdict, i) if hearing else None,
        )
        for i, (rate, end, forecast) in enumerate(zip(rates.tolist(), ends.tolist(), forecasts, strict=True))
    ]


def most_steps(problem: Problem, runs: int = 1) -> int:
    """The most steps that the problem's own effort allows a sweep of so many runs."""
    return min(MAX_STEPS, MAX_EFFORT // max(1, problem.effort(runs)))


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


def checked_starts(problem: Problem, values: ArrayLike, runs: int) -> Array:
    start = finite(values, "The start")
    if start.shape not in {(problem.size,), (runs, problem.size)}:
        raise InputError(f"The start needs one number for each of the {problem.size} parameters.")
    if not np.isfinite(problem.loss(start)).all():
        raise InputError("The loss is not a finite number at the start. Start somewhere else.")
    return np.broadcast_to(start, (runs, problem.size)).copy()


def _kept_steps(steps: int, keep: ArrayLike | None, numbers: int, record: bool) -> Indices:
    check_whole("Steps", steps, 1, MAX_STEPS)
    kept = np.arange(steps + 1) if keep is None else np.union1d(np.clip(keep, 0, steps), [0, steps])
    _check_work("update {:,} numbers", steps * numbers, MAX_UPDATES, "runs")
    recorded = len(kept) * numbers * (DETAILS_WEIGHT if record else 1)
    _check_work("record {:,} numbers", recorded, MAX_RECORDED, "runs")
    return np.unique(kept.astype(np.intp)) if keep is not None else kept


def _checked_batches(
    problem: Problem, size: int | None, shuffle: bool, seed: int, steps: int, numbers: int
) -> Batches | None:
    check_whole("The seed", seed, 0, MAX_SEED)
    if size is None:
        return None
    if not problem.rows:
        raise InputError("Batches are rows of data, and this problem has none. Leave the batch size out.")
    check_whole("The batch size", size, 1, MAX_ROWS_SEEN)
    if size >= problem.rows:
        return None
    _check_work("read {:,} rows", int(steps) * int(size), MAX_ROWS_SEEN, "rows in a batch")
    _check_work("take {:,} multiplications", int(steps) * int(size) * numbers, MAX_BATCH_WORK, "runs")
    return Batches(problem.rows, int(size), shuffle, seed)


def _checked_method(
    steps: int, optimizer: Optimizer, schedule: Schedule, clip: float | None, batches: Batches | None
) -> Method:
    if not isinstance(optimizer, Optimizer):
        raise InputError("The optimizer must be one from gdcore.optimizers, such as Momentum(beta=0.9).")
    if not isinstance(schedule, Schedule):
        raise InputError("The schedule must be one from gdcore.schedules, such as Cosine(warmup=10).")
    if clip is not None and not (isinstance(clip, Real) and 0 < clip < np.inf):
        raise InputError(f"The length to clip gradients to must be greater than zero, not {clip}.")
    return Method(steps, optimizer, schedule, clip, batches)


def _check_work(doing: str, amount: int, limit: int, culprit: str) -> None:
    if amount > limit:
        raise InputError(
            f"This would {doing.format(amount)}, and the limit is {limit:,}. "
            f"Ask for fewer {culprit} or fewer steps."
        )
