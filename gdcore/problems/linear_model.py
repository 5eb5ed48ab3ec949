"""What least squares and logistic regression share: a weight for each feature, and an intercept."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdcore.errors import check_number, check_switch
from gdcore.lazy import lazy
from gdcore.problems.problem import Problem
from gdcore.problems.rows import checked_points, checked_rows, column_of_ones, feature_names


class LinearModel(Problem):
    """There is a parameter for each column of x, and then the intercept, unless a column of ones stands for it."""

    least_loss: float

    def __init__(
        self, x: ArrayLike, y: ArrayLike, names: Sequence[str] | None, l2: float, intercept: bool = True
    ) -> None:
        self.l2, self.has_intercept = (
            check_number("l2", l2, "[0, 1e12]"),
            check_switch("intercept", intercept),
        )
        self.x, self.y = checked_rows(x, y, names, allow_ones=True)
        self.rows, columns = self.x.shape
        self.names = feature_names(names, columns)

        self._ones = column_of_ones(self.x)
        #: Whether the parameters are in the usual order: the weights, and then b.
        self.adds_intercept = self.has_intercept and self._ones is None
        self.size = columns + self.adds_intercept
        #: The intercept's place among the parameters.
        self.intercept_at = (columns if self._ones is None else self._ones) if self.has_intercept else None
        #: (d,): which parameters are weights. The penalty is on these alone.
        self.is_weight = np.arange(self.size) != self.intercept_at

    @abstractmethod
    def with_features(self, x: Array) -> Self:
        """The same problem on other values of x."""

    def design(self, x: Array) -> Array:
        """(m, columns) -> (m, d): what each parameter is multiplied by."""
        design = np.ones((len(x), self.size))
        design[:, : x.shape[1]] = x
        return design

    def design_at(self, x: ArrayLike) -> Array:
        """The same for a caller's points, (m,) or (m, columns)."""
        return self.design(checked_points(x, len(self.names)))

    @lazy
    def means(self) -> Array:
        """What standardising subtracts from each column. Only an intercept can make up for that."""
        return np.asarray(self.x.mean(axis=0) * self.is_weight[: len(self.names)] * self.has_intercept)

    @lazy
    def deviations(self) -> Array:
        """What it then divides by. A column of ones stays as it is."""
        return np.asarray(np.sqrt(np.mean((self.x - self.means) ** 2, axis=0)))

    @lazy
    def scale_condition(self) -> float:
        return float(np.linalg.cond(self._from_standard) ** 2)

    @lazy
    def correlations(self) -> Array:
        """(columns, columns)."""
        standard = (self.x - self.means) / self.deviations
        return standard.T @ standard / self.rows

    @lazy
    def correlation_condition(self) -> float:
        return float(np.linalg.cond(self.correlations))

    @lazy
    def closest_pair(self) -> tuple[int, int]:
        """The two columns that are most correlated. There must be at least two."""
        firsts, seconds = np.triu_indices(len(self.names), 1)
        pair = np.abs(self.correlations[firsts, seconds]).argmax()
        return int(firsts[pair]), int(seconds[pair])

    @property
    def most_correlated(self) -> list[str]:
        return [self.names[column] for column in self.closest_pair]

    @lazy
    def standardised(self) -> Self:
        return self.with_features((self.x - self.means) / self.deviations)

    def to_standard(self, params: Array) -> Array:
        """(..., d) -> (..., d): the same line, as parameters of `standardised`."""
        return params @ self._rescaling(self.deviations, self.means)

    @lazy
    def _from_standard(self) -> Array:
        """(d, d): multiplying by this undoes `to_standard`."""
        return self._rescaling(1 / self.deviations, -self.means / self.deviations)

    def _rescaling(self, factors: Array, shifts: Array) -> Array:
        """(d, d): multiplies each weight by its factor, and adds its shift times that weight to the intercept."""
        matrix = np.eye(self.size)
        matrix[: len(factors)] *= factors[:, None]
        if self.has_intercept:
            matrix[: len(shifts), self.intercept_at] += shifts
        return matrix
