"""Finding the critical point that lies downhill of a point, and telling a minimum from a saddle.

This is how a run is judged where no formula gives the minimum. Points are stacks (n, d) throughout.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdcore.arrays import Array, Flags, norm
from gdcore.numerals import rounded
from gdcore.problems.problem import SEARCH_SECONDS, Problem

#: A loss that is still falling this many times further from the origin than it began has no minimum.
UNBOUNDED = 1e15
#: The step lengths that a line search tries, as multiples of its first guess.
_MULTIPLES = np.append(0, 2 ** np.arange(-3, 5.5, 0.5))


class CriticalPoints(NamedTuple):
    points: Array  # (n, d)
    #: "minimum", "saddle", "maximum", "plateau", "unbounded" if the loss falls for ever, or "unknown".
    shapes: NDArray[np.str_]
    curvatures: Array  # (n,): the largest; infinite where it has no bound, as for |x| and |x|^1.5 at 0


def scale_of(points: Array, starts: Array) -> Array:
    """The length against which nearness is judged: the distance travelled, unless that is next to nothing."""
    scale = np.maximum(norm(points - starts), 1e-3 * norm(points))
    return np.where(scale > 0, scale, 1.0)


@np.errstate(all="ignore")
def curvature(problem: Problem, points: Array, scale: Array) -> tuple[Array, Array]:
    """The Hessian's eigenvalues (n, d), rising, and eigenvectors (n, d, d), by differencing the gradient."""
    nudges = 1e-6 * scale[:, None, None] * np.eye(problem.size)
    above, below = problem.gradient(points[:, None] + np.stack([nudges, -nudges]))
    hessian = (above - below) / (2e-6 * scale[:, None, None])
    hessian = np.where(np.abs(hessian) < 1e300, hessian, 0)
    values, columns = np.linalg.eigh((hessian + hessian.mT) / 2)
    return values, columns.mT


@np.errstate(all="ignore")
def downhill_of(
    problem: Problem, points: Array, starts: Array, within: Array | float = np.inf
) -> CriticalPoints:
    """Where going downhill from each point ends. The search gives up on going further than `within`."""
    count = len(points)
    if local := problem.near_minimum:
        steepest = np.full(count, local.curvatures[0])
        return CriticalPoints(local.nearest_minimum(points), np.full(count, "minimum"), steepest)
    if problem.is_convex or not problem.seeks_minimum:
        shapes = np.full(count, "unbounded" if problem.is_convex else "unknown")
        return CriticalPoints(points, shapes, np.full(count, np.nan))

    found, stopped, unbounded = _newton_downhill(problem, points, starts, within)
    scale = scale_of(found, starts)
    shapes = np.where(unbounded, "unbounded", "unknown")
    shapes[stopped] = shape(problem, found[stopped], scale[stopped])

    # exp(-x) and max(-x, 0)**2 both end on a level floor, but the first only because it has underflowed.
    top, halfway, floor = problem.loss(np.stack([points, (points + found) / 2, found]))
    moved, tails_off = (found != points).any(axis=1), halfway - floor <= 1e-6 * (top - floor)
    shapes[moved & tails_off & np.isin(shapes, ["floor", "level", "plateau"])] = "unbounded"
    shapes[moved & (shapes == "floor")] = "minimum"
    shapes[np.isin(shapes, ["floor", "level"])] = "plateau"

    fine, coarse = (curvature(problem, found, zoom * scale)[0][:, -1] for zoom in (1, 100))
    steepest = np.array([rounded(value, 7) for value in fine.tolist()])  # differencing gives no more digits
    return CriticalPoints(found, shapes, np.where((fine > 3 * coarse) & (coarse > 0), np.inf, steepest))


def _newton_downhill(
    problem: Problem, origins: Array, starts: Array, within: Array | float
) -> tuple[Array, Flags, Flags]:
    """Newton's method, with every eigenvalue made positive. Returns the points, which stopped, and which ran away.

    Each move ends where the loss first turns upwards. Gradients decide that, since losses round to equal sooner.
    """
    points, count = origins.copy(), len(origins)
    reach = 0.01 * scale_of(points, starts)
    horizon = UNBOUNDED * np.maximum(1, np.maximum(norm(origins), norm(starts)))
    stopped, unbounded, active = np.zeros(count, bool), np.zeros(count, bool), np.ones(count, bool)
    round_effort = 0 if problem.has_work_limit else problem.effort(2 * problem.size + len(_MULTIPLES))
    for _ in range(min(80, 1 + int(1e9 * SEARCH_SECONDS / (round_effort + 1)))):
        gradient = problem.gradient(points)
        steepness = norm(gradient)
        unbounded |= active & ((norm(points) > horizon) | (problem.loss(points) < -1e150))
        stopped |= active & ~unbounded & ~(steepness > 1e-150)
        active &= ~stopped & ~unbounded & (norm(points - origins) <= within)
        if not active.any():
            break
        here, gradient, scale = points[active], gradient[active], scale_of(points, starts)[active]
        values, vectors = curvature(problem, here, scale)
        damped = np.abs(values) + (steepness / reach / _MULTIPLES[-1])[active, None]
        newton = -np.vecdot(vectors.mT, (_along(vectors, gradient) / damped)[:, None])
        direction, guess = newton / norm(newton)[:, None], np.minimum(norm(newton), reach[active])
        move = _line_search(problem, here, direction, guess)

        points[active] = here + move[:, None] * np.nan_to_num(direction)
        reach[active] = np.maximum(move, guess / 16)
        stopped[active] = (reach[active] < 1e-10 * scale) | ~(norm(newton) > 1e-9 * scale)
    return points, stopped & ~unbounded, unbounded


def _line_search(problem: Problem, points: Array, directions: Array, guesses: Array) -> Array:
    """(n,): how far along each direction the loss keeps falling, interpolated between the lengths tried."""
    lengths = guesses[:, None] * _MULTIPLES
    slopes = _along(problem.gradient(points[:, None] + lengths[..., None] * directions[:, None]), directions)
    last = np.maximum(np.logical_and.accumulate(slopes < 0, axis=1).sum(axis=1) - 1, 0)  # the last that falls
    each, (following, beyond) = np.arange(len(points)), np.minimum([last + 1, last + 2], len(_MULTIPLES) - 1)
    down, up = slopes[each, last], slopes[each, following]
    turns_up = (up > 0) | ((up == 0) & (slopes[each, beyond] > 0))
    share = np.where(turns_up, down / (down - up), 0)
    below, above = lengths[each, last], lengths[each, following]
    return np.asarray(np.nan_to_num(below + share * (above - below)))


@np.errstate(all="ignore")
def shape(problem: Problem, points: Array, scale: Array, nearest: Array | float = 0.0) -> NDArray[np.str_]:
    """Look outwards in many directions, from the distance `nearest`, for whether the loss first rises or falls.

    Unlike the second derivative test this tells x**4 from x**3, and works at the corner of |x|. Besides the
    shapes of `CriticalPoints` it gives "floor" (rises one way, level the other) and "level".
    """
    directions = curvature(problem, points, scale)[1]
    if problem.size == 2:
        angles = np.arange(8) * np.pi / 8
        directions = np.stack([np.cos(angles), np.sin(angles)], axis=1) @ directions
    nearest = np.maximum(nearest, 1e-5 * scale)
    furthest = 10 * np.maximum(np.maximum(scale, 1), norm(points))
    tiny = np.array([[1e-7], [3e-7], [1e-6]]) * scale
    radii = np.concatenate([tiny, nearest * (furthest / nearest) ** np.linspace(0, 1, 11)[:, None]])
    offsets, centre = radii[..., None, None] * directions, problem.loss(points)
    # (side, radius, point, direction)
    change = problem.loss(points[:, None] + np.stack([offsets, -offsets])) - centre[:, None]
    sizes = np.nan_to_num(np.abs(change), posinf=0).max(axis=(0, 3))
    # A change over a tiny distance is rounding, or error in the point itself, and so tells nothing.
    noise, typical = sizes[: len(tiny)].max(axis=0), sizes[-5]
    change = np.where(np.isnan(change), np.inf, change)[:, len(tiny) :]  # leaving the domain counts as a rise
    clear = np.abs(change) > (10 * noise + 1e-13 * (np.abs(centre) + typical))[:, None]
    first = np.take_along_axis(change * clear, clear.argmax(axis=1, keepdims=True), axis=1)[:, 0]
    rises, falls, level = first > 0, first < 0, first == 0

    any_rise, falls_both_ways = rises.any(axis=(0, 2)), (falls[0] & falls[1]).any(axis=1)
    cases = {
        # ln|x| rises on every side of 0, but has no value there to be a minimum.
        # And at the end of the floats, overflow would pass for a rise.
        "unknown": ~np.isfinite(centre)
        | (furthest > 1e300)
        | (noise > 0.2 * typical + 1e-9 * np.abs(centre)),
        "saddle": falls_both_ways & any_rise,
        "maximum": falls_both_ways,
        "plateau": falls.any(axis=(0, 2)),
        "level": ~any_rise,
        "floor": (level[0] != level[1]).any(axis=1),
    }
    return np.select(list(cases.values()), list(cases), "minimum")


def name_flat_ground(problem: Problem, point: Array, scale: Array, reach: float) -> str:
    """Where the gradient is small but not 0, look outwards from beyond the place where it would vanish."""
    values, vectors = curvature(problem, point[None], scale)
    newton_step = norm(np.nan_to_num(_along(vectors, problem.gradient(point)) / values))
    (name,) = shape(problem, point[None], scale, np.minimum(4 * newton_step, reach / 5)).tolist()
    return name if name in {"saddle", "maximum"} else "plateau"


@np.errstate(all="ignore")
def lowest_on_grid(problem: Problem, reach: float) -> tuple[Array, float]:
    """The lowest point of a grid over [-reach, reach] in one or two variables, and its loss."""
    points = problem.affordable(2049 if problem.size == 1 else 129**2)
    axis = np.linspace(-reach, reach, max(2, round(points ** (1 / problem.size))))
    grid = np.stack(np.meshgrid(*[axis] * problem.size), axis=-1).reshape(-1, problem.size)
    losses = problem.loss(grid)
    lowest = np.where(np.isfinite(losses), losses, np.inf).argmin()
    return grid[lowest], float(losses[lowest])


def _along(matrices: Array, vectors: Array) -> Array:
    """(n, k, d) and (n, d) -> (n, k). This is numpy's `matvec`, which 2.0 lacks."""
    return np.asarray(np.vecdot(matrices, vectors[..., None, :]))
