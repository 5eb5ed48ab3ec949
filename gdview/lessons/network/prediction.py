"""What the network predicts, over the data: regions for two x columns, and a curve for one."""

from dataclasses import replace
from typing import Any

import numpy as np

from gdcore.arrays import Array
from gdcore.data.datasets import Dataset
from gdview.lessons.network.settings import Data, Task, Training
from gdview.scene import figures, labelled, shading
from gdview.scene.records import Axis, Mark, Panel, Still
from gdview.settings.cache import cached

#: Points along each side of the regions' grid, and along a curve.
CELLS, CURVE_POINTS = 38, 61
#: A network with more parameters than this can draw finer shapes, and gets a finer grid.
INTRICATE, FINE_CELLS = 60, 54


@cached
def still(source: Data, *, is_small: bool = False, ringed: int = 0) -> Still:
    """`ringed` is a training row to circle, counting from 1."""
    task = source.task()
    x, y = np.vstack([task.train.x, task.test.x]), np.append(task.train.y, task.test.y)
    names, ratio = task.train.x_names, None
    if task.coordinates == 1:
        height = task.train.y_name if task.regression else f"P({task.train.classes[1]})"
        axes = [figures.padded(names[0], x), figures.padded(height, y, 0.3 if task.regression else 0.06)]
    elif source.data == "own":
        axes = [figures.padded(name, column) for name, column in zip(names, x.T, strict=True)]
    else:
        reach = max(2.2, 1.03 * float(np.abs(x).max()))
        axes, ratio = [Axis(name, -reach, reach) for name in names], 1
    size = float(np.interp(len(y), [20, 150, 600], [9, 7.5, 6.5])) * (0.75 if is_small else 1)
    traces = [
        *_points(task, task.test, size, held_back=True),
        *_points(task, task.train, size, held_back=False),
    ]
    if ringed:
        ring = {"symbol": "circle-open", "size": 15, "color": "ink", "line": {"width": 3}}
        traces.append(figures.points(*task.places[ringed - 1, :, None]) | {"marker": ring})
    return figures.flat(axes[0], axes[1], traces, ratio=ratio, grid=task.coordinates == 1)


def _points(task: Task, data: Dataset, size: float, *, held_back: bool) -> list[figures.Part]:
    """Test rows are hollow or, where the filling gives their y, diamonds."""

    def trace(rows: Any, **marker: object) -> figures.Part:
        up = data.y if task.coordinates == 1 else data.x[:, 1]
        return figures.points(data.x[rows, 0], up[rows]) | {"marker": {"size": size, **marker}}

    def styled(colour: str) -> dict[str, object]:
        filling, rim = ("card", colour) if held_back else (colour, "card")
        fainter = {"size": 0.8 * size, "opacity": 0.65} if held_back else {}
        return {"color": filling, "line": {"color": rim, "width": 0.8}, **fainter}

    if not task.regression:
        return [
            trace(data.y == label, symbol=symbol, **styled(f"class{label}"))
            for label, symbol in enumerate(labelled.SYMBOLS)
        ]
    if task.coordinates == 1:
        return [trace(slice(None), **styled("class0"))]
    colours = shading.marker(data.y, _strongest(task))
    symbol = "diamond" if held_back else "circle"
    return [trace(slice(None), symbol=symbol, line={"color": "data", "width": 0.6}, **colours)]


def _strongest(task: Task) -> float:
    return float(np.abs(task.train.y).max()) or 1.0


def grid(source: Data, side: int) -> Array:
    """Points that cover the picture: (side, side, 2) from the bottom left, or (1, side, 1) for one x column."""
    axes = still(source).axes[: source.task().coordinates]
    points = np.stack(np.meshgrid(*(np.linspace(axis.low, axis.high, side) for axis in axes)), axis=-1)
    return points.reshape(-1, side, len(axes))


def channels(training: Training, params: Array) -> dict[str, Any]:
    task, network = training.source.task(), training.network()
    side = CURVE_POINTS if task.coordinates == 1 else FINE_CELLS if network.size > INTRICATE else CELLS
    points = grid(training.source, side)
    inputs = training.model.inputs_at(points.reshape(-1, task.coordinates))
    if task.coordinates == 1:
        return {"fit": (network.output if task.regression else network.probability)(params, inputs)}
    outputs = network.output(params, inputs).reshape(-1, side, side)
    return {
        "fit": shading.of_values(outputs, _strongest(task)) if task.regression else shading.of_logits(outputs)
    }


def panel(source: Data, track: int) -> Panel:
    task = source.task()
    scores = ["training {accuracy:3}% right", "test {test_accuracy:3}% right"][: 1 + bool(len(task.test.y))]
    shown = Panel("Decision regions", "data", shading.regions("fit", track), True, caption="   ".join(scores))
    if task.regression:
        shown = replace(
            shown, name="Predicted values", marks=shown.marks[:1], caption="training loss {fit_loss:3}"
        )
    if task.coordinates == 1:
        curve = Mark("line", (grid(source, CURVE_POINTS).ravel(), "fit"), track, label="off the chart")
        shown = replace(shown, name="Data and prediction", marks=[curve])
    return shown


def key(task: Task) -> str:
    if not task.regression:
        reading, test = labelled.key(task.train), "Hollow ones are test rows."
    elif task.coordinates == 1:
        reading, test = "The curve among the dots is the network’s prediction.", "Hollow dots are test rows."
    else:
        reading, test = "Dots show y, and the background its prediction.", "Diamonds are test rows."
    return f"{reading} {test}" if len(task.test.y) else reading
