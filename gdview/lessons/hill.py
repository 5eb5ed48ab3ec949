"""A ball on a curve, one step at a time."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from gdcore import Formula, Run, suggest, sweep
from gdcore.analysis.basins import minima_within
from gdcore.analysis.rates import Suggestion, slider_rates
from gdcore.arrays import Array
from gdcore.data.landscapes import CURVES
from gdcore.numerals import rounded
from gdview import figures, typed
from gdview.scene import Axis, Board, Card, Ladder, Lesson, Mark, Panel, Scene, Scenery, Switch, Track
from gdview.settings import Listed, Number, Settings, Span, cached, one_of, within

#: Each curve's title, and what to watch for.
ABOUT = {
    "parabola": ("Parabola", "The rate is fixed: steps shrink only if the slope does."),
    "valleys": ("Two valleys", "The start picks the valley, however deep the other is."),
    "plateau": ("Plateau", "With almost no slope, the ball barely moves, high as it is."),
    "cliff": ("Cliff", "One step on the cliff face throws the ball a long way."),
    "typed": ("Your formula", "The ball feels only the slope under it. Click the curve to place it."),
}
TITLES = {key: title for key, (title, _) in ABOUT.items()}
PRESETS = {  # on w², each step multiplies w by 1 − 2 × rate
    "Creep": "rates=0.02",
    "Converge": "rates=0.2",
    "One step": "rates=0.5",
    "Bounce": "rates=1",
    "Diverge": "rates=1.05&start=4",
}
MOST_STEPS = 200  # every one is drawn, for every rate on the slider


class HillSettings(Settings):
    switches = ("fog",)

    curve: str = one_of(TITLES, "Curve")
    formula: str = Field("x^2/4 + sin(2x)", title="Formula", description="a formula in x")
    range: Span | None = Field(None, title="The range", description="two numbers, the lower first")
    start: Annotated[tuple[Number], Listed] | None = Field(None, title="The start", description="one number")
    steps: Annotated[int, within(1, MOST_STEPS, "Steps")] = 20
    fog: Literal["off", "on"] = "off"

    @property
    def problem(self) -> Formula:
        return typed.formula(self.formula, 1) if self.curve == "typed" else CURVES[self.curve].problem

    def defaults(self) -> dict[str, object]:
        if self.curve != "typed":
            return {"range": CURVES[self.curve].ranges[0], "start": CURVES[self.curve].start}
        span = self.range or (-5.0, 5.0)
        return {"range": span, "start": self.start or (_foothold(self.problem, span),)}

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        if "curve" in changes:
            return {"range": None, "start": None, "rates": ()} | changes
        if "formula" in changes and not typed.is_sloping(
            typed.formula(changes["formula"], 1), np.array(self.start), _grid(self.range or (-5, 5))
        ):
            return {"start": None} | changes
        if "start" in changes:  # a click has a height too
            return changes | {"start": changes["start"][:1]}
        return changes

    def suggest(self) -> tuple[float]:
        return (
            _suggested(self.problem, self.start).good if self.curve == "typed" else CURVES[self.curve].rate,
        )


def roll(settings: HillSettings) -> Lesson:
    common = settings.for_scenery()
    runs, tracks = _descend(settings, np.array(settings.chosen_rates))
    return Lesson(Scene(_scenery(common), tracks, settings.steps, partial(_ladder, common)), runs)


def watch(settings: HillSettings) -> str:
    return ABOUT[settings.curve][1]


@lru_cache(maxsize=256)
def _suggested(problem: Formula, start: tuple[float]) -> Suggestion:
    return suggest(problem, start, 20)


def _grid(span: tuple[float, float]) -> Array:
    """Round points across the range, from the right, where a start is preferred."""
    return np.array([[rounded(x, 3)] for x in np.linspace(*span, 101)[np.r_[90:-1:-1, 91:101]]])


def _foothold(problem: Formula, span: tuple[float, float]) -> float:
    points = typed.footholds(problem, _grid(span))
    return float(points[typed.is_sloping(problem, points, points).argmax(), 0])


def _span(settings: HillSettings) -> tuple[float, float]:
    """The range, widened if need be to take in the start."""
    assert settings.range
    assert settings.start
    (low, high), (start,) = settings.range, settings.start
    room = 0.1 * (max(high, start) - min(low, start))
    return (start - room if start < low else low), (start + room if start > high else high)


@np.errstate(all="ignore")
def _descend(settings: HillSettings, chosen: Array) -> tuple[list[Run], list[Track]]:
    problem, (low, high) = settings.problem, _span(settings)
    runs = sweep(problem, settings.start or (), chosen, settings.steps, record=True)
    across = np.array([-1, 1]) * (high - low) / 9

    def track(run: Run) -> Track:
        w, loss = run.params, run.losses[:, None]
        slope, after = run.details["gradient"], run.details["after"]
        length, landing = np.abs(run.details["move"]), problem.loss(after)[:, None]
        change = np.nan_to_num(np.diff(length, axis=0, prepend=np.nan) / length)
        channels = {"w": w, "loss": loss, "slope": slope, "way": -slope, "after": after, "length": length}
        channels |= {"rate": np.array([run.rate]), "change": np.where(np.abs(change) < 1e-9, 0, change)}
        channels |= {"tangent_x": w + across, "tangent_y": loss + slope * across}
        channels |= {"step_x": np.hstack([w, after]), "step_y": np.hstack([loss, loss])}
        channels |= {"drop_x": np.hstack([after, after]), "drop_y": np.hstack([loss, landing])}
        return Track.of(run, channels)

    return runs, [track(run) for run in runs]


@cached
def _ladder(settings: HillSettings) -> Ladder:
    suggested = _suggested(settings.problem, settings.start)._replace(good=settings.suggest()[0])
    rungs = slider_rates(suggested, settings.problem.stability_limit)
    return Ladder(_descend(settings, rungs)[1])


@cached
def _scenery(settings: HillSettings) -> Scenery:
    problem, (low, high) = settings.problem, _span(settings)
    (name,) = problem.variables
    x = np.linspace(low, high, 601)
    y = problem.loss(x[:, None])
    height = figures.framing("loss", y, float(problem.loss(settings.start or ())))
    depth = height.high - height.low
    y = np.where(np.isfinite(y), y, np.nan).clip(height.low - depth, height.high + depth)
    y[1:][np.abs(np.diff(y)) > 1.5 * depth] = np.nan  # a pole is not a wall
    ground = figures.area(
        np.r_[low, x, high], np.nan_to_num(np.r_[np.nan, y, np.nan], nan=height.low), "ground-wash"
    )
    stills = {
        "hill": figures.flat(
            Axis(name, low, high), height, [ground, figures.line(x, y, "ground-100", width=3)]
        ),
        "loss": figures.flat(Axis.clock(settings.steps), height, []),
    }

    minima = minima_within(problem, [(low, high)])
    ball = Mark("trail", ("w", "loss"), label=f"off the chart: {name} = {{w}}")
    marks = [
        Mark(
            "star", (minima[:, 0], problem.loss(minima)), colour="best", label="minimum", when={"fog": "off"}
        ),
        replace(ball, kind="fog", colour="fog", when={"fog": "on"}),
        Mark("line", ("tangent_x", "tangent_y"), colour="slope", hold=True),
        Mark("dashes", ("drop_x", "drop_y"), colour="muted", hold=True, when={"fog": "off"}),
        ball,
        Mark("arrow", ("step_x", "step_y"), colour="ink", label="step", hold=True),
    ]
    panels = [
        Panel("The curve and the ball", "hill", marks, main=True, click="start"),
        Panel("Loss curve", "loss", [Mark("curve", ("step", "loss"), label="{loss}")]),
    ]
    story = Board(
        "This step",
        head=["1. Start", "2. Feel the slope", "3. Step against it", "4. Repeat"],
        rows=[
            [
                f"{name} = {{w}}",
                "slope = {slope}",
                f"{name} = {{w}} − {{rate}} × {{(slope)}} = {{after}}",
                "length {length}",
            ],
            [
                "loss {loss}",
                f"{{way?positive, so {name} goes down|zero, so {name} stays put|negative, so {name} goes up}}",
                f"new {name} = {name} − rate × slope",
                "{change?shorter, as the slope is gentler|rate × the size of the slope|longer, as the slope is steeper}",
            ],
        ],
        widths=[16, 22, 40, 22],
        large=True,
    )
    fog = Switch("fog", "Fog", {"off": "Off", "on": "On"})
    return Scenery(
        stills, [Card([0], panels, [story])], [fog], working=["way", "after", "length", "step_x", "drop_x"]
    )
