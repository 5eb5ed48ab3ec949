"""What the parameters mean, for a problem with data: a line, a curve, regions, or predictions against the truth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from gdcore import LeastSquares, Logistic, Network, Problem
from gdcore.arrays import Array
from gdcore.data.datasets import Dataset
from gdcore.problems.rows import feature_names
from gdview.lessons.line_fit import Fit, Picture
from gdview.scene import labelled, predictions, shading
from gdview.scene.records import LETTERS, Axis, Mark, Panel, Still

#: Points along a curve, cells along each side of a map of regions, and rows whose predictions are drawn.
CURVE_POINTS, CELLS, PREDICTED_ROWS = 41, 22, 40


@dataclass(frozen=True)
class FitPicture:
    still: Still
    channels: Callable[[Array], dict[str, Any]]
    panel: Callable[[Sequence[int]], Panel]  # of these tracks
    is_line: bool = False  # and so several runs' can be told apart in one picture


def fit_of(problem: Problem, start: Array, y_name: str) -> FitPicture | None:
    if not isinstance(problem, LeastSquares | Logistic | Network):
        return None
    features = problem.x.shape[1]
    unnamed = feature_names(None, features)
    names = getattr(problem, "names", unnamed)
    names = tuple(f"x{i + 1}" for i in range(features)) if names == unnamed and features > 1 else names
    data = Dataset(problem.x, problem.y, names, y_name)
    is_usual = isinstance(problem, Network) or problem.adds_intercept
    if isinstance(problem, LeastSquares):
        return (
            _line(problem, data, start) if is_usual and features == 1 else _predictions(data, problem.predict)
        )
    if isinstance(problem, Network) and problem.regression:
        return _predictions(data, problem.output)
    if features > 2 or not is_usual:
        return _predictions(data, problem.probability)
    return (_probabilities if features == 1 else _regions)(data, problem.probability)


def _line(problem: LeastSquares, data: Dataset, start: Array) -> FitPicture:
    picture = Picture(Fit(data, "raw", half=problem.factor < 1, l2=problem.l2), start)
    return FitPicture(
        picture.stills(Axis.clock(1))["data"],
        lambda params: {"line": problem.predict(params, picture.fit.ends)},
        lambda tracks: picture.data_panel(*tracks),
        is_line=True,
    )


def _probabilities(data: Dataset, probability: Callable[[Array, Array], Array]) -> FitPicture:
    still = labelled.scatter(data)
    across = np.linspace(still.axes[0].low, still.axes[0].high, CURVE_POINTS)

    def panel(tracks: Sequence[int]) -> Panel:
        marks = [
            Mark("line", (across, "fit"), track, tag=LETTERS[track] * (len(tracks) > 1)) for track in tracks
        ]
        return Panel("Data and probability", "data", marks)

    return FitPicture(still, lambda params: {"fit": probability(params, across)}, panel, is_line=True)


def _regions(data: Dataset, probability: Callable[[Array, Array], Array]) -> FitPicture:
    still = labelled.scatter(data)
    sides = [np.linspace(axis.low, axis.high, CELLS) for axis in still.axes]
    cells = np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, 2)

    def channels(params: Array) -> dict[str, Any]:
        chances = probability(params, cells).clip(1e-15, 1 - 1e-15).reshape(-1, CELLS, CELLS)
        return {"fit": shading.of_logits(np.log(chances / (1 - chances)))}

    def panel(tracks: Sequence[int]) -> Panel:
        whose = f"run {LETTERS[tracks[0]]}" * (len(tracks) > 1)
        return Panel("Decision regions", "data", shading.regions("fit", tracks[0]), caption=whose)

    return FitPicture(still, channels, panel)


def _predictions(data: Dataset, predict: Callable[[Array, Array], Array]) -> FitPicture:
    shown = data.sample(PREDICTED_ROWS)
    dots = partial(Mark, "lit", (shown.y, "fit"), label="off the chart")
    return FitPicture(
        predictions.still(shown, len(data.y)),
        lambda params: {"fit": predict(params, shown.x)},
        lambda tracks: Panel("Predictions against the data", "data", [dots(track) for track in tracks]),
    )
