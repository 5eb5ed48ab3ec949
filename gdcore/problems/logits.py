"""What every classifier shares: a logit z is a score, and sigmoid(z) the probability of the positive class."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdcore.errors import InputError

#: Stacks are worked through in pieces of about this many numbers, which stay in the processor's cache.
PIECE = 40_000


def sigmoid(z: Array) -> Array:
    """1 / (1 + e^-z). Far below zero e^-z overflows, which rightly gives 0."""
    result = np.negative(z)
    np.exp(result, out=result)
    result += 1
    return np.reciprocal(result, out=result)


def softplus(z: Array) -> Array:
    """log(1 + e^z): the log loss of a row whose logit is z on the wrong side. Past 40 it rounds to z."""
    result = np.minimum(z, 40)
    np.log1p(np.exp(result, out=result), out=result)
    return np.maximum(result, z, out=result)


@np.errstate(all="ignore")
def in_pieces(function: Callable[[Array], Array], stack: Array, numbers: int) -> Array:
    """Apply (k, d) -> (k, ...) to any stack (..., d), given how many numbers it works on for each vector."""
    flat, size = stack.reshape(-1, stack.shape[-1]), max(1, PIECE // max(numbers, 1))
    if len(flat) <= size:
        result = function(flat)
    else:
        result = np.concatenate([function(flat[low : low + size]) for low in range(0, len(flat), size)])
    return result.reshape(stack.shape[:-1] + result.shape[1:])


def two_classes(y: ArrayLike) -> Array:
    """Any two labels as 0 and 1. The one that sorts last is 1."""
    try:
        # In a list of text, numpy would turn NaN into the label "nan". As an object it stays unequal to itself.
        given: np.ma.MaskedArray = np.ma.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
        missing = np.ma.is_masked(given) or (given.data != given.data).any()
        labels, codes = np.unique(given.data[:0] if missing else given.data, return_inverse=True)
    except (TypeError, ValueError):
        raise InputError("y must hold one label for each row, all numbers or all text.") from None
    if missing:
        raise InputError("y has a missing label.")
    if len(labels) != 2:
        cure = " Set one against the rest, as in y == label." if len(labels) > 2 else ""
        raise InputError(f"y needs exactly two different labels, and has {len(labels):,}.{cure}")
    return codes.astype(float)
