"""What the descent loop needs to know about a loss."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdcore.errors import InputError

if TYPE_CHECKING:
    from gdcore.quadratic import Bowl
    from gdcore.run import Run
    from gdcore.verdicts import Verdict

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]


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
    bowl: "Bowl | None" = None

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

    def effort(self, runs: int) -> int:
        """Roughly the nanoseconds that a gradient of so many runs takes, if `size` does not bound it."""
        return 0

    def nearest_minimum(self, params: Array) -> Array:
        """(..., d) -> (..., d), where `minimum` is known. They differ if a whole line of points is as low."""
        return np.broadcast_to(np.asarray(self.minimum), params.shape)

    def watched(self, steps: int) -> Indices:
        """The steps that `judge` needs, which a run holds in `watched` whatever it was asked to keep."""
        return np.zeros(0, np.intp)

    def judge(self, run: "Run") -> "Verdict | None":
        """A verdict from what the problem knows of its own shape. None leaves it to the general tests."""
        return None

    def is_undefined(self, params: Array) -> bool:
        """Whether the loss or its gradient has no value at this point (d,). Overflow does not count."""
        return False


def finite(values: ArrayLike, name: str) -> Array:
    """Read `values` as floats, or say which one is not a finite number."""
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must hold numbers only, in rows of equal length.") from None
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0, 0] + 1
        raise InputError(f"{name} has a missing or infinite value at position {row:,}.")
    return array
