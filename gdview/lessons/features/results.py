"""What the runs found, in words and numbers."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from gdcore import InputError, Run
from gdcore.arrays import Array
from gdcore.numerals import brief, counted
from gdcore.problems.least_squares import Score
from gdcore.verdicts.facts import ILL_CONDITIONED
from gdview.lessons.features.settings import BOTH_SCALINGS, FeatureSettings, Model, Task
from gdview.scene.records import LETTERS
from gdview.settings.cache import cached

#: A validation loss that ends this many times its lowest has clearly risen again.
RISEN = 1.1


class Stop(NamedTuple):
    step: int
    loss: float


@np.errstate(all="ignore")
def best_stop(validation: Score, run: Run) -> Stop:
    """Where the validation loss is lowest. On a run that has settled only rounding would decide, so then it is the end."""
    losses = validation.loss(run.params)
    row = -1 if losses[-1] <= np.nanmin(losses) * (1 + 1e-9) else np.nanargmin(losses)
    return Stop(int(run.steps[row]), float(losses[row]))


@np.errstate(all="ignore")
def overfits_after(task: Task, run: Run) -> int | None:
    """The best step to stop, if from there the validation loss clearly rises while the training loss falls."""
    if not task.validation:
        return None
    stop = best_stop(task.validation, run)
    then, last = task.training.loss(run.params[[stop.step, -1]])
    return stop.step if last < then and task.validation.loss(run.params[-1]) > RISEN * stop.loss else None


@cached
def better_degrees(model: Model) -> tuple[int, ...]:
    """Of the next few degrees, those whose exact fit at least halves both losses. If there are any, this one underfits."""

    def losses(task: Task) -> Array:
        assert task.validation
        return np.array([score.loss(task.problem.minimum) for score in (task.training, task.validation)])

    task, better = model.task(), []
    for degree in (model.degree + 1, model.degree + 2) if task.has_one_x and task.validation else ():
        with suppress(InputError):  # there is no such degree, or its powers are too large
            if (losses(model.model_copy(update={"degree": degree}).task()) < losses(task) / 2).all():
                better.append(degree)
    return tuple(better)


def opening(settings: FeatureSettings, runs: Sequence[Run]) -> str:
    """What to notice."""
    model, task = settings.model, settings.model.task()
    if settings.switches.view == "contours":
        return "The rounder the bowl, the sooner it is done."
    if better := better_degrees(model):
        return f"This is underfitting: degree {better[0]} does far better."
    furthest = int(np.argmin([run.losses[-1] for run in runs]))
    if (step := overfits_after(task, runs[furthest])) is not None:
        return f"{LETTERS[furthest]} is overfitting after step {step:,}."
    if model.l2:
        return "The penalty keeps the weights small."
    return "Each power of x has its own weight." if task.degree > 1 else "Each feature has its own weight."


@np.errstate(all="ignore")
def about_stopping(task: Task, run: Run) -> str:
    assert task.validation
    stop, last = best_stop(task.validation, run), brief(float(task.validation.loss(run.params[-1])))
    if stop.step == run.method.steps:
        return f"Its validation loss is lowest at the very end, {last}, so there was no reason to stop early."
    lowest = f"Its validation loss is lowest at step {stop.step:,}, where it is {brief(stop.loss)}."
    if overfits_after(task, run) is not None:
        return f"{lowest} It then rises to {last} while the training loss falls: that is overfitting."
    if run.losses[-1] > run.losses[stop.step]:
        return f"{lowest} The training loss then rises too, so the rate is to blame, and not overfitting."
    return f"{lowest} It ends at {last}."


def about_shape(model: Model) -> str:
    """What standardising does to the valley, and which columns are to blame for what is left of it."""
    raw, standard = (model.task_in(scaling).problem for scaling in BOTH_SCALINGS)
    left = standard.quadratic.condition_number
    change = f"The condition number is {brief(raw.quadratic.condition_number)} raw, and {brief(left)} standardised."
    if standard.size == 2:
        return change
    first, second = (name[:30] for name in standard.most_correlated)
    pair = f"{first} and {second}, at {standard.correlations[standard.closest_pair]:.3g}"
    if min(left, standard.correlation_condition) < ILL_CONDITIONED:
        return f"{change} The most correlated features are {pair}."
    return f"{change} That is still a valley, because features are correlated: most of all {pair}."


@np.errstate(all="ignore")
def comparison(task: Task, runs: Sequence[Run]) -> tuple[list[str], list[list[str]]]:
    """A table with a column for each run's end and for the exact answer, in the data's original units."""
    ends = np.array([*(run.params[-1] for run in runs), task.problem.minimum])
    names = [*(f"Weight of {name[:40]}" for name in task.raw.x_names), "Intercept"]
    rows = [
        *zip(names, task.data.in_original_units(ends).T, strict=True),
        ("Training loss", task.training.loss(ends)),
    ]
    if task.problem.l2:
        rows.append(("With the penalty", task.problem.loss(ends)))
    if task.validation:
        rows.append(("Validation loss", task.validation.loss(ends)))
    heads = [
        f"{letter}, after {counted(int(run.steps[-1]), 'step')}"
        for letter, run in zip(LETTERS, runs, strict=False)
    ]
    return ["", *heads, "Exact"], [[name, *(brief(value, 5) for value in values)] for name, values in rows]


def about_exact(task: Task) -> str:
    if len(task.problem.quadratic.curvatures) == task.problem.size:
        return ""
    return "The rows cannot tell all these weights apart, so many fits are equally good. The exact one here is one of them."
