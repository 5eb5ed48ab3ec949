"""Running the loop, and keeping some of what it yields. Overflow is a result here, and not an error."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from itertools import chain, compress, tee

import numpy as np

from gdcore.arrays import Array, Indices
from gdcore.lazy import lazy
from gdcore.loop import Update, updates
from gdcore.sweeps import Sweep

#: Details hold about this many numbers for each number of the path.
DETAILS_WEIGHT = 30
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
        return (
            self
            if len(sweep.rates) == len(self.sweep.rates)
            else Paths(sweep, self.steps, self.params[:, runs])
        )

    def at(self, steps: Indices) -> "Paths":
        if len(steps) == len(self.steps):
            return self
        return Paths(self.sweep, steps, self.params[self.steps.searchsorted(steps)])


@np.errstate(all="ignore")
def record(sweep: Sweep, steps: Indices) -> Paths:
    sweep.check_work(len(steps) * sweep.starts.size)
    before_work.get()(sweep.effort)
    params = np.empty((len(steps), *sweep.starts.shape))
    for row, update in enumerate(compress(_updates(sweep), _wanted(steps))):
        params[row] = update.params
    return Paths(sweep, steps, params)


@np.errstate(all="ignore")
def record_details(sweep: Sweep, steps: Indices) -> tuple[Paths, dict[str, Array]]:
    """The paths, and the numbers in the update from each of these steps: (rows, runs, d) or (rows, runs)."""
    sweep.check_work(len(steps) * sweep.starts.size * DETAILS_WEIGHT)
    before_work.get()(sweep.effort)
    problem, optimizer = sweep.problem, sweep.method.optimizer
    first_state, settings, notes = optimizer.init(sweep.starts), asdict(optimizer), []
    ahead, behind = tee(_updates(sweep))
    earlier_states = chain([first_state], (update.state for update in behind))
    for update, earlier in compress(zip(ahead, earlier_states, strict=False), _wanted(steps)):
        move = -update.rate * update.direction
        note = {
            "before": update.params,
            "gradient": update.gradient,
            "rate": update.rate[:, 0],
            "effective_rate": update.rate / update.state.get("divisor", 1),
            "move": move,
            "after": update.params + move,
        }
        if update.rows is not None:
            note["batch_loss"] = problem.batch_loss(update.params, update.rows)
        notes.append(
            note | settings | update.state | {f"{name}_before": earlier[name] for name in first_state}
        )

    details = {name: np.array([note[name] for note in notes], dtype=float) for name in notes[0]}
    paths = Paths(sweep, steps, details["before"])
    if problem.rows:
        details.setdefault("batch_loss", paths.losses)
        details["rows_seen"] = sweep.method.batches(problem.rows).rows_seen(steps).astype(float)
    return paths, {
        name: np.repeat(values[:, None], len(sweep.rates), axis=1) if values.ndim == 1 else values
        for name, values in details.items()
    }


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
