"""Which rows each update sees."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

import numpy as np

from gdcore.arrays import Indices
from gdcore.seeds import seeded


@dataclass(frozen=True)
class Batches:
    """Every epoch uses each row once, so its last batch may be short. Each epoch is shuffled afresh."""

    rows: int
    size: int
    shuffle: bool = True
    seed: int = 0

    @property
    def per_epoch(self) -> int:
        return -(-self.rows // self.size)

    def __iter__(self) -> Iterator[Indices]:
        """The row indices for each update, for ever."""
        for order in _orders(self.rows, self.seed) if self.shuffle else repeat(None):
            for low in range(0, self.rows, self.size):
                high = min(low + self.size, self.rows)
                yield np.arange(low, high) if order is None else order[low:high]

    def rows_seen(self, steps: Indices) -> Indices:
        """How many rows the first `steps` updates use between them."""
        return steps // self.per_epoch * self.rows + steps % self.per_epoch * self.size


def _orders(rows: int, seed: int) -> Iterator[Indices]:
    order, random = _first_order(rows, seed)
    yield order
    random = deepcopy(random)
    while True:
        yield random.permutation(rows)


@lru_cache(maxsize=5)
def _first_order(rows: int, seed: int) -> tuple[Indices, np.random.RandomState]:
    """On a large table, shuffling once costs more than a whole run, and most runs end within that epoch."""
    random = seeded(seed)
    order = random.permutation(rows)
    order.flags.writeable = False
    return order, random
