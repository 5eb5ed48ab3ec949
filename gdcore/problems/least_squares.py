"""Fitting a line, or a plane, by mean squared error."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Indices, as_floats, read_only
from gdcore.errors import check_switch
from gdcore.problems.linear_model import LinearModel
from gdcore.problems.quadratic import Quadratic
from gdcore.problems.rows import checked_points

#: Rows are factorised this many at a time, which stay in the processor's cache.
BLOCK = 8192


class LeastSquares(LinearModel):
    """loss(w, b) = mean((x @ w + b - y)**2), or half of that with `half`. The data is never rescaled.

    x is (n,) or (n, features). Parameters are the weights, then the intercept. One QR factorisation
    up front makes every later loss and gradient cost the same on a million rows as on two.
    """

    minimum: Array
    stability_limit: float
    quadratic: Quadratic

    def __init__(
        self, x: ArrayLike, y: ArrayLike, *, half: bool = False, names: Sequence[str] | None = None
    ) -> None:
        super().__init__(x, y, names)
        self.factor = 0.5 if check_switch("half", half) else 1.0

        # Centring first keeps the digits of a feature far from zero, such as a calendar year.
        means = np.append(self.means, self.y.mean())
        triangle = np.empty((0, self.size))
        for low in range(0, self.rows, BLOCK):
            block = np.vstack([self.x[low : low + BLOCK].T, self.y[low : low + BLOCK]]) - means[:, None]
            triangle = np.asarray(np.linalg.qr(np.hstack([triangle.T, block]).T, mode="r"))
        triangle /= np.sqrt(self.rows)
        spread, target = triangle[:, :-1], triangle[:, -1]
        lengths = np.linalg.norm(spread, axis=0)
        scaled, _, rank, _ = np.linalg.lstsq(spread / lengths, target, rcond=1e-12)
        weights = scaled / lengths
        self.minimum = read_only(np.append(weights, means[-1] - means[:-1] @ weights))
        misfit = np.linalg.norm(spread @ weights - target)
        exact_fit = misfit <= 1e-14 * np.linalg.norm(target)
        self.least_loss = 0.0 if exact_fit else float(self.factor * misfit**2)

        # loss - least_loss = |root @ (params - minimum)|**2
        root = np.block([[spread, np.zeros((len(spread), 1))], [means[:-1], 1.0]])
        self._root = np.sqrt(self.factor) * root
        self.hessian = read_only(2 * self.factor * root.T @ root)
        self._offset = self._gradient_at_zero = -2 * self.factor * root.T @ np.append(target, means[-1])
        _, singular, directions = np.linalg.svd(self._root)
        self.quadratic = Quadratic(self.minimum, 2 * singular[: rank + 1] ** 2, directions[: rank + 1])
        self.stability_limit = self.quadratic.stability_limit

    def with_features(self, x: Array) -> Self:
        return type(self)(x, self.y, half=self.factor < 1, names=self.names)

    def excess(self, params: ArrayLike) -> Array:
        """The loss above its minimum, with full precision however near the two are."""
        stack = self.checked(params)
        # A column for each vector: numpy is several times quicker along long rows than along short ones.
        parts = self._root @ np.subtract(stack.reshape(-1, self.size).T, self.minimum[:, None], order="C")
        return np.asarray(np.einsum("ij,ij->j", parts, parts).reshape(stack.shape[:-1]))

    def loss(self, params: ArrayLike) -> Array:
        return self.excess(params) + self.least_loss

    def gradient(self, params: ArrayLike) -> Array:
        gradient: Array = self.checked(params).dot(self.hessian)
        # Broadcasting would be a fifth of a step's time, so the loop's stack gets a copy in its own shape.
        if (offset := self._offset).shape != gradient.shape:
            offset = self._offset = np.full_like(gradient, self._gradient_at_zero)
        gradient += offset
        return gradient

    def batch_loss(self, params: ArrayLike, rows: Indices) -> Array:
        errors = np.dot(self.checked(params), self._design(rows).T) - self.y[rows]
        return np.asarray(self.factor * np.mean(errors**2, axis=-1))

    def batch_gradient(self, params: ArrayLike, rows: Indices) -> Array:
        design = self._design(rows)
        errors = np.dot(self.checked(params), design.T) - self.y[rows]
        gradient: Array = errors.dot(design) * (2 * self.factor / len(rows))
        return gradient

    def batch_hessian(self, rows: Indices) -> Array:
        """(d, d). One row's is singular."""
        design = self._design(rows)
        return 2 * self.factor * design.T @ design / len(rows)

    def _design(self, rows: Indices) -> Array:
        """These rows of x, with a column of ones for the intercept."""
        design = np.empty((len(rows), self.size))
        design[:, :-1], design[:, -1] = self.x.take(rows, axis=0), 1
        return design

    @staticmethod
    def predict(params: ArrayLike, x: ArrayLike) -> Array:
        """Parameters (..., d) and x, (m,) or (m, features) -> predictions (..., m)."""
        params = np.atleast_1d(as_floats(params, "The parameters"))
        return np.asarray(params[..., :-1] @ checked_points(x, params.shape[-1] - 1).T + params[..., -1:])
