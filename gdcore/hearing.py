"""Judging the runs of one sweep together, when the first verdict is asked for."""

from dataclasses import dataclass, field, replace
from functools import cache, partial

import numpy as np

from gdcore import terrain
from gdcore.diagnosis import Diagnosis
from gdcore.evidence import gather, steps_ahead
from gdcore.loop import Method, Trace, advance
from gdcore.problem import Array, Problem
from gdcore.verdicts import Verdict

#: Runs are judged in groups whose paths hold about this many numbers, which bounds the memory.
GROUP = 2_000_000


@dataclass(frozen=True, eq=False)
class Hearing:
    problem: Problem
    method: Method
    rates: Array
    trace: Trace
    _verdicts: dict[int, Verdict] = field(default_factory=dict)

    def verdict(self, index: int) -> Verdict:
        if index not in self._verdicts:
            count = self.method.steps + steps_ahead(self.method.steps) + 1
            size = max(1, GROUP // (count * self.problem.size))
            first = index - index % size
            self._verdicts.update(enumerate(self._judged(slice(first, first + size), count), first))
        return self._verdicts[index]

    def _judged(self, group: slice, count: int) -> list[Verdict]:
        problem, method, rates = self.problem, self.method, self.rates[group]
        kept, steps = self.trace.path[:, group], np.arange(count)
        if len(kept) > method.steps:
            state = {
                name: value[group] if np.ndim(value) else value for name, value in self.trace.state.items()
            }
            later = advance(problem, method, rates, kept[-1], steps[method.steps :], state)
            path = np.concatenate([kept[:-1], later.path])
        else:  # a thinned run is replayed, so that what was kept cannot change its verdict
            path = advance(problem, method, rates, kept[0], steps).path
        calm = (
            advance(problem, replace(method, batches=None), rates, kept[0], steps).path
            if method.batches
            else None
        )

        can_scan = problem.size <= 2 and not problem.bowl and not problem.rows
        diagnosis = Diagnosis(
            problem, method, cache(partial(terrain.lowest_in_view, problem)) if can_scan else None
        )
        return [diagnosis.verdict(run) for run in gather(problem, method, rates, path, calm)]
