"""The one judge. It is given paths, from this engine's loop or from anyone's, and finds each run's facts."""

from dataclasses import replace

import numpy as np

from gdcore.analysis.outcomes import Outcomes, forecast, judged_steps, measure
from gdcore.arrays import norm
from gdcore.lazy import lazy
from gdcore.method import Method
from gdcore.problems.network import Network
from gdcore.recording import Paths, group_size, record
from gdcore.verdicts.facts import RunFacts
from gdcore.verdicts.network_facts import NetworkFacts
from gdcore.verdicts.quadratic_facts import QuadraticFacts


class Judge:
    def __init__(self, paths: Paths) -> None:
        self._paths, self.sweep = paths, paths.sweep
        self._group: dict[
            int, tuple[Paths, Outcomes]
        ] = {}  # the runs measured last, by the first one's index

    def facts(self, index: int) -> RunFacts:
        if self._forecast:
            return QuadraticFacts(self._paths, self._forecast, index)
        size = group_size(self.sweep, self.sweep.method.steps + 1)
        first, place = index - index % size, index % size
        if not (group := self._group.get(first)):
            paths = self._at_judged_steps(slice(first, first + size))
            self._group = {first: (group := (paths, measure(paths)))}
        method = self.sweep.method
        may_be_plain = not (method.is_plain or method.search or method.optimizer.uses_curvature)
        if may_be_plain and (plain := _as_plain_descent(group[0], place)):
            return Judge(plain).facts(0)
        return (NetworkFacts if isinstance(self.sweep.problem, Network) else RunFacts)(*group, place)

    @lazy
    def _forecast(self) -> Outcomes | None:
        return forecast(self.sweep) if self.sweep.has_closed_form else None

    def _at_judged_steps(self, runs: slice) -> Paths:
        """A thinned run is replayed, so that `keep` never changes a verdict."""
        steps = judged_steps(self.sweep)
        if np.isin(steps, self._paths.steps).all():
            return self._paths.part(runs).at(steps)
        return record(self.sweep.part(runs), steps)


def _as_plain_descent(paths: Paths, index: int) -> Paths | None:
    """The run as plain descent, if that takes the same steps. Equal paths then get equal verdicts."""
    path, rate = paths.params[: paths.finite_rows[index], index], paths.sweep.rates[index]
    rows = np.flatnonzero(np.diff(paths.steps[: len(path)]) == 1)
    if len(rows) < 2:  # one step cannot tell, since momentum's first is a plain one too
        return None
    for some in (rows[:2], rows):  # the first two nearly always settle it
        moves = -rate * paths.sweep.problem.gradient(path[some])
        if (norm(path[some] + moves - path[some + 1]) > 1e-9 * norm(moves) + 1e-14 * norm(path[some])).any():
            return None
    alone = paths.part(slice(index, index + 1))
    return replace(alone, sweep=replace(alone.sweep, method=Method(paths.sweep.method.steps)))
