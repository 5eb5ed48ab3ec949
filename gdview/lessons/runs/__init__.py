"""A lesson from any runs of any problems, with nothing chosen by hand."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gdcore import InputError, Problem, Run
from gdcore.arrays import Array
from gdcore.checking.diagnosis import CheckedRun
from gdcore.recording import thinned
from gdview.lessons.runs.fits import fit_of
from gdview.lessons.runs.ground import ground_of
from gdview.lessons.runs.traces import Traces
from gdview.scene import panels
from gdview.scene.records import LETTERS, Axis, Card, Lesson, Panel, Scenery, Still, Track
from gdview.scene.tracks import tracks_of

#: More runs than this are too narrow side by side, and share one picture instead.
SIDE_BY_SIDE = 3
#: Frames of a run. A notebook stores every one, so there are fewer where each holds many parameters.
FRAMES, FRAMES_OF_MANY, MANY = 301, 121, 10


def lesson_of(named: Sequence[tuple[str, Run]], y_name: str = "y") -> Lesson:
    """A run whose name is empty goes by its verdict."""
    names, runs = zip(*named, strict=True)
    problems = list(dict.fromkeys(run.problem for run in runs))
    if len(runs) > (len(LETTERS) if len(problems) == 1 else SIDE_BY_SIDE):
        raise InputError(
            f"A picture holds up to {len(LETTERS)} runs of one problem, or {SIDE_BY_SIDE} of different ones. "
            f"This has {len(runs):,}."
        )
    clock = Axis.clock(max(run.method.steps for run in runs))
    views = [
        View(problem, [run for run in runs if run.problem is problem], clock, y_name) for problem in problems
    ]
    view_of = [views[problems.index(run.problem)] for run in runs]
    tracks = [view.track(run, name) for view, run, name in zip(view_of, runs, names, strict=True)]

    everyone = range(len(runs))
    groups = [[track] for track in everyone] if len(runs) <= SIDE_BY_SIDE else [list(everyone)]
    if len(groups[0]) > 1:
        tracks = [replace(track, name=track.name or f"Rate {track.rate}") for track in tracks]
    # Fitted lines can share one picture of the data, if it is the same data.
    fit = views[0].fit if len(views) == 1 and views[0].fit and views[0].fit.is_line else None
    cards = []
    for group in groups:
        view = view_of[group[0]]
        cards.append(view.card(group, f" {views.index(view)}", with_fit=not fit, is_alone=len(runs) == 1))
    shared = [replace(fit.panel(everyone), still="data 0")] if fit else []

    stills = {f"{name} {i}": still for i, view in enumerate(views) for name, still in view.stills.items()}
    least = min(view.ground.least for view in views)
    excess = max(run.losses[0] for run in runs) - least
    lowest = "minimum" if all(view.ground.has_minimum for view in views) else "lowest seen"
    scenery = Scenery(
        stills | panels.loss_stills(clock, least, excess if excess > 0 else max(abs(least), 1), lowest),
        cards,
        [panels.VIEW, panels.AXIS] if any(problem.size > 1 for problem in problems) else [panels.AXIS],
        shared=[*shared, *panels.loss_panels(everyone)],
        caption=" ".join(dict.fromkeys(remark for view in views for remark in view.remarks if remark)),
    )
    return Lesson(scenery, tracks, runs, int(clock.high))


@np.errstate(all="ignore")
def beside_right(run: CheckedRun, name: str = "") -> list[tuple[str, Run]]:
    """Someone's loop and the right one, on the same problem and the same clock."""
    right = run.right
    losses = right.losses if right.problem is run.problem else run.problem.loss(right.params)
    twin = replace(right, problem=run.problem, steps=right.steps + run.right_from, losses=losses)
    return [(name or "Your loop", run), ("Right loop", twin)]


class View:
    """The pictures of one problem: its loss, its fit to any data, and its parameters if there are many."""

    @np.errstate(all="ignore")
    def __init__(self, problem: Problem, runs: Sequence[Run], clock: Axis, y_name: str) -> None:
        self.ground, self.fit = ground_of(problem, runs), fit_of(problem, runs[0].params[0], y_name)
        self.traces = Traces(problem, runs, clock) if problem.size > 2 else None
        self.frames = FRAMES_OF_MANY if problem.size > MANY else FRAMES
        if problem.size > 2:  # each frame's height on the slice takes a loss of its own
            self.frames = max(problem.affordable(self.frames * len(runs)) // len(runs), 8)

        self.stills: dict[str, Still] = dict(self.ground.stills)
        self.stills |= {"data": self.fit.still} if self.fit else {}
        self.stills |= {"traces": self.traces.still} if self.traces else {}
        self.remarks = [*self.ground.remarks, self.traces.remark if self.traces else ""]

    def track(self, run: Run, name: str) -> Track:
        frames = thinned(len(run.steps) - 1, self.frames)
        (track,) = tracks_of([run], partial(self._channels, run.losses[frames]), frames=frames, name=name)
        return replace(track, status="failed") if run.faults else track

    def card(self, tracks: list[int], suffix: str, *, with_fit: bool, is_alone: bool) -> Card:
        shown: list[Panel] = self.ground.panels(tracks)
        shown += [self.fit.panel(tracks)] if self.fit and with_fit else []
        shown += [replace(self.traces.panel(tracks), main=is_alone)] if self.traces else []
        return Card(tracks, [replace(panel, still=panel.still + suffix) for panel in shown])

    def _channels(self, losses: Array, params: Array) -> dict[str, Array]:
        channels = self.ground.channels(params, losses)
        channels |= self.fit.channels(params) if self.fit else {}
        return channels | (self.traces.channels(params) if self.traces else {})
