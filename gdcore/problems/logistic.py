"""Telling two classes apart with a line, by log loss."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Indices, read_only
from gdcore.lazy import lazy
from gdcore.problems.linear_model import LinearModel
from gdcore.problems.logits import in_pieces, sigmoid, softplus, two_classes
from gdcore.problems.quadratic import Quadratic
from gdcore.problems.separation import overlapping


class Logistic(LinearModel):
    """loss(w, b) = mean(log(1 + exp(-s (x @ w + b)))) + (l2 / 2) |w|**2, with s = 1 or -1 by class.

    x is (n,) or (n, features), and is never rescaled. y holds any two labels; the one that sorts last is
    the positive class.
    """

    def __init__(self, x: ArrayLike, y: ArrayLike, l2: float = 0, names: Sequence[str] | None = None) -> None:
        super().__init__(x, two_classes(y), names, l2)
        self._penalty, self._signs = self.l2 * self.is_weight, 2 * self.y - 1
        # (d, n). params @ signed is each row's margin: its logit, counted positive on its own class's side.
        self._signed = np.ascontiguousarray(self.design(self.x).T * self._signs)

        # The same on standardised x, where Newton's method keeps the digits of a feature far from zero.
        standard = (self.x - self.means) / self.deviations
        self._standard = np.ascontiguousarray(self.design(standard).T * self._signs)

    def with_features(self, x: Array) -> Self:
        return type(self)(x, self.y, self.l2, self.names)

    def loss(self, params: ArrayLike) -> Array:
        return self.batch_loss(params, slice(None))

    def gradient(self, params: ArrayLike) -> Array:
        return self.batch_gradient(params, slice(None))

    def batch_loss(self, params: ArrayLike, rows: Indices | slice) -> Array:
        params, signed = self.checked(params), self._signed[:, rows]
        # fmin: logits too large for a float can come out as inf - inf.
        return in_pieces(lambda p: np.fmin(_loss(p, signed, self._penalty), np.inf), params, signed.shape[1])

    def batch_gradient(self, params: ArrayLike, rows: Indices | slice) -> Array:
        params, signed = self.checked(params), self._signed[:, rows]
        return in_pieces(lambda p: _gradient(p, signed, self._penalty), params, signed.shape[1])

    def hessian(self, params: ArrayLike) -> Array:
        """(..., d) -> (..., d, d)."""
        return self.hessian_at(self.checked(params))

    def hessian_at(self, params: Array, rows: Indices | None = None) -> Array:
        signed = self._signed if rows is None else self._signed[:, rows]
        return in_pieces(lambda p: _hessian(p, signed, self._penalty), params, signed.size)

    def probability(self, params: ArrayLike, x: ArrayLike) -> Array:
        """Parameters (..., d) and x, (m,) or (m, features) -> the positive class's probability (..., m)."""
        params, points = self.checked(params), self.design_at(x).T
        return in_pieces(lambda p: sigmoid(p @ points), params, points.shape[1])

    def accuracy(self, params: ArrayLike) -> Array:
        """(..., d) -> (...): the share of rows on their own side. A logit of 0 counts as negative."""
        params, signs = self.checked(params), self._signs
        return in_pieces(lambda p: ((p @ self._signed * signs > 0) == (signs > 0)).mean(1), params, self.rows)

    @property
    def is_convex(self) -> bool:
        return True

    def effort(self, runs: int) -> int:
        return runs * self.rows * (5 + (self.size - 1) // 4)

    @lazy
    def overlap(self) -> Indices:
        """The rows that no boundary can put strictly on their own side without misplacing another."""
        return overlapping(self.x[:, np.flatnonzero(self.is_weight)], self._signs)

    @lazy
    def minimum(self) -> Array | None:
        """None if the classes can be separated and there is no penalty. Of equal minima, the shortest."""
        if not self.l2 and len(self.overlap) < self.rows:
            return None
        found = (
            _newton(self._standard, self._penalty * self._from_standard.diagonal() ** 2) @ self._from_standard
        )
        return read_only(found - found @ self._level_directions.T @ self._level_directions)

    @lazy
    def least_loss(self) -> float:
        """The loss at the minimum or, without one, the value that it falls towards for ever."""
        if self.minimum is not None:
            return float(self.loss(self.minimum))
        if not len(self.overlap):
            return 0.0
        rest = self._standard[:, self.overlap]
        return float(_loss(_newton(rest, self._penalty), rest, self._penalty)) * len(self.overlap) / self.rows

    @lazy
    def _level_directions(self) -> Array:
        """(k, d), orthonormal: directions that change nothing, because features depend on one another."""
        if self.l2:
            return np.zeros((0, self.size))
        _, sizes, directions = np.linalg.svd(np.linalg.qr(self._standard.T, mode="r"))
        return np.linalg.qr(
            (directions[np.count_nonzero(sizes > 1e-7 * sizes[0]) :] @ self._from_standard).T
        ).Q.T

    @lazy
    def safe_rate(self) -> float:
        """Below this rate every plain step goes down. Curvature is greatest where every logit is 0."""
        return float(2 / np.linalg.eigvalsh(self.hessian(np.zeros(self.size)))[-1])

    @lazy
    def near_minimum(self) -> Quadratic | None:
        """The quadratic that the loss resembles close to its minimum, and only there."""
        if self.minimum is None:
            return None
        curvatures, directions = np.linalg.eigh(self.hessian(self.minimum))
        curvatures = np.maximum(curvatures, max(1e-17 * curvatures[-1], 1e-300))
        kept = slice(self.size - len(self._level_directions))
        return Quadratic(self.minimum, curvatures[::-1][kept], directions.T[::-1][kept])

    @property
    def local_limit(self) -> float | None:
        """Above this rate plain descent cannot rest at the minimum. Below it, it may still bounce."""
        return self.near_minimum.stability_limit if self.near_minimum else None


def _loss(params: Array, signed: Array, penalty: Array) -> Array:
    return np.asarray(softplus(-params @ signed).mean(axis=-1) + np.vecdot(penalty * params, params) / 2)


def _gradient(params: Array, signed: Array, penalty: Array) -> Array:
    wrong = sigmoid((-params).dot(signed))  # the probability that each row gives to the other class
    return np.asarray(penalty * params - wrong.dot(signed.T) / signed.shape[1])


def _hessian(params: Array, signed: Array, penalty: Array) -> Array:
    unlikely = sigmoid(-np.abs(params @ signed))[..., None, :]
    return np.asarray(unlikely * (1 - unlikely) * signed @ signed.T / signed.shape[1] + np.diag(penalty))


@np.errstate(all="ignore")
def _newton(signed: Array, penalty: Array) -> Array:
    """The minimum, which must exist, by Newton's method with steps halved until they go down."""
    params = np.zeros(len(signed))
    loss = _loss(params, signed, penalty)
    for _ in range(1000):  # about ten, or one for each factor of e by which the least loss is tiny
        gradient, hessian = _gradient(params, signed, penalty), _hessian(params, signed, penalty)
        units = np.sqrt(np.where(hessian.diagonal() > 0, hessian.diagonal(), 1))
        step = np.linalg.lstsq(hessian / units / units[:, None], gradient / units, rcond=1e-15)[0] / units
        if gradient @ step <= 1e-15 * loss:
            return np.asarray(params - step)
        while (lower := _loss(params - step, signed, penalty)) > loss * (1 + 1e-14):
            step /= 2
        params, loss = params - step, lower
    return params
