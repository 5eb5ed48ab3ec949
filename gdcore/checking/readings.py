"""The harmless ways in which a history may differ from what `check` was told, each with a remark to say so."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdcore.checking.history import History
from gdcore.method import Method
from gdcore.optimizers import Momentum
from gdcore.problems.linear_model import LinearModel
from gdcore.problems.problem import Problem
from gdcore.recording import record
from gdcore.sweeps import MAX_STEPS, Sweep

#: The furthest apart that unnumbered rows are looked for, and the spacings tried when the rate is unknown too.
MOST_STRIDE, USUAL_STRIDES = 1000, (10, 100, 1000)
#: That search is given about half a second, and replays a stride that comes within this share of the first move.
STRIDE_EFFORT, CLOSE = 500_000_000, 0.01
#: The rounding of a number that could have been anything.
UNKNOWN = 1e100


class Reading(NamedTuple):
    method: Method
    history: History
    remarks: tuple[str, ...] = ()  # codes, which `words.REMARKS` spells out

    def but(self, remark: str, history: History | None = None) -> "Reading":
        history = history or self.history
        method = self.method
        if method.steps < history.steps[-1]:
            method = replace(method, steps=int(history.steps[-1]))
        return Reading(method, history, (*self.remarks, remark))


def conventions(method: Method) -> list[float]:
    """What a right loop's gradient may be multiplied by: 1/2n for 1/n or the reverse, and averaged momentum."""
    factors = [1, 0.5, 2]
    if isinstance(method.optimizer, Momentum) and method.optimizer.beta:
        factors += [factor * (1 - method.optimizer.beta) for factor in factors]
    return list(dict.fromkeys(factors))


def layouts(problem: Problem, method: Method, history: History) -> Iterator[Reading]:
    """The order of the columns, and of the rows in the batches."""
    given = [Reading(method, history)]
    if method.batch_size and method.shuffle:
        given.append(Reading(replace(method, shuffle=False), history, ("in_order",)))
    yield from given
    if isinstance(problem, LinearModel) and problem.adds_intercept:
        order = np.roll(np.arange(problem.size), -1)
        yield from (reading.but("intercept_first", history.columns(order)) for reading in given)


def beginnings(reading: Reading, *, has_memory: bool) -> Iterator[Reading]:
    """The first row may be the start, or may come after it. Only a loop with memory can tell the difference."""
    history = reading.history
    if history.steps[0]:
        yield reading.but("from_zero", history.from_zero())
    yield reading
    if has_memory or not reading.method.is_plain:
        longer = reading._replace(method=replace(reading.method, steps=reading.method.steps + 1))
        later = longer.but("no_start", history.renumbered(history.steps + 1))
        yield later.but("from_zero", later.history.from_zero())
        yield later


def miscounts(reading: Reading) -> Iterator[Reading]:
    """A loop that prints after its update calls step 101 "iteration 100", but not so its start or its end."""
    history, steps = reading.history, reading.history.steps
    if not history.is_thinned:
        return
    rows = np.arange(len(steps))
    for late in (rows > 0, rows < rows[-1], (rows > 0) & (rows < rows[-1])):
        if late.any() and (np.diff(steps + late) > 0).all():
            yield reading.but("miscounted", history.renumbered(steps + late))


def overwritten(reading: Reading) -> Iterator[Reading]:
    """If a column never changes, only its last row may be true. Its start is then the first row, or zero."""
    history = reading.history
    params, rounding = history.params.copy(), history.rounding.copy()
    if len(params) < 3 or not (frozen := (params[1:] == params[-1]).all(axis=0)).any():
        return
    rounding[1:-1, frozen] = UNKNOWN
    params[0, params[0] == params[-1]] = 0
    history = replace(history, params=params, rounding=rounding)
    yield reading._replace(history=history)
    yield reading.but(
        "no_start",
        replace(history, rounding=np.vstack([rounding[1], rounding[1:]]))
        .renumbered(history.steps + 1)
        .from_zero(),
    )


def strides(reading: Reading, problem: Problem, rate: float | None) -> Iterator[Reading]:
    """Rows that were not numbered may be an epoch apart, or any number of steps."""
    history, method = reading.history, reading.method
    if history.is_thinned or history.steps[0]:
        return
    if method.batch_size:
        likely: Sequence[int] = [method.batches(problem.rows).per_epoch]
    elif rate and method.is_steady:
        likely = _steps_to_second_row(reading, problem, rate)
    else:
        likely = USUAL_STRIDES if method.is_plain else []
    for stride in likely:
        if 1 < stride < MAX_STEPS / len(history.steps):
            yield reading.but("stride", history.renumbered(history.steps * stride))
            if not method.is_plain:  # recorded at the end of each stretch, and so without the start
                yield reading.but("stride", history.renumbered((history.steps + 1) * stride))


def _steps_to_second_row(reading: Reading, problem: Problem, rate: float) -> list[int]:
    """For each convention under which the right loop passes close to the second row, the step at which it does."""
    (first, second), rounding = reading.history.params[:2], reading.history.rounding[:2].max()
    rates = rate * np.array(conventions(reading.method))
    most = min(MOST_STRIDE, max(1, STRIDE_EFFORT // max(1, problem.effort(len(rates)))))
    runs = Sweep(problem, np.tile(first, (len(rates), 1)), rates, replace(reading.method, steps=most))
    misses = np.nan_to_num(np.abs(record(runs, np.arange(most + 1)).params - second).max(axis=2), nan=np.inf)
    is_close = misses.min(axis=0) <= CLOSE * np.abs(second - first).max() + 2 * rounding
    return list(dict.fromkeys(misses.argmin(axis=0)[is_close].tolist()))
