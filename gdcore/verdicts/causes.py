"""From facts to a kind, which says what happened, and a cause, which says why. The first rule that holds decides."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from gdcore.optimizers import BFGS
from gdcore.problems.quadratic import TOLERANCE
from gdcore.searches import Exact
from gdcore.verdicts.facts import ILL_CONDITIONED, RunFacts
from gdcore.verdicts.network_facts import NetworkFacts

Kind = Literal["converged", "slow", "oscillating", "diverged", "stuck", "noisy", "no_minimum", "undefined"]


class Rule(NamedTuple):
    """`changes` and `rates` hold a remedy to what the cause says: "too_small" is never cured by a lower rate."""

    cause: str
    holds: Callable[[Any], object] = lambda run: True
    changes: tuple[str, ...] = ()  # to try, simplest first; none if the run went well
    rates: Literal["lower", "larger", "same", "any"] = "any"


def kind_of(run: RunFacts) -> Kind:
    if run.arrived is not None:
        return "converged"
    if run.cut_short and (run.problem.is_undefined(run.exit) or run.has_no_newton_step):
        return "undefined"
    if run.grows:
        return "diverged"
    if run.is_stuck or run.search_stalls:
        return "stuck"
    if run.falls_for_ever:
        return "no_minimum"
    return "noisy" if run.is_noisy else "oscillating" if run.bounces else "slow"


def rule_for(run: RunFacts, kind: Kind) -> Rule:
    table = "slow, with a search" if kind == "slow" and run.search_decides else kind
    return next(
        rule for rule in RULES["network" if isinstance(run, NetworkFacts) else table] if rule.holds(run)
    )


def _zigzags_in(run: RunFacts) -> bool:
    """An exact search stops at the lowest point of each line, so it never overshoots. BFGS turns as it learns."""
    method = run.method
    is_excused = (
        method.is_stochastic or isinstance(method.search, Exact) or isinstance(method.optimizer, BFGS)
    )
    return run.arrived != 1 and not is_excused and run.overshoots


USUAL = ("rate", "one_rate", "search", "standardise", "schedule", "batch_size", "momentum", "steps")
WITH_START = ("rate", "one_rate", "start", "momentum", "steps")
#: Why a run is slow, when its steps are as long as they can be.
VALLEYS = [
    Rule("unfinished", lambda run: run.method.optimizer.uses_curvature, USUAL),
    Rule("unfinished", lambda run: run.condition_number < ILL_CONDITIONED, USUAL),
    Rule("unscaled", lambda run: run.problem.scale_condition > ILL_CONDITIONED, USUAL),
    Rule("correlated", lambda run: run.problem.correlation_condition > ILL_CONDITIONED, USUAL),
    Rule("narrow_valley", changes=USUAL),
]
JUST_REACHED = Rule(
    "just_reached",
    lambda run: run.shape == "minimum" and run.distances[-1] <= TOLERANCE * run.distances[0],
    USUAL,
)
WRONG_WAY = Rule("wrong_way", lambda run: run.newtons_target, ("start",))
FLAT_GROUND = Rule("flat_ground", lambda run: run.flat_ground, WITH_START)
NO_MINIMUM_FOUND = Rule("no_minimum_found", lambda run: run.shape != "minimum", USUAL)

RULES: dict[str, list[Rule]] = {
    "converged": [
        Rule("local_minimum", lambda run: run.lower_ground is not None, ("start",)),
        Rule("already_there", lambda run: run.arrived == 0),
        Rule("converged_zigzagging", _zigzags_in),
        Rule("converged"),
    ],
    "undefined": [
        Rule("singular_hessian", lambda run: run.has_no_newton_step, ("rate", "search", "start")),
        Rule("no_gradient", lambda run: np.isfinite(run.problem.loss(run.exit)), WITH_START),
        Rule("outside_domain", changes=WITH_START, rates="lower"),
    ],
    "diverged": [
        Rule("past_the_limit", lambda run: run.limit_is_exact and not run.can_settle, USUAL, "lower"),
        Rule("changed_too_late", lambda run: not run.used_its_rate, ("one_rate",)),
        Rule("blows_up", changes=USUAL, rates="lower"),
    ],
    "stuck": [
        Rule("not_a_minimum", lambda run: run.newtons_target, ("start",)),
        Rule("search_stalled", lambda run: run.search_stalls, WITH_START),
        FLAT_GROUND,
    ],
    "no_minimum": [
        Rule("separable", lambda run: run.problem.is_convex, ("penalty",)),
        Rule("unbounded", changes=("rate", "start"), rates="lower"),
    ],
    "noisy": [
        Rule("overshoots", lambda run: run.thrown, USUAL, "lower"),
        Rule("noise", changes=USUAL, rates="lower"),
    ],
    "oscillating": [
        Rule("at_the_limit", lambda run: run.limit_is_exact, USUAL, "lower"),
        Rule("cannot_settle", lambda run: not run.can_settle, USUAL, "lower"),
        Rule("corner", lambda run: run.minimum_is_corner, USUAL, "lower"),
        Rule("bounces", changes=USUAL, rates="lower"),
    ],
    "slow": [
        WRONG_WAY,
        FLAT_GROUND,
        JUST_REACHED,
        Rule("zigzags", lambda run: run.zigzags, USUAL, "lower"),
        Rule("overshoots", lambda run: run.thrown, USUAL, "lower"),
        NO_MINIMUM_FOUND,
        Rule("swinging", lambda run: run.swings and run.method.optimizer.has_momentum, ("momentum", *USUAL)),
        Rule("overshoots", lambda run: run.swings, USUAL, "lower"),
        Rule("too_large_to_settle", lambda run: not run.can_settle, USUAL, "lower"),
        Rule("rate_ran_out", lambda run: run.method.last_factor < 0.1, ("schedule", *USUAL), "larger"),
        Rule("weight_decay", lambda run: run.held_by_decay, ("decay", *USUAL)),
        Rule("too_small", lambda run: run.is_too_small, USUAL, "larger"),
        *VALLEYS,
    ],
    "slow, with a search": [WRONG_WAY, FLAT_GROUND, JUST_REACHED, NO_MINIMUM_FOUND, *VALLEYS],
    # Whatever its kind. The layers are blamed for what is there before any step, and the rate for the rest.
    "network": [
        Rule("recovered", lambda run: run.is_accurate and (run.explodes or run.vanishes)),
        Rule("healthy", lambda run: run.learnt),
        Rule("not_convex", lambda run: run.misleads_newton, ("bfgs",)),
        Rule("decayed_away", lambda run: run.decayed and not run.learning, ("decay",), "same"),
        Rule("too_simple", lambda run: run.too_simple and not run.thrown, ("activation", "units")),
        Rule("exploding_gradient", lambda run: run.explodes, ("weights", "batch_norm"), "same"),
        Rule("edge_of_stability", lambda run: run.at_the_edge, ("rate",)),
        Rule("thrown_about", lambda run: run.thrown, ("rate", "batch_norm"), "lower"),
        Rule("recovered", lambda run: run.learning and run.vanishes),
        Rule("healthy", lambda run: run.learning),
        Rule("vanishing_gradient", lambda run: run.vanishes, ("weights", "batch_norm", "activation"), "same"),
        Rule("switched_off", lambda run: run.switched_off, ("rate", "batch_norm"), "lower"),
        Rule("levelled_off", lambda run: run.levelled_off, ("rate", "decay", "units", "batch_norm", "steps")),
        Rule("slow_to_learn", changes=("rate", "batch_norm", "decay", "units", "steps")),
    ],
}
