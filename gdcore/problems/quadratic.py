"""Plain descent on a quadratic, in closed form.

Along an eigenvector of the Hessian whose eigenvalue (the curvature) is c, each step multiplies the error by
1 - rate * c. Everything here follows from that, so it answers for a billion steps as quickly as for ten.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Flags
from gdcore.lazy import lazy

#: A run has arrived once it stays within this share of its starting distance from the minimum.
TOLERANCE = 1e-3
#: Relative differences below this are rounding, so a rate this near the limit is *at* the limit.
ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class Quadratic:
    """The loss above its minimum is sum(curvatures * errors**2) / 2. Level directions are left out."""

    minimum: Array  # (d,)
    curvatures: Array  # (k,): the Hessian's eigenvalues, largest first
    directions: Array  # (k, d): its eigenvectors

    @classmethod
    @np.errstate(all="ignore")
    def from_hessian(cls, hessian: Array, gradient: Array) -> "Quadratic | None":
        """The quadratic with this Hessian, and this gradient at the origin. None if there is no minimum."""
        if not np.isfinite(hessian).all() or hessian.diagonal().min() < 0:
            return None
        # With a unit diagonal, a direction that is merely far flatter is not mistaken for a level one.
        units = np.sqrt(np.where(hessian.diagonal() > 0, hessian.diagonal(), 1))
        scaled = hessian / units / units[:, None]
        rank = np.count_nonzero(np.abs(np.linalg.eigvalsh(scaled)) > 1e-15)
        minimum = -np.linalg.pinv(scaled, rcond=1e-15) @ (gradient / units) / units + 0.0
        curvatures, directions = np.linalg.eigh(hessian)
        steepest = np.argsort(-np.abs(curvatures))[:rank]
        unsolved = np.abs(hessian @ minimum + gradient) > 1e-9 * (np.abs(hessian) @ np.abs(minimum))
        if rank == 0 or curvatures[steepest].min() <= 0 or unsolved.any() or not np.isfinite(minimum).all():
            return None
        return cls(minimum, curvatures[steepest], directions.T[steepest])

    @lazy
    def stability_limit(self) -> float:
        return float(2 / self.curvatures[0])

    @lazy
    def best_rate(self) -> float:
        """The rate that is quickest from the worst start: steepest and flattest errors shrink alike."""
        return float(2 / (self.curvatures[0] + self.curvatures[-1]))

    @property
    def condition_number(self) -> float:
        return float(self.curvatures[0] / self.curvatures[-1])

    def errors(self, params: ArrayLike) -> Array:
        """(..., d) -> (..., k): the offset from the minimum, along each eigenvector."""
        return np.asarray((np.asarray(params) - self.minimum) @ self.directions.T)

    def distance(self, params: ArrayLike) -> Array:
        return np.asarray(np.hypot.reduce(np.abs(self.errors(params)), axis=-1))

    def is_minimum(self, params: ArrayLike) -> Flags:
        return np.asarray(self.distance(params) <= ROUNDING * np.abs(self.minimum).max())

    def nearest_minimum(self, params: Array) -> Array:
        """(..., d) -> (..., d). They differ only if a whole line or plane of points is as low."""
        if len(self.curvatures) == len(self.minimum):
            return np.broadcast_to(self.minimum, params.shape)
        return params - self.errors(params) @ self.directions

    @np.errstate(all="ignore")
    def excess_after(self, start: Array, rates: Array, steps: ArrayLike) -> Array:
        """(steps, runs): the loss above its minimum after each number of steps. `start` is (d,) or (runs, d)."""
        remaining = np.abs(1 - rates[:, None] * self.curvatures) ** np.asarray(steps, float)[:, None, None]
        return np.asarray(np.nan_to_num(self.errors(start) * remaining) ** 2 @ self.curvatures / 2)

    @np.errstate(all="ignore")
    def steps_needed(self, start: ArrayLike, rates: ArrayLike, tolerance: float = TOLERANCE) -> Array:
        """The step from which each rate stays within `tolerance`; infinite if it never does.

        `start` is (d,), or (runs, d) beside rates of (runs,).
        """
        shares = (self.errors(start) / self.distance(start)[..., None]) ** 2
        correction = np.asarray(rates)[..., None] * self.curvatures
        # log |1 - correction|**2, by log1p so that a rate of 1e-20 keeps its digits.
        decay = 2 * np.log1p(np.where(correction < 1, -correction, correction - 2)).clip(-700)
        decay = np.where((np.abs(correction - 2) <= 2 * ROUNDING) | (shares == 0), 0, decay)
        # Directions that bounce for ever use up part of the tolerance; the rest must fit in what is left.
        room = tolerance**2 - np.where(decay == 0, shares, 0).sum(axis=-1)
        shrinking = np.where(decay < 0, shares, 0)
        # The log of the squared distance is convex in the step, so Newton's method climbs to it from 0.
        steps = np.zeros_like(room)
        for _ in range(50):
            parts = shrinking * np.exp(decay * steps[..., None])
            left = parts.sum(axis=-1)
            gap = np.log(left / room)
            if not (gap > 1e-12).any():
                break
            steps = steps - np.where(gap > 0, gap * left / (parts * decay).sum(axis=-1), 0)
        never = (decay > 0).any(axis=-1) | (room <= 0) | np.isnan(steps)
        steps = np.where(never, np.inf, np.maximum(np.ceil(steps - 1e-9), 1))
        return np.where(self.is_minimum(start), 0, steps)


@np.errstate(all="ignore")
def contours_through(hessians: Array, gradients: Array, count: int) -> Array:
    """For each quadratic in two parameters, its contour through the point where it has this gradient.

    (n, 2, 2) and (n, 2) -> offsets from that point, (n, count, 2). A trough's pair of parallel lines
    comes out as a very long ellipse.
    """
    curvatures, directions = np.linalg.eigh(hessians)
    curvatures = np.maximum(curvatures, 1e-10 * curvatures[:, -1:])
    # Where each direction is stretched by the root of its curvature, the contour is a circle.
    errors = np.einsum("nij,ni->nj", directions, gradients) / np.sqrt(curvatures)
    point = errors[:, :1] + 1j * errors[:, 1:]
    around = point * np.exp(2j * np.pi * np.linspace(0, 1, count)) - point
    offsets = np.stack([around.real, around.imag], axis=-1) / np.sqrt(curvatures)[:, None]
    return np.asarray(np.einsum("nij,nkj->nki", directions, offsets))
