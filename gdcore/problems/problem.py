"""What the loop needs to know about a loss, and what a loss may know about itself."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Indices, as_floats
from gdcore.errors import InputError
from gdcore.problems.quadratic import Quadratic

#: Looking for a minimum costs d gradients and d**3 operations at each try, so it is not done past this size.
MAX_SEARCHED_SIZE = 128
#: The time allowed for one grid of losses and, where no limit on work bounds it, for a search for a minimum.
GRID_SECONDS, SEARCH_SECONDS = 1.0, 3.0
_FLOAT = np.dtype(np.float64)


class Problem(ABC):
    """A loss over `size` parameters. Methods take one vector (d,) or any stack of them (..., d)."""

    size: int
    #: The number of rows of data that the loss is a mean over. With any, it must have the batch methods.
    rows: int = 0
    #: Where the loss is least, if that is known.
    minimum: Array | None = None
    #: The rate above which plain descent diverges, if one number holds everywhere.
    stability_limit: float | None = None
    #: The loss's exact shape, if it is a quadratic with a minimum.
    quadratic: Quadratic | None = None
    #: The condition numbers that its features' means and sizes would cause alone, and their correlations alone.
    scale_condition = correlation_condition = 1.0
    #: Whether a request is refused if its `effort` adds up to too much.
    has_work_limit = True
    #: The relative distance over which the gradient is differenced.
    hessian_nudge = 1e-5

    @abstractmethod
    def loss(self, params: ArrayLike) -> Array:
        """(..., d) -> (...)."""

    @abstractmethod
    def gradient(self, params: ArrayLike) -> Array:
        """(..., d) -> (..., d)."""

    def batch_loss(self, params: ArrayLike, rows: Indices) -> Array:
        """The loss on these rows alone."""
        raise NotImplementedError

    def batch_gradient(self, params: ArrayLike, rows: Indices) -> Array:
        raise NotImplementedError

    def hessian_at(self, params: Array, rows: Indices | None = None) -> Array:
        """(runs, d) -> (runs, d, d), on these rows or on all. By default, from differences of the gradient."""
        nudges = self.hessian_nudge * np.maximum(np.abs(params), 1)[..., None]
        points = params[:, None] + np.multiply.outer([1, -1], nudges * np.eye(self.size))
        above, below = self.gradient(points) if rows is None else self.batch_gradient(points, rows)
        hessian = (above - below) / (2 * nudges)
        return np.asarray((hessian + hessian.mT) / 2)

    @property
    def near_minimum(self) -> Quadratic | None:
        """If the loss is convex and has a minimum, the quadratic that it resembles there."""
        return self.quadratic

    @property
    def is_convex(self) -> bool:
        """Whether it is known to be, so that a `minimum` of None means that there is none."""
        return self.quadratic is not None

    @property
    def seeks_minimum(self) -> bool:
        """Whether a run is judged by its distance from a minimum. If not, it is judged by its loss."""
        return self.size <= MAX_SEARCHED_SIZE or self.is_convex

    def effort(self, runs: int) -> int:
        """Roughly the nanoseconds that a gradient of so many runs takes, if `size` does not bound it."""
        return 0

    def batch_effort(self, runs: int, rows: int) -> int:
        """The same, for a batch of so many rows."""
        return self.effort(runs)

    def affordable(self, points: int) -> int:
        """At how many of a grid's points there is time to work out the loss."""
        return min(points, int(points * 1e9 * GRID_SECONDS / max(self.effort(points), 1)))

    def is_undefined(self, params: Array) -> bool:
        """Whether the loss or its gradient has no value at this point (d,). Overflow does not count."""
        return False

    def checked(self, params: ArrayLike) -> Array:
        """`params` as floats (..., d). Otherwise numpy would broadcast one number over all the parameters."""
        if type(params) is not np.ndarray or params.dtype is not _FLOAT:  # the loop's need no converting
            params = np.atleast_1d(as_floats(params, "The parameters"))
        if not params.ndim or params.shape[-1] != self.size:
            raise InputError(
                f"This problem has {self.size} parameters, and was given the shape {params.shape}."
            )
        return params
