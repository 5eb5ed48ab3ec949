"""Choosing rates for log loss. Its curvature varies, so no formula gives them: they are tried."""

import math

import numpy as np
from numpy.typing import ArrayLike

from gdcore.descent import MAX_STEPS, most_steps, sweep
from gdcore.errors import check_whole
from gdcore.logistic.model import Logistic
from gdcore.numerals import rounded
from gdcore.rates import Suggestion
from gdcore.run import Run
from gdcore.terrain import length

#: A longer run's rates are chosen by this many of its steps.
TRIAL_STEPS = 500
_OVER_THE_LIMIT = (1.5, 2, 3, 5, 10)


def suggest_logistic(problem: Logistic, start: ArrayLike, steps: int) -> Suggestion:
    """Round rates that are too small, good and too large for this many steps, and are worth watching.

    The small one gets part of the way, and the large one bounces high enough to see. If no rate can arrive
    in time, `good` is the one that gets nearest. With no minimum it is a brisk one that always goes down.
    """
    check_whole("Steps", steps, 1, MAX_STEPS)
    small = rounded(problem.safe_rate / max(steps, 10), 1)
    limit = problem.local_limit or 5 * problem.safe_rate
    larger = [rounded(factor * limit, 2) for factor in _OVER_THE_LIMIT]
    # With a penalty, a rate past 2 / l2 blows up, which is over too soon to watch.
    larger = [rate for rate in larger if rate * problem.l2 < 2] or [rounded(1.05 * limit, 3)]
    runs = _tried(problem, start, [*_stable_rates(problem), *larger], steps)
    stable, bouncing = runs[: -len(larger)], runs[-len(larger) :]

    good = _quickest(problem, stable)
    if fewest := good.verdict.arrived:
        # Arriving at two thirds of a short run leaves time to see both the way there and the rest.
        deadline = max(2 * min(steps, 100) / 3, 1.5 * fewest)
        good = next(run for run in stable if _arrival(run) <= deadline)
    visible = 0.1 * (good.losses[0] - problem.least_loss)
    large = max(bouncing, key=lambda run: min(_bounce(run), visible))
    return Suggestion(small, good.rate, large.rate)


def quickest_rate(problem: Logistic, start: ArrayLike) -> float:
    """The round rate that arrives soonest, or failing that gets nearest."""
    return _quickest(problem, _tried(problem, start, _stable_rates(problem), TRIAL_STEPS)).rate


def _stable_rates(problem: Logistic) -> list[float]:
    if problem.local_limit is None:
        return [rounded(problem.safe_rate / 2, 1)]
    top = problem.local_limit
    rates = [*np.geomspace(problem.safe_rate / 20, 0.5 * top, 9), 0.62 * top, 0.75 * top, 0.9 * top]
    return sorted({rounded(rate, 1 if rate < 0.4 * top else 2) for rate in rates})


def _tried(problem: Logistic, start: ArrayLike, rates: list[float], steps: int) -> list[Run]:
    return sweep(problem, start, rates, min(steps, TRIAL_STEPS, max(1, most_steps(problem, len(rates)))))


def _arrival(run: Run) -> float:
    return math.inf if run.verdict.arrived is None else run.verdict.arrived


def _quickest(problem: Logistic, runs: list[Run]) -> Run:
    def standing(run: Run) -> tuple[float, bool, float]:
        left = length(run.params[-1] - problem.nearest_minimum(run.params[-1]))
        return _arrival(run), run.verdict.heading.startswith("Too large"), float(left)

    return runs[0] if problem.minimum is None else min(runs, key=standing)


def _bounce(run: Run) -> float:
    """How far above the least loss it gets in its second half."""
    assert isinstance(run.problem, Logistic)
    return float(run.losses[len(run.losses) // 2 :].max()) - run.problem.least_loss
