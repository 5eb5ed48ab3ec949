"""The panels that lessons share: the ground with its trail, the data with its line, and the loss curve."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from gdcore import Run
from gdcore.arrays import Array
from gdcore.numerals import brief
from gdview import figures
from gdview.fitting import Fit
from gdview.scene import Axis, Mark, Panel, Still, Switch
from gdview.valley import Valley

MOST_FRAMES = 1001  # of a run on screen; longer runs are thinned, and the player says so
MOST_LADDER_FRAMES = 121

VIEW = Switch("view", "View", {"3d": "3D", "contours": "Contours"})
AXIS = Switch("axis", "Loss axis", {"linear": "Linear", "log": "Log"})


def fit_stills(fit: Fit, start: Array, clock: Axis, *, equal_scales: bool = False) -> dict[str, Still]:
    problem, valley = fit.problem, Valley(fit.problem, start, equal_scales=equal_scales)
    excess = 0.0 if problem.quadratic.is_minimum(start) else float(problem.excess(start))
    return {
        "surface": valley.surface(),
        "contours": valley.contours(),
        "data": scatter(fit, start),
        **loss_stills(clock, problem.least_loss, excess or valley.depth),
    }


def ground_panels(
    fit: Fit, track: int, *, click: str | None = "start", over: Sequence[Mark] = ()
) -> list[Panel]:
    """The surface and the contours, of which the view switch shows one. `over` goes on the contours."""
    bottom = np.append(fit.problem.minimum, fit.problem.least_loss)[:, None]

    def marks(*channels: str) -> list[Mark]:
        minimum = Mark("star", list(bottom[: len(channels)]), colour="best", label="minimum")
        return [minimum, Mark("trail", channels, track, label="off the chart")]

    caption = "w {w}   b {b}   loss {loss}"
    return [
        Panel("Loss surface", "surface", marks("w", "b", "loss"), True, {"view": "3d"}, caption),
        Panel(
            "Loss contours", "contours", [*marks("w", "b"), *over], True, {"view": "contours"}, caption, click
        ),
    ]


def data_panel(fit: Fit, track: int, *, under: Sequence[Mark] = (), main: bool = False) -> Panel:
    line = Mark("line", (fit.ends, "line"), track, label="off the chart")
    w, b = map(brief, fit.problem.minimum)
    result = f"the line has slope {{w}} and intercept {{b}}, and the best line has {w} and {b}"
    return Panel("Data and fitted line", "data", [*under, line], main, result=result)


def fit_panels(fit: Fit, track: int, *, click: str | None = "start") -> list[Panel]:
    return [*ground_panels(fit, track, click=click), data_panel(fit, track), *loss_panels([track])]


@np.errstate(all="ignore")
def fit_channels(fit: Fit, params: Array) -> dict[str, Array]:
    problem, (w, b) = fit.problem, params.T
    line = problem.predict(params, fit.ends)
    return {"w": w, "b": b, "loss": problem.loss(params), "excess": problem.excess(params), "line": line}


def each_fit_channels(fit: Fit, runs: Sequence[Run]) -> list[dict[str, Array]]:
    """`fit_channels` for a whole sweep in one go, which is several times quicker than a run at a time."""
    joined = fit_channels(fit, np.concatenate([run.params for run in runs]))
    spans = pairwise(accumulate((len(run.steps) for run in runs), initial=0))
    return [{name: values[first:last] for name, values in joined.items()} for first, last in spans]


def scatter(fit: Fit, start: Array) -> Still:
    """The data and, dashed, the best line. The frame takes in the starting line if that is near."""
    data = fit.data
    x, y = fit.points
    best = fit.problem.predict(fit.problem.minimum, fit.ends)
    low, high = fit.heights
    first = fit.problem.predict(start, fit.ends).clip(low - 1.5 * (high - low), high + 1.5 * (high - low))
    sample = f" ({len(y):,} of {len(data.y):,} rows)" if len(y) < len(data.y) else ""
    x_title = data.x_names[0] + ("" if fit.scaling == "raw" else f", {fit.scaling}")
    return figures.flat(
        Axis(x_title, *fit.ends.tolist()),
        figures.padded(data.y_name + sample, [low, high, *first]),
        [figures.points(x, y), figures.line(fit.ends, best, "best", dash="4px,3px")],
        notes=[figures.note("best", fit.ends[1], best[1], "right bottom", "best")],
    )


def loss_stills(clock: Axis, least: float, excess: float, lowest: str = "minimum") -> dict[str, Still]:
    """Linear and log axes for a loss that starts `excess` above its minimum, `least`."""
    room = max(excess, 1e-6 * abs(least))
    linear = Axis("loss", least - 0.25 * room, least + 1.6 * room)
    if least >= 0 > linear.low:
        linear = Axis("loss", -0.04 * linear.high, linear.high)
    floor = figures.line([clock.low, clock.high], [least, least], "best", dash="4px,3px")
    label = figures.note(
        f"{'min' if lowest == 'minimum' else lowest} {brief(least)}",
        clock.high,
        least,
        "right bottom",
        "best",
    )
    log = Axis(f"loss − {lowest}", excess * 1e-10, excess * 1e3, log=True)
    return {
        "loss": figures.flat(clock, linear, [floor], notes=[label]),
        "excess": figures.flat(clock, log, []),
    }


def loss_panels(tracks: Sequence[int], *, against: str = "step", ghosts: Sequence[str] = ()) -> list[Panel]:
    """Each of `ghosts` is the prefix of further channels, drawn faintly behind."""
    return [
        Panel(
            "Loss curve",
            channel,
            [Mark("ghost", (against, ghost + channel), track) for track in tracks for ghost in ghosts]
            + [Mark("curve", (against, channel), track, label=f"{{{channel}}}") for track in tracks],
            when={"axis": axis},
        )
        for axis, channel in (("linear", "loss"), ("log", "excess"))
    ]
