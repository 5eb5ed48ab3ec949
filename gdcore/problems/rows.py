"""Checks that every problem built on rows of data shares."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, as_floats, finite, read_only
from gdcore.errors import InputError

MAX_ROWS = 1_000_000
MAX_FEATURES = 100
# Losses and curvatures are squares of the data, and steps multiply those again.
MAX_MAGNITUDE = 1e50


def checked_rows(
    x: ArrayLike, y: ArrayLike, names: Sequence[str] | None = None, *, allow_ones: bool = False
) -> tuple[Array, Array]:
    """Read-only copies of x, as (n, features), and of y, as (n,). `names` are the features', for messages."""
    features, target = as_floats(x, "x"), as_floats(y, "y")
    if features.ndim not in (1, 2) or target.shape != features.shape[:1]:
        raise InputError(
            f"x and y need one row per example, but have shapes {features.shape} and {target.shape}."
        )
    features = features[:, None] if features.ndim == 1 else features
    rows, columns = features.shape
    if not 2 <= rows <= MAX_ROWS:
        raise InputError(f"A fit needs between 2 and {MAX_ROWS:,} rows; this has {rows:,}.")
    if not 1 <= columns <= MAX_FEATURES:
        raise InputError(f"A fit needs between 1 and {MAX_FEATURES} features; this has {columns:,}.")
    may_be_constant = {columns, column_of_ones(features) if allow_ones else None}
    named = zip([*feature_names(names, columns), "y"], [*features.T, target], strict=True)
    for index, (name, column) in enumerate(named):
        low, high = column.min(), column.max()
        if not max(-low, high) <= MAX_MAGNITUDE or 0 < high - low < 1 / MAX_MAGNITUDE:
            finite(column, name)  # names a missing value, if that is the cause
            raise InputError(f"{name} is too large or too small to square safely. Give it in other units.")
        if low == high and index not in may_be_constant:
            raise InputError(f"{name} is constant (always {low:g}), so no slope can be fitted to it.")
    return read_only(features.copy()), read_only(target.copy())


def column_of_ones(x: Array) -> int | None:
    """The first, if there are other columns beside it. Textbooks add one so that the intercept is a weight too."""
    candidates = np.flatnonzero(x[0] == 1) if x.shape[1] > 1 else ()
    return next((int(column) for column in candidates if (x[:, column] == 1).all()), None)


def feature_names(names: Sequence[str] | None, count: int) -> tuple[str, ...]:
    if names is None:
        return ("x",) if count == 1 else tuple(f"Column {i + 1} of x" for i in range(count))
    listed = tuple(map(str, np.ravel(np.array(names, dtype=object))))
    if len(listed) != count:
        raise InputError(f"names needs one name for each of the {count} features, and has {len(listed)}.")
    return listed


def checked_points(x: ArrayLike, features: int) -> Array:
    """Points to make predictions at, (..., features) or one feature's (m,), as (m, features)."""
    points = np.atleast_1d(as_floats(x, "x"))
    if points.shape[-1] != features and (features, points.ndim) != (1, 1):
        raise InputError(f"x needs {features} features in each row, and has the shape {points.shape}.")
    return points.reshape(-1, features)
