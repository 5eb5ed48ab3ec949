"""Finding each optimizer's best rate for a budget of steps, so that a race between them is fair."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdcore import terrain
from gdcore.descent import checked_starts, sweep
from gdcore.numerals import rounded
from gdcore.optimizers import Optimizer
from gdcore.problem import Array, Problem
from gdcore.run import Run

#: Up to this many steps every one is kept, which saves the verdicts a replay.
_KEPT_WHOLE = 2000


def tune(problem: Problem, start: ArrayLike, optimizer: Optimizer, steps: int, **options: Any) -> float:
    """The round rate that arrives soonest or, if none arrives, ends lowest. Takes `sweep`'s options."""
    keep = None if steps <= _KEPT_WHOLE else [steps]
    rates = candidates(problem, start, optimizer)
    runs = sweep(problem, start, rates, steps, optimizer=optimizer, **{"keep": keep, **options})
    return min(runs, key=_standing).rate


def _standing(run: Run) -> tuple[float, bool, float]:
    verdict = run.verdict
    failed = verdict.kind in {"diverged", "undefined"}
    return math.inf if verdict.arrived is None else verdict.arrived, failed, float(run.losses[-1])


@np.errstate(all="ignore")
def candidates(problem: Problem, start: ArrayLike, optimizer: Optimizer) -> Array:
    """About 50 round rates, on the scale that this optimizer's rate has on this problem."""
    starts = checked_starts(problem, start, 1)
    bottom = terrain.bottoms(problem, starts, starts)
    found = bottom.shapes[0] == "minimum" and (bottom.points != starts).any()
    way = terrain.length(bottom.points - starts)[0] if found else max(terrain.length(starts)[0], 1)

    if optimizer.edge is None:  # then the rate is about the length of a step
        rates = np.geomspace(1e-4 * way, way, 50)  # a longer one can win only by a lucky throw
    else:
        # The curvatures that it will meet: at the bottom, at the start, and on average in between.
        met = np.array(
            [bottom.curvatures[0] if found else 0, terrain.length(problem.gradient(starts))[0] / way]
        )
        if problem.size <= terrain.MAX_SIZE:
            met = np.append(met, np.abs(terrain.curvature(problem, starts, np.array([way]))[0]).max())
        met = met[:1] if problem.bowl and found else met[(met > 1e-100) & (met < 1e100)]
        limits = optimizer.edge / met if len(met) else np.ones(1)
        # In a narrow valley the best rate lies just below the limit at the bottom.
        top = limits[0] / 2 if problem.bowl else min(3 * limits.max(), 1000 * limits.min())
        close = limits[0] * np.array([0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.93, 0.96, 0.99])
        rates = np.append(np.geomspace(limits.min() / 2000, top, 39), close)
    return np.unique([rounded(rate, 2) for rate in rates.tolist()])
