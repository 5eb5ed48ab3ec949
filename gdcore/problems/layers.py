"""The parts of a layer. Values are (networks, units, rows) throughout."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Array
from gdcore.problems.logits import sigmoid, softplus

#: Added to a variance before its root is taken, as in torch.
EPSILON = 1e-5


class Activation(NamedTuple):
    title: str
    value: Callable[[Array], Array]
    derivative: Callable[[Array], Array]
    second_derivative: Callable[[Array], Array]
    suits: str  # the scheme of initial weights that was derived for it


class RowLoss(NamedTuple):
    """How the output z is scored against each row's target."""

    value: Callable[[Array, Array], Array]
    derivative_of_mean: Callable[[Array, Array], Array]
    second_derivative: Callable[[Array], Array]


class Scheme(NamedTuple):
    """Initial weights are normal, with mean 0 and this spread for a layer's numbers of inputs and outputs."""

    title: str
    spread: Callable[[int, int], float]


# The usual a (1 - a) and 1 - a**2 round to 0 once a unit saturates. These forms keep their digits.
ACTIVATIONS = {
    "sigmoid": Activation(
        "sigmoid",
        sigmoid,
        lambda z: 0.5 / (1 + np.cosh(z)),
        lambda z: -0.5 * np.tanh(z / 2) / (1 + np.cosh(z)),
        "xavier",
    ),
    "tanh": Activation(
        "tanh",
        np.tanh,
        lambda z: np.reciprocal(np.square(np.cosh(z))),
        lambda z: -2 * np.tanh(z) / np.cosh(z) ** 2,
        "xavier",
    ),
    "relu": Activation(
        "ReLU", lambda z: np.maximum(z, 0), lambda z: (z > 0).astype(float), np.zeros_like, "he"
    ),
    "linear": Activation("linear", lambda z: z, np.ones_like, np.zeros_like, "xavier"),
}

#: Its target is -1 for the positive class and 1 for the other: the sign that a wrong logit has.
LOG_LOSS = RowLoss(
    lambda z, wrong: softplus(wrong * z),
    lambda z, wrong: sigmoid(wrong * z) * (wrong / wrong.size),
    lambda z: ACTIVATIONS["sigmoid"].derivative(z),
)

SCHEMES = {
    "small": Scheme("small", lambda inputs, outputs: 0.1),
    "large": Scheme("large", lambda inputs, outputs: 1.0),
    "xavier": Scheme("Xavier", lambda inputs, outputs: (2 / (inputs + outputs)) ** 0.5),
    "he": Scheme("He", lambda inputs, outputs: (2 / inputs) ** 0.5),
}


def squared_error(factor: float) -> RowLoss:
    return RowLoss(
        lambda z, y: factor * (z - y) ** 2,
        lambda z, y: (z - y) * (2 * factor / y.size),
        lambda z: np.full_like(z, 2 * factor),
    )


def normalise(z: Array, rows: int) -> tuple[Array, Array]:
    """Give each unit mean 0 and variance 1 over the first `rows` rows. Returns the divisor too."""
    centred = z - z[..., :rows].sum(axis=-1, keepdims=True) / rows
    divisor = np.sqrt(np.vecdot(centred[..., :rows], centred[..., :rows])[..., None] / rows + EPSILON)
    return centred / divisor, divisor


def back_through_normalise(signal: Array, normal: Array, divisor: Array) -> Array:
    """Every row moves the mean and the variance, so the parts that would only shift or stretch cancel."""
    shift, stretch = signal.sum(axis=-1, keepdims=True), np.vecdot(signal, normal)[..., None]
    return np.asarray((signal - (shift + stretch * normal) / signal.shape[-1]) / divisor)
