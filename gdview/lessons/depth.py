"""Vanishing, healthy and exploding gradients in a deep network, and what each remedy does."""

from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from gdcore import Network, Run
from gdcore.arrays import Array
from gdcore.data import datasets
from gdcore.data.datasets import Dataset
from gdcore.network import cases
from gdcore.network.cases import CASES, Case
from gdcore.numerals import brief
from gdcore.problems.layers import ACTIVATIONS, SCHEMES
from gdcore.problems.network import MAX_DEPTH
from gdcore.verdicts.remedies import Remedy
from gdview import figures, labelled
from gdview.lessons.depth_remedies import REMEDIES
from gdview.methods import example_rate
from gdview.recipes import OPTIMIZER_RULE, OptimizerRecipe
from gdview.scene import LETTERS, Axis, Board, Card, Lesson, Mark, Panel, Scene, Scenery, Still, Track
from gdview.settings import Listed, Seed, Settings, cached, within

DATA_SETS = {"moons": "Moons", "circles": "Circles"}
PRESETS = {
    "Batch norm": "batch_norm=true",
    "Better weights": "initial=true",
    "Clipping": "activations=sigmoid,tanh,relu&clip=true",
    "Or just the rate?": "activations=tanh,tanh,tanh&weights=xavier,xavier,large&rates=0.005,2,0.00001",
}
#: What each network has a choice of: a label, and the options' titles.
PARTS = {
    "activations": ("units", {name: option.title for name, option in ACTIVATIONS.items()}),
    "weights": ("weights", {name: option.title for name, option in SCHEMES.items()}),
}
MOST_STEPS = 1000
FRAMES = 32
CELLS = 22  # along each side of the map of decision regions


Activation = Annotated[str, Field(pattern=f"^({'|'.join(ACTIVATIONS)})$")]
Scheme = Annotated[str, Field(pattern=f"^({'|'.join(SCHEMES)})$")]


class DepthSettings(Settings):
    data: Literal["moons", "circles"] = Field("moons", title="Data")
    depth: Annotated[int, within(1, MAX_DEPTH, "Hidden layers")] = cases.DEPTH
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
    optimizer: OptimizerRecipe = Field(
        cases.OPTIMIZER, title="Optimizer", description=f"one {OPTIMIZER_RULE}"
    )
    steps: Annotated[int, within(1, MOST_STEPS, "Steps")] = cases.STEPS
    seed: Seed = 0
    initial: bool = Field(False, title=REMEDIES["initial"].title)
    clip: bool = Field(False, title=REMEDIES["clip"].title)
    batch_norm: bool = Field(False, title=REMEDIES["batch_norm"].title)
    decay: bool = Field(False, title=REMEDIES["decay"].title)

    def suggest(self) -> list[float]:
        return [example_rate(self.optimizer, 10 * cases.RATE, cases.RATE, step_length=0.003)] * 3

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

    def dataset(self) -> Dataset:
        return (datasets.moons if self.data == "moons" else datasets.circles)(self.seed)


class Trained(NamedTuple):
    run: Run
    channels: dict[str, Array]
    factors: list[float]  # at the start, from the output back to the first layer
    nbytes: int


def train(settings: DepthSettings) -> Lesson:
    after, before = _networks(settings, settings.remedies()), _networks(settings, ())
    tracks = []
    for index, (now, then) in enumerate(zip(after, before, strict=True)):
        channels, rows = dict(now.channels), len(now.run.steps)
        for name in ("sizes", "loss") if settings.remedies() else ():
            # Either may overflow first.
            earlier = channels[f"before_{name}"] = np.full_like(channels[name], np.nan)
            earlier[: len(then.run.steps)] = then.channels[name][:rows]
        tracks.append(replace(Track.of(now.run, channels), subject=settings.made_of(index)))
    starts = np.concatenate([network.channels["sizes"][0] for network in (*after, *before)])
    return Lesson(
        Scene(_scenery(settings, starts), tracks, settings.steps), [network.run for network in after]
    )


def watch(settings: DepthSettings) -> str:
    pairs = zip(LETTERS, _networks(settings, ()), _networks(settings, settings.remedies()), strict=False)
    for letter, before, after in pairs:
        if before.run.cut_short and not after.run.cut_short:  # which leaves no dashed line to compare with
            return f"Without the remedy, {letter} overflows after step {before.run.steps[-1]:,}."
    return "Does the gradient survive the trip back to the first layer?"


def products(settings: DepthSettings) -> list[list[str]]:
    """Each network, the factors that its layers multiply the signal by before any step, and their product."""
    rows = []
    for letter, network in zip(LETTERS, _networks(settings, settings.remedies()), strict=False):
        factors = [brief(factor, 2) for factor in network.factors]
        shown = factors if len(factors) < 9 else [*factors[:5], "…", *factors[-2:]]
        rows.append([letter, " × ".join(shown), brief(float(network.channels["gain"][0]), 2)])
    return rows


def effects(settings: DepthSettings) -> list[list[str]]:
    """How each network ends without the remedies, and with them."""

    def ending(network: Trained) -> str:
        run, accuracy = network.run, network.channels["accuracy"][-1]
        outcome = f"Ends {accuracy:.0f}% right, with a loss of {brief(float(network.channels['loss'][-1]))}"
        return f"{run.verdict.heading}. {'The numbers overflow' if run.cut_short else outcome}."

    pairs = zip(LETTERS, _networks(settings, ()), _networks(settings, settings.remedies()), strict=False)
    return [[letter, *map(ending, both)] for letter, *both in pairs]


def _networks(settings: DepthSettings, remedies: tuple[str, ...]) -> list[Trained]:
    """Each is remembered by itself, so changing one does not train the other two again."""
    common = settings.for_scenery().without("activations", "weights", *REMEDIES)
    each = zip(map(Case, settings.activations, settings.weights), settings.chosen_rates, strict=True)
    return [_trained(common, case, rate, remedies) for case, rate in each]


@cached
@np.errstate(all="ignore")
def _trained(settings: DepthSettings, case: Case, rate: float, remedies: tuple[str, ...]) -> Trained:
    data, steps = settings.dataset(), settings.steps
    keep = np.union1d(np.arange(5), np.linspace(0, 1, FRAMES - 4) ** 1.5 * steps).astype(np.intp)
    options: dict[str, Any] = {
        "depth": settings.depth,
        "optimizer": settings.optimizer,
        "seed": settings.seed,
    }
    run = cases.train(data, case, remedies, rate=rate, steps=steps, keep=keep, **options)
    network, params = run.problem, run.params
    assert isinstance(network, Network)
    centres = (np.arange(CELLS) + 0.5) / CELLS
    x, y = (axis.low + centres * (axis.high - axis.low) for axis in labelled.scatter(data).axes)
    chances = network.probability(params, np.stack(np.meshgrid(x, y), axis=-1))
    flow = network.flow(params)
    gain = flow.gain
    channels = {
        # Without decay's penalty, so that it can be compared with a run that has none.
        "loss": network.log_loss(params) if network.decay else run.losses,
        "sizes": flow.gradients,
        "accuracy": 100 * network.accuracy(params),
    }
    channels["first_sizes"] = channels["sizes"][:1]
    channels |= {
        "gain": gain,
        "factor": gain ** (1 / network.depth),
        "regions": (255 * chances).round().astype(np.uint8),
    }
    return Trained(run, channels, flow.factors[0, ::-1].tolist(), 3 * params.nbytes + 100_000)


def _scenery(settings: DepthSettings, sizes: Array) -> Scenery:
    """`sizes` are the layers' gradients before any step, which no rate changes."""
    decades = np.log10(np.append(sizes[np.isfinite(sizes) & (sizes > 0)], [1e-3, 10]))
    size = Axis(
        "size of the gradient",
        10.0 ** np.floor(decades.min() - 0.5),
        10.0 ** np.ceil(decades.max() + 0.5),
        True,
    )
    layers = np.arange(1.0, settings.depth + 2)
    stills: dict[str, Still] = {
        "layers": figures.flat(
            Axis(
                f"layer (1 is the first, {settings.depth + 1} the output)", 0.4, layers[-1] + 0.6, whole=True
            ),
            size,
            [],
        ),
        "regions": labelled.scatter(settings.dataset(), keyed=False),
        "loss": figures.flat(
            Axis.clock(settings.steps),
            Axis("loss, no penalty" if settings.decay else "loss", 5e-4, 200, log=True),
            [],
        ),
    }

    def card(track: int) -> Card:
        gradients = [
            Mark("lit", (layers, "first_sizes"), track, "data"),
            Mark("dashes", (layers, "before_sizes"), track, "muted"),
            Mark("line", (layers, "sizes"), track, label="off the chart"),
            Mark("lit", (layers, "sizes"), track),
        ]
        loss = [
            Mark("ghost", ("step", "before_loss"), track, "ink"),
            Mark("curve", ("step", "loss"), track, label="{loss}"),
        ]
        key = "Grey: step 0" + (". Dashed: no remedy" if settings.remedies() else "")
        made = f"{settings.made_of(track)}{'' if settings.remedies() else ' weights'}. {key}"
        panels = [
            Panel("Gradient at each layer", "layers", gradients, True, caption=made),
            Panel(
                "Decision regions",
                "regions",
                [Mark("shade", ("regions",), track)],
                result="{accuracy:2}% right",
            ),
            Panel("Loss curve", "loss", loss),
        ]
        product = f"Now {settings.depth} layers at ×{{factor:3}} make ×{{gain:3}}"
        return Card(
            [track], panels, [Board("The product", [[product, "{accuracy:2}% right"]], [76, 24], track=track)]
        )

    return Scenery(stills, [card(track) for track in range(3)])
