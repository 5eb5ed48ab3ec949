"""The changes that a remedy may make. Other rates are tried with each of them."""

from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from gdcore.arrays import norm
from gdcore.numerals import rounded
from gdcore.optimizers import BFGS, Adam, AdamW, Momentum, Optimizer
from gdcore.problems.layers import ACTIVATIONS
from gdcore.problems.linear_model import LinearModel
from gdcore.problems.logistic import Logistic
from gdcore.problems.network import Network
from gdcore.schedules import Constant, Cosine
from gdcore.searches import Backtracking
from gdcore.seeds import seeded
from gdcore.sweeps import Sweep
from gdcore.verdicts.facts import RunFacts

Arguments: TypeAlias = dict[str, Any]
#: The units that a narrow layer is widened to.
ROOMY = 8


def ways_to(change: str, run: Sweep, facts: RunFacts) -> list[Arguments]:
    """Values for `descend`'s arguments that make this change, the mildest first."""
    problem, method, start = run.problem, run.method, run.starts[0]
    match change, problem:
        case "rate", _:
            return [{}]
        case "one_rate", _ if method.earlier_rates:
            return [{"earlier_rates": ()}]
        case "search", _ if method.optimizer.uses_curvature and not method.search:
            return [{"search": Backtracking()}]
        case "standardise", LinearModel() if problem.scale_condition > 1.01:
            return [{"problem": problem.standardised, "start": problem.to_standard(start).tolist()}]
        case "schedule", _:
            return [{"schedule": other} for other in (Constant(), Cosine()) if other != method.schedule]
        case "batch_size", _ if method.batch_size:
            sizes = {min(factor * method.batch_size, problem.rows) for factor in (4, 16, 256)}
            return [{"batch_size": size} for size in sorted(sizes)]
        case "momentum", _:
            return _momentum(Momentum(0) if method.optimizer.is_plain else method.optimizer, facts.swings)
        case "start", _:
            return _starts(facts)
        case "steps", _:
            needed = facts.steps_needed or np.inf
            enough = [int(rounded(1.05 * needed + 1, 2))] if np.isfinite(needed) else []
            return [{"steps": steps} for steps in (*enough, *(method.steps * n for n in (4, 20, 100)))]
        case "penalty", Logistic():
            return [{"problem": Logistic(problem.x, problem.y, l2, problem.names)} for l2 in (0.01, 0.1, 1)]
        case "weights", Network():
            return [{"start": problem.initial(ACTIVATIONS[problem.activation].suits, method.seed)}]
        case "batch_norm", Network(batch_norm=False):
            return [dict(zip(("problem", "start"), problem.with_batch_norm(start), strict=True))]
        case "decay", Network() if problem.decay or problem.l1:
            return [{"problem": problem.changed(decay=0, l1=0)}]
        case "bfgs", _:
            return [{"optimizer": BFGS(), "batch_size": None}]
        case "activation", Network() if problem.depth and problem.activation != "tanh":
            return [_afresh(problem.changed(activation="tanh"), method.seed)]
        case "units", Network() if min(problem.widths, default=0) < ROOMY:
            wider = [max(units, ROOMY) for units in problem.widths or (0,)]
            could_be_adam = not (isinstance(method.optimizer, Adam) or method.optimizer.uses_curvature)
            roomier = _afresh(problem.changed(depth=wider), method.seed)
            return [roomier, roomier | {"optimizer": Adam()}][: 1 + could_be_adam]
        case "decay", _ if isinstance(method.optimizer, AdamW):
            return [{"optimizer": replace(method.optimizer, weight_decay=0)}]
    return []


def _afresh(network: Network, seed: int) -> Arguments:
    return {"problem": network, "start": network.initial(ACTIVATIONS[network.activation].suits, seed)}


def _momentum(optimizer: Optimizer, swings: bool) -> list[Arguments]:
    """Less for a run that swings, and more for one that does not."""
    if not (optimizer.has_momentum and (name := optimizer.beta_name)):
        return []
    now = getattr(optimizer, name)
    less, more = [beta for beta in (0.5, 0) if beta < now], [beta for beta in (0.5, 0.9, 0.99) if beta > now]
    return [{"optimizer": replace(optimizer, **{name: beta})} for beta in (less if swings else more)]


def _starts(facts: RunFacts) -> list[Arguments]:
    """A stack of round starts, nearest first: all around the old one, and on the way to the lowest ground."""
    start, lowest = facts.path[0], facts.target if facts.lower_ground is None else facts.lower_ground
    directions = seeded(0).standard_normal((36, len(start)))
    radii = max(float(norm(start)), 1) * np.repeat([0.03, 0.1, 0.3, 0.6, 1, 2], 6)
    around = start + directions * (radii / norm(directions))[:, None]
    starts = np.vectorize(rounded)(np.vstack([around, start + np.outer([0.3, 0.6, 0.8], lowest - start)]), 2)
    losses = facts.problem.loss(starts)
    usable = starts[
        np.isfinite(losses) & (losses > facts.problem.loss(lowest))
    ]  # starting at the answer is no remedy
    # The last is then tried by itself, and so with other rates.
    return [{"start": usable[norm(usable - start).argsort()]}, {"start": starts[-1].tolist()}]
