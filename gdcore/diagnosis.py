"""Verdicts on runs that have no closed form: the evidence, put into words."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from gdcore.evidence import Evidence
from gdcore.loop import Method
from gdcore.numerals import apart, brief, counted, place
from gdcore.problem import Array, Problem
from gdcore.quadratic import TOLERANCE
from gdcore.verdicts import Verdict, still_to_go

_FLAT_GROUND = {
    "saddle": ("On a saddle", "The ground rises one way and falls another. Start a little to one side."),
    "maximum": ("On a maximum", "The top of a hill is as level as a valley floor. Start to one side."),
    "plateau": ("On a plateau", "No slope means no step. Start somewhere steeper, or try another rate."),
}


@dataclass(frozen=True)
class Diagnosis:
    problem: Problem
    method: Method
    #: The lowest point known within a given reach of the origin, and its loss.
    lowest: Callable[[float], tuple[Array, float]] | None

    def verdict(self, run: Evidence) -> Verdict:
        end = self.method.steps
        cut_short = 0 <= run.broke < end
        if cut_short and run.undefined:
            return self._undefined(run)
        if not cut_short and self._has_arrived(run):
            return self._converged(run)
        if run.grows if run.broke < 0 else not (run.undefined or run.plunges):
            return self._diverged(run)
        if run.flat and not cut_short:
            heading, advice = _FLAT_GROUND[run.flat]
            if run.shape == "minimum" and run.settles > end:
                advice += f" Left to run, it gets away and arrives at step {run.settles:,}."
            where = "on flat ground" if run.flat == "plateau" else f"at a {run.flat}"
            return Verdict(
                "stuck", heading, f"The slope is {brief(run.slope, 2)}: it has stalled {where}.", advice
            )
        if run.undefined:
            advice = f"Left to run, it breaks off after step {run.broke:,}, where the formula is undefined."
            return Verdict("slow", "Nearing the edge", f"{_change(run)}.", advice)
        if run.plunges or run.endless:
            advice = f"{self._overflow(run)}No rate can find a minimum in this direction."
            return Verdict("no_minimum", "No minimum", f"{_change(run)}, with no bottom ahead.", advice)
        if run.noise:
            return self._noisy(run)
        adapts = self.method.optimizer.edge is None
        if (run.bouncing and run.settles < 0) or (run.relapsed and adapts and run.swings):
            return self._oscillating(run)
        return self._slow(run)

    def _has_arrived(self, run: Evidence) -> bool:
        """Momentum can be passing through at the last step. A long stay counts even if it ends later."""
        stay = self.method.steps - run.entered
        lasts = run.leaves < 0 or stay >= max(20, self.method.steps / 4)
        return run.shape == "minimum" and run.entered >= 0 and lasts

    def _converged(self, run: Evidence) -> Verdict:
        minimum = "the minimum" if self.problem.bowl else "a minimum"
        reason = f"Arrives within {TOLERANCE:.1%} of {minimum} at step {run.entered:,}."
        heading, advice = "Good", ""
        if run.entered == 0:
            heading, reason = "Already there", f"It starts at {minimum}."
        elif run.zigzags and run.entered > 1 and not self.method.batches:
            heading, advice = "Good, but zigzags", "It overshoots from side to side on its way in."
        elif run.swings and self.method.optimizer.coasts and not self.method.batches:
            heading, advice = (
                "Good, after swinging",
                "Momentum carries it uphill at times, but that dies away.",
            )
        if self.lowest:
            reach = max(1, *map(abs, run.bottom)) + run.first_distance
            point, loss = self.lowest(2.0 ** math.ceil(math.log2(min(reach, 1e300)) + 0.5))
            doubt = 1e-9 * abs(run.bottom_loss) + 1e-5 * min(run.first_loss - run.bottom_loss, 1) + 1e-14
            if (
                loss < run.bottom_loss - doubt
                and math.dist(point, run.bottom) > TOLERANCE * run.first_distance
            ):
                heading = "Local minimum"
                advice = (
                    f"The loss is {apart(run.bottom_loss, loss)} here, but {apart(loss, run.bottom_loss)} "
                    f"at {place(point.tolist())}. Try another start."
                )
        if run.leaves >= 0:
            advice = f"{advice} Left to run, it moves off again at step {run.leaves:,}.".lstrip()
        return Verdict("converged", heading, reason, advice, run.entered)

    def _undefined(self, run: Evidence) -> Verdict:
        if math.isfinite(self.problem.loss(run.exit)):
            reason = f"At step {run.broke:,} there is no slope at {place(run.exit)}."
            return Verdict("undefined", "No slope", reason, "Descent needs one. Try another start or rate.")
        reason = f"Step {run.broke + 1:,} lands at {place(run.exit)}, outside the domain."
        advice = "The formula has no value there. " + (
            "Try a lower rate."
            if run.shape == "minimum"
            else "The slope leads off the edge: try another start."
        )
        return Verdict("undefined", "Off the edge", reason, advice)

    def _diverged(self, run: Evidence) -> Verdict:
        reason = f"{_change(run)}, and grows without bound."
        if run.end_loss <= run.first_loss:
            reason = f"The loss is {brief(run.end_loss)} at step {self._last(run):,}, and then blows up."
        advice = "The steps overshoot by more than they correct. Try a lower rate."
        if self.problem.bowl and self.method.is_linear:
            reason = f"The stability limit of this optimizer is {apart(run.limit, run.rate)}."
        elif self.method.batches and run.rate < run.limit:
            advice = "A batch can be much steeper than the whole. Try a lower rate or larger batches."
        return Verdict("diverged", "Too large", reason, self._overflow(run) + advice)

    def _noisy(self, run: Evidence) -> Verdict:
        reason = f"Stays a distance of about {brief(run.noise, 2)} from the minimum."
        cure = "Let the rate decay" if run.last_rate >= run.rate else "Take more steps as the rate decays"
        return Verdict(
            "noisy", "Noisy", reason, f"Each batch pulls its own way. {cure}, or use larger batches."
        )

    def _oscillating(self, run: Evidence) -> Verdict:
        pattern = f"in a cycle of {run.period} steps" if run.period else "and does not settle"
        advice = "Its steps are too long to come to rest. Try a lower rate, or let the rate decay."
        if run.shape == "minimum" and run.limit == 0:
            advice = "The minimum is a sharp corner, so the steps do not shrink near it. Let the rate decay."
        elif run.shape == "minimum" and run.last_rate >= run.limit * (1 - 1e-9):
            advice = f"It can rest in the minimum there only at a rate below {brief(run.limit)}. Try one."
        elif self.method.optimizer.edge is None:
            advice = (
                "It scales small gradients back up, so its steps stay long. Lower the rate, or let it decay."
            )
        return Verdict(
            "oscillating", "Keeps bouncing", f"Jumps by up to {brief(run.jump)}, {pattern}.", advice
        )

    def _slow(self, run: Evidence) -> Verdict:
        end, optimizer = self.method.steps, self.method.optimizer
        reason = f"{_change(run)}; the slope is still {brief(run.slope, 2)}."
        if run.shape in {"saddle", "maximum"}:
            advice = (
                f"It is heading for {place(run.bottom)}, which is no minimum. Start a little to one side."
            )
            return Verdict("slow", f"Nearing a {run.shape}", reason, advice)
        share = run.distance / run.first_distance if run.first_distance else math.inf
        if run.shape == "minimum":
            where = still_to_go(share)
            if run.entered >= 0:
                where = "Only passing the minimum"
            elif share > 1:
                where = f"{apart(run.distance, run.first_distance)} away, up from {brief(run.first_distance)}"
            needs = f": needs {counted(run.settles - end, 'more step')}"
            reason = f"{where}{needs}." if run.settles > end else f"{where}, after {counted(end, 'step')}."

        if run.restless and run.settles < 0:
            heading, advice = "Still going", "Left to run, it ends up bouncing. Let the rate decay."
        elif run.zigzags:
            heading, advice = "Too large: zigzags", "It overshoots from side to side. Try a lower rate."
        elif run.swings and optimizer.coasts:
            heading, advice = "Still swinging", "Momentum carries it uphill. Take more steps, or lower beta."
        elif run.swings:
            heading, advice = (
                "Too large: overshoots",
                "Some steps end higher than they began. Try a lower rate.",
            )
        elif share > 1 and run.end_loss > run.first_loss:
            heading, advice = "Thrown uphill", "Its first steps were too long. Try a lower rate."
        elif run.last_rate < 0.1 * run.rate and run.settles < 0:
            heading, advice = (
                "Rate ran out",
                f"The schedule cut it to {brief(run.last_rate, 2)}. Decay more slowly.",
            )
        elif getattr(optimizer, "weight_decay", 0) and run.jump < 1e-3 * run.last_rate and run.settles < 0:
            heading, advice = (
                "Held back",
                "Weight decay pulls it towards zero, against the slope. Lower the decay.",
            )
        elif run.gentle:
            heading, advice = "Too small", "Try a larger rate, or take more steps."
        else:
            heading, advice = "Still going", "Take more steps, or try another rate."
        return Verdict("slow", heading, reason, advice)

    def _last(self, run: Evidence) -> int:
        return run.broke if 0 <= run.broke < self.method.steps else self.method.steps

    def _overflow(self, run: Evidence) -> str:
        if run.broke >= self.method.steps:
            return f"Left to run, the numbers overflow after step {run.broke:,}. "
        return f"The numbers overflowed after step {run.broke:,}. " if run.broke >= 0 else ""


def _change(run: Evidence) -> str:
    first, last = run.first_loss, run.end_loss
    if brief(first) == brief(last):
        return f"The loss is about {brief(last)}"
    return f"Loss {'falls' if last < first else 'rises'} from {brief(first)} to {brief(last)}"
