"""How the rate changes along a run. Update t, counted from 0, uses rate * factor(t)."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Array, Indices
from gdcore.errors import check_settings


@dataclass(frozen=True)
class Schedule:
    def __post_init__(self) -> None:
        check_settings(self, every="[1, 1e9]", factor="(0, 1]", decay="[0, 1e9]", warmup="[0, 1e9]")

    def factors(self, t: Indices, steps: int) -> Array:
        """The factor at each of `t`, in a run of `steps`."""
        raise NotImplementedError


@dataclass(frozen=True)
class Constant(Schedule):
    def factors(self, t: Indices, steps: int) -> Array:
        return np.ones(np.shape(t))


@dataclass(frozen=True)
class Step(Schedule):
    """Multiply the rate by `factor` once in `every` steps."""

    every: int = 100
    factor: float = 0.5

    def factors(self, t: Indices, steps: int) -> Array:
        return np.float_power(self.factor, t // self.every)


@dataclass(frozen=True)
class Exponential(Schedule):
    """Multiply the rate by `factor` at every step."""

    factor: float = 0.99

    def factors(self, t: Indices, steps: int) -> Array:
        return np.float_power(self.factor, t)


@dataclass(frozen=True)
class InverseTime(Schedule):
    """1 / (1 + decay t): slow enough a fall that the steps can still add up to any distance."""

    decay: float = 0.05

    def factors(self, t: Indices, steps: int) -> Array:
        return 1 / (1.0 + self.decay * t)


@dataclass(frozen=True)
class Cosine(Schedule):
    """Rise in a straight line for `warmup` steps, then fall along half a cosine to 0 at the end."""

    warmup: int = 0

    def factors(self, t: Indices, steps: int) -> Array:
        done = (t - self.warmup) / max(steps - self.warmup, 1)
        return np.where(t < self.warmup, (t + 1) / (self.warmup + 1), (1 + np.cos(np.pi * done)) / 2)


SCHEDULES: dict[str, type[Schedule]] = {
    "constant": Constant,
    "step": Step,
    "exponential": Exponential,
    "inverse": InverseTime,
    "cosine": Cosine,
}
