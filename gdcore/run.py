"""The record of one descent."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from gdcore.arrays import Array, Indices
from gdcore.lazy import lazy
from gdcore.method import Method
from gdcore.numerals import brief, counted, place
from gdcore.problems.problem import Problem
from gdcore.problems.rows import MAX_FEATURES
from gdcore.verdicts.judge import Judge
from gdcore.verdicts.verdict import Verdict

#: A run prints its last parameters if there are no more than this, which fit on a line.
MOST_PRINTED = 6


@dataclass(eq=False, repr=False)
class Run:
    """Row 0 is the start. The arrays end at the last step where parameters and loss are both finite."""

    problem: Problem
    method: Method
    rate: float
    steps: Indices  # (rows,): the step that each row belongs to
    params: Array  # (rows, d)
    losses: Array  # (rows,)
    #: With `record`, the update made from each row, or that would come next: (rows, d), or (rows,) for
    #: what all coordinates share. If the run was cut short, the last row's may not be finite.
    details: dict[str, Array]
    _judge: Judge  # shared by the runs of a sweep
    _index: int  # this run's place among them

    def __repr__(self) -> str:
        return f"{self.summary}\n{self.verdict!r}"

    @property
    def summary(self) -> str:
        end = f", ending at {place(self.params[-1].tolist())}" if self.problem.size <= MOST_PRINTED else ""
        losses = f"loss {brief(self.losses[0])} to {brief(self.losses[-1])}"
        return f"Run of {counted(int(self.steps[-1]), 'step')} at rate {brief(self.rate, 6)}: {losses}{end}."

    @property
    def faults(self) -> tuple[str, ...]:
        """The mistakes in the loop that made it. Only a run from `check` can have any."""
        return ()

    @property
    def cut_short(self) -> bool:
        return int(self.steps[-1]) < self.method.steps

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it keeps alive: its arrays, the steps that it was judged by, and its data."""
        replayed = self.problem.seeks_minimum and not (self.problem.quadratic and self.method.is_plain)
        arrays = 2 * self.params.nbytes + sum(values.nbytes for values in self.details.values())
        data = 8 * self.problem.rows * min(self.problem.size, MAX_FEATURES + 1)
        return arrays + replayed * 8 * self.method.steps * (self.problem.size + 3) + data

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
