"""Fitting a line, or a plane, by mean squared error."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Indices, read_only
from gdcore.errors import check_switch
from gdcore.problems.linear_model import LinearModel
from gdcore.problems.quadratic import Quadratic

#: Rows are factorised this many at a time, which stay in the processor's cache.
BLOCK = 8192


class LeastSquares(LinearModel):
    """loss(w, b) = mean((x @ w + b - y)**2), or half of that with `half`, + (l2 / 2) |w|**2.

    x is (n,) or (n, features), and is never rescaled. One QR factorisation up front makes every later
    loss and gradient cost the same on a million rows as on two.
    """

    minimum: Array
    stability_limit: float
    quadratic: Quadratic

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        half: bool = False,
        l2: float = 0,
        intercept: bool = True,
        *,
        names: Sequence[str] | None = None,
    ) -> None:
        super().__init__(x, y, names, l2, intercept)
        self.factor = 0.5 if check_switch("half", half) else 1.0
        self._penalty = self.l2 * self.is_weight

        # Centring first keeps the digits of a feature far from zero, such as a calendar year.
        mean_row, mean_y = self.design(self.means[None])[0], self.y.mean() * self.has_intercept
        is_weight, columns = self.is_weight, np.flatnonzero(self.is_weight)
        triangle = _triangle(self.x, self.y, np.append(self.means, mean_y))[:, [*columns, -1]]
        if self.l2:  # the penalty is the same as one more row for each weight, with a y of 0
            rows = np.sqrt(self.l2 / (2 * self.factor)) * np.eye(len(columns), len(columns) + 1)
            triangle = np.vstack([triangle, rows])
        spread, target = triangle[:, :-1], triangle[:, -1]
        lengths = np.linalg.norm(spread, axis=0)
        scaled, _, rank, _ = np.linalg.lstsq(spread / lengths, target, rcond=1e-12)
        weights = scaled / lengths
        misfit = np.linalg.norm(spread @ weights - target)
        rank += self.has_intercept
        exact_fit = (rank >= self.rows and not self.l2) or misfit <= 1e-14 * np.linalg.norm(target)
        self.least_loss = 0.0 if exact_fit else float(self.factor * misfit**2)
        minimum = np.full(self.size, mean_y - mean_row[is_weight] @ weights)
        minimum[is_weight] = weights
        self.minimum = read_only(minimum)

        # loss - least_loss = |root @ (params - minimum)|**2. The last row is for the mean error.
        root = np.zeros((len(spread) + 1, self.size))
        root[:-1, is_weight], root[-1] = spread, np.where(is_weight, mean_row, 1)
        self.root = np.sqrt(self.factor) * root
        self.hessian = read_only(2 * self.factor * root.T @ root)
        self._offset = self._gradient_at_zero = -2 * self.factor * root.T @ np.append(target, mean_y)
        _, singular, directions = np.linalg.svd(self.root)
        self.quadratic = Quadratic(self.minimum, 2 * singular[:rank] ** 2, directions[:rank])
        self.stability_limit = self.quadratic.stability_limit

    def with_features(self, x: Array) -> Self:
        return type(self)(x, self.y, self.factor < 1, self.l2, self.has_intercept, names=self.names)

    def in_other_convention(self) -> Self:
        """Twice this loss if it is halved, and otherwise half of it."""
        half = self.factor == 1
        l2 = self.l2 / 2 if half else 2 * self.l2
        return type(self)(self.x, self.y, half, l2, self.has_intercept, names=self.names)

    def excess(self, params: ArrayLike) -> Array:
        """The loss above its minimum, with full precision however near the two are."""
        stack = self.checked(params)
        # A column for each vector: numpy is several times quicker along long rows than along short ones.
        parts = self.root @ np.subtract(stack.reshape(-1, self.size).T, self.minimum[:, None], order="C")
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
        params = self.checked(params)
        errors = params.dot(self._design_of(rows).T) - self.y[rows]
        penalty = np.vecdot(self._penalty * params, params) / 2
        return np.asarray(self.factor * np.mean(errors**2, axis=-1) + penalty)

    def batch_gradient(self, params: ArrayLike, rows: Indices) -> Array:
        params, design = self.checked(params), self._design_of(rows)
        errors = params.dot(design.T) - self.y[rows]
        gradient: Array = errors.dot(design) * (2 * self.factor / len(rows))
        return gradient + self._penalty * params if self.l2 else gradient

    def hessian_at(self, params: Array, rows: Indices | None = None) -> Array:
        return np.tile(self.hessian if rows is None else self.batch_hessian(rows), (len(params), 1, 1))

    def batch_hessian(self, rows: Indices) -> Array:
        """(d, d). Without a penalty, one row's is singular."""
        design = self._design_of(rows)
        return np.asarray(2 * self.factor * design.T @ design / len(rows) + np.diag(self._penalty))

    def _design_of(self, rows: Indices) -> Array:
        return self.design(self.x.take(rows, axis=0))

    def predict(self, params: ArrayLike, x: ArrayLike) -> Array:
        """Parameters (..., d) and x, (m,) or (m, features) -> predictions (..., m)."""
        return np.asarray(self.checked(params) @ self.design_at(x).T)


class Section:
    """A model's loss on a plane through its minimum, as a quadratic in the distances along the plane's directions."""

    def __init__(self, model: LeastSquares, directions: Array) -> None:
        """`directions` is (2, d), and orthonormal."""
        self.minimum, self.least_loss = directions @ model.minimum, model.least_loss
        self._root = model.root @ directions.T
        self.hessian = 2 * self._root.T @ self._root
        _, singular, axes = np.linalg.svd(self._root)
        # Two equal columns make a level trough, which is a very long ellipse for all that can be seen of it.
        self.quadratic = Quadratic(self.minimum, 2 * singular.clip(1e-16 * singular[0]) ** 2, axes)

    def excess(self, points: Array) -> Array:
        parts = (points - self.minimum) @ self._root.T
        return np.asarray(np.vecdot(parts, parts))


class Score:
    """A model's loss on any rows, such as those held out for validation. It has no penalty."""

    def __init__(self, model: LeastSquares, x: Array, y: Array) -> None:
        triangle = np.sqrt(model.factor) * _triangle(model.design(x), y, np.zeros(model.size + 1))
        self._design, self._target = triangle[:, :-1], triangle[:, -1]

    def loss(self, params: Array) -> Array:
        """(..., d) -> (...)."""
        errors = params @ self._design.T - self._target
        return np.asarray(np.vecdot(errors, errors))


def _triangle(x: Array, y: Array, centre: Array) -> Array:
    """A few rows that stand in for all of (x, y) - centre: for any v, |triangle @ v|**2 is the mean of (row @ v)**2."""
    triangle = np.empty((0, len(centre)))
    for low in range(0, len(y), BLOCK):
        block = np.vstack([x[low : low + BLOCK].T, y[low : low + BLOCK]]) - centre[:, None]
        triangle = np.asarray(np.linalg.qr(np.hstack([triangle.T, block]).T, mode="r"))
    return np.asarray(triangle / np.sqrt(len(y)))
