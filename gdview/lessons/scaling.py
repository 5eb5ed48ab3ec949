"""The same data raw, centred and standardised: a valley turning into a bowl."""

from dataclasses import replace
from typing import Any, Literal, get_args

import numpy as np
from pydantic import Field

from gdcore import Run, descend
from gdcore.data.datasets import Scaling
from gdcore.numerals import brief, counted, equation, exact, upper_bound
from gdcore.recording import thinned
from gdview import panels
from gdview.fitting import DataSettings, Fit
from gdview.scene import Axis, Board, Card, Lesson, Scene, Scenery, Still, Track
from gdview.settings import Steps, cached

PRESETS = {
    "One rate for all": "shared=true&steps=2000",
    "At right angles": "data=houses&view=contours&rates=0.25,0.4,0.2&steps=30",
    "Years as x": "data=years",
}
SCALINGS: tuple[Scaling, ...] = get_args(Scaling)
ALONG_THE_VALLEYS = 1.3  # radians: with x unscaled, the flat direction is nearly the intercept's
START = np.zeros(2)  # the same line in all three: y = 0


class ScalingSettings(DataSettings):
    switches = ("view", "axis")

    steps: Steps = 100
    shared: bool = Field(False, title="Rates")
    equal: bool = Field(True, title="Equal axis scales")
    view: Literal["3d", "contours"] = "3d"
    axis: Literal["linear", "log"] = "linear"

    def fits(self) -> list[Fit]:
        return [self.scaled_fit(scaling) for scaling in SCALINGS]

    def suggest(self) -> list[float]:
        best = [_best(fit) for fit in self.fits()]
        return [min(best)] * len(best) if self.shared else best

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        typed = [value for key, value in changes.items() if key.startswith("rates.")]
        if "shared" in changes:
            return {"rates": ()} | changes
        return changes | {"rates": typed * len(SCALINGS)} if self.shared and typed else changes


def compare_scalings(settings: ScalingSettings) -> Lesson:
    fits, keep = settings.fits(), thinned(settings.steps, panels.MOST_FRAMES)
    runs = [
        descend(fit.problem, START, rate, settings.steps, keep=keep)
        for fit, rate in zip(fits, settings.chosen_rates, strict=True)
    ]
    tracks = [
        Track.of(run, panels.fit_channels(fit, run.params), fit.scaling.capitalize())
        for fit, run in zip(fits, runs, strict=True)
    ]
    return Lesson(Scene(_scenery(settings.for_scenery().without("shared")), tracks, settings.steps), runs)


def facts(settings: ScalingSettings, runs: list[Run]) -> list[list[str]]:
    """A row for each fact, with a column for each scaling."""
    columns = []
    for fit, run in zip(settings.fits(), runs, strict=True):
        bowl, best = fit.problem.quadratic, _best(fit)
        at_best, here = bowl.steps_needed(START, [best, run.rate]).tolist()
        columns.append(
            {
                "Condition number": brief(bowl.condition_number, 4),
                "Stability limit": upper_bound(bowl.stability_limit, digits=5),
                "Best rate": exact(best),
                "Needed at the best rate": counted(at_best, "step"),
                "Needed at the rate in use": "never arrives" if np.isinf(here) else counted(here, "step"),
                "Best line, in its own units": equation(*fit.problem.minimum, digits=7),
                "Best line, in original units": equation(
                    *fit.data.in_original_units(fit.problem.minimum), digits=7
                ),
                "Lowest loss": brief(fit.problem.least_loss, 7),
            }
        )
    return [[fact, *(column[fact] for column in columns)] for fact in columns[0]]


def _best(fit: Fit) -> float:
    return fit.best_rate(START)


@cached
def _scenery(settings: ScalingSettings) -> Scenery:
    stills: dict[str, Still] = {}
    cards = []
    for track, fit in enumerate(settings.fits()):
        own = panels.fit_stills(fit, START, Axis.clock(settings.steps), equal_scales=settings.equal)
        own["surface"] = replace(own["surface"], azimuth=ALONG_THE_VALLEYS)
        # All three start from the same loss and end at the same one, so they share the loss axes.
        keys = {key: key if key in {"loss", "excess"} else f"{key} {fit.scaling}" for key in own}
        stills |= {keys[key]: still for key, still in own.items()}
        shown = [
            replace(panel, still=keys[panel.still]) for panel in panels.fit_panels(fit, track, click=None)
        ]
        bowl = fit.problem.quadratic
        shape = [
            f"condition number {brief(bowl.condition_number)}",
            f"stability limit {upper_bound(bowl.stability_limit, digits=4)}",
        ]
        cards.append(
            Card(
                [track], shown, [Board(f"Shape, {fit.scaling}", [shape], [52, 48], track=track, answer=True)]
            )
        )
    return Scenery(stills, cards, [panels.VIEW, panels.AXIS])
