"""The facts about a network's run. No minimum is sought, so the loss is measured against that of guessing."""

import numpy as np

from gdcore.analysis.curvature import largest_curvature
from gdcore.analysis.outcomes import Outcomes
from gdcore.arrays import Array, norm
from gdcore.lazy import lazy
from gdcore.problems.least_squares import LeastSquares
from gdcore.problems.logistic import Logistic
from gdcore.problems.network import Network
from gdcore.recording import Paths
from gdcore.verdicts.facts import RunFacts, rises

#: The gradient explodes if the layers multiply it by more than this, and vanishes if they divide it by more.
LOPSIDED = 50
#: Shares of the loss of guessing: below the first it has learnt, and below the second it is well under way.
LEARNT, LEARNING = 0.25, 0.6
ACCURATE = 0.97
#: A rise in the loss counts if it is more than this share of the loss of guessing.
RISE = 0.1
#: No layer's gradient has a larger norm than this on flat ground.
FLAT = 0.01
#: The loss has levelled off if it falls by less than this share of itself from the middle of the run to late in it.
LEVEL = 0.03
#: The curvature hovers at its limit if it is typically within this share of it.
AT_THE_LIMIT = 0.15


class NetworkFacts(RunFacts):
    problem: Network
    falls_for_ever = False  # the loss is never below 0

    def __init__(self, paths: Paths, outcomes: Outcomes, index: int) -> None:
        super().__init__(paths, outcomes, index)
        network, ends, losses = self.problem, self.path[[0, -1]], self.losses
        self.guessing = guessing = network.loss_of_guessing
        final = np.inf if self.cut_short else float(network.data_loss(ends[1])) / guessing
        self.share_of_guessing = final
        self.accuracy = 0.0 if network.regression else float(network.accuracy(ends[1]))
        self.learnt, self.learning = final < LEARNT, final < LEARNING
        # Huge weights make a huge loss of a single wrong row, so the share of right ones counts too.
        self.is_accurate = self.learnt or (self.accuracy >= ACCURATE and final * guessing < losses[0])

        # The gain is what all the layers together multiply the gradient by.
        flow, (first_size, last_size) = network.flow(ends), norm(ends * network.is_weight)
        self.gain, self.last_gain = flow.gain.tolist()
        self.factor = self.gain ** (1 / max(network.depth, 1))
        self.explodes, self.vanishes = self.gain > LOPSIDED, self.gain < 1 / LOPSIDED
        self.decayed = self.last_gain < 1 / LOPSIDED <= self.gain and last_size < first_size / 2
        self.switched_off = (
            not self.cut_short and self.last_gain < self.gain / LOPSIDED and last_size > first_size
        )

        late = losses[self._late]
        self.grows = self.cut_short or (late[-1] > 1e6 * losses[0] and bool((np.diff(late) > 0).all()))
        self.bounces = not self.learnt and rises(late).max() > RISE * guessing
        highest_rise = max(losses[-1] - losses[0], rises(losses).max() / 3)
        self.thrown = self.grows or self.bounces or highest_rise > RISE * guessing
        self.is_stuck = not self.bounces and final > 1 - RISE and flow.gradients[1].max() < FLAT
        self.levelled_off = bool(final < 1 - RISE and late.mean() > (1 - LEVEL) * losses[self._middle].mean())

    @lazy
    def curvatures(self) -> Array:
        """The largest, at the start and then late. The last steps are neighbours, and would outvote the others."""
        late = self.path[self._late]
        return largest_curvature(self.problem, np.vstack([self.path[0], late[: len(late) // 2 + 1]]))

    @property
    def late_curvature(self) -> float:
        return float(np.median(self.curvatures[1:]))

    @property
    def curvature_limit(self) -> float:
        return (self.method.optimizer.stability_bound or np.nan) / self.rate

    @property
    def at_the_edge(self) -> bool:
        """Whether it makes headway while the curvature, which began well below its limit, hovers there."""
        if self.share_of_guessing > 1 - RISE or not self.method.is_steady or self.problem.batch_norm:
            return False
        first, late = self.curvatures[0] / self.curvature_limit, self.late_curvature / self.curvature_limit
        has_crossed = self.curvatures.max() > self.curvature_limit
        return bool(has_crossed and first < 1 - AT_THE_LIMIT < late < 1 + AT_THE_LIMIT)

    @lazy
    def least_curvature(self) -> float:
        """At the start. Newton's step leads to a minimum only where this is above 0."""
        hessian = self.problem.hessian_at(self.path[:1])
        return float(np.linalg.eigvalsh(hessian).min()) if np.isfinite(hessian).all() else np.nan

    @property
    def misleads_newton(self) -> bool:
        return self.method.optimizer.needs_hessian and not self.learning and self.least_curvature < -FLAT

    @lazy
    def least_linear_loss(self) -> float:
        """The lowest that any weighted sum of its inputs can reach."""
        x, y = self.problem.x, self.problem.y
        linear = LeastSquares(x, y, half=self.problem.half) if self.problem.regression else Logistic(x, y)
        return 0.0 if linear.minimum is None else float(linear.loss(linear.minimum))

    @property
    def too_simple(self) -> bool:
        """Whether it is linear, and so could not get well under way at any rate."""
        return self.problem.is_linear and self.least_linear_loss > LEARNING * self.guessing
