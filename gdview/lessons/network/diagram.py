"""The network itself: a little map for each unit, and a line for each weight."""

from itertools import pairwise
from typing import Any

import numpy as np

from gdcore import Network
from gdcore.arrays import Array
from gdcore.numerals import counted
from gdview.lessons.network import prediction
from gdview.lessons.network.settings import Training
from gdview.scene import figures, shading
from gdview.scene.records import Mark, Panel, Still

#: Points along each side of a unit's map. A large network has smaller maps, and more of them to send.
CELLS, FEWER_CELLS, MANY_UNITS = 16, 12, 12
#: A weight of this size is drawn at about three quarters of the greatest thickness.
HEAVY = 3
READING = (
    "Each square shows one unit’s value at every point, and each line is a weight, thicker if larger. "
    "Orange is positive and blue negative."
)


def _counts(network: Network) -> list[int]:
    return [network.x.shape[1], *network.widths, 1]


def _columns(network: Network) -> Array:
    return np.linspace(0.16, 0.93, network.layers + 1)


def places(network: Network) -> Array:
    """(2, nodes): x and y from 0 to 1, for the inputs, each layer's units and the output."""
    counts = _counts(network)
    gap = 0.9 / max(counts)
    heights = [0.46 + min(gap, 0.45) * ((count - 1) / 2 - np.arange(count)) for count in counts]
    return np.array([np.repeat(_columns(network), counts), np.concatenate(heights)])


def ends(network: Network) -> Any:
    """(2, weights): the nodes that each weight leads from and to, in the order of the parameters."""
    nodes = np.split(np.arange(sum(_counts(network))), np.cumsum(_counts(network))[:-1])
    return np.hstack([np.reshape(np.meshgrid(before, after), (2, -1)) for before, after in pairwise(nodes)])


def still(network: Network) -> Still:
    titles = ["inputs", *(counted(units, "unit") for units in network.widths), "output"]
    columns = zip(titles, _columns(network).tolist(), strict=True)
    return figures.blank("layers", "units", [figures.note(title, x, 1, "center top") for title, x in columns])


def channels(training: Training, params: Array) -> dict[str, Any]:
    network = training.network()
    points = prediction.grid(training.source, CELLS if sum(network.widths) <= MANY_UNITS else FEWER_CELLS)
    inputs = training.model.inputs_at(points.reshape(-1, points.shape[-1]))
    values = network.unit_values(params, inputs)
    # Inputs, logits and ReLUs have no bound, so their colours only approach full strength.
    unbounded = slice(-1, None) if network.activation in {"tanh", "sigmoid"} else slice(None)
    values[:, unbounded] = np.tanh(values[:, unbounded] / 1.5)
    return {
        "weights": shading.as_bytes(np.tanh(params[:, network.is_weight == 1] / HEAVY)),
        "input_maps": shading.as_bytes(np.tanh(inputs.T / 1.5)).reshape(1, -1, *points.shape[:2]),
        "unit_maps": shading.as_bytes(values).reshape(len(params), -1, *points.shape[:2]),
    }


def panel(training: Training) -> Panel:
    network, inputs = training.network(), training.model.input_titles
    at = (*places(network), *ends(network), "weights", "input_maps", "unit_maps")
    summary = f"Its inputs are {', '.join(inputs)}"
    return Panel(
        "The network",
        "network",
        [Mark("graph", at, label="\n".join(inputs))],
        True,
        summary=summary,
    )
