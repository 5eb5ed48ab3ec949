"""One forward and one backward pass, for one point, in numbers. The network has one hidden layer of two units."""

from dataclasses import replace

import numpy as np

from gdcore import InputError, Network
from gdcore.arrays import Array
from gdcore.problems.layers import ACTIVATIONS
from gdview.lessons.network import diagram, prediction
from gdview.lessons.network.settings import Training
from gdview.scene.records import Board, Card, Mark

BELOW = "₁₂"  # subscripts
#: The activation's derivative, with # for the unit's number.
SLOPES = {"tanh": "(1 − {(h#):3}²)", "sigmoid": "{h#:3} × (1 − {h#:3})", "relu": "{slope#}", "linear": "1"}


@np.errstate(all="ignore")
def channels(network: Network, params: Array, row: int) -> dict[str, Array]:
    """The numbers come from the back-propagation that trains it. `row` counts from 1."""
    if row > network.rows:
        raise InputError(f"There are only {network.rows:,} training points, so there is no point {row:,}.")
    x, y = network.x[row - 1 : row], network.y[row - 1 : row]
    gradient, (hidden_signal, signal), (hidden, output) = network.backward(params, slice(row - 1, row))
    first, second = network.parts
    by_unit = {
        "b": params[:, first.biases],
        "z": hidden.z[..., 0],
        "h": output.inputs[..., 0],
        "slope": ACTIVATIONS[network.activation].derivative(hidden.z[..., 0]),
        "v": params[:, second.weights],
        "delta": hidden_signal[..., 0],
        "dv": gradient[:, second.weights],
    }
    numbers = {f"{name}{unit}": values[:, unit] for name, values in by_unit.items() for unit in range(2)}
    for index, (unit, feature) in enumerate(np.ndindex(first.shape)):
        numbers |= {f"w{unit}{feature}": params[:, index], f"dw{unit}{feature}": gradient[:, index]}
    return numbers | {
        **{f"x{feature}": values for feature, values in enumerate(x.T)},
        "target": y,
        "c": params[:, -1],
        "out": output.z[:, 0, 0],
        "p": network.probability(params, x)[:, 0],
        "row_loss": network.loss_on(params, x, y),
        "delta": signal[:, 0, 0],
    }


def card(training: Training, row: int) -> Card:
    network = training.network()
    drawn, predicted = diagram.panel(training), prediction.panel(training.source, 0)
    panels = [
        replace(drawn, marks=[*drawn.marks, *_notes(network)]),
        replace(
            predicted, click="near", caption=f"Point {row} is circled. Click a solid point to choose it."
        ),
    ]
    rows = list(zip(_forward(network, row), _backward(network), strict=True))
    head = [
        f"Forward: from point {row}, where y = {{target:3}}, to its loss L",
        "Backward: from the loss to each gradient",
    ]
    return Card([0], panels, [Board("One point, forward and backward", rows, [47, 53], head)])


def _notes(network: Network) -> list[Mark]:
    """Each weight on its line, and each node's value over it."""
    places, features = diagram.places(network), range(network.x.shape[1])
    weights = [f"w{BELOW[unit]}{BELOW[i]} {{w{unit}{i}:3}}" for unit in range(2) for i in features]
    weights += [f"v{BELOW[unit]} {{v{unit}:3}}" for unit in range(2)]
    values = (
        [f"{{x{i}:3}}" for i in features]
        + [f"h{BELOW[unit]} {{h{unit}:3}}" for unit in range(2)]
        + ["z {out:3}"]
    )
    start, end = places[:, diagram.ends(network)].transpose(1, 0, 2)
    # Lines that cross do so in the middle, so theirs stand nearer the end.
    along = np.where((start[1] == end[1]) | (end[0] == end[0].max()) | (len(features) == 1), 0.5, 0.7)
    return [
        Mark("note", tuple(place[:, None]), colour=colour, label=text)
        for texts, where, colour in (
            (weights, start + along * (end - start), "muted"),
            (values, places, "ink"),
        )
        for text, place in zip(texts, where.T, strict=True)
    ]


def _forward(network: Network, row: int) -> list[str]:
    lines = []
    for unit, below in enumerate(BELOW):
        terms = " + ".join(f"{{(w{unit}{i}):3}} × {{(x{i}):3}}" for i in range(network.x.shape[1]))
        lines.append(f"z{below} = {terms} + {{(b{unit}):3}} = {{z{unit}:3}}")
        lines.append(f"h{below} = {ACTIVATIONS[network.activation].title}({{z{unit}:3}}) = {{h{unit}:3}}")
    lines.append("z = {(v0):3} × {(h0):3} + {(v1):3} × {(h1):3} + {(c):3} = {out:3}")
    if network.regression:
        half = "½" * network.half
        return [*lines, f"L = {half}(z − y)² = {half}({{out:3}} − {{(target):3}})² = {{row_loss:3}}"]
    own = "p" if network.y[row - 1] else "(1 − p)"
    return [*lines, f"p = sigmoid({{out:3}}) = {{p:3}},  L = −ln {own} = {{row_loss:3}}"]


def _backward(network: Network) -> list[str]:
    error = "z − y = {out:3} − {(target):3}" if network.half else "2(z − y) = 2 × ({out:3} − {(target):3})"
    error = error if network.regression else "p − y = {p:3} − {target}"
    lines = [
        f"∂L/∂z = {error} = {{delta:3}}",
        ",  ".join(
            f"∂L/∂v{BELOW[unit]} = {{delta:3}} × {{(h{unit}):3}} = {{dv{unit}:3}}" for unit in range(2)
        ),
    ]
    for unit, below in enumerate(BELOW):
        slope, delta = SLOPES[network.activation].replace("#", str(unit)), f"{{delta{unit}:3}}"
        weights = (
            f"∂L/∂w{below}{BELOW[i]} = {delta} × {{(x{i}):3}} = {{dw{unit}{i}:3}}"
            for i in range(network.x.shape[1])
        )
        lines += [f"∂L/∂z{below} = {{delta:3}} × {{(v{unit}):3}} × {slope} = {delta}", ",  ".join(weights)]
    return lines
