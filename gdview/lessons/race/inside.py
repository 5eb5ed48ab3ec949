"""Inside one racer's step: arrows for its parts, its rule with the numbers in it, and the loss along its line."""

import re
from itertools import islice

import numpy as np

from gdcore import Run
from gdcore.arrays import Array
from gdcore.searches import Backtracking
from gdview.lessons.methods import about
from gdview.lessons.race.settings import Racer, Rules
from gdview.scene import figures
from gdview.scene.records import LETTERS, Axis, Board, Mark, Panel, Still
from gdview.scene.surface import Surface

#: Each arrow's label, colour (None is the racer's) and length as a share of the frame. True lengths differ a thousandfold.
ARROWS = {
    "downhill": ("−gradient", "ink", 0.24),
    "coast": ("−velocity", "muted", 0.17),
    "move": ("step", None, 0.1),
}
#: The points along a step's line at which the loss is drawn, in lengths of that step.
ALONG = np.linspace(-0.25, 3.25, 43)


@np.errstate(all="ignore")
def channels(run: Run, surface: Surface) -> dict[str, Array]:
    details = run.details | {"true": run.problem.gradient(run.params)}
    numbers = {
        f"{name}_{i}": values[:, i] if values.ndim == 2 else values
        for name, values in details.items()
        if values.shape[1:] in {(), (2,)}
        for i in range(2)
    }
    if (matrix := details.get("hessian", details.get("inverse"))) is not None:
        numbers |= {
            f"{name}_{i}": matrix[:, i, j] for j, name in enumerate(("left", "right")) for i in range(2)
        }
    if run.method.search or run.method.optimizer.needs_hessian:
        numbers |= _along_the_line(run)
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


def _along_the_line(run: Run) -> dict[str, Array]:
    """The loss that each step sees, and what Newton or the search makes of it.

    Steps differ a millionfold, so each has its own scale, on which the tangent of a downhill step is y = -x.
    """
    details, search = run.details, run.method.search
    move, slope = details["move"], np.vecdot(details["unclipped"], details["move"])[:, None]
    unit = np.where(
        np.abs(slope) > 1e-12 * np.abs(run.losses[:, None]), np.abs(slope), np.nan
    )  # or it is rounding
    tried = details["tried"] / details["rate"][:, None] if search else np.ones((len(move), 0))
    lengths = np.hstack([np.zeros_like(slope), np.tile(ALONG, (len(move), 1)), tried])
    points = run.params[:, None] + lengths[..., None] * move[:, None]
    if run.method.is_stochastic:
        seen = list(islice(run.method.as_seen(run.problem), int(run.steps[-1]) + 1))
        losses = np.array(
            [seen[step].loss(each) for step, each in zip(run.steps.tolist(), points, strict=True)]
        )
    else:
        losses = run.problem.loss(points)
    ground, at_tried = np.split((losses[:, 1:] - losses[:, :1]) / unit, [len(ALONG)], axis=1)
    way = -np.vecdot(details["unclipped"], details["direction"])
    drawn = {"ground": ground, "way": np.sign(way)}
    if search:
        drawn |= {"tried": tried, "tried_loss": at_tried}
        drawn |= {f"tried_{axis}": points[:, 1 + len(ALONG) :, i] for i, axis in enumerate("xy")}
    if "hessian" in details:
        curvature = np.einsum("ri,rij,rj->r", move, details["hessian"], move)[:, None]
        drawn["parabola"] = (slope * ALONG + curvature * ALONG**2 / 2) / unit
    return drawn


def has_line(racer: Racer) -> bool:
    return bool(racer.search) or racer.optimizer.needs_hessian


def line(track: int, racer: Racer) -> tuple[Still, Panel]:
    """Backtracking stops at the first trial that is below its line."""
    ends, origin, search = ALONG[[0, -1]], np.zeros(1), racer.search
    x, y = Axis("along the step, which ends at 1", *ends.tolist()), Axis("change in loss, rescaled", -2, 2)
    still = figures.flat(x, y, [])
    if isinstance(search, Backtracking):
        enough = figures.line([0, x.high], [0, -search.alpha * x.high], "muted")
        still = figures.flat(
            x, y, [enough], notes=[figures.note("low enough", x.high, -search.alpha * x.high, "right top")]
        )
    marks = [
        Mark("line", (ALONG, "ground"), track, "ground-100", hold=True),
        Mark("dashes", (ALONG, "parabola"), track, hold=True),
        Mark("lit", ("tried", "tried_loss"), track, "ink", hold=True),
        Mark("dots", (origin, origin), track),
    ]
    key = ["┄ Newton’s parabola"] * racer.optimizer.needs_hessian + ["• trials"] * bool(search)
    name, when = f"The loss along the step of {LETTERS[track]}", {"inside": LETTERS[track]}
    return still, Panel(name, f"line {track}", marks, when=when, caption="   ".join(key))


def arrows(tracks: range, *, solid: bool) -> list[Mark]:
    """Only the opened racer has these channels, so only its arrows are drawn."""
    level = ["level"] if solid else []
    trials = [
        Mark("lit", ("tried_x", "tried_y"), track, "ink", when={"inside": LETTERS[track]}, hold=True)
        for track in tracks
    ]
    return ([] if solid else trials) + [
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


def board(track: int, racer: Racer, rules: Rules, surface: Surface) -> Board:
    def numbered(line: str, i: int) -> str:
        line = re.sub(
            r"(?<=[×+−] )\{(\w+)\}", rf"{{(\1_{i})}}", line
        )  # after a sign, a negative needs brackets
        return re.sub(r"\{(\w+)\}", rf"{{\1_{i}}}", line).replace("new ", f"new {surface.names[i]} ")

    optimizer, lines = racer.optimizer, list(about(racer.optimizer).working)
    if optimizer.needs_hessian:
        lines.insert(0, "Hessian × d = {left} × {(direction_0)} + {right} × {(direction_1)} = {gradient}")
    elif optimizer.uses_curvature:
        lines.insert(0, "d = {left} × {(gradient_0)} + {right} × {(gradient_1)} = {direction}")
    if rules.gradient_noise or (rules.batch and surface.problem.rows):
        lines.insert(0, "the true gradient is {true}, and this step sees {unclipped}")
    summary = ["gradient {unclipped}", *["after clipping {gradient}"] * bool(rules.clip)]
    summary += [*["effective rate {effective_rate}"] * (not optimizer.uses_curvature), "step {move}"]
    rows = [[numbered(line, i) for i in range(2)] for line in (*lines, ", ".join(summary))]
    if racer.search:
        outcome = (
            "{way?downhill, so the search sets the rate|level, so it stays|uphill, so it steps at the rate}"
        )
        rows.append(["line search: trials {trials_0}, rate {rate_0}", f"the direction is {outcome}"])
    head = [f"{about(optimizer).title}, along {name}" for name in surface.names]
    head[1] += " (the arrows show directions only)"
    return Board(
        f"Inside the step of {LETTERS[track]}", rows, [50, 50], head, track, {"inside": LETTERS[track]}
    )
