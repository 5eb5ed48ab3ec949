"""Three networks that share everything but their activation and initial weights, and what each remedy does.

The outcomes hold at the settings below, on moons and circles. Other settings give other outcomes.
"""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from gdcore.datasets import Dataset
from gdcore.descent import descend
from gdcore.errors import check_choice
from gdcore.network.layers import ACTIVATIONS
from gdcore.network.model import Network
from gdcore.optimizers import Momentum, Optimizer
from gdcore.run import Run

DEPTH = 15
OPTIMIZER = Momentum()
RATE = 0.005
STEPS = 200
CLIP = 1.0
DECAY = 0.01


class Case(NamedTuple):
    activation: str
    scheme: str


class Effect(NamedTuple):
    #: With it, the network learns from nearly every seed (cures, harmless), seldom (fails), or less (hinders).
    outcome: Literal["cures", "fails", "harmless", "hinders"]
    text: str


class Remedy(NamedTuple):
    title: str
    effects: dict[str, Effect]  # by case


CASES = {
    "vanishing": Case("sigmoid", "small"),
    "healthy": Case("tanh", "xavier"),
    "exploding": Case("tanh", "large"),
}

REMEDIES = {
    "initial": Remedy(
        "Better initial weights",
        {
            "vanishing": Effect(
                "fails",
                "Xavier weights pass on more of the signal, but a sigmoid's slope of 1/4 at most still loses it.",
            ),
            "healthy": Effect("harmless", "It has Xavier weights already, so nothing changes."),
            "exploding": Effect("cures", "Xavier weights bring the typical factor close to 1."),
        },
    ),
    "clip": Remedy(
        "Gradient clipping",
        {
            "vanishing": Effect(
                "fails", "Clipping only shortens a gradient, and this one is too short already."
            ),
            "healthy": Effect("harmless", "It learns either way."),
            "exploding": Effect(
                "fails",
                "Clipping caps each step, which can prevent an overflow. But it shrinks all layers alike, "
                "so the first still swamp the last, and this network seldom learns.",
            ),
        },
    ),
    "batch_norm": Remedy(
        "Batch normalisation",
        {
            "vanishing": Effect(
                "cures",
                "Rescaling every layer makes up for what the sigmoid takes away. "
                "With weights this small, the loss can still spike.",
            ),
            "healthy": Effect("harmless", "It learns either way."),
            "exploding": Effect(
                "cures", "The factors fall, though they stay a little above 1, and the network learns."
            ),
        },
    ),
    "decay": Remedy(
        "Weight decay",
        {
            "vanishing": Effect("fails", "Smaller weights pass on even less of the signal."),
            "healthy": Effect("hinders", "Smaller weights fit the training rows less closely, and later."),
            "exploding": Effect(
                "fails", "It shrinks the weights only as it trains: too late, and too little in so few steps."
            ),
        },
    ),
}


def train(
    data: Dataset,
    case: Case,
    remedies: Collection[str] = (),
    *,
    depth: int = DEPTH,
    optimizer: Optimizer = OPTIMIZER,
    rate: float = RATE,
    steps: int = STEPS,
    seed: int = 0,
    **options: Any,
) -> Run:
    """One network with these remedies, which are keys of REMEDIES. Takes `sweep`'s options, such as `keep`."""
    for remedy in remedies:
        check_choice("A remedy", remedy, REMEDIES)
    decay, clip = DECAY if "decay" in remedies else 0, CLIP if "clip" in remedies else None
    network = Network(data.x, data.y, depth, case.activation, "batch_norm" in remedies, decay)
    start = network.initial(
        ACTIVATIONS[case.activation].suits if "initial" in remedies else case.scheme, seed
    )
    return descend(network, start, rate, steps, optimizer=optimizer, clip=clip, seed=seed, **options)
