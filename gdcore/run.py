"""The record of one descent."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from gdcore.lazy import lazy
from gdcore.loop import Method, advance
from gdcore.problem import Array, Indices, Problem
from gdcore.verdicts import Verdict, on_a_bowl


@dataclass(frozen=True, eq=False)
class Run:
    """Row 0 is the start. The arrays end at the last step where parameters and loss are both finite."""

    problem: Problem = field(repr=False)
    rate: float
    planned: int  # the number of steps asked for
    steps: Indices  # (rows,): the step that each row belongs to
    params: Array  # (rows, d)
    losses: Array  # (rows,)
    #: The step of arrival by the closed form, which may be past the end or infinite. None without one.
    forecast: float | None
    method: Method
    #: With `record`, the update made from each row, or that would come next: (rows, d), or (rows,) for
    #: what all coordinates share. If the run was cut short, the last row's may not be finite.
    details: dict[str, Array] = field(repr=False)
    #: The parameters at the steps that the problem asked to watch, for its verdict. They may not be finite.
    watched: Array = field(repr=False)
    _heard: Callable[[], Verdict] | None = field(repr=False)

    @property
    def cut_short(self) -> bool:
        return int(self.steps[-1]) < self.planned

    @lazy
    def verdict(self) -> Verdict:
        return self.problem.judge(self) or (self._heard() if self._heard else on_a_bowl(self))

    @property
    def every_step(self) -> Array:
        """`params` with no step left out. A thinned run is replayed."""
        steps = np.arange(self.steps[-1] + 1)
        if len(steps) == len(self.steps):
            return self.params
        return advance(self.problem, self.method, np.array([self.rate]), self.params[:1], steps).path[:, 0]

    @lazy
    def batch_rows(self) -> list[Indices]:
        """For each row, the indices of the data rows in the update made from it."""
        if not self.method.batches:
            return [np.arange(self.problem.rows)] * len(self.steps)
        wanted, batches = set(self.steps.tolist()), self.method.batches.from_step(0)
        return [rows.copy() for step, rows in enumerate(islice(batches, max(wanted) + 1)) if step in wanted]
