"""The record of one descent."""

from dataclasses import dataclass, field
from functools import cached_property

from gdcore.problem import Array, Indices, Problem
from gdcore.verdicts import Verdict, judge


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

    @property
    def cut_short(self) -> bool:
        return int(self.steps[-1]) < self.planned

    @cached_property
    def verdict(self) -> Verdict:
        return judge(self)
