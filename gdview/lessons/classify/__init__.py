"""Logistic regression at three rates."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from gdcore import Run, descend
from gdcore.arrays import Array
from gdcore.numerals import brief
from gdcore.recording import thinned
from gdview.lessons.classify.scenery import scenery, surface
from gdview.lessons.classify.settings import MOST_ROWS, Classes, ClassifySettings, Descent
from gdview.lessons.line_fit import EXACT, HAS_SKLEARN
from gdview.scene.records import Ladder, Lesson, Track
from gdview.scene.tracks import ladder, tracks_of
from gdview.settings.cache import cached

PRESETS = {
    "One feature": "features=mean_radius",
    "No minimum": "data=iris&positive=setosa&view=data&steps=500",
    "The penalty cures it": "data=iris&positive=setosa&view=data&steps=500&l2=0.01",
}
MOST_LADDER_WORK = 500_000  # rows x steps; past it, a hundred rates ahead would keep others waiting
#: The logits of the lines drawn among two features: the boundary, and probabilities of 10% and 90%.
LINES = {"curve": 0, "unlikely": -np.log(9), "likely": np.log(9)}


def classify(settings: ClassifySettings) -> Lesson:
    descent, steps = settings.descent, settings.descent.steps
    runs, tracks = zip(*(_descend(descent, rate) for rate in settings.chosen_rates), strict=True)
    return Lesson(scenery(descent), tracks, runs, steps, partial(_slider, descent))


@cached
def _descend(descent: Descent, rate: float) -> tuple[Run, Track]:
    """Each run is remembered by itself, so that changing one does not repeat the others."""
    run = descend(descent.problem, np.array(descent.start), rate, descent.steps)
    return run, tracks_of([run], frames=thinned(descent.steps, 301), **_channels(descent, 65))[0]


def watch(descent: Descent) -> str:
    _, problem, rows = descent.classes.task()
    if rows > MOST_ROWS:
        return (
            f"Fitting a random sample of {MOST_ROWS:,} of your {rows:,} rows, as every step reads them all."
        )
    if problem.minimum is None:
        return "These classes can be separated, so the loss has no minimum: larger weights always fit better."
    if out_of_reach(descent):
        return "In raw units the valley is so narrow that stable rates crawl."
    if problem.l2:
        return f"With a penalty of {brief(problem.l2)}, there is always a minimum."
    return "The same descent can tell two classes apart."


def out_of_reach(descent: Descent) -> bool:
    """Whether raw x leaves even the best rate for the minimum's curvature short of it."""
    bowl = descent.problem.near_minimum
    if descent.classes.standardise or not bowl or bowl.condition_number < 100:
        return False
    return bool(bowl.steps_needed(np.array(descent.start), bowl.best_rate) > descent.steps)


def comparison(classes: Classes, runs: Sequence[Run]) -> list[list[str]]:
    """Whose answer, then its parameters, loss and accuracy."""
    problem = classes.task().problem
    answers = {f"Descent at {brief(run.rate)}": run.params[-1] for run in runs}
    if problem.minimum is not None:
        answers[EXACT] = classes.reference() if HAS_SKLEARN else problem.minimum
    return [
        [
            who,
            *(brief(float(value), 6) for value in (*params, problem.loss(params))),
            f"{problem.accuracy(params):.1%}",
        ]
        for who, params in answers.items()
    ]


@cached
def _slider(descent: Descent) -> Ladder:
    if descent.problem.rows * descent.steps > MOST_LADDER_WORK:
        return Ladder([])
    return ladder(descent.problem, np.array(descent.start), descent.steps, early=10, **_channels(descent, 25))


def _channels(descent: Descent, points: int) -> dict[str, Any]:
    """The arguments for `tracks_of`. A sigmoid is drawn through so many `points`."""
    problem, ground = descent.problem, surface(descent)
    box = np.array([(axis.low, axis.high) for axis in scenery(descent).stills["data"].axes])
    across = np.linspace(box[0, 0], box[0, 1], points)

    def of_params(params: Array) -> dict[str, Array]:
        channels = ground.channels(params) | {"accuracy": 100 * problem.accuracy(params)}
        if problem.size == 2:
            return channels | {"curve_y": problem.probability(params, across)}
        for name, logit in LINES.items():
            channels[f"{name}_x"], channels[f"{name}_y"] = _line(params, logit, box)
        return channels

    return {
        "of_params": of_params,
        "of_run": lambda run: {"curve_x": across[None]} if problem.size == 2 else {},
    }


def _line(params: Array, logit: float, box: Array) -> Array:
    """Where the logit has this value, as x and y of two ends outside the box: (2, frames, 2). NaN at w = 0."""
    middle, span = box.mean(axis=1), np.ptp(box, axis=1)
    normal = params[:, :2] * span  # in units of the box
    length = np.hypot(*normal.T)[:, None]
    nearest = (logit - params[:, 2:] - params[:, :2] @ middle[:, None]) * normal / length**2
    along = normal[:, ::-1] * [1, -1] / length
    return np.asarray(middle + np.stack([nearest - along, nearest + along], axis=1) * span).transpose(2, 0, 1)
