"""What happened to a run, why, and what to try. Judged by distance from a minimum, never by a flat loss."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from gdcore.numerals import apart, brief, counted
from gdcore.quadratic import ROUNDING, TOLERANCE

if TYPE_CHECKING:
    from gdcore.run import Run

Kind = Literal["converged", "slow", "oscillating", "diverged", "stuck", "noisy", "no_minimum", "undefined"]


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    heading: str  # two or three words
    reason: str  # one short line, with numbers
    advice: str = ""
    arrived: int | None = None  # the step from which it stayed at the minimum

    @property
    def message(self) -> str:
        return f"{self.heading}. {self.reason} {self.advice}".rstrip()


def still_to_go(share: float) -> str:
    """How a run ends, given the share of its starting distance that is left."""
    return (
        "Barely gets closer"
        if 0.9995 <= share <= 1
        else f"Ends {apart(100 * share, 100 * TOLERANCE)}% of the way short"
    )


def on_a_bowl(run: "Run") -> Verdict:
    """Plain descent on a quadratic, where the closed form says how the run ends."""
    bowl, needed = run.problem.bowl, run.forecast
    assert bowl is not None
    assert needed is not None
    limit = bowl.stability_limit

    def share() -> float:
        first, last = bowl.distance(run.params[[0, -1]]).tolist()
        return float(last / first) if first else math.inf

    def drifted() -> bool:
        """With no error along the steepest direction theory lets an unstable run arrive, but rounding seeds one."""
        return run.cut_short or (share() > TOLERANCE and not bowl.is_bottom(run.params[-1]))

    if run.rate > limit * (1 + ROUNDING) and (math.isinf(needed) or (needed <= run.planned and drifted())):
        growth = apart(2 * (run.rate / limit) - 1, 1)
        overflow = f"The numbers overflowed after step {run.steps[-1]:,}. " if run.cut_short else ""
        return Verdict(
            "diverged",
            "Too large",
            f"Error grows ×{growth} a step: the stability limit is {apart(limit, run.rate)}.",
            f"{overflow}Each step overshoots by more than it corrects. Try a rate below the limit.",
        )
    if needed == 0:
        return Verdict("converged", "Already there", "It starts at the minimum.", arrived=0)
    if needed <= run.planned:
        zigzag = run.rate > 0.75 * limit
        return Verdict(
            "converged",
            "Good, but zigzags" if zigzag else "Good",
            f"Arrives within {TOLERANCE:.1%} of the minimum at step {needed:,.0f}.",
            "It overshoots at each step, but by less each time." if zigzag else "",
            arrived=int(needed),
        )
    if math.isinf(needed) and run.rate > limit / 2:
        return Verdict(
            "oscillating",
            "On the edge",
            f"Bounces for ever: it is at the stability limit, {brief(limit, 6)}.",
            "Each step overshoots by just as much as it corrects. Try a lower rate.",
        )

    reason = f"{still_to_go(share())}: needs {counted(needed - run.planned, 'more step')}."
    if run.rate > bowl.best_rate and needed > 1.05 * bowl.steps_needed(run.params[0], bowl.best_rate):
        advice = f"It overshoots at each step, which slows it. Try {brief(bowl.best_rate)} or less."
        return Verdict("slow", "Too large: zigzags", reason, advice)
    if run.rate >= (0.75 if bowl.condition_number < 2 else 0.5) * bowl.best_rate:
        cure = "Standardise the data" if run.problem.rows else "Add momentum"
        advice = (
            f"The valley is {brief(bowl.condition_number)} times more curved across than along, "
            f"so no stable rate is much quicker. {cure}, or take more steps."
        )
        if bowl.condition_number < 2:
            advice = "The rate is close to the best one. Take more steps."
        return Verdict("slow", "Stable, but slow", reason, advice)
    advice = f"Try a larger rate: anything below {brief(limit)} is stable."
    return Verdict("slow", "Too small", reason, advice)
