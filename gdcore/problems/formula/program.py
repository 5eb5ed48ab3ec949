"""Evaluating trees on arrays, as a list of numpy calls. No code is generated, so none is run."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gdcore.arrays import Array
from gdcore.problems.formula.tree import OPERATIONS, Node, fold

#: Points are evaluated this many at a time, since every intermediate result is held until the end.
CHUNK = 16_384


class Program:
    """(..., variables) -> (..., trees). A part that occurs twice is computed once."""

    def __init__(self, trees: Sequence[Node], variables: Sequence[str]) -> None:
        self._size = len(variables)
        # A slot holds one intermediate result. The first ones are the variables.
        self._slots: dict[object, int] = {name: slot for slot, name in enumerate(variables)}
        self._constants: list[Any] = [None] * self._size
        self._calls: list[tuple[int, Callable[..., Any], int, int | None]] = []
        self._outputs = [fold(tree, self._slot) for tree in trees]

    def __call__(self, points: Array) -> Array:
        if points.size > CHUNK * self._size:
            flat = points.reshape(-1, self._size)
            parts = [self(flat[low : low + CHUNK]) for low in range(0, len(flat), CHUNK)]
            return np.concatenate(parts).reshape(*points.shape[:-1], -1)
        values = self._constants.copy()
        for slot in range(self._size):
            values[slot] = points[..., slot]
        for slot, compute, a, b in self._calls:
            values[slot] = compute(values[a]) if b is None else compute(values[a], values[b])
        results = np.empty((*points.shape[:-1], len(self._outputs)))
        for column, slot in enumerate(self._outputs):
            results[..., column] = values[slot]
        return results

    def effort(self, points: int) -> int:
        """Roughly the nanoseconds that one call takes. Arithmetic is far quicker than a sine or a power."""
        quick = {np.add, np.subtract, np.multiply, np.divide, np.negative, np.abs}
        return sum(500 + points * (1 if compute in quick else 20) for _, compute, _, _ in self._calls)

    def _slot(self, node: Node, args: list[int]) -> int:
        if node.value is not None:
            self._constants.append(np.array(node.value))
            return self._slots.setdefault(node.value, len(self._constants) - 1)
        if node.name == "^" and node.args[1].value in range(2, 9):
            power = args[0]  # multiplying is many times quicker than np.power
            for _ in range(int(node.args[1].value or 0) - 1):
                power = self._call("*", power, args[0])
            return power
        return self._call(node.name, *args) if args else self._slots[node.name]

    def _call(self, name: str, a: int, b: int | None = None) -> int:
        if (name, a, b) not in self._slots:
            self._slots[name, a, b] = len(self._constants)
            self._calls.append((len(self._constants), OPERATIONS[name].compute, a, b))
            self._constants.append(None)
        return self._slots[name, a, b]
