"""What a caller asks for: one run, several runs, or a rate."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdcore import recording
from gdcore.analysis import rates as choosing
from gdcore.analysis.outcomes import judged_steps
from gdcore.arrays import Indices, finite
from gdcore.errors import InputError, check_switch
from gdcore.optimizers import Optimizer
from gdcore.problems.problem import Problem
from gdcore.run import Run
from gdcore.sweeps import Sweep
from gdcore.verdicts.judge import Judge


def descend(problem: Problem, start: ArrayLike, rate: float, steps: int, **options: Any) -> Run:
    """Repeat params <- params - rate * gradient. Takes the same options as `sweep`."""
    return sweep(problem, start, [rate], steps, **options)[0]


def sweep(
    problem: Problem,
    start: ArrayLike,
    rates: ArrayLike,
    steps: int,
    *,
    keep: ArrayLike | None = None,
    record: bool = False,
    **options: Any,
) -> list[Run]:
    """One run per rate, from one `start` (d,) or from one each (runs, d). All see the same batches.

    The options are the fields of `Method`. `keep` lists the steps to record, and defaults to all; the first and
    the last are always kept. `record` fills each run's `details`.
    """
    request = Sweep.checked(problem, start, rates, steps, **options)
    kept = _kept_steps(request.method.steps, keep)
    # A verdict that needs every step replays a thinned run. One that needs only a few has them recorded now.
    noted = kept if problem.seeks_minimum else np.union1d(kept, judged_steps(request))
    if check_switch("record", record):
        paths, details = recording.record_details(request, noted)
        details = {name: values[noted.searchsorted(kept)] for name, values in details.items()}
    else:
        paths, details = recording.record(request, noted), {}
    judge, shown = Judge(paths), paths.at(kept)
    return [
        Run(
            problem,
            request.method,
            rate,
            kept[:end],
            shown.params[:end, i],
            shown.losses[:end, i],
            {name: values[:end, i] for name, values in details.items()},
            judge,
            i,
        )
        for i, (rate, end) in enumerate(zip(request.rates.tolist(), shown.finite_rows, strict=True))
    ]


def tune(problem: Problem, start: ArrayLike, optimizer: Optimizer, steps: int, **options: Any) -> float:
    """The round rate that gets lowest, and of those arrives soonest. Takes `sweep`'s options."""
    options = {name: value for name, value in options.items() if name not in {"keep", "record"}}
    return choosing.best_rate(Sweep.checked(problem, start, [1], steps, optimizer=optimizer, **options))


def suggest(problem: Problem, start: ArrayLike, steps: int, **options: Any) -> choosing.Suggestion:
    """Round rates that are too small, good and too large for this many steps, and are worth watching."""
    request = Sweep.checked(problem, start, [1], steps, **options)
    if request.method.search:
        raise InputError(
            "A line search chooses its own steps, so no rate is too large. Try 1, or use `tune`."
        )
    return choosing.suggestion(request)


def _kept_steps(steps: int, keep: ArrayLike | None) -> Indices:
    if keep is None:
        return np.arange(steps + 1)
    listed = finite(keep, "keep")
    if listed.ndim != 1 or (listed % 1).any() or np.asarray(keep).dtype == bool:
        raise InputError("keep must list the steps to record, as whole numbers such as [0, 10, 100].")
    return np.union1d(listed.clip(0, steps), [0, steps]).astype(np.intp)
