"""Verdicts on log loss. It is convex and its minimum is known, so a run need not be carried on to be judged."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gdcore.numerals import apart, brief, counted
from gdcore.problem import Array
from gdcore.quadratic import ROUNDING, TOLERANCE
from gdcore.schedules import Constant
from gdcore.terrain import length
from gdcore.verdicts import Verdict, still_to_go

if TYPE_CHECKING:
    from gdcore.logistic.model import Logistic
    from gdcore.run import Run

#: A run's recent steps are this many, or its second half if that is less.
RECENT = 50


@np.errstate(all="ignore")
def judge(problem: "Logistic", run: "Run") -> Verdict | None:
    """None leaves other methods than plain descent to the general tests, if there is a minimum."""
    if problem.minimum is None and not run.cut_short:
        return _without_minimum(problem, run)
    if not run.cut_short and not run.method.is_plain:
        return None
    if run.cut_short or run.rate * problem.l2 >= 2:
        return _diverged(problem, run)

    bowl, path = problem.local_bowl, run.every_step
    assert bowl is not None
    distances, limit = length(path - problem.nearest_minimum(path)), bowl.stability_limit
    rounding = 1000 * ROUNDING * max(float(length(bowl.centre)), 1e-3)
    outside = np.flatnonzero(~(distances <= max(TOLERANCE * distances[0], rounding)))
    if not len(outside):
        return Verdict("converged", "Already there", "It starts at the minimum.", arrived=0)
    # Below the safe rate no step leads away from the minimum. Above it, a run may be passing through.
    arrived, recent = int(outside[-1]) + 1, min(RECENT, (len(path) + 1) // 2)
    closing = distances[-1] <= rounding or distances[-recent:].argmin() == recent - 1
    if arrived <= run.planned and run.rate < limit and (closing or run.rate < problem.safe_rate):
        zigzags = _turns(path[: arrived + 1])[-RECENT:].sum() > 0.6 * min(arrived, RECENT)
        return Verdict(
            "converged",
            "Good, but zigzags" if zigzags else "Good",
            f"Arrives within {TOLERANCE:.1%} of the minimum at step {arrived:,}.",
            "It overshoots at each step, but by less each time." if zigzags else "",
            arrived,
        )

    turning = _turns(path)[-recent:].any()
    safe = f"Below {apart(problem.safe_rate, run.rate)} every step goes down."
    if run.rate >= limit:
        reason = f"It can rest at the minimum only at a rate below {apart(limit, run.rate)}."
        if not turning and distances.argmax() == 0:
            return Verdict("slow", "Too large to settle", reason, f"Left to run, it bounces. {safe}")
        return _bounces(reason, safe)
    earlier, later = distances[-2 * recent : -recent].max(initial=0), distances[-recent:].max()
    if turning and run.rate > problem.safe_rate and recent >= 20 and later > 0.99 * earlier:
        return _bounces(f"It gets no closer in its last {recent} steps.", safe)

    share = distances[-1] / max(distances[0], rounding)
    reason = f"{still_to_go(share)}, after {counted(run.planned, 'step')}."
    if share > 1:
        reason = f"{apart(distances[-1], distances[0])} from the minimum, up from {brief(distances[0])}."
    if run.rate > problem.safe_rate and (share > 1 or run.losses[-1] > run.losses[0]):
        return Verdict("slow", "Too large: overshoots", reason, f"A step threw it past the minimum. {safe}")
    if turning and run.rate > min(problem.safe_rate, bowl.best_rate):
        advice = "It overshoots from side to side. Try a lower rate."
        return Verdict("slow", "Too large: zigzags", reason, advice)
    if run.rate < min(0.5 * bowl.best_rate, problem.safe_rate):
        return Verdict("slow", "Too small", reason, f"Try a larger rate. {safe}")
    if run.rate < 0.5 * bowl.best_rate:
        advice = (
            f"Take more steps, or try a larger rate: it may overshoot, and must stay below {brief(limit)}."
        )
        return Verdict("slow", "Still going", reason, advice)
    advice = "No stable rate is much quicker. Take more steps."
    if bowl.condition_number > 10:
        advice = (
            f"At the minimum the valley is {brief(bowl.condition_number)} times more curved across than "
            "along, so no stable rate is much quicker. Take more steps, or standardise the data if it is raw."
        )
    return Verdict("slow", "Stable, but slow", reason, advice)


def _turns(path: Array) -> NDArray[np.bool_]:
    """For each move after the first, whether it goes back on the one before."""
    moves = np.diff(path, axis=0)
    return np.asarray(np.vecdot(moves[1:], moves[:-1]) < 0)


def _bounces(reason: str, safe: str) -> Verdict:
    advice = f"The slope of log loss has a ceiling, so too large a rate bounces and does not blow up. {safe}"
    return Verdict("oscillating", "Too large: bounces", reason, advice)


def _diverged(problem: "Logistic", run: "Run") -> Verdict:
    overflow = f"The numbers overflowed after step {run.steps[-1]:,}."
    if run.rate * problem.l2 < 2:
        return Verdict("diverged", "Too large", overflow, "Try a far lower rate.")
    reason = f"The penalty blows up at any rate from {apart(2 / problem.l2, run.rate)}."
    advice = "Each step flips the weights and makes them larger. Try a lower rate or a weaker penalty."
    return Verdict("diverged", "Too large", reason, f"{overflow} {advice}" if run.cut_short else advice)


def _without_minimum(problem: "Logistic", run: "Run") -> Verdict:
    method, size = run.method, brief(float(length(run.params[-1, :-1])))
    reason = f"The weights grow for ever: {size} in size after {counted(run.planned, 'step')}."
    if method.schedule != Constant() or getattr(method.optimizer, "weight_decay", None):
        reason = f"Larger weights always fit better; these reach {size}."
    ties = f", but for {counted(len(problem.overlap), 'row')} on it" if len(problem.overlap) else ""
    advice = (
        f"A boundary separates the classes{ties}, so a steeper sigmoid always has a lower loss. "
        "An L2 penalty cures it, by making large weights cost something."
    )
    if run.losses[-1] > run.losses[0]:
        return Verdict("no_minimum", "No minimum; overshoots", reason, f"{advice} Try a lower rate too.")
    return Verdict("no_minimum", "No minimum", reason, advice)
