"""The first five minutes: from five houses and a line to a learning rate, one idea at a time."""

from dataclasses import replace
from functools import cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from gdcore import Run, descend
from gdcore.arrays import Array
from gdcore.data.datasets import Dataset
from gdview.lessons.line_fit import Fit, FitSwitches, Picture
from gdview.scene import figures, panels
from gdview.scene.records import Axis, Board, Card, Dials, Ladder, Lesson, Mark, Panel, Scenery, Still, Track
from gdview.scene.tracks import ladder, tracks_of
from gdview.settings.cache import cached
from gdview.settings.fields import Listed, Number, within
from gdview.settings.records import Settings

#: Made up, and small enough to check by hand. x is centred, which keeps the bowl nearly round.
HOUSES = Dataset(
    np.arange(-2.0, 3)[:, None],
    np.array([2.0, 2, 4, 4, 6]),
    ("x: rooms, more or fewer than a typical house",),
    "y: price, in $100,000 (made up)",
)
FIT = Fit(HOUSES, "raw", half=False)
START, RATE, HIGH_RATE, STEPS = (-0.5, 5.0), 0.1, 0.52, 40
LINE, SQUARES, PARABOLA, BOWL, ONE_STEP, REPEAT, PREDICT = range(1, 8)

SLOPES, INTERCEPTS = np.arange(-10, 31) / 10, np.arange(14, 59) / 10  # that can be chosen by hand
ENDS, GRIPS = np.array([-2.6, 2.6]), np.array([-1.5, 1.5])  # the x of the line's ends, and of its handles
FACING = -1.05  # radians: from here w grows to the right, as it does under the parabola
ARROW = 0.09  # the gradient's arrow is the gradient times this


class StartSettings(Settings):
    part: Annotated[int, within(LINE, PREDICT, "The part")] = LINE
    start: Annotated[tuple[Number, Number], Listed] = Field(START, description="a slope and an intercept")
    guess: Literal["sooner", "never"] | None = Field(None, description="sooner or never")
    switches: FitSwitches

    def suggest(self) -> tuple[float]:
        return (HIGH_RATE if self.part == PREDICT else RATE,)

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        if "part" in changes:  # each begins with the same poor line, so that there is something to do
            return {"start": START, "rates": (), "guess": None} | changes
        if "start" in changes and len(changes["start"]) == 1:  # the slope alone
            return {"start": [*changes["start"], self.start[1]]}
        return changes


def tell(settings: StartSettings) -> Lesson:
    part, start = settings.part, settings.start
    steps = STEPS if part > ONE_STEP else 1
    runs = [descend(FIT.problem, start, settings.chosen_rates[0], steps)]
    tracks = tracks_of(runs, _channels, _first_step)
    if part < PREDICT or not settings.guess:  # no verdict before the words for it have been met
        tracks = [replace(tracks[0], heading="", reason="", status="")]
    # The parabola is a cut through the bowl, and so depends on the intercept.
    scenery = _scenery(part, start[1] if part == PARABOLA else 0, guessed=bool(settings.guess))
    return Lesson(scenery, tracks, runs, steps, lambda: _controls(part, start, guessed=bool(settings.guess)))


@cache
def _picture() -> Picture:
    return Picture(FIT, np.array(START))


def _channels(params: Array) -> dict[str, Array]:
    errors = FIT.problem.predict(params, HOUSES.x[:, 0]) - HOUSES.y
    return {
        **_picture().surface.channels(params),
        "line": FIT.problem.predict(params, ENDS),
        "grips": FIT.problem.predict(params, GRIPS),
        **{f"square{house}": error**2 for house, error in enumerate(errors.T)},
    }


def _first_step(run: Run) -> dict[str, Array]:
    """Its numbers, and arrows along the surface for the gradient and for the step."""
    before, after = run.params[:1], run.params[:1] - run.rate * run.problem.gradient(run.params[:1])
    gradient, channels = run.problem.gradient(before), {"rate": np.array([run.rate])}
    for i, name in enumerate("wb"):
        channels |= {
            f"old_{name}": before[:, i],
            f"gradient_{name}": gradient[:, i],
            f"new_{name}": after[:, i],
        }
    for name, tip in (("up", before + ARROW * gradient), ("down", after)):
        ends = np.stack([before, tip], axis=1)
        channels |= {
            f"{name}_x": ends[..., 0],
            f"{name}_y": ends[..., 1],
            f"{name}_z": run.problem.loss(ends),
        }
    return channels


@cached
def _controls(part: int, start: tuple[float, float], *, guessed: bool) -> Ladder:
    if part == PREDICT and guessed:
        return ladder(FIT.problem, start, STEPS, of_params=_channels)
    if part > BOWL:
        return Ladder([])
    values = {"x": SLOPES} if part == PARABOLA else {"x": SLOPES, "y": INTERCEPTS}
    pairs = np.stack(np.meshgrid(SLOPES, values.get("y", start[1]), indexing="ij"), axis=-1).reshape(-1, 2)
    grid = Track("", "", "", "", {"step": np.zeros(1), **_channels(pairs)})
    return Ladder([], Dials("Move the line", "start", values, ["w", "b"][: len(values)], grid))


def _houses(part: int) -> Panel:
    line, to = Mark("line", (ENDS, "line"), label="off the chart", hold=True), (ENDS, "line")
    errors = [Mark(kind, FIT.points, to=to, hold=True) for kind in ("squares", "stems")]
    grips = Mark("grips", (GRIPS, "grips"), drag=True, label="drag me" if part == LINE else "")
    marks = [*(errors if part > LINE else []), line, *([grips] if part <= BOWL else [])]
    return Panel("The houses and the line", "houses", marks, main=True, result="w {x}, b {y}")


def _parabola(intercept: float) -> tuple[Still, Panel]:
    losses = FIT.problem.loss(np.column_stack([SLOPES, np.full_like(SLOPES, intercept)]))
    axes = figures.padded("slope w", SLOPES), figures.padded("loss", [0, losses.max()])
    marks = [Mark("trace", (SLOPES, losses), to=("x", "loss")), Mark("trail", ("x", "loss"), drag=True)]
    still = figures.flat(*axes, [figures.line(SLOPES, losses, "data", dash="dot")])
    return still, Panel("The loss for each slope", "parabola", marks, main=True, result="w {x}, loss {loss}")


def _bowl(part: int) -> list[Panel]:
    def marks(at: str) -> list[Mark]:
        star, trail = _picture().surface.marks([0], solid=len(at) == 3, star="minimum" * (part == BOWL))
        arrows = [
            Mark("arrow", [f"up_{axis}" for axis in at], colour="ink", label="gradient", hold=True),
            Mark("arrow", [f"down_{axis}" for axis in at], label="step", hold=True),
        ]
        return [star, *(arrows if part == ONE_STEP else []), replace(trail, drag=part == BOWL)]

    solid, flat = _picture().surface.panels([0], "", click=None)  # the contours are for browsers without 3D
    return [replace(solid, marks=marks("xyz")), replace(flat, marks=marks("xy"))]


def _board(part: int) -> Board:
    rows = [["y = {x:3} x + {(y):3}", "slope w = {x:3}", "intercept b = {y:3}", "loss = {loss:3}"]]
    if part == LINE:
        rows = [rows[0][:3]]
    if part == SQUARES:
        rows = [[f"loss = ({' + '.join(f'{{square{house}}}' for house in range(5))}) / 5 = {{loss}}"]]
    if part == ONE_STEP:
        update = "new {0} = {{old_{0}}} − {{rate}} × {{(gradient_{0})}} = {{new_{0}}}"
        rows = [[f"gradient for {name} = {{gradient_{name}}}", update.format(name)] for name in "wb"]
    return Board("The numbers now", rows, [100 // len(rows[0])] * len(rows[0]), large=True)


@cached
def _scenery(part: int, intercept: float, *, guessed: bool) -> Scenery:
    picture, shown = _picture(), [_houses(part)]
    stills = picture.surface.stills(picture.start, Axis.clock(STEPS))
    stills["surface"] = replace(stills["surface"], azimuth=FACING)
    houses = figures.points(*FIT.points) | {"marker": {"color": "ink", "size": 11}}
    stills["houses"] = figures.flat(Axis(FIT.x_title, *ENDS), Axis(HOUSES.y_name, -0.2, 7.4), [houses])
    if part == PARABOLA:
        stills["parabola"], curve = _parabola(intercept)
        shown.append(curve)
    shown += _bowl(part) if part >= BOWL else []
    shown += panels.loss_panels([0]) if part >= REPEAT else []
    is_running = part in {ONE_STEP, REPEAT} or guessed
    return Scenery(
        stills,
        [Card([0] if guessed else [], shown, [_board(part)])],
        clock="step" if is_running else "",
        paused="never" if guessed else "always",
    )
