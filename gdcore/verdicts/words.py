"""Every sentence of a verdict, as templates.

A {name} is a function in PHRASES, or else a fact. {name:2} has two significant digits, and {name:%} is a share.
"""

import math
from collections.abc import Callable
from functools import cache
from operator import attrgetter
from string import Formatter
from typing import Any

import numpy as np

from gdcore.numerals import apart, brief, counted, exact, place, upper_bound
from gdcore.problems.layers import ACTIVATIONS, SCHEMES
from gdcore.problems.quadratic import TOLERANCE
from gdcore.verdicts.facts import RunFacts

ARRIVES = "Reaches {the_minimum} at step {arrived}."
STAYS = f"It then stays within {TOLERANCE:.1%} of its starting distance from there."
JUMPS = "It jumps back and forth {pattern}, by up to {longest_step}."
SCORE = "{score} {the_loss} goes from {first_loss} to {last_loss}."
SIGNAL = "At first the layers multiply the gradient by {gain:2}. {ending}."

#: For each cause, a heading and one short line of numbers.
HEADLINES = {
    "converged": ("Good", ARRIVES),
    "converged_zigzagging": ("Good, but zigzags", ARRIVES),
    "already_there": ("Already there", "It starts at {the_minimum}."),
    "local_minimum": ("Local minimum", ARRIVES),
    "no_gradient": ("No gradient", "At step {last_step} there is no gradient at {exit}."),
    "outside_domain": ("Off the edge", "Step {next_step} lands at {exit}, outside the domain."),
    "singular_hessian": ("No Newton step", "At step {last_step} the Hessian is singular, at {last_place}."),
    "changed_too_late": (
        "Changed too late",
        "It overflows after step {last_step}, before the new rate begins.",
    ),
    "not_a_minimum": (
        "At a {newtons_target}",
        "It settles at {last_place}, where the gradient is 0 but there is no minimum.",
    ),
    "wrong_way": (
        "Aims at a {newtons_target}",
        "The loss curves downwards here, so Newton's step leads to no minimum.",
    ),
    "search_stalled": (
        "Search stalled",
        "It finds no step that goes down, though the gradient is {gradient:2}.",
    ),
    "past_the_limit": (
        "Too large",
        "It overshoots by more each time, as the rate is above {whose} stability limit, {limit}.",
    ),
    "blows_up": ("Too large", "{rise}."),
    "flat_ground": (
        "Near a {flat_ground}",
        "By the end the gradient is only {gradient:2}, and a step only {last_length:2}.",
    ),
    "separable": ("No minimum", "{loss_change}, with no minimum to reach."),
    "unbounded": ("No minimum", "{loss_change}, with no minimum ahead."),
    "noise": ("Noisy", "It gets near, and then wanders about {late_distance:2} from the minimum."),
    "at_the_limit": (
        "On the edge",
        "It bounces for ever, as the rate is just at the stability limit, {exact_limit}.",
    ),
    "cannot_settle": ("Too large: bounces", JUMPS),
    "corner": ("Keeps bouncing", JUMPS),
    "bounces": ("Keeps bouncing", JUMPS),
    "no_minimum_found": ("Still going", "{loss_change}; the gradient is still {gradient:2}."),
    "just_reached": ("Only just there", "It ends at the minimum, but may only be passing through."),
    "zigzags": ("Too large: zigzags", "{progress}"),
    "overshoots": ("Too large: overshoots", "{progress}"),
    "swinging": ("Still swinging", "{progress}"),
    "too_large_to_settle": ("Too large to settle", "{progress}"),
    "rate_ran_out": ("Rate ran out", "{progress}"),
    "weight_decay": ("Held back", "{progress}"),
    "too_small": ("Too small", "{progress}"),
    "unfinished": ("Still going", "{progress}"),
    **dict.fromkeys(["unscaled", "correlated", "narrow_valley"], ("Stable, but slow", "{progress}")),
    "healthy": ("Healthy", SCORE),
    "recovered": ("Recovered", SCORE),
    "slow_to_learn": ("Slow to learn", SCORE),
    "levelled_off": ("Levelled off", SCORE),
    "not_convex": ("Newton is misled", SCORE),
    "too_simple": ("Too simple", SCORE),
    "edge_of_stability": (
        "On the edge",
        "The curvature climbs from {first_curvature:2} to about {late_curvature:2}, and this rate’s limit is {curvature_limit:2}.",
    ),
    "exploding_gradient": ("Exploding", SIGNAL),
    "vanishing_gradient": ("Vanishing", SIGNAL),
    "decayed_away": (
        "Decayed away",
        "The weights shrank until the layers multiplied the gradient by only {last_gain:2}.",
    ),
    "thrown_about": ("Rate too large", "{rise}."),
    "switched_off": (
        "Rate too large",
        "Its steps switch units off, until the layers multiply the gradient by only {last_gain:2}.",
    ),
}

RESTS = "It can rest at this minimum only at a rate below {limit}."
VALLEY = "a valley that curves {condition_number} times more sharply across than along. A rate that is safe across it creeps along it."
LEVEL_POINT = "Newton's method goes to where its parabola is level. Where the loss curves downwards, that is the parabola's top."
PRODUCT = "Before any step, each layer multiplies the gradient by about {factor:2} on its way back, which makes {gain:2} in all."

#: Never advice: that comes from a remedy, which has been run.
EXPLANATIONS = {
    "converged": STAYS,
    "converged_zigzagging": f"It overshoots on its way in, but by less each time. {STAYS}",
    "local_minimum": "The loss is {least_loss:4} here, but {lower_loss:4} at {lower_ground}.",
    "singular_hessian": "In some direction the loss slopes but does not curve, so Newton's parabola is a straight line, with no level point to go to.",
    "not_a_minimum": LEVEL_POINT,
    "wrong_way": LEVEL_POINT,
    "search_stalled": "The loss rises again almost at once along this direction, as it does at a sharp crease.",
    "past_the_limit": "{overflow}{growth}",
    "blows_up": "{overflow}Its steps are so long that they land higher than they left.",
    "flat_ground": "The loss is nearly level here, so steps are short. But this is not a minimum.",
    "separable": "A boundary separates the classes{ties}. Scaling up its weights always lowers the loss further.",
    "unbounded": "{overflow}The loss keeps falling in this direction.",
    "noise": "{source_of_noise}",
    "at_the_limit": "Each step lands just as far past the minimum as it began before it.",
    "cannot_settle": RESTS,
    "too_large_to_settle": RESTS,
    "corner": "The minimum is a sharp corner, so the gradient does not shrink near it.",
    "bounces": "Its steps are too long for it to come to rest.",
    "zigzags": "It overshoots from side to side, which slows it.",
    "overshoots": "Some steps are so long that they end higher than they began.",
    "swinging": "Momentum carries it past the minimum, and uphill again.",
    "rate_ran_out": "The schedule had cut the rate to {method.last_factor:2} of itself by the end.",
    "weight_decay": "Weight decay pulls it towards zero, against the gradient.",
    "too_small": "{stable_rates}",
    "unscaled": f"x is not standardised. That makes {VALLEY}",
    "correlated": f"The columns are correlated, {{closest_pair}} most of all. That makes {VALLEY}",
    "narrow_valley": f"This is {VALLEY}",
    "healthy": "{product}",
    "recovered": f"{PRODUCT} It learns in spite of that.",
    "slow_to_learn": "{product} So the gradient neither vanishes nor explodes.",
    "levelled_off": "The loss has almost stopped falling. A small rate, noise, a penalty or too few units can each do that.",
    "edge_of_stability": "{loss_change}, by fits and starts: past the limit, its steps overshoot until they reach flatter ground.",
    "not_convex": "At the start the loss curves downwards in some directions, with a curvature as low as {least_curvature:2}. Newton's step then aims for a saddle, and not a minimum.",
    "too_simple": "Its output is only a weighted sum of its inputs, and no such sum has a loss below {least_linear_loss}.",
    "exploding_gradient": f"{PRODUCT} The rate plays no part in that. By the end the product is {{last_gain:2}}.",
    "vanishing_gradient": f"{PRODUCT} So almost none reaches the first layers.",
    "thrown_about": "{overflow}{product} The gradient does not explode, so the steps are to blame.",
}

#: How a remedy opens, for each change. These are filled from the facts of the better run.
CHANGES = {
    "search": "With a backtracking line search",
    "standardise": "With x standardised",
    "schedule": "With {schedule}",
    "batch_size": "With batches of {batch}",
    "momentum": "With momentum {beta}",
    "start": "From {start}",
    "steps": "Given {method.steps:6} steps",
    "penalty": "With an L2 penalty of {problem.l2}",
    "weights": "With {scheme} initial weights",
    "batch_norm": "With batch normalisation",
    "decay": "Without a penalty on the weights",
    "bfgs": "With BFGS",
    "activation": "With {problem.activation} units",
    "units": "With {adam}{widths}",
}
NOTHING_HELPED = "No change that was tried clearly helps."
OVER_BUDGET = "No remedy was found, but this run is too long for every change to be tried."


def headline(cause: str, run: RunFacts) -> tuple[str, str]:
    heading, reason = HEADLINES[cause]
    return _filled(heading, run), _filled(reason, run)


def explanation(cause: str, run: RunFacts) -> str:
    parts = [_filled(EXPLANATIONS.get(cause, ""), run), _uphill(run), _earlier_rates(run)]
    return " ".join(filter(None, parts))


def remedy(change: str, new_rate: bool, result: RunFacts, before: float, after: float) -> str:
    """`before` and `after` are the excess losses of the last steps, without the change and with it."""
    rate = f"rate {exact(result.rate)}"
    if change == "one_rate":
        rate += " from the start"
    elif result.method.last_change:
        rate += f" from step {result.method.last_change:,}"
    how = _filled(CHANGES[change], result) + f" and {rate}," * new_rate if change in CHANGES else f"At {rate}"
    if result.arrived is not None:
        return f"{how} it converges at step {result.arrived:,}."
    instead = f", instead of {brief(before, 2)}" if math.isfinite(before) else ""
    above = " above the lowest" if result.problem.seeks_minimum else ""
    return f"{how} its last steps average a loss of about {brief(max(after, 0), 2)}{above}{instead}."


def _filled(template: str, run: RunFacts) -> str:
    parts = []
    for text, read, style in _fields(template):
        value = read(run)
        if isinstance(value, np.ndarray):
            value = place(value.tolist())
        elif not isinstance(value, str):
            value = f"{value:.0%}" if style == "%" else brief(value, int(style or 3))
        parts += [text, value]
    return "".join(parts)


@cache
def _fields(template: str) -> list[tuple[str, Callable[[RunFacts], Any], str | None]]:
    return [
        (text, PHRASES.get(name) or attrgetter(name) if name else lambda run: "", style)
        for text, name, style, _ in Formatter().parse(template)
    ]


def _progress(run: RunFacts) -> str:
    first, last = run.distances.item(0), run.distances.item(-1)
    if last > first and (since := run.method.last_change) and last < (then := run.distances.item(since)):
        return f"Since step {since:,} its distance from the minimum has fallen from {apart(then, last)} to {apart(last, then)}."
    if last > first:
        return f"Its distance from the minimum grows from {apart(first, last)} to {apart(last, first)}."
    share = 1 - last / (first or 1)
    percent = math.floor(1000 * share) / 10 if share > 0.99 else round(100 * share)  # never 100%
    covered = f"it has covered {percent}% of the distance" if percent else "its parameters are barely closer"
    needs = (
        f" It needs {counted(run.steps_needed - run.method.steps, 'more step')}." if run.steps_needed else ""
    )
    return f"After {counted(run.method.steps, 'step')} {covered}.{needs}"


def _loss_change(run: RunFacts) -> str:
    first, last = run.losses[[0, -1]]
    if brief(first) == brief(last):
        return f"The loss stays at about {brief(last)}"
    return f"The loss {'falls' if last < first else 'rises'} from {brief(first)} to {brief(last)}"


def _rise(run: RunFacts) -> str:
    """The greatest rise in the loss."""
    top = int((run.losses - np.minimum.accumulate(run.losses)).argmax())
    low, high = run.losses[: top + 1].min(), run.losses[top]
    opening = "The loss" if low == run.losses[0] else "On the way, the loss"
    return f"{opening} rises from {apart(low, high)} to {apart(high, low)}" if top else "The loss blows up"


def _uphill(run: RunFacts) -> str:
    if not run.uphill_steps:
        return ""
    steps = counted(run.uphill_steps, "step")
    return f"At {steps} the direction pointed uphill, so the line search took the step at the rate."


def _earlier_rates(run: RunFacts) -> str:
    earlier = [f"{exact(rate)} until step {step:,}" for step, rate in run.method.earlier_rates]
    return f"Its rate was {', then '.join(earlier)}." if earlier else ""


def _source_of_noise(run: RunFacts) -> str:
    batches = "Each batch pulls towards the best fit for its own rows, and these differ."
    noise = "Near the minimum the gradient fades, but the noise that is added to it does not."
    return " ".join([batches] * bool(run.method.batch_size) + [noise] * bool(run.method.noise))


def _growth(run: RunFacts) -> str:
    factor = apart(2 * (run.rate / run.limit) - 1, 1)
    each = f"Each step lands on the far side of the minimum, and {factor} times as far from it in the steepest direction."
    return each if run.method.optimizer.is_plain else "It swings across the minimum, wider and wider."


def _score(run: Any) -> str:
    if not run.problem.regression:
        return f"It ends {run.accuracy:.0%} right in training."
    explained = math.floor(100 * max(1 - run.share_of_guessing, 0))
    return f"It explains {explained}% of y’s variance."


PHRASES: dict[str, Callable[[Any], Any]] = {
    "progress": _progress,
    "loss_change": _loss_change,
    "rise": _rise,
    "growth": _growth,
    "source_of_noise": _source_of_noise,
    "last_place": lambda run: run.path[-1],
    "whose": lambda run: "the" if run.method.optimizer.is_plain else "this optimizer’s",
    "the_minimum": lambda run: "the minimum" if run.problem.is_convex else "a minimum",
    "next_step": lambda run: run.last_step + 1,
    "first_loss": lambda run: run.losses[0],
    "last_loss": lambda run: run.losses[-1],
    "lower_loss": lambda run: float(run.problem.loss(run.lower_ground)),
    "longest_step": lambda run: run.step_lengths.max(),
    "last_length": lambda run: run.step_lengths[-1],
    "pattern": lambda run: f"in a cycle of {run.period} steps" if run.period else "without settling",
    "limit": lambda run: upper_bound(run.limit, run.rate),
    "exact_limit": lambda run: brief(run.limit, 6),
    "stable_rates": lambda run: _filled("Any rate below {limit} is stable." * run.limit_is_exact, run),
    "overflow": lambda run: f"The numbers overflowed after step {run.last_step:,}. " * run.cut_short,
    "ending": lambda run: "Then it overflows" if run.cut_short else _score(run).rstrip("."),
    "score": _score,
    "adam": lambda run: "Adam on " * (type(run.method.optimizer).__name__ == "Adam"),
    "first_curvature": lambda run: run.curvatures[0],
    "the_loss": lambda run: (
        "With the penalty, the loss" if run.problem.decay or run.problem.l1 else "The loss"
    ),
    "product": lambda run: _filled(PRODUCT, run) if run.problem.depth else "It has no hidden layers.",
    "widths": lambda run: f"{' + '.join(map(str, run.problem.widths))} hidden units",
    "ties": lambda run: (
        f", but for {counted(rows, 'row')} on it" if (rows := len(run.problem.overlap)) else ""
    ),
    "closest_pair": lambda run: " and ".join(run.problem.most_correlated),
    "schedule": lambda run: "a constant rate" if run.method.last_factor == 1 else "cosine decay",
    "batch": lambda run: run.method.batch_size or run.problem.rows,
    "beta": lambda run: getattr(run.method.optimizer, run.method.optimizer.beta_name, 0),
    "start": lambda run: run.path[0],
    "scheme": lambda run: SCHEMES[ACTIVATIONS[run.problem.activation].suits].title,
}
