"""Optimizers racing from one start."""

from typing import Any

import numpy as np

from gdcore import Run, descend, tune
from gdcore.descent import thinned
from gdcore.numerals import brief
from gdcore.optimizers import Momentum, Plain
from gdview import panels
from gdview.lessons.race import inside
from gdview.lessons.race.scenery import scenery
from gdview.lessons.race.settings import RaceSettings
from gdview.scene import LETTERS, Lesson, Scene, Track


def race(settings: RaceSettings) -> Lesson:
    ground, keep = settings.ground(), thinned(settings.steps, panels.MOST_FRAMES)
    runs, tracks = [], []
    for i, (racer, rate) in enumerate(zip(settings.racers, settings.chosen_rates, strict=True)):
        opened = settings.inside == LETTERS[i]
        options: dict[str, Any] = {"optimizer": racer, "keep": keep, "record": opened, **settings.options()}
        run = descend(settings.problem, settings.start_point(), rate, settings.steps, **options)
        x, y = run.params.T
        channels = {"x": x, "y": y, "loss": run.losses, "height": run.losses + ground.lift}
        channels["excess"] = settings.excess(run.params)
        if type(racer) in {Plain, Momentum}:
            channels |= {"rate": np.array([rate]), "beta": np.array([getattr(racer, "beta", 0.0)])}
        runs.append(run)
        tracks.append(
            Track.of(run, channels | (inside.channels(run, ground) if opened else {}), settings.names()[i])
        )
    return Lesson(Scene(scenery(settings), tracks, settings.steps), runs)


def tuned(settings: RaceSettings) -> dict[str, object]:
    """Each racer's best rate for the same number of steps."""
    problem, start = settings.problem, settings.start_point()
    return {
        "rates": [
            tune(problem, start, racer, settings.steps, **settings.options()) for racer in settings.racers
        ]
    }


def results(lesson: Lesson) -> list[list[str]]:
    """Racer, rate, step of arrival, final place, final loss and verdict: first to arrive first."""

    def standing(entry: tuple[Track, Run]) -> tuple[float, float]:
        arrived = entry[1].verdict.arrived
        return np.inf if arrived is None else arrived, entry[1].losses[-1]

    return [
        [
            track.name,
            track.rate,
            "no" if run.verdict.arrived is None else f"step {run.verdict.arrived:,}",
            f"({'; '.join(brief(value, 4) for value in run.params[-1].tolist())})",
            brief(float(run.losses[-1]), 4),
            run.verdict.message,
        ]
        for track, run in sorted(zip(lesson.scene.tracks, lesson.runs, strict=True), key=standing)
    ]
