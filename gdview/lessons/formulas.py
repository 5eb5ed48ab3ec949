"""A visitor's own formula, and where on it a run can start."""

from functools import lru_cache

import numpy as np

from gdcore import Formula, InputError
from gdcore.arrays import Array, norm


@lru_cache(maxsize=128)
def formula(text: str, size: int) -> Formula:
    return Formula(text, size=size)


def has_footing(problem: Formula, points: Array) -> Array:
    """Whether each point (..., d) has a slope, and a value that can be drawn."""
    return np.asarray(
        np.isfinite(problem.gradient(points)).all(axis=-1) & (np.abs(problem.loss(points)) < 1e150)
    )


def is_sloping(problem: Formula, points: Array, grid: Array) -> Array:
    """Whether descent can get going from each point: at its gradient, the range holds a twentieth of the drop."""
    drop = problem.loss(points) - problem.loss(footholds(problem, grid)).min()
    return np.asarray(
        has_footing(problem, points) & (norm(problem.gradient(points)) * np.ptp(grid) >= drop / 20)
    )


def footholds(problem: Formula, points: Array) -> Array:
    """Those of the points (n, d) that a run can start from."""
    usable: Array = points[np.flatnonzero(has_footing(problem, points))]
    if not len(usable):
        raise InputError("The formula has no value in this range. Change the range first.")
    return usable


def sloping(problem: Formula, grid: Array) -> Array:
    """Those of the grid's points (n, d) from which descent can get going. The lowest always counts."""
    return grid[np.flatnonzero(is_sloping(problem, grid, grid))]
