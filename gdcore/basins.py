"""Where each start ends: a map of the minima's basins of attraction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdcore import terrain
from gdcore.descent import MAX_RUNS, sweep
from gdcore.errors import InputError
from gdcore.evidence import radius
from gdcore.problem import Array, Indices, Problem, finite

#: The label of a start that has reached no minimum: it diverged, stuck, or is still moving.
NONE = -1
#: A run must be at its minimum for this many steps at the end, so that passing through does not count.
STAY = 10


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
        last = np.arange(max(steps - STAY + 1, (steps + 1) // 2), steps + 1)
        runs = sweep(problem, starts[cells], np.full(len(cells), rate), steps, keep=last, **options)
        cells = cells[[not run.cut_short for run in runs]]
    if len(cells):
        tails = np.stack([run.params[1:] for run in runs if not run.cut_short], axis=1)
        points, arrived = _arrivals(problem, starts[cells], tails)
        lowest_first = np.flatnonzero(arrived)[problem.loss(points[arrived]).argsort()]
        labels[cells[lowest_first]], minima = _grouped(points[lowest_first], 1e-4 * np.ptp(box, axis=1))
    return Basins(x, y, labels.reshape(len(y), len(x)), minima, problem.loss(minima))


@np.errstate(all="ignore")
def minima_within(problem: Problem, ranges: Sequence[Sequence[float]]) -> Array:
    """The minima (found, d), lowest first, that lie below a coarse grid over `ranges`. It can miss some."""
    box = np.array(ranges, dtype=float)
    across = np.linspace(box[:, 0], box[:, 1], round(64 ** (1 / len(box))), axis=1)
    starts = np.stack(np.meshgrid(*across), axis=-1).reshape(-1, len(box))
    starts = starts[np.isfinite(problem.loss(starts))]
    if not len(starts):
        return starts
    bottom = terrain.bottoms(problem, starts, starts)
    inside = ((box[:, 0] <= bottom.points) & (bottom.points <= box[:, 1])).all(axis=1)
    points = bottom.points[inside & (bottom.shapes == "minimum")]
    return _grouped(points[problem.loss(points).argsort()], 1e-2 * np.ptp(box, axis=1))[1]


def _arrivals(problem: Problem, starts: Array, tails: Array) -> tuple[Array, Any]:
    """The minimum below each run's last steps (steps, runs, 2), and whether they all lie at it."""
    ends = tails[-1]
    near = radius(terrain.length(ends - starts), ends)
    bottom = terrain.bottoms(problem, ends, starts, within=2 * near)
    allowed = radius(terrain.length(bottom.points - starts), bottom.points)
    stays = (terrain.length(tails - bottom.points) <= allowed).all(axis=0)
    return bottom.points, stays & (bottom.shapes == "minimum")


def _grouped(points: Array, resolution: Array) -> tuple[Indices, Array]:
    """A label for each point, and one point for each label."""
    labels, minima = np.full(len(points), NONE), []
    while (unlabelled := labels == NONE).any():
        minima.append(points[unlabelled.argmax()])
        labels[unlabelled & (np.abs(points - minima[-1]) <= resolution).all(axis=1)] = len(minima) - 1
    return labels, np.reshape(minima, (-1, points.shape[1]))
