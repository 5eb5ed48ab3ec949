"""Finding a change that helps, by trying changes. None is offered that has not been run just as it is given."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from gdcore.analysis import rates
from gdcore.analysis.critical_points import downhill_of
from gdcore.analysis.outcomes import judged_steps, try_out
from gdcore.arrays import Array, Flags
from gdcore.errors import InputError
from gdcore.recording import record
from gdcore.sweeps import Sweep
from gdcore.verdicts import words
from gdcore.verdicts.changes import Arguments, ways_to
from gdcore.verdicts.facts import ILL_CONDITIONED, RunFacts
from gdcore.verdicts.judge import Judge

#: A change that does not converge must leave at most this share of the excess loss: half, and a margin.
HELPED = 0.48


class Remedy(NamedTuple):
    """`descend(**{**arguments, **remedy.changes})` is the better run that `text` describes."""

    change: str  # which sort it is: see `ways_to`
    changes: Arguments
    text: str
    converges: bool


class Advice(NamedTuple):
    remedy: Remedy | None
    text: str  # the remedy's or, for a run that went wrong and has none, a sentence saying so


class Search:
    """`run` is a sweep of the one run that went wrong. `effort` is the budget, in `Sweep.effort`'s units."""

    def __init__(
        self, run: Sweep, facts: RunFacts, which_rates: str, most: Mapping[str, int], effort: int
    ) -> None:
        self._run, self._facts, self._which_rates = run, facts, which_rates
        self._most, self._effort_left, self._failure = most, effort, words.NOTHING_HELPED
        self._floor = _lowest_loss(facts)

    def simplest(self, changes: Sequence[str]) -> Advice:
        """The first change that helps."""
        remedy = next(filter(None, map(self._first_of, dict.fromkeys(changes))), None)
        # On unscaled data another rate often helps, though none can converge. That would leave the real fault.
        only_a_rate = remedy and remedy.change == "rate" and not remedy.converges
        if only_a_rate and "standardise" in changes and self._run.problem.scale_condition > ILL_CONDITIONED:
            remedy = self._first_of("standardise") or remedy
        return Advice(remedy, remedy.text if remedy else self._failure)

    def _first_of(self, change: str) -> Remedy | None:
        for changes in ways_to(change, self._run, self._facts):
            if any(changes.get(name, 0) > most for name, most in self._most.items()):
                continue
            with suppress(InputError):  # past a limit on work, or over the budget
                best = self._best(change, changes)
                if best is not None and (remedy := self._confirmed(change, best)):
                    return remedy
        return None

    def _best(self, change: str, changes: Arguments) -> Arguments | None:
        """Sweep the change over its starts, or else over rates, and complete it with the one that helps most."""
        trial = self._with(changes)
        several_starts = np.ndim(changes.get("start", 0)) == 2
        if not several_starts:
            if self._which_rates == "same":
                return changes
            trial = trial.at_rates(self._rates(trial, change))
        if not len(trial.rates):
            return None
        if not trial.has_closed_form:
            self._spend(trial.effort, keeping=trial.part(slice(1)).effort)

        outcomes = try_out(trial)
        converges = outcomes.arrivals <= trial.method.steps
        helps = self._helps(trial, converges, outcomes.target_losses, outcomes.last_losses)
        helps &= converges if (helps & converges).any() else outcomes.can_settle
        if not helps.any():
            return None
        lowest = rates.lowest(trial, outcomes, helps)
        if several_starts:
            return {"start": trial.starts[lowest[0]].tolist()}
        if helps[trial.rates == self._facts.rate].any():
            return changes
        return changes | {"rate": float(trial.rates[rates.watchable(trial, outcomes, lowest)])}

    def _confirmed(self, change: str, changes: Arguments) -> Remedy | None:
        """Run it alone, as the caller will. A chaotic run can go another way than it did within a sweep."""
        run = self._with(changes)
        self._spend(run.effort)
        steps = np.array([0, run.method.steps]) if run.has_closed_form else judged_steps(run)
        result = Judge(record(run, steps)).facts(0)
        converges = result.arrived is not None
        if result.cut_short or not self._helps(run, converges, result.least_loss, result.last_losses):
            return None
        before = float(self._facts.last_losses.mean() - self._floor)
        after = float(result.last_losses.mean() - self._floor_of(run, result.least_loss))
        return Remedy(
            change, changes, words.remedy(change, "rate" in changes, result, before, after), converges
        )

    def _with(self, changes: Arguments) -> Sweep:
        run = self._run
        arguments = {"problem": run.problem, "start": run.starts[0], **vars(run.method), **changes}
        rate = arguments.pop("rate", self._facts.rate)
        return Sweep.checked(rates=[rate] * len(np.atleast_2d(arguments["start"])), **arguments)

    def _rates(self, trial: Sweep, change: str) -> Array:
        """The rates that agree with the cause. After a change in what the rate means, any will do."""
        rate = self._facts.rate
        tried = rates.candidates(trial, rates.scale(trial), near=rate)
        if change not in {"standardise", "one_rate", "search"} and self._which_rates != "any":
            tried = tried[tried <= rate if self._which_rates == "lower" else tried >= rate]
        return tried[tried != rate] if change == "rate" else tried

    def _helps(
        self, trial: Sweep, converges: Flags | bool, minima: Array | float, last_losses: Array
    ) -> Flags:
        """Whether each run converges to a lower loss, or at least halves the excess loss of its last steps."""
        facts = self._facts
        # Anything improves on a run that blew up or broke off, so its start is then the mark to beat.
        to_beat = np.minimum(facts.last_losses, facts.losses[0] if facts.grows or facts.cut_short else np.inf)
        before = to_beat - self._floor
        after = last_losses - np.asarray(self._floor_of(trial, minima))[..., None]
        halves = (after.mean(axis=-1) < HELPED * before.mean()) & (after.max(axis=-1) < HELPED * before.max())
        if facts.arrived is not None:  # it is in a local minimum, so converging is not enough
            return np.asarray(halves & (self._floor < facts.least_loss))
        is_comparable = trial.problem is facts.problem and math.isfinite(self._floor)
        return np.where(converges, minima <= to_beat.max() if is_comparable else True, halves)

    def _floor_of(self, trial: Sweep, minima: Array | float) -> Array | float:
        """What a trial's excess loss is measured from. A convex problem has just one least loss, its own."""
        return minima if trial.problem.is_convex else self._floor

    def _spend(self, effort: int, keeping: int = 0) -> None:
        if effort + keeping > self._effort_left:
            self._failure = words.OVER_BUDGET
            raise InputError(self._failure)
        self._effort_left -= effort


def _lowest_loss(facts: RunFacts) -> float:
    """The lowest minimum known. If the loss falls for ever there is no excess to halve, and only convergence helps."""
    if facts.lower_ground is not None:
        (point,), (shape,), _ = downhill_of(facts.problem, facts.lower_ground[None], facts.path[:1])
        if shape == "minimum":
            return float(facts.problem.loss(point))
    is_bounded = facts.shape == "minimum" or facts.problem.is_convex or not facts.problem.seeks_minimum
    return facts.least_loss if is_bounded else -math.inf
