"""Which columns to fit, and how."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, Field

from gdcore import InputError, suggest
from gdcore.analysis.rates import Suggestion
from gdcore.arrays import Array
from gdcore.data import datasets
from gdcore.data.datasets import DIABETES_FEATURES, HOUSE_FEATURES, MAX_DEGREE, Dataset, Scaling
from gdcore.lazy import lazy
from gdcore.problems.least_squares import Score
from gdview.lessons.line_fit import HALF, STANDARDISE
from gdview.settings import turns
from gdview.settings.cache import cached
from gdview.settings.fields import Listed, Seed, Steps, one_of, within
from gdview.settings.records import Record, Settings
from gdview.settings.tables import OWN, OwnData, needs_table

DATA_SETS = {"houses": "Houses (made up)", "diabetes": "Diabetes", "curve": "Noisy curve"}
FEATURES = {"houses": HOUSE_FEATURES, "diabetes": DIABETES_FEATURES}
MOST_ROWS = 100_000
BOTH_SCALINGS: tuple[Scaling, ...] = ("raw", "standardised")


class Source(Record):
    own: OwnData | None = OWN
    data: Annotated[str, AfterValidator(needs_table)] = one_of(DATA_SETS | {"own": ""}, "Data")
    features: Annotated[tuple[str, ...], Listed, Field(min_length=1, max_length=10)] | None = Field(
        None, title="Features", description="one or more of the data set's features"
    )
    size: Annotated[int | None, within(5, MOST_ROWS, "Rows")] = None
    noise: Annotated[float, within(0.0, 10.0, "Noise")] = 0.3
    seed: Seed = 0

    def dataset(self) -> Dataset:
        features, size = list(dict.fromkeys(self.features or ())), self.size or 0
        match self.data:
            case "houses":
                return datasets.houses(features, size, self.seed)
            case "diabetes":
                return datasets.diabetes(*features)
            case "curve":
                return datasets.noisy_curve(size, self.noise, self.seed)
        assert self.own
        return self.own.dataset


class Task:
    """The rows to train on and those held out, with the powers of x among their columns."""

    def __init__(self, model: "Model", scaling: Scaling) -> None:
        whole = model.source.dataset()
        rows, columns = len(whole.y), len(whole.x_names) * model.degree
        turns.expect(rows * columns * (60 + columns))
        self.degree, self.scaling, self.has_one_x = model.degree, scaling, len(whole.x_names) == 1
        self.raw, self.held_out = whole.with_powers(model.degree).split(
            model.validation / 100, model.source.seed
        )
        self.data = self.raw.scaled(scaling)  # by the training rows alone, or the others would leak in
        self.problem = self.data.least_squares(model.half, model.l2)
        self.start = np.zeros(self.problem.size)
        self.nbytes = 32 * rows * (columns + 1) + 50_000

    def scaled(self, x: Array) -> Array:
        """(m, columns): rows in the original units, in those that descent sees."""
        return (x - self.data.shift) / self.data.scale

    @lazy
    def training(self) -> Score:
        return Score(self.problem, self.data.x, self.data.y)

    @lazy
    def validation(self) -> Score | None:
        held = self.held_out
        return Score(self.problem, self.scaled(held.x), held.y) if len(held.y) else None


class Model(Record):
    source: Source
    degree: Annotated[int, within(1, MAX_DEGREE, "Degree")] = 1
    validation: Annotated[int, within(0, 80, "Validation rows, %")] = 0
    l2: Annotated[float, within(0.0, 1000.0, "Ridge penalty")] = 0.0
    standardise: bool = STANDARDISE
    half: bool = HALF

    def task(self) -> Task:
        return self.task_in("standardised" if self.standardise else "raw")

    @cached
    def task_in(self, scaling: Scaling) -> Task:
        return Task(self, scaling)

    @cached
    def suggestion(self, steps: int) -> Suggestion:
        return suggest(self.task().problem, self.task().start, steps)


class FeatureSwitches(Record):
    view: Literal["fit", "contours"] = "fit"
    chart: Literal["validation", "weights"] = "validation"
    axis: Literal["linear", "log"] = "linear"


class FeatureSettings(Settings):
    model: Model
    steps: Steps = 100
    pair: Annotated[tuple[int, int], Listed] | None = Field(
        None, title="The pair", description="the places of two parameters, counted from 1"
    )
    switches: FeatureSwitches

    def defaults(self) -> dict[str, object]:
        data = self.model.source.data
        return {"features": tuple(FEATURES.get(data, ["x"])), "size": 20 if data == "curve" else 100}

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        if changes.keys() & {"data", "own"}:
            return {"features": None, "size": None, "degree": 1, "pair": None} | changes
        if changes.keys() & {"features", "degree"}:
            return {"degree": 1, "pair": None} | changes
        return changes

    def suggest(self) -> Suggestion:
        return self.model.suggestion(self.steps)

    def plotted_pair(self) -> tuple[int, int]:
        """The two parameters of the contours, counted from 0. Unless chosen, they are the most correlated."""
        problem = self.model.task().problem
        if not self.pair:
            return problem.closest_pair if problem.size > 2 else (0, 1)
        first, second = self.pair
        if first == second or not 1 <= min(self.pair) <= max(self.pair) <= problem.size:
            raise InputError(
                f"The contours need two different parameters, of the {problem.size} that there are."
            )
        return first - 1, second - 1
