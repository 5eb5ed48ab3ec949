"""Inside one racer's step: arrows for its parts, and its rule with the numbers in it."""

import re

import numpy as np

from gdcore import Run
from gdcore.arrays import Array
from gdcore.optimizers import Optimizer
from gdview.lessons.methods import about
from gdview.scene.records import LETTERS, Board, Mark
from gdview.scene.surface import Surface

#: Each arrow's label, colour (None is the racer's) and length as a share of the frame. True lengths differ a thousandfold.
ARROWS = {
    "downhill": ("−gradient", "ink", 0.24),
    "coast": ("−velocity", "muted", 0.17),
    "move": ("step", None, 0.1),
}


@np.errstate(all="ignore")
def channels(run: Run, surface: Surface) -> dict[str, Array]:
    details = run.details
    numbers = {
        f"{name}_{i}": values[:, i] if values.ndim == 2 else values
        for name, values in details.items()
        for i in range(2)
    }
    ways = {"downhill": -details["gradient"], "move": details["move"]}
    if (velocity := details.get("velocity", details.get("mean"))) is not None:
        ways["coast"] = -velocity
    spans = np.ptp(surface.ranges, axis=1)
    for name, way in ways.items():
        tip = (
            run.params + way * np.nan_to_num(ARROWS[name][2] / np.hypot(*(way / spans).T), posinf=0)[:, None]
        )
        numbers |= {
            f"{name}_{axis}": np.column_stack([run.params[:, i], tip[:, i]]) for i, axis in enumerate("xy")
        }
    return numbers | {"level": np.repeat(run.losses[:, None] + surface.lift, 2, axis=1)}


def arrows(tracks: range, *, solid: bool) -> list[Mark]:
    """Only the opened racer has these channels, so only its arrows are drawn."""
    level = ["level"] if solid else []
    return [
        Mark(
            "arrow",
            [f"{name}_x", f"{name}_y", *level],
            track,
            colour,
            label,
            {"inside": LETTERS[track]},
            hold=True,
        )
        for track in tracks
        for name, (label, colour, _) in ARROWS.items()
    ]


def board(track: int, racer: Optimizer, surface: Surface) -> Board:
    def numbered(line: str, i: int) -> str:
        line = re.sub(
            r"(?<=[×+−] )\{(\w+)\}", rf"{{(\1_{i})}}", line
        )  # after a sign, a negative needs brackets
        return re.sub(r"\{(\w+)\}", rf"{{\1_{i}}}", line).replace("new ", f"new {surface.names[i]} ")

    summary = "gradient {gradient}, effective rate {effective_rate}, step {move}"
    head = [f"{about(racer).title}, along {name}" for name in surface.names]
    head[1] += " (the arrows show directions only)"
    rows = [[numbered(line, i) for i in range(2)] for line in (*about(racer).working, summary)]
    return Board(
        f"Inside the step of {LETTERS[track]}", rows, [50, 50], head, track, {"inside": LETTERS[track]}
    )
