"""Logistic regression at three rates."""

from functools import partial
from typing import Any

import numpy as np

from gdcore import Run, sweep
from gdcore.analysis.rates import slider_rates
from gdcore.arrays import Array
from gdcore.numerals import brief
from gdcore.recording import thinned
from gdview.lessons.classify.scenery import on_slice, scenery
from gdview.lessons.classify.settings import MOST_ROWS, ClassifySettings
from gdview.scene import Ladder, Lesson, Scene, Track
from gdview.settings import cached

PRESETS = {
    "Two features": "features=mean_radius,mean_texture",
    "No minimum": "data=iris&positive=setosa&view=data&steps=500",
    "The penalty cures it": "data=iris&positive=setosa&view=data&steps=500&l2=0.01",
}
MOST_LADDER_WORK = 500_000  # rows x steps; past it, a hundred rates ahead would keep others waiting
#: The logits of the lines drawn among two features: the boundary, and probabilities of 10% and 90%.
LINES = {"curve": 0, "unlikely": -np.log(9), "likely": np.log(9)}


def classify(settings: ClassifySettings) -> Lesson:
    common = settings.for_scenery()
    runs, tracks = _descend(settings, np.array(settings.chosen_rates), frames=301, points=65)
    affordable = settings.task().problem.rows * settings.steps <= MOST_LADDER_WORK
    return Lesson(Scene(scenery(common), tracks, settings.steps, partial(_ladder, common, affordable)), runs)


def watch(settings: ClassifySettings) -> str:
    _, problem, rows, _ = settings.task()
    if rows > MOST_ROWS:
        return (
            f"Fitting a random sample of {MOST_ROWS:,} of your {rows:,} rows, as every step reads them all."
        )
    if problem.minimum is None:
        return "These classes can be separated, so no minimum exists and the weights grow for ever."
    if out_of_reach(settings):
        return "In raw units the valley is so narrow that stable rates crawl."
    if settings.l2:
        return f"With a penalty of {brief(settings.l2)}, there is always a minimum."
    return "The same descent, on log loss. Too large a rate now bounces."


def out_of_reach(settings: ClassifySettings) -> bool:
    """Whether raw x leaves even the best rate for the minimum's curvature short of it."""
    bowl = settings.task().problem.near_minimum
    if settings.standardise or not bowl or bowl.condition_number < 100:
        return False
    return bool(bowl.steps_needed(settings.start_point(), bowl.best_rate) > settings.steps)


def comparison(settings: ClassifySettings, runs: list[Run]) -> list[list[str]]:
    """Whose answer, then its parameters, loss and accuracy."""
    problem = settings.task().problem
    answers = {f"Descent at {brief(run.rate)}": run.params[-1] for run in runs}
    if problem.minimum is not None:
        answers["scikit-learn"] = _reference(settings.for_scenery().without("steps", "start"))
    return [
        [
            who,
            *(brief(float(value), 6) for value in (*params, problem.loss(params))),
            f"{problem.accuracy(params):.1%}",
        ]
        for who, params in answers.items()
    ]


@cached
def _reference(settings: ClassifySettings) -> Array:
    return settings.task().data.reference_logistic(settings.l2)


def _ladder(settings: ClassifySettings, affordable: bool) -> Ladder:
    return _rungs(settings) if affordable else Ladder([])


@cached
def _rungs(settings: ClassifySettings) -> Ladder:
    rungs = slider_rates(settings.suggest(), None)
    return Ladder(_descend(settings, rungs, frames=33, points=25)[1])


@np.errstate(all="ignore")
def _descend(
    settings: ClassifySettings, chosen: Array, frames: int, points: int
) -> tuple[list[Run], list[Track]]:
    problem, scene = settings.task().problem, scenery(settings.for_scenery())
    runs = sweep(problem, settings.start_point(), chosen, settings.steps)
    box = np.array([(axis.low, axis.high) for axis in scene.stills["data"].axes])
    shown = thinned(settings.steps, frames)

    def track(run: Run) -> Track:
        steps = shown[shown < len(run.steps)]
        params, losses = run.params[steps], run.losses[steps]
        channels: dict[str, Any] = {"step": steps, "p0": params[:, 0], "p1": params[:, 1], "loss": losses}
        channels |= {"excess": losses - problem.least_loss, "accuracy": 100 * problem.accuracy(params)}
        if scene.sliced_at is None:
            across = np.linspace(box[0, 0], box[0, 1], points)
            curve = {"curve_x": across[None], "curve_y": problem.probability(params, across)}
            return Track.of(run, channels | curve | {"height": losses + scene.lift})
        for name, logit in LINES.items():
            channels[f"{name}_x"], channels[f"{name}_y"] = _line(params, logit, box)
        return Track.of(
            run, channels | {"height": on_slice(problem, params[:, :2], scene.sliced_at) + scene.lift}
        )

    return runs, [track(run) for run in runs]


def _line(params: Array, logit: float, box: Array) -> Array:
    """Where the logit has this value, as x and y of two ends outside the box: (2, frames, 2). NaN at w = 0."""
    middle, span = box.mean(axis=1), np.ptp(box, axis=1)
    normal = params[:, :2] * span  # in units of the box
    length = np.hypot(*normal.T)[:, None]
    nearest = (logit - params[:, 2:] - params[:, :2] @ middle[:, None]) * normal / length**2
    along = normal[:, ::-1] * [1, -1] / length
    return np.asarray(middle + np.stack([nearest - along, nearest + along], axis=1) * span).transpose(2, 0, 1)
