"""The facts about plain descent on a quadratic. The closed form gives them from the start alone, and exactly."""

import math

import numpy as np

from gdcore.analysis.outcomes import Outcomes
from gdcore.problems.quadratic import ROUNDING, TOLERANCE
from gdcore.recording import Paths
from gdcore.verdicts.facts import FAR_BELOW, ILL_CONDITIONED, RunFacts


class QuadraticFacts(RunFacts):
    swings = thrown = held_by_decay = is_noisy = is_stuck = False
    limit_is_exact = True
    steps_needed: float

    def __init__(self, paths: Paths, outcomes: Outcomes, index: int) -> None:
        super().__init__(paths, outcomes, index)
        self.distances = paths.end_distances[:, index]
        needed = outcomes.arrivals.item(index)
        # With no error along the steepest direction, an unstable run arrives in theory. Rounding may supply one.
        if self.arrived and not self.can_settle and self.distances[1] > TOLERANCE * self.distances[0]:
            self.arrived, needed = None, math.inf
        self.steps_needed = needed
        self.grows = self.rate > self.limit * (1 + ROUNDING) and (self.cut_short or math.isinf(needed))
        self.bounces = math.isinf(needed) and not self.can_settle
        self.overshoots = (
            self.rate > 0.75 * self.limit
        )  # each step then keeps over half of the steepest error

    @property
    def zigzags(self) -> bool:
        """Whether a lower rate would be clearly quicker."""
        quadratic = self.problem.quadratic
        assert quadratic
        best = quadratic.best_rate
        return self.rate > best and bool(
            self.steps_needed > 1.05 * quadratic.steps_needed(self.path[0], best)
        )

    @property
    def is_too_small(self) -> bool:
        """Whether there is room for a larger rate, and that would at least halve the excess loss."""
        quadratic = self.problem.quadratic
        assert quadratic
        larger = min(0.9 * self.limit, quadratic.best_rate)
        if self.rate > 0.75 * larger or self.condition_number < ILL_CONDITIONED:
            return self.rate <= 0.75 * larger
        ((own, other),) = quadratic.excess_after(
            self.path[0], np.array([self.rate, larger]), [self.method.steps]
        )
        return bool(other < own / 2 or self.limit > FAR_BELOW * self.rate)
