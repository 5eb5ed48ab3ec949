"""The race's figures and layout."""

from dataclasses import replace

from gdcore.numerals import counted
from gdcore.optimizers import Optimizer
from gdcore.problems.quadratic import TOLERANCE
from gdview.lessons.race import inside, maps
from gdview.lessons.race.settings import Landscape, RaceSettings, Rules, names
from gdview.scene import panels
from gdview.scene.records import LETTERS, Axis, Card, Mark, Panel, Scenery, Switch
from gdview.settings.cache import cached

READING = "Each ball uses a different optimizer, from the same start. ★ marks a minimum of the loss."


def scenery(settings: RaceSettings) -> Scenery:
    """Only the map of ends depends on a rate, and it is worked out only while it is on show."""
    chosen = max(LETTERS[: len(settings.racers)].find(settings.switches.inside), 0)
    mapped = (chosen, settings.chosen_rates[chosen]) if settings.switches.view == "ends" else None
    return _scenery(settings.where, settings.rules, settings.racers, mapped)


@cached
def _scenery(
    where: Landscape, rules: Rules, racers: tuple[Optimizer, ...], mapped: tuple[int, float] | None
) -> Scenery:
    surface, bowl, tracks = where.surface(), where.problem.quadratic, range(len(racers))
    lowest = "minimum" if bowl or where.named else "lowest in view"
    stills = surface.stills(where.start_point(), Axis.clock(rules.steps), lowest) | {
        "ends": maps.frame(surface, [])
    }

    caption, reached = "Working out where each start ends…", ""
    if mapped:
        name, steps = names(racers)[mapped[0]], counted(rules.steps, "step")
        stills["ends"], reached = maps.ends(where, rules, racers[mapped[0]], mapped[1])
        caption = f"{name}: a colour for each minimum, grey for none in {steps}"
        caption = caption if reached else f"{name} arrives from no start in {steps}. Try more steps."

    views = {"3d": "3D", "contours": "Contours", "ends": "Where does it end?"}
    solid, flat = surface.panels(tracks, "")
    shown = [
        replace(solid, marks=[*solid.marks, *inside.arrows(tracks, solid=True)]),
        replace(
            flat,
            name="Loss contours, large",
            marks=[*flat.marks, *inside.arrows(tracks, solid=False)],
            when={"view": "contours" if bowl else "contours|momentum"},
            caption="Click to move the start.",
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
        *panels.loss_panels(tracks),
    ]
    if bowl:
        name = views["momentum"] = "Rate against momentum"
        stills["momentum"], optimum = maps.momentum(bowl)
        marks = [optimum, *(Mark("dots", ("rate", "beta"), track, label=LETTERS[track]) for track in tracks)]
        caption = f"Long-run steps to cut the error to {TOLERANCE:.1%}. Click to run a pair."
        shown.append(
            Panel(name, "momentum", marks, True, {"view": "momentum"}, caption, "pair", summary=optimum.label)
        )

    boards = [inside.board(track, racer, surface) for track, racer in enumerate(racers)]
    letters = list(LETTERS[: len(racers)])
    opened = Switch("inside", "Inside the step", {"off": "Off"} | {key: key for key in letters}, letters)
    switches = [Switch("view", "View", views, ["ends"]), panels.AXIS, opened]
    return Scenery(stills, [Card(list(tracks), shown, boards)], switches, caption=READING)
