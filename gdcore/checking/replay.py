"""Replaying one account of a loop beside its history, to see whether it gives the same numbers.

Their numbers are rounded, and so was their arithmetic. To learn how much that can matter, eight more runs go
alongside the replay, each disturbed by that much. How far those spread is how far a true account may miss by.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np

from gdcore.arrays import Array, Flags
from gdcore.checking.history import History
from gdcore.checking.loops import Loop
from gdcore.method import Method
from gdcore.problems.function import Function
from gdcore.problems.linear_model import LinearModel
from gdcore.problems.problem import MAX_SEARCHED_SIZE, Problem
from gdcore.recording import before_work
from gdcore.seeds import seeded

#: The relative error of a step's arithmetic: a few roundings of a float32, or a long sum of float64s.
SINGLE, DOUBLE = 3e-7, 1e-13
#: The disturbed runs sample the errors and do not bound them, so their spread is multiplied by this.
SAFETY = 3
#: Once the runs have spread this many times wider than a row's rounding, they all begin again from that row.
RESTART = 30
#: A row proves nothing if the runs have also spread over this share of the path's size, as they do in chaos,
#: unless the replay hits it closely all the same.
VAGUE = 0.1
#: Newton's method needs one round to undo steps on a quadratic, and a few on anything else.
NEWTON_ROUNDS = 6
#: Its Jacobian comes from relative nudges of this size, which show even in a float32 gradient.
NUDGE = 1e-4
RUNS = 9
#: Roughly the nanoseconds that a replayed step takes, besides its gradients.
STEP_EFFORT = 30_000


@dataclass(frozen=True, eq=False)
class Account:
    """One story of how a history was made."""

    problem: Problem
    method: Method
    history: History
    rate: float
    loop: type[Loop] = Loop
    form: Any = None
    factor: float = 1
    rate_doubt: float = 1e-7  # relative; even a given rate may have been stored as a float32
    precision: float = SINGLE

    @property
    def needs_start(self) -> bool:
        """Whether the steps before the first row matter, and are missing."""
        return bool(self.history.steps[0]) and (self.loop.has_memory or not self.method.is_plain)

    def walk(self, start: Array, rates: Array) -> Callable[[Array, int], Array]:
        """A function that takes runs (runs, d) so many steps further, at `rates` (runs, 1)."""
        return self.walk_with(self.loop(self.problem, self.method, start, self.form, self.factor), rates)

    def walk_with(self, loop: Loop, rates: Array) -> Callable[[Array, int], Array]:
        plan = zip(self.method.scheduled(rates), self.method.rows_to_use(self.problem.rows), strict=False)

        effort = STEP_EFFORT + 10 * loop.start.size + self.problem.effort(len(rates))

        def onward(params: Array, steps: int) -> Array:
            before_work.get()(steps * effort)
            for rate, rows in islice(plan, steps):
                params = loop.step(params, rate, rows)
            return params

        return onward

    def starts(self, first_rows: Array, rates: Array) -> tuple[Array, int]:
        """Where to begin runs that are to pass through `first_rows` (runs, d), and the step that that is."""
        first = int(self.history.steps[0])
        return (_undone(self, first_rows, rates, first), 0) if self.needs_start else (first_rows, first)


class Row(NamedTuple):
    """The replay at one row of the history."""

    number: int
    params: Array  # (d,)
    allowed: Array  # (d,): how far from these their numbers may lie
    differs: Flags  # (d,)
    is_vague: bool
    earlier: Array  # (RUNS, d): all the runs, one step before


class Comparison(NamedTuple):
    difference: Row | None  # the first row that the replay does not reproduce
    is_vague: bool  # whether it would have reproduced almost anything

    @property
    def is_convincing(self) -> bool:
        return self.difference is None and not self.is_vague


def compare(account: Account) -> Comparison:
    vague = 0
    for row in replay(account):
        if row.differs.any():
            return Comparison(row, False)
        vague += row.is_vague
    return Comparison(None, 2 * vague >= len(account.history.steps))


def replay(account: Account) -> Iterator[Row]:
    """Yield each row that comes after the start. The caller is to ignore numpy's warnings of overflow."""
    history, precision = account.history, account.precision
    signs = _signs(account.problem.size + 1)
    rates, signs = account.rate * (1 + account.rate_doubt * signs[:, :1]), signs[:, 1:]
    rounding = history.rounding + precision * np.abs(history.params)
    sizes = np.maximum.accumulate(np.abs(history.params).max(axis=1))

    runs, step = account.starts(history.params[0] + rounding[0] * signs, rates)
    loop = account.loop(account.problem, account.method, runs, account.form, account.factor)
    # Errors that keep their sign add up in a creeping run, and errors that vary add up in a bouncing one.
    pushes = cycle(precision * signs * strength for strength in seeded(0).uniform(0, 2, 101))
    terms = _size_of_terms(account.problem, runs[0], precision)
    loop.noise = lambda params: next(pushes) * terms(params[0])
    onward = account.walk_with(loop, rates)

    for index, wanted in enumerate(history.steps.tolist()):
        if wanted == step:
            continue
        for _ in range(wanted - step):
            earlier = runs
            runs = onward(runs + next(pushes) * np.abs(runs), 1)
        step, theirs = wanted, history.params[index]
        spread = np.abs(runs - runs[0]).max(axis=0)
        spread[np.isnan(spread)] = np.inf
        allowed = SAFETY * spread + 2 * rounding[index]  # twice, for digits that were cut off and not rounded
        differs = ~(np.abs(runs[0] - theirs) <= allowed) | ~np.isfinite(runs[0])
        is_wide = bool(spread.max() > RESTART * rounding[index].max())
        miss = np.abs(runs[0] - theirs).max()
        is_vague = is_wide and min(spread.max(), miss / VAGUE) > VAGUE * sizes[index]
        yield Row(index, runs[0], allowed, differs, is_vague, earlier)
        if is_wide:
            runs = theirs + rounding[index] * signs


def _signs(count: int) -> Array:
    """(RUNS, count): zeros for the replay itself, then the signs of each disturbed run's errors.

    The first eight columns are a Hadamard matrix. They are perpendicular, so errors cannot cancel in every run.
    """
    two = np.array([[1.0, 1], [1, -1]])
    columns = np.hstack([np.kron(two, np.kron(two, two))[:, ::-1], seeded(0).choice([-1, 1], (8, count))])
    return np.vstack([np.zeros(count), columns[:, :count]])


def _size_of_terms(problem: Problem, start: Array, precision: float) -> Callable[[Array], Array | float]:
    """How large the numbers are that a gradient is the sum of. Its error follows them, even where they cancel."""
    if isinstance(problem, LinearModel):
        x_sizes, y_size = (
            problem.design(np.hypot(problem.means, problem.deviations)[None])[0],
            np.abs(problem.y).max(),
        )
        return lambda params: 2 * (x_sizes @ np.abs(params) + y_size) * x_sizes
    first = float(np.abs(problem.gradient(start)).max())
    if isinstance(problem, Function):  # where its gradient is by differences, ours is the less exact
        first += problem.gradient_error(start) / max(precision, DOUBLE)
    return lambda params: first


def _undone(account: Account, ends: Array, rates: Array, steps: int) -> Array:
    """The starts from which the loop reaches `ends` in so many steps, by Newton's method."""
    (runs, size), starts, history = ends.shape, ends, account.history
    if account.method.optimizer.is_adaptive and len(history.steps) > 1:
        # Its first step has a set length, so many starts may reach one row. Theirs lies back the way they went.
        starts = (
            ends
            - np.sign(history.params[1] - history.params[0]) * rates * account.method.optimizer.first_step()
        )
    # For a large problem the Jacobian is taken to be the identity, which it nearly is for a few short steps.
    nudges = (
        NUDGE
        * (np.abs(ends).max() or 1)
        * np.eye(size + 1, size, -1)[: 1 if size > MAX_SEARCHED_SIZE else None]
    )
    for _ in range(NEWTON_ROUNDS):
        tried = (starts[:, None] + nudges).reshape(-1, size)
        reached = account.walk(tried, np.repeat(rates, len(nudges), axis=0))(tried, steps)
        reached = np.nan_to_num(reached.reshape(runs, len(nudges), size), posinf=0, neginf=0)
        correction = ends - reached[:, 0]
        if np.abs(correction).max() <= DOUBLE * np.abs(ends).max():
            break
        if len(nudges) > 1:
            jacobians = np.nan_to_num((reached[:, 1:] - reached[:, :1]) / nudges.max(), posinf=0, neginf=0)
            correction = (correction[:, None] @ np.linalg.pinv(jacobians))[:, 0]
        starts = starts + correction
    return starts
