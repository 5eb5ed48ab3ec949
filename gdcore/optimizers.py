"""Ways to turn a gradient into a direction. The loop then steps by -rate * direction.

Rules and defaults are those of `torch.optim`. To add an optimizer, write its class and list it below.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np

from gdcore.arrays import Array
from gdcore.errors import check_settings

#: Named arrays shaped like the parameters, or plain numbers. The rate is divided by "divisor", if any.
State: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Optimizer:
    #: Whether it remembers earlier gradients, and so can be carried past a minimum.
    has_momentum: ClassVar[bool] = False

    def __post_init__(self) -> None:
        shares = dict.fromkeys(["beta", "beta1", "beta2"], "[0, 1)")
        check_settings(self, **shares, epsilon="(0, 1]", weight_decay="[0, 1000]")

    @property
    def stability_bound(self) -> float | None:
        """On a quadratic it is stable while rate * curvature is below this. None if no such number is known."""
        return None

    @property
    def is_plain(self) -> bool:
        """Whether its direction is always the gradient itself."""
        return False

    @property
    def is_adaptive(self) -> bool:
        """Whether its steps keep about the same length, however large the gradient is."""
        return self.first_step(1000) < 2 * self.first_step(1)

    def first_step(self, gradient: float = 1) -> float:
        """The length of its first step at a rate of 1."""
        zero = np.zeros((1, 1))
        return abs(float(self.update(zero + gradient, self.init(zero), zero)[0].item()))

    def init(self, params: Array) -> State:
        return {}

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        raise NotImplementedError


@dataclass(frozen=True)
class Plain(Optimizer):
    """Step by -rate g."""

    @property
    def stability_bound(self) -> float:
        return 2.0

    @property
    def is_plain(self) -> bool:
        return type(self) is Plain

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        return gradient, state


@dataclass(frozen=True)
class Momentum(Optimizer):
    """Keep a running sum of gradients: v <- beta v + g, then step by -rate v."""

    beta: float = 0.9

    has_momentum = True

    @property
    def stability_bound(self) -> float:
        return 2 + 2 * self.beta

    @property
    def is_plain(self) -> bool:
        return self.beta == 0

    def init(self, params: Array) -> State:
        return {"velocity": np.zeros_like(params)}

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        velocity = self.beta * state["velocity"] + gradient
        return velocity, {"velocity": velocity}


@dataclass(frozen=True)
class Nesterov(Momentum):
    """v <- beta v + g, then step by -rate (g + beta v)."""

    @property
    def stability_bound(self) -> float:
        return (2 + 2 * self.beta) / (1 + 2 * self.beta)

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        velocity, state = super().update(gradient, state, params)
        return gradient + self.beta * velocity, state


@dataclass(frozen=True)
class Adagrad(Optimizer):
    """Sum the squared gradients: s <- s + g^2, then step by -rate g / (sqrt(s) + epsilon)."""

    epsilon: float = 1e-10

    def init(self, params: Array) -> State:
        return {"square": np.zeros_like(params)}

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        square = state["square"] + gradient * gradient
        divisor = np.sqrt(square) + self.epsilon
        return gradient / divisor, {"square": square, "divisor": divisor}


@dataclass(frozen=True)
class RMSprop(Optimizer):
    """Average the squared gradients: s <- beta s + (1 - beta) g^2, then step as Adagrad does."""

    beta: float = 0.99  # torch calls it alpha
    epsilon: float = 1e-8

    def init(self, params: Array) -> State:
        return {"square": np.zeros_like(params)}

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        square = self.beta * state["square"] + (1 - self.beta) * gradient * gradient
        divisor = np.sqrt(square) + self.epsilon
        return gradient / divisor, {"square": square, "divisor": divisor}


@dataclass(frozen=True)
class Adam(Optimizer):
    """Average g into m and g^2 into s, correct both for starting at 0, and step by -rate m / sqrt(s)."""

    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8

    has_momentum = True

    def init(self, params: Array) -> State:
        return {"count": 0, "mean": np.zeros_like(params), "square": np.zeros_like(params)}

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        count = state["count"] + 1
        mean = self.beta1 * state["mean"] + (1 - self.beta1) * gradient
        square = self.beta2 * state["square"] + (1 - self.beta2) * gradient * gradient
        corrected_mean = mean / (1 - self.beta1**count)
        corrected_square = square / (1 - self.beta2**count)
        divisor = np.sqrt(corrected_square) + self.epsilon
        return corrected_mean / divisor, {
            "count": count,
            "mean": mean,
            "square": square,
            "corrected_mean": corrected_mean,
            "corrected_square": corrected_square,
            "divisor": divisor,
        }


@dataclass(frozen=True)
class AdamW(Adam):
    """Adam's step, and -rate weight_decay params besides."""

    weight_decay: float = 0.01

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        direction, state = super().update(gradient, state, params)
        return direction + self.weight_decay * params, state | {"adaptive": direction}


OPTIMIZERS: dict[str, type[Optimizer]] = {
    kind.__name__.lower(): kind for kind in (Plain, Momentum, Nesterov, Adagrad, RMSprop, Adam, AdamW)
}
