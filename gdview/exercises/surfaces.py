"""Exercises on surfaces, and on optimizers."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.random import RandomState

from gdcore import Run, tune
from gdcore.arrays import Array
from gdcore.numerals import brief, counted, exact, rounded
from gdcore.optimizers import Plain
from gdcore.problems.quadratic import TOLERANCE
from gdview.exercises.draws import between, either_sign, synthetic
from gdview.exercises.lessons import runs, set_up
from gdview.exercises.questions import Choice, Question, QuickestRate
from gdview.lessons.race.settings import RaceSettings


def _bowl(random: RandomState, racers: str) -> tuple[RaceSettings, str]:
    """An oval bowl, and a sentence that gives its loss and the start."""
    condition, start = (
        between(random, 4, 9, 0.5),
        (either_sign(random, 3, 4.5, 0.5), either_sign(random, 1, 3)),
    )
    settings = set_up(
        RaceSettings,
        landscape="bowl",
        condition=condition,
        start=start,
        racers=racers,
        steps=60,
        view="contours",
    )
    return settings, f"The loss is L = x² + {exact(condition)}y², and descent starts at {_point(start)}."


def direction(random: RandomState) -> Question:
    frame, words = _bowl(random, "plain")
    (run,) = runs(
        settings := frame.edited({"rates.0": rounded(0.3 / frame.where.condition, 1), "steps": 120})
    )
    start, step = run.params[0], run.params[1] - run.params[0]
    gradient = run.problem.gradient(start)
    miss, uphill = _angle(step, -start), _angle(step, gradient)
    return Choice(
        settings=settings,
        text=f"{words} The minimum is at (0, 0). Which way does the first step go?",
        options={
            "Straight towards the minimum": miss < 1,
            "At right angles to the contour through the start": uphill > 179,
            "Along the contour through the start": abs(uphill - 90) < 1,
            "Parallel to the steeper axis, y": step[0] == 0,
        },
        why=f"The step is along minus the gradient, {_point(-gradient)}. That is the steepest way down from "
        f"where the ball stands, at right angles to its contour, and it misses the minimum by {miss:.0f}°. Only on a round "
        "bowl are the two directions always the same.",
    )


def fewest_steps(random: RandomState) -> Question:
    frame, words = _bowl(random, "plain,plain")
    bowl = frame.where.problem.quadratic
    assert bowl
    (steep, flat), even = bowl.curvatures, bowl.best_rate
    best = tune(frame.where.problem, frame.where.start_point(), Plain(), frame.rules.steps)
    return QuickestRate(
        settings=frame.edited({"rates": [best, best]}),
        text=f"{words} Choose the rate that cuts its distance from the minimum to {TOLERANCE:.1%} in the fewest steps.",
        label="Your rate",
        answer=best,
        slips={
            "That is 1 / curvature for y alone: y is done in one step, but x is left to creep.": 1 / steep,
            "That is 1 / curvature for x alone, and far too much for the steeper y.": 1 / flat,
            "That is the stability limit, where y bounces without getting closer.": bowl.stability_limit,
            f"The 2 from the derivative is missing: the curvatures are {brief(flat)} and {brief(steep)}.": 2
            * even,
        },
        why=f"Each step multiplies x by 1 − {brief(flat)} × rate, and y by 1 − {brief(steep)} × rate. A small rate "
        f"leaves x creeping, and a large one leaves y bouncing. They shrink equally fast at 2 / ({brief(flat)} + "
        f"{brief(steep)}) = {brief(even)}, and the best rate lies close to that. Run A is yours; run B is the best.",
    )


def zero_gradient(random: RandomState) -> Question:
    start = (either_sign(random, 1.5, 2.7, 0.1), 0)
    height = between(random, 0.4, 0.9, 0.1)
    formula = f"{exact(height)}x² + (y² − 4)²/8"
    frame = {
        "landscape": "typed",
        "formula": formula,
        "x_range": "-3,3",
        "y_range": "-3,3",
        "log_height": False,
    }
    settings = set_up(
        RaceSettings, **frame, start=start, racers="plain", rates=[0.2], steps=100, axis="linear"
    )
    (run,) = runs(settings)
    end, loss, least = run.params[-1], run.losses[-1], settings.where.surface().least
    rises = run.problem.loss(end + 0.01 * np.vstack([np.eye(2), -np.eye(2)])) > loss
    return Choice(
        settings=settings,
        text=f"The loss is L = {formula}. From {_point(start)}, descent runs until the gradient is all but zero, "
        f"with a length of {brief(np.hypot(*run.problem.gradient(end)), 1)}. Where has it stopped?",
        options={
            "At a minimum, as low as the loss goes": rises.all() and np.isclose(loss, least),
            "At a minimum, but not the lowest one": rises.all() and not np.isclose(loss, least),
            "Where the ground rises one way and falls another": rises.any() and not rises.all(),
            "Where the ground falls away on every side": not rises.any(),
        },
        why=f"It stops at {_point(end.round(3))}, a saddle: lowest along x, but highest along y. The loss there is "
        f"{brief(loss)}, against {brief(least)} at the stars. On the line y = 0 the gradient has no part along y, so nothing "
        "ever pushes the ball off it. A zero gradient means level ground, and no more.",
    )


def another_start(random: RandomState) -> Question:
    first = (either_sign(random, 1, 2, 0.1), either_sign(random, 1, 2, 0.1))
    second = (-first[0], either_sign(random, 1, 2, 0.1))
    settings = set_up(RaceSettings, landscape="himmelblau", racers="plain", start=second, view="ends")
    (before,), (after,) = runs(settings.edited({"start": first, "view": "contours"})), runs(settings)
    was, now = before.params[-1], after.params[-1]
    same, arrived = np.allclose(was, now, atol=0.01), after.verdict.kind == "converged"
    return Choice(
        settings=settings,
        text=f"On Himmelblau’s function, descent from {_point(first)} ends at {_point(was)}, with a loss of zero. "
        f"You start from {_point(second)} instead, at the same rate. Where does it end?",
        options={
            "At the same point, with a loss of zero": same and arrived,
            "At another point, with a loss of zero": not same and arrived and after.losses[-1] < 1e-6,
            "At another point, with a higher loss": not same and arrived and after.losses[-1] >= 1e-6,
            "Nowhere: it never comes to rest": not arrived,
        },
        why=f"It ends at {_point(now)}. This loss has {len(settings.where.surface().minima)} minima, all equally low, and "
        "descent follows the gradient to one of them. Each colour on the map is the set of starts that share "
        "an end. Click the map to try another.",
    )


def momentum(random: RandomState) -> Question:
    betas = [0, between(random, 0.5, 0.7, 0.05), between(random, 0.9, 0.95, 0.01), 0.99]
    rate = between(random, 0.25, 0.45, 0.05)
    racers = [f"momentum:{beta}" for beta in betas]
    settings = set_up(RaceSettings, racers=racers, rates=[rate] * len(betas), steps=300, view="contours")
    race = runs(settings)
    outcomes = ", ".join(f"{_arrival(run)} with {exact(beta)}" for beta, run in zip(betas, race, strict=True))
    return Choice(
        settings=settings,
        text=f"Four balls roll down the valley L = 0.1x² + 2y² at a rate of {exact(rate)}, each with its own "
        "momentum, beta. Which is the first to reach the minimum and stay there?",
        options=_winner([f"Beta = {exact(beta)}" for beta in betas], race),
        ordered=True,
        why=f"Settling takes {outcomes}. Some momentum speeds the ball along the valley’s floor. Too much carries "
        "it past the minimum, and the nearer beta is to 1, the longer the swings take to die away.",
    )


def adam(random: RandomState) -> Question:
    frame = set_up(
        RaceSettings, **synthetic(random), landscape="fit", racers="plain,momentum,adam", steps=200
    )
    problem, start = frame.where.problem, frame.where.start_point()
    settings = frame.edited({"rates": [tune(problem, start, racer, 200) for racer in frame.racers]})
    plain, _, adaptive = race = runs(settings)
    return Choice(
        settings=settings,
        text="Three optimizers fit a line to this data, with x standardised. Each gets the rate that suits it "
        "best. Which is the first to reach the minimum and stay there?",
        options=_winner(["Plain descent", "Momentum", "Adam"], race),
        why=f"Standardising one feature makes the bowl perfectly round, so the gradient points straight at the "
        f"minimum. At a rate of {exact(plain.rate)}, plain descent takes {_arrival(plain)}; Adam, at its best, takes "
        f"{_arrival(adaptive)}. Adam earns its keep where the scales differ, and no optimizer always wins.",
    )


def _winner(names: Sequence[str], race: Sequence[Run]) -> dict[str, bool]:
    arrivals = [np.inf if run.verdict.arrived is None else run.verdict.arrived for run in race]
    return {name: arrival == min(arrivals) for name, arrival in zip(names, arrivals, strict=True)}


def _arrival(run: Run) -> str:
    arrived = run.verdict.arrived
    return f"more than {counted(run.method.steps, 'step')}" if arrived is None else counted(arrived, "step")


def _angle(one: Array, other: Array) -> float:
    """In degrees, from 0 to 180."""
    return abs(float(np.angle(complex(*one) / complex(*other), deg=True)))


def _point(values: Iterable[float]) -> str:
    return "(" + ",\N{NO-BREAK SPACE}".join(map(brief, values)) + ")"
