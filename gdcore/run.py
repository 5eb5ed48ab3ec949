"""The record of one descent."""

from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from gdcore.arrays import Array, Indices
from gdcore.lazy import lazy
from gdcore.method import Method
from gdcore.problems.problem import Problem
from gdcore.verdicts.judge import Judge
from gdcore.verdicts.verdict import Verdict


@dataclass(eq=False)
class Run:
    """Row 0 is the start. The arrays end at the last step where parameters and loss are both finite."""

    problem: Problem = field(repr=False)
    method: Method
    rate: float
    steps: Indices  # (rows,): the step that each row belongs to
    params: Array  # (rows, d)
    losses: Array  # (rows,)
    #: With `record`, the update made from each row, or that would come next: (rows, d), or (rows,) for
    #: what all coordinates share. If the run was cut short, the last row's may not be finite.
    details: dict[str, Array] = field(repr=False)
    _judge: Judge = field(repr=False)  # shared by the runs of a sweep
    _index: int = field(repr=False)  # this run's place among them

    @property
    def cut_short(self) -> bool:
        return int(self.steps[-1]) < self.method.steps

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it keeps alive: its arrays, the steps that it was judged by, and its data."""
        replayed = self.problem.seeks_minimum and not (self.problem.quadratic and self.method.is_plain)
        arrays = 2 * self.params.nbytes + sum(values.nbytes for values in self.details.values())
        return arrays + replayed * 8 * self.method.steps * (self.problem.size + 3) + 16 * self.problem.rows

    @lazy
    def verdict(self) -> Verdict:
        return Verdict(self._judge, self._index)

    @lazy
    def batch_rows(self) -> list[Indices]:
        """For each row, the indices of the data rows in the update made from it."""
        if not self.method.batch_size:
            return [np.arange(self.problem.rows)] * len(self.steps)
        wanted, batches = set(self.steps.tolist()), self.method.batches(self.problem.rows)
        return [rows.copy() for step, rows in enumerate(islice(batches, max(wanted) + 1)) if step in wanted]
