"""A fully connected network, and back-propagation through it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Indices
from gdcore.errors import check_choice, check_number, check_switch, check_whole
from gdcore.problems.layers import (
    ACTIVATIONS,
    LOG_LOSS,
    SCHEMES,
    back_through_normalise,
    normalise,
    squared_error,
)
from gdcore.problems.logits import in_pieces, sigmoid, two_classes
from gdcore.problems.problem import Problem
from gdcore.problems.rows import checked_points, checked_rows
from gdcore.seeds import seeded

WIDTH = 16
MAX_DEPTH, MAX_WIDTH = 30, 64


class Part(NamedTuple):
    """Where one layer's numbers lie among the parameters. `scales` is empty without batch normalisation."""

    shape: tuple[int, int]  # outputs, inputs
    weights: slice
    biases: slice
    scales: slice


class Pass(NamedTuple):
    """What the forward pass leaves at one layer for the backward pass."""

    weights: Array  # (networks, outputs, inputs)
    inputs: Array
    normalised: tuple[Array, Array] | None
    z: Array  # what goes into the activation; at the last layer, the output


class Backward(NamedTuple):
    gradient: Array  # (networks, d)
    signals: list[Array]  # the loss's derivative by each layer's z
    passes: list[Pass]


class Flow(NamedTuple):
    """Lengths (..., layers). The penalties' pull is left out: it passes through no layers, and would hide a
    vanished gradient."""

    gradients: Array  # of the loss, for each layer's parameters
    signals: Array  # the loss's derivative by each layer's z, over units and rows

    @property
    def factors(self) -> Array:
        """(..., depth): what the signal is multiplied by on its way back into each hidden layer."""
        return _ratio(self.signals[..., :-1], self.signals[..., 1:])

    @property
    def gain(self) -> Array:
        """(...): the product of the factors, which is the first layer's signal over the output's."""
        return _ratio(self.signals[..., 0], self.signals[..., -1])


@np.errstate(all="ignore")
def _ratio(after: Array, before: Array) -> Array:
    """0 where no signal is left."""
    return np.asarray(np.nan_to_num(after / before, posinf=np.inf))


class Network(Problem):
    """Hidden layers, each a <- activation(W a + b), and then one output.

    `depth` is a number of layers of WIDTH units, or a list of each layer's units. The output is a logit, scored by
    log loss; with `regression` it is a number, scored by mean squared error, which `half` halves.

    With `batch_norm` a hidden layer is activation(scale * normalise(W a) + b). For every weight w, `decay` adds
    (decay / 2) w**2 and `l1` adds l1 |w|. Results by layer run from the first hidden layer to the output.
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        depth: int | Sequence[int],
        activation: str,
        batch_norm: bool = False,
        decay: float = 0,
        l1: float = 0,
        regression: bool = False,
        half: bool = False,
    ) -> None:
        self.widths = _checked_widths(depth)
        check_choice("The activation", activation, ACTIVATIONS)
        self.activation, self.batch_norm = activation, check_switch("batch_norm", batch_norm)
        self.decay, self.l1 = check_number("decay", decay, "[0, 1000]"), check_number("l1", l1, "[0, 1000]")
        self.regression, self.half = check_switch("regression", regression), check_switch("half", half)
        self.x, self.y = checked_rows(x, y if regression else two_classes(y))
        self.row_loss = squared_error(0.5 if half else 1) if regression else LOG_LOSS
        self.rows, self.depth, self.size = len(self.x), len(self.widths), 0
        self.layers, self._widest = self.depth + 1, max(self.widths, default=1)
        self._columns = np.ascontiguousarray(np.vstack([self.x.T, self._as_targets(self.y)]))
        self._inputs = self._columns[:-1]

        self.parts: list[Part] = []
        for layer, (inputs, outputs) in enumerate(pairwise([self.x.shape[1], *self.widths, 1])):
            scales = outputs if batch_norm and layer < self.depth else 0
            ends = np.cumsum([self.size, outputs * inputs, outputs, scales]).tolist()
            self.parts.append(Part((outputs, inputs), *(slice(*pair) for pair in pairwise(ends))))
            self.size = ends[-1]
        #: (d,): 1 for a weight, and 0 for a bias or a scale.
        self.is_weight = np.zeros(self.size)
        for part in self.parts:
            self.is_weight[part.weights] = 1

    def changed(self, **arguments: Any) -> "Network":
        """The same network, but for these of its arguments."""
        names = ("x", "y", "activation", "batch_norm", "decay", "l1", "regression", "half")
        return Network(**{"depth": self.widths, **{name: getattr(self, name) for name in names}, **arguments})

    def initial(self, scheme: str, seed: int = 0) -> Array:
        """Random weights, biases of 0 and scales of 1. For one seed, schemes differ only in their spread."""
        check_choice("The initial weights", scheme, SCHEMES)
        random, params = seeded(seed), np.zeros(self.size)
        for (outputs, inputs), weights, _, scales in self.parts:
            params[weights] = SCHEMES[scheme].spread(inputs, outputs) * random.randn(outputs * inputs)
            params[scales] = 1
        return params

    def loss(self, params: ArrayLike) -> Array:
        return self.batch_loss(params, slice(None))

    def gradient(self, params: ArrayLike) -> Array:
        return self.batch_gradient(params, slice(None))

    def data_loss(self, params: ArrayLike) -> Array:
        """The loss without the penalties."""
        return self._each(lambda p: self._data_loss(p, slice(None)), params, self.rows)

    @np.errstate(all="ignore")
    def loss_on(self, params: ArrayLike, x: ArrayLike, y: Array) -> Array:
        """The loss without the penalties on other rows, such as a test set. Classes are given as 0 and 1."""
        return self._mean_loss(self.output(params, x), self._as_targets(y))

    def batch_loss(self, params: ArrayLike, rows: Indices | slice) -> Array:
        def loss(p: Array) -> Array:
            total = self._data_loss(p, rows) + np.vecdot(self.decay * self.is_weight * p, p) / 2
            return np.asarray(total + self.l1 * np.abs(p) @ self.is_weight if self.l1 else total)

        return self._each(loss, params, self._count(rows))

    @np.errstate(all="ignore")
    def batch_gradient(self, params: ArrayLike, rows: Indices | slice) -> Array:
        params = self.checked(params)
        if params.size == self.size:  # one network is quicker as plain matrices than as a stack of one
            gradient = self.backward(params.ravel(), rows).gradient.reshape(params.shape)
        else:
            gradient = self._each(lambda p: self.backward(p, rows).gradient, params, self._count(rows))
        if self.decay:
            gradient += self.decay * self.is_weight * params
        if self.l1:  # |w| has no derivative at 0, where this takes 0, as torch does
            gradient += self.l1 * self.is_weight * np.sign(params)
        return gradient

    def output(self, params: ArrayLike, points: ArrayLike) -> Array:
        """Parameters (..., d) and points (m, features) -> the logit, or the number that is predicted (..., m)."""
        inputs, lead = self._behind_rows(points)
        return self._each(lambda p: self._output(p, inputs, lead), params, inputs.shape[1])[..., lead:]

    @np.errstate(all="ignore")
    def probability(self, params: ArrayLike, points: ArrayLike) -> Array:
        """The same, as the positive class's probability."""
        return np.nan_to_num(sigmoid(self.output(params, points)), nan=0.5)  # an overflow has no sign

    def unit_values(self, params: ArrayLike, points: ArrayLike) -> Array:
        """(..., units, m): what each hidden unit passes on at these points, layer by layer, and last the output."""
        inputs, lead = self._behind_rows(points)

        def values(p: Array) -> Array:
            passes = list(self._forward(p, inputs, lead))
            return np.concatenate([*(each.inputs for each in passes[1:]), passes[-1].z], axis=1)

        return self._each(values, params, inputs.shape[1] * self.layers)[..., lead:]

    def accuracy(self, params: ArrayLike) -> Array:
        """(..., d) -> (...): the share of rows on their own side. A logit of 0 counts as negative."""
        return self._each(
            lambda p: ((self._output(p, self._inputs, self.rows) > 0) == self.y).mean(1), params, self.rows
        )

    def flow(self, params: ArrayLike) -> Flow:
        """How much reaches each layer on the way back, for each of a stack (..., d)."""

        def lengths(p: Array) -> Array:
            gradient, signals, _ = self.backward(p, slice(None))
            parts = [gradient[:, at.weights.start : at.scales.stop] for at in self.parts]
            return np.stack([_lengths(parts), _lengths(signals)], axis=-1)

        # The backward pass holds every layer at once, so it fits fewer networks in a piece.
        both = self._each(lengths, params, self.rows * (1 + self.layers // 4))
        return Flow(both[..., 0], both[..., 1])

    def effort(self, runs: int) -> int:
        return self.batch_effort(runs, self.rows)

    def batch_effort(self, runs: int, rows: int) -> int:
        layer = (8_000 + runs * rows * 100 * self._widest // WIDTH) * (2 if self.batch_norm else 1)
        return self.layers * layer + runs * rows * len(self._inputs)

    @property
    def nbytes(self) -> int:
        return 2 * (self.x.nbytes + self.y.nbytes) + self.is_weight.nbytes

    @property
    def seeks_minimum(self) -> bool:
        return False

    @property
    def loss_of_guessing(self) -> float:
        """The least loss that can be had without looking at x: 0.693 for equal classes."""
        if self.regression:
            return float(self.row_loss.value(self.y.mean(), self.y).mean()) or 1.0
        share = self.y.mean()
        return float(-share * np.log(share) - (1 - share) * np.log1p(-share))

    @property
    def is_linear(self) -> bool:
        """Whether the output is only a weighted sum of the inputs, whatever the parameters."""
        return self.activation == "linear" or not self.depth

    def with_batch_norm(self, params: Array) -> tuple["Network", Array]:
        """This network with batch normalisation added, and these parameters (d,) for it, with scales of 1."""
        network = self.changed(batch_norm=True)
        converted = np.ones(network.size)
        for old, new in zip(self.parts, network.parts, strict=True):
            converted[new.weights], converted[new.biases] = params[old.weights], params[old.biases]
        return network, converted

    def backward(self, params: Array, rows: Indices | slice) -> Backward:
        """Back-propagation for `params` (..., d), of the mean loss on these rows, without the penalties."""
        (x, targets), derivative = self._batch(rows), ACTIVATIONS[self.activation].derivative
        passes = list(self._forward(params, x, targets.size))
        times, flat, pieces, signals = _product_for(params), (*params.shape[:-1], -1), [], []
        signal = self.row_loss.derivative_of_mean(passes[-1].z, targets)
        for layer in reversed(range(self.layers)):
            weights, inputs, normalised, _ = passes[layer]
            signals.append(signal)
            if normalised:
                pieces.append(np.vecdot(signal, normalised[0]))  # the gradient for the scales
            pieces.append(np.add.reduce(signal, -1))  # for the biases
            if normalised:
                signal = back_through_normalise(
                    params[..., self.parts[layer].scales, None] * signal, *normalised
                )
            pieces.append(times(signal, inputs.mT).reshape(flat))  # for the weights
            if layer:  # the chain rule: one more factor for every layer that the signal goes back through
                signal = times(weights.mT, signal) * derivative(passes[layer - 1].z)
        return Backward(np.concatenate(pieces[::-1], -1), signals[::-1], passes)

    def _forward(self, params: Array, inputs: Array, rows: int) -> Iterator[Pass]:
        """`params` is (..., d) and `inputs` (features, m), whose first `rows` rows are the batch."""
        activate, times, stack = ACTIVATIONS[self.activation].value, _product_for(params), params.shape[:-1]
        for layer, part in enumerate(self.parts):
            weights = params[..., part.weights].reshape(stack + part.shape)
            z, normalised = times(weights, inputs), None
            if self.batch_norm and layer < self.depth:
                normalised = normalise(z, rows)
                z = params[..., part.scales, None] * normalised[0]
            z += params[..., part.biases, None]
            yield Pass(weights, inputs, normalised, z)
            if layer < self.depth:
                inputs = activate(z)

    def _behind_rows(self, points: ArrayLike) -> tuple[Array, int]:
        """The points as inputs, and how many training rows go in front. Those alone give batch norm its statistics."""
        lead = self.rows if self.batch_norm else 0
        return np.hstack([self._inputs[:, :lead], checked_points(points, len(self._inputs)).T]), lead

    def _output(self, params: Array, inputs: Array, rows: int) -> Array:
        for passed in self._forward(params, inputs, rows):
            output = passed.z
        return output[:, 0]

    def _batch(self, rows: Indices | slice) -> tuple[Array, Array]:
        """Its inputs (features, m) and targets (1, m)."""
        columns = self._columns[:, rows] if isinstance(rows, slice) else self._columns.take(rows, 1)
        return columns[:-1], columns[-1:]

    def _as_targets(self, y: Array) -> Array:
        return y if self.regression else 1 - 2 * y

    def _data_loss(self, params: Array, rows: Indices | slice) -> Array:
        x, targets = self._batch(rows)
        return self._mean_loss(self._output(params, x, targets.size), targets)

    def _mean_loss(self, output: Array, targets: Array) -> Array:
        losses = self.row_loss.value(output, targets)
        return np.asarray(np.fmin(losses.mean(axis=-1), np.inf))  # an overflow can come out as inf - inf

    def _count(self, rows: Indices | slice) -> int:
        return self.rows if isinstance(rows, slice) else len(rows)

    def _each(self, function: Callable[[Array], Array], params: ArrayLike, rows: int) -> Array:
        return in_pieces(function, self.checked(params), self._widest * rows)


def _product_for(params: Array) -> Callable[[Array, Array], Array]:
    """The matrix product. `dot` takes no stacks, but on small matrices it takes half the time."""
    return np.ndarray.dot if params.ndim == 1 else np.matmul


def _checked_widths(depth: int | Sequence[int]) -> tuple[int, ...]:
    if not isinstance(depth, Sequence):
        return (WIDTH,) * check_whole("The depth", depth, 1, MAX_DEPTH)
    check_whole("The number of hidden layers", len(depth), 0, MAX_DEPTH)
    return tuple(check_whole("A layer's number of units", units, 1, MAX_WIDTH) for units in depth)


def _lengths(layers: list[Array]) -> Array:
    """Each (networks, ...) -> (networks, layers). Dividing by the largest first lets 1e200 be squared."""
    lengths = []
    for values in layers:
        sizes = np.abs(values.reshape(len(values), -1))
        largest = sizes.max(axis=1)
        shares = np.linalg.norm(sizes / largest[:, None], axis=1)
        lengths.append(np.where(largest == 0, 0, np.fmin(largest * shares, np.inf)))
    return np.stack(lengths, axis=1)
