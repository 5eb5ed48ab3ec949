"""A narrow, deep classifier, and back-propagation through it."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Indices
from gdcore.errors import check_choice, check_number, check_switch, check_whole
from gdcore.problems.layers import ACTIVATIONS, SCHEMES, back_through_normalise, normalise
from gdcore.problems.logits import in_pieces, sigmoid, softplus, two_classes
from gdcore.problems.problem import Problem
from gdcore.problems.rows import checked_points, checked_rows
from gdcore.seeds import seeded

WIDTH = 16
MAX_DEPTH = 30


class _Part(NamedTuple):
    """Where one layer's numbers lie among the parameters. `scales` is empty without batch normalisation."""

    shape: tuple[int, int]  # outputs, inputs
    weights: slice
    biases: slice
    scales: slice


class _Pass(NamedTuple):
    """What the forward pass leaves at one layer for the backward pass."""

    weights: Array  # (networks, outputs, inputs)
    inputs: Array
    normalised: tuple[Array, Array] | None
    z: Array  # what goes into the activation; at the last layer, the logits


class Flow(NamedTuple):
    """Lengths (..., layers). Weight decay's pull is left out: it passes through no layers, and would hide a
    vanished gradient."""

    gradients: Array  # of log loss, for each layer's parameters
    signals: Array  # log loss's derivative by each layer's z, over units and rows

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
    """`depth` hidden layers of WIDTH units, a <- activation(W a + b), then one logit, scored by log loss.

    With `batch_norm` a hidden layer is activation(scale * normalise(W a) + b). `decay` adds
    (decay / 2) |W|**2 for every W. Results by layer run from the first hidden layer to the output.
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        depth: int,
        activation: str,
        batch_norm: bool = False,
        decay: float = 0,
    ) -> None:
        self.depth = depth = check_whole("The depth", depth, 1, MAX_DEPTH)
        check_choice("The activation", activation, ACTIVATIONS)
        self.activation, self.batch_norm = activation, check_switch("batch_norm", batch_norm)
        self.decay = check_number("decay", decay, "[0, 1000]")
        self.x, self.y = checked_rows(x, two_classes(y))
        self.rows, self.layers, self.size = len(self.x), depth + 1, 0
        self._inputs, self._signs = np.ascontiguousarray(self.x.T), 2 * self.y - 1

        self._parts = []
        for layer, (inputs, outputs) in enumerate(pairwise([self.x.shape[1], *[WIDTH] * depth, 1])):
            counts = [self.size, outputs * inputs, outputs, outputs if batch_norm and layer < depth else 0]
            ends = np.cumsum(counts).tolist()
            self._parts.append(_Part((outputs, inputs), *(slice(*pair) for pair in pairwise(ends))))
            self.size = ends[-1]
        #: (d,): 1 for a weight, and 0 for a bias or a scale.
        self.is_weight = np.zeros(self.size)
        for part in self._parts:
            self.is_weight[part.weights] = 1

    def initial(self, scheme: str, seed: int = 0) -> Array:
        """Random weights, biases of 0 and scales of 1. For one seed, schemes differ only in their spread."""
        check_choice("The initial weights", scheme, SCHEMES)
        random, params = seeded(seed), np.zeros(self.size)
        for (outputs, inputs), weights, _, scales in self._parts:
            params[weights] = SCHEMES[scheme].spread(inputs, outputs) * random.randn(outputs * inputs)
            params[scales] = 1
        return params

    def loss(self, params: ArrayLike) -> Array:
        return self.batch_loss(params, slice(None))

    def gradient(self, params: ArrayLike) -> Array:
        return self.batch_gradient(params, slice(None))

    def log_loss(self, params: ArrayLike) -> Array:
        """The loss without weight decay's penalty."""
        return self._each(lambda p: self._log_loss(p, slice(None)), params)

    def batch_loss(self, params: ArrayLike, rows: Indices | slice) -> Array:
        def loss(p: Array) -> Array:
            return np.asarray(self._log_loss(p, rows) + np.vecdot(self.decay * self.is_weight * p, p) / 2)

        return self._each(loss, params)

    def batch_gradient(self, params: ArrayLike, rows: Indices | slice) -> Array:
        gradient = self._each(lambda p: self._backward(p, rows)[0], params)
        return gradient + self.decay * self.is_weight * np.asarray(params) if self.decay else gradient

    def probability(self, params: ArrayLike, points: ArrayLike) -> Array:
        """Parameters (..., d) and points (m, features) -> the positive class's probability (..., m)."""
        inputs, lead = checked_points(points, len(self._inputs)).T, self.rows if self.batch_norm else 0
        # The training rows go through in front of the points, and alone give the means and variances.
        inputs = np.hstack([self._inputs[:, :lead], inputs])
        chances = in_pieces(
            lambda p: sigmoid(self._logits(p, inputs, lead)), self.checked(params), WIDTH * inputs.shape[1]
        )
        return np.nan_to_num(chances[..., lead:], nan=0.5)  # a logit that overflowed has no sign

    def accuracy(self, params: ArrayLike) -> Array:
        """(..., d) -> (...): the share of rows on their own side. A logit of 0 counts as negative."""
        return self._each(
            lambda p: ((self._logits(p, self._inputs, self.rows) > 0) == self.y).mean(1), params
        )

    def flow(self, params: ArrayLike) -> Flow:
        """How much reaches each layer on the way back, for each of a stack (..., d)."""

        def lengths(p: Array) -> Array:
            gradient, signals = self._backward(p, slice(None))
            parts = [gradient[:, at.weights.start : at.scales.stop] for at in self._parts]
            return np.stack([_lengths(parts), _lengths(signals)], axis=-1)

        # The backward pass holds every layer at once, so it fits fewer networks in a piece.
        both = in_pieces(lengths, self.checked(params), WIDTH * self.rows * (1 + self.layers // 4))
        return Flow(both[..., 0], both[..., 1])

    def effort(self, runs: int) -> int:
        layer = (8_000 + runs * self.rows * 100) * (2 if self.batch_norm else 1)
        return self.layers * layer + runs * self.x.size

    @property
    def seeks_minimum(self) -> bool:
        return False

    def with_batch_norm(self, params: Array) -> tuple["Network", Array]:
        """This network with batch normalisation added, and these parameters (d,) for it, with scales of 1."""
        network = Network(self.x, self.y, self.depth, self.activation, batch_norm=True, decay=self.decay)
        converted = np.ones(network.size)
        for old, new in zip(self._parts, network._parts, strict=True):
            converted[new.weights], converted[new.biases] = params[old.weights], params[old.biases]
        return network, converted

    def _forward(self, params: Array, inputs: Array, rows: int) -> Iterator[_Pass]:
        """`params` is (networks, d) and `inputs` (features, m), whose first `rows` rows are the batch."""
        activate = ACTIVATIONS[self.activation].value
        for layer, part in enumerate(self._parts):
            weights = params[:, part.weights].reshape(-1, *part.shape)
            z, normalised = weights @ inputs, None
            if self.batch_norm and layer < self.depth:
                normalised = normalise(z, rows)
                z = params[:, part.scales, None] * normalised[0]
            z += params[:, part.biases, None]
            yield _Pass(weights, inputs, normalised, z)
            if layer < self.depth:
                inputs = activate(z)

    def _backward(self, params: Array, rows: Indices | slice) -> tuple[Array, list[Array]]:
        """Log loss's gradient (networks, d), and the signal at each layer: its derivative by that layer's z."""
        signs, derivative = self._signs[rows], ACTIVATIONS[self.activation].derivative
        passes = list(self._forward(params, self._inputs[:, rows], len(signs)))
        gradient, signals = np.empty_like(params), []
        signal = sigmoid(-signs * passes[-1].z) * (-signs / len(signs))
        for layer in reversed(range(self.layers)):
            part, (weights, inputs, normalised, _) = self._parts[layer], passes[layer]
            signals.append(signal)
            gradient[:, part.biases] = signal.sum(axis=-1)
            if normalised:
                gradient[:, part.scales] = np.vecdot(signal, normalised[0])
                signal = back_through_normalise(params[:, part.scales, None] * signal, *normalised)
            gradient[:, part.weights] = (signal @ inputs.mT).reshape(len(params), -1)
            if layer:  # the chain rule: one more factor for every layer that the signal goes back through
                signal = (weights.mT @ signal) * derivative(passes[layer - 1].z)
        return gradient, signals[::-1]

    def _logits(self, params: Array, inputs: Array, rows: int) -> Array:
        for passed in self._forward(params, inputs, rows):
            logits = passed.z
        return logits[:, 0]

    def _log_loss(self, params: Array, rows: Indices | slice) -> Array:
        signs = self._signs[rows]
        losses = softplus(-signs * self._logits(params, self._inputs[:, rows], len(signs)))
        return np.asarray(np.fmin(losses.mean(axis=-1), np.inf))  # an overflow can come out as inf - inf

    def _each(self, function: Callable[[Array], Array], params: ArrayLike) -> Array:
        return in_pieces(function, self.checked(params), WIDTH * self.rows)


def _lengths(layers: list[Array]) -> Array:
    """Each (networks, ...) -> (networks, layers). Dividing by the largest first lets 1e200 be squared."""
    lengths = []
    for values in layers:
        sizes = np.abs(values.reshape(len(values), -1))
        largest = sizes.max(axis=1)
        shares = np.linalg.norm(sizes / largest[:, None], axis=1)
        lengths.append(np.where(largest == 0, 0, np.fmin(largest * shares, np.inf)))
    return np.stack(lengths, axis=1)
