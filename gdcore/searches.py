"""Line searches: ways to choose each step's length, by trying some along the optimizer's direction.

The rate is the first length tried. Where the direction does not point downhill, it is also the length taken.
"""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from gdcore.arrays import Array, Flags, Indices, norm
from gdcore.errors import check_settings
from gdcore.problems.problem import Problem

#: Two floats that differ by less than this share of their size may differ only by rounding.
ROUNDING = 1e-15
#: Backtracking gives up, and does not move, once it has shortened the step to this share of the rate.
SHORTEST = 1e-18
#: The exact search is done once the slope is this share of what it began as, or the step is known this closely.
EXACT = 1e-9
MOST_EXACT_TRIALS = 60
#: Until the exact search has passed the lowest point, a trial is at most this many times as long as the last.
GROWTH = 4
#: A call to numpy takes as long for this many trials as for one, if their `Problem.effort` is below CHEAP.
AT_ONCE, CHEAP = 16, 200_000


class Line(NamedTuple):
    """For each run, the points params - length * direction. The arrays are (runs, d)."""

    problem: Problem
    params: Array
    gradient: Array
    direction: Array

    @property
    def slope(self) -> Array:
        """(runs,): how fast the loss changes with the length, at length 0. Downhill is negative."""
        return np.asarray(-np.vecdot(self.gradient, self.direction))

    def points(self, lengths: Array, runs: Indices) -> Array:
        """For some of the runs, (some, trials) -> (some, trials, d)."""
        return self.params[runs, None] - lengths[..., None] * self.direction[runs, None]


class Trials(NamedTuple):
    """What one search did. Each array has a row for each run."""

    chosen: Array  # the step length
    tried: Array  # (runs, trials): the lengths in order, of which only the first `counts` are this run's
    counts: Indices
    uphill: Flags


@dataclass(frozen=True)
class Search:
    #: Whether each trial takes a gradient as well as a loss.
    needs_gradients: ClassVar[bool] = False
    #: Roughly the nanoseconds that numpy's calls take in one search.
    effort: ClassVar[int] = 100_000

    def __post_init__(self) -> None:
        check_settings(self, alpha="(0, 1)", beta="(0, 0.99]")

    @property
    def usual_trials(self) -> int:
        """Roughly how many a step takes, for the limits on work."""
        raise NotImplementedError

    def along(self, line: Line, rate: Array) -> Trials:
        """`rate` is (runs,)."""
        raise NotImplementedError


@dataclass(frozen=True)
class Backtracking(Search):
    """Multiply the length by beta until the loss falls by alpha times what the slope promises (Armijo's rule)."""

    alpha: float = 0.1
    beta: float = 0.7

    @property
    def usual_trials(self) -> int:
        return self._trials_to(0.01)

    def along(self, line: Line, rate: Array) -> Trials:
        problem, slope, here = line.problem, line.slope[:, None], line.problem.loss(line.params)[:, None]
        shares = self.beta ** np.arange(self._trials_to(SHORTEST), dtype=float)
        at_once = AT_ONCE if problem.has_work_limit and problem.effort(AT_ONCE * len(rate)) < CHEAP else 1
        runs, count, chosen = np.flatnonzero(slope < 0), np.zeros(len(rate), np.intp), rate.copy()
        count[runs], chosen[runs] = len(shares), 0

        for first in range(0, len(shares), at_once):
            if not len(runs):
                break
            lengths = rate[runs, None] * shares[first : first + at_once]
            falls = here[runs] - problem.loss(line.points(lengths, runs))
            enough = falls >= -self.alpha * lengths * slope[runs] - ROUNDING * np.abs(here[runs])
            found, place = enough.any(axis=1), enough.argmax(axis=1)
            count[runs[found]], chosen[runs[found]] = first + place[found] + 1, lengths[found, place[found]]
            runs = runs[~found]
        return Trials(chosen, rate[:, None] * shares[: count.max()], count, slope[:, 0] > 0)

    def _trials_to(self, share: float) -> int:
        return 1 + math.ceil(math.log(share, self.beta))


@dataclass(frozen=True)
class Exact(Search):
    """Go to a lowest point along the line, where its slope is 0. It is the lowest of all if the loss is convex.

    The secant method finds it, held between a length that is too short and one that is too long.
    """

    needs_gradients, effort = True, 400_000

    @property
    def usual_trials(self) -> int:
        return 10

    def along(self, line: Line, rate: Array) -> Trials:
        problem, first_slope, here = line.problem, line.slope, line.problem.loss(line.params)
        finest = ROUNDING * norm(line.params) / norm(line.direction)  # a shorter length moves nothing
        short, long = np.zeros_like(rate), np.full_like(rate, np.inf)
        length, last_length, last_slope = rate, np.zeros_like(rate), first_slope
        loss, slope, chosen = here.copy(), first_slope, rate
        searching, count = (first_slope < 0) & (rate > 0), np.zeros(len(rate), np.intp)
        tried: list[Array] = []

        while searching.any() and len(tried) < MOST_EXACT_TRIALS:
            runs, slope = np.flatnonzero(searching), slope.copy()
            points = line.points(length[runs, None], runs)[:, 0]
            loss[runs] = problem.loss(points)
            slope[runs] = -np.vecdot(problem.gradient(points), line.direction[runs])
            tried.append(length)
            count += searching

            is_lower = loss <= here + ROUNDING * np.abs(here)
            is_level, is_short = is_lower & (np.abs(slope) <= -EXACT * first_slope), is_lower & (slope < 0)
            short, long = np.where(is_short, length, short), np.where(is_short, long, length)
            chosen = np.where(searching, np.where(is_level, length, short), chosen)
            searching &= ~is_level & (long - short > EXACT * short + finest)

            secant = length - slope * (length - last_length) / (slope - last_slope)
            furthest = np.where(np.isinf(long), GROWTH * length, long)
            # A secant can creep, so after eight tries every other trial halves the gap instead.
            is_usable = (short < secant) & (secant < furthest) & (len(tried) < 8 or len(tried) % 2 == 1)
            last_length, last_slope = length, slope
            length = np.where(is_usable, secant, np.minimum(furthest, (short + long) / 2))
        return Trials(chosen, np.reshape(tried, (len(tried), len(rate))).T, count, first_slope > 0)


SEARCHES: dict[str, type[Search]] = {"backtracking": Backtracking, "exact": Exact}
