"""A ball on a curve, one step at a time."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from gdcore import Formula, Run, descend, suggest
from gdcore.analysis.basins import minima_within
from gdcore.analysis.rates import slider_rates
from gdcore.arrays import Array
from gdcore.data.landscapes import CURVES
from gdcore.numerals import rounded
from gdcore.optimizers import OPTIMIZERS
from gdcore.searches import Backtracking
from gdcore.verdicts.remedies import Remedy
from gdview.lessons import formulas
from gdview.scene import curve, figures
from gdview.scene.records import Axis, Board, Card, Ladder, Lesson, Mark, Panel, Scenery, Switch
from gdview.scene.tracks import ladder, tracks_of
from gdview.settings.cache import cached
from gdview.settings.fields import Listed, Number, Span, one_of, within
from gdview.settings.recipes import SEARCH_RULE, SearchRecipe
from gdview.settings.records import Record, Settings

#: Each curve's title, and what to watch for.
ABOUT = {
    "parabola": ("Parabola", "The rate is fixed: steps shrink only if the gradient does."),
    "valleys": ("Two valleys", "The start picks the valley, however deep the other is."),
    "plateau": ("Plateau", "With almost no gradient, the ball barely moves, high as it is."),
    "cliff": ("Cliff", "One step on the cliff face throws the ball a long way."),
    "typed": ("Your formula", "The ball feels only the gradient under it. Click the curve to place it."),
}
TITLES = {key: title for key, (title, _) in ABOUT.items()}
PRESETS = {  # on w², each step multiplies w by 1 − 2 × rate
    "Creep": "rates=0.02",
    "Converge": "rates=0.2",
    "One step": "rates=0.5",
    "Bounce": "rates=1",
    "Diverge": "rates=1.05&start=4",
}
DIRECTIONS = {"plain": "Gradient", "newton": "Newton"}
_WAVES = "curve=typed&formula=x cos(0.15 pi x)&range=-12,36&start=10&steps=10&optimizer=newton"
#: Runs of the other methods, each keyed by what it shows.
CLAIMS = {
    "Newton's method solves a parabola in one step.": "optimizer=newton&steps=5&at=0",
    "On another curve it needs a few, as each parabola fits better than the last.": (
        "curve=typed&formula=cosh(0.5x)&range=-11,11&start=10&steps=10&optimizer=newton&at=0"
    ),
    "Where the curve bends downwards, Newton's method climbs to a maximum.": f"{_WAVES}&at=0",
    "Backtracking shortens a step that would have diverged.": "search=backtracking&rates=2&start=4&at=0",
    "An exact search needs just one step to reach the bottom of a valley.": "curve=valleys&search=exact&rates=0.02&steps=5&at=0",
}
USUAL_RANGE = (-5.0, 5.0)
MOST_STEPS = 200  # every one is drawn, for every rate on the slider


class Hill(Record):
    curve: str = one_of(TITLES, "Curve")
    formula: str = Field("x^2/4 + sin(2x)", title="Formula", description="a formula in one variable")
    range: Span | None = Field(None, title="The range", description="two numbers, the lower first")
    start: Annotated[tuple[Number], Listed] | None = Field(None, title="The start", description="one number")

    @property
    def problem(self) -> Formula:
        return formulas.formula(self.formula, 1) if self.curve == "typed" else CURVES[self.curve].problem

    @property
    def span(self) -> tuple[float, float]:
        """The range, widened if need be to take in the start."""
        (low, high), (start,) = self.range or USUAL_RANGE, self.start or (0,)
        room = 0.1 * (max(high, start) - min(low, start))
        return (start - room if start < low else low), (start + room if start > high else high)

    @cached
    def rate(self) -> float:
        return (
            suggest(self.problem, self.start or (), 20).good
            if self.curve == "typed"
            else CURVES[self.curve].rate
        )


class Stepping(Record):
    """How each step is chosen."""

    optimizer: str = one_of(DIRECTIONS, "Step by")
    search: SearchRecipe = Field(None, title="Line search", description=SEARCH_RULE)

    @property
    def is_newton(self) -> bool:
        return self.optimizer == "newton"

    @property
    def options(self) -> dict[str, Any]:
        return {"optimizer": OPTIMIZERS[self.optimizer](), "search": self.search, "record": True}


class Fog(Record):
    fog: Literal["off", "on"] = "off"


class HillSettings(Settings):
    hill: Hill
    stepping: Stepping
    steps: Annotated[int, within(1, MOST_STEPS, "Steps")] = 20
    switches: Fog

    def defaults(self) -> dict[str, object]:
        hill = self.hill
        if hill.curve != "typed":
            return {"range": CURVES[hill.curve].ranges[0], "start": CURVES[hill.curve].start}
        span = hill.range or USUAL_RANGE
        return {"range": span, "start": hill.start or formulas.sloping(hill.problem, _grid(span))[0].tolist()}

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        if "curve" in changes:
            return {"range": None, "start": None, "rates": ()} | changes
        if "optimizer" in changes:  # a rate means something else to Newton's method
            return {"rates": ()} | changes
        if "formula" in changes:
            problem, start = formulas.formula(changes["formula"], 1), np.array(self.hill.start)
            return (
                changes
                if formulas.is_sloping(problem, start, _grid(self.hill.span))
                else {"start": None} | changes
            )
        if "start" in changes:  # a click has a height too
            return changes | {"start": changes["start"][:1]}
        return changes

    def suggest(self) -> tuple[float]:
        """Newton's method and the searches start from a whole step."""
        return (1.0 if self.stepping.is_newton or self.stepping.search else self.hill.rate(),)

    def changeable(self, track: int) -> set[str]:
        return super().changeable(track) | {"search"}

    def edit_for(self, remedy: Remedy, track: int) -> dict[str, object]:
        return (
            {"search": remedy.changes["search"]}
            if remedy.change == "search"
            else super().edit_for(remedy, track)
        )


def caption(settings: HillSettings) -> str:
    if settings.stepping.is_newton:
        return "Newton's method aims for the level point of a parabola."
    if settings.stepping.search:
        return "A line search tries some steps before it takes one."
    return ABOUT[settings.hill.curve][1]


def roll(settings: HillSettings) -> Lesson:
    hill, stepping, steps = settings.hill, settings.stepping, settings.steps
    runs = [descend(hill.problem, hill.start or (), settings.chosen_rates[0], steps, **stepping.options)]
    tracks = tracks_of(runs, of_run=partial(_channels, hill))
    return Lesson(
        _scenery(hill, stepping, steps), tracks, runs, steps, partial(_slider, hill, stepping, steps)
    )


def _grid(span: tuple[float, float]) -> Array:
    """Round points across the range, from the right, where a start is preferred."""
    return np.array([[rounded(x, 3)] for x in np.linspace(*span, 101)[np.r_[90:-1:-1, 91:101]]])


def _channels(hill: Hill, run: Run) -> dict[str, Array]:
    (low, high), x, loss = hill.span, run.params, run.losses[:, None]
    across, gradient, after = (
        np.array([-1, 1]) * (high - low) / 9,
        run.details["gradient"],
        run.details["after"],
    )
    length, landing = np.abs(run.details["move"]), run.problem.loss(after)[:, None]
    change = np.nan_to_num(np.diff(length, axis=0, prepend=np.nan) / length)
    channels = {
        "x": x,
        "loss": loss,
        "gradient": gradient,
        "way": -gradient,
        "after": after,
        "length": length,
    }
    channels |= {
        "rate": run.details["rate"] if run.method.search else np.array([run.rate]),
        "change": np.where(np.abs(change) < 1e-9, 0, change),
    }
    # Enough digits to see two of them change, however short the step is beside x.
    channels["digits"] = np.nan_to_num(np.ceil(np.log10(np.abs(x) / length)) + 2, nan=4, posinf=4).clip(4, 15)
    channels |= {"tangent_x": x + across, "tangent_y": loss + gradient * across}
    channels |= {"step_x": np.hstack([x, after]), "step_y": np.hstack([loss, loss])}
    channels |= {"drop_x": np.hstack([after, after]), "drop_y": np.hstack([loss, landing])}
    return channels | _parabola(run, high - low) | _trials(run)


def _parabola(run: Run, width: float) -> dict[str, Array]:
    """Newton's, drawn past the ball on one side and as far past its level point on the other."""
    if "hessian" not in run.details:
        return {}
    gradient, curvature, direction = (
        run.details["gradient"],
        run.details["hessian"][:, 0],
        run.details["direction"],
    )
    level = np.nan_to_num(-direction).clip(-width, width)
    offsets = level + np.maximum(1.4 * np.abs(level), width / 6) * np.linspace(-1, 1, 25)
    heights = run.losses[:, None] + gradient * offsets + curvature * offsets**2 / 2
    return {"curvature": curvature, "parabola_x": run.params + offsets, "parabola_y": heights}


def _trials(run: Run) -> dict[str, Array]:
    """Where the search looked and, for backtracking, the line that a trial must end below."""
    details, search = run.details, run.method.search
    if not search:
        return {}
    tried, slope = (
        run.params - details["tried"] * details["direction"],
        -details["gradient"] * details["direction"],
    )
    channels = {"trials": details["trials"], "slope": np.sign(slope)}
    channels |= {"tried_x": tried, "tried_y": run.problem.loss(tried[..., None])}
    if isinstance(search, Backtracking):
        lengths = np.where(slope < 0, [0, run.rate], np.nan)
        channels["enough_x"] = run.params - lengths * details["direction"]
        channels["enough_y"] = run.losses[:, None] + search.alpha * lengths * slope
    return channels


@cached
def _slider(hill: Hill, stepping: Stepping, steps: int) -> Ladder:
    problem, start, options = hill.problem, hill.start or (), stepping.options
    limit = None if stepping.search else 2 if stepping.is_newton else problem.stability_limit
    rates = slider_rates(suggest(problem, start, 100, optimizer=options["optimizer"]), limit)
    return ladder(
        problem, start, steps, of_run=partial(_channels, hill), rates=rates, early=MOST_STEPS, **options
    )


@cached
def _scenery(hill: Hill, stepping: Stepping, steps: int) -> Scenery:
    problem, (low, high) = hill.problem, hill.span
    (name,) = problem.variables
    x = np.linspace(low, high, curve.POINTS)
    y = problem.loss(x[:, None])
    height = figures.framing("loss", y, float(problem.loss(hill.start or ())))
    stills = {
        "hill": curve.still(Axis(name, low, high), height, x, y),
        "loss": figures.flat(Axis.clock(steps), height, []),
    }

    minima = minima_within(problem, [(low, high)])
    ball = Mark("trail", ("x", "loss"), label=f"off the chart: {name} = {{x}}")
    marks = [
        Mark(
            "star", (minima[:, 0], problem.loss(minima)), colour="best", label="minimum", when={"fog": "off"}
        ),
        replace(ball, kind="fog", colour="fog", when={"fog": "on"}),
        Mark("line", ("tangent_x", "tangent_y"), colour="slope", hold=True),
        Mark("dashes", ("drop_x", "drop_y"), colour="muted", hold=True, when={"fog": "off"}),
        Mark("dashes", ("parabola_x", "parabola_y"), colour="c", hold=True),
        Mark("dashes", ("enough_x", "enough_y"), colour="b", hold=True),
        Mark("lit", ("tried_x", "tried_y"), colour="b", hold=True),
        ball,
        Mark("arrow", ("step_x", "step_y"), colour="ink", label="step", hold=True),
    ]
    panels = [
        Panel("The curve and the ball", "hill", marks, main=True, click="start"),
        Panel("Loss curve", "loss", [Mark("curve", ("step", "loss"), label="{loss}")]),
    ]
    reading = "The straight line through the ball shows the gradient: how steep the ground is there."
    reading += " The dashed parabola has the same gradient and curvature." * stepping.is_newton
    reading += " Dots are the search’s trials." * bool(stepping.search)
    reading += " One must fall below the dashed line." * isinstance(stepping.search, Backtracking)
    return Scenery(
        stills,
        [Card([0], panels, [_story(name, stepping)])],
        [Switch("fog", "Fog", {"off": "Off", "on": "On"})],
        working=[
            "way",
            "after",
            "length",
            "step_x",
            "drop_x",
            "tried_x",
            "trials",
            *["rate"] * bool(stepping.search),
        ],
        caption=f"The curve is the loss for each {name}. {reading} Press › to take the step that the arrow shows.",
        paused="at first",
    )


def _story(name: str, stepping: Stepping) -> Board:
    """Four columns, each a heading, a sum and a remark."""
    sign = f"{{way?positive, so {name} goes down|zero, so {name} stays put|negative, so {name} goes up}}"
    moved, rule = (
        f"{name} = {{x:digits}} − {{rate}} × {{(gradient)}}",
        f"new {name} = {name} − rate × gradient",
    )
    start, widths = ("1. Start", f"{name} = {{x}}", "loss {loss}"), [14, 22, 45, 19]
    feel = "2. Feel the gradient", "gradient = {gradient}", sign
    step = "3. Step against it", f"{moved} = {{after:digits}}", rule
    last = (
        "4. Repeat",
        "length {length}",
        "{change?shorter: it is flatter|rate × gradient|longer: it is steeper}",
    )
    if stepping.is_newton:
        feel = "2. Fit a parabola", "gradient = {gradient}", "curvature = {curvature}"
        step = (
            "3. Step to its level point",
            f"{moved} / {{(curvature)}} = {{after:digits}}",
            f"{rule} / curvature",
        )
        last = (
            "4. Repeat",
            "length {length}",
            "{curvature?towards its top|it has no level point|towards its bottom}",
        )
    if stepping.search:
        outcome = "{slope?it chose the rate|level: no search|uphill: rate as given}"
        step, last = ("4" + step[0][1:], *step[1:]), ("3. Search", "trials: {trials}", outcome)
        step, last, widths = last, step, [14, 22, 19, 45]
    head, *rows = zip(start, feel, step, last, strict=True)
    return Board("This step", rows, widths, head, large=True)
