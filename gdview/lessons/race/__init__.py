"""Optimizers racing from one start."""

from typing import Any

import numpy as np

from gdcore import InputError, Run, descend, tune
from gdcore.numerals import brief
from gdcore.optimizers import Momentum, Optimizer, Plain
from gdcore.recording import thinned
from gdview import panels
from gdview.lessons.race import inside
from gdview.lessons.race.scenery import scenery
from gdview.lessons.race.settings import RaceSettings
from gdview.scene import LETTERS, Lane, Lesson, Scene, Track
from gdview.settings import cached


def race(settings: RaceSettings) -> Lesson:
    _afford(settings, runs=1)
    common = settings.for_scenery().without("racers")
    entries = zip(LETTERS, settings.names(), settings.racers, settings.chosen_rates, strict=False)
    lanes = [
        _lane(common, name, racer, rate, opened=settings.inside == letter)
        for letter, name, racer, rate in entries
    ]
    runs, tracks = zip(*lanes, strict=True)
    return Lesson(Scene(scenery(settings), tracks, settings.steps), runs)


@cached
def _lane(settings: RaceSettings, name: str, racer: Optimizer, rate: float, *, opened: bool) -> Lane:
    ground, keep = settings.ground(), thinned(settings.steps, panels.MOST_FRAMES)
    options: dict[str, Any] = {"optimizer": racer, "keep": keep, "record": opened, **settings.options()}
    run = descend(settings.problem, settings.start_point(), rate, settings.steps, **options)
    x, y = run.params.T
    channels = {"x": x, "y": y, "loss": run.losses, "height": run.losses + ground.lift}
    channels["excess"] = settings.excess(run.params)
    if type(racer) in {Plain, Momentum}:
        channels |= {"rate": np.array([rate]), "beta": np.array([getattr(racer, "beta", 0.0)])}
    return Lane(run, Track.of(run, channels | (inside.channels(run, ground) if opened else {}), name))


def tuned(settings: RaceSettings) -> dict[str, object]:
    """Each racer's best rate for the same number of steps."""
    _afford(settings, runs=50)
    problem, start = settings.problem, settings.start_point()
    return {
        "rates": [
            tune(problem, start, racer, settings.steps, **settings.options()) for racer in settings.racers
        ]
    }


def _afford(settings: RaceSettings, runs: int) -> None:
    if settings.steps > (most := settings.affordable_steps(runs)):
        fewer = f"{most:,} steps at most, " if most > 0 else ""
        raise InputError(
            f"That is too much work with this formula. Ask for {fewer}fewer racers, or a shorter formula."
        )


def results(lesson: Lesson) -> list[list[str]]:
    """Racer, rate, step of arrival, final place and final loss: first to arrive first."""
    grain = [1e-6 * (axis.high - axis.low) for axis in lesson.scene.scenery.stills["contours"].axes]

    def standing(entry: tuple[Track, Run]) -> tuple[float, float]:
        arrived = entry[1].verdict.arrived
        return np.inf if arrived is None else arrived, entry[1].losses[-1]

    return [
        [
            track.name,
            track.rate,
            "no" if run.verdict.arrived is None else f"step {run.verdict.arrived:,}",
            f"({', '.join(brief(value, 4) for value in np.where(abs(run.params[-1]) < grain, 0, run.params[-1]).tolist())})",
            brief(float(run.losses[-1]), 4),
        ]
        for track, run in sorted(zip(lesson.scene.tracks, lesson.runs, strict=True), key=standing)
    ]
