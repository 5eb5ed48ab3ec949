"""The published data sets. They come with scikit-learn, or as a file beside this one where that cannot be installed."""

from functools import cache
from pathlib import Path

import numpy as np

from gdcore.arrays import Array

EXPORTED = Path(__file__).with_name("published.npz")
_OPTIONS: dict[str, dict[str, bool]] = {"diabetes": {"scaled": False}, "breast_cancer": {}, "iris": {}}


@cache
def load(name: str) -> tuple[Array, Array]:
    """Its features (rows, features) and its target (rows,)."""
    if EXPORTED.exists():
        with np.load(EXPORTED) as arrays:
            return arrays[f"{name} x"], arrays[f"{name} y"]
    import sklearn.datasets

    x, y = getattr(sklearn.datasets, f"load_{name}")(return_X_y=True, **_OPTIONS[name])
    return x, y


def export(folder: Path) -> None:
    arrays = {
        f"{name} {part}": array for name in _OPTIONS for part, array in zip("xy", load(name), strict=True)
    }
    np.savez(folder / EXPORTED.name, allow_pickle=False, **arrays)
