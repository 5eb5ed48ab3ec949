"""The settings that every line-fit lesson shares, and the problem that they describe."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from gdcore import LeastSquares
from gdcore.analysis.rates import best_rate
from gdcore.arrays import Array
from gdcore.data import datasets
from gdcore.data.datasets import DIABETES_FEATURES, Dataset, Scaling
from gdcore.lazy import lazy
from gdcore.numerals import rounded
from gdcore.problems.rows import MAX_ROWS
from gdcore.seeds import seeded
from gdcore.sweeps import Sweep
from gdview.own import TableSettings
from gdview.settings import Number, Seed, Steps, one_of, within

DATA_SETS = {
    "diabetes": "Diabetes",
    "houses": "Two houses",
    "synthetic": "Synthetic",
    "years": "Years (made up)",
}
MOST_POINTS = 1000  # drawn in a scatter; the fit always uses every row

Start = Annotated[
    tuple[Number, Number] | Literal["random"],
    BeforeValidator(lambda text: text.split(",") if isinstance(text, str) and text != "random" else text),
]


class DataSettings(TableSettings):
    carried = ("own", "data", "feature", "size", "noise", "outliers", "seed")

    data: Literal["diabetes", "houses", "synthetic", "years", "own"] = Field(
        "diabetes",
        title="Data",
        description="one of diabetes, houses, synthetic, years, own",
    )
    feature: str = one_of(DIABETES_FEATURES, "Feature", default="bmi")
    size: Annotated[int, within(2, MAX_ROWS, "Rows")] = 100
    noise: Annotated[float, within(0.0, 1000.0, "Noise")] = 3.0
    outliers: Annotated[int, within(0, 50, "Outliers, %")] = 0
    seed: Seed = 0
    half: bool = Field(False, title="Loss")

    def scaled_fit(self, scaling: Scaling) -> "Fit":
        recipe = {"diabetes": (self.feature,), "synthetic": (self.size, self.noise, self.outliers, self.seed)}
        key = (Fit, self.data, recipe.get(self.data), scaling, self.half)
        return self.store.fetch(key, lambda: Fit(self._dataset(), scaling, self.half))

    def _dataset(self) -> Dataset:
        match self.data:
            case "diabetes":
                return datasets.diabetes(self.feature)
            case "houses":
                return datasets.two_houses()
            case "years":
                return datasets.years()
            case "synthetic":
                return datasets.synthetic(self.size, self.noise, self.outliers, self.seed)
        assert self.own
        return self.own.dataset


class ScaledSettings(DataSettings):
    standardise: bool = Field(True, title="Standardise x")

    def fit(self) -> "Fit":
        return self.scaled_fit("standardised" if self.standardise else "raw")


class FitSettings(ScaledSettings):
    switches = ("view", "axis")

    steps: Steps = 100
    start: Start = Field((0.0, 0.0), title="The start", description="a slope and an intercept, or random")
    view: Literal["3d", "contours"] = "3d"
    axis: Literal["linear", "log"] = "linear"

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        retyping = self.start == "random" and any(key.startswith("start.") for key in changes)
        return {"start": self.start_point().tolist()} | changes if retyping else changes

    def start_point(self) -> Array:
        return self.fit().guess(self.seed) if self.start == "random" else np.array(self.start)


class Fit:
    """A line to fit, with all that needs a pass over the rows done once."""

    def __init__(self, raw: Dataset, scaling: Scaling, half: bool) -> None:
        self.raw, self.scaling = raw, scaling
        self.data = raw.scaled(scaling)
        self.problem: LeastSquares = self.data.least_squares(half)
        x, y = self.data.x[:, 0], self.data.y
        self.nbytes = 3 * x.nbytes + 50_000
        #: The x at each end of a drawn line: just past the data.
        self.ends: Array = np.array([x.min(), x.max()]) + 0.06 * np.ptp(x) * np.array([-1, 1])
        self.heights = (float(y.min()), float(y.max()))
        sampled = len(y) > MOST_POINTS
        shown = (
            np.sort(np.random.default_rng(0).choice(len(y), MOST_POINTS, replace=False)) if sampled else ...
        )
        self.points: tuple[Array, Array] = x[shown], y[shown]
        self._sizes = (np.sqrt(y @ y / len(y)) or 1.0) / np.array([np.sqrt(x @ x / len(x)), 1])

    @lazy
    def reference(self) -> Array:
        """scikit-learn's answer."""
        return self.data.reference_fit()

    def best_rate(self, start: Array) -> float:
        """However many steps it takes, which the closed form does not mind."""
        return best_rate(Sweep.checked(self.problem, start, [1], 1).with_steps(10**18))

    def guess(self, seed: int) -> Array:
        """A random line whose height and tilt are about the size of the data."""
        return np.array([rounded(value, 3) for value in seeded(seed).standard_normal(2) * self._sizes])
