"""The race's figures and layout."""

from gdcore.numerals import counted
from gdcore.problems.quadratic import TOLERANCE
from gdview import panels
from gdview.lessons.race import inside, maps
from gdview.lessons.race.settings import RaceSettings
from gdview.scene import LETTERS, Axis, Card, Mark, Panel, Scenery, Switch
from gdview.settings import cached


def scenery(settings: RaceSettings) -> Scenery:
    """Only the map of ends depends on a rate, and it is worked out only while it is on show."""
    mapped = settings.view == "ends"
    return _scenery(
        settings.without("suggested", "at", "present", "axis")
        if mapped
        else settings.for_scenery().without("schedule", "clip")
    )


@cached
def _scenery(settings: RaceSettings) -> Scenery:
    ground, bowl, names = settings.ground(), settings.problem.quadratic, settings.names()
    tracks = range(len(names))
    excess = float(settings.excess(settings.start_point()))
    lowest = "minimum" if bowl or settings.named else "lowest in view"
    clock = Axis.clock(settings.steps)
    stills = {"surface": ground.surface, "contours": ground.contours, "ends": maps.frame(ground, [])}
    stills |= panels.loss_stills(
        clock, ground.least, excess if excess > 1e-20 * ground.depth else ground.depth, lowest
    )

    def marks(solid: bool, arrows: bool = True) -> list[Mark]:
        at = ["x", "y", "height"][: 2 + solid]
        bottoms = [*ground.minima.T, ground.loss(ground.minima) + ground.lift][: len(at)]
        trails = [
            Mark("trail", at, track, label=f"{LETTERS[track]} left", tag=LETTERS[track]) for track in tracks
        ]
        parts = [arrow for track in tracks for arrow in inside.arrows(track, solid) if arrows]
        return [Mark("star", bottoms, colour="best"), *trails, *parts]

    caption, reached = "Working out where each start ends…", ""
    if settings.view == "ends":
        chosen = max(LETTERS[: len(names)].find(settings.inside), 0)
        racer, rate = settings.racers[chosen], settings.chosen_rates[chosen]
        stills["ends"], reached = maps.ends(
            settings.problem, ground, racer, rate, settings.steps, settings.options()
        )
        caption = (
            f"{names[chosen]}: a colour for each minimum, grey for none in {counted(settings.steps, 'step')}"
        )
        if not reached:
            caption = (
                f"{names[chosen]} arrives from no start in {counted(settings.steps, 'step')}. Try more steps."
            )

    views = {"3d": "3D", "contours": "Contours", "ends": "Where does it end?"}
    hint = "★ marks a minimum. Click to move the start."
    shown = [
        Panel("Loss surface", "surface", marks(True), True, {"view": "3d"}),
        Panel(
            "Loss contours, large",
            "contours",
            marks(False),
            True,
            {"view": "contours" if bowl else "contours|momentum"},
            hint,
            "start",
        ),
        Panel(
            "Where each start ends",
            "ends",
            marks(False, arrows=False),
            True,
            {"view": "ends"},
            caption,
            "start",
            summary=reached,
        ),
        Panel(
            "Loss contours",
            "contours",
            marks(False, arrows=False),
            False,
            {"view": "3d|ends|momentum"},
            click="start",
        ),
        *panels.loss_panels(tracks),
    ]
    if bowl:
        views["momentum"] = "Rate against momentum"
        stills["momentum"], optimum = maps.momentum(bowl)
        pairs = [Mark("dots", ("rate", "beta"), track, label=LETTERS[track]) for track in tracks]
        caption = f"Long-run steps to cut the error to {TOLERANCE:.1%}. Click to run a pair."
        shown.append(
            Panel(
                "Rate against momentum",
                "momentum",
                [optimum, *pairs],
                True,
                {"view": "momentum"},
                caption,
                "pair",
                summary=optimum.label,
            )
        )

    boards = [inside.board(track, racer, ground) for track, racer in enumerate(settings.racers)]
    letters = list(LETTERS[: len(names)])
    opened = Switch("inside", "Inside the step", {"off": "Off"} | {key: key for key in letters}, letters)
    return Scenery(
        stills,
        [Card(list(tracks), shown, boards)],
        [Switch("view", "View", views, ["ends"]), panels.AXIS, opened],
    )
