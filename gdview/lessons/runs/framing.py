"""Choosing what to look at: the part of each path that is worth seeing, a plane through it, and ranges."""

from collections.abc import Sequence

import numpy as np

from gdcore import Run
from gdcore.arrays import Array, norm
from gdview.scene.records import Axis
from gdview.scene.surface import Slice

#: A run with no minimum ahead is followed to this many times the size of its start, or of its first step.
FOLLOWED = 10
#: The frame goes on past a minimum by this share of the way to it, and leaves this margin all round.
BEYOND, MARGIN = 0.6, 0.2
#: An axis along which nothing moves is given this share of the longest range.
NARROWEST = 0.3
#: Enough points of a path to find its principal directions.
MOST_POINTS = 200


def minima_of(runs: Sequence[Run]) -> Array:
    """(found, d): the minima that these runs were heading for, lowest first."""
    facts = sorted((run.verdict.facts for run in runs), key=lambda each: each.least_loss)
    found: list[Array] = []
    for each in facts:
        nearness = 0.01 * norm(each.target - each.path[0])
        if each.shape == "minimum" and not any(norm(each.target - other) <= nearness for other in found):
            found.append(each.target)
    return np.reshape(found, (-1, runs[0].problem.size))


def calm_part(run: Run) -> Array:
    """(rows, d): the start, and the points that lie no higher. So a run that blows up cannot stretch the frame."""
    params = run.params
    is_calm = run.losses <= run.losses[0]
    if run.verdict.kind in {"diverged", "no_minimum", "undefined"} and not run.problem.is_convex:
        distances = norm(params - params[0])
        is_calm &= distances <= FOLLOWED * max(norm(params[0]), min(distances[:2].max(), 1))
    calm: Array = params[is_calm]
    return calm


def principal_slice(points: Array, origin: Array) -> tuple[Slice, float]:
    """The plane through `origin` that lies nearest the points, and the share of their spread that it holds."""
    offsets = points[np.unique(np.linspace(0, len(points) - 1, MOST_POINTS).astype(np.intp))] - origin
    offsets = np.vstack(
        [offsets / (np.abs(offsets).max() or 1), 1e-9 * np.eye(2, len(origin))]
    )  # two at least
    _, sizes, directions = np.linalg.svd(offsets, full_matrices=False)
    return Slice(origin, directions[:2]), float((sizes[:2] ** 2).sum() / (sizes**2).sum())


def axes_around(titles: Sequence[str], points: Array, minima: Array) -> list[Axis]:
    """`points` (n, k) begins with a start. `minima` is (found, k)."""
    seen = np.vstack([points, minima, minima + BEYOND * (minima - points[0])])
    middle, widths = (seen.max(axis=0) + seen.min(axis=0)) / 2, np.ptp(seen, axis=0)
    longest = widths.max() if widths.max() > 1e-9 * np.abs(middle).max() else max(np.abs(middle).max(), 1)
    halves = (0.5 + MARGIN) * np.where(widths > 0.01 * longest, widths, NARROWEST * longest)
    return [
        Axis(title, centre - half, centre + half)
        for title, centre, half in zip(titles, middle.tolist(), halves.tolist(), strict=True)
    ]
