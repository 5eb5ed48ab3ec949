"""Random numbers that are easy to work with by hand."""

from collections.abc import Sequence
from typing import TypeVar

from numpy.random import RandomState

T = TypeVar("T")


def pick(random: RandomState, options: Sequence[T]) -> T:
    return options[random.randint(len(options))]


def between(random: RandomState, low: float, high: float, spacing: float = 1) -> float:
    """Both ends are included."""
    return round(low + spacing * random.randint(round((high - low) / spacing) + 1), 10)


def either_sign(random: RandomState, low: float, high: float, spacing: float = 1) -> float:
    return pick(random, (-1, 1)) * between(random, low, high, spacing)


def synthetic(random: RandomState) -> dict[str, object]:
    """The settings for a noisy line of the student's own."""
    size, noise = between(random, 60, 200, 20), between(random, 3, 8)
    return {"data": "synthetic", "size": size, "noise": noise, "seed": random.randint(10_000)}
