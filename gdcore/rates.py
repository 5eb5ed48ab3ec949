"""Choosing learning rates from a bowl's curvature."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gdcore.numerals import rounded
from gdcore.problem import Array
from gdcore.quadratic import Bowl

NEAR_THE_LIMIT = np.r_[0.52:0.89:0.02, 0.9:1.055:0.01, 1.1:1.51:0.1].tolist()  # as shares of it


class Suggestion(NamedTuple):
    small: float
    good: float
    large: float


def fastest(bowl: Bowl, start: ArrayLike) -> tuple[float, float]:
    """The rate that arrives soonest from this start, and the steps that it needs."""
    rates = np.append(bowl.best_rate, np.linspace(0.5, 1, 500, endpoint=False) * bowl.stability_limit)
    needed = bowl.steps_needed(start, rates)
    return float(rates[needed.argmin()]), float(needed.min())


def fastest_round(bowl: Bowl, start: ArrayLike) -> float:
    """The roundest rate that needs at most 1% more steps than the fastest."""
    best, fewest = fastest(bowl, start)
    places = [10.0 ** (math.floor(math.log10(best)) - digits) for digits in range(15)]
    rates = [rounded(way(best / place) * place, 15) for place in places for way in (round, math.floor)]
    return float(rates[np.argmax(bowl.steps_needed(start, rates) <= 1.01 * fewest)])


def suggest(bowl: Bowl, start: ArrayLike, steps: int) -> Suggestion:
    """Round rates that are too small, good and too large for this many steps, and are worth watching.

    The small one covers about two thirds of the way. The large one grows slowly enough to be followed.
    If no rate can arrive in time, `good` is a quick stable one.
    """
    limit = bowl.stability_limit
    small = rounded(-math.expm1(-1 / max(steps, 4)) * limit / 2, 1)
    large = rounded(limit * (1 + min(0.5, max(0.02, 2 / steps))), 3)
    best, fewest = fastest(bowl, start)
    if fewest > steps:
        return Suggestion(small, rounded(0.9 * bowl.best_rate, 2), large)
    if fewest == 0:
        return Suggestion(small, rounded(0.05 * limit, 2), large)
    # Arriving at two thirds of a short run leaves time to see both the way there and the rest.
    deadline = min(steps, max(2 * min(steps, 100) / 3, 1.5 * fewest))
    rates = np.append(round_rates(best / 100, best, 600, digits=2), best)
    return Suggestion(small, float(rates[np.argmax(bowl.steps_needed(start, rates) <= deadline)]), large)


def ladder(bowl: Bowl, suggestion: Suggestion) -> Array:
    """Over 100 round rates to try, from a crawl to a blow-up, closest together around the limit."""
    limit = bowl.stability_limit
    crawl = round_rates(min(suggestion.small / 5, limit / 200), limit / 2, 72, digits=2)
    edge = [rounded(share * limit, 3) for share in NEAR_THE_LIMIT]
    return np.unique(np.concatenate([crawl, edge, suggestion, [rounded(limit, 14)]]))


def around(rate: float) -> Array:
    """Over 100 round rates to try on either side of a good one, where no limit is known."""
    return np.union1d(round_rates(rate / 50, rate * 20, 125, digits=2), [rate])


def round_rates(low: float, high: float, count: int, digits: int) -> Array:
    rates = np.geomspace(low, high, count)
    places = 10 ** (np.floor(np.log10(rates)) + 1 - digits)
    nearly = np.unique(np.round(rates / places) * places)  # exact rounding is slow, so weed out repeats first
    return np.unique([rounded(rate, digits) for rate in nearly.tolist()])
