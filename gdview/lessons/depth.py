"""Vanishing, healthy and exploding gradients in a deep network, and what each remedy does."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from gdcore import Network, Run
from gdcore.data import datasets
from gdcore.data.datasets import Dataset
from gdcore.network import cases
from gdcore.network.cases import CASES, Case
from gdcore.numerals import brief
from gdcore.problems.layers import ACTIVATIONS, SCHEMES
from gdcore.problems.network import MAX_DEPTH
from gdcore.verdicts.network_facts import LOPSIDED
from gdcore.verdicts.remedies import Remedy
from gdview.lessons.depth_remedies import REMEDIES
from gdview.lessons.methods import example_rate
from gdview.scene import figures, labelled, panels, shading
from gdview.scene.records import LETTERS, Axis, Card, Lesson, Mark, Panel, Scenery, Still, Track
from gdview.scene.tracks import tracks_of
from gdview.settings.cache import cached
from gdview.settings.fields import Listed, Seed, within
from gdview.settings.recipes import OPTIMIZER_RULE, OptimizerRecipe
from gdview.settings.records import Record, Settings

DATA_SETS = {"moons": "Moons", "circles": "Circles"}
PRESETS = {
    "Batch norm": "batch_norm=true",
    "Better weights": "initial=true",
    "ReLU, clipped": "activations=sigmoid,tanh,relu&clip=true",
    "Or just the rate?": "activations=tanh,tanh,tanh&weights=xavier,xavier,large&rates=0.005,2,0.00001",
}
#: What each network has a choice of: a label, and the options' titles.
PARTS = {
    "activations": ("units", {name: option.title for name, option in ACTIVATIONS.items()}),
    "weights": ("weights", {name: option.title for name, option in SCHEMES.items()}),
}
MOST_STEPS = 1000
FRAMES = 32
CELLS = 26  # along each side of the map of decision regions


Activation = Annotated[str, Field(pattern=f"^({'|'.join(ACTIVATIONS)})$")]
Scheme = Annotated[str, Field(pattern=f"^({'|'.join(SCHEMES)})$")]


class Training(Record):
    """What the three networks share."""

    data: Literal["moons", "circles"] = Field("moons", title="Data")
    depth: Annotated[int, within(1, MAX_DEPTH, "Hidden layers")] = cases.DEPTH
    optimizer: OptimizerRecipe = Field(
        cases.OPTIMIZER, title="Optimizer", description=f"one {OPTIMIZER_RULE}"
    )
    steps: Annotated[int, within(1, MOST_STEPS, "Steps")] = cases.STEPS
    seed: Seed = 0

    @cached
    def dataset(self) -> Dataset:
        return (datasets.moons if self.data == "moons" else datasets.circles)(self.seed)


class DepthSettings(Settings):
    training: Training
    activations: Annotated[tuple[Activation, ...], Listed] = Field(
        tuple(case.activation for case in CASES.values()),
        min_length=3,
        max_length=3,
        description=f"three of {', '.join(ACTIVATIONS)}",
    )
    weights: Annotated[tuple[Scheme, ...], Listed] = Field(
        tuple(case.scheme for case in CASES.values()),
        min_length=3,
        max_length=3,
        description=f"three of {', '.join(SCHEMES)}",
    )
    initial: bool = Field(False, title=REMEDIES["initial"].title)
    clip: bool = Field(False, title=REMEDIES["clip"].title)
    batch_norm: bool = Field(False, title=REMEDIES["batch_norm"].title)
    decay: bool = Field(False, title=REMEDIES["decay"].title)

    def suggest(self) -> list[float]:
        return [example_rate(self.training.optimizer, 10 * cases.RATE, cases.RATE, step_length=0.003)] * 3

    def changeable(self, track: int) -> set[str]:
        return {"rate", "steps", "weights", "batch_norm"} | ({"decay"} if self.decay else set())

    def edit_for(self, remedy: Remedy, track: int) -> dict[str, object]:
        edits: dict[str, dict[str, object]] = {
            "weights": {f"weights.{track}": ACTIVATIONS[self.activations[track]].suits},
            "batch_norm": {"batch_norm": True},
            "decay": {"optimizer": remedy.changes["optimizer"]}
            if "optimizer" in remedy.changes
            else {"decay": False},
        }
        return edits.get(remedy.change) or super().edit_for(remedy, track)

    def remedies(self) -> tuple[str, ...]:
        return tuple(key for key in REMEDIES if getattr(self, key))

    def made_of(self, index: int) -> str:
        activation = ACTIVATIONS[self.activations[index]]
        return (
            f"{activation.title}, {SCHEMES[activation.suits if self.initial else self.weights[index]].title}"
        )


def train(settings: DepthSettings) -> Lesson:
    after, before = _networks(settings, settings.remedies()), _networks(settings, ())
    tracks = []
    for index, ((run, now), (_, then)) in enumerate(zip(after, before, strict=True)):
        channels = dict(now.channels)
        for name in ("sizes", "loss") if settings.remedies() else ():
            earlier = channels[f"before_{name}"] = np.full(
                channels[name].shape, np.nan
            )  # either may overflow first
            earlier[: len(then.channels[name])] = then.channels[name][: len(run.steps)]
        tracks.append(replace(now, channels=channels, subject=settings.made_of(index)))
    gain = max(float(track.channels["gain"][0]) for _, track in (*after, *before))
    return Lesson(_scenery(settings, gain), tracks, [run for run, _ in after], settings.training.steps)


def watch(settings: DepthSettings) -> str:
    pairs = zip(LETTERS, _networks(settings, ()), _networks(settings, settings.remedies()), strict=False)
    for letter, (before, _), (after, _) in pairs:
        if before.cut_short and not after.cut_short:  # which leaves no dashed line to compare with
            units = ACTIVATIONS[settings.activations[LETTERS.index(letter)]].title
            return f"{letter} has {units} units. Without the remedy it overflows after step {before.steps[-1]:,}."
    return "Does the gradient survive the trip back to the first layer?"


def products(lesson: Lesson) -> list[list[str]]:
    """Each network, the factors that its layers multiply the signal by before any step, and their product."""
    rows = []
    for letter, track in zip(LETTERS, lesson.tracks, strict=False):
        factors = [brief(factor, 2) for factor in track.channels["first_factors"][0, ::-1].tolist()]
        shown = factors if len(factors) < 9 else [*factors[:5], "…", *factors[-2:]]
        rows.append([letter, " × ".join(shown), brief(float(track.channels["gain"][0]), 2)])
    return rows


def effects(settings: DepthSettings) -> list[list[str]]:
    """How each network ends without the remedies, and with them."""

    def ending(run: Run, track: Track) -> str:
        accuracy, loss = track.channels["accuracy"][-1], float(track.channels["loss"][-1])
        outcome = f"Ends {accuracy:.0f}% right, with a loss of {brief(loss)}"
        return f"{track.heading}. {'The numbers overflow' if run.cut_short else outcome}."

    pairs = zip(LETTERS, _networks(settings, ()), _networks(settings, settings.remedies()), strict=False)
    return [[letter, ending(*before), ending(*after)] for letter, before, after in pairs]


def _networks(settings: DepthSettings, remedies: tuple[str, ...]) -> list[tuple[Run, Track]]:
    """Each is remembered by itself, so changing one does not train the other two again."""
    each = zip(map(Case, settings.activations, settings.weights), settings.chosen_rates, strict=True)
    return [_trained(settings.training, case, rate, remedies) for case, rate in each]


@cached
def _trained(training: Training, case: Case, rate: float, remedies: tuple[str, ...]) -> tuple[Run, Track]:
    data, options = training.dataset(), training.model_dump(include={"depth", "steps", "seed"})
    keep = np.union1d(np.arange(5), np.linspace(0, 1, FRAMES - 4) ** 1.5 * training.steps).astype(np.intp)
    run = cases.train(data, case, remedies, optimizer=training.optimizer, rate=rate, keep=keep, **options)
    return run, tracks_of([run], of_run=partial(_channels, data))[0]


def _channels(data: Dataset, run: Run) -> dict[str, Any]:
    network, params = run.problem, run.params
    assert isinstance(network, Network)
    x, y = (np.linspace(axis.low, axis.high, CELLS) for axis in labelled.scatter(data).axes)
    logits, flow = network.output(params, np.stack(np.meshgrid(x, y), axis=-1)), network.flow(params)
    sizes = flow.signals / flow.signals[:, -1:]
    return {
        # Without decay's penalty, so that it can be compared with a run that has none.
        "loss": network.data_loss(params) if network.decay else run.losses,
        "sizes": sizes,
        "first_sizes": sizes[:1],
        "first_factors": flow.factors[:1],
        "accuracy": 100 * network.accuracy(params),
        "gain": flow.gain,
        "factor": flow.gain ** (1 / network.depth),
        "regions": shading.of_logits(logits.reshape(-1, CELLS, CELLS)),
    }


def _frame(depth: int, gain: float) -> Still:
    """Eight decades hold both thresholds. More would flatten an explosion, so a vanished gradient leaves the frame."""
    top = 4 * 10.0 ** np.ceil(np.log10(np.clip(gain, 1e3, 1e100)))
    x = Axis(f"layer (1 is the first, {depth + 1} the output)", 0.4, depth + 1.6, whole=True)
    y = Axis("gradient, as a multiple of the output’s", 2e-5, top, log=True)
    across = [x.low, x.high, x.high, x.low]
    zones = [(LOPSIDED, y.high), (y.low, 1 / LOPSIDED)]
    return figures.flat(
        x,
        y,
        [figures.area(across, [low, low, high, high], "danger-wash") for low, high in zones],
        notes=[
            figures.note("explodes", x.high, np.log10(y.high), "right top", "danger"),
            figures.note("vanishes", x.low, np.log10(1 / LOPSIDED), "left top", "danger"),
        ],
    )


def _scenery(settings: DepthSettings, gain: float) -> Scenery:
    """`gain` is the greatest before any step, which no rate changes."""
    training = settings.training
    layers = np.arange(1.0, training.depth + 2)
    loss = Axis("loss, no penalty" if settings.decay else "loss", 5e-4, 200, log=True)
    stills = {
        "layers": _frame(training.depth, gain),
        "regions": labelled.scatter(training.dataset()),
        "loss": figures.flat(Axis.clock(training.steps), loss, []),
    }

    def card(track: int) -> Card:
        gradients = [
            Mark("lit", (layers, "first_sizes"), track, "data"),
            Mark("dashes", (layers, "before_sizes"), track, "muted"),
            Mark("line", (layers, "sizes"), track),
            Mark("lit", (layers, "sizes"), track),
            Mark("dots", (layers[:1], "gain"), track, label="×{gain:2}"),
        ]
        made = f"{settings.made_of(track)} weights"
        regions = shading.regions("regions", track)
        return Card(
            [track],
            [
                Panel("Gradient at each layer", "layers", gradients, True, caption=made),
                Panel("Decision regions", "regions", regions, caption="{accuracy:2}% right"),
            ],
        )

    losses = [Mark("ghost", ("step", "before_loss"), track) for track in range(3)]
    losses += [panels.curve("step", "loss", track) for track in range(3)]
    caption = (
        "The gradient starts at the output, on the right, and each layer multiplies it on its way back. "
        "Grey dots show it before any step."
        + " Dashed and faint lines are without the remedies."
        * bool(settings.remedies())
    )
    cards = [card(track) for track in range(3)]
    return Scenery(stills, cards, shared=[Panel("Loss curve", "loss", losses)], caption=caption)
