"""What least squares and logistic regression share: a weight for each feature, then an intercept."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdcore.lazy import lazy
from gdcore.problems.problem import Problem
from gdcore.problems.rows import checked_rows, feature_names


class LinearModel(Problem):
    least_loss: float

    def __init__(self, x: ArrayLike, y: ArrayLike, names: Sequence[str] | None) -> None:
        self.x, self.y = checked_rows(x, y, names)
        self.rows, self.size = len(self.x), self.x.shape[1] + 1
        self.names = feature_names(names, self.size - 1)

    @abstractmethod
    def with_features(self, x: Array) -> Self:
        """The same problem on other values of x."""

    @lazy
    def means(self) -> Array:
        return np.asarray(self.x.mean(axis=0))

    @lazy
    def deviations(self) -> Array:
        return np.asarray(self.x.std(axis=0))

    @lazy
    def scale_condition(self) -> float:
        return float(np.linalg.cond(self._from_standard) ** 2)

    @lazy
    def correlation_condition(self) -> float:
        return float(np.linalg.cond(np.corrcoef(self.x.T))) if len(self.names) > 1 else 1.0

    @lazy
    def most_correlated(self) -> list[str]:
        """The names of two features."""
        pairs = np.abs(np.triu(np.corrcoef(self.x.T), 1))
        return [self.names[i] for i in np.unravel_index(pairs.argmax(), pairs.shape)]

    @lazy
    def standardised(self) -> Self:
        return self.with_features((self.x - self.means) / self.deviations)

    def to_standard(self, params: Array) -> Array:
        """(..., d) -> (..., d): the same line, as parameters of `standardised`."""
        weights = params[..., :-1]
        return np.append(weights * self.deviations, params[..., -1:] + weights @ self.means[:, None], axis=-1)

    @lazy
    def _from_standard(self) -> Array:
        """(d, d): multiplying by this undoes `to_standard`."""
        matrix = np.diag(np.append(1 / self.deviations, 1))
        matrix[:-1, -1] = -self.means / self.deviations
        return matrix
