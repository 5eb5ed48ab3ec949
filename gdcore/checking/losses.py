"""Whether the losses that a loop reported are the losses at its parameters."""

from typing import Any, NamedTuple

import numpy as np

from gdcore.arrays import Array, Indices
from gdcore.checking.history import rounding_of, rows_of
from gdcore.checking.replay import SAFETY, Account, replay
from gdcore.errors import InputError
from gdcore.problems.problem import Problem

#: A loss may be off by this share of itself: it is a long sum, often in float32 and with a small epsilon in a log.
LOSS_ERROR = 1e-4
#: And by this share of the first loss, since a loss near zero is what is left of much larger numbers.
CANCELLATION = 1e-7


class LossFinding(NamedTuple):
    remarks: tuple[str, ...] = ()
    #: If they do not belong: the first step that differs, their loss there, and the true one.
    difference: tuple[int, float, float] | None = None
    factor: float | None = None  # what the true losses must be multiplied by to give theirs, if anything


def read_losses(losses: Any, rows: int) -> Array:
    values = rows_of(losses, "losses")
    if values.shape[1] != 1 or abs(len(values) - rows) > 1:
        raise InputError(
            f"losses needs one number for each of the path's {rows:,} rows, or one more or fewer."
        )
    return values[:, 0]


def check_losses(account: Account, reported: Array, *, is_replayed: bool) -> LossFinding:
    """`is_replayed` says that the account reproduces the history, and so knows the steps between its rows."""
    problem, history = account.problem, account.history
    if account.method.batch_size or (history.is_thinned and not is_replayed):
        return LossFinding(("losses_unchecked",))
    rounding = rounding_of(reported[:, None])[:, 0]
    true, doubt = _losses_near(
        problem, history.params, history.rounding + account.precision * np.abs(history.params)
    )

    # Each timing is a remark, the loss that it expects beside each row, and how uncertain that is.
    timings: list[tuple[tuple[str, ...], Array, Array]] = [((), true, doubt)]
    if history.is_thinned:
        timings.append((("losses_behind",), *_one_step_earlier(account)))
    else:
        timings.append((("losses_behind",), np.append(np.nan, true), np.append(0, doubt)))
    timings.append((("losses_ahead",), true[1:], doubt[1:]))

    def misfits(expected: Array, doubts: Array, factor: float) -> Indices:
        rows = min(len(expected), len(reported))
        allowed = SAFETY * doubts[:rows] + LOSS_ERROR * np.abs(expected[:rows]) + CANCELLATION * abs(true[0])
        gaps = np.abs(reported[:rows] - factor * expected[:rows])
        return np.flatnonzero(np.isfinite(gaps) & (gaps > factor * allowed + 2 * rounding[:rows]))

    for factor, remark in ((1, ()), (0.5, ("losses_halved",)), (2, ("losses_doubled",))):
        for timing, expected, doubts in timings:
            if np.isfinite(expected).any() and not len(misfits(expected, doubts, factor)):
                return LossFinding((*timing, *remark))
    row, rows = misfits(true, doubt, 1)[0], problem.rows
    sums = [
        n
        for n in (rows, rows / 2, 2 * rows)
        if n and any(not len(misfits(*each[1:], n)) for each in timings[:2])
    ]
    return LossFinding((), (int(history.steps[row]), reported[row], true[row]), next(iter(sums), None))


def _losses_near(problem: Problem, params: Array, rounding: Array) -> tuple[Array, Array]:
    """The loss at each row, and about how much it can change within that row's rounding."""
    losses = problem.loss(params)
    uphill = np.where(problem.gradient(params) < 0, -rounding, rounding)
    corners = problem.loss(params + np.stack([uphill, -uphill, rounding, -rounding]))
    return losses, np.nan_to_num(np.abs(corners - losses).max(axis=0), nan=np.inf)


def _one_step_earlier(account: Account) -> tuple[Array, Array]:
    expected, doubts = np.full(len(account.history.steps), np.nan), np.zeros(len(account.history.steps))
    for row in replay(account):
        losses = account.problem.loss(row.earlier)
        expected[row.number], doubts[row.number] = losses[0], np.abs(losses - losses[0]).max()
    return expected, doubts
