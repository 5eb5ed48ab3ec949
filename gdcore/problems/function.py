"""A loss that is a Python function of one vector."""

import math
import time
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Indices, as_floats
from gdcore.errors import InputError, check_whole
from gdcore.lazy import lazy
from gdcore.problems.problem import GRID_SECONDS, MAX_SEARCHED_SIZE, SEARCH_SECONDS, Problem

MAX_SIZE = 1_000_000
#: A search for a minimum takes about this many rounds, each of a Hessian and a line search.
SEARCH_ROUNDS, LINE_SEARCH_GRADIENTS = 8, 20
#: Past this size a parameter's powers overflow, so NaN there is not a sign of leaving the domain.
OVERFLOWING = 1e30


class Function(Problem):
    """`loss` takes one vector (size,) and returns a number. `gradient` returns a vector.

    Without `gradient`, central differences stand in for it. Wherever either function raises, its value is NaN.
    """

    has_work_limit = False  # it is the caller's own code, on the caller's own machine

    def __init__(
        self, loss: Callable[[Array], Any], size: int, gradient: Callable[[Array], Any] | None = None
    ) -> None:
        self.size = check_whole("The number of parameters", size, 1, MAX_SIZE)
        self._loss = _Callable("loss", loss, 1)
        self._gradient = None if gradient is None else _Callable("gradient", gradient, self.size)
        self._epsilon: float | None = None

    def __repr__(self) -> str:
        return f"Function({getattr(self._loss.function, '__name__', 'loss')}, {self.size})"

    def loss(self, params: ArrayLike) -> Array:
        return self._loss.at_each(self.checked(params))[..., 0]

    def gradient(self, params: ArrayLike) -> Array:
        stack = self.checked(params)
        if self._gradient:
            return self._gradient.at_each(stack)
        return np.reshape([self._differences(point) for point in stack.reshape(-1, self.size)], stack.shape)

    def hessian_at(self, params: Array, rows: Indices | None = None) -> Array:
        """Its gradient may itself come from differences, or be in float32, so the nudge is longer."""
        self.hessian_nudge = self._precision(params[0]) ** (1 / 4)
        return super().hessian_at(params)

    @np.errstate(all="ignore")
    def _differences(self, point: Array) -> Array:
        """The cube root of the precision is the nudge that balances rounding against curvature."""
        nudges = self._precision(point) ** (1 / 3) * np.maximum(np.abs(point), 1)
        losses = np.empty((self.size, 2))
        for index, nudge in enumerate(nudges):
            pair = np.array([point, point])
            pair[:, index] += [nudge, -nudge]
            losses[index] = self.loss(pair)
        return np.asarray((losses[:, 0] - losses[:, 1]) / (2 * nudges))

    @np.errstate(all="ignore")
    def _precision(self, point: Array) -> float:
        """That of float32 if the loss is one at a few points near the first that is asked about, as torch's is."""
        if self._epsilon is None:
            losses = self.loss(point + np.outer([1e-3, -2e-3, 3e-3], np.abs(point) + np.pi))
            is_single = (losses == losses.astype(np.float32)).all() and losses.std() > 0
            self._epsilon = float(np.finfo(np.float32 if is_single else np.float64).eps)
        return self._epsilon

    def gradient_error(self, point: Array) -> float:
        """Roughly how far its gradient here may be from the true one."""
        if self._gradient:
            return 0.0
        size = abs(float(self.loss(point))) + float(np.abs(self.gradient(point)).max())
        return float(10 * self._precision(point) ** (2 / 3) * size)

    def is_undefined(self, params: Array) -> bool:
        if np.abs(params).max() > OVERFLOWING:
            return False
        loss = float(self.loss(params))
        return math.isnan(loss) or (math.isfinite(loss) and bool(np.isnan(self.gradient(params)).any()))

    def effort(self, runs: int) -> int:
        seconds = self._gradient.seconds if self._gradient else 2 * self.size * self._loss.seconds
        return round(1e9 * runs * seconds)

    def affordable(self, points: int) -> int:
        return min(points, int(GRID_SECONDS / self._loss.seconds))

    @lazy
    def seeks_minimum(self) -> bool:
        """Decided once, so that all of one function's runs are judged alike."""
        gradients = SEARCH_ROUNDS * (2 * self.size + LINE_SEARCH_GRADIENTS)
        return self.size <= MAX_SEARCHED_SIZE and self.effort(gradients) < 1e9 * SEARCH_SECONDS


class _Callable:
    """One of the caller's functions, which returns `count` numbers, and how long it takes."""

    def __init__(self, name: str, function: Callable[[Array], Any], count: int) -> None:
        if not callable(function):
            raise InputError(f"The {name} must be a function of one vector, such as lambda p: p[0] ** 2.")
        self.name, self.function, self.count = name, function, count
        self._times: deque[float] = deque(maxlen=15)  # for one call, in each of the latest stacks
        self._has_worked = False

    @property
    def seconds(self) -> float:
        """For one call. The median ignores a slow first call, and a pause of the machine's."""
        return max(float(np.median(self._times or [0])), 1e-6)

    @np.errstate(all="ignore")
    def at_each(self, stack: Array) -> Array:
        """(..., d) -> (..., count)."""
        points = stack.reshape(-1, stack.shape[-1])
        values = np.full((len(points), self.count), np.nan)
        rows, began = np.flatnonzero(np.isfinite(points).all(axis=1)), time.perf_counter()
        if len(rows):  # indexing makes a copy, which the function is free to change
            values[rows] = np.reshape([self._at(point) for point in points[rows]], (len(rows), self.count))
            self._times.append((time.perf_counter() - began) / len(rows))
        return values.reshape(*stack.shape[:-1], self.count)

    def _at(self, point: Array) -> Array | float:
        """A float if `count` is 1, and otherwise (count,)."""
        try:
            result = self.function(point)
        except OverflowError:
            return self._filled(math.inf)
        except Exception as error:
            if self._has_worked:
                return self._filled(math.nan)
            # This is more likely a mistake than the edge of its domain.
            raise InputError(f"The {self.name} raised {type(error).__name__}: {error}") from error
        self._has_worked = True
        if isinstance(result, float) and self.count == 1:
            return result
        if isinstance(result, complex):  # Python's answer to a root of a negative number
            return self._filled(math.nan)
        values = as_floats([] if result is None else result, f"The {self.name}")
        if values.size != self.count:
            wanted = "one number" if self.count == 1 else f"{self.count} numbers"
            raise InputError(f"The {self.name} must return {wanted}, and returned {values.size}.")
        return float(values.item()) if self.count == 1 else values.flatten()

    def _filled(self, value: float) -> Array | float:
        return value if self.count == 1 else np.full(self.count, value)
