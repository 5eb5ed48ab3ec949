"""The loss curve, and the switches that most lessons have."""

from collections.abc import Sequence

from gdcore.numerals import brief
from gdview.scene import figures
from gdview.scene.records import LETTERS, Axis, Mark, Panel, Still, Switch

VIEW = Switch("view", "View", {"3d": "3D", "contours": "Contours"})
AXIS = Switch("axis", "Loss axis", {"linear": "Linear", "log": "Log"})


def loss_stills(clock: Axis, least: float, excess: float, lowest: str = "minimum") -> dict[str, Still]:
    """Linear and log axes for a loss that starts `excess` above its minimum, `least`."""
    room = max(excess, 1e-6 * abs(least))
    linear = Axis("loss", least - 0.25 * room, least + 1.6 * room)
    if least >= 0 > linear.low:
        linear = Axis("loss", -0.04 * linear.high, linear.high)
    log = Axis(f"loss − {lowest}", excess * 1e-10, excess * 1e3, log=True)
    return {
        "loss": figures.flat(clock, linear, [figures.level(clock, least)], key=f"{lowest} {brief(least)}"),
        "excess": figures.flat(clock, log, []),
    }


def curve(against: str, channel: str, track: int, *, tagged: bool = True) -> Mark:
    """It shows its value once it has left the frame. Curves that share a panel carry their letters."""
    letter = LETTERS[track] * tagged
    return Mark("curve", (against, channel), track, label=f"{letter} {{{channel}}}".strip(), tag=letter)


def loss_panels(tracks: Sequence[int], *, against: str = "step", ghosts: Sequence[str] = ()) -> list[Panel]:
    """Each of `ghosts` is the prefix of further channels, drawn faintly behind."""
    return [
        Panel(
            "Loss curve",
            channel,
            [Mark("ghost", (against, ghost + channel), track) for track in tracks for ghost in ghosts]
            + [curve(against, channel, track, tagged=len(tracks) > 1) for track in tracks],
            when={"axis": axis},
        )
        for axis, channel in (("linear", "loss"), ("log", "excess"))
    ]
