"""Data to fit: the built-in sets, and rescaling a feature."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, Self

import numpy as np

from gdcore.least_squares import LeastSquares
from gdcore.problem import Array
from gdcore.rows import checked_rows

Scaling = Literal["raw", "centred", "standardised"]

#: scikit-learn's column names, in its order, and what they measure.
DIABETES_FEATURES = {
    "age": "age",
    "sex": "sex",
    "bmi": "BMI",
    "bp": "blood pressure",
    "s1": "total cholesterol",
    "s2": "LDL",
    "s3": "HDL",
    "s4": "cholesterol / HDL",
    "s5": "log triglycerides",
    "s6": "blood sugar",
}


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features x (n, features) and a target y (n,). x in its original units is x * scale + shift."""

    x: Array
    y: Array
    x_names: tuple[str, ...]
    y_name: str
    shift: Array | float = 0.0
    scale: Array | float = 1.0

    def scaled(self, scaling: Scaling) -> Self:
        if scaling == "raw":
            return self
        from sklearn.preprocessing import StandardScaler  # slow to import, so not with gdcore itself

        checked_rows(self.x, self.y, self.x_names)
        scaler = StandardScaler(with_std=scaling == "standardised").fit(self.x)
        scale = 1.0 if scaler.scale_ is None else scaler.scale_
        return replace(self, x=scaler.transform(self.x), shift=scaler.mean_, scale=scale)

    def least_squares(self, half: bool = False) -> LeastSquares:
        return LeastSquares(self.x, self.y, half=half, names=self.x_names)

    def reference_fit(self) -> Array:
        """The weights and intercept according to scikit-learn, as a second opinion."""
        from sklearn.linear_model import LinearRegression

        model = LinearRegression().fit(self.x, self.y)
        return np.append(model.coef_, model.intercept_)

    def in_scaled_units(self, params: Array) -> Array:
        """The reverse of `in_original_units`."""
        weights = params[..., :-1]
        intercept = params[..., -1:] + (weights * self.shift).sum(axis=-1, keepdims=True)
        return np.concatenate([weights * self.scale, intercept], axis=-1)

    def in_original_units(self, params: Array) -> Array:
        """(..., d) -> (..., d): the same line, for x as it was before scaling."""
        weights = params[..., :-1] / self.scale
        intercept = params[..., -1:] - (weights * self.shift).sum(axis=-1, keepdims=True)
        return np.concatenate([weights, intercept], axis=-1)


@cache
def diabetes(feature: str = "bmi") -> Dataset:
    """442 patients, in original units (Efron, Hastie, Johnstone and Tibshirani, 2004)."""
    from sklearn.datasets import load_diabetes

    x, y = load_diabetes(return_X_y=True, scaled=False)
    column = list(DIABETES_FEATURES).index(feature)
    return Dataset(x[:, [column]], y, (DIABETES_FEATURES[feature],), "progression")


def two_houses() -> Dataset:
    """The example from Andrew Ng's Machine Learning course, small enough to check by hand."""
    return Dataset(
        np.array([[1.0], [2.0]]), np.array([300.0, 500.0]), ("size (1000 sq ft)",), "price ($1000)"
    )


def synthetic(size: int, noise: float, outliers: int, seed: int) -> Dataset:
    """y = 3x + 5 plus normal noise, for x in [0, 10]. `outliers` per cent of the rows lie far above it."""
    random = seeded(seed)
    x = random.uniform(0, 10, size)
    y = 3 * x + 5 + noise * random.standard_normal(size)
    strays = round(size * outliers / 100)
    y[:strays] += random.uniform(30, 60, strays)
    return Dataset(x[:, None], y, ("x",), "y")


def years() -> Dataset:
    """Made-up yearly figures. An x so far from zero gives a condition number of about 1e11."""
    year = np.arange(1980.0, 2025.0)
    sales = 40 + 2.5 * (year - 1980) + 8 * seeded(0).standard_normal(len(year))
    return Dataset(year[:, None], sales.round(), ("year",), "sales (made up)")


def seeded(seed: int) -> np.random.RandomState:
    """numpy promises that this stream, unlike `default_rng`'s, never changes; links depend on that."""
    return np.random.RandomState(seed)
