"""The kinds of question, and how each marks an answer."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, Self

from numpy.random import RandomState

from gdcore import InputError
from gdcore.numerals import brief, counted
from gdview.exercises.lessons import runs
from gdview.exercises.typed import read_number
from gdview.settings.records import Settings

TOLERANCE = 0.01  # of the right answer: three significant digits are always enough
SPARE_STEPS = 2


@dataclass(frozen=True)
class Result:
    right: bool
    remark: str
    settings: Settings  # of the run to show
    slip: str = ""  # the known mistake that gives this answer


@dataclass(frozen=True, kw_only=True)
class Question(ABC):
    settings: Settings  # of a lesson, with its rates filled in
    text: str
    why: str
    apt: bool = True  # whether the run bears out the text and the why. If not, other numbers are drawn

    @property
    @abstractmethod
    def is_fair(self) -> bool:
        """Whether these numbers set the right answer apart from the wrong ones."""

    @abstractmethod
    def mark(self, answer: str) -> Result:
        """Raises InputError for what is no answer at all, which costs the student nothing."""

    def shuffled(self, random: RandomState) -> Self:
        return self


@dataclass(frozen=True, kw_only=True)
class Choice(Question):
    options: Mapping[str, Any]  # each claim, and whether the run bears it out
    ordered: bool = False  # the options form a scale, and so are not shuffled

    @property
    def is_fair(self) -> bool:
        return sum(map(bool, self.options.values())) == 1

    def mark(self, answer: str) -> Result:
        if answer not in self.options:
            raise InputError("Choose an answer first.")
        (truth,) = (claim for claim, holds in self.options.items() if holds)
        correction = "" if answer == truth else f" The answer is “{truth}”."
        slip = "" if answer == truth else f"Chose “{answer}”."
        return Result(answer == truth, f"You chose “{answer}”.{correction}", self.settings, slip)

    def shuffled(self, random: RandomState) -> Self:
        options = list(self.options.items())
        order = range(len(options)) if self.ordered else random.permutation(len(options))
        return replace(self, options=dict(options[i] for i in order))


@dataclass(frozen=True, kw_only=True)
class Numeric(Question):
    label: str
    answer: float
    slips: Mapping[str, float]  # what to tell the student, and the number that the slip leads to

    @property
    def rule(self) -> str:
        return f"Anything within {TOLERANCE:.0%} counts."

    @property
    def is_fair(self) -> bool:
        pairs = combinations([self.answer, *self.slips.values()], 2)
        apart = all(abs(a - b) > 3 * TOLERANCE * max(abs(a), abs(b)) for a, b in pairs)
        return apart and abs(self.answer) > 1e-6

    def mark(self, answer: str) -> Result:
        value = read_number(answer)
        right = _near(value, self.answer)
        remark = f"You answered {brief(value, 6)}, and the answer is {brief(self.answer, 5)}."
        return Result(right, remark + self._slip(value), self.settings, self._slip(value).strip())

    def _slip(self, value: float) -> str:
        return next((f" {words}" for words, slip in self.slips.items() if _near(value, slip)), "")


@dataclass(frozen=True, kw_only=True)
class Rate(Numeric):
    """The student's own rate is the one that runs, as rate A."""

    def mark(self, answer: str) -> Result:
        return replace(super().mark(answer), settings=self.settings.edited({"rates.0": read_number(answer)}))


@dataclass(frozen=True, kw_only=True)
class QuickestRate(Rate):
    """Marked by the steps that the student's rate needs, against the `answer` running as rate B."""

    @property
    def rule(self) -> str:
        return f"Any rate that needs at most {SPARE_STEPS} steps more than the best counts."

    def mark(self, answer: str) -> Result:
        settings = super().mark(answer).settings
        own, best = runs(settings)
        needed, fewest = (run.verdict.facts.steps_needed or 0 for run in (own, best))
        right = needed <= fewest + SPARE_STEPS
        outcome = "never arrives" if needed == float("inf") else f"needs {counted(needed, 'step')}"
        remark = f"Your rate, {brief(own.rate, 6)}, {outcome}; {brief(best.rate, 4)} needs {fewest:.0f}."
        slip = "" if right else self._slip(own.rate)
        return Result(right, remark + slip, settings, slip.strip())


def _near(value: float, target: float) -> bool:
    return abs(value - target) <= TOLERANCE * abs(target) * (1 + 1e-9)
