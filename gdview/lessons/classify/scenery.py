"""The classifier's figures and layout. With two features there are three parameters, so the ground is a slice."""

from dataclasses import replace

import numpy as np

from gdcore import descend
from gdcore.numerals import brief
from gdview.lessons.classify.settings import Descent
from gdview.scene import figures, labelled, panels
from gdview.scene.records import Axis, Card, Mark, Panel, Scenery, Switch
from gdview.scene.surface import Slice, Surface
from gdview.settings.cache import cached


@cached
def surface(descent: Descent) -> Surface:
    problem, start = descent.problem, np.array(descent.start)
    goal, origin = problem.minimum, np.zeros(problem.size)
    if goal is None:
        goal = descend(problem, origin, descent.suggestion().good, descent.steps, keep=[]).params[-1]
    # Frame the usual start too, so that a start clicked inside the frame leaves it as it is.
    units = 1 / np.sqrt(np.diag(problem.hessian(origin))[:2])
    reach = max(1.3 * np.abs(goal[:2] / units).max(), np.abs((start - goal)[:2] / units).max(), 1) * units
    names = ("slope w", "intercept b") if problem.size == 2 else ("weight w₁", "weight w₂")
    x, y = (
        Axis(name, middle - half, middle + half)
        for name, middle, half in zip(names, goal, reach, strict=False)
    )
    minima = np.empty((0, problem.size)) if problem.minimum is None else goal[None]
    return Surface.over(problem, x, y, minima, start, log=30, plane=Slice.through(goal))


@cached
def scenery(descent: Descent) -> Scenery:
    (data, problem, rows), ground, clock = descent.classes.task(), surface(descent), Axis.clock(descent.steps)
    stills = ground.stills(np.array(descent.start), clock, "floor" if problem.minimum is None else "minimum")
    stills["data"] = labelled.scatter(data, ", standardised" if descent.classes.standardise else "", rows)
    stills["accuracy"] = figures.flat(clock, Axis("accuracy, %", -4, 104), [])
    numbers = "loss {loss}   accuracy {accuracy:3}%"
    caption, name, beside = "w {x:3}   b {y:3}   loss {loss}", "Data and sigmoid", "contours"
    if problem.size > 2:
        (x, y), b = ground.contours.axes, ground.slice.origin[-1]
        caption, name, beside = (
            f"A slice of the loss, at b = {brief(b)}",
            "Data and decision boundary",
            "slice",
        )
        title = f"slice: w₂, at b = {brief(b, 2)}"
        stills["slice"] = figures.flat(x, replace(y, title=title), ground.contours.figure["data"])

    def card(track: int) -> Card:
        ends = ("curve_x", "curve_y")
        model = [Mark("line", ends, track, label="off the chart")]
        if problem.size > 2:
            model = [Mark("sides", ends, track), replace(model[0], colour="ink")]
            model += [Mark("dashes", (f"{side}_x", f"{side}_y"), track) for side in ("unlikely", "likely")]
        shown = [
            *ground.panels([track], caption),
            Panel(name, "data", model, True, {"view": "data"}, numbers),
            Panel(f"{name}, small", "data", model, when={"view": "3d|contours"}, result=numbers),
            Panel(
                "Loss contours, small", beside, ground.marks([track]), when={"view": "data"}, click="start"
            ),
        ]
        return Card([track], shown)

    accuracies = [panels.curve("step", "accuracy", track) for track in range(3)]
    shared = [
        *panels.loss_panels(range(3)),
        Panel("Accuracy", "accuracy", accuracies, when={"axis": "accuracy"}),
    ]
    reading = (
        "The solid line is the decision boundary, and the dashed ones are probabilities of 10% and 90%. "
        "The ball is that line’s weights, on one slice of the loss."
        if problem.size > 2
        else "The S-shaped curve is the probability that the model gives each x. The ball is that curve’s w and b."
    )
    switches = [
        Switch(
            "view", "View", {**panels.VIEW.options, "data": "Sigmoid" if problem.size == 2 else "Boundary"}
        ),
        Switch("axis", "Curve", {"linear": "Loss", "log": "Log", "accuracy": "Accuracy"}),
    ]
    return Scenery(
        stills,
        [card(track) for track in range(3)],
        switches,
        shared=shared,
        caption=f"{labelled.key(data)} {reading}",
    )
