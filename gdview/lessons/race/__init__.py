"""Optimizers racing from one start."""

import numpy as np

from gdcore import InputError, Run, descend, tune
from gdcore.arrays import Array
from gdcore.numerals import brief
from gdcore.optimizers import Momentum, Optimizer, Plain
from gdcore.recording import thinned
from gdview.lessons.race import inside
from gdview.lessons.race.scenery import scenery
from gdview.lessons.race.settings import Landscape, RaceSettings, Rules, names
from gdview.scene.records import LETTERS, Lesson, Track
from gdview.scene.tracks import MOST_FRAMES, tracks_of
from gdview.settings.cache import cached


def race(settings: RaceSettings) -> Lesson:
    _afford(settings, runs=1)
    entries = zip(LETTERS, names(settings.racers), settings.racers, settings.chosen_rates, strict=False)
    each = [
        _descend(settings.where, settings.rules, name, racer, rate, opened=settings.switches.inside == letter)
        for letter, name, racer, rate in entries
    ]
    runs, tracks = zip(*each, strict=True)
    return Lesson(scenery(settings), tracks, runs, settings.rules.steps)


@cached
def _descend(
    where: Landscape, rules: Rules, name: str, racer: Optimizer, rate: float, *, opened: bool
) -> tuple[Run, Track]:
    """Each run is remembered by itself, so that changing one does not repeat the others."""
    surface, keep = where.surface(), thinned(rules.steps, MOST_FRAMES)
    run = descend(
        where.problem, where.start_point(), rate, optimizer=racer, keep=keep, record=opened, **dict(rules)
    )
    channels: dict[str, Array] = inside.channels(run, surface) if opened else {}
    if type(racer) in {Plain, Momentum}:  # which have a place on the map of rate against momentum
        channels |= {"rate": np.array([rate]), "beta": np.array([getattr(racer, "beta", 0.0)])}
    return run, tracks_of([run], surface.channels, lambda run: channels, name=name)[0]


def tuned(settings: RaceSettings) -> dict[str, object]:
    """Each racer's best rate for the same number of steps."""
    _afford(settings, runs=50)
    problem, start = settings.where.problem, settings.where.start_point()
    return {"rates": [tune(problem, start, racer, **dict(settings.rules)) for racer in settings.racers]}


def _afford(settings: RaceSettings, runs: int) -> None:
    if settings.rules.steps > (most := settings.affordable_steps(runs)):
        fewer = f"{most:,} steps at most, " if most > 0 else ""
        raise InputError(
            f"That is too much work with this formula. Ask for {fewer}fewer racers, or a shorter formula."
        )


def results(lesson: Lesson) -> list[list[str]]:
    """Racer, rate, step of arrival, final place and final loss: first to arrive first."""
    grain = [1e-6 * (axis.high - axis.low) for axis in lesson.scenery.stills["contours"].axes]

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
        for track, run in sorted(zip(lesson.tracks, lesson.runs, strict=True), key=standing)
    ]
