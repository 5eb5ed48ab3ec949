"""How to descend: the direction (an optimizer), the step length (a schedule) and the rows (batches)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np

from gdcore.arrays import Array, Indices, norm
from gdcore.batches import Batches
from gdcore.optimizers import Optimizer, Plain
from gdcore.schedules import Constant, Schedule


@dataclass(frozen=True)
class Method:
    """All that the runs of one sweep share. The fields are named as `descend`'s arguments are."""

    steps: int
    optimizer: Optimizer = field(default_factory=Plain)
    schedule: Schedule = field(default_factory=Constant)
    clip: float | None = None  # the greatest norm that a gradient may have
    batch_size: int | None = None  # None when every update sees all the rows
    shuffle: bool = True
    seed: int = 0

    def scheduled(self, rates: Array) -> Iterator[Array]:
        """The rates for steps 0 to `steps`."""
        factors = self.schedule.factors(np.arange(self.steps + 1), self.steps)
        if (factors == 1).all():  # the same result, without a multiplication at every step
            return repeat(rates, len(factors))
        return (factor * rates for factor in factors.tolist())

    def batches(self, rows: int) -> Batches:
        return Batches(rows, self.batch_size or rows, self.shuffle, self.seed)

    def rows_to_use(self, rows: int) -> Iterator[Indices | None]:
        return iter(self.batches(rows)) if self.batch_size else repeat(None)

    def clipped(self, gradient: Array) -> Array:
        """Each gradient, shortened if its norm is above `clip`."""
        assert self.clip
        return gradient * np.minimum(1, self.clip / norm(gradient))[:, None]

    @property
    def last_factor(self) -> float:
        """What the schedule multiplies the rate by in the last step."""
        return float(self.schedule.factors(np.array([self.steps - 1]), self.steps)[0])

    @property
    def is_steady(self) -> bool:
        """Whether every step follows the same rule, with the whole gradient."""
        return self.schedule == Constant() and not self.clip and not self.batch_size

    @property
    def is_plain(self) -> bool:
        return self.is_steady and self.optimizer.is_plain
