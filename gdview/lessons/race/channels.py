"""What the race's pictures need of every run, besides its place."""

import numpy as np

from gdcore import Run
from gdcore.arrays import Array
from gdcore.optimizers import Momentum, Plain
from gdcore.sweeps import Sweep
from gdview.lessons.forks import OldPath
from gdview.lessons.race.settings import Rules


def channels(rules: Rules, old_path: OldPath, run: Run) -> dict[str, Array]:
    """A run with a line search must have its details."""
    method, optimizer = run.method, run.method.optimizer
    own = old_path(run) | {"rate_now": run.details["rate"] if method.search else _scheduled(run)}
    if (
        type(optimizer) in {Plain, Momentum} and not method.search
    ):  # it has a place on the map of rate against momentum
        own |= {"rate": np.array([run.rate]), "beta": np.array([getattr(optimizer, "beta", 0.0)])}
    if rules.clock == "evaluations":
        own |= {"step": _cost(run), "update": run.steps.astype(float)}
    return own


def _scheduled(run: Run) -> Array:
    """The rate at each of its steps. If that never changes, one row will do."""
    method = run.method
    rates = np.full(len(run.steps), run.rate)
    for step, rate in reversed(method.earlier_rates):
        rates[run.steps < step] = rate
    rates *= method.schedule.factors(run.steps, method.steps)
    return rates[:1] if method.is_steady else rates


def _cost(run: Run) -> Array:
    if run.method.search:
        return run.details["gradient_evaluations"] + run.details["loss_evaluations"]
    gradients, _ = Sweep(run.problem, run.params[:1], np.ones(1), run.method).evaluations(run.steps, 0)
    return np.asarray(gradients, dtype=float)
