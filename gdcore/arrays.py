"""The engine's arrays, and reading a caller's numbers into one."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdcore.errors import InputError

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]


def norm(vectors: Array) -> Array:
    """(..., d) -> (...): the length of each vector, even where its square would overflow."""
    lengths = np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))
    if (overflowed := np.isinf(lengths)).any():  # hypot never squares, but is too slow to use throughout
        lengths[overflowed] = np.hypot.reduce(np.abs(vectors[overflowed]), axis=-1)
    return lengths


def detached(values: Any) -> Any:
    """A torch tensor that tracks gradients does not let numpy read it."""
    return values.detach() if hasattr(values, "detach") else values


def as_floats(values: ArrayLike, name: str) -> Array:
    """Masked entries become NaN. Dates and complex numbers are refused, where numpy would convert them."""
    try:
        array = np.asanyarray(detached(values))
        if array.dtype.kind not in "cmM":
            return np.asarray(np.ma.filled(array.astype(np.float64, copy=False), np.nan))
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name} must hold real numbers only, in rows of equal length.")


def finite(values: ArrayLike, name: str) -> Array:
    """Read `values` as floats, or say which one is not a finite number."""
    array = as_floats(values, name)
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0, 0] + 1
        raise InputError(f"{name} has a missing or infinite value at position {row:,}.")
    return array


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array
