"""A network's largest curvature: the top eigenvalue of its loss's Hessian, which is never written out."""

from collections.abc import Callable

import numpy as np

from gdcore.arrays import Array, norm
from gdcore.errors import InputError
from gdcore.problems.layers import ACTIVATIONS
from gdcore.problems.logits import in_pieces
from gdcore.problems.network import Network
from gdcore.seeds import seeded

#: Products with the Hessian at each point. A network's top eigenvalues stand well apart, so few are needed.
PRODUCTS = 16


def largest_curvature(network: Network, params: Array) -> Array:
    """(..., d) -> (...), over all the training rows. NaN where the numbers overflow."""
    if network.batch_norm:
        raise InputError("The curvature is not worked out for a network with batch normalisation.")
    numbers = network.rows * max(network.widths, default=1) * 2
    return in_pieces(
        lambda p: _top_eigenvalue(_hessian_times(network, p), *p.shape), network.checked(params), numbers
    )


def _hessian_times(network: Network, params: Array) -> Callable[[Array], Array]:
    """A function from directions v (networks, d) to H v, which is how fast the gradient changes along v.

    Each line of back-propagation is differentiated along v (Pearlmutter, 1994), and `d_name` is how fast `name`
    changes. Differences of gradients would be shorter to write, but they jump wherever a ReLU switches.
    """
    _, signals, passes = network.backward(params, slice(None))
    activation = ACTIVATIONS[network.activation]
    slopes = [activation.derivative(each.z) for each in passes[:-1]]
    bends = [
        activation.second_derivative(each.z) * (after.weights.mT @ signal)
        for each, after, signal in zip(passes, passes[1:], signals[1:], strict=False)
    ]
    output_bend = network.row_loss.second_derivative(passes[-1].z) / network.rows

    def times(direction: Array) -> Array:
        d_weights = [direction[:, part.weights].reshape(-1, *part.shape) for part in network.parts]
        d_inputs, d_z = [np.zeros_like(passes[0].inputs)], []
        for layer, (part, (weights, inputs, _, _)) in enumerate(zip(network.parts, passes, strict=True)):
            d_z.append(
                d_weights[layer] @ inputs + weights @ d_inputs[layer] + direction[:, part.biases, None]
            )
            if layer < network.depth:
                d_inputs.append(slopes[layer] * d_z[layer])

        product, d_signal = np.empty_like(direction), output_bend * d_z[-1]
        for layer in reversed(range(network.layers)):
            part, (weights, inputs, _, _), signal = network.parts[layer], passes[layer], signals[layer]
            d_gradient = d_signal @ inputs.mT + signal @ d_inputs[layer].mT
            product[:, part.weights] = d_gradient.reshape(len(params), -1)
            product[:, part.biases] = d_signal.sum(axis=-1)
            if layer:
                d_back = weights.mT @ d_signal + d_weights[layer].mT @ signal
                d_signal = d_back * slopes[layer - 1] + bends[layer - 1] * d_z[layer - 1]
        return product + network.decay * network.is_weight * direction

    return times


def _top_eigenvalue(times: Callable[[Array], Array], count: int, size: int) -> Array:
    """Lanczos's method, for `count` matrices at once: each is solved within the span of v, H v, H H v and so on."""
    steps = min(PRODUCTS, size)
    basis, products = np.zeros((2, count, steps, size))
    # A little of a fresh random vector joins each new one, for when the span has nowhere else to go.
    fresh, vector = seeded(0).standard_normal((steps, size)), np.zeros((count, size))
    for step in range(steps):
        vector = vector + 1e-10 * fresh[step]
        for _ in range(2):  # the second pass removes what rounding left of the earlier vectors
            vector = vector - ((vector[:, None] @ basis.mT) @ basis)[:, 0]
        basis[:, step] = vector / norm(vector)[:, None]
        products[:, step] = times(basis[:, step])
        vector = products[:, step] / (norm(products[:, step])[:, None] + 1e-300)
    small = basis @ products.mT
    is_finite = np.isfinite(small).all(axis=(1, 2))
    small[~is_finite] = 0
    return np.where(is_finite, np.linalg.eigvalsh(small)[:, -1], np.nan)
