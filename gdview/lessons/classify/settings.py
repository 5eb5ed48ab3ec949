"""Which classes to tell apart, and how."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from gdcore import InputError, Logistic, suggest
from gdcore.analysis.rates import Suggestion
from gdcore.arrays import Array
from gdcore.data import datasets
from gdcore.data.datasets import BREAST_CANCER_FEATURES, IRIS_FEATURES, IRIS_SPECIES, Dataset
from gdcore.verdicts.remedies import Remedy
from gdview.own import TableSettings
from gdview.settings import Listed, Number, Seed, cached, one_of, within

DATA_SETS = {"cancer": "Breast cancer", "iris": "Iris", "blobs": "Blobs"}
FEATURES = {"cancer": BREAST_CANCER_FEATURES, "iris": IRIS_FEATURES, "blobs": {"x1": "x1", "x2": "x2"}}
USUAL_FEATURE = {"cancer": "mean_radius", "iris": "petal_width", "blobs": "x1", "own": "x1"}
SPECIES = dict(zip(IRIS_SPECIES, IRIS_SPECIES, strict=True))
#: Every step reads every row, so a larger table is fitted on a sample, and the page says so.
MOST_ROWS = 10_000
MOST_STEPS = 2000


class Task(NamedTuple):
    data: Dataset
    problem: Logistic
    rows: int  # of the whole table
    nbytes: int


class ClassifySettings(TableSettings):
    classes = True
    carried = ("own", "data", "features")
    switches = ("view", "axis")

    data: Literal["cancer", "iris", "blobs", "own"] = Field(
        "cancer",
        title="Data",
        description="one of cancer, iris, blobs, own",
    )
    features: Annotated[tuple[str, ...], Listed, Field(min_length=1, max_length=2)] | None = Field(
        None, title="Features", description="one or two of the data set's features"
    )
    positive: str = one_of(SPECIES, "Against the rest", default="virginica")
    size: Annotated[int, within(4, MOST_ROWS, "Rows")] = 200
    overlap: Annotated[float, within(0.0, 1.0, "Overlap")] = 0.5
    seed: Seed = 0
    standardise: bool = Field(True, title="Standardise x")
    l2: Annotated[float, within(0.0, 1000.0, "L2 penalty")] = 0.0
    steps: Annotated[int, within(1, MOST_STEPS, "Steps")] = 150
    start: Annotated[tuple[Number, ...], Listed, Field(max_length=3)] | None = Field(
        None, title="The start", description="a weight for each feature, then the intercept"
    )
    view: Literal["3d", "contours", "data"] | None = Field(None, description="one of 3d, contours, data")
    axis: Literal["linear", "log", "accuracy"] = "linear"

    def task(self) -> Task:
        return _task(self.for_scenery().without("steps", "start"))

    def start_point(self) -> Array:
        return np.array(self.start)

    def defaults(self) -> dict[str, object]:
        features = self.features or (USUAL_FEATURE[self.data],)
        count = len(self.in_use.dataset.x_names if self.in_use else features)
        return {"features": features, "start": (0.0,) * (count + 1), "view": "3d" if count == 1 else "data"}

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        if changes.keys() & {"data", "own"}:
            return {"features": None, "start": None, "view": None} | changes
        if "features" in changes and len(changes["features"]) != len(self.features or ()):
            return {"start": None, "view": None} | changes
        if "start" in changes and self.start:  # a click on a slice leaves the intercept as it is
            return changes | {"start": [*changes["start"], *self.start[len(changes["start"]) :]]}
        return changes

    def suggest(self) -> Suggestion:
        return _suggested(self.for_scenery()).rates

    def changeable(self, track: int) -> set[str]:
        return super().changeable(track) | {"penalty"}

    def edit_for(self, remedy: Remedy, track: int) -> dict[str, object]:
        return (
            {"l2": remedy.changes["problem"].l2}
            if remedy.change == "penalty"
            else super().edit_for(remedy, track)
        )


@dataclass(frozen=True)
class _Suggested:
    rates: Suggestion
    nbytes: int = 2000


@cached
def _suggested(settings: ClassifySettings) -> _Suggested:
    return _Suggested(suggest(settings.task().problem, settings.start_point(), settings.steps))


@cached
def _task(settings: ClassifySettings) -> Task:
    features = settings.features or ()
    if len(set(features)) < len(features):
        raise InputError("Choose two different features.")
    if settings.in_use:
        whole = settings.in_use.dataset
    elif settings.data == "blobs":
        whole = datasets.blobs(settings.size, settings.overlap, len(features), settings.seed)
    else:
        whole = (
            datasets.iris(features, settings.positive)
            if settings.data == "iris"
            else datasets.breast_cancer(features)
        )
    data = whole.sample(MOST_ROWS, settings.seed).scaled("standardised" if settings.standardise else "raw")
    return Task(data, data.logistic(settings.l2), len(whole.y), 5 * data.x.nbytes + 20_000)
