"""Finding the rate at which a loop would have made a history, by least squares on its first rows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from gdcore.arrays import Array, Indices
from gdcore.checking.history import History
from gdcore.checking.replay import Account, replay
from gdcore.numerals import rounded

#: Rows are used until one has moved this many times its rounding, which gives the rate to three digits.
CLEAR_MOVE = 1000
#: Or until the run turns back, once it has moved enough for one digit. Bouncing can hide the rate after that.
VISIBLE_MOVE = 5
MOST_ROWS = 8
#: The rates tried first, as multiples of a first guess. Steps that shrink or cancel make that guess too low.
MULTIPLES = np.geomspace(1e-3, 1e4, 113)
#: So many of the best are kept. Around each, this many rates are tried, this many times, ever closer together.
CANDIDATES, POINTS, ROUNDS = 3, 25, 5
#: A miss of more than this share of how far they moved is hopeless.
HOPELESS = 0.3
#: A rate that is less certain than this is replayed as if it were this certain, or the replay would prove nothing.
MOST_DOUBT = 0.1
#: Stands for a miss that overflowed, and can still be squared.
HUGE = 1e100


def fitted(account: Account) -> Iterator[Account]:
    """The account at each rate that comes near the history. Its own rate is ignored.

    The lowest is first: seen at every other step, a run that jumps to and fro looks like one that creeps.
    """
    fit = _Fit(account)
    if not 0 < (guess := fit.first_guess()) < np.inf:
        return
    rates = guess * MULTIPLES
    distances, _, changes = fit.nearest_between(rates)
    padded = np.pad(distances, 1, constant_values=np.inf)
    dips = np.flatnonzero((distances < padded[:-2]) & (distances <= padded[2:]))
    best = dips[distances[dips].argsort(kind="stable")][:CANDIDATES]
    hopeful = best[(distances[best] < fit.hopeless) | (changes[best] > fit.hopeless)].tolist()
    refined = [fit.refined(rates, index) for index in hopeful]
    for distance, rate in sorted(refined, key=lambda found: found[1]):
        if distance < fit.hopeless:
            yield fit.account_at(rate)


class _Fit:
    def __init__(self, account: Account) -> None:
        self.account, history = account, account.history
        sizes = np.abs(history.params).max(axis=1, keepdims=True)
        rounding = np.maximum(history.rounding + history.rounding[0] + account.precision * sizes, 1 / HUGE)
        self.rows = _telling_rows(history, rounding)
        self.units = rounding[self.rows].ravel()
        moves = (history.params[self.rows] - history.params[0]).ravel() / self.units
        self.hopeless = HOPELESS * np.linalg.norm(moves) + VISIBLE_MOVE * np.sqrt(len(moves))

    def first_guess(self) -> float:
        """The rate if every step were as long as the first, or the rate that is just stable if that is less."""
        account, history = self.account, self.account.history
        problem, first = account.problem, history.params[:1]
        loop = account.loop(problem, account.method, first, account.form, account.factor)
        direction = first - loop.moved(first, np.ones(1), loop.gradient(first, np.zeros(1), None))[0]
        distance = np.linalg.norm(history.params[self.rows[-1]] - first)
        steps = int(history.steps[self.rows[-1]] - history.steps[0])
        guess = float(distance / steps / np.linalg.norm(direction))
        if steps == 1 or account.method.optimizer.is_adaptive:
            return guess
        # A diverging run has gone much further than its rate suggests.
        nudge = 1e-4 * min(distance, np.linalg.norm(first) + 1) * direction / np.linalg.norm(direction)
        change = np.linalg.norm(problem.gradient(first - nudge) - problem.gradient(first))
        return float(np.fmin(guess, 2 * np.linalg.norm(nudge) / change))

    def misses(self, rates: Array) -> Array:
        """(runs,) -> (runs, numbers): the replay less the history, in units of each number's rounding."""
        account, history, column = self.account, self.account.history, rates[:, None]
        params, step = account.starts(np.repeat(history.params[:1], len(column), axis=0), column)
        onward = account.walk(params, column)
        reached = [
            params := onward(params, gap) for gap in np.diff(history.steps[self.rows], prepend=step).tolist()
        ]
        misses = (np.hstack(reached) - history.params[self.rows].ravel()) / self.units
        return np.asarray(np.nan_to_num(misses, nan=HUGE).clip(-HUGE, HUGE))

    def nearest_between(self, rates: Array) -> tuple[Array, Array, Array]:
        """Between each rate and the next, taking the misses to change in a line: the least miss, and its rate.

        Last comes how much they change. A line cannot be trusted where that is a lot, as it is once a run diverges.
        """
        misses = self.misses(rates)
        before, change = misses[:-1], np.diff(misses, axis=0)
        share = np.nan_to_num(-np.vecdot(before, change) / np.vecdot(change, change)).clip(0, 1)
        distances = np.linalg.norm(before + share[:, None] * change, axis=-1)
        return distances, rates[:-1] + share * np.diff(rates), np.linalg.norm(change, axis=1)

    def refined(self, rates: Array, index: int) -> tuple[float, float]:
        """The least miss near the rate at `index`, and its rate. It stops when looking closer changes little."""
        for _ in range(ROUNDS):
            rates = np.linspace(rates[max(index - 1, 0)], rates[min(index + 2, len(rates) - 1)], POINTS)
            distances, nearest, changes = self.nearest_between(rates)
            index = int(distances.argmin())
            if changes[index] < max(distances[index], 1):
                break
        return distances[index], float(nearest[index])

    def account_at(self, rate: float) -> Account:
        """The account at the roundest rate that the numbers allow, with the doubt that they leave."""
        account, change = replace(self.account, rate=rate), 1e-5
        rows = (row for row in replay(account) if row.number in self.rows)
        allowed = [row.allowed for row in islice(rows, len(self.rows))]
        below, above = self.misses(rate * np.array([1 - change, 1 + change]))
        slopes = np.abs(above - below) / (2 * change)
        doubt = slopes @ (np.concatenate(allowed) / self.units) / (slopes @ slopes) / 2
        doubt = float(np.clip(np.nan_to_num(doubt, nan=np.inf), account.rate_doubt, MOST_DOUBT))
        roundest = next(near for n in range(1, 18) if abs((near := rounded(rate, n)) / rate - 1) <= doubt / 2)
        return replace(account, rate=roundest, rate_doubt=doubt)


def _telling_rows(history: History, rounding: Array) -> Indices:
    """A few rows after the first. One alone is enough only if it is one step on, and has moved clearly."""
    moves = np.minimum(np.abs((history.params - history.params[0]) / rounding).max(axis=1), CLEAR_MOVE)
    turns = np.flatnonzero((moves[:-1] > VISIBLE_MOVE) & (moves[1:] < 0.9 * moves[:-1]))
    last = min([int(moves.argmax()), *turns[:1].tolist()])
    last = min(max(last, 1 + history.is_thinned), len(moves) - 1)
    return np.unique(np.geomspace(1, last, MOST_ROWS).round().astype(np.intp))
