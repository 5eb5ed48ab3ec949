"""The same data raw, centred and standardised: a valley turning into a bowl."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

import numpy as np
from pydantic import Field

from gdcore import Run, descend
from gdcore.data.datasets import Scaling
from gdcore.numerals import brief, counted, equation, exact, upper_bound
from gdcore.recording import thinned
from gdview.lessons.line_fit import CAPTION, HALF, Fit, FitSwitches, LineData, Picture
from gdview.scene import panels
from gdview.scene.records import Axis, Board, Card, Lesson, Scenery, Still
from gdview.scene.tracks import MOST_FRAMES, tracks_of
from gdview.settings.cache import cached
from gdview.settings.fields import Steps
from gdview.settings.records import Record, Settings

PRESETS = {
    "One rate for all": "shared=true&steps=3000",
    "At right angles": "data=houses&view=contours&rates=0.25,0.4,0.2&steps=30",
    "Years as x": "data=years",
}
SCALINGS: tuple[Scaling, ...] = get_args(Scaling)
ALONG_THE_VALLEYS = 1.3  # radians: with x unscaled, the flat direction is nearly the intercept's
START = np.zeros(2)  # the same line in all three: y = 0


class Scalings(Record):
    source: LineData
    half: bool = HALF
    equal: bool = Field(True, title="Equal axis scales")

    def fits(self) -> list[Fit]:
        return [self.source.fit(scaling, self.half) for scaling in SCALINGS]

    @cached
    def best_rates(self) -> tuple[float, ...]:
        return tuple(fit.best_rate(START) for fit in self.fits())

    @cached
    def pictures(self) -> tuple[Picture, ...]:
        return tuple(Picture(fit, START, equal_scales=self.equal) for fit in self.fits())


class ScalingSettings(Settings):
    scalings: Scalings
    steps: Steps = 100
    shared: bool = Field(False, title="Rates")
    switches: FitSwitches

    def suggest(self) -> tuple[float, ...]:
        best = self.scalings.best_rates()
        return (min(best),) * len(best) if self.shared else best

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        typed = [value for key, value in changes.items() if key.startswith("rates.")]
        if "shared" in changes:
            return {"rates": ()} | changes
        return changes | {"rates": typed * len(SCALINGS)} if self.shared and typed else changes


def compare_scalings(settings: ScalingSettings) -> Lesson:
    steps, runs, tracks = settings.steps, [], []
    for picture, rate in zip(settings.scalings.pictures(), settings.chosen_rates, strict=True):
        runs.append(descend(picture.fit.problem, START, rate, steps, keep=thinned(steps, MOST_FRAMES)))
        tracks += tracks_of(runs[-1:], picture.channels, name=picture.fit.scaling.capitalize())
    return Lesson(_scenery(settings.scalings, steps), tracks, runs, steps)


def facts(scalings: Scalings, runs: Sequence[Run]) -> list[list[str]]:
    """A row for each fact, with a column for each scaling."""
    columns = []
    for fit, best, run in zip(scalings.fits(), scalings.best_rates(), runs, strict=True):
        bowl = fit.problem.quadratic
        at_best, here = bowl.steps_needed(START, [best, run.rate]).tolist()
        columns.append(
            {
                "Condition number": brief(bowl.condition_number, 4),
                "Stability limit": upper_bound(bowl.stability_limit, digits=5),
                "Best rate": exact(best),
                "Steps at the best rate": counted(at_best, "step"),
                "Steps at this rate": "never arrives" if np.isinf(here) else counted(here, "step"),
                "Best line, own units": equation(*fit.problem.minimum, digits=4),
                "Best line, original units": equation(
                    *fit.data.in_original_units(fit.problem.minimum), digits=4
                ),
                "Lowest loss": brief(fit.problem.least_loss, 7),
            }
        )
    return [[fact, *(column[fact] for column in columns)] for fact in columns[0]]


@cached
def _scenery(scalings: Scalings, steps: int) -> Scenery:
    stills: dict[str, Still] = {}
    cards = []
    for track, picture in enumerate(scalings.pictures()):
        scaling, bowl = picture.fit.scaling, picture.fit.problem.quadratic
        own = picture.stills(Axis.clock(steps))
        own["surface"] = replace(own["surface"], azimuth=ALONG_THE_VALLEYS)
        # All three start from the same loss and end at the same one, so they share the loss axes.
        keys = {key: key if key in {"loss", "excess"} else f"{key} {scaling}" for key in own}
        stills |= {keys[key]: still for key, still in own.items()}
        shown = [
            *picture.surface.panels([track], CAPTION, click=None),
            picture.data_panel(track),
        ]
        shown = [replace(panel, still=keys[panel.still]) for panel in shown]
        limit = upper_bound(bowl.stability_limit, digits=4)
        shape = [f"condition number {brief(bowl.condition_number)}", f"stability limit {limit}"]
        cards.append(
            Card(
                [track],
                shown,
                [Board(f"Shape, {scaling}", [[fact] for fact in shape], [100], track=track, answer=True)],
            )
        )
    caption = (
        "All three fit the same rows, and have the same best line. Only the units of x differ, and they set the "
        "shape of the loss. In a narrow valley the steep sides force a small rate, so the ball creeps along the floor."
    )
    return Scenery(
        stills, cards, [panels.VIEW, panels.AXIS], shared=panels.loss_panels(range(3)), caption=caption
    )
