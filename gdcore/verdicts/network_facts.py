"""The facts about a network's run. No minimum is sought, so the loss is measured against that of guessing."""

import numpy as np

from gdcore.analysis.outcomes import Outcomes
from gdcore.arrays import norm
from gdcore.problems.network import Network
from gdcore.recording import Paths
from gdcore.verdicts.facts import RunFacts, rises

#: The gradient explodes if the layers multiply it by more than this, and vanishes if they divide it by more.
LOPSIDED = 50
#: Shares of the log loss of guessing: below the first it has learnt, and below the second it is well under way.
LEARNT, LEARNING = 0.25, 0.6
ACCURATE = 0.97
#: A rise in the loss counts if it is more than this share of the loss of guessing.
RISE = 0.1
#: No layer's gradient has a larger norm than this on flat ground.
FLAT = 0.01


class NetworkFacts(RunFacts):
    problem: Network
    falls_for_ever = False  # log loss is never below 0

    def __init__(self, paths: Paths, outcomes: Outcomes, index: int) -> None:
        super().__init__(paths, outcomes, index)
        network, ends, losses = self.problem, self.path[[0, -1]], self.losses
        share = network.y.mean()
        guessing = -share * np.log(share) - (1 - share) * np.log1p(-share)  # 0.693 for equal classes
        final = np.inf if self.cut_short else network.log_loss(ends[1]) / guessing
        self.accuracy = float(network.accuracy(ends[1]))
        self.learnt, self.learning = final < LEARNT, final < LEARNING
        # Huge weights make a huge loss of a single wrong row, so the share of right ones counts too.
        self.is_accurate = self.learnt or (self.accuracy >= ACCURATE and final * guessing < losses[0])

        # The gain is what all the layers together multiply the gradient by.
        flow, (first_size, last_size) = network.flow(ends), norm(ends * network.is_weight)
        self.gain, self.last_gain = flow.gain.tolist()
        self.factor = self.gain ** (1 / network.depth)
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
