"""Who races, where, and from where."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from gdcore import InputError, LeastSquares, Problem, suggest
from gdcore.analysis.basins import minima_within
from gdcore.arrays import Array
from gdcore.data import landscapes
from gdcore.numerals import exact, rounded
from gdcore.optimizers import BFGS, OPTIMIZERS, Adam, Momentum, Optimizer, Plain, RMSprop
from gdcore.schedules import Constant, Schedule
from gdcore.searches import Backtracking, Search
from gdcore.sweeps import MAX_EFFORT, Sweep
from gdcore.verdicts.remedies import Remedy
from gdview.lessons import formulas
from gdview.lessons.forks import Earlier, EarlierRates, ForkingSettings
from gdview.lessons.line_fit import HALF, STANDARDISE, Fit, LineData
from gdview.lessons.methods import about, example_rate
from gdview.scene.records import LETTERS, Axis
from gdview.scene.surface import Surface
from gdview.settings.cache import cached
from gdview.settings.fields import Listed, Number, RateOrBlank, Seed, Span, one_of, within
from gdview.settings.recipes import (
    OPTIMIZER_RULE,
    SCHEDULE_RULE,
    SEARCH_RULE,
    OptimizerRecipe,
    ScheduleRecipe,
    SearchRecipe,
    name_of,
    spell,
)
from gdview.settings.records import Record

_SAME_START = "Every racer has the same start and the same steps."
#: Each landscape's title, and a sentence that is true whoever races on it.
LANDSCAPES = {
    "valley": ("Narrow valley", "The valley curves 20 times more sharply across than along."),
    "rosenbrock": ("Rosenbrock", "The curved valley is easy to find, and slow to follow."),
    "himmelblau": ("Himmelblau", "Four minima are equally deep. The start picks one."),
    "beale": ("Beale", "Steep walls and a flat floor: no one rate suits both."),
    "saddle": ("Saddle", "The middle is level, but it is no minimum."),
    "plateau": ("Plateau", "On flat ground plain steps shrink, and adaptive ones do not."),
    "ripples": ("Many local minima", "Any dip can trap a ball. Only the middle one is the lowest."),
    "bowl": ("Adjustable bowl", "The steep direction limits the rate; the flat one is slow."),
    "fit": ("Your data’s line fit", _SAME_START),
    "typed": ("Your formula", _SAME_START),
}
TITLES = {key: title for key, (title, _) in LANDSCAPES.items()}
LOG_HEIGHTS = {"rosenbrock", "himmelblau", "beale"}
SCHEDULE_NAMES = {"step": "step decay", "inverse": "1/t"}  # in a racer's name, where a link's would not do
USUAL_RACERS = (Plain(), Momentum(), RMSprop(), Adam())
OPENING_RACERS = (Plain(), Momentum(0.5), RMSprop(), Adam(0.6))
MOST_STEPS = MOST_BATCH = 10_000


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
        if racer.needs_hessian:
            return 1.0
        if not self.named or racer.uses_curvature:
            return suggest(self.problem, self.start_point(), steps, optimizer=racer).good
        plain, step_length = self.named.rate, min(high - low for low, high in self.named.ranges) / 15
        return example_rate(racer, plain, plain / (4 if self.problem.quadratic else 8), step_length)


class Rules(Record):
    """What every racer is held to."""

    steps: Annotated[int, within(1, MOST_STEPS, "Steps")] = 150
    clip: RateOrBlank = Field(
        None, title="Clip gradients to", description="a length greater than zero, or empty"
    )
    gradient_noise: Annotated[Number, within(0.0, 1e12, "Gradient noise")] = 0.0
    batch: Annotated[int, within(0, MOST_BATCH, "Batch size")] = (
        0  # 0 is all the rows; only a line fit has any
    )
    noise_seed: Seed = 0
    clock: Literal["steps", "evaluations"] = Field("steps", title="Race by")


class Racer(NamedTuple):
    """All that is a racer's own, but for its rate. The fields are `descend`'s."""

    optimizer: Optimizer
    schedule: Schedule
    search: Search | None = None
    earlier_rates: EarlierRates = ()

    @property
    def has_one_rate(self) -> bool:
        return self.schedule == Constant() and not self.search and not self.earlier_rates


def options(where: Landscape, rules: Rules, racer: Racer) -> dict[str, Any]:
    """`descend`'s arguments, from `steps` on."""
    batch_size = rules.batch if rules.batch and where.problem.rows else None
    chance = {"noise": rules.gradient_noise, "batch_size": batch_size, "seed": rules.noise_seed}
    reached = tuple(pair for pair in racer.earlier_rates if pair[0] < rules.steps)
    return {"steps": rules.steps, "clip": rules.clip, **chance, **racer._asdict(), "earlier_rates": reached}


def request(where: Landscape, rules: Rules, racer: Racer, runs: int = 1) -> Sweep:
    return Sweep.checked(where.problem, where.start_point(), [1] * runs, **options(where, rules, racer))


class RaceSwitches(Record):
    view: Literal["3d", "contours", "ends", "momentum"] = "3d"
    axis: Literal["linear", "log"] = "log"
    inside: str = one_of(dict.fromkeys(["off", *LETTERS], ""), "Inside the step")
    selected: str = one_of(dict.fromkeys(LETTERS, ""), "Racer")


class RaceSettings(ForkingSettings):
    opening = f"racers={','.join(map(spell, OPENING_RACERS))}&rates=0.47,0.5,0.1,0.5&steps=100&view=contours&selected=B"

    where: Landscape
    rules: Rules
    racers: Annotated[tuple[OptimizerRecipe, ...], Listed] = Field(
        USUAL_RACERS,
        min_length=1,
        max_length=len(LETTERS),
        title="Racers",
        description=f"from 1 to {len(LETTERS)} {OPTIMIZER_RULE}",
    )
    #: For each racer. Those beyond the end of these lists have `schedule`, and no search.
    schedules: Annotated[tuple[ScheduleRecipe, ...], Listed] | None = Field(
        None, max_length=len(LETTERS), title="Schedules", description=f"for each racer, {SCHEDULE_RULE}"
    )
    searches: Annotated[tuple[SearchRecipe, ...], Listed] | None = Field(
        None, max_length=len(LETTERS), title="Line searches", description=f"for each racer, {SEARCH_RULE}"
    )
    schedule: ScheduleRecipe = Field(Constant(), title="Schedule", description=SCHEDULE_RULE)
    switches: RaceSwitches

    @property
    def entrants(self) -> tuple[Racer, ...]:
        schedules = [*(self.schedules or ()), *[self.schedule] * len(LETTERS)]
        searches = [*(self.searches or ()), *[None] * len(LETTERS)]
        return tuple(
            Racer(optimizer, schedules[track], searches[track], self.earlier_rates(track))
            for track, optimizer in enumerate(self.racers)
        )

    @property
    def longest_run(self) -> int:
        return self.rules.steps if self.rules.clock == "steps" else MOST_STEPS

    @property
    def selected(self) -> int:
        return min(LETTERS.index(self.switches.selected), len(self.racers) - 1)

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
            view = "contours" if self.switches.view == "momentum" else self.switches.view
            # The opening's betas were tuned to its valley, and the suggested rates are for the usual ones.
            racers = USUAL_RACERS if self.racers == OPENING_RACERS else self.racers
            afresh = {"start": None, "log_height": None, "rates": (), "earlier": None}
            return afresh | {"view": view, "racers": racers} | changes
        if "formula" in changes:
            problem, grid = formulas.formula(changes["formula"], 2), _grid(where.x_range, where.y_range)
            usable = formulas.is_sloping(problem, where.start_point(), grid)
            return {"start": where.start if usable else None, "log_height": None} | changes
        for key in (key for key in changes if key.startswith("beta.")):  # from the slider
            track = int(key.partition(".")[2])
            racer = self.racers[track]
            changes = {name: value for name, value in changes.items() if name != key} | {
                f"racers.{track}": spell(racer, **{racer.beta_name: changes[key]})
            }
        if entries := self._new_entries(changes):
            return self._field(entries)
        if any(
            key.startswith(("schedules.", "searches.")) for key in changes
        ):  # which need whole lists to index
            _, schedules, searches, _ = zip(*self.entrants, strict=True)
            return {"schedules": schedules, "searches": searches} | changes
        return super().implied(changes)

    def _new_entries(self, changes: dict[str, Any]) -> list[tuple[Racer, float | None]]:
        """Each racer and its typed rate after an edit of who races. Empty for any other edit."""
        entries = list(zip(self.entrants, self.typed_rates, strict=True))
        if "kinds" in changes:  # those who stay keep their rates and their settings
            entries = [entry for entry in entries if name_of(entry[0].optimizer) in changes["kinds"]]
            for kind in (OPTIMIZERS[name] for name in changes["kinds"] if name not in self.kinds()):
                entries.append((Racer(kind(), self.schedule, Backtracking() if kind is BFGS else None), None))
        elif "copy" in changes:
            entries.append(entries[self.selected])
        elif "remove" in changes:
            del entries[self.selected]
        elif "pair" in changes:  # a click on the map of rate against momentum, which is for a constant rate
            rate, beta = changes["pair"]
            last = min(len(entries), len(LETTERS) - 1)
            place = next((i for i, racer in enumerate(self.racers) if type(racer) is Momentum), last)
            entries[place : place + 1] = [(Racer(Momentum(min(beta, 0.999)), Constant()), rate)]
        else:
            return []
        if not 1 <= len(entries) <= len(LETTERS):
            raise InputError(
                f"A race has room for {len(LETTERS)} racers." if entries else "Keep at least one racer."
            )
        return entries

    def _field(self, entries: Sequence[tuple[Racer, float | None]]) -> dict[str, Any]:
        """The settings for these racers. A newcomer at the end is selected."""
        racers, rates = zip(*entries, strict=True)
        optimizers, schedules, searches, histories = zip(*racers, strict=True)
        earlier = [Earlier(track, *pair) for track, pairs in enumerate(histories) for pair in pairs]
        is_longer = len(racers) > len(self.racers)
        selected = len(racers) - 1 if is_longer else min(self.selected, len(racers) - 1)
        return {
            "racers": optimizers,
            "rates": rates,
            "schedules": schedules if set(schedules) != {self.schedule} else None,
            "searches": searches if any(searches) else None,
            "earlier": earlier or None,
            "selected": LETTERS[selected],
        } | ({"inside": "off"} if len(racers) < len(self.racers) else {})

    def suggest(self) -> list[float]:
        """A line search starts from a whole step, and shortens it as need be."""
        return [
            1.0 if search and not optimizer.has_momentum else self.where.rate_for(optimizer, self.rules.steps)
            for optimizer, _, search, _ in self.entrants
        ]

    def affordable_steps(self, runs: int, passes: int = 2) -> int:
        """The engine bounds each sweep. A typed formula or a line search can be so heavy that all must share that.

        A verdict may replay the run, which makes two passes.
        """
        heavy = [racer for racer in self.entrants if racer.search or self.where.landscape == "typed"]
        effort = (
            sum(request(self.where, self.rules, racer, runs).effort for racer in heavy) // self.rules.steps
        )
        return min(MAX_EFFORT // (passes * effort or 1), MOST_STEPS)

    def changeable(self, track: int) -> set[str]:
        return super().changeable(track) | {"momentum", "decay", "search", "batch_size"}

    def most(self, track: int) -> dict[str, int]:
        return {"steps": self.affordable_steps(1), "batch_size": MOST_BATCH}

    def edit_for(self, remedy: Remedy, track: int) -> dict[str, object]:
        keys = {
            "optimizer": f"racers.{track}",
            "schedule": f"schedules.{track}",
            "search": f"searches.{track}",
        }
        own = {
            key: remedy.changes[name]
            for name, key in (keys | {"batch_size": "batch"}).items()
            if name in remedy.changes
        }
        return own or super().edit_for(remedy, track)


def names(racers: Sequence[Racer]) -> list[str]:
    """Each with its line search, and with whatever else tells it from the others."""

    def name(racer: Racer) -> str:
        optimizer, schedule, search, _ = racer
        twins = {other.optimizer for other in racers if type(other.optimizer) is type(optimizer)}
        title = " ".join(
            [about(optimizer).title, *map(exact, list(vars(optimizer).values())[: len(twins) > 1])]
        )
        if len({other.schedule for other in racers}) > 1:
            title += f", {SCHEDULE_NAMES.get(name_of(schedule), name_of(schedule))}"
        return f"{title} + {name_of(search)}" if search else title

    return list(map(name, racers))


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
