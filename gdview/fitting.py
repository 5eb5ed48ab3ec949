"""The settings that every line-fit lesson shares, and the problem that they describe."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from gdcore import LeastSquares, datasets
from gdcore.datasets import DIABETES_FEATURES, Dataset, Scaling
from gdcore.numerals import rounded
from gdcore.problem import Array
from gdcore.rows import MAX_ROWS
from gdview.cache import cached
from gdview.settings import Number, Seed, Settings, Steps

DATA_SETS = {"diabetes": "Diabetes", "houses": "Two houses", "synthetic": "Synthetic"}
MOST_POINTS = 1000  # drawn in a scatter; the fit always uses every row

Start = Annotated[
    tuple[Number, Number] | Literal["random"],
    BeforeValidator(lambda text: text.split(",") if isinstance(text, str) and text != "random" else text),
]


class DataSettings(Settings):
    data: Literal["diabetes", "houses", "synthetic"] = Field("diabetes", title="Data")
    feature: str = Field(
        "bmi",
        pattern=f"^({'|'.join(DIABETES_FEATURES)})$",
        title="Feature",
        description="one of " + ", ".join(DIABETES_FEATURES),
    )
    size: int = Field(
        100, ge=2, le=MAX_ROWS, title="Rows", description=f"a whole number from 2 to {MAX_ROWS:,}"
    )
    noise: float = Field(3.0, ge=0, le=1000, title="Noise", description="a number from 0 to 1000")
    outliers: int = Field(0, ge=0, le=50, title="Outliers, %", description="a whole percentage up to 50")
    seed: Seed = 0
    standardise: bool = Field(True, title="Standardise x")
    half: bool = Field(False, title="Loss")

    def fit(self) -> "Fit":
        return _fit(DataSettings.model_construct(**dict(self.for_scenery())))


class FitSettings(DataSettings):
    switches = ("view", "axis")

    steps: Steps = 100
    start: Start = Field((0.0, 0.0), title="The start", description="a slope and an intercept, or random")
    view: Literal["3d", "contours"] = "3d"
    axis: Literal["linear", "log"] = "linear"

    def start_point(self) -> Array:
        return self.fit().guess(self.seed) if self.start == "random" else np.array(self.start)


@dataclass(frozen=True, eq=False)
class Fit:
    data: Dataset
    scaling: Scaling
    problem: LeastSquares

    @property
    def nbytes(self) -> int:
        return self.data.x.nbytes + self.data.y.nbytes + 50_000

    @cached_property
    def ends(self) -> Array:
        """The x at each end of a drawn line: just past the data."""
        low, high = self.data.x.min(), self.data.x.max()
        return np.array([low - 0.06 * (high - low), high + 0.06 * (high - low)])

    @cached_property
    def shown(self) -> slice:
        """The rows in the scatter: evenly spread through the table."""
        return slice(None, None, -(-len(self.data.y) // MOST_POINTS))

    def guess(self, seed: int) -> Array:
        """A random line whose height and tilt are about the size of the data."""
        size = np.sqrt(np.mean(self.data.y**2)) or 1.0
        guess = datasets.seeded(seed).standard_normal(2) * size / [np.sqrt(np.mean(self.data.x**2)), 1]
        return np.array([rounded(value, 3) for value in guess])


@cached
def _fit(settings: DataSettings) -> Fit:
    match settings.data:
        case "diabetes":
            data = datasets.diabetes(settings.feature)
        case "houses":
            data = datasets.two_houses()
        case "synthetic":
            data = datasets.synthetic(settings.size, settings.noise, settings.outliers, settings.seed)
    scaling: Scaling = "standardised" if settings.standardise else "raw"
    data = data.scaled(scaling)
    return Fit(data, scaling, data.least_squares(settings.half))
