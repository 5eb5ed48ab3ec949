"""From facts to a kind, which says what happened, and a cause, which says why. The first rule that holds decides."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from gdcore.problems.quadratic import TOLERANCE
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
    if run.cut_short and run.problem.is_undefined(run.exit):
        return "undefined"
    if run.grows:
        return "diverged"
    if run.is_stuck:
        return "stuck"
    if run.falls_for_ever:
        return "no_minimum"
    return "noisy" if run.is_noisy else "oscillating" if run.bounces else "slow"


def rule_for(run: RunFacts, kind: Kind) -> Rule:
    return next(
        rule for rule in RULES["network" if isinstance(run, NetworkFacts) else kind] if rule.holds(run)
    )


USUAL = ("rate", "standardise", "schedule", "batch_size", "momentum", "steps")
WITH_START = ("rate", "start", "momentum", "steps")

RULES: dict[str, list[Rule]] = {
    "converged": [
        Rule("local_minimum", lambda run: run.lower_ground is not None, ("start",)),
        Rule("already_there", lambda run: run.arrived == 0),
        Rule("converged", lambda run: run.arrived == 1 or run.method.batch_size or not run.overshoots),
        Rule("converged_zigzagging"),
    ],
    "undefined": [
        Rule("no_gradient", lambda run: np.isfinite(run.problem.loss(run.exit)), WITH_START),
        Rule("outside_domain", changes=WITH_START, rates="lower"),
    ],
    "diverged": [
        Rule("past_the_limit", lambda run: run.limit_is_exact and not run.can_settle, USUAL, "lower"),
        Rule("blows_up", changes=USUAL, rates="lower"),
    ],
    "stuck": [Rule("flat_ground", changes=WITH_START)],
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
        Rule("flat_ground", lambda run: run.flat_ground, WITH_START),
        Rule(
            "just_reached",
            lambda run: run.shape == "minimum" and run.distances[-1] <= TOLERANCE * run.distances[0],
            USUAL,
        ),
        Rule("zigzags", lambda run: run.zigzags, USUAL, "lower"),
        Rule("overshoots", lambda run: run.thrown, USUAL, "lower"),
        Rule("no_minimum_found", lambda run: run.shape != "minimum", USUAL),
        Rule("swinging", lambda run: run.swings and run.method.optimizer.has_momentum, ("momentum", *USUAL)),
        Rule("overshoots", lambda run: run.swings, USUAL, "lower"),
        Rule("too_large_to_settle", lambda run: not run.can_settle, USUAL, "lower"),
        Rule("rate_ran_out", lambda run: run.method.last_factor < 0.1, ("schedule", *USUAL), "larger"),
        Rule("weight_decay", lambda run: run.held_by_decay, ("decay", *USUAL)),
        Rule("too_small", lambda run: run.is_too_small, USUAL, "larger"),
        Rule("unfinished", lambda run: run.condition_number < ILL_CONDITIONED, USUAL),
        Rule("unscaled", lambda run: run.problem.scale_condition > ILL_CONDITIONED, USUAL),
        Rule("correlated", lambda run: run.problem.correlation_condition > ILL_CONDITIONED, USUAL),
        Rule("narrow_valley", changes=USUAL),
    ],
    # Whatever its kind. The layers are blamed for what is there before any step, and the rate for the rest.
    "network": [
        Rule("recovered", lambda run: run.is_accurate and (run.explodes or run.vanishes)),
        Rule("healthy", lambda run: run.learnt),
        Rule("decayed_away", lambda run: run.decayed and not run.learning, ("decay",), "same"),
        Rule("exploding_gradient", lambda run: run.explodes, ("weights", "batch_norm"), "same"),
        Rule("thrown_about", lambda run: run.thrown, ("rate", "batch_norm"), "lower"),
        Rule("recovered", lambda run: run.learning and run.vanishes),
        Rule("healthy", lambda run: run.learning),
        Rule("vanishing_gradient", lambda run: run.vanishes, ("weights", "batch_norm"), "same"),
        Rule("switched_off", lambda run: run.switched_off, ("rate", "batch_norm"), "lower"),
        Rule("slow_to_learn", changes=("rate", "batch_norm", "steps")),
    ],
}
