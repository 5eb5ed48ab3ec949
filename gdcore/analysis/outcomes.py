"""How each run of a sweep ends: where it is heading, when it arrives, and how low it gets.

Verdicts, remedies and the choice of a rate all start from these, so they cannot disagree.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdcore.analysis import critical_points
from gdcore.arrays import Array, Flags, Indices, norm
from gdcore.problems.quadratic import ROUNDING, TOLERANCE
from gdcore.recording import Paths, group_size, record
from gdcore.sweeps import Sweep

#: How low a run gets is measured over this many last steps, and this long at a minimum is not passing through.
LAST_STEPS = 10


class Outcomes(NamedTuple):
    """Each array has a row for each run. A run's target is the critical point downhill of where it ends."""

    targets: Array  # (runs, d)
    shapes: NDArray[np.str_]  # see `CriticalPoints`
    target_losses: Array
    #: The rate below which this optimizer can rest at the target. NaN if there is no such number.
    limits: Array
    can_settle: Flags  # False where the last rate is not below that limit
    #: The step from which the run stays at a minimum, or infinity. The closed form's may be past the end.
    arrivals: Array
    last_losses: Array  # (runs, LAST_STEPS), or fewer for a shorter run; infinite after an overflow


def judged_steps(sweep: Sweep) -> Indices:
    """The steps that a run is judged by. Dating an arrival takes all of them, and following a loss only a few."""
    steps = sweep.method.steps
    if sweep.problem.seeks_minimum:
        return np.arange(steps + 1)
    ends = np.arange(min(steps, LAST_STEPS))
    return np.unique(np.concatenate([ends[:6], np.linspace(0, steps, 25).astype(np.intp), steps - ends]))


def arrival_radius(first_distance: Array, minimum: Array) -> Array:
    """How near a minimum counts as at it. The second term is for a start that is there already."""
    return np.maximum(TOLERANCE * first_distance, ROUNDING * norm(minimum))


def try_out(sweep: Sweep) -> Outcomes:
    """Run the sweep, unless the closed form gives its outcomes."""
    if sweep.has_closed_form:
        return forecast(sweep)
    steps = judged_steps(sweep)
    sweep.check_work(numbers_kept=0)
    size = group_size(sweep, len(steps))
    parts = [sweep.part(slice(first, first + size)) for first in range(0, len(sweep.rates), size)]
    return Outcomes(*map(np.concatenate, zip(*(measure(record(part, steps)) for part in parts), strict=True)))


def forecast(sweep: Sweep) -> Outcomes:
    """Plain descent on a quadratic, without taking a step."""
    problem, starts, rates = sweep.problem, sweep.starts, sweep.rates
    quadratic = problem.quadratic
    assert quadratic
    targets, shapes, curvatures = critical_points.downhill_of(problem, starts, starts)
    least = problem.loss(targets)
    last_steps = sweep.method.steps - np.arange(min(sweep.method.steps, LAST_STEPS), dtype=float)[::-1]
    last_losses = least[:, None] + quadratic.excess_after(starts, rates, last_steps).T
    limits, arrivals = 2 / curvatures, quadratic.steps_needed(starts, rates)
    return Outcomes(targets, shapes, least, limits, _below(rates, limits), arrivals, last_losses)


@np.errstate(all="ignore")
def measure(paths: Paths) -> Outcomes:
    """From the paths alone."""
    problem, method, path = paths.sweep.problem, paths.sweep.method, paths.params
    last = path[1:][-LAST_STEPS:]
    last_losses = problem.loss(last)
    last_losses[~np.isfinite(last_losses)] = np.inf
    lowest = last[last_losses.argmin(axis=0), np.arange(path.shape[1])]
    origins = np.where(np.isfinite(last_losses[-1, :, None]), lowest, path[0])
    targets, shapes, curvatures = critical_points.downhill_of(problem, origins, path[0])

    has_limit = (shapes == "minimum") & (curvatures > 0) & np.isfinite(curvatures)
    limits = np.where(has_limit, (method.optimizer.stability_bound or np.nan) / curvatures, np.nan)
    if method.optimizer.needs_hessian and problem.near_minimum:  # each step multiplies the error by 1 - rate
        limits = np.full_like(limits, 2)
    can_settle = _below(paths.sweep.rates * method.last_factor, limits) | bool(method.search)
    arrivals = np.where(shapes == "minimum", _arrivals(paths, targets, can_settle), np.inf)
    least = problem.loss(targets)
    return Outcomes(targets, shapes, least, limits, can_settle, arrivals, last_losses.T)


def _below(rates: Array, limits: Array) -> Flags:
    return np.isnan(limits) | (rates < limits * (1 - ROUNDING))


def _arrivals(paths: Paths, targets: Array, can_settle: Flags) -> Array:
    """A run has arrived if it ends within the radius, and its path gives no sign that it will leave again."""
    path, method, rows = paths.params, paths.sweep.method, len(paths.steps)
    errors = path - targets
    distances = norm(errors)
    radius = arrival_radius(distances[0], targets)
    visits = _run_lengths(distances <= radius)
    stay = visits[-1]

    # Past the limit, bounces that are still too small to see will grow.
    last_move = path[-1] - path[-2]
    stays = can_settle | (norm(last_move) <= np.maximum(distances[-1], ROUNDING * radius))
    if not method.is_plain:
        # It must outlast its earlier visits, and its present speed must not carry it straight through.
        earlier = np.where(np.arange(rows)[:, None] < rows - stay, visits, 0).max(axis=0)
        ahead = errors[-1] + np.maximum(LAST_STEPS - stay, 0)[:, None] * last_move
        # Newton's method and the line searches can land on a minimum at full speed, and stop there.
        stops = bool(method.search or method.optimizer.uses_curvature) and not method.optimizer.has_momentum
        has_landed = (stops and not method.is_stochastic) & (distances[-1] <= TOLERANCE * radius)
        stays &= (stay > earlier) & ((norm(ahead) <= radius) | has_landed)
    return np.where(stays & (stay > 0), paths.steps[np.minimum(rows - stay, rows - 1)], np.inf)


def _run_lengths(flags: Flags) -> Indices:
    """(rows, runs): for how many rows in a row each flag has been true, counting this one."""
    rows = np.arange(1, len(flags) + 1)[:, None]
    return np.asarray(rows - np.maximum.accumulate(np.where(flags, 0, rows), axis=0))
