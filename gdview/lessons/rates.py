"""Small, good and too-large learning rates, side by side."""

import math
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gdcore import Run, descend, sweep
from gdcore.analysis.rates import Suggestion
from gdcore.arrays import Array
from gdcore.numerals import counted, exact, upper_bound
from gdcore.problems.quadratic import TOLERANCE
from gdcore.recording import thinned
from gdview.lessons import forks
from gdview.lessons.forks import EarlierRates, ForkingSettings
from gdview.lessons.line_fit import CAPTION, FitSwitches, Line
from gdview.scene import figures, panels
from gdview.scene.records import LETTERS, Axis, Card, Ladder, Lesson, Mark, Panel, Scenery, Still, Track
from gdview.scene.tracks import MOST_FRAMES, ladder, ladder_key, tracks_of
from gdview.settings.cache import cached
from gdview.settings.fields import Steps

#: The slider's runs have every step up to here. Python replaces the one that is chosen, but an offline page plays it.
PREVIEWED, PLAYED_OFFLINE = 30, 100


class RateSettings(ForkingSettings):
    line: Line
    steps: Steps = 100
    switches: FitSwitches

    def suggest(self) -> Suggestion:
        return self.line.suggestion(self.steps)

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        return self.line.implied(super().implied(changes))


class Outlook(NamedTuple):
    """What the curvature says before any step is taken."""

    best: float
    fewest: float  # the steps that the best rate needs
    lowest: float  # the least rate on the map
    never: float  # the height on the map at which rates that never arrive are shown


def compare_rates(settings: RateSettings) -> Lesson:
    line, steps = settings.line, settings.steps
    keep = thinned(steps, MOST_FRAMES)
    runs = sweep(line.fit().problem, line.start_point(), settings.chosen_rates, steps, keep=keep)
    tracks = tracks_of(runs, line.picture().channels, partial(_on_the_map, _outlook(line, steps)))
    tracks, histories = [replace(track, earlier="") for track in tracks], []
    for index, rate in enumerate(settings.chosen_rates):
        if earlier := settings.earlier_rates(index):
            runs[index], tracks[index] = _forked(line, steps, rate, earlier)
            histories.append(earlier)
    ladders = (partial(_ladder, line, steps, early, *histories) for early in (PREVIEWED, PLAYED_OFFLINE))
    return Lesson(_scenery(line, steps), tracks, runs, steps, *ladders)


@cached
def _forked(line: Line, steps: int, rate: float, earlier: EarlierRates) -> tuple[Run, Track]:
    picture, keep = line.picture(), forks.frames(steps, earlier)
    run = descend(line.fit().problem, picture.start, rate, steps, keep=keep, earlier_rates=earlier)
    (track,) = tracks_of([run], picture.channels, forks.OldPath(picture.surface))
    return run, replace(track, earlier=forks.words(earlier), ladder=_key(line, steps, earlier))


def _key(line: Line, steps: int, earlier: EarlierRates) -> str:
    return ladder_key(*line.flat().values(), steps, earlier)


def out_of_reach(settings: RateSettings) -> str | None:
    """A sentence saying that no rate can arrive in the steps given, if that is so."""
    fewest = _outlook(settings.line, settings.steps).fewest
    if fewest <= settings.steps:
        return None
    given, needed = counted(settings.steps, "step"), counted(fewest, "step")
    return f"No rate can converge in {given}: this valley is so narrow that the best needs {needed}."


def _on_the_map(outlook: Outlook, run: Run) -> dict[str, Array]:
    needed = max(run.verdict.facts.steps_needed or 0, 1)
    return {
        "rate": np.array([run.rate]),
        "needed": np.array([outlook.never if math.isinf(needed) else needed]),
    }


@cached
def _outlook(line: Line, steps: int) -> Outlook:
    fit, start = line.fit(), line.start_point()
    best, lowest = (
        fit.best_rate(start),
        min(line.suggestion(steps).small / 5, fit.problem.stability_limit / 1000),
    )
    slowest, fewest = fit.problem.quadratic.steps_needed(start, [lowest, best]).tolist()
    return Outlook(best, fewest, lowest, never=30 * max(slowest, steps))


@cached
def _ladder(line: Line, steps: int, early: int, *histories: EarlierRates) -> Ladder:
    """A run whose rate was changed on the way has a ladder of its own, for the rate since then."""
    picture = line.picture()
    rungs = partial(
        ladder, picture.fit.problem, picture.start, steps, of_params=picture.channels, early=early
    )
    old = forks.OldPath(picture.surface)
    own = {_key(line, steps, earlier): [rungs(of_run=old, earlier_rates=earlier)] for earlier in histories}
    return replace(rungs(of_run=partial(_on_the_map, _outlook(line, steps))), own=own)


@cached
def _scenery(line: Line, steps: int) -> Scenery:
    picture = line.picture()
    cards = [
        Card([i], [forks.marked(panel, [i]) for panel in picture.surface.panels([i], CAPTION)])
        for i in range(3)
    ]
    chosen = [Mark("dots", ("rate", "needed"), i, label=f"{LETTERS[i]}: {{rate}}") for i in range(3)]
    return Scenery(
        picture.stills(Axis.clock(steps)) | {"map": _map(line, steps)},
        cards,
        [panels.VIEW, panels.AXIS],
        below=[Panel("Steps to converge, for every rate", "map", chosen)],
        shared=[picture.data_panel(0, 1, 2), *panels.loss_panels(range(3), ghosts=[forks.OLD])],
        caption=f"The loss is {'half ' * line.half}the mean of a line’s squared errors, and ★ is its minimum. Each step moves w and b "
        "against the gradient, which points uphill. The learning rate sets how far: too little and the ball "
        "creeps, too much and it overshoots.",
    )


def _map(line: Line, steps: int) -> Still:
    bowl, start, outlook = line.fit().problem.quadratic, line.start_point(), _outlook(line, steps)
    limit, best, never = bowl.stability_limit, outlook.best, outlook.never
    x = Axis("learning rate", outlook.lowest, 4 * limit, log=True)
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
