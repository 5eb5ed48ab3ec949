"""Curves along a run: both losses, and the largest curvature against its stability limit."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gdcore import Run
from gdcore.analysis.curvature import PRODUCTS, largest_curvature
from gdcore.arrays import Array
from gdcore.numerals import brief
from gdview.lessons.network.settings import Training
from gdview.scene import figures, panels
from gdview.scene.records import Axis, Mark, Panel, Still
from gdview.settings import turns


def scores(training: Training, run: Run) -> dict[str, Any]:
    """Losses are without the penalties, so that the training rows' can be compared with the test rows'."""
    network, test = training.network(), training.source.task().test
    channels: dict[str, Any] = {
        "epoch": run.steps / run.method.batches(network.rows).per_epoch,
        "fit_loss": network.data_loss(run.params) if network.decay or network.l1 else run.losses,
    }
    if not network.regression:
        channels["accuracy"] = 100 * network.accuracy(run.params)
    if len(test.y):
        inputs = training.model.inputs_at(test.x)
        channels["test_loss"] = network.loss_on(run.params, inputs, test.y)
        if not network.regression:
            channels["test_accuracy"] = 100 * ((network.output(run.params, inputs) > 0) == test.y).mean(
                axis=1
            )
    return channels


def loss_stills(training: Training, first: float) -> dict[str, Still]:
    """`first` is the loss before any step."""
    model, top = training.model, 1.4 * max(first, training.network().loss_of_guessing)
    suffix = ", without the penalty" if model.l1 or model.l2 else ""
    return {
        name: figures.flat(Axis.clock(training.steps), Axis(name + suffix, -0.04 * top, top), [])
        for name in ("loss", "training loss", "test loss")
    }


def both_losses(has_test: bool) -> Panel:
    marks = [Mark("curve", ("step", "fit_loss"), label="{fit_loss:3}")]
    caption = "epoch {epoch:3}   training {fit_loss:3}"
    if has_test:
        test = ("step", "test_loss")
        marks = [
            Mark("curve", test, colour="muted"),
            Mark("dots", test, colour="muted", label="test"),
            *marks,
        ]
        caption += "   test {test_loss:3}"
    return Panel("Loss curve", "loss", marks, caption=caption)


def compared_losses(tracks: Sequence[int], has_test: bool) -> list[Panel]:
    kinds = [("training loss", "fit_loss"), ("test loss", "test_loss")][: 1 + has_test]
    return [
        Panel(name.capitalize(), name, [panels.curve("step", channel, track) for track in tracks])
        for name, channel in kinds
    ]


def curvatures(training: Training, run: Run) -> Array:
    network = training.network()
    turns.expect(PRODUCTS * network.effort(len(run.steps)))
    return largest_curvature(network, run.params)


def stability_limit(run: Run) -> float | None:
    """The curvature above which this run's steps overshoot by more each time, if its optimizer has one."""
    bound = run.method.optimizer.stability_bound
    return bound and bound / run.rate


def curvature_still(run: Run, values: Array) -> Still:
    """A limit that is far above the run would flatten it, and is then only named."""
    clock, limit = Axis.clock(run.method.steps), stability_limit(run)
    finite = values[np.isfinite(values)]
    usual = float(np.quantile(finite, 0.9)) if len(finite) else 0
    is_near = limit is not None and limit < 10 * usual
    peak = min(float(finite.max(initial=0)), 3 * usual)  # a spike is let run out of the frame
    top = max(1.1 * peak, 1.4 * limit if limit and is_near else 0) or 1.0
    height = Axis("largest curvature", -0.03 * top, top)
    if not limit:
        return figures.flat(clock, height, [])
    name = f"{brief(limit * run.rate)} / rate = {brief(limit)}"
    if not is_near:
        return figures.flat(
            clock, height, [], notes=[figures.note(f"↑ {name}", clock.high, top, "right top", "ink")]
        )
    unstable = figures.area([0, clock.high, clock.high, 0], [limit, limit, top, top], "danger-wash")
    note = figures.note("unstable", 0, top, "left top", "danger")
    return figures.flat(clock, height, [unstable, figures.level(clock, limit)], notes=[note], key=name)


def curvature_panel(track: int) -> Panel:
    curve = panels.curve("step", "curvature", track, tagged=False)
    return Panel("Largest curvature", f"curvature {track}", [curve], True, caption="curvature {curvature:3}")
