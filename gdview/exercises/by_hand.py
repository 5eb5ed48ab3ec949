"""Exercises whose answers differ from one student to the next, and so suit homework."""

import numpy as np
from numpy.random import RandomState

from gdcore.numerals import brief, exact, rounded
from gdview.exercises.curves import parabola
from gdview.exercises.draws import between, either_sign, pick
from gdview.exercises.lessons import runs, set_up
from gdview.exercises.questions import Choice, Numeric, Question
from gdview.lessons.line import LineSettings
from gdview.lessons.race.settings import RaceSettings


def loss_of_a_line(random: RandomState) -> Question:
    w, b = between(random, 150, 260, 5), between(random, 40, 170, 5)
    settings = set_up(LineSettings, data="houses", standardise=False, start=(w, b), steps=20, every=1, at=0)
    (run,), (x, y) = runs(settings), settings.line.fit().points
    errors, loss = w * x + b - y, float(run.losses[0])
    points = " and ".join(f"({brief(across)}, {brief(up)})" for across, up in zip(x, y, strict=True))
    return Numeric(
        settings=settings,
        text=f"The points are {points}, and the line is y = {exact(w)} x + {exact(b)}. "
        "The loss is the mean of the squared errors, with no ½. What is it?",
        label="The loss",
        answer=loss,
        slips={
            "That is the sum of the squared errors. Divide by the number of points.": len(x) * loss,
            "That has a ½ in it, and this loss has none.": loss / 2,
            "The errors must be squared.": float(np.abs(errors).mean()),
        },
        why=f"The errors are {brief(errors[0])} and {brief(errors[1])}. Their squares are {brief(errors[0] ** 2)} "
        f"and {brief(errors[1] ** 2)}, and the mean of those is {brief(loss, 6)}.",
    )


def several_steps(random: RandomState) -> Question:
    curve, steps = parabola(random), random.randint(3, 6)
    rate = rounded(between(random, 0.08, 0.22, 0.02) * curve.limit, 2)
    (run,) = runs(settings := curve.at(rate, steps=steps))
    path, factor = run.params[:, 0], 1 - rate * curve.curvature
    distances = np.abs(path - curve.centre)
    return Numeric(
        settings=settings,
        text=f"{curve.words} The rate is {exact(rate)}. How far is x from the minimum after {steps} steps?",
        label="The distance that is left",
        answer=distances[-1],
        slips={
            "That is one step too few.": distances[-2],
            "That is one step too many.": distances[-1] * factor,
            "That is the distance covered, and not the distance left.": distances[0] - distances[-1],
            "The 2 is missing: the derivative of u² is 2u.": distances[0] * ((1 + factor) / 2) ** steps,
        },
        why=f"Each step multiplies the distance by 1 − rate × curvature = 1 − {exact(rate)} × {brief(curve.curvature)} "
        f"= {brief(factor, 4)}. It starts as {brief(distances[0])}, and {steps} steps leave {brief(distances[-1], 4)}.",
    )


def fate(random: RandomState) -> Question:
    curve = parabola(random, room=3)
    share = pick(random, (between(random, 0.2, 0.4, 0.02), between(random, 0.65, 0.9, 0.02), 0.5, 1.05))
    rate = rounded(share * curve.limit, 6 if share == 0.5 else 3)
    (run,) = runs(settings := curve.at(rate, steps=10))
    before, after = run.params[:2, 0] - curve.centre
    factor = round(float(after / before), 4)
    return Choice(
        settings=settings,
        text=f"{curve.words} The rate is {exact(rate)}. What does x do?",
        options={
            "It closes in on the minimum from one side": factor > 0,
            "It lands on the minimum in one step": factor == 0,
            "It jumps from side to side, closing in": -1 < factor < 0,
            "It jumps from side to side, ever further out": factor < -1,
        },
        ordered=True,
        why=f"Each step multiplies the distance from the minimum by 1 − rate × curvature = 1 − {exact(rate)} × "
        f"{brief(curve.curvature)} = {brief(factor)}. A negative factor changes sides, and one below −1 grows.",
    )


def momentum_steps(random: RandomState) -> Question:
    start, beta = (either_sign(random, 2, 4.5, 0.5), 1), between(random, 0.5, 0.9, 0.1)
    rate = between(random, 0.08, 0.2, 0.01)
    racers = [f"momentum:{beta}", "plain"]
    frame = {"landscape": "bowl", "condition": 2, "view": "contours", "inside": "A", "at": 1, "steps": 60}
    settings = set_up(RaceSettings, **frame, start=start, racers=racers, rates=[rate, rate])
    (x, first, second), (_, _, plain) = (run.params[:3, 0] for run in runs(settings))
    return Numeric(
        settings=settings,
        text=f"The loss is L = x² + 2y², and x starts at {exact(x)}. With momentum, v starts at 0, and each step sets "
        f"v = {exact(beta)} v + gradient, and then x = x − {exact(rate)} v. Where is x after two steps?",
        label="x after two steps",
        answer=second,
        slips={
            "That is plain descent: the second step must keep part of the first.": plain,
            "That is after only one step.": first,
            "That uses the first gradient twice. Work it out again at the new x.": first
            + (1 + beta) * (first - x),
        },
        why=f"The first gradient is {brief(2 * x)}, so x becomes {brief(first, 4)}. There the gradient is "
        f"{brief(2 * first, 4)}, so v = {exact(beta)} × ({brief(2 * x)}) + ({brief(2 * first, 4)}) = "
        f"{brief((first - second) / rate, 4)}, and x becomes {brief(second, 4)}.",
    )
