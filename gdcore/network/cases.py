"""Three networks that share everything but their activation and initial weights, and remedies to try."""

from collections.abc import Collection
from typing import Any, NamedTuple

from gdcore.data.datasets import Dataset
from gdcore.descent import descend
from gdcore.errors import check_choice
from gdcore.optimizers import Momentum, Optimizer
from gdcore.problems.layers import ACTIVATIONS
from gdcore.problems.network import Network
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


CASES = {
    "vanishing": Case("sigmoid", "small"),
    "healthy": Case("tanh", "xavier"),
    "exploding": Case("tanh", "large"),
}

REMEDIES = ("initial", "clip", "batch_norm", "decay")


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
    """One network with these remedies, which are among REMEDIES. Takes `sweep`'s options, such as `keep`."""
    for remedy in remedies:
        check_choice("A remedy", remedy, REMEDIES)
    decay, clip = DECAY if "decay" in remedies else 0, CLIP if "clip" in remedies else None
    network = Network(data.x, data.y, depth, case.activation, "batch_norm" in remedies, decay)
    start = network.initial(
        ACTIVATIONS[case.activation].suits if "initial" in remedies else case.scheme, seed
    )
    return descend(network, start, rate, steps, optimizer=optimizer, clip=clip, seed=seed, **options)
