"""An exercise on deep networks."""

from numpy.random import RandomState

from gdcore import Network, Run
from gdcore.numerals import brief, exact, rounded
from gdview.exercises.draws import between
from gdview.exercises.lessons import runs, set_up
from gdview.exercises.questions import Choice, Question
from gdview.lessons.depth import DepthSettings

LEARNT = 0.95  # the share of rows that a network must get right
FAILED = 0.85  # well short of that


def lower_rate(random: RandomState) -> Question:
    high = between(random, 1, 1.6, 0.1)
    low = rounded(high / 200, 1)
    frame = {"activations": ["tanh"] * 3, "weights": "xavier,xavier,large", "seed": random.randint(10_000)}
    settings = set_up(DepthSettings, **frame, depth=between(random, 19, 22), rates=[high, low, low])
    hasty, cured, exploding = runs(settings)
    (mild, score), (wild, other_score) = _measured(cured), _measured(exploding)
    failures = [_measured(run)[1] for run in (hasty, runs(settings.edited({"rates.2": high}))[2])]
    first, second = score >= LEARNT, other_score >= LEARNT
    return Choice(
        settings=settings,
        text=f"Two networks of {settings.training.depth} layers try to get {LEARNT:.0%} of this data right in "
        f"{settings.training.steps} steps. At a rate of {exact(high)}, both fail. "
        f"Before any step, the one with Xavier weights multiplies the gradient by {brief(mild, 2)} on its way back "
        f"to the first layer, and the one with large weights by {brief(wild, 2)}. You cut the rate to {exact(low)}. "
        "Which succeeds now?",
        options={
            "Both networks": first and second,
            "Only the one with Xavier weights": first and not second,
            "Only the one with large weights": second and not first,
            "Neither network": not first and not second,
        },
        why=f"With Xavier weights only the rate was wrong: run A gets {failures[0]:.1%} right, and run B {score:.1%}. "
        f"With large weights, run C still gets only {other_score:.1%}. Its factor of {brief(wild, 2)} is there before any step: "
        "it comes from multiplying through the layers, and no rate changes it. That is the exploding gradient problem.",
        # Training is chancy, so not every seed shows the two faults clearly.
        apt=first and max(*failures, other_score) < FAILED,
    )


def _measured(run: Run) -> tuple[float, float]:
    """The layers' product before any step, and the share of rows right at the end."""
    assert isinstance(run.problem, Network)
    return float(run.problem.flow(run.params[0]).gain), float(run.problem.accuracy(run.params[-1]))
