"""Choosing a learning rate. There is one way: list round rates on the problem's own scale, try them, and rank them.

Each function takes a sweep for its problem, first start and method, and ignores its rates.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gdcore.analysis import critical_points
from gdcore.analysis.momentum_map import optimum
from gdcore.analysis.outcomes import Outcomes, try_out
from gdcore.arrays import Array, Flags, Indices, norm
from gdcore.numerals import rounded, rounded_down
from gdcore.optimizers import Momentum, Optimizer
from gdcore.sweeps import MAX_EFFORT, Sweep

#: The leading digits of the rates to try, by the nanoseconds that one more run may add to a step.
_LEADING_DIGITS: dict[float, list[float]] = {
    1_000: [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8],
    100_000: [1, 2, 5],
    math.inf: [1],
}
#: In a narrow valley the best rate lies just below the stability limit. These are shares of it.
_BELOW_THE_LIMIT = [0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99]
#: Multiples of the limit, for where a rate just past it bounces too little to see.
_ABOVE_THE_LIMIT = [1.5, 2, 3, 5, 10]
#: A rate with fewer digits is preferred if it needs at most this many times the fewest steps.
AS_QUICK = 1.02
#: A suggestion for a longer run is chosen by this many of its steps.
TRIAL_STEPS = 500
#: The momenta to choose from. Every third is tried, and then those beside the best of them.
_BETAS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.88, 0.9, 0.95, 0.97, 0.99]


class Suggestion(NamedTuple):
    small: float
    good: float
    large: float


class Scale(NamedTuple):
    """What the loss says about rates before any step is taken."""

    distance: float  # from the start to the minimum below it or, without one, to the origin
    gradient: float  # its norm at the start
    #: The optimizer's stability limit at the minimum, if there is one, and then at other places on the way.
    limits: list[float]
    has_minimum: bool


def best_rate(sweep: Sweep) -> float:
    """The rate that gets lowest, and of those the one that arrives soonest."""
    trial = sweep.at_rates(candidates(sweep, scale(sweep)))
    return float(trial.rates[_quickest(trial, try_out(trial))])


def best_pair(sweep: Sweep) -> tuple[float, Optimizer]:
    """The best rate and the best momentum together. An optimizer without momentum is returned as it is."""
    optimizer, quadratic = sweep.method.optimizer, sweep.problem.quadratic
    if not optimizer.has_momentum:
        return best_rate(sweep), optimizer
    tried: dict[float, tuple[Sweep, Outcomes]] = {}

    def best_with(betas: list[float]) -> tuple[float, Optimizer]:
        """Among these, and all that were tried before."""
        for beta in (beta for beta in betas if beta not in tried):
            other = replace(optimizer, **{optimizer.beta_name: beta})
            trial = replace(sweep, method=replace(sweep.method, optimizer=other))
            trial = trial.at_rates(candidates(trial, scale(trial)))
            tried[beta] = trial, try_out(trial)
        trials, each = zip(*tried.values(), strict=True)
        outcomes = Outcomes(*map(np.concatenate, zip(*each, strict=True)))
        pairs = [(rate, trial.method.optimizer) for trial in trials for rate in trial.rates.tolist()]
        return pairs[_quickest(sweep.at_rates([rate for rate, _ in pairs]), outcomes)]

    first = [getattr(optimizer, optimizer.beta_name), *_BETAS[::3]]
    if quadratic and type(optimizer) is Momentum and (ideal := round(optimum(quadratic).beta, 2)) < 1:
        first.append(ideal)
    nearest = int(np.abs(np.subtract(_BETAS, getattr(best_with(first)[1], optimizer.beta_name))).argmin())
    return best_with(_BETAS[max(nearest - 2, 0) : nearest + 3])


def _quickest(trial: Sweep, outcomes: Outcomes) -> int:
    best = lowest(trial, outcomes, np.ones(len(trial.rates), bool))
    arrivals = outcomes.arrivals[best]
    return _roundest(trial.rates, best[arrivals <= AS_QUICK * arrivals.min()], outcomes.arrivals)


@np.errstate(all="ignore")
def suggestion(sweep: Sweep) -> Suggestion:
    """The small rate gets about two thirds of the way, and the large one fails slowly enough to be followed."""
    steps, sizes, quadratic = sweep.method.steps, scale(sweep), sweep.problem.quadratic
    limit = sizes.limits[0]
    past_the_limit = rounded(limit * (1 + min(0.5, max(0.02, 2 / steps))), 3)
    larger = [past_the_limit, *(rounded(factor * limit, 2) for factor in _ABOVE_THE_LIMIT)]
    stable = candidates(sweep, sizes) if sizes.has_minimum else np.empty(0)
    trial = sweep.at_rates([*larger, *stable])
    if not sweep.has_closed_form:
        since, affordable = sweep.method.last_change, MAX_EFFORT // max(1, trial.step_effort)
        trial = trial.with_steps(max(since + 1, min(steps, since + TRIAL_STEPS, affordable)))
    outcomes = try_out(trial)

    if not sizes.has_minimum:  # the quickest rate would be the largest, so take one that keeps to the picture
        step_limit = math.inf if sweep.problem.is_convex else sizes.distance / 3 / (sizes.gradient or 1)
        good = rounded(min(limit / 2, step_limit), 1)
    elif quadratic and sweep.has_closed_form and outcomes.arrivals.min() > steps:
        good = rounded(0.9 * quadratic.best_rate, 2)  # none arrives in time, so take a quick, safe one
    else:
        allowed = np.arange(len(trial.rates)) >= len(larger)
        arriving = allowed & np.isfinite(outcomes.arrivals)
        chosen = np.flatnonzero(arriving) if arriving.any() else lowest(trial, outcomes, allowed)
        good = float(trial.rates[watchable(trial, outcomes, chosen)])

    least = outcomes.target_losses.min() if sizes.has_minimum else outcomes.last_losses.min()
    bounces = outcomes.last_losses[: len(larger)].max(axis=1) - least
    visible = 0.1 * (sweep.problem.loss(sweep.starts[0]) - least)
    small = rounded(-math.expm1(-1 / max(steps, 4)) * min(sizes.limits) / 2, 1)
    return Suggestion(min(small, rounded(good / 4, 1)), good, larger[np.minimum(bounces, visible).argmax()])


def lowest(trial: Sweep, outcomes: Outcomes, allowed: Flags) -> Indices:
    """Those of the allowed runs that get lowest. A rate that cannot settle there counts only if none can."""
    can_settle = allowed & outcomes.can_settle
    runs = np.flatnonzero(can_settle if can_settle.any() else allowed)
    arrived = outcomes.arrivals[runs] <= trial.method.steps
    levels = np.where(arrived, outcomes.target_losses[runs], outcomes.last_losses[runs].max(axis=1))
    # Two minima of the same depth, found numerically, differ by this much.
    tolerance = 1e-9 * np.abs(levels[arrived]).max() + 1e-12 if arrived.any() else 0
    best = levels <= levels.min() + tolerance
    return np.asarray(runs[best & arrived if (best & arrived).any() else best])


def watchable(trial: Sweep, outcomes: Outcomes, runs: Indices) -> int:
    """Of these runs, a slow one that still arrives in good time. The quickest may leave nothing to see."""
    steps, arrivals = trial.method.steps, outcomes.arrivals[runs]
    # The closed form tries every two-digit rate. A coarser list needs more slack to hold a round one.
    share, digits = (2 / 3, 2) if trial.has_closed_form else (3 / 4, 1)
    fewest = arrivals.min()
    deadline = min(steps, max(share * min(steps, 100), 1.5 * fewest)) if fewest <= steps else 1.1 * fewest
    return _roundest(trial.rates, runs[arrivals <= deadline], trial.rates, digits)


@np.errstate(all="ignore")
def scale(sweep: Sweep) -> Scale:
    problem, optimizer, start = sweep.problem, sweep.method.optimizer, sweep.starts[:1]
    (target,), (shape,), (at_target,) = critical_points.downhill_of(problem, start, start)
    has_minimum = bool(shape == "minimum")
    distance = (has_minimum and float(norm(target - start[0]))) or max(float(norm(start[0])), 1)
    gradient = float(norm(problem.gradient(start[0])))
    if optimizer.is_adaptive:  # its rate is about the length of a step, and a longer one wins only by luck
        return Scale(distance, gradient, [distance / optimizer.usual_step], has_minimum)
    if optimizer.needs_hessian:
        return Scale(distance, gradient, [2.0], has_minimum)

    curvatures = [at_target] if has_minimum else []
    if not problem.quadratic:
        if problem.seeks_minimum:
            curvatures.append(
                np.abs(critical_points.curvature(problem, start, np.array([distance]))[0]).max()
            )
        curvatures.append(gradient / distance)  # the average on the way
    bound = optimizer.stability_bound or 2 / (optimizer.first_step() or 1)
    limits = [float(bound / curvature) for curvature in curvatures if 1e-100 < curvature < 1e100]
    if optimizer.uses_curvature:  # it begins as plain descent, and becomes Newton's method
        limits.insert(0, 2.0)
    return Scale(distance, gradient, limits or [1.0], has_minimum)


def candidates(sweep: Sweep, sizes: Scale, near: float | None = None) -> Array:
    """Round rates from a crawl to past the limit, and `near` this one too. The cheaper a run is, the more."""
    limits, method, quadratic = sizes.limits, sweep.method, sweep.problem.quadratic
    ranges = [(min(limits) / 2000, min(3 * max(limits), 1000 * min(limits)))]
    special = [rounded(share * limits[0], 2) for share in _BELOW_THE_LIMIT if sizes.has_minimum]
    if method.optimizer.is_adaptive:
        ranges, special = [(1e-4 * limits[0], limits[0])], []
    elif method.search:  # which shortens a step that is too long
        ranges, special = [(limits[0] / 20, 50 * limits[0])], [1]
    elif method.optimizer.uses_curvature:
        ranges, special = [(min(limits) / 200, 2)], [0.9]
    elif sweep.problem.is_convex and sizes.has_minimum and method.is_steady:
        ranges = [(min(limits) / 200, limits[0])]  # with one minimum, no rate past its limit can arrive
    if near:
        ranges, special = [*ranges, (near / 30, near * 30)], [*special, near]

    cost = sweep.at_rates([1, 1]).step_effort - sweep.at_rates([1]).step_effort
    leading: ArrayLike = next(digits for most, digits in _LEADING_DIGITS.items() if cost < most)
    if (
        quadratic and sweep.has_closed_form
    ):  # a trial costs nothing, and the narrowest valleys need many digits
        leading = np.arange(10, 100) / 10
        special += [rounded(share * limits[0], 3) for share in np.arange(0.5, 1, 0.005).tolist()]
        special += [rounded_down(quadratic.best_rate, digits) for digits in range(3, 14)]
    return np.unique(np.concatenate([special, *(round_rates(*span, leading) for span in ranges)]))


def slider_rates(suggested: Suggestion, limit: float | None) -> Array:
    """Over 100 round rates for a slider, from a crawl to a failure, closest together around any limit."""
    top = limit / 2 if limit else 3 * suggested.large
    spaced = np.geomspace(min(suggested.small / 5, top / 100), top, 72 if limit else 104)
    rates = [rounded(rate, 2) for rate in spaced.tolist()]
    if limit:
        shares = np.r_[0.52:0.89:0.02, 0.9:1.055:0.01, 1.1:1.51:0.1].tolist()
        rates += [rounded(limit, 14), *(rounded(share * limit, 3) for share in shares)]
    return np.union1d(rates, suggested)


def round_rates(low: float, high: float, leading: ArrayLike) -> Array:
    """The rates in this range that have these leading digits, such as 1, 2 and 5."""
    powers = np.arange(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1.0)[:, None] - 1
    tenths = np.round(10 * np.asarray(leading))
    # Dividing by a power of ten gives the nearest float to 0.07, and multiplying by its inverse may not.
    rates = (tenths * 10 ** powers.clip(0) / 10 ** (-powers).clip(0)).ravel()
    return np.asarray(rates[(low <= rates) & (rates <= high)])


def _roundest(rates: Array, runs: Indices, tiebreak: Array, free_digits: int = 1) -> int:
    """The run whose rate has the fewest digits beyond the free ones, and of those the one with the least `tiebreak`."""
    leading = rates[runs] / 10 ** np.floor(np.log10(rates[runs]))
    shifted = leading[:, None] * 10.0 ** np.arange(15)
    digits = (np.abs(shifted - shifted.round()) <= 1e-14 * shifted).argmax(axis=1)
    return int(runs[np.lexsort([tiebreak[runs], np.maximum(digits + 1, free_digits)])[0]])
