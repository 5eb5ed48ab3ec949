"""What every line-fit lesson shares: its records, its problem, and its pictures."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from gdcore import InputError, suggest
from gdcore.analysis.rates import Suggestion, best_rate
from gdcore.arrays import Array
from gdcore.data import datasets
from gdcore.data.datasets import DIABETES_FEATURES, Dataset, Scaling
from gdcore.lazy import lazy
from gdcore.numerals import brief, rounded, upper_bound
from gdcore.problems.rows import MAX_ROWS
from gdcore.seeds import seeded
from gdcore.sweeps import Sweep
from gdview.scene import figures
from gdview.scene.records import LETTERS, Axis, Mark, Panel, Still
from gdview.scene.surface import Surface
from gdview.settings import turns
from gdview.settings.cache import cached
from gdview.settings.fields import Number, Seed, one_of, within
from gdview.settings.records import Record
from gdview.settings.tables import OWN, OwnData, needs_table

DATA_SETS = {
    "diabetes": "Diabetes",
    "houses": "Two houses",
    "synthetic": "Synthetic",
    "years": "Years (made up)",
}
#: Where it is installed, scikit-learn gives a second opinion. The static site has only the engine's own answer.
HAS_SKLEARN = find_spec("sklearn") is not None
EXACT = "scikit-learn, exact" if HAS_SKLEARN else "Exact"
CAPTION = "w {x}   b {y}   loss {loss}"

Start = Annotated[
    tuple[Number, Number] | Literal["random"],
    BeforeValidator(lambda text: text.split(",") if isinstance(text, str) and text != "random" else text),
]


class LineData(Record):
    own: OwnData | None = OWN
    data: Annotated[str, AfterValidator(needs_table)] = one_of(DATA_SETS | {"own": ""}, "Data")
    feature: str = one_of(DIABETES_FEATURES, "Feature", default="bmi")
    size: Annotated[int, within(2, MAX_ROWS, "Rows")] = 100
    noise: Annotated[float, within(0.0, 1000.0, "Noise")] = 3.0
    outliers: Annotated[int, within(0, 50, "Outliers, %")] = 0
    seed: Seed = 0

    @cached
    def dataset(self) -> Dataset:
        match self.data:
            case "diabetes":
                return datasets.diabetes(self.feature)
            case "houses":
                return datasets.two_houses()
            case "years":
                return datasets.years()
            case "synthetic":
                turns.expect(60 * self.size)
                return datasets.synthetic(self.size, self.noise, self.outliers, self.seed)
        assert self.own
        if len(self.own.dataset.x_names) > 1:
            raise InputError("The stored table is for a different lesson.")
        return self.own.dataset

    @cached
    def fit(self, scaling: Scaling, half: bool) -> "Fit":
        return Fit(self.dataset(), scaling, half)


HALF: Any = Field(False, title="Loss")
STANDARDISE: Any = Field(True, title="Standardise x")


class Line(Record):
    """A line to fit, and where to start."""

    source: LineData
    half: bool = HALF
    standardise: bool = STANDARDISE
    start: Start = Field((0.0, 0.0), title="The start", description="a slope and an intercept, or random")

    def fit(self) -> "Fit":
        return self.source.fit("standardised" if self.standardise else "raw", self.half)

    def start_point(self) -> Array:
        return self.fit().guess(self.source.seed) if self.start == "random" else np.array(self.start)

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        retyping = self.start == "random" and any(key.startswith("start.") for key in changes)
        return {"start": self.start_point().tolist()} | changes if retyping else changes

    @cached
    def suggestion(self, steps: int) -> Suggestion:
        return suggest(self.fit().problem, self.start_point(), steps)

    @cached
    def picture(self) -> "Picture":
        return Picture(self.fit(), self.start_point())


class FitSwitches(Record):
    view: Literal["3d", "contours"] = "3d"
    axis: Literal["linear", "log"] = "linear"


class Fit:
    """A line to fit, with all that needs a pass over the rows done once."""

    def __init__(self, raw: Dataset, scaling: Scaling, half: bool, l2: float = 0) -> None:
        self.raw, self.scaling, self.data = raw, scaling, raw.scaled(scaling)
        self.problem = self.data.least_squares(half, l2)
        x, y = self.data.x[:, 0], self.data.y
        self.nbytes = 4 * x.nbytes + 50_000
        self.x_title = raw.x_names[0] + ("" if scaling == "raw" else f", {scaling}")
        #: The x at each end of a drawn line: just past the data.
        self.ends: Array = np.array([x.min(), x.max()]) + 0.06 * np.ptp(x) * np.array([-1, 1])
        self.heights = (float(y.min()), float(y.max()))
        shown = self.data.sample(figures.MOST_POINTS)
        self.points: tuple[Array, Array] = shown.x[:, 0], shown.y
        self._sizes = (np.sqrt(y @ y / len(y)) or 1.0) / np.array([np.sqrt(x @ x / len(x)), 1])

    @lazy
    def reference(self) -> Array:
        return self.data.reference_fit() if HAS_SKLEARN else self.problem.minimum

    def best_rate(self, start: Array) -> float:
        """However many steps it takes, which the closed form does not mind."""
        return best_rate(Sweep.checked(self.problem, start, [1], 1).with_steps(10**18))

    @lazy
    def remark(self) -> str:
        """A remark for anyone who is checking their own loop on the same rows."""
        limit = upper_bound(self.raw.least_squares(self.problem.factor < 1).stability_limit)
        return f"Here x is standardised. On raw x the rate must be below {limit}." * (self.scaling != "raw")

    def guess(self, seed: int) -> Array:
        """A random line whose height and tilt are about the size of the data."""
        return np.array([rounded(value, 3) for value in seeded(seed).standard_normal(2) * self._sizes])


class Picture:
    """A fit's bowl, and beside it the data with the line that each point of the bowl stands for."""

    def __init__(self, fit: Fit, start: Array, *, equal_scales: bool = False) -> None:
        self.fit, self.start = fit, start
        self.surface = Surface.of_line(fit.problem, start, equal_scales=equal_scales)
        self.nbytes = self.surface.nbytes // 3 + fit.nbytes

    def channels(self, params: Array) -> dict[str, Array]:
        return self.surface.channels(params) | {"line": self.fit.problem.predict(params, self.fit.ends)}

    def stills(self, clock: Axis) -> dict[str, Still]:
        return self.surface.stills(self.start, clock) | {"data": self._scatter}

    def data_panel(self, *tracks: int, under: Sequence[Mark] = ()) -> Panel:
        """Lines that share the panel carry their letters."""
        lines = [Mark("line", (self.fit.ends, "line"), track, label="off the chart") for track in tracks]
        if len(tracks) > 1:
            letters = [LETTERS[track] for track in tracks]
            lines = [
                replace(line, tag=tag, label=f"{tag} is off the chart")
                for line, tag in zip(lines, letters, strict=True)
            ]
        w, b = map(brief, self.fit.problem.minimum)
        result = f"the line has slope {{x}} and intercept {{y}}, and the best line has {w} and {b}"
        return Panel("Data and fitted line", "data", [*under, *lines], result=result)

    @lazy
    def _scatter(self) -> Still:
        """The data and, dashed, the best line. The frame takes in the starting line if that is near."""
        fit, (x, y), (low, high) = self.fit, self.fit.points, self.fit.heights
        best, first = fit.problem.predict([fit.problem.minimum, self.start], fit.ends)
        first = first.clip(low - 1.5 * (high - low), high + 1.5 * (high - low))
        sample = f" ({len(y):,} of {fit.problem.rows:,} rows)" if len(y) < fit.problem.rows else ""
        return figures.flat(
            Axis(fit.x_title, *fit.ends.tolist()),
            figures.padded(fit.data.y_name + sample, [low, high, *first]),
            [figures.points(x, y), figures.line(fit.ends, best, "best", dash="4px,3px")],
            key="best line" * (not sample),
        )
