"""Each parameter against the step, for problems with too many for a surface to show."""

from collections.abc import Sequence

import numpy as np

from gdcore import Problem, Run
from gdcore.arrays import Array
from gdcore.problems.rows import MAX_FEATURES
from gdcore.problems.symbols import symbols
from gdview.lessons.runs import framing
from gdview.scene import figures
from gdview.scene.records import Axis, Mark, Panel

#: Any linear model's are all drawn. Up to `MOST_NAMED` have room for their names.
MOST_TRACES, MOST_NAMED = MAX_FEATURES + 1, 8


class Traces:
    def __init__(self, problem: Problem, runs: Sequence[Run], clock: Axis) -> None:
        points = np.vstack([*(framing.calm_part(run) for run in runs), framing.minima_of(runs)])
        self._drawn = np.sort(np.argsort(-np.ptp(points, axis=0), kind="stable")[:MOST_TRACES])
        self._names = symbols(problem)
        self.still = figures.flat(
            clock, figures.padded("parameters", points[:, self._drawn], margin=0.15), []
        )
        self.remark = f"The {MOST_TRACES} parameters that move most are traced." * (
            problem.size > MOST_TRACES
        )

    def channels(self, params: Array) -> dict[str, Array]:
        return {f"p{index}": params[:, index] for index in self._drawn}

    def panel(self, tracks: Sequence[int]) -> Panel:
        is_named = len(self._drawn) <= MOST_NAMED and len(tracks) == 1
        marks = [Mark("ghost", ("step", f"p{index}"), track) for track in tracks for index in self._drawn]
        if is_named:
            marks += [Mark("dots", ("step", f"p{i}"), tracks[0], label=self._names[i]) for i in self._drawn]
        result = ", ".join(f"{self._names[index]} {{p{index}}}" for index in self._drawn[:MOST_NAMED])
        return Panel("Each parameter", "traces", marks, result=result)
