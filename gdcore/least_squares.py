"""Fitting a line, or a plane, by mean squared error."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gdcore.problem import Array, Indices, Problem
from gdcore.quadratic import Bowl
from gdcore.rows import checked_rows


class LeastSquares(Problem):
    """loss(w, b) = mean((x @ w + b - y)**2), or half of that with `half`. The data is never rescaled.

    x is (n,) or (n, features). Parameters are the weights, then the intercept. One QR factorisation
    up front makes every later loss and gradient cost the same on a million rows as on two.
    """

    minimum: Array
    stability_limit: float
    bowl: Bowl

    def __init__(
        self, x: ArrayLike, y: ArrayLike, *, half: bool = False, names: Sequence[str] | None = None
    ) -> None:
        self.x, self.y = checked_rows(x, y, names)
        rows, features = self.x.shape
        self.rows, self.size = rows, features + 1
        self.factor = 0.5 if half else 1.0

        # Centring first keeps the digits of a feature far from zero, such as a calendar year.
        table = np.vstack([self.x.T, self.y])
        means = table.mean(axis=1)
        table -= means[:, None]
        triangle = np.linalg.qr(table.T, mode="r") / np.sqrt(rows)
        spread, target = triangle[:, :-1], triangle[:, -1]
        lengths = np.linalg.norm(spread, axis=0)
        scaled, _, rank, _ = np.linalg.lstsq(spread / lengths, target, rcond=1e-12)
        weights = scaled / lengths
        self.minimum = np.append(weights, means[-1] - means[:-1] @ weights)
        misfit = np.linalg.norm(spread @ weights - target)
        exact_fit = misfit <= 1e-14 * np.linalg.norm(target)
        self.least_loss = 0.0 if exact_fit else float(self.factor * misfit**2)

        # loss - least_loss = |root @ (params - minimum)|**2
        root = np.block([[spread, np.zeros((len(spread), 1))], [means[:-1], 1.0]])
        self._root = np.sqrt(self.factor) * root
        self.hessian = 2 * self.factor * root.T @ root
        self._pull = 2 * self.factor * root.T @ np.append(target, means[-1])
        _, singular, directions = np.linalg.svd(self._root)
        self.bowl = Bowl(self.minimum, 2 * singular[: rank + 1] ** 2, directions[: rank + 1])
        self.stability_limit = self.bowl.stability_limit

    def excess(self, params: ArrayLike) -> Array:
        """The loss above its minimum, with full precision however near the two are."""
        parts = (np.asarray(params) - self.minimum) @ self._root.T
        return np.asarray(np.einsum("...i,...i", parts, parts))

    def loss(self, params: ArrayLike) -> Array:
        return self.excess(params) + self.least_loss

    def gradient(self, params: ArrayLike) -> Array:
        gradient: Array = np.asarray(params).dot(self.hessian)
        gradient -= self._pull
        return gradient

    def batch_loss(self, params: ArrayLike, rows: Indices) -> Array:
        errors = np.dot(params, self._design(rows).T) - self.y[rows]
        return np.asarray(self.factor * np.mean(errors**2, axis=-1))

    def batch_gradient(self, params: ArrayLike, rows: Indices) -> Array:
        design = self._design(rows)
        errors = np.dot(params, design.T) - self.y[rows]
        gradient: Array = errors.dot(design) * (2 * self.factor / len(rows))
        return gradient

    def batch_quadratic(self, rows: Indices) -> tuple[Array, Array, float]:
        """H (d, d), g (d,) and c, with batch_loss(p) = p @ H @ p / 2 + g @ p + c. One row's H is singular."""
        design, origin = self._design(rows), np.zeros(self.size)
        hessian = 2 * self.factor * design.T @ design / len(rows)
        return hessian, self.batch_gradient(origin, rows), float(self.batch_loss(origin, rows))

    def _design(self, rows: Indices) -> Array:
        """These rows of x, with a column of ones for the intercept."""
        design = np.ones((len(rows), self.size))
        design[:, :-1] = self.x[rows]
        return design

    @staticmethod
    def predict(params: ArrayLike, x: ArrayLike) -> Array:
        """Parameters (..., d) and x, (m,) or (m, features) -> predictions (..., m)."""
        params, x = np.asarray(params), np.asarray(x)
        return np.asarray(params[..., :-1] @ x.reshape(len(x), -1).T + params[..., -1:])
