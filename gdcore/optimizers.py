"""Ways to turn a gradient into a direction. The loop then steps by -rate * direction.

Rules and defaults are those of `torch.optim`, where it has them. To add an optimizer, write its class and list it below.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np

from gdcore.arrays import Array, norm
from gdcore.errors import check_settings

#: Named arrays, (runs, d) or (runs, d, d), or plain numbers. The rate is divided by "divisor", if any.
State: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Optimizer:
    #: Whether it remembers earlier gradients, and so can be carried past a minimum.
    has_momentum: ClassVar[bool] = False
    #: Whether it divides by the curvature, so that its natural rate is 1 on any problem.
    uses_curvature: ClassVar[bool] = False
    #: Whether the loop is to put the Hessian in its state before each update.
    needs_hessian: ClassVar[bool] = False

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
        return not self.uses_curvature and self.first_step(1000) < 2 * self.first_step(1)

    @property
    def usual_step(self) -> float:
        """If it is adaptive, roughly the length of its steps at a rate of 1."""
        return 1.0

    @property
    def beta_name(self) -> str:
        """The setting that says how long it remembers: its momentum, if it has any. Empty if it has none."""
        return next((name for name in ("beta", "beta1") if name in vars(self)), "")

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


@dataclass(frozen=True)
class Adadelta(Optimizer):
    """Average g^2 into s, step by -rate d with d = g sqrt(u + epsilon) / sqrt(s + epsilon), and average d^2 into u."""

    beta: float = 0.9  # torch calls it rho
    epsilon: float = 1e-6

    @property
    def usual_step(self) -> float:
        return self.first_step()

    def init(self, params: Array) -> State:
        return {"square": np.zeros_like(params), "square_step": np.zeros_like(params)}

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        square = self.beta * state["square"] + (1 - self.beta) * gradient * gradient
        divisor = np.sqrt(square + self.epsilon) / np.sqrt(state["square_step"] + self.epsilon)
        direction = gradient / divisor
        square_step = self.beta * state["square_step"] + (1 - self.beta) * direction * direction
        return direction, {"square": square, "square_step": square_step, "divisor": divisor}


@dataclass(frozen=True)
class Newton(Optimizer):
    """Solve H d = g, then step by -rate d. The Hessian H is used as it is, so the step may go uphill."""

    uses_curvature = needs_hessian = True

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        return solved(state["hessian"], gradient), state


@dataclass(frozen=True)
class BFGS(Optimizer):
    """Step by -rate B g, where B starts as the identity and learns the inverse Hessian from each move.

    With s the last move and y the change in g: B <- (I - s y'/s'y) B (I - y s'/s'y) + s s'/s'y.
    B is left as it is unless s'y > 0, which keeps every direction downhill.
    """

    uses_curvature = True

    def init(self, params: Array) -> State:
        identity = np.tile(np.eye(params.shape[1]), (len(params), 1, 1))
        return {"inverse": identity, "last_params": params, "last_gradient": np.zeros_like(params)}

    def update(self, gradient: Array, state: State, params: Array) -> tuple[Array, State]:
        s, y = (params - state["last_params"])[..., None], (gradient - state["last_gradient"])[..., None]
        inverse, curvature = state["inverse"], s.mT @ y
        # The rule above, multiplied out. Dividing first keeps the products of tiny moves from underflowing.
        scaled, predicted = s / np.where(curvature > 1e-290, curvature, np.inf), inverse @ y
        inverse = inverse + scaled @ (s + (y.mT @ predicted) * scaled - predicted).mT - predicted @ scaled.mT
        direction = (inverse @ gradient[..., None])[..., 0]
        return direction, {"inverse": inverse, "last_params": params, "last_gradient": gradient}


@np.errstate(all="ignore")
def solved(hessian: Array, gradient: Array) -> Array:
    """(runs, d): a d with H d = g. Where H is singular it has no part along level ground, or is NaN if none exists."""
    # With a unit diagonal, a direction that is merely far flatter is not mistaken for a level one.
    units = np.sqrt(np.abs(hessian.diagonal(axis1=1, axis2=2)))
    units = np.where(units > 0, units, 1)
    scaled = hessian / units[:, None] / units[..., None]
    curvatures, directions = np.linalg.eigh(np.where(np.isfinite(scaled), scaled, 0))
    slopes = np.vecdot(directions.mT, (gradient / units)[:, None])
    is_level = np.abs(curvatures) <= 1e-15 * len(hessian[0]) * np.abs(curvatures).max(axis=1, keepdims=True)
    is_tilted = norm(slopes * is_level) > 1e-6 * norm(slopes)
    # What is left of the gradient at a minimum is rounding, and may point anywhere.
    is_tilted &= norm(slopes) > 1e-9 * np.abs(curvatures).max(axis=1)
    step = np.vecdot(directions, np.where(is_level, 0, slopes / curvatures)[:, None]) / units
    return np.where(is_tilted[:, None], np.nan, step)


OPTIMIZERS: dict[str, type[Optimizer]] = {
    kind.__name__.lower(): kind
    for kind in (Plain, Momentum, Nesterov, Adagrad, RMSprop, Adam, AdamW, Adadelta, Newton, BFGS)
}
#: Those that keep no d x d matrix, and so suit any number of parameters.
FIRST_ORDER = {name: kind for name, kind in OPTIMIZERS.items() if not kind.uses_curvature}
