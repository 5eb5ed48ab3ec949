"""What a run is told: what happened, why, and what helps."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from gdcore.lazy import lazy
from gdcore.sweeps import MAX_EFFORT
from gdcore.verdicts import words
from gdcore.verdicts.causes import Kind, kind_of, rule_for
from gdcore.verdicts.judge import Judge
from gdcore.verdicts.remedies import Advice, Remedy, Search


@dataclass(init=False, repr=False)
class Verdict:
    kind: Kind  # what happened
    cause: str  # why, as a short code
    arrived: int | None  # the step from which it stayed at a minimum
    heading: str  # two to four words
    reason: str  # one short line, with numbers

    @np.errstate(all="ignore")
    def __init__(self, judge: Judge, index: int) -> None:
        self._sweep, self._index, self.facts = judge.sweep, index, judge.facts(index)
        self.kind, self.arrived = kind_of(self.facts), self.facts.arrived
        self._rule = rule_for(self.facts, self.kind)
        self.cause = self._rule.cause
        self.heading, self.reason = words.headline(self.cause, self.facts)

    def __repr__(self) -> str:
        return f"{self.heading}. {self.reason}"

    @property
    def went_well(self) -> bool:
        return not self._rule.changes

    @property
    def explanation(self) -> str:
        return words.explanation(self.cause, self.facts)

    @property
    def remedy(self) -> Remedy | None:
        """The simplest change that was run and clearly helped. None if the run went well, or nothing helped."""
        return self._advice.remedy

    @property
    def message(self) -> str:
        return " ".join(filter(None, [f"{self.heading}.", self.reason, self.explanation, self._advice.text]))

    @np.errstate(all="ignore")
    def advice(
        self,
        allowed: Collection[str] | None = None,
        most: Mapping[str, int] | None = None,
        effort: int = MAX_EFFORT,
    ) -> Advice:
        """Search for a remedy. A caller may allow only some changes, cap `steps` or `batch_size`, or wait less."""
        if not self._rule.changes:
            return Advice(None, "")
        run = self._sweep.part(slice(self._index, self._index + 1))
        changes = [change for change in self._rule.changes if allowed is None or change in allowed]
        return Search(run, self.facts, self._rule.rates, most or {}, effort).simplest(changes)

    @lazy
    def _advice(self) -> Advice:
        return self.advice()
