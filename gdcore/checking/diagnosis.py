"""What `check` returns: a run with its faults, and a verdict that speaks of the loop before the rate."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gdcore.arrays import Array
from gdcore.lazy import lazy
from gdcore.problems.quadratic import TOLERANCE
from gdcore.run import Run
from gdcore.verdicts.causes import Kind
from gdcore.verdicts.remedies import Advice
from gdcore.verdicts.verdict import Verdict

#: A path bounces if its loss rises in more than this share of its later steps.
BOUNCING = 0.25


@dataclass(frozen=True)
class Diagnosis:
    faults: tuple[str, ...]
    heading: str
    reason: str  # the first step that differs, or that none does
    explanation: str = ""
    corrected: tuple[str, ...] = ()  # a line of numpy for each fault
    remarks: tuple[str, ...] = ()
    is_right: bool = False  # neither this nor any fault, if the numbers cannot tell

    def __str__(self) -> str:
        code = [f"\nThe corrected line:\n    {line}\n" for line in self.corrected]
        first = " ".join(filter(None, [f"{self.heading}.", self.reason, self.explanation]))
        return "".join([first, *code, " " * (not code), " ".join(self.remarks)]).strip()


@dataclass(eq=False, repr=False)
class CheckedRun(Run):
    """Their rows, with the intercept last. `right` is what a right loop does from the same start."""

    diagnosis: Diagnosis
    right: Run
    right_from: int  # the step of theirs at which `right` starts

    def __repr__(self) -> str:
        return f"{self.summary}\n{self.verdict.message}"

    @property
    def faults(self) -> tuple[str, ...]:
        return self.diagnosis.faults

    @lazy
    def verdict(self) -> Verdict:
        return CheckedVerdict(self)


class CheckedVerdict(Verdict):
    """A right loop's verdict is that of its rate. Any other's cause is its first fault, or "unchecked"."""

    def __init__(self, run: CheckedRun) -> None:
        self._run, self._right, diagnosis = run, run.right.verdict, run.diagnosis
        vars(self).update({name: value for name, value in vars(self._right).items() if name != "_advice"})
        if diagnosis.is_right:
            self.heading = f"{diagnosis.heading}. {self.heading}"
            return
        self.heading, self.reason = diagnosis.heading, diagnosis.reason
        self.cause = diagnosis.faults[0] if diagnosis.faults else "unchecked"
        if diagnosis.faults != ("loss",):
            self.kind, self.arrived = _outcome(
                run, self.facts.target if self.facts.shape == "minimum" else None
            )

    @property
    def went_well(self) -> bool:
        return self._run.diagnosis.is_right and self._right.went_well

    @property
    def explanation(self) -> str:
        diagnosis = self._run.diagnosis
        return self._right.explanation if diagnosis.is_right else diagnosis.explanation

    @property
    def message(self) -> str:
        diagnosis, right = self._run.diagnosis, self._right
        if diagnosis.is_right:
            return f"{diagnosis}\n{right.message}"
        if diagnosis.faults and right.kind == "diverged":
            return f"{diagnosis}\nEven once that is fixed, the rate needs changing. {right.message}"
        return str(diagnosis)

    def advice(self, *limits: Any, **named: Any) -> Advice:
        """No change of settings mends a slip. A remedy for a loop in the other convention brings its problem."""
        if not self._run.diagnosis.is_right:
            return Advice(None, "")
        remedy, text = self._right.advice(*limits, **named)
        if remedy and (problem := self._run.right.problem) is not self._run.problem:
            remedy = remedy._replace(changes={"problem": problem} | remedy.changes)
        return Advice(remedy, text)


def _outcome(run: Run, minimum: Array | None) -> tuple[Kind, int | None]:
    """What became of a path that is not gradient descent, so that no theory of it applies."""
    params, losses = run.params, run.losses
    later = losses[len(losses) // 2 :]
    if run.cut_short or later.max() > max(losses[: len(losses) // 2].max(initial=losses[0]), losses[0]):
        return "diverged", None
    if minimum is not None:
        distances = np.linalg.norm(params - minimum, axis=1)
        if (last_away := np.flatnonzero(distances >= TOLERANCE * distances[0])[-1] + 1) < len(params) - 1:
            return "converged", int(run.steps[last_away])
    if np.allclose(params[-1], params[-2:][0], rtol=1e-9, atol=0):
        return "stuck", None
    return "oscillating" if (np.diff(later) > 0).sum() > BOUNCING * len(later) else "slow", None
