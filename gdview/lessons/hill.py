"""A ball on a curve, one step at a time."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from gdcore import Formula, Run, descend, suggest
from gdcore.analysis.basins import minima_within
from gdcore.arrays import Array
from gdcore.data.landscapes import CURVES
from gdcore.numerals import rounded
from gdview.lessons import formulas
from gdview.scene import curve, figures
from gdview.scene.records import Axis, Board, Card, Ladder, Lesson, Mark, Panel, Scenery, Switch
from gdview.scene.tracks import ladder, tracks_of
from gdview.settings.cache import cached
from gdview.settings.fields import Listed, Number, Span, one_of, within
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


class Fog(Record):
    fog: Literal["off", "on"] = "off"


class HillSettings(Settings):
    hill: Hill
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
        return (self.hill.rate(),)


def roll(settings: HillSettings) -> Lesson:
    hill, steps = settings.hill, settings.steps
    runs = [descend(hill.problem, hill.start or (), settings.chosen_rates[0], steps, record=True)]
    tracks = tracks_of(runs, of_run=partial(_channels, hill))
    return Lesson(_scenery(hill, steps), tracks, runs, steps, partial(_slider, hill, steps))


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
    channels |= {"rate": np.array([run.rate]), "change": np.where(np.abs(change) < 1e-9, 0, change)}
    # Enough digits to see two of them change, however short the step is beside x.
    channels["digits"] = np.nan_to_num(np.ceil(np.log10(np.abs(x) / length)) + 2, nan=4, posinf=4).clip(4, 15)
    channels |= {"tangent_x": x + across, "tangent_y": loss + gradient * across}
    channels |= {"step_x": np.hstack([x, after]), "step_y": np.hstack([loss, loss])}
    return channels | {"drop_x": np.hstack([after, after]), "drop_y": np.hstack([loss, landing])}


@cached
def _slider(hill: Hill, steps: int) -> Ladder:
    return ladder(
        hill.problem, hill.start or (), steps, of_run=partial(_channels, hill), early=MOST_STEPS, record=True
    )


@cached
def _scenery(hill: Hill, steps: int) -> Scenery:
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
        ball,
        Mark("arrow", ("step_x", "step_y"), colour="ink", label="step", hold=True),
    ]
    panels = [
        Panel("The curve and the ball", "hill", marks, main=True, click="start"),
        Panel("Loss curve", "loss", [Mark("curve", ("step", "loss"), label="{loss}")]),
    ]
    story = Board(
        "This step",
        head=["1. Start", "2. Feel the gradient", "3. Step against it", "4. Repeat"],
        rows=[
            [
                f"{name} = {{x}}",
                "gradient = {gradient}",
                f"{name} = {{x:digits}} − {{rate}} × {{(gradient)}} = {{after:digits}}",
                "length {length}",
            ],
            [
                "loss {loss}",
                f"{{way?positive, so {name} goes down|zero, so {name} stays put|negative, so {name} goes up}}",
                f"new {name} = {name} − rate × gradient",
                "{change?shorter: it is flatter|rate × gradient|longer: it is steeper}",
            ],
        ],
        widths=[14, 22, 45, 19],
        large=True,
    )
    fog = Switch("fog", "Fog", {"off": "Off", "on": "On"})
    return Scenery(
        stills,
        [Card([0], panels, [story])],
        [fog],
        working=["way", "after", "length", "step_x", "drop_x"],
        caption=f"The curve is the loss for each {name}. The straight line through the ball shows the gradient: how "
        "steep the ground is there. Press › to take the step that the arrow shows.",
        paused="at first",
    )
