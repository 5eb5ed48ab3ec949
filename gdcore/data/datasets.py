"""Data to fit: the built-in sets, and rescaling a feature."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from gdcore.arrays import Array, Flags, Indices
from gdcore.data import bundled
from gdcore.errors import InputError, check_choice, check_number, check_whole
from gdcore.problems.least_squares import LeastSquares
from gdcore.problems.logistic import Logistic
from gdcore.problems.rows import MAX_FEATURES, MAX_ROWS, checked_rows
from gdcore.seeds import seeded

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
_NUCLEUS = (
    *("radius", "texture", "perimeter", "area", "smoothness"),
    *("compactness", "concavity", "concave points", "symmetry", "fractal dimension"),
)
BREAST_CANCER_FEATURES = {
    name.replace(" ", "_"): name
    for pattern in ("mean {}", "{} error", "worst {}")
    for name in map(pattern.format, _NUCLEUS)
}
IRIS_FEATURES = {
    "sepal_length": "sepal length",
    "sepal_width": "sepal width",
    "petal_length": "petal length",
    "petal_width": "petal width",
}
IRIS_SPECIES = ("setosa", "versicolor", "virginica")
HOUSE_FEATURES = {"size": "size (sq ft)", "bedrooms": "bedrooms", "floors": "floors", "age": "age (years)"}
SHAPE_ROWS = 120
MAX_DEGREE = 15
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features x (n, features) and a target y (n,). x in its original units is x * scale + shift."""

    x: Array
    y: Array
    x_names: tuple[str, ...]
    y_name: str
    shift: Array | float = 0.0
    scale: Array | float = 1.0
    #: Where y is a class, what 0 and 1 stand for.
    classes: tuple[str, str] = ("0", "1")

    @property
    def nbytes(self) -> int:
        return self.x.nbytes + self.y.nbytes

    def sample(self, rows: int, seed: int = 0) -> Self:
        """At most this many rows, drawn at random and left in order. A rare class keeps at least one."""
        check_whole("The size of a sample", rows, 2, 2**63)
        return self if rows >= len(self.y) else self._rows(self._drawn(rows, seed))

    def scaled(self, scaling: Scaling) -> Self:
        if scaling == "raw":
            return self
        checked_rows(self.x, self.y, self.x_names)
        shift, scale = self.x.mean(axis=0), self.x.std(axis=0) if scaling == "standardised" else 1.0
        return replace(self, x=(self.x - shift) / scale, shift=shift, scale=scale)

    def with_powers(self, degree: int) -> Self:
        """Its one feature x, then x², and so on up to this degree."""
        if check_whole("The degree", degree, 1, MAX_DEGREE) == 1:
            return self
        if len(self.x_names) > 1:
            raise InputError(f"A degree above 1 is for a single x, and this has {len(self.x_names)}.")
        (name,) = self.x_names
        base = name if name.isalnum() else f"({name})"
        names = (base + str(power).translate(_SUPERSCRIPTS) for power in range(2, degree + 1))
        with np.errstate(over="ignore"):  # the fit then refuses the column, by name
            powers = (self.x ** np.arange(1, degree + 1)).clip(-1e300, 1e300)
        return replace(self, x=powers, x_names=(name, *names))

    def split(self, share: float, seed: int = 0) -> tuple[Self, Self]:
        """Rows to train on, two at least and with both classes among them; and this share of the rows, held out."""
        count = max(2, round(len(self.y) * (1 - check_number("The share to hold out", share, "[0, 1)"))))
        trains = np.isin(np.arange(len(self.y)), self._drawn(count, seed))
        return self._rows(trains), self._rows(~trains)

    def _drawn(self, count: int, seed: int) -> Indices:
        order = seeded(seed).permutation(len(self.y))
        if (other := np.argmax(self.y[order] != self.y[order[0]])) >= count:
            order[count - 1] = order[other]
        return np.sort(order[:count])

    def _rows(self, chosen: Indices | Flags) -> Self:
        return replace(self, x=self.x[chosen], y=self.y[chosen])

    def least_squares(self, half: bool = False, l2: float = 0) -> LeastSquares:
        return LeastSquares(self.x, self.y, half, l2, names=self.x_names)

    def logistic(self, l2: float = 0) -> Logistic:
        return Logistic(self.x, self.y, l2, self.x_names)

    def reference_logistic(self, l2: float = 0) -> Array:
        """scikit-learn's weights and intercept. With no minimum, they are merely where it stopped."""
        from sklearn.linear_model import LogisticRegression

        # It minimises C * sum(losses) + |w|**2 / 2, so its default of C = 1 is a penalty.
        c = 1 / (l2 * len(self.y)) if l2 else np.inf
        with warnings.catch_warnings(action="ignore"):
            model = LogisticRegression(C=c, solver="newton-cholesky", tol=1e-12).fit(self.x, self.y)
        return np.append(model.coef_, model.intercept_)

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


def diabetes(*features: str) -> Dataset:
    """442 patients, in original units (Efron, Hastie, Johnstone and Tibshirani, 2004). The usual feature is BMI."""
    x, names, y = _columns("diabetes", DIABETES_FEATURES, features or ["bmi"])
    return Dataset(x, y, names, "diabetes progression")


def houses(features: Sequence[str], size: int, seed: int) -> Dataset:
    """Made-up sales, with HOUSE_FEATURES. As in life, larger houses tend to have more bedrooms and floors."""
    random = seeded(seed)
    area = random.uniform(700, 3000, size).round(-1)
    bedrooms = (area / 650 + random.normal(0.3, 0.6, size)).round().clip(1)
    floors = (area / 2400 + random.normal(0.8, 0.5, size)).round().clip(1, 3)
    x = np.column_stack([area, bedrooms, floors, random.randint(0, 90, size)])
    price = 90 + x @ [0.16, 18, -22, -1.3] + random.normal(0, 22, size)
    columns, names = _chosen(x, HOUSE_FEATURES, features)
    return Dataset(columns, price.round(), names, "price ($1000)")


def noisy_curve(size: int, noise: float, seed: int) -> Dataset:
    """y = sin(πx) plus normal noise, at evenly spaced x from -1 to 1."""
    x = np.linspace(-1, 1, size)
    return Dataset(x[:, None], np.sin(np.pi * x) + noise * seeded(seed).standard_normal(size), ("x",), "y")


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


def breast_cancer(features: Sequence[str] = ("mean_radius",)) -> Dataset:
    """569 breast masses, measured from images of cell nuclei (Wolberg, Mangasarian and Street, 1995)."""
    x, names, target = _columns("breast_cancer", BREAST_CANCER_FEATURES, features)
    return Dataset(x, 1.0 - target, names, "diagnosis", classes=("benign", "malignant"))


def iris(features: Sequence[str] = ("petal_length",), positive: str = "virginica") -> Dataset:
    """150 flowers (Fisher, 1936), one species against the other two. Either petal measure sets setosa apart."""
    check_choice("The species", positive, IRIS_SPECIES)
    x, names, target = _columns("iris", IRIS_FEATURES, features)
    y = (target == IRIS_SPECIES.index(positive)).astype(float)
    return Dataset(x, y, names, "species", classes=(f"not {positive}", positive))


def blobs(size: int, overlap: float, features: int, seed: int) -> Dataset:
    """Two normal clouds. At `overlap` 0 a gap lies between them, and at 1 they share a centre."""
    check_whole("The size", size, 2, MAX_ROWS)
    check_whole("The number of features", features, 1, MAX_FEATURES)
    check_number("overlap", overlap, "[0, 1]")
    x, y = seeded(seed).standard_normal((size, features)), (np.arange(size) % 2).astype(float)
    diagonal = np.full(features, features**-0.5)
    touching = max((x[y == 0] @ diagonal).max() - (x[y == 1] @ diagonal).min(), 0)
    x += np.outer(y - 0.5, (1 - overlap) * (touching + 0.4) * diagonal)
    names = ("x",) if features == 1 else tuple(f"x{i + 1}" for i in range(features))
    return Dataset(x, y, names, "class", classes=("class 0", "class 1"))


def moons(seed: int = 0) -> Dataset:
    """Two interleaved half circles, which no straight line separates. The numbers are those of scikit-learn's."""
    upper = _arc(np.linspace(0, np.pi, SHAPE_ROWS // 2))
    return _shapes(upper, 1 - upper - [0, 0.5], 0.1, seed, ("upper moon", "lower moon"))


def circles(seed: int = 0) -> Dataset:
    """One ring inside another."""
    outer = _arc(np.linspace(0, 2 * np.pi, SHAPE_ROWS // 2, endpoint=False))
    return _shapes(outer, 0.4 * outer, 0.08, seed, ("outer ring", "inner ring"))


def _arc(angles: Array) -> Array:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _shapes(first: Array, second: Array, noise: float, seed: int, classes: tuple[str, str]) -> Dataset:
    """The units are arbitrary, so they are chosen as initial weights assume: mean 0 and variance 1."""
    random = seeded(seed)
    order = random.permutation(SHAPE_ROWS)
    x = np.vstack([first, second])[order] + random.normal(scale=noise, size=(SHAPE_ROWS, 2))
    y = (order >= len(first)).astype(float)
    return Dataset((x - x.mean(axis=0)) / x.std(axis=0), y, ("x1", "x2"), "class", classes=classes)


def _columns(name: str, known: dict[str, str], keys: Sequence[str]) -> tuple[Array, tuple[str, ...], Array]:
    x, target = bundled.load(name)
    return *_chosen(x, known, keys), target


def _chosen(x: Array, known: dict[str, str], keys: Sequence[str]) -> tuple[Array, tuple[str, ...]]:
    """Of x's columns, which `known` names in order, those with these keys; and their names."""
    keys = [keys] if isinstance(keys, str) else keys
    for key in keys:
        check_choice("A feature", key, known)
    return x[:, [list(known).index(key) for key in keys]], tuple(known[key] for key in keys)
