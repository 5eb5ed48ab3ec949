"""The one source of randomness."""

import numpy as np

from gdcore.errors import check_whole

MAX_SEED = 2**32 - 1


def seeded(seed: int) -> np.random.RandomState:
    """numpy promises that this stream, unlike `default_rng`'s, never changes; links depend on that."""
    return np.random.RandomState(check_whole("The seed", seed, 0, MAX_SEED))
