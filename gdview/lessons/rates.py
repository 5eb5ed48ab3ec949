"""Small, good and too-large learning rates, side by side."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from gdcore import Run, suggest, sweep
from gdcore.analysis.rates import Suggestion, slider_rates
from gdcore.arrays import Array
from gdcore.numerals import counted, exact, upper_bound
from gdcore.problems.quadratic import TOLERANCE, Quadratic
from gdcore.recording import thinned
from gdview import figures, panels
from gdview.fitting import FitSettings
from gdview.scene import LETTERS, Axis, Card, Ladder, Lesson, Mark, Panel, Scene, Scenery, Still, Track
from gdview.settings import cached


class RateSettings(FitSettings):
    def suggest(self) -> Suggestion:
        return _outlook(self.for_scenery()).suggestion


@dataclass(frozen=True)
class Outlook:
    """What the curvature says before any step is taken."""

    suggestion: Suggestion
    best: float
    fewest: float  # the steps that the best rate needs
    never: float  # the height on the map at which rates that never arrive are shown
    nbytes: int = 2000


def compare_rates(settings: RateSettings) -> Lesson:
    runs, tracks = _descend(settings, np.array(settings.chosen_rates), panels.MOST_FRAMES)
    common = settings.for_scenery()
    return Lesson(Scene(_scenery(common), tracks, settings.steps, partial(_ladder, common)), runs)


def out_of_reach(settings: RateSettings) -> str | None:
    """A sentence saying that no rate can arrive in the steps given, if that is so."""
    fewest = _outlook(settings.for_scenery()).fewest
    if fewest <= settings.steps:
        return None
    given, needed = counted(settings.steps, "step"), counted(fewest, "step")
    return f"No rate can converge in {given}: this valley is so narrow that the best needs {needed}."


def _descend(settings: RateSettings, chosen: Array, frames: int) -> tuple[list[Run], list[Track]]:
    fit, steps, never = settings.fit(), settings.steps, _outlook(settings.for_scenery()).never
    runs = sweep(fit.problem, settings.start_point(), chosen, steps, keep=thinned(steps, frames))
    needed = fit.problem.quadratic.steps_needed(settings.start_point(), chosen).clip(1)
    needed[np.isinf(needed)] = never
    return runs, [
        Track.of(run, channels | {"rate": chosen[i, None], "needed": needed[i, None]})
        for i, (run, channels) in enumerate(zip(runs, panels.each_fit_channels(fit, runs), strict=True))
    ]


@cached
def _outlook(settings: RateSettings) -> Outlook:
    problem, start = settings.fit().problem, settings.start_point()
    suggestion, best = suggest(problem, start, settings.steps), settings.fit().best_rate(start)
    slowest, fewest = problem.quadratic.steps_needed(start, [suggestion.small / 5, best]).tolist()
    return Outlook(suggestion, best, fewest, never=30 * max(slowest, settings.steps))


@cached
def _ladder(settings: RateSettings) -> Ladder:
    rungs = slider_rates(settings.suggest(), settings.fit().problem.stability_limit)
    return Ladder(_descend(settings, rungs, panels.MOST_LADDER_FRAMES)[1])


@cached
def _scenery(settings: RateSettings) -> Scenery:
    fit, start = settings.fit(), settings.start_point()
    stills = panels.fit_stills(fit, start, Axis.clock(settings.steps))
    stills["map"] = _map(fit.problem.quadratic, start, settings.steps, _outlook(settings))
    chosen = [Mark("dots", ("rate", "needed"), i, label=f"{LETTERS[i]}: {{rate}}") for i in range(3)]
    return Scenery(
        stills,
        [Card([track], panels.fit_panels(fit, track)) for track in range(3)],
        [panels.VIEW, panels.AXIS],
        below=[Panel("Steps to converge, for every rate", "map", chosen)],
    )


def _map(bowl: Quadratic, start: Array, steps: int, outlook: Outlook) -> Still:
    limit, best, never = bowl.stability_limit, outlook.best, outlook.never
    x = Axis("learning rate", min(outlook.suggestion.small / 5, limit / 200), 4 * limit, log=True)
    fewest = max(outlook.fewest, 1)
    title = f"steps to arrive within {TOLERANCE:.1%} of the minimum"
    lowest = min(fewest, steps)
    room = (never / lowest) ** 0.15  # for labels
    y = Axis(title, lowest / room, never * room, log=True)
    # The curve has a spike at each end of a step's range, so sample closely around both.
    near = np.geomspace(1e-9, 0.5, 120)
    tried = np.concatenate(
        [np.geomspace(x.low, limit, 200), np.outer([best, limit], 1 - near).flat, best * (1 + near)]
    )
    tried = np.unique(np.append(tried[tried < limit], best))
    needed = bowl.steps_needed(start, tried).clip(1, 10 * y.high)
    log = math.log10
    return figures.flat(
        x,
        y,
        [
            figures.area([limit, x.high, x.high, limit], [y.low, y.low, y.high, y.high], "danger-wash"),
            figures.line([limit, limit], [y.low, y.high], "danger"),
            figures.line([x.low, limit], [steps, steps], "muted", dash="dot"),
            figures.line(tried, needed, "ink", width=2),
            figures.line([best, best], [y.low, fewest], "best", width=2),
        ],
        notes=[
            figures.note(f"{counted(steps, 'step')} given", log(x.low), log(steps), "left top"),
            figures.note(
                f"best rate {exact(best)}: {counted(outlook.fewest, 'step')} ",
                *(log(best), log(y.low), "right bottom", "best"),
            ),
            figures.note(
                f"stability limit {upper_bound(limit, best)} ", log(limit), log(y.high), "right top", "danger"
            ),
            figures.note(" never", log(limit), log(y.high), "left top", "danger"),
        ],
    )
