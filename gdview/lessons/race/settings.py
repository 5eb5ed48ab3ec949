"""Who races, where, and from where."""

from dataclasses import asdict
from functools import lru_cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from gdcore import InputError, LeastSquares, Problem, suggest
from gdcore.analysis.basins import minima_within
from gdcore.arrays import Array
from gdcore.data import landscapes
from gdcore.data.landscapes import SURFACES, Landscape
from gdcore.numerals import exact, rounded
from gdcore.optimizers import OPTIMIZERS, Adam, Momentum, Optimizer, Plain, RMSprop
from gdcore.schedules import Constant
from gdcore.sweeps import MAX_EFFORT
from gdcore.verdicts.remedies import Remedy
from gdview import typed
from gdview.fitting import ScaledSettings
from gdview.ground import Ground
from gdview.methods import about, example_rate
from gdview.recipes import OPTIMIZER_RULE, SCHEDULE_RULE, OptimizerRecipe, ScheduleRecipe, name_of
from gdview.scene import LETTERS, Axis
from gdview.settings import Listed, Number, RateOrBlank, Span, cached, one_of, within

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


class RaceSettings(ScaledSettings):
    switches = ("view", "axis", "inside")

    landscape: str = one_of(TITLES, "Landscape")
    condition: Annotated[float, within(1.0, 1e6, "Condition number")] = 10.0
    formula: str = Field("x^2/4 + y^2 + 2sin(2x)cos(y)", title="Formula", description="a formula in x and y")
    x_range: Span = Field((-4.0, 4.0), title="The range of x", description="two numbers, the lower first")
    y_range: Span = Field((-3.0, 3.0), title="The range of y", description="two numbers, the lower first")
    log_height: bool | None = Field(None, title="Log height", description="true or false")
    start: Annotated[tuple[Number, Number], Listed] | None = Field(
        None, title="The start", description="two numbers"
    )
    steps: Annotated[int, within(1, MOST_STEPS, "Steps")] = 150
    racers: Annotated[tuple[OptimizerRecipe, ...], Listed] = Field(
        (Plain(), Momentum(), RMSprop(), Adam()),
        min_length=1,
        max_length=len(LETTERS),
        title="Racers",
        description=f"from 1 to {len(LETTERS)} {OPTIMIZER_RULE}",
    )
    schedule: ScheduleRecipe = Field(Constant(), title="Schedule", description=SCHEDULE_RULE)
    clip: RateOrBlank = Field(
        None, title="Clip gradients to", description="a length greater than zero, or empty"
    )
    view: Literal["3d", "contours", "ends", "momentum"] = "3d"
    axis: Literal["linear", "log"] = "log"
    inside: str = one_of(dict.fromkeys(["off", *LETTERS], ""), "Inside the step")

    @property
    def named(self) -> Landscape | None:
        return _bowl(self.condition) if self.landscape == "bowl" else SURFACES.get(self.landscape)

    @property
    def problem(self) -> Problem:
        if self.named:
            return self.named.problem
        return self.fit().problem if self.landscape == "fit" else typed.formula(self.formula, 2)

    def ground(self) -> Ground:
        return _ground(self.for_scenery().without("steps", "racers", "schedule", "clip"))

    def start_point(self) -> Array:
        return np.array(self.start)

    def options(self) -> dict[str, Any]:
        return {"schedule": self.schedule, "clip": self.clip}

    def kinds(self) -> list[str]:
        return list(dict.fromkeys(name_of(racer, OPTIMIZERS) for racer in self.racers))

    def names(self) -> list[str]:
        """Racers of one kind are told apart by their first number."""
        titles = [about(racer).title for racer in self.racers]
        return [
            " ".join([title, *map(exact, list(asdict(racer).values())[: titles.count(title) > 1])])
            for title, racer in zip(titles, self.racers, strict=True)
        ]

    @np.errstate(all="ignore")
    def excess(self, params: Array) -> Array:
        problem = self.problem
        return (
            problem.excess(params)
            if isinstance(problem, LeastSquares)
            else problem.loss(params) - self.ground().least
        )

    def defaults(self) -> dict[str, object]:
        if self.named:
            return {"start": self.named.start, "log_height": self.landscape in LOG_HEIGHTS}
        if self.landscape == "fit":
            return {"start": (0.0, 0.0), "log_height": False}
        return dict(
            zip(("start", "log_height"), _survey(self.formula, self.x_range, self.y_range), strict=True)
        )

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        if "landscape" in changes:
            view = "3d" if self.view == "momentum" else self.view
            return {"start": None, "log_height": None, "rates": (), "view": view} | changes
        if "formula" in changes:
            grid = _grid(self.x_range, self.y_range)
            usable = typed.is_sloping(typed.formula(changes["formula"], 2), self.start_point(), grid)
            return {"start": self.start if usable else None, "log_height": None} | changes
        entries = [
            (racer, None if letter in self.suggested else rate)
            for letter, racer, rate in zip(LETTERS, self.racers, self.rates, strict=False)
        ]
        if "kinds" in changes:  # those who stay keep their rates and their settings
            if not (kinds := changes["kinds"]):
                raise InputError("Keep at least one racer.")
            entries = [entry for entry in entries if name_of(entry[0], OPTIMIZERS) in kinds]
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
        """Starting rates that are worth watching. They are not a fair race: tuning is."""
        if not self.named:
            return [
                _suggested(self.for_scenery().without("racers", "schedule", "clip"), racer).item()
                for racer in self.racers
            ]
        plain, step_length = self.named.rate, min(high - low for low, high in self.named.ranges) / 15
        with_momentum = plain / (4 if self.problem.quadratic else 8)
        return [example_rate(racer, plain, with_momentum, step_length) for racer in self.racers]

    def affordable_steps(self, runs: int) -> int:
        """The engine bounds each sweep. A typed formula can be so heavy that all the racers must share that bound."""
        passes = 2 * len(self.racers)  # a verdict may replay the run
        return (
            MAX_EFFORT // (passes * self.problem.effort(runs) or 1)
            if self.landscape == "typed"
            else MOST_STEPS
        )

    def changeable(self, track: int) -> set[str]:
        return super().changeable(track) | {"momentum", "decay"}

    def most(self, track: int) -> dict[str, int]:
        return {"steps": min(self.affordable_steps(1), MOST_STEPS)}

    def edit_for(self, remedy: Remedy, track: int) -> dict[str, object]:
        racer = remedy.changes.get("optimizer")
        return {f"racers.{track}": racer} if racer else super().edit_for(remedy, track)


_bowl = lru_cache(maxsize=64)(landscapes.bowl)


@cached
def _suggested(settings: RaceSettings, racer: Optimizer) -> Array:
    return np.array(suggest(settings.problem, settings.start_point(), settings.steps, optimizer=racer).good)


def _grid(*ranges: tuple[float, float]) -> Array:
    across = [[rounded(value, 3) for value in np.linspace(*span, 21)[2:-2]] for span in ranges]
    return np.stack(np.meshgrid(*across), axis=-1).reshape(-1, 2)


@lru_cache(maxsize=64)
def _survey(text: str, *ranges: tuple[float, float]) -> tuple[tuple[float, ...], bool]:
    """A start on high, sloping ground, and whether the formula is steep enough to want a log height."""
    problem = typed.formula(text, 2)
    points = typed.footholds(problem, _grid(*ranges))
    lowest, middle, highest = np.quantile(problem.loss(points), [0, 0.5, 1], method="higher").tolist()
    points = points[np.flatnonzero(typed.is_sloping(problem, points, points))]
    start = points[problem.loss(points).argsort()[len(points) * 9 // 10]]
    return tuple(start.tolist()), highest - lowest > 10 * (middle - lowest) > 0


@cached
def _ground(settings: RaceSettings) -> Ground:
    problem, start, named = settings.problem, settings.start_point(), settings.named
    if isinstance(problem, LeastSquares):
        return Ground.of_fit(problem, start)
    ranges = named.ranges if named else (settings.x_range, settings.y_range)
    minima = minima_within(problem, ranges)
    return Ground.over(
        problem.loss,
        Axis("x", *ranges[0]),
        Axis("y", *ranges[1]),
        minima,
        start,
        1000 if settings.log_height else 0,
    )
