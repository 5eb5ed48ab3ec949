"""Who races, where, and from where."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from gdcore import InputError, LeastSquares, Problem, suggest
from gdcore.analysis.basins import minima_within
from gdcore.arrays import Array
from gdcore.data import landscapes
from gdcore.numerals import exact, rounded
from gdcore.optimizers import OPTIMIZERS, Adam, Momentum, Optimizer, Plain, RMSprop
from gdcore.schedules import Constant
from gdcore.sweeps import MAX_EFFORT
from gdcore.verdicts.remedies import Remedy
from gdview.lessons import formulas
from gdview.lessons.line_fit import HALF, STANDARDISE, Fit, LineData
from gdview.lessons.methods import about, example_rate
from gdview.scene.records import LETTERS, Axis
from gdview.scene.surface import Surface
from gdview.settings.cache import cached
from gdview.settings.fields import Listed, Number, RateOrBlank, Span, one_of, within
from gdview.settings.recipes import OPTIMIZER_RULE, SCHEDULE_RULE, OptimizerRecipe, ScheduleRecipe, name_of
from gdview.settings.records import Record, Settings

_SAME_START = "Every racer has the same start and the same steps."
#: Each landscape's title, and what to watch for.
LANDSCAPES = {
    "valley": ("Narrow valley", "Plain descent zigzags across the valley and creeps along it."),
    "rosenbrock": ("Rosenbrock", "The curved valley is easy to find, and slow to follow."),
    "himmelblau": ("Himmelblau", "Four minima are equally deep. The start picks one."),
    "beale": ("Beale", "Steep walls and a flat floor: no one rate suits both."),
    "saddle": ("Saddle", "The middle is level, but it is no minimum."),
    "plateau": ("Plateau", "On flat ground plain steps shrink, and adaptive ones do not."),
    "ripples": ("Many local minima", "Any dip can trap a ball. Only the middle one is the lowest."),
    "bowl": ("Adjustable bowl", "The steep way limits the rate; the flat way sets the pace."),
    "fit": ("Your data’s line fit", _SAME_START),
    "typed": ("Your formula", _SAME_START),
}
TITLES = {key: title for key, (title, _) in LANDSCAPES.items()}
LOG_HEIGHTS = {"rosenbrock", "himmelblau", "beale"}
MOST_STEPS = 10_000


class Landscape(Record):
    """Where the race is run, and from where."""

    landscape: str = one_of(TITLES, "Landscape")
    condition: Annotated[float, within(1.0, 1e6, "Condition number")] = 10.0
    formula: str = Field(
        "x^2/4 + y^2 + 2sin(2x)cos(y)", title="Formula", description="a formula in two variables"
    )
    x_range: Span = Field((-4.0, 4.0), title="The first range", description="two numbers, the lower first")
    y_range: Span = Field((-3.0, 3.0), title="The second range", description="two numbers, the lower first")
    source: LineData
    half: bool = HALF
    standardise: bool = STANDARDISE
    log_height: bool | None = Field(None, title="Log height", description="true or false")
    start: Annotated[tuple[Number, Number], Listed] | None = Field(
        None, title="The start", description="two numbers"
    )

    @property
    def named(self) -> landscapes.Landscape | None:
        return _bowl(self.condition) if self.landscape == "bowl" else landscapes.SURFACES.get(self.landscape)

    @property
    def problem(self) -> Problem:
        if self.named:
            return self.named.problem
        return self.fit().problem if self.landscape == "fit" else formulas.formula(self.formula, 2)

    def fit(self) -> Fit:
        return self.source.fit("standardised" if self.standardise else "raw", self.half)

    def start_point(self) -> Array:
        return np.array(self.start)

    @cached
    def surface(self) -> Surface:
        problem, start = self.problem, self.start_point()
        if isinstance(problem, LeastSquares):
            return Surface.of_line(problem, start)
        ranges = self.named.ranges if self.named else [self.x_range, self.y_range]
        x, y = (Axis(name, *span) for name, span in zip(vars(problem)["variables"], ranges, strict=True))
        return Surface.over(
            problem, x, y, _minima(problem, *ranges), start, log=1000 if self.log_height else 0
        )

    @cached
    def rate_for(self, racer: Optimizer, steps: int) -> float:
        """A starting rate that is worth watching. They do not make a fair race: tuning does."""
        if not self.named:
            return suggest(self.problem, self.start_point(), steps, optimizer=racer).good
        plain, step_length = self.named.rate, min(high - low for low, high in self.named.ranges) / 15
        return example_rate(racer, plain, plain / (4 if self.problem.quadratic else 8), step_length)


class Rules(Record):
    """What every racer is held to. Its fields are `descend`'s."""

    steps: Annotated[int, within(1, MOST_STEPS, "Steps")] = 150
    schedule: ScheduleRecipe = Field(Constant(), title="Schedule", description=SCHEDULE_RULE)
    clip: RateOrBlank = Field(
        None, title="Clip gradients to", description="a length greater than zero, or empty"
    )


class RaceSwitches(Record):
    view: Literal["3d", "contours", "ends", "momentum"] = "3d"
    axis: Literal["linear", "log"] = "log"
    inside: str = one_of(dict.fromkeys(["off", *LETTERS], ""), "Inside the step")


class RaceSettings(Settings):
    where: Landscape
    rules: Rules
    racers: Annotated[tuple[OptimizerRecipe, ...], Listed] = Field(
        (Plain(), Momentum(), RMSprop(), Adam()),
        min_length=1,
        max_length=len(LETTERS),
        title="Racers",
        description=f"from 1 to {len(LETTERS)} {OPTIMIZER_RULE}",
    )
    switches: RaceSwitches

    def kinds(self) -> list[str]:
        return list(dict.fromkeys(map(name_of, self.racers)))

    def defaults(self) -> dict[str, object]:
        where = self.where
        if where.landscape == "typed":
            return _survey(where.formula, where.x_range, where.y_range)
        return {
            "start": where.named.start if where.named else (0, 0),
            "log_height": where.landscape in LOG_HEIGHTS,
        }

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        where = self.where
        if "landscape" in changes:
            view = "3d" if self.switches.view == "momentum" else self.switches.view
            return {"start": None, "log_height": None, "rates": (), "view": view} | changes
        if "formula" in changes:
            problem, grid = formulas.formula(changes["formula"], 2), _grid(where.x_range, where.y_range)
            usable = formulas.is_sloping(problem, where.start_point(), grid)
            return {"start": where.start if usable else None, "log_height": None} | changes
        entries = list(zip(self.racers, self.typed_rates, strict=True))
        if "kinds" in changes:  # those who stay keep their rates and their settings
            if not (kinds := changes["kinds"]):
                raise InputError("Keep at least one racer.")
            entries = [entry for entry in entries if name_of(entry[0]) in kinds]
            entries += [(OPTIMIZERS[kind](), None) for kind in kinds if kind not in self.kinds()]
            return {
                "racers": [racer for racer, _ in entries],
                "rates": [rate for _, rate in entries],
                "inside": "off",
            }
        if "pair" in changes:  # a click on the map of rate against momentum
            rate, beta = changes["pair"]
            last = min(len(entries), len(LETTERS) - 1)
            place = next((i for i, (racer, _) in enumerate(entries) if type(racer) is Momentum), last)
            entries[place : place + 1] = [(Momentum(min(beta, 0.999)), rate)]
            return {"racers": [racer for racer, _ in entries], "rates": [rate for _, rate in entries]}
        return changes

    def suggest(self) -> list[float]:
        return [self.where.rate_for(racer, self.rules.steps) for racer in self.racers]

    def affordable_steps(self, runs: int) -> int:
        """The engine bounds each sweep. A typed formula can be so heavy that all the racers must share that bound."""
        passes = 2 * len(self.racers)  # a verdict may replay the run
        return (
            MAX_EFFORT // (passes * self.where.problem.effort(runs) or 1)
            if self.where.landscape == "typed"
            else MOST_STEPS
        )

    def changeable(self, track: int) -> set[str]:
        return super().changeable(track) | {"momentum", "decay"}

    def most(self, track: int) -> dict[str, int]:
        return {"steps": min(self.affordable_steps(1), MOST_STEPS)}

    def edit_for(self, remedy: Remedy, track: int) -> dict[str, object]:
        racer = remedy.changes.get("optimizer")
        return {f"racers.{track}": racer} if racer else super().edit_for(remedy, track)


def names(racers: tuple[Optimizer, ...]) -> list[str]:
    """Racers of one kind are told apart by their first number."""
    titles = [about(racer).title for racer in racers]
    return [
        " ".join([title, *map(exact, list(vars(racer).values())[: titles.count(title) > 1])])
        for title, racer in zip(titles, racers, strict=True)
    ]


_bowl = cached(landscapes.bowl)


@cached
def _minima(problem: Problem, *ranges: tuple[float, float]) -> Array:
    return minima_within(problem, ranges)


def _grid(*ranges: tuple[float, float]) -> Array:
    across = [[rounded(value, 3) for value in np.linspace(*span, 21)[2:-2]] for span in ranges]
    return np.stack(np.meshgrid(*across), axis=-1).reshape(-1, 2)


@cached
def _survey(text: str, *ranges: tuple[float, float]) -> dict[str, object]:
    """A start on high, sloping ground, and whether the formula is steep enough to want a log height."""
    problem, grid = formulas.formula(text, 2), _grid(*ranges)
    losses, points = problem.loss(formulas.footholds(problem, grid)), formulas.sloping(problem, grid)
    lowest, middle, highest = np.quantile(losses, [0, 0.5, 1], method="higher").tolist()
    start = points[problem.loss(points).argsort()[len(points) * 9 // 10]]
    return {"start": start.tolist(), "log_height": highest - lowest > 10 * (middle - lowest) > 0}
