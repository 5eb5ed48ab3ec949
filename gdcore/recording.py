"""Running the loop, and keeping some of what it yields. Overflow is a result here, and not an error."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field
from itertools import compress
from typing import Any

import numpy as np

from gdcore.arrays import Array, Indices
from gdcore.lazy import lazy
from gdcore.loop import Update, updates
from gdcore.searches import Trials
from gdcore.sweeps import Sweep

#: Details hold about this many numbers for each number of the path.
DETAILS_WEIGHT = 30
#: Details hold this many of a line search's trials at each step: the last ones.
KEPT_TRIALS = 12
#: Where every step of a sweep is needed, it is run in groups of about this many numbers, to bound the memory.
GROUP = 2_000_000
#: Is told each sweep's effort before it runs. A server uses this to make slow work wait, or to drop it by raising.
before_work: ContextVar[Callable[[int], None]] = ContextVar("before_work", default=lambda effort: None)
#: If set, is told the step and the number of steps each time that about REPORT_EVERY of effort has been spent.
progress: ContextVar[Callable[[int, int], None] | None] = ContextVar("progress", default=None)
REPORT_EVERY = 10_000_000


@dataclass(frozen=True, eq=False)
class Paths:
    """Where a sweep's runs were at some of its steps, the first and the last included. Any loop may supply them."""

    sweep: Sweep
    steps: Indices  # (rows,)
    params: Array  # (rows, runs, d)
    #: With a line search, (rows, runs): how many "trials" it made from each row, and whether that way was "uphill".
    searched: dict[str, Array] = field(default_factory=dict)

    @lazy
    @np.errstate(all="ignore")
    def losses(self) -> Array:
        """(rows, runs)."""
        return self.sweep.problem.loss(self.params)

    @lazy
    @np.errstate(all="ignore")
    def finite_rows(self) -> list[int]:
        """For each run, how many rows come before the first whose parameters or loss are not finite."""
        finite = np.isfinite(self.losses)
        if not np.isfinite(self.params[-1]).all():  # parameters that overflow stay so
            finite &= np.isfinite(self.params).all(axis=-1)
        counts: list[int] = np.where(finite.all(axis=0), len(finite), finite.argmin(axis=0)).tolist()
        return counts

    @lazy
    def end_distances(self) -> Array:
        """(2, runs): on a quadratic, each run's distance from the minimum at its first and last finite rows."""
        assert self.sweep.problem.quadratic
        last = self.params[np.subtract(self.finite_rows, 1), np.arange(len(self.finite_rows))]
        return self.sweep.problem.quadratic.distance([self.params[0], last])

    def part(self, runs: slice) -> "Paths":
        sweep = self.sweep.part(runs)
        if len(sweep.rates) == len(self.sweep.rates):
            return self
        searched = {name: values[:, runs] for name, values in self.searched.items()}
        return Paths(sweep, self.steps, self.params[:, runs], searched)

    def at(self, steps: Indices) -> "Paths":
        if len(steps) == len(self.steps):
            return self
        rows = self.steps.searchsorted(steps)
        searched = {name: values[rows] for name, values in self.searched.items()}
        return Paths(self.sweep, steps, self.params[rows], searched)


@np.errstate(all="ignore")
def record(sweep: Sweep, steps: Indices) -> Paths:
    sweep.check_work(len(steps) * sweep.starts.size)
    before_work.get()(sweep.effort)
    params = np.empty((len(steps), *sweep.starts.shape))
    searched = {name: np.empty(params.shape[:2]) for name in ("trials", "uphill") if sweep.method.search}
    for row, update in enumerate(compress(_updates(sweep), _wanted(steps))):
        params[row] = update.params
        if update.trials:
            searched["trials"][row], searched["uphill"][row] = update.trials.counts, update.trials.uphill
    return Paths(sweep, steps, params, searched)


@np.errstate(all="ignore")
def record_details(sweep: Sweep, steps: Indices) -> tuple[Paths, dict[str, Array]]:
    """The paths, and the numbers in the update from each of these steps, as arrays that begin (rows, runs)."""
    problem, method = sweep.problem, sweep.method
    matrices = 2 * problem.size * method.optimizer.uses_curvature
    sweep.check_work(len(steps) * sweep.starts.size * (DETAILS_WEIGHT + matrices))
    before_work.get()(sweep.effort)
    earlier = first_state = method.optimizer.init(sweep.starts)
    settings, notes, trials_so_far = asdict(method.optimizer), [], np.zeros(len(sweep.rates))
    for is_wanted, update in zip(_wanted(steps), _updates(sweep), strict=False):
        if is_wanted:
            note = _note(update) | settings | {f"{name}_before": earlier[name] for name in first_state}
            if method.batch_size:
                note["batch_loss"] = update.seen.loss(update.params)
            notes.append(note | {"trials_before": trials_so_far} if update.trials else note)
        earlier = update.state
        if update.trials:
            trials_so_far = trials_so_far + update.trials.counts

    details = {name: np.array([note[name] for note in notes], dtype=float) for name in notes[0]}
    searched = {name: details[name] for name in ("trials", "uphill") if method.search}
    paths = Paths(sweep, steps, details["before"], searched)
    trials = details.pop("trials_before", np.zeros(paths.params.shape[:2]))
    details["gradient_evaluations"], details["loss_evaluations"] = sweep.evaluations(steps[:, None], trials)
    if problem.rows:
        details.setdefault("batch_loss", paths.losses)
        details["rows_seen"] = method.batches(problem.rows).rows_seen(steps).astype(float)
    return paths, {
        name: np.repeat(values[:, None], len(sweep.rates), axis=1) if values.ndim == 1 else values
        for name, values in details.items()
    }


def _note(update: Update) -> dict[str, Any]:
    move = -update.rate * update.direction
    note = update.state | {
        "before": update.params,
        "unclipped": update.gradient,
        "gradient": update.clipped,
        "direction": update.direction,
        "rate": update.rate[:, 0],
        "effective_rate": update.rate / update.state.get("divisor", np.ones_like(move)),
        "move": move,
        "after": update.params + move,
    }
    if trials := update.trials:
        note |= {"trials": trials.counts, "uphill": trials.uphill, "tried": _last_tried(trials)}
    return note


def _last_tried(trials: Trials) -> Array:
    """(runs, KEPT_TRIALS), with NaN in front if there were fewer."""
    padded = np.hstack([np.full((len(trials.counts), KEPT_TRIALS), np.nan), trials.tried])
    return np.take_along_axis(padded, trials.counts[:, None] + np.arange(KEPT_TRIALS), axis=1)


def group_size(sweep: Sweep, rows: int) -> int:
    """How many of the runs to record at a time, keeping so many rows of each."""
    return max(1, GROUP // (rows * sweep.problem.size))


def thinned(steps: int, most: int) -> Indices:
    """About `most` steps to show of a long run: all the early ones, then neighbours in pairs, and the last.

    Every pair starts on an even step. An even stride would hide a zigzag, and this keeps it.
    """
    if steps < most:
        return np.arange(steps + 1)
    early = most // 4
    evens = np.geomspace(early, steps - 1, (most - early) // 2).astype(np.intp) // 2 * 2
    return np.unique(np.concatenate([np.arange(early), evens, evens + 1, [steps - 1, steps]]))


def _updates(sweep: Sweep) -> Iterator[Update]:
    # A rate for each parameter, because arrays of one shape multiply quicker than ones that broadcast.
    rates = np.repeat(sweep.rates[:, None], sweep.problem.size, axis=1)
    stream, report = updates(sweep.problem, sweep.method, sweep.starts, rates), progress.get()
    return _reported(stream, sweep, report) if report and sweep.effort > REPORT_EVERY else stream


def _reported(stream: Iterator[Update], sweep: Sweep, report: Callable[[int, int], None]) -> Iterator[Update]:
    every = max(1, sweep.method.steps * REPORT_EVERY // sweep.effort)
    for step, update in enumerate(stream):
        if step % every == 0:
            report(step, sweep.method.steps)
        yield update


def _wanted(steps: Indices) -> list[int]:
    """For every step up to the last of these, 1 if it is among them and 0 if not."""
    counts: list[int] = np.bincount(steps).tolist()
    return counts
