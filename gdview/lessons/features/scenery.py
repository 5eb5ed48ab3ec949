"""The lesson's two pictures: each run's fit, and the contours for two of the parameters."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gdcore import descend
from gdcore.arrays import Array
from gdcore.data.datasets import Dataset
from gdcore.recording import thinned
from gdview.lessons.features.results import about_shape
from gdview.lessons.features.settings import BOTH_SCALINGS, Model, Task
from gdview.scene import figures, panels, predictions
from gdview.scene.records import Axis, Card, Mark, Panel, Scenery, Still, Switch, literal
from gdview.scene.surface import Slice, Surface
from gdview.scene.wire import single_precision
from gdview.settings.cache import cached

TRACKS = (0, 1, 2)
CURVE_POINTS, PREDICTED_ROWS = 81, 100
FINER = 5  # the exact curve is drawn only once, and may swing far more sharply
#: Longer runs have a log scale of steps, or all that happens would be at the left edge.
LONG = 1000
#: There is room for the names of only so many weights, which are the largest.
MOST_NAMED = 4
VIEW = Switch("view", "View", {"fit": "Fit", "contours": "Contours"}, computed=("fit", "contours"))
CHART = Switch("chart", "Chart", {"validation": "Validation", "weights": "Weights"})


class Picture(NamedTuple):
    task: Task
    scenery: Scenery
    channels: Callable[[Array], dict[str, Any]]


@cached
def fits(model: Model, steps: int) -> Picture:
    task, clock = model.task(), Axis.clock(steps, log=steps > LONG)
    # The charts are framed around the suggested rate's run, so that a typed rate leaves them as they are.
    usual = descend(
        task.problem, task.start, model.suggestion(steps).good, steps, keep=thinned(steps, 40)
    ).params
    still, x, mark = _curve(task) if task.has_one_x else _predictions(task)
    stills = {"fit": still, "weights": _weights(task, clock, usual), **_losses(task, clock)}
    if task.validation:
        stills["validation"] = _validation(task, clock, usual)

    def channels(params: Array) -> dict[str, Any]:
        fit = {"fit": single_precision(task.problem.predict(params, x))}
        weights = {f"w{i}": values for i, values in enumerate(single_precision(params[:, :-1].T))}
        scores = {"training": task.training, "validation": task.validation} if task.validation else {}
        losses = {"loss": task.problem.loss(params), "excess": task.problem.excess(params)}
        return fit | weights | losses | {name: score.loss(params) for name, score in scores.items()}

    cards = [
        Card(
            [track],
            [
                Panel("The fit", "fit", [replace(mark, track=track)], main=True, result="the loss is {loss}"),
                *_charts(task, track),
            ],
        )
        for track in TRACKS
    ]
    switches = [VIEW, *[CHART] * bool(task.validation), panels.AXIS]
    scenery = Scenery(stills, cards, switches, shared=panels.loss_panels(TRACKS), caption=_caption(task))
    return Picture(task, scenery, channels)


@cached
def contours(model: Model, steps: int, pair: tuple[int, int]) -> Picture:
    """Each is a slice through the minimum. Descent runs in one kind of unit, so only that one has paths."""
    task = model.task()
    surfaces = {scaling: _surface(model.task_in(scaling), pair) for scaling in BOTH_SCALINGS}
    stills, shown = {scaling: surface.contours for scaling, surface in surfaces.items()}, []
    for scaling, surface in surfaces.items():
        tracks = TRACKS if scaling == task.scaling else ()
        caption = f"x {scaling}" + ": the runs are here" * bool(tracks)
        shown.append(Panel(f"Contours, x {scaling}", scaling, surface.marks(tracks), True, caption=caption))
    held = " The other parameters are held at their best values." * (task.problem.size > 2)
    scenery = Scenery(
        stills | _losses(task, Axis.clock(steps, log=steps > LONG)),
        [Card(TRACKS, shown)],
        [VIEW, panels.AXIS],
        shared=panels.loss_panels(TRACKS),
        caption=about_shape(model) + held,
    )
    return Picture(task, scenery, surfaces[task.scaling].channels)


def _surface(task: Task, pair: tuple[int, int]) -> Surface:
    names = [*(f"weight of {name[:30]}" for name in task.raw.x_names), "intercept"]
    plane, titles = Slice.through(task.problem.minimum, *pair), [names[index] for index in pair]
    return Surface.of_line(task.problem, task.start, plane, titles, equal_scales=True)


def _losses(task: Task, clock: Axis) -> dict[str, Still]:
    return panels.loss_stills(clock, task.problem.least_loss, float(task.problem.excess(task.start)) or 1.0)


def _curve(task: Task) -> tuple[Still, Array, Mark]:
    """The data and the exact curve; the rows at which to predict; and the mark for those predictions."""
    both = [task.raw, task.held_out]
    along, heights = (
        np.concatenate([data.x[:, 0] for data in both]),
        np.concatenate([data.y for data in both]),
    )
    across = np.linspace(along.min(), along.max(), FINER * (CURVE_POINTS - 1) + 1)
    x = task.scaled(Dataset(across[:, None], across, ("x",), "y").with_powers(task.degree).x)
    training, held_out = (data.sample(figures.MOST_POINTS // 2) for data in both)
    rings = figures.points(held_out.x[:, 0], held_out.y)
    rings["marker"] |= {"symbol": "circle-open", "color": "ink"}
    count = len(training.y) + len(held_out.y)
    sample = f" ({count:,} of {len(along):,} rows)" * (count < len(along))
    exact = figures.line(across, task.problem.predict(task.problem.minimum, x), "best", dash="4px,3px")
    still = figures.flat(
        figures.padded(task.raw.x_names[0], along, margin=0.04),
        figures.padded(task.raw.y_name + sample, heights, margin=0.25),
        [figures.points(training.x[:, 0], training.y), rings, exact],
        key="exact" * (not sample),
    )
    return still, x[::FINER], Mark("line", (across[::FINER], "fit"), label="off the chart")


def _predictions(task: Task) -> tuple[Still, Array, Mark]:
    shown = task.data.sample(PREDICTED_ROWS)
    return (
        predictions.still(shown, len(task.data.y)),
        shown.x,
        Mark("lit", (shown.y, "fit"), label="off the chart"),
    )


def _weights(task: Task, clock: Axis, usual: Array) -> Still:
    title = "weights" + ", for standardised x" * (task.scaling != "raw")
    return figures.flat(
        clock, figures.padded(title, usual[:, :-1], margin=0.25), [figures.level(clock, 0, "grid")]
    )


def _validation(task: Task, clock: Axis, usual: Array) -> Still:
    assert task.validation
    losses = np.concatenate([task.training.loss(usual), task.validation.loss(usual)])
    high = float(losses.max()) or 1.0
    # Two powers of ten at least, for the ticks; and four at most, as a fit through every row has a loss of 0.
    low = float(losses.min().clip(high / 2500, high / 30))
    return figures.flat(clock, Axis("training (T) and validation (V) loss", low / 2, 2 * high, log=True), [])


def _charts(task: Task, track: int) -> list[Panel]:
    largest = np.argsort(-np.abs(task.problem.minimum[:-1]))[:MOST_NAMED]
    names = {i: literal(task.raw.x_names[i][:18]) for i in sorted(largest)}
    marks = [Mark("ghost", ("step", f"w{i}"), track) for i in range(len(task.raw.x_names))]
    marks += [Mark("dots", ("step", f"w{i}"), track, label=name) for i, name in names.items()]
    result = ", ".join(f"{name} {{w{i}}}" for i, name in names.items())
    weights = Panel("Each weight", "weights", marks, result=result)
    if not task.validation:
        return [weights]
    curves = [
        Mark("curve", ("step", "training"), track, "muted", label="T {training}", tag="T"),
        Mark("curve", ("step", "validation"), track, label="V {validation}", tag="V"),
        Mark("star", ("stop", "lowest"), track, "best", label="step {stop:6}"),
    ]
    result = "the validation loss is {validation}, and was lowest at step {stop:6}"
    return [
        Panel(
            "Training and validation loss", "validation", curves, when={"chart": "validation"}, result=result
        ),
        replace(weights, when={"chart": "weights"}),
    ]


def _caption(task: Task) -> str:
    if task.has_one_x:
        fit = "Each fit starts flat. A good rate brings it towards the dashed one, which has the lowest loss."
    else:
        fit = "Each dot is a row. The better the fit, the nearer the dots lie to the dashed line, where prediction and truth agree."
    if not task.validation:
        return f"{fit} Under it, each line follows one weight."
    rings = " Rings are the validation rows, which descent never sees." * task.has_one_x
    return f"{fit}{rings} ★ is the best step to stop."
