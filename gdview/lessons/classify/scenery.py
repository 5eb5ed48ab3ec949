"""The classifier's figures and layout. With two features there are three parameters, so the ground is a slice."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from gdcore import Logistic, descend
from gdcore.arrays import Array
from gdcore.numerals import brief, rounded
from gdview import figures, labelled, panels
from gdview.ground import Ground
from gdview.lessons.classify.settings import ClassifySettings
from gdview.scene import Axis, Card, Mark, Panel, Scenery, Switch
from gdview.settings import cached


@dataclass(frozen=True, eq=False)
class SlicedScenery(Scenery):
    """The scenery, and the intercept at which its ground is sliced, if it is."""

    sliced_at: float | None = None
    lift: float = 0  # see Ground


def on_slice(problem: Logistic, weights: ArrayLike, intercept: float | None) -> Array:
    if intercept is None:
        return problem.loss(weights)
    return problem.loss(np.insert(np.asarray(weights, dtype=float), 2, intercept, axis=-1))


@cached
def scenery(settings: ClassifySettings) -> SlicedScenery:
    data, problem, rows, _ = settings.task()
    start, flat = settings.start_point(), problem.size == 2
    goal = problem.minimum
    if goal is None:
        goal = descend(
            problem, np.zeros(problem.size), settings.suggest().good, settings.steps, keep=[]
        ).params[-1]
    sliced_at = None if flat else rounded(goal[-1], 4)

    # Frame the usual start too, so that a start clicked inside the frame leaves it as it is.
    units = 1 / np.sqrt(np.diag(problem.hessian(np.zeros(problem.size)))[:2])
    reach = max(1.3 * np.abs(goal[:2] / units).max(), np.abs((start - goal)[:2] / units).max(), 1) * units
    names = ("slope w", "intercept b") if flat else ("weight w₁", "weight w₂")
    x, y = (
        Axis(name, middle - half, middle + half)
        for name, middle, half in zip(names, goal, reach, strict=False)
    )
    minima = np.empty((0, 2)) if problem.minimum is None else goal[None, :2]
    ground = Ground.over(lambda p: on_slice(problem, p, sliced_at), x, y, minima, start[:2], log=30, size=41)

    clock, least = Axis.clock(settings.steps), problem.least_loss
    excess = float(problem.loss(start)) - least
    stills = {
        "surface": ground.surface,
        "contours": ground.contours,
        "data": labelled.scatter(data, ", standardised" if settings.standardise else "", rows),
        "accuracy": figures.flat(clock, Axis("accuracy, %", -4, 104), []),
        **panels.loss_stills(
            clock, least, excess if excess > 1e-12 else 1.0, "minimum" if len(minima) else "floor"
        ),
    }
    bottom = [*minima.T, ground.loss(minima) + ground.lift]
    numbers = "loss {loss}   accuracy {accuracy:3}%"
    caption = (
        f"w {{p0:3}}   b {{p1:3}}   {numbers}" if flat else f"A slice of the loss, at b = {brief(goal[-1])}"
    )
    if not flat:
        title = f"slice: w₂, at b = {brief(goal[-1], 2)}"
        stills["slice"] = figures.flat(x, replace(y, title=title), ground.contours.figure["data"])

    def card(track: int) -> Card:
        def over(*at: str) -> list[Mark]:
            return [
                Mark("star", bottom[: len(at)], colour="best"),
                Mark("trail", at, track, label="off the chart"),
            ]

        model = [Mark("line", ("curve_x", "curve_y"), track, label="off the chart")]
        model += [Mark("dashes", (f"{side}_x", f"{side}_y"), track) for side in ("unlikely", "likely")]
        name = "Data and sigmoid" if flat else "Data and decision boundary"
        beside = "contours" if flat else "slice"
        accuracy = Panel(
            "Accuracy", "accuracy", [Mark("curve", ("step", "accuracy"), track)], when={"axis": "accuracy"}
        )
        shown = [
            Panel("Loss surface", "surface", over("p0", "p1", "height"), True, {"view": "3d"}, caption),
            Panel(
                "Loss contours", "contours", over("p0", "p1"), True, {"view": "contours"}, caption, "start"
            ),
            Panel(name, "data", model, True, {"view": "data"}, numbers),
            Panel(f"{name}, small", "data", model, when={"view": "3d|contours"}, result=numbers),
            Panel("Loss contours, small", beside, over("p0", "p1"), when={"view": "data"}, click="start"),
        ]
        return Card([track], [*shown, *panels.loss_panels([track]), accuracy])

    switches = [
        Switch("view", "View", {**panels.VIEW.options, "data": "Sigmoid" if flat else "Boundary"}),
        Switch("axis", "Curve", {"linear": "Loss", "log": "Log", "accuracy": "Accuracy"}),
    ]
    return SlicedScenery(
        stills, [card(track) for track in range(3)], switches, sliced_at=sliced_at, lift=ground.lift
    )
