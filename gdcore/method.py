"""How to descend: the direction (an optimizer), the step length (a schedule, a search) and the rows (batches)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, count, repeat

import numpy as np

from gdcore.arrays import Array, Indices, norm
from gdcore.batches import Batches
from gdcore.optimizers import Optimizer, Plain
from gdcore.problems.estimate import Estimate
from gdcore.problems.problem import Problem
from gdcore.schedules import Constant, Schedule
from gdcore.searches import Search
from gdcore.seeds import seeded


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
    search: Search | None = None
    noise: float = 0  # the standard deviation of what is added to each part of the gradient
    #: For a run whose rate was changed on the way: (step, the rate until that step), in order.
    earlier_rates: tuple[tuple[int, float], ...] = ()

    def scheduled(self, rates: Array) -> Iterator[Array]:
        """The rates for steps 0 to `steps`."""
        factors = self.schedule.factors(np.arange(self.steps + 1), self.steps)
        earlier: list[Array] = []
        for step, rate in self.earlier_rates:
            earlier += [np.full_like(rates, rate)] * (step - len(earlier))
        each = chain(earlier, repeat(rates, len(factors) - len(earlier)))
        if (factors == 1).all():  # the same result, without a multiplication at every step
            return each
        return (factor * rate for factor, rate in zip(factors.tolist(), each, strict=False))

    def batches(self, rows: int) -> Batches:
        return Batches(rows, self.batch_size or rows, self.shuffle, self.seed)

    def rows_to_use(self, rows: int) -> Iterator[Indices | None]:
        return iter(self.batches(rows)) if self.batch_size else repeat(None)

    def as_seen(self, problem: Problem) -> Iterator[Problem]:
        """The problem as each step sees it. All runs get the same batches, and the same noise."""
        if not self.is_stochastic:
            return repeat(problem)
        noises: Iterator[Array | None] = repeat(None)
        if self.noise:
            random = seeded(self.seed)
            noises = (random.normal(0, self.noise, problem.size) for _ in count())
        return map(Estimate, repeat(problem), self.rows_to_use(problem.rows), noises)

    def clipped(self, gradient: Array) -> Array:
        """Each gradient, shortened if its norm is above `clip`."""
        assert self.clip
        return gradient * np.minimum(1, self.clip / norm(gradient))[:, None]

    @property
    def last_factor(self) -> float:
        """What the schedule multiplies the rate by in the last step."""
        return float(self.schedule.factors(np.array([self.steps - 1]), self.steps)[0])

    @property
    def last_change(self) -> int:
        """The step from which the run's own rate is used."""
        return self.earlier_rates[-1][0] if self.earlier_rates else 0

    @property
    def is_stochastic(self) -> bool:
        return bool(self.batch_size or self.noise)

    @property
    def ends_steady(self) -> bool:
        """Whether, from `last_change` on, every step has the same rate and the true gradient."""
        return self.schedule == Constant() and not (self.clip or self.search or self.is_stochastic)

    @property
    def is_steady(self) -> bool:
        return self.ends_steady and not self.earlier_rates

    @property
    def is_plain(self) -> bool:
        return self.is_steady and self.optimizer.is_plain
