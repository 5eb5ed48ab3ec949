"""Exercises on a parabola."""

from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from gdcore.numerals import brief, exact, rounded, upper_bound
from gdview.exercises.draws import between, either_sign
from gdview.exercises.lessons import runs, set_up
from gdview.exercises.questions import Choice, Numeric, Question, Rate
from gdview.exercises.slips import after_one_step
from gdview.lessons.hill import HillSettings


class Parabola(NamedTuple):
    settings: HillSettings
    words: str  # the loss and the start
    curvature: float
    limit: float
    centre: float

    def at(self, rate: float, **changes: object) -> HillSettings:
        return self.settings.edited({"rates.0": rate, **changes})


def parabola(random: RandomState, room: float = 1.5) -> Parabola:
    """The frame is `room` times as wide as a swing from the start to its mirror image."""
    height, centre = between(random, 1.5, 9, 0.5), either_sign(random, 1, 6)
    offset = either_sign(random, 2, 7)
    formula = f"{exact(height)}(x {'−' if centre > 0 else '+'} {exact(abs(centre))})²"
    span = (centre - room * abs(offset), centre + room * abs(offset))
    settings = set_up(HillSettings, curve="typed", formula=formula, range=span, start=[centre + offset])
    bowl = settings.hill.problem.quadratic
    assert bowl
    words = f"The loss is L = {formula}, and descent starts at x = {exact(centre + offset)}."
    return Parabola(settings, words, float(bowl.curvatures[0]), bowl.stability_limit, centre)


def one_step(random: RandomState) -> Question:
    curve = parabola(random)
    rate = rounded(between(random, 0.1, 0.35, 0.05) * curve.limit, 1)
    (run,) = runs(settings := curve.at(rate, steps=20, at=0))
    (before, after), gradient = run.params[:2, 0], run.details["gradient"][0, 0]
    return Numeric(
        settings=settings,
        text=f"{curve.words} The rate is {exact(rate)}. Where is x after one step?",
        label="x after one step",
        answer=after,
        slips={
            **after_one_step(run, "sign"),
            "The 2 is missing: the derivative of u² is 2u.": (before + after) / 2,
            "The rate is missing: the step is rate × gradient.": before - gradient,
            "That is the change in x. Add it to the start.": after - before,
            "That steps by the loss, where it should step by the gradient.": before - rate * run.losses[0],
        },
        why=f"The gradient at the start is {brief(gradient, 5)}, and a step goes against it: new x = x − rate × gradient = "
        f"{brief(before)} − {exact(rate)} × ({brief(gradient, 5)}) = {brief(after, 5)}.",
    )


def step_length(random: RandomState) -> Question:
    curve, later = parabola(random), random.randint(3, 7)
    rate = rounded(between(random, 0.16, 0.24, 0.01) * curve.limit, 2)
    (run,) = runs(settings := curve.at(rate, steps=20))
    lengths, gradients, rates = (
        np.abs(run.details[key][[0, later - 1]]).ravel() for key in ("move", "gradient", "rate")
    )
    shorter = lengths[1] < lengths[0]
    return Choice(
        settings=settings,
        text=f"{curve.words} It is plain descent, with a rate of {exact(rate)}. "
        f"How does step {later} compare with step 1?",
        options={
            "Shorter, because the rate has fallen": shorter and rates[1] < rates[0],
            "Shorter, because the gradient has shrunk": shorter and gradients[1] < gradients[0],
            "Just as long, because the rate is fixed": lengths[1] == lengths[0],
            "Longer, because the ball gathers speed": lengths[1] > lengths[0],
        },
        why=f"A step’s length is the rate times the size of the gradient. The rate stays at {exact(rate)}, but the "
        f"gradient shrinks from {brief(gradients[0])} to {brief(gradients[1])}, so step 1 is {brief(lengths[0])} long and "
        f"step {later} only {brief(lengths[1])}.",
    )


def convex(random: RandomState) -> Question:
    curve = parabola(random, room=3)
    rate = rounded(between(random, 1.03, 1.07, 0.01) * curve.limit, 3)
    (run,) = runs(settings := curve.at(rate, steps=10))
    changes = np.diff(run.losses)
    return Choice(
        settings=settings,
        text=f"{curve.words} This loss is convex, with just one minimum. "
        f"What does it do over {settings.steps} steps at a rate of {exact(rate)}?",
        options={
            "It falls at every step": (changes < 0).all(),
            "It rises at every step": (changes > 0).all(),
            "It rises at first, and then falls": changes[0] > 0 > changes[-1],
            "It falls at first, and then rises": changes[0] < 0 < changes[-1],
        },
        why="Every step sets off downhill, but is so long that it lands higher up the other side: the loss goes "
        f"from {brief(run.losses[0])} to {brief(run.losses[-1])}. Convexity rules out false minima. It does not "
        f"choose the rate, which here must be below {upper_bound(curve.limit, digits=4)}.",
    )


def largest_rate(random: RandomState) -> Question:
    curve = parabola(random, room=2)
    c, limit = curve.curvature, curve.limit
    return Rate(
        settings=curve.at(limit),
        text=f"{curve.words} Small rates converge and large ones diverge. Which rate is the border between "
        "them?",
        label="The largest stable rate",
        answer=limit,
        slips={
            "That is 1 / curvature, which lands on the minimum in one step. Twice as much is stable.": limit
            / 2,
            f"The 2 from the derivative is missing: the curvature is {brief(c)}, not {brief(c / 2)}.": 2
            * limit,
            "That is upside down: the more curved the loss, the smaller the limit.": 1 / limit,
            "That is the curvature. The limit is 2 divided by it.": c,
        },
        why=f"The curvature, or second derivative, is {brief(c)}, so each step multiplies the distance to the "
        f"minimum by 1 − {brief(c)} × rate. That factor reaches −1 at a rate of 2 / {brief(c)} = {brief(limit, 4)}. "
        "There the ball bounces for ever; below it the bounces die away, and above it they grow.",
    )
