"""The descent loop. There is one, and it moves any number of runs at once."""

from dataclasses import asdict, dataclass
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from gdcore.batches import Batches
from gdcore.optimizers import Optimizer, Plain, State
from gdcore.problem import Array, Indices, Problem
from gdcore.schedules import Constant, Schedule


@dataclass(frozen=True)
class Method:
    """All that the runs of one sweep share."""

    steps: int
    optimizer: Optimizer
    schedule: Schedule
    clip: float | None
    batches: Batches | None  # None when every update sees all the rows

    @property
    def is_linear(self) -> bool:
        """Whether, on a quadratic, every step does the same linear thing to the error."""
        steady = self.schedule == Constant() and not self.clip and not self.batches
        return steady and self.optimizer.edge is not None

    @property
    def is_plain(self) -> bool:
        return self.is_linear and self.optimizer == Plain()


class Trace(NamedTuple):
    path: Array  # (kept, runs, d)
    state: State  # the optimizer's at the last kept step, from which to carry on
    details: dict[str, Array]  # (kept, runs, d) or (kept, runs)


@np.errstate(all="ignore")  # overflow is a result here, and the verdict reports it
def advance(
    problem: Problem,
    method: Method,
    rates: Array,
    params: Array,
    kept: Indices,
    state: State | None = None,
    record: bool = False,
) -> Trace:
    """Take `params` (runs, d) from step kept[0] to step kept[-1], noting them at each of `kept`."""
    due = kept.tolist()
    steps = range(due[0], due[-1] + 1)
    factors = method.schedule.factors(np.arange(steps.start, steps.stop), method.steps).tolist()
    batches = method.batches.from_step(steps.start) if method.batches else repeat(None)
    update, clip = method.optimizer.update, method.clip
    state = state or method.optimizer.init(params)
    rate = np.repeat(rates[:, None], problem.size, axis=1)  # same shape: quicker than broadcasting

    path, notes, row = np.full((len(kept), *params.shape), np.nan), [], 0
    for step, factor, rows in zip(steps, factors, batches, strict=False):
        gradient = problem.gradient(params) if rows is None else problem.batch_gradient(params, rows)
        if clip:
            gradient = gradient * np.minimum(1, clip / np.hypot.reduce(np.abs(gradient), -1, keepdims=True))
        direction, updated = update(gradient, state, params)
        moved = params - (rate if factor == 1 else factor * rate) * direction

        if step == due[row]:
            path[row] = params
            row += 1
            if record:
                note = {"gradient": gradient, "rate": factor * rates, "before": params, "after": moved}
                note["move"] = -(factor * rate) * direction
                note["effective_rate"] = factor * rate / updated.get("divisor", 1)
                if rows is not None:
                    note["batch_loss"] = problem.batch_loss(params, rows)
                notes.append(note | _named(method.optimizer, state, updated, params))
            if row == len(due):
                break
        if not step & 255 and not np.isfinite(params).any():
            break
        params, state = moved, updated
    return Trace(path, state, _stacked(notes, len(rates)))


def _named(optimizer: Optimizer, before: State, after: State, params: Array) -> dict[str, Any]:
    return after | {f"{name}_before": before[name] for name in optimizer.init(params)} | asdict(optimizer)


def _stacked(notes: list[dict[str, Any]], runs: int) -> dict[str, Array]:
    columns = (
        {name: np.array([note[name] for note in notes], dtype=float) for name in notes[0]} if notes else {}
    )
    return {
        name: np.broadcast_to(column[:, None], (len(notes), runs)) if column.ndim == 1 else column
        for name, column in columns.items()
    }
