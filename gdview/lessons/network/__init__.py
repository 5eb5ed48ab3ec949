"""A small network learning a pattern, at one rate or at three."""

from dataclasses import replace
from typing import Any

import numpy as np

from gdcore import InputError, Run, sweep
from gdcore.problems.layers import ACTIVATIONS
from gdview.lessons.network import charts, diagram, prediction, worked
from gdview.lessons.network.settings import MOST_ROWS, NetworkSettings, Training
from gdview.lessons.runs.ground import ground_of
from gdview.scene.records import Card, Lesson, Panel, Scenery, Still, Switch, Track
from gdview.scene.surface import grid_size
from gdview.scene.tracks import tracks_of
from gdview.settings import turns
from gdview.settings.cache import cached

_OVERFITTING = "noise=60&test=90&layers=8,8&optimizer=adam&steps=2000"
PRESETS = {
    "Spiral": "data=spiral&noise=5&inputs=x1,x2,sine1,sine2&layers=8,8&optimizer=adam&batch=25&l2=0.0005",
    "No hidden layer": "inputs=square1,square2&layers=0",
    "Overfitting": _OVERFITTING,
    "L2 cures it": f"{_OVERFITTING}&l2=0.01",
    "Edge of stability": "data=chebyshev&layers=16&batch=20&rates=0.2&steps=8000&half=true&view=curvature",
}
#: Frames of a run. Each carries its pictures, and a curve over one x column is far smaller than a map over two.
FRAMES = {1: 161, 2: 56}
#: The test loss has turned once it is above its lowest by this share of the loss of guessing.
OVERFITS = 0.2
SLICE = (
    "The ground is a slice of the loss, along the two directions in which a run moves most. "
    "The loss curve is the true one."
)

VIEWS = {
    "model": "Model",
    "3d": "Surface",
    "contours": "Contours",
    "curvature": "Curvature",
    "point": "One point",
}
COMPARE = {"one": "One", "three": "Three"}
SWITCHES = [Switch("view", "View", VIEWS, list(VIEWS)), Switch("compare", "Rates", COMPARE, list(COMPARE))]


def train(settings: NetworkSettings) -> Lesson:
    training, view = settings.training, settings.switches.view
    task, rates = training.source.task(), tuple(settings.chosen_rates)
    if view == "point" and len(rates) > 1:
        raise InputError("A point is worked at one rate, and not at three.")
    runs = _trained(training, rates, settings.worked.step if view == "point" else 0)
    views = [View(settings, run, track) for track, run in enumerate(runs)]
    tracks, row = [each.track for each in views], settings.worked.row if view == "point" else 0

    stills = {"data": prediction.still(training.source, is_small=len(runs) > 1, ringed=row)}
    stills |= charts.loss_stills(training, float(tracks[0].channels["fit_loss"][0]))
    for each in views:
        stills |= each.stills
    has_test, caption = len(task.test.y) > 0, views[0].caption
    if view == "point":
        cards, shared = [worked.card(training, row)], []
    elif len(runs) == 1:
        cards = [Card([0], [prediction.panel(training.source, 0)])]
        shared = [*views[0].panels, charts.both_losses(has_test)]
        caption += f" {prediction.key(task)}"
    else:
        cards = [Card([track], each.panels) for track, each in enumerate(views)]
        shared = charts.compared_losses(range(len(runs)), has_test)
    note = "But it overfits." if len(runs) == 1 and overfits_from(training, tracks[0]) is not None else ""
    shown = {panel.still for panel in (*shared, *(panel for card in cards for panel in card.panels))}
    stills = {name: still for name, still in stills.items() if name in shown}
    scenery = Scenery(stills, cards, SWITCHES, shared=shared, caption=caption, note=note)
    return Lesson(scenery, tracks, runs, training.steps)


@cached
def _trained(training: Training, rates: tuple[float, ...], step: int) -> tuple[Run, ...]:
    """Frames are closest at the start, where most changes. `step` and the one after it are kept too."""
    network, seed = training.network(), training.source.seed
    start = network.initial(ACTIVATIONS[network.activation].suits, seed)
    spread = np.linspace(0, 1, FRAMES[training.source.task().coordinates]) ** 1.5 * training.steps
    keep = np.union1d(spread.round(), [1, step, step + 1])
    options: dict[str, Any] = {"optimizer": training.optimizer, "seed": seed}
    if not training.optimizer.uses_curvature:  # a curvature measured on one batch is of no use on the next
        options["batch_size"] = training.batch
    return tuple(sweep(network, start, rates, training.steps, keep=keep, **options))


class View:
    """One run's track, and the picture of it that the view switch asks for. No other is worked out."""

    @np.errstate(all="ignore")
    def __init__(self, settings: NetworkSettings, run: Run, index: int) -> None:
        training, view = settings.training, settings.switches.view
        network, is_alone = training.network(), len(settings.rates) == 1
        self.stills: dict[str, Still] = {}
        self.panels: list[Panel] = []
        self.caption = ""
        channels = charts.scores(training, run)
        if is_alone or view == "model":
            channels |= prediction.channels(training, run.params)

        if view == "model" and not is_alone:
            self.panels = [prediction.panel(training.source, index)]
            self.caption = (
                f"One network, from one start, at three rates. {prediction.key(training.source.task())}"
            )
        elif view in {"model", "point"}:
            channels |= diagram.channels(training, run.params)
            self.stills, self.panels = {"network": diagram.still(network)}, [diagram.panel(training)]
            if view == "model":
                self.caption = diagram.READING
            else:
                channels |= worked.channels(network, run.params, settings.worked.row)
        elif view == "curvature":
            channels["curvature"] = charts.curvatures(training, run)
            self.stills = {f"curvature {index}": charts.curvature_still(run, channels["curvature"])}
            self.panels, self.caption = [charts.curvature_panel(index)], _about_curvature(run)
        else:
            turns.expect(network.effort(grid_size(network) ** 2))
            ground = ground_of(network, [run])
            channels |= ground.channels(run.params, run.losses)
            self.stills = {f"{name} {index}": still for name, still in ground.stills.items()}
            held, remark = ground.held and f"This slice {ground.held}", ground.remarks[-1]
            shown = ground.panels([index])
            self.panels = [replace(panel, still=f"{panel.still} {index}", caption=held) for panel in shown]
            self.caption = f"{SLICE} {remark}".strip()
        self.track = tracks_of([run], of_run=lambda run: channels)[0]


def _about_curvature(run: Run) -> str:
    if not charts.stability_limit(run):
        return "This optimizer rescales its steps, so no one curvature is its limit."
    noise = " Batches add noise, which can upset a run below it." * bool(run.method.batch_size)
    return f"Above the limit, steps overshoot by more each time.{noise}"


def watch(settings: NetworkSettings, lesson: Lesson) -> str:
    source, view = settings.chosen.source, settings.switches.view
    if source.own and (rows := len(source.own.dataset.y)) > MOST_ROWS:
        return f"Using a random sample of {MOST_ROWS:,} of your {rows:,} rows."
    if view == "point":
        return f"One point’s trip through a {source.task().coordinates}-2-1 network, and back."
    if view == "curvature":
        if all(getattr(run.verdict.facts, "at_the_edge", False) for run in lesson.runs):
            return "The curvature climbs to its limit, and stays."
        return "How sharply does the loss bend?"
    if len(lesson.runs) == 1 and (step := overfits_from(settings.training, lesson.tracks[0])) is not None:
        return f"It overfits: the test loss is lowest near step {step:,}."
    network = settings.training.network()
    if len(lesson.runs) == 1 and "test_loss" in lesson.tracks[0].channels and (network.decay or network.l1):
        return "With its penalty, it does not overfit."
    if network.is_linear:
        return "This one can only add up its inputs."
    return "Watch simple units combine into a shape."


def overfits_from(training: Training, track: Track) -> int | None:
    """The frame's step at which the test loss is lowest, if it then rises well above that while the other falls."""
    channels = track.channels
    if "test_loss" not in channels:
        return None
    test, fit = channels["test_loss"], channels["fit_loss"]
    best, margin = int(test.argmin()), OVERFITS * training.network().loss_of_guessing
    has_turned = test[-5:].min() > test[best] + margin and fit[-5:].max() < fit[best]
    return int(channels["step"][best]) if has_turned else None
