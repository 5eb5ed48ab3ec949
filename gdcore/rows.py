"""Checks that every problem built on rows of data shares."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gdcore.errors import InputError
from gdcore.problem import Array, finite

MAX_ROWS = 1_000_000
MAX_FEATURES = 100
# Losses and curvatures are squares of the data, and steps multiply those again.
MAX_MAGNITUDE = 1e50


def checked_rows(x: ArrayLike, y: ArrayLike, names: Sequence[str] | None = None) -> tuple[Array, Array]:
    """Return x as (n, features) and y as (n,). `names` are the features' names, for messages."""
    features, target = finite(x, "x"), finite(y, "y")
    if features.ndim == 1:
        features = features[:, None]
    if features.ndim != 2 or target.shape != features.shape[:1]:
        raise InputError(
            f"x and y need one row per example, but have shapes {np.shape(x)} and {target.shape}."
        )
    rows, columns = features.shape
    if not 2 <= rows <= MAX_ROWS:
        raise InputError(f"A fit needs between 2 and {MAX_ROWS:,} rows; this has {rows:,}.")
    if not 1 <= columns <= MAX_FEATURES:
        raise InputError(f"A fit needs between 1 and {MAX_FEATURES} features; this has {columns:,}.")
    names = names or (["x"] if columns == 1 else [f"Column {i + 1} of x" for i in range(columns)])
    for name, column in zip([*names, "y"], [*features.T, target], strict=True):
        low, high = column.min(), column.max()
        if max(-low, high) > MAX_MAGNITUDE or 0 < high - low < 1 / MAX_MAGNITUDE:
            raise InputError(f"{name} is too large or too small to square safely. Give it in other units.")
        if low == high and column is not target:
            raise InputError(f"{name} is constant (always {low:g}), so no slope can be fitted to it.")
    return features, target
