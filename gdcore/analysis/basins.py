"""Where each start ends: a map of the minima's basins of attraction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdcore.analysis.critical_points import downhill_of
from gdcore.analysis.outcomes import LAST_STEPS, arrival_radius
from gdcore.arrays import Array, Flags, Indices, finite, norm
from gdcore.errors import InputError
from gdcore.problems.problem import Problem
from gdcore.recording import record
from gdcore.sweeps import MAX_RUNS, Sweep

#: The label of a start that has reached no minimum: it diverged, stuck, or is still moving.
NONE = -1


@dataclass(frozen=True, eq=False)
class Basins:
    x: Array  # (size,)
    y: Array  # (size,)
    labels: Indices  # (size, size): labels[j, i] is the row of `minima` reached from (x[i], y[j]), or NONE
    minima: Array  # (found, 2), lowest first
    losses: Array  # (found,)


@np.errstate(all="ignore")
def basins(
    problem: Problem,
    ranges: Sequence[Sequence[float]],
    rate: float,
    steps: int,
    size: int = 60,
    **options: Any,
) -> Basins:
    """Descend from a grid over ((x low, x high), (y low, y high)), in one sweep. Takes `sweep`'s options."""
    box = finite(ranges, "The ranges")
    if problem.size != 2 or box.shape != (2, 2) or not (box[:, 0] < box[:, 1]).all():
        raise InputError("A map needs two parameters, each with a range from low to high.")
    if size not in range(2, int(MAX_RUNS**0.5) + 1):
        raise InputError(f"A map has between 2 and {MAX_RUNS**0.5:.0f} starts along each side, not {size}.")
    x, y = np.linspace(box[:, 0], box[:, 1], int(size), axis=1)
    starts = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    labels, minima = np.full(len(starts), NONE), np.empty((0, 2))

    cells = np.flatnonzero(np.isfinite(problem.loss(starts)))
    if len(cells):
        sweep = Sweep.checked(problem, starts[cells], np.full(len(cells), rate), steps, **options)
        end = sweep.method.steps
        tails = record(sweep, np.arange(max(end - LAST_STEPS + 1, (end + 1) // 2), end + 1)).params
        points, arrived = _arrivals(problem, starts[cells], tails)
        lowest_first = np.flatnonzero(arrived)[problem.loss(points[arrived]).argsort()]
        labels[cells[lowest_first]], minima = _grouped(points[lowest_first], 1e-4 * np.ptp(box, axis=1))
    return Basins(x, y, labels.reshape(len(y), len(x)), minima, problem.loss(minima))


@np.errstate(all="ignore")
def minima_within(problem: Problem, ranges: Sequence[Sequence[float]]) -> Array:
    """The minima (found, d), lowest first, that lie below a coarse grid over `ranges`. It can miss some."""
    box = np.array(ranges, dtype=float)
    across = np.linspace(box[:, 0], box[:, 1], round(144 ** (1 / len(box))), axis=1)
    starts = np.stack(np.meshgrid(*across), axis=-1).reshape(-1, len(box))
    starts = starts[np.isfinite(problem.loss(starts))]
    if not len(starts):
        return starts
    found = downhill_of(problem, starts, starts)
    inside = ((box[:, 0] <= found.points) & (found.points <= box[:, 1])).all(axis=1)
    points = found.points[inside & (found.shapes == "minimum")]
    return _grouped(points[problem.loss(points).argsort()], 1e-2 * np.ptp(box, axis=1))[1]


def _arrivals(problem: Problem, starts: Array, tails: Array) -> tuple[Array, Flags]:
    """The minimum below each run's last steps (steps, runs, 2), and whether they all lie at it."""
    ends = np.where(np.isfinite(tails[-1]), tails[-1], starts)
    found = downhill_of(problem, ends, starts, within=2 * arrival_radius(norm(ends - starts), ends))
    radius = arrival_radius(norm(found.points - starts), found.points)
    return found.points, (norm(tails - found.points) <= radius).all(axis=0) & (found.shapes == "minimum")


def _grouped(points: Array, resolution: Array) -> tuple[Indices, Array]:
    """A label for each point, and one point for each label."""
    labels, minima = np.full(len(points), NONE), []
    while (unlabelled := labels == NONE).any():
        minima.append(points[unlabelled.argmax()])
        labels[unlabelled & (np.abs(points - minima[-1]) <= resolution).all(axis=1)] = len(minima) - 1
    return labels, np.reshape(minima, (-1, points.shape[1]))
