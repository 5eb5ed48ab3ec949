"""The race's figures and layout."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdcore import Run
from gdcore.numerals import counted
from gdcore.problems.quadratic import TOLERANCE
from gdview.lessons import forks
from gdview.lessons.race import inside, maps
from gdview.lessons.race.settings import Landscape, Racer, RaceSettings, Rules, names
from gdview.scene import figures, panels
from gdview.scene.records import LETTERS, Axis, Card, Mark, Panel, Scenery, Switch, Track
from gdview.settings.cache import cached

READING = "Each ball is one racer, and ★ is a minimum of the loss. Click the contours to move the start."
BY_EVALUATIONS = (
    "The clock counts evaluations of the gradient and of the loss, so a racer with cheap steps takes more."
)


def scenery(settings: RaceSettings, runs: Sequence[Run], tracks: Sequence[Track]) -> Scenery:
    """The map of ends depends on a rate, so it is worked out only while it is on show."""
    racers, opened = settings.entrants, LETTERS[: len(runs)].find(settings.switches.inside)
    chosen = opened if opened >= 0 else settings.selected
    mapped = (chosen, settings.chosen_rates[chosen]) if settings.switches.view == "ends" else None
    clock = Axis.clock(settings.rules.steps)
    if settings.rules.clock == "evaluations":
        clock = Axis.clock(max(1, *(int(track.channels["step"][-1]) for track in tracks)), "evaluations")
    rates = None if all(racer.has_one_rate for racer in racers) else _rate_axis(runs)
    return _scenery(settings.where, settings.rules, racers, mapped, clock, rates)


def _rate_axis(runs: Sequence[Run]) -> Axis:
    """It has round ends, and so seldom moves. It is linear, which shows a schedule's shape, unless that hides a run."""
    given = [rate for run in runs for rate in (run.rate, *dict(run.method.earlier_rates).values())]
    searched = [run.details["rate"] for run in runs if run.method.search]
    usual = [float(np.median(rates[rates > 0])) for rates in searched if (rates > 0).any()]
    low, high = min(given + usual), max(given + usual)
    power = 10.0 ** math.floor(math.log10(high))
    if searched or high > 20 * low:
        return Axis("rate, log scale", 10.0 ** math.floor(math.log10(low) - 1), 20 * power, log=True)
    top = next(digit * power for digit in (1.2, 2.4, 6, 12) if digit * power > 1.05 * high)
    return Axis("rate", -0.05 * top, top)


@cached
def _scenery(
    where: Landscape,
    rules: Rules,
    racers: tuple[Racer, ...],
    mapped: tuple[int, float] | None,
    clock: Axis,
    rates: Axis | None,
) -> Scenery:
    surface, bowl, tracks = where.surface(), where.problem.quadratic, range(len(racers))
    lowest = "minimum" if bowl or where.named else "lowest in view"
    stills = surface.stills(where.start_point(), clock, lowest) | {"ends": maps.frame(surface, [])}

    caption, reached = "Working out where each start ends…", ""
    if mapped:
        name, steps = names(racers)[mapped[0]], counted(rules.steps, "step")
        stills["ends"], reached = maps.ends(where, rules, racers[mapped[0]], mapped[1])
        caption = f"{name}: a colour for each minimum, grey for none in {steps}"
        caption = caption if reached else f"{name} arrives from no start in {steps}. Try more steps."

    views = {"3d": "3D", "contours": "Contours", "ends": "Where does it end?"}
    solid, flat = (forks.marked(panel, tracks) for panel in surface.panels(tracks, ""))
    shown = [
        replace(solid, marks=[*solid.marks, *inside.arrows(tracks, solid=True)]),
        replace(
            flat,
            name="Loss contours, large",
            marks=[*flat.marks, *inside.arrows(tracks, solid=False)],
            when={"view": "contours" if bowl else "contours|momentum"},
        ),
        replace(
            flat,
            name="Where each start ends",
            still="ends",
            when={"view": "ends"},
            caption=caption,
            summary=reached,
        ),
        replace(flat, main=False, when={"view": "3d|ends|momentum"}),
        *panels.loss_panels(tracks, ghosts=[forks.OLD]),
    ]
    # There is room for one more picture: the opened racer's line, if it has one to show, or else the rates.
    with_line = [track for track, racer in enumerate(racers) if inside.has_line(racer)]
    for track in with_line:
        stills[f"line {track}"], panel = inside.line(track, racers[track])
        shown.append(panel)
    if rates:
        stills["rates"] = figures.flat(clock, rates, [])
        others = "|".join(
            ["off", *(letter for track, letter in enumerate(LETTERS) if track not in with_line)]
        )
        curves = [replace(panels.curve("step", "rate_now", track), hold=True) for track in tracks]
        shown.append(Panel("Rate at each step", "rates", curves, when={"inside": others}))
    if bowl:
        name = views["momentum"] = "Rate against momentum"
        stills["momentum"], optimum = maps.momentum(bowl)
        marks = [optimum, *(Mark("dots", ("rate", "beta"), track, label=LETTERS[track]) for track in tracks)]
        caption = f"Long-run steps to cut the error to {TOLERANCE:.1%}. Click to run a pair."
        shown.append(
            Panel(name, "momentum", marks, True, {"view": "momentum"}, caption, "pair", summary=optimum.label)
        )

    boards = [inside.board(track, racer, rules, surface) for track, racer in enumerate(racers)]
    letters = list(LETTERS[: len(racers)])
    opened = Switch("inside", "Inside the step", {"off": "Off"} | {key: key for key in letters}, letters)
    switches = [Switch("view", "View", views, ["ends"]), panels.AXIS, opened]
    cards = [Card(list(tracks), shown, boards)]
    if rules.clock == "evaluations":
        return Scenery(stills, cards, switches, clock="evaluations", caption=BY_EVALUATIONS)
    return Scenery(stills, cards, switches, caption=READING)
