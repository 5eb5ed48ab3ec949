"""Which classes to tell apart, and how."""

from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import AfterValidator, Field

from gdcore import InputError, Logistic, suggest
from gdcore.analysis.rates import Suggestion
from gdcore.arrays import Array
from gdcore.data import datasets
from gdcore.data.datasets import BREAST_CANCER_FEATURES, IRIS_FEATURES, IRIS_SPECIES, Dataset
from gdcore.verdicts.remedies import Remedy
from gdview.lessons.line_fit import STANDARDISE
from gdview.settings.cache import cached
from gdview.settings.fields import Listed, Number, Seed, one_of, within
from gdview.settings.records import Record, Settings
from gdview.settings.tables import OWN, OwnData, needs_table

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


class Classes(Record):
    own: OwnData | None = OWN
    data: Annotated[str, AfterValidator(needs_table)] = one_of(DATA_SETS | {"own": ""}, "Data")
    features: Annotated[tuple[str, ...], Listed, Field(min_length=1, max_length=2)] | None = Field(
        None, title="Features", description="one or two of the data set's features"
    )
    positive: str = one_of(SPECIES, "Against the rest", default="virginica")
    size: Annotated[int, within(4, MOST_ROWS, "Rows")] = 200
    overlap: Annotated[float, within(0.0, 1.0, "Overlap")] = 0.5
    seed: Seed = 0
    standardise: bool = STANDARDISE
    l2: Annotated[float, within(0.0, 1000.0, "L2 penalty")] = 0.0

    @cached
    def task(self) -> Task:
        whole = self._whole(self.features or ())
        data = whole.sample(MOST_ROWS, self.seed).scaled("standardised" if self.standardise else "raw")
        return Task(data, data.logistic(self.l2), len(whole.y))

    @cached
    def reference(self) -> Array:
        return self.task().data.reference_logistic(self.l2)

    def _whole(self, features: tuple[str, ...]) -> Dataset:
        if len(set(features)) < len(features):
            raise InputError("Choose two different features.")
        match self.data:
            case "blobs":
                return datasets.blobs(self.size, self.overlap, len(features), self.seed)
            case "iris":
                return datasets.iris(features, self.positive)
            case "cancer":
                return datasets.breast_cancer(features)
        assert self.own
        if len(self.own.dataset.x_names) > 2 or not np.isin(self.own.dataset.y, [0, 1]).all():
            raise InputError("The stored table is for a different lesson.")
        return self.own.dataset


class Descent(Record):
    classes: Classes
    steps: Annotated[int, within(1, MOST_STEPS, "Steps")] = 150
    start: Annotated[tuple[Number, ...], Listed, Field(max_length=3)] | None = Field(
        None, title="The start", description="a weight for each feature, then the intercept"
    )

    @property
    def problem(self) -> Logistic:
        return self.classes.task().problem

    @cached
    def suggestion(self) -> Suggestion:
        return suggest(self.problem, np.array(self.start), self.steps)


class ClassifySwitches(Record):
    view: Literal["3d", "contours", "data"] | None = Field(None, description="one of 3d, contours, data")
    axis: Literal["linear", "log", "accuracy"] = "linear"


class ClassifySettings(Settings):
    opening = "features=mean_radius,mean_texture&start=-1,2,0"  # from zero there is no boundary to see

    descent: Descent
    switches: ClassifySwitches

    def defaults(self) -> dict[str, object]:
        classes = self.descent.classes
        features = classes.features or (USUAL_FEATURE[classes.data],)
        count = len(classes.own.dataset.x_names if classes.own and classes.data == "own" else features)
        return {"features": features, "start": (0.0,) * (count + 1), "view": "3d" if count == 1 else "data"}

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        start = self.descent.start or ()
        if changes.keys() & {"data", "own"}:
            return {"features": None, "start": None, "view": None} | changes
        if "features" in changes and len(changes["features"]) != len(start) - 1:
            return {"start": None, "view": None} | changes
        if "start" in changes:  # a click on a slice leaves the intercept as it is
            return changes | {"start": [*changes["start"], *start[len(changes["start"]) :]]}
        return changes

    def suggest(self) -> Suggestion:
        return self.descent.suggestion()

    def changeable(self, track: int) -> set[str]:
        return super().changeable(track) | {"penalty"}

    def edit_for(self, remedy: Remedy, track: int) -> dict[str, object]:
        return (
            {"l2": remedy.changes["problem"].l2}
            if remedy.change == "penalty"
            else super().edit_for(remedy, track)
        )
