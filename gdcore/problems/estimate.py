"""The loss as one step of stochastic descent sees it."""

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Indices
from gdcore.problems.problem import Problem


class Estimate(Problem):
    """A problem's loss on one batch of its rows, or with `noise` (d,) added to its gradient, or both.

    Noise tilts the loss to match, so that a line search sees one loss throughout a step, as it does on a batch.
    """

    def __init__(self, whole: Problem, batch: Indices | None, noise: Array | None) -> None:
        self.whole, self.batch, self.noise = whole, batch, noise
        self.size, self.has_work_limit = whole.size, whole.has_work_limit

    def loss(self, params: ArrayLike) -> Array:
        loss = self.whole.loss(params) if self.batch is None else self.whole.batch_loss(params, self.batch)
        return loss if self.noise is None else loss + np.asarray(params) @ self.noise

    def gradient(self, params: ArrayLike) -> Array:
        whole, batch = self.whole, self.batch
        gradient = whole.gradient(params) if batch is None else whole.batch_gradient(params, batch)
        return gradient if self.noise is None else gradient + self.noise

    def hessian_at(self, params: Array, rows: Indices | None = None) -> Array:
        return self.whole.hessian_at(params, self.batch)

    def effort(self, runs: int) -> int:
        return self.whole.effort(runs) + (0 if self.batch is None else runs * self.size * len(self.batch))
