"""Wrong answers to "where is it after one step?", from the same slips that `gdcore.check` knows."""

import numpy as np

from gdcore import Run
from gdcore.checking.slips import SLIPS


def after_one_step(run: Run, *codes: str) -> dict[str, float]:
    """For each slip, its explanation and where it takes the first parameter."""
    start, answers = run.params[:1], {}
    for slip in (SLIPS[code] for code in codes):
        assert slip.loop
        form = slip.loop.forms(run.problem, run.method, run.params)[0]
        after = slip.loop(run.problem, run.method, start, form).step(start, np.array([[run.rate]]), None)
        answers[slip.explanation] = float(after[0, 0])
    return answers
