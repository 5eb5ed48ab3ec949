"""Patterns for a small network to learn, and the extra inputs that can be made from their coordinates.

Coordinates lie within about 2 of the origin, as standardised data does. `noise` runs from 0 to 1.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from gdcore.arrays import Array
from gdcore.data.datasets import Dataset
from gdcore.errors import check_choice, check_number
from gdcore.seeds import seeded

ROWS = 500
#: At a noise of 1, the standard deviation that is added to each coordinate of a class, or to a number to predict.
SCATTER = 0.6


class Input(NamedTuple):
    title: str
    of: Callable[[Array], Array]  # points (m, coordinates) -> (m,)
    coordinates: int  # how many it needs


INPUTS = {
    "x1": Input("x₁", lambda x: x[:, 0], 1),
    "x2": Input("x₂", lambda x: x[:, 1], 2),
    "square1": Input("x₁²", lambda x: x[:, 0] ** 2, 1),
    "square2": Input("x₂²", lambda x: x[:, 1] ** 2, 2),
    "product": Input("x₁x₂", lambda x: x[:, 0] * x[:, 1], 2),
    "sine1": Input("sin 3x₁", lambda x: np.sin(3 * x[:, 0]), 1),
    "sine2": Input("sin 3x₂", lambda x: np.sin(3 * x[:, 1]), 2),
}


def pattern(name: str, noise: float = 0, seed: int = 0) -> Dataset:
    check_choice("The pattern", name, [*CLASSES, *NUMBERS])
    spread, random = SCATTER * check_number("noise", noise, "[0, 1]"), seeded(seed)
    if name in NUMBERS:
        x, y = NUMBERS[name](random)
        return Dataset(x, y + spread * random.standard_normal(len(y)), ("x₁", "x₂")[: x.shape[1]], "y")
    y = (np.arange(ROWS) % 2).astype(float)
    x = CLASSES[name](y, random) + spread * random.standard_normal((ROWS, 2))
    return Dataset(x, y, ("x₁", "x₂"), "class", classes=("class 0", "class 1"))


def _polar(radii: Array, angles: Array) -> Array:
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def _circle(y: Array, random: RandomState) -> Array:
    """Class 1 fills a disc, and class 0 a ring around it."""
    shares = random.uniform(size=ROWS)
    return _polar(
        np.where(y, 0.95 * np.sqrt(shares), 1.35 + 0.6 * shares), random.uniform(0, 2 * np.pi, ROWS)
    )


def _xor(y: Array, random: RandomState) -> Array:
    """Class 1 is where the coordinates have the same sign."""
    signs = random.choice([-1.0, 1.0], ROWS)
    return np.asarray(random.uniform(0.1, 1.9, (ROWS, 2)) * np.column_stack([signs, signs * (2 * y - 1)]))


def _blobs(y: Array, random: RandomState) -> Array:
    return np.asarray(1.7 * (y[:, None] - 0.5) + 0.35 * random.standard_normal((ROWS, 2)))


def _spiral(y: Array, random: RandomState) -> Array:
    """Two arms, half a turn apart, of a turn and three quarters each."""
    along = random.uniform(0.03, 1, ROWS) ** 0.75
    return _polar(1.95 * along, np.pi * (3.5 * along + y))


def _hills(random: RandomState) -> tuple[Array, Array]:
    """Two hills and two hollows, of height about 1."""
    x = random.uniform(-2, 2, (ROWS, 2))
    centres, heights = np.array([[-1, 0.9], [1.1, -0.8], [0.8, 1.1], [-0.9, -1]]), np.array([1, 1, -1, -1])
    return x, 1.2 * np.exp(-1.2 * ((x[:, None] - centres) ** 2).sum(axis=-1)) @ heights


def _chebyshev(random: RandomState) -> tuple[Array, Array]:
    """The Chebyshev polynomial of degree 5, at 20 evenly spaced points."""
    x = np.linspace(-1, 1, 20)
    return x[:, None], 16 * x**5 - 20 * x**3 + 5 * x


CLASSES = {"circle": _circle, "xor": _xor, "blobs": _blobs, "spiral": _spiral}
NUMBERS = {"hills": _hills, "chebyshev": _chebyshev}
