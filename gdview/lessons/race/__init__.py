"""Optimizers racing from one start."""

from dataclasses import replace
from functools import partial

import numpy as np

from gdcore import InputError, Run, descend
from gdcore.analysis.rates import best_pair
from gdcore.numerals import brief, counted, exact
from gdview.lessons import forks
from gdview.lessons.race import inside, sliders
from gdview.lessons.race.channels import channels
from gdview.lessons.race.scenery import scenery
from gdview.lessons.race.settings import Landscape, Racer, RaceSettings, Rules, names, options, request
from gdview.scene.records import LETTERS, Lesson, Track
from gdview.scene.tracks import tracks_of
from gdview.settings.cache import cached


def race(settings: RaceSettings) -> Lesson:
    _afford(settings, settings.affordable_steps(runs=1))
    entries = list(zip(_rules_for_each(settings), settings.entrants, strict=True))
    runs, tracks = zip(
        *(_entry(settings, track, rules) for track, (rules, _) in enumerate(entries)), strict=True
    )
    shown, ladders = scenery(settings, runs, tracks), partial(sliders.ladders, settings.where)
    end = int(shown.stills["loss"].axes[0].high)
    return Lesson(
        shown, tracks, runs, end, partial(ladders, entries[settings.selected]), partial(ladders, *entries)
    )


def _rules_for_each(settings: RaceSettings) -> list[Rules]:
    """By evaluations, the most expensive run sets the budget, and racers whose steps have a fixed cost use it all."""
    rules, racers = settings.rules, settings.entrants
    if rules.clock == "steps":
        return [rules] * len(racers)
    step_costs = [request(settings.where, rules, racer).evaluations(1, 0)[0] for racer in racers]
    budget = max(
        int(_entry(settings, track, rules)[1].channels["step"][-1]) if racer.search else cost * rules.steps
        for track, (racer, cost) in enumerate(zip(racers, step_costs, strict=True))
    )
    most = settings.affordable_steps(runs=1)
    return [
        rules if racer.search else rules.model_copy(update={"steps": min(budget // cost, most)})
        for racer, cost in zip(racers, step_costs, strict=True)
    ]


def _entry(settings: RaceSettings, track: int, rules: Rules) -> tuple[Run, Track]:
    racers, opened = settings.entrants, settings.switches.inside == LETTERS[track]
    return _descend(
        settings.where,
        rules,
        names(racers)[track],
        racers[track],
        settings.chosen_rates[track],
        opened=opened,
    )


@cached
def _descend(
    where: Landscape, rules: Rules, name: str, racer: Racer, rate: float, *, opened: bool
) -> tuple[Run, Track]:
    """Each run is remembered by itself, so that changing one does not repeat the others."""
    surface, keep = where.surface(), forks.frames(rules.steps, racer.earlier_rates)
    record = opened or bool(racer.search)
    run = descend(
        where.problem, where.start_point(), rate, keep=keep, record=record, **options(where, rules, racer)
    )
    own = channels(rules, forks.OldPath(surface), run) | (inside.channels(run, surface) if opened else {})
    (track,) = tracks_of([run], surface.channels, lambda run: own, name=name)
    if rules.clock == "evaluations" and run.verdict.arrived:
        cost = counted(sum(run.verdict.facts.evaluations), "evaluation")
        track = replace(track, reason=f"{track.reason.removesuffix('.')}, after {cost}.")
    beta = exact(getattr(racer.optimizer, name)) if (name := racer.optimizer.beta_name) else ""
    ladder, earlier = sliders.key(where, rules, racer), forks.words(run.method.earlier_rates)
    return run, replace(track, beta=beta, ladder=ladder, earlier=earlier)


def tuned(settings: RaceSettings) -> dict[str, object]:
    """Each racer's best rate for the same number of steps, and its best momentum if it has any."""
    sweeps = sum(10 if racer.has_momentum else 1 for racer in settings.racers) / len(settings.racers)
    _afford(settings, settings.affordable_steps(runs=50, passes=max(2, round(sweeps))))
    entries = zip(_rules_for_each(settings), settings.entrants, strict=True)
    pairs = [best_pair(request(settings.where, rules, racer)) for rules, racer in entries]
    rates, racers = zip(*pairs, strict=True)
    return {"rates": rates, "racers": racers}


def _afford(settings: RaceSettings, most: int) -> None:
    if settings.rules.steps > most:
        fewer = f"{most:,} steps at most, " if most > 0 else ""
        if settings.where.landscape == "typed":
            raise InputError(
                f"That is too much work with this formula. Ask for {fewer}fewer racers, or a shorter formula."
            )
        raise InputError(f"That is too much work with a line search. Ask for {fewer}or fewer searches.")


def results(lesson: Lesson) -> list[list[str]]:
    """Racer, rate, step of arrival, its cost, final place and final loss: first to arrive, on the clock, first."""
    grain = [1e-6 * (axis.high - axis.low) for axis in lesson.scenery.stills["contours"].axes]

    def standing(entry: tuple[Track, Run]) -> tuple[float, float]:
        verdict = entry[1].verdict
        if verdict.arrived is None:
            return np.inf, entry[1].losses[-1]
        time = verdict.arrived if lesson.scenery.clock == "step" else sum(verdict.facts.evaluations)
        return time, entry[1].losses[-1]

    return [
        [
            track.name,
            track.rate,
            "no" if run.verdict.arrived is None else f"step {run.verdict.arrived:,}",
            *(f"{count:,}" for count in run.verdict.facts.evaluations),
            f"({', '.join(brief(value, 4) for value in np.where(abs(run.params[-1]) < grain, 0, run.params[-1]).tolist())})",
            brief(float(run.losses[-1]), 4),
        ]
        for track, run in sorted(zip(lesson.tracks, lesson.runs, strict=True), key=standing)
    ]
