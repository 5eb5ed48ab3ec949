"""How fast momentum converges on a quadratic, for every rate and beta, in closed form.

Along a direction with curvature c the error obeys e' = (1 + beta - rate c) e - beta e_before, so in the
long run each step multiplies it by the larger root of z**2 - (1 + beta - rate c) z + beta.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdcore.optimizers import Momentum
from gdcore.problems.quadratic import Quadratic


class Optimum(NamedTuple):
    rate: float
    beta: float
    factor: float


@dataclass(frozen=True, eq=False)
class MomentumMap:
    rates: Array  # (n,)
    betas: Array  # (m,)
    factors: Array  # (m, n): below 1 it converges, and the lower the faster
    limits: Array  # (m,): the stability limit at each beta
    optimum: Optimum


@np.errstate(all="ignore")
def convergence_factor(quadratic: Quadratic, rate: ArrayLike, beta: ArrayLike) -> Array:
    """What a step multiplies the error by, in the slowest direction. `rate` and `beta` broadcast."""
    rate, beta = np.asarray(rate)[..., None], np.asarray(beta)[..., None]
    middle = np.abs(1 + beta - rate * quadratic.curvatures) / 2
    # Complex roots, which mean swinging, both have the size sqrt(beta).
    return np.asarray(np.fmax(middle + np.sqrt(middle**2 - beta), np.sqrt(beta)).max(axis=-1))


def optimum(quadratic: Quadratic) -> Optimum:
    """The pair at which the steepest and the flattest direction are both critically damped."""
    steep, flat = np.sqrt(quadratic.curvatures[[0, -1]]).tolist()
    factor = (steep - flat) / (steep + flat)
    return Optimum((2 / (steep + flat)) ** 2, factor**2, factor)


def momentum_map(quadratic: Quadratic, size: int = 100) -> MomentumMap:
    """Betas from 0 to just under 1, and rates up to a little past the highest that any of them can hold."""
    betas = np.arange(size) / size
    limits = np.array([Momentum(beta).stability_bound for beta in betas]) / quadratic.curvatures[0]
    rates = np.arange(1, size + 1) / size * 2.1 * quadratic.stability_limit
    return MomentumMap(
        rates, betas, convergence_factor(quadratic, rates, betas[:, None]), limits, optimum(quadratic)
    )
