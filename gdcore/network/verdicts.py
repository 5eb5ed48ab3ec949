"""Verdicts on a network. No minimum is sought, so none is called converged: one that learns is `slow`."""

from typing import TYPE_CHECKING

import numpy as np

from gdcore.network.layers import ACTIVATIONS
from gdcore.numerals import apart, brief, counted
from gdcore.problem import Array, Indices
from gdcore.terrain import length
from gdcore.verdicts import Kind, Verdict

if TYPE_CHECKING:
    from gdcore.network.model import Network
    from gdcore.run import Run

#: The signal explodes if the layers multiply it by more than this, and vanishes if they divide it by more.
LOPSIDED = 50
#: Shares of the log loss of guessing. Below the first it has learnt, and below the second it is well under way.
LEARNT, LEARNING = 0.25, 0.6
#: A rise in the loss counts if it is more than this share of the loss of guessing.
RISE = 0.1
#: No layer's gradient is longer than this on flat ground.
FLAT = 0.01


def watched(steps: int) -> Indices:
    """A large rate shows in the first few steps or the last few, unless it strikes between them."""
    ends = np.arange(min(steps, 6))
    return np.unique(np.concatenate([ends, np.linspace(0, steps, 31).astype(np.intp), steps - ends]))


@np.errstate(all="ignore")
def judge(network: "Network", run: "Run") -> Verdict:
    """The layers are blamed for what is there before any step, and the rate for what the steps then do."""
    ends, share = run.watched[[0, -1]], network.y.mean()
    guessing = -share * np.log(share) - (1 - share) * np.log1p(-share)
    flow = network.flow(ends)
    gain, last_gain = flow.gain.tolist()
    first, last = network.log_loss(ends).tolist()
    losses = network.loss(run.watched)
    late = losses[len(losses) * 2 // 3 :]
    bouncing = (late - np.fmin.accumulate(late)).max() > RISE * guessing
    soaring = run.cut_short or (losses[-1] > 1e6 * losses[0] and (np.diff(late) > 0).all())
    thrown = soaring or (losses - np.fmin.accumulate(losses)).max() > 3 * RISE * guessing
    idle = last > (1 - RISE) * guessing and flow.gradients[1].max() < FLAT
    kind: Kind = "diverged" if soaring else "oscillating" if bouncing else "stuck" if idle else "slow"

    product = (
        f"Before any step, each of {counted(network.depth, 'layer')} multiplies the signal by about "
        f"{brief(gain ** (1 / network.depth), 2)} on its way back, which makes ×{brief(gain, 2)}."
    )
    outcome = f"The loss goes from {apart(first, last)} to {apart(last, first)}."
    if brief(first) == brief(last):
        outcome = f"The loss stays at {brief(last)}."
    if run.cut_short:
        outcome = "The numbers overflowed."
    score = f"{network.accuracy(ends[1]):.0%} right"
    progress = f"Ends {score}; loss {brief(first)} to {brief(last)}."
    ending = "then it overflows" if run.cut_short else f"ends {score}"
    signal = f"Signal ×{brief(gain, 2)} on its way back at first; {ending}."

    if last < LEARNT * guessing and not soaring:
        if 1 / LOPSIDED <= gain <= LOPSIDED:
            return Verdict("slow", "Healthy", progress, product)
        return Verdict("slow", "Recovered", progress, f"{product} It learns in spite of that.")
    before, after = length(ends * network.is_weight)
    if last_gain < 1 / LOPSIDED <= gain and after < 0.5 * before and last > LEARNING * guessing:
        reason = f"The weights shrank until the signal fell to ×{brief(last_gain, 2)}."
        return Verdict(kind, "Decayed away", reason, f"{outcome} Try less weight decay.")
    if gain > LOPSIDED:
        cure = "Try smaller initial weights or fewer layers. A lower rate would not change that product."
        if last_gain < gain / LOPSIDED and after > before and not run.cut_short:
            outcome += f" Its huge first steps push units onto flat ground, so the product ends at ×{brief(last_gain, 2)}."
        return Verdict(kind, "Exploding", signal, f"{product} {outcome} {cure}")
    if thrown or bouncing or losses[-1] > losses[0] + RISE * guessing:
        reason = outcome if run.cut_short else f"Its steps throw the loss up to {brief(_peak(losses))}."
        cause = "That is no explosion, so the steps are to blame. Try a lower rate."
        if gain < 1 / LOPSIDED:
            cause = "The steps are too long for the last layers, though the first get almost no signal."
        return Verdict(kind, "Rate too large", reason, f"{product} {cause}")
    if last < LEARNING * guessing:
        heading = "Healthy" if gain >= 1 / LOPSIDED else "Recovering"
        return Verdict("slow", heading, progress, f"{product} Take more steps.")
    if gain < 1 / LOPSIDED:
        cure = "Try Xavier or He weights, batch normalisation or fewer layers."
        if (steepest := ACTIVATIONS[network.activation].steepest) < 1:
            cure = f"This activation's slope is {steepest} at most. Try another, or batch normalisation."
        return Verdict(kind, "Vanishing", signal, f"{product} {outcome} {cure}")
    if last_gain < gain / LOPSIDED and after > before:
        reason = f"Its steps switch units off: the signal falls to ×{brief(last_gain, 2)}."
        return Verdict(kind, "Rate too large", reason, f"{product} {outcome} Try a lower rate.")
    advice = f"{product} The layers are not to blame. Take more steps, or try another rate."
    return Verdict("slow", "Slow to learn", progress, advice)


def _peak(losses: Array) -> float:
    """The top of the greatest rise."""
    return float(losses[(losses - np.fmin.accumulate(losses)).argmax()])
