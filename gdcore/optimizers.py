"""Ways to turn a gradient into a direction. The loop then steps by -rate * direction.

Rules and defaults are those of `torch.optim`. To add an optimizer, write its class and list it below.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np

from gdcore.errors import check_settings
from gdcore.problem import Array

#: Named arrays shaped like the parameters, or plain numbers. The rate is divided by "divisor", if any.
State: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Optimizer:
    title: ClassVar[str]
    about: ClassVar[str]  # its idea, when it helps, what it costs
    #: One coordinate's update. Every {name} is a key of `Run.details`.
    rule: ClassVar[tuple[str, ...]]
    #: Whether it remembers earlier gradients, and so can coast past a minimum.
    coasts: ClassVar[bool] = False

    def __post_init__(self) -> None:
        check_settings(self, beta="[0, 1)", epsilon="(0, 1]", weight_decay="[0, 1000]")

    @property
    def edge(self) -> float | None:
        """On a quadratic it is stable while rate * curvature is below this. None if it adapts its rate."""
        return None

    @property
    def first_step(self) -> float:
        """The length of its first step at a rate of 1, on a slope of 1 or, if it adapts, on any slope."""
        one = np.ones((1, 1))
        return float(self.update(one, self.init(one), 0 * one)[0].item())

    def init(self, params: Array) -> State:
        return {}

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        raise NotImplementedError


@dataclass(frozen=True)
class Plain(Optimizer):
    """Step by -rate g."""

    title = "Plain"
    about = (
        "Step straight downhill, by the rate times the slope. It is hard to beat on a round bowl, and has "
        "only the rate to choose. In a narrow valley it zigzags across and creeps along."
    )
    rule = ("new = {before} − {rate} × {gradient} = {after}",)

    @property
    def edge(self) -> float:
        return 2.0

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        return gradient, state


@dataclass(frozen=True)
class Momentum(Optimizer):
    """Keep a running sum of gradients: v <- beta v + g, then step by -rate v."""

    beta: float = 0.9

    title = "Momentum"
    about = (
        "Keep part of the last step, like a heavy ball. Zigzags across a valley cancel while the pull along "
        "it adds up. It overshoots, and with too much momentum it swings for a long time."
    )
    rule = (
        "v = {beta} × {velocity_before} + {gradient} = {velocity}",
        "new = {before} − {rate} × {velocity} = {after}",
    )
    coasts = True

    @property
    def edge(self) -> float:
        return 2 + 2 * self.beta

    def init(self, params: Array) -> State:
        return {"velocity": np.zeros_like(params)}

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        velocity = self.beta * state["velocity"] + gradient
        return velocity, {"velocity": velocity}


@dataclass(frozen=True)
class Nesterov(Momentum):
    """v <- beta v + g, then step by -rate (g + beta v)."""

    title = "Nesterov"
    about = (
        "Momentum that feels the slope where it is about to be, not where it was. It brakes earlier, so it "
        "swings less around a minimum. It blows up at a lower rate than momentum does."
    )
    rule = (Momentum.rule[0], "new = {before} − {rate} × ({gradient} + {beta} × {velocity}) = {after}")

    @property
    def edge(self) -> float:
        return (2 + 2 * self.beta) / (1 + 2 * self.beta)

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        velocity, state = super().update(gradient, state, params)
        return gradient + self.beta * velocity, state


@dataclass(frozen=True)
class Adagrad(Optimizer):
    """Sum the squared gradients: s <- s + g^2, then step by -rate g / (sqrt(s) + epsilon)."""

    epsilon: float = 1e-10

    title = "Adagrad"
    about = (
        "Give each coordinate its own rate, lower the steeper it has been so far. That evens out "
        "coordinates with very different scales. The rates only ever fall, so it can stall on the way."
    )
    rule = (
        "s = {square_before} + ({gradient})² = {square}",
        "new = {before} − {rate} × {gradient} / (√{square} + {epsilon}) = {after}",
    )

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

    title = "RMSprop"
    about = (
        "Adagrad that forgets: each coordinate's rate follows its recent slopes only. Steps keep their "
        "length on flat ground. They keep it at a minimum too, where it jitters unless the rate decays."
    )
    rule = ("s = {beta} × {square_before} + (1 − {beta}) × ({gradient})² = {square}", Adagrad.rule[1])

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

    title = "Adam"
    about = (
        "Momentum and RMSprop together: an average of recent slopes, divided by their typical size. It works "
        "over a wide range of rates and scales. It stores two more numbers per parameter, and can be slower "
        "than plain descent on an easy bowl."
    )
    rule: ClassVar[tuple[str, ...]] = (
        "m = {beta1} × {mean_before} + (1 − {beta1}) × {gradient} = {mean}",
        "s = {beta2} × {square_before} + (1 − {beta2}) × ({gradient})² = {square}",
        "corrected m = {mean} / (1 − {beta1}^{count}) = {corrected_mean}",
        "corrected s = {square} / (1 − {beta2}^{count}) = {corrected_square}",
        "new = {before} − {rate} × {corrected_mean} / (√{corrected_square} + {epsilon}) = {after}",
    )
    coasts = True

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

    title = "AdamW"
    about = (
        "Adam, with every parameter also shrunk a little towards zero at each step. In large models that "
        "curbs overfitting. The pull towards zero can hold it slightly off the minimum of the loss."
    )
    rule = (
        *Adam.rule[:-1],
        "Adam's part = {corrected_mean} / (√{corrected_square} + {epsilon}) = {adaptive}",
        "new = {before} − {rate} × ({adaptive} + {weight_decay} × {before}) = {after}",
    )

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        direction, state = super().update(gradient, state, params)
        return direction + self.weight_decay * params, state | {"adaptive": direction}


OPTIMIZERS: dict[str, type[Optimizer]] = {
    kind.__name__.lower(): kind for kind in (Plain, Momentum, Nesterov, Adagrad, RMSprop, Adam, AdamW)
}
