"""Surveying a loss: where the slope from a point leads, and what the ground is like there.

This is how a verdict finds a minimum that no formula gives. Points are stacks (n, d) throughout.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdcore.problem import Array, Problem

#: Curvature costs d gradients and d**3 to take apart. Larger problems are not surveyed.
MAX_SIZE = 128
#: A slope that is still falling this many times further out than it began has no bottom.
ENDLESS = 1e15

_STRIDES = np.append(0, 2 ** np.arange(-3, 5.5, 0.5))


class Bottoms(NamedTuple):
    points: Array  # (n, d)
    #: "minimum", "saddle", "maximum", "plateau", "endless" if there is no bottom, or "unknown".
    shapes: NDArray[np.str_]
    curvatures: Array  # (n,): the steepest; infinite at a sharp corner


def length(vectors: Array) -> Array:
    lengths = np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))
    if (overflowed := np.isinf(lengths)).any():  # hypot never squares, but is too slow to use throughout
        lengths[overflowed] = np.hypot.reduce(np.abs(vectors[overflowed]), axis=-1)
    return lengths


def scale_of(points: Array, starts: Array) -> Array:
    """The length against which nearness is judged: the way travelled, unless that is next to nothing."""
    scale = np.maximum(length(points - starts), 1e-3 * length(points))
    return np.where(scale > 0, scale, 1.0)


@np.errstate(all="ignore")
def curvature(problem: Problem, points: Array, scale: Array) -> tuple[Array, Array]:
    """Principal curvatures (n, d) and their directions (n, d, d), by differencing the gradient."""
    nudges = 1e-6 * scale[:, None, None] * np.eye(problem.size)
    above, below = problem.gradient(points[:, None] + np.stack([nudges, -nudges]))
    hessian = (above - below) / (2e-6 * scale[:, None, None])
    hessian = np.where(np.abs(hessian) < 1e300, hessian, 0)
    values, columns = np.linalg.eigh((hessian + hessian.mT) / 2)
    return values, columns.mT


@np.errstate(all="ignore")
def bottoms(problem: Problem, points: Array, starts: Array, within: Array | float = np.inf) -> Bottoms:
    """Where the ground below each point ends. The search gives up on going further than `within`."""
    count = len(points)
    if bowl := problem.bowl:
        nearest = points - bowl.errors(points) @ bowl.directions
        nearest = np.tile(bowl.centre, (count, 1)) if len(bowl.curvatures) == problem.size else nearest
        return Bottoms(nearest, np.full(count, "minimum"), np.full(count, bowl.curvatures[0]))
    if problem.rows and problem.minimum is not None:  # a convex fit, with no other bottom to look for
        nearest = problem.nearest_minimum(points)
        steepest = curvature(problem, nearest[:1], scale_of(nearest, starts)[:1])[0][0, -1]
        return Bottoms(nearest, np.full(count, "minimum"), np.full(count, steepest))
    if problem.size > MAX_SIZE:
        return Bottoms(points, np.full(count, "unknown"), np.full(count, np.nan))

    found, rested, endless = _slide(problem, points, starts, within)
    scale = scale_of(found, starts)
    shapes = np.where(endless, "endless", "unknown")
    shapes[rested] = shape(problem, found[rested], scale[rested])

    # exp(-x) and max(-x, 0)**2 both end on a level floor, but the first only because it has underflowed.
    top, halfway, floor = problem.loss(np.stack([points, (points + found) / 2, found]))
    moved, tails_off = (found != points).any(axis=1), halfway - floor <= 1e-6 * (top - floor)
    shapes[moved & tails_off & np.isin(shapes, ["floor", "level", "plateau"])] = "endless"
    shapes[moved & (shapes == "floor")] = "minimum"
    shapes[np.isin(shapes, ["floor", "level"])] = "plateau"

    fine, coarse = (curvature(problem, found, zoom * scale)[0][:, -1] for zoom in (1, 100))
    return Bottoms(found, shapes, np.where((fine > 3 * coarse) & (coarse > 0), np.inf, fine))


def _slide(
    problem: Problem, origins: Array, starts: Array, within: Array | float
) -> tuple[Array, NDArray[np.bool_], NDArray[np.bool_]]:
    """Newton's method, held to downhill. Returns the points, which came to rest, and which ran away.

    Each move ends where the slope first turns up. Slopes decide, not losses, which go flat much sooner.
    """
    points, count = origins.copy(), len(origins)
    reach = 0.01 * scale_of(points, starts)
    horizon = ENDLESS * np.maximum(1, np.maximum(length(origins), length(starts)))
    rested, endless, active = np.zeros(count, bool), np.zeros(count, bool), np.ones(count, bool)
    for _ in range(80):
        gradient = problem.gradient(points)
        slope = length(gradient)
        endless |= active & ((length(points) > horizon) | (problem.loss(points) < -1e150))
        rested |= active & ~endless & ~(slope > 1e-150)
        active &= ~rested & ~endless & (length(points - origins) <= within)
        if not active.any():
            break
        here, gradient, scale = points[active], gradient[active], scale_of(points, starts)[active]
        values, directions = curvature(problem, here, scale)
        stiffness = np.abs(values) + (slope / reach / _STRIDES[-1])[active, None]
        newton = -np.vecmat(np.matvec(directions, gradient) / stiffness, directions)
        heading, stride = newton / length(newton)[:, None], np.minimum(length(newton), reach[active])

        ray = stride[:, None] * _STRIDES
        slopes = np.matvec(problem.gradient(here[:, None] + ray[..., None] * heading[:, None]), heading)
        last = np.maximum(np.logical_and.accumulate(slopes < 0, axis=1).sum(axis=1) - 1, 0)
        each, (one, two) = np.arange(len(here)), np.minimum([last + 1, last + 2], len(_STRIDES) - 1)
        down, up = slopes[each, last], slopes[each, one]
        turns = (up > 0) | ((up == 0) & (slopes[each, two] > 0))
        share = np.where(turns, down / (down - up), 0)
        move = np.nan_to_num(ray[each, last] + share * (ray[each, one] - ray[each, last]))

        points[active] = here + move[:, None] * np.nan_to_num(heading)
        reach[active] = np.maximum(move, stride / 16)
        rested[active] = (reach[active] < 1e-10 * scale) | ~(length(newton) > 1e-9 * scale)
    return points, rested & ~endless, endless


@np.errstate(all="ignore")
def shape(problem: Problem, points: Array, scale: Array, nearest: Array | float = 0.0) -> NDArray[np.str_]:
    """Look outwards from `nearest` in many directions, for whether the loss first rises or falls.

    Unlike a test of curvature this tells x**4 from x**3, and works at the corner of |x|. Besides the
    shapes of `Bottoms` it gives "floor" (rises one way, level the other) and "level".
    """
    directions = curvature(problem, points, scale)[1]
    if problem.size == 2:
        angles = np.arange(8) * np.pi / 8
        directions = np.stack([np.cos(angles), np.sin(angles)], axis=1) @ directions
    nearest, furthest = (
        np.maximum(nearest, 1e-5 * scale),
        10 * np.maximum(np.maximum(scale, 1), length(points)),
    )
    tiny = np.array([[1e-7], [3e-7], [1e-6]]) * scale
    radii = np.concatenate([tiny, nearest * (furthest / nearest) ** np.linspace(0, 1, 11)[:, None]])
    offsets, centre = radii[..., None, None] * directions, problem.loss(points)
    # (side, radius, point, direction)
    change = problem.loss(points[:, None] + np.stack([offsets, -offsets])) - centre[:, None]
    sizes = np.nan_to_num(np.abs(change), posinf=0).max(axis=(0, 3))
    # What changes over a tiny way is rounding, or error in the point itself, and so tells nothing.
    jitter, typical = sizes[: len(tiny)].max(axis=0), sizes[-5]
    change = np.where(np.isnan(change), np.inf, change)[:, len(tiny) :]  # the domain's edge is a wall
    clear = np.abs(change) > (10 * jitter + 1e-13 * (np.abs(centre) + typical))[:, None]
    first = np.take_along_axis(change * clear, clear.argmax(axis=1, keepdims=True), axis=1)[:, 0]
    rises, falls, level = first > 0, first < 0, first == 0

    # ln|x| has walls all round, but they never meet.
    pit = ~np.isfinite(centre) | (jitter > 0.2 * typical + 1e-9 * np.abs(centre))
    any_rise, any_fall, crest = (
        rises.any(axis=(0, 2)),
        falls.any(axis=(0, 2)),
        (falls[0] & falls[1]).any(axis=1),
    )
    cases = {
        "unknown": pit,
        "saddle": crest & any_rise,
        "maximum": crest,
        "plateau": any_fall,
        "level": ~any_rise,
        "floor": (level[0] != level[1]).any(axis=1),
    }
    return np.select(list(cases.values()), list(cases), "minimum")


@np.errstate(all="ignore")
def lowest_in_view(problem: Problem, reach: float) -> tuple[Array, float]:
    """The lowest point of a grid over [-reach, reach] in one or two variables, and its loss."""
    axis = np.linspace(-reach, reach, 2049 if problem.size == 1 else 129)
    grid = np.stack(np.meshgrid(*[axis] * problem.size), axis=-1).reshape(-1, problem.size)
    losses = problem.loss(grid)
    lowest = np.where(np.isfinite(losses), losses, np.inf).argmin()
    return grid[lowest], float(losses[lowest])
