"""Exercises on fitting a line."""

import numpy as np
from numpy.random import RandomState

from gdcore import Run
from gdcore.checking.slips import SLIPS
from gdcore.data.datasets import DIABETES_FEATURES
from gdcore.numerals import brief, counted, equation, exact, rounded, upper_bound
from gdcore.problems.quadratic import TOLERANCE
from gdview.exercises.draws import between, pick, synthetic
from gdview.exercises.lessons import runs, set_up
from gdview.exercises.questions import Choice, Numeric, Question
from gdview.exercises.slips import after_one_step
from gdview.lessons.batches import BatchSettings
from gdview.lessons.line import LineSettings
from gdview.lessons.rates import RateSettings
from gdview.lessons.scaling import ScalingSettings

#: Diabetes features whose values lie far from zero.
LARGE_FEATURES = ("age", "bmi", "bp", "s1", "s2", "s6")


def line_step(random: RandomState) -> Question:
    start = (between(random, 10, 90, 10), between(random, 10, 90, 10))
    rate = between(random, 0.05, 0.15, 0.01)
    settings = set_up(
        LineSettings, data="houses", standardise=False, start=start, rates=[rate], steps=20, every=1, at=0
    )
    (run,), fit = runs(settings), settings.line.fit()
    (x, y), (w, after) = fit.points, run.params[:2, 0]
    errors, (by_w, _) = fit.problem.predict(start, x) - y, fit.problem.gradient(start)
    points = " and ".join(f"({brief(a)}, {brief(b)})" for a, b in zip(x, y, strict=True))
    terms = " + ".join(f"({brief(error)}) × {brief(a)}" for error, a in zip(errors, x, strict=True))
    return Numeric(
        settings=settings,
        text=f"Fit y = w x + b to the points {points}. The loss is the mean of the squared errors, with no ½. "
        f"From w = {exact(w)} and b = {exact(start[1])}, at a rate of {exact(rate)}, what is w after one step?",
        label="w after one step",
        answer=after,
        slips={
            **after_one_step(run, "sign", "swapped"),
            "The 2 is missing: the derivative of error² is 2 × error.": (w + after) / 2,
            f"{SLIPS['scale'].explanation} That sums over the points, where the loss takes their mean.": w
            - rate * by_w * len(x),
            "That is the change in w. Add it to the start.": after - w,
        },
        why=f"Each error is prediction − y, so ∂L/∂w = 2/{len(x)} × Σ error × x = {terms} = {brief(by_w, 5)}. "
        f"Then new w = {exact(w)} − {exact(rate)} × ({brief(by_w, 5)}) = {brief(after, 5)}.",
    )


def what_moves(random: RandomState) -> Question:
    start, rate = (between(random, 1, 5), between(random, 1, 9)), between(random, 0.02, 0.06, 0.01)
    size = pick(random, (5, 10, 20))  # each divides the rows, so that no batch is short
    settings = set_up(
        BatchSettings, **synthetic(random), start=start, rates=[rate] * 3, batch=size, steps=100
    )
    run = runs(settings)[1]
    w, b = run.params.T
    series = {"w": w, "b": b, "rate": run.details["rate"], "size": list(map(len, run.batch_rows))}
    moved = {name for name, values in series.items() if np.ptp(values) > 0}
    return Choice(
        settings=settings,
        text=f"Mini-batch descent sets out with four numbers: slope {exact(w[0])}, intercept {exact(b[0])}, "
        f"rate {exact(rate)} and batch size {size}. Which of them does it change as it runs?",
        options={
            "The slope and the intercept": moved == {"w", "b"},
            "The rate and the batch size": moved == {"rate", "size"},
            "The slope, the intercept and the rate": moved == {"w", "b", "rate"},
            "All four of them": moved == set(series),
        },
        why=f"Run B takes the slope to {brief(w[-1])} and the intercept to {brief(b[-1])}. Those are the parameters, "
        f"which descent finds. The rate is still {exact(rate)} and the batch size still {size}: those are "
        "hyperparameters, which you choose.",
    )


def best_loss(random: RandomState) -> Question:
    feature, rate = pick(random, ("bmi", "bp", "s4", "s5", "s6")), between(random, 0.03, 0.1, 0.01)
    (run,) = runs(settings := set_up(LineSettings, feature=feature, rates=[rate], steps=300))
    first, last = run.losses[[0, -1]]
    above, arrived = last > TOLERANCE * first, run.verdict.kind == "converged"
    return Choice(
        settings=settings,
        text=f"A line is fitted to these patients, with a mean squared error of {brief(first)} at the start. "
        f"Where is the loss after {settings.steps} steps at a rate of {exact(rate)}?",
        options={
            "Near zero, as descent has found the best line": not above and arrived,
            "Near zero, though the line is not yet the best": not above and not arrived,
            "Far above zero, and no line does better": above and arrived,
            "Far above zero, but more steps would cure that": above and not arrived,
        },
        why=f"The loss stops at {brief(last)}, and the exact best line has {brief(settings.line.fit().problem.least_loss)} "
        "too. A loss of zero needs every point to lie on the line. What is left measures the scatter in the "
        "data, and no rate or number of steps can remove it.",
    )


def half(random: RandomState) -> Question:
    whole = set_up(LineSettings, **synthetic(random), rates=[between(random, 0.1, 0.3, 0.02)], steps=100)
    (before,), (after,) = runs(whole), runs(settings := whole.edited({"half": True}))
    w = after.params[-1, 0]
    return Numeric(
        settings=settings,
        text=f"With the mean squared error as its loss, descent on this data settles at a slope of w = "
        f"{brief(before.params[-1, 0], 4)}. Many courses halve that loss, with 1/2n in place of 1/n. "
        "At what slope does descent settle then?",
        label="w with the halved loss",
        answer=w,
        slips={
            "The ½ halves the loss and its gradient, but not the place where the gradient is zero.": w / 2,
            "The ½ can be made up for by doubling the rate. The slope has nothing to make up for.": 2 * w,
        },
        why=f"Halving every height leaves the lowest point where it was. The least loss goes from "
        f"{brief(before.losses[-1])} to {brief(after.losses[-1])}, and the same rate takes half the step, so it "
        f"arrives at step {after.verdict.arrived} instead of {before.verdict.arrived}. The line is the same.",
    )


def zigzag(random: RandomState) -> Question:
    frame = set_up(RateSettings, **synthetic(random), view="contours", steps=150)
    limit = frame.line.fit().problem.stability_limit
    rate = rounded(between(random, 0.92, 0.97, 0.01) * limit, 2)
    settings = frame.edited({"rates": [rate, rounded(limit, 3), rounded(1.02 * limit, 3)]})
    run = runs(settings)[0]
    opening = ", ".join(brief(w, 2) for w in run.params[:4, 0])
    return Choice(
        settings=settings,
        text=f"At a rate of {exact(rate)}, the slope of a line fitted to this data goes {opening}, jumping right over its best "
        f"value at every step. How do things stand after {settings.steps} steps?",
        options=_endings(run, "converged", "oscillating", "diverged", "slow"),
        why=f"Run A overshoots each time, but by less each time, and arrives at step {run.verdict.arrived}. What "
        f"matters is whether the swings grow. They hold steady at the stability limit of {brief(limit)}, as in "
        "run B, and grow only beyond it, as in run C.",
    )


def usual_rate(random: RandomState) -> Question:
    feature, steps = pick(random, LARGE_FEATURES), between(random, 400, 800, 50)
    settings = set_up(
        ScalingSettings, feature=feature, shared=True, rates=[0.01] * 3, steps=steps, view="contours"
    )
    raw, _, standard = settings.scalings.fits()
    x, run = raw.raw.x, runs(settings)[0]
    return Choice(
        settings=settings,
        text=f"Here x is {DIABETES_FEATURES[feature]} in its own units, from {brief(x.min())} to {brief(x.max())}. "
        f"You fit a line with the rate that many tutorials use, 0.01. How do things stand after {steps:.0f} steps?",
        options=_endings(run, "converged", "oscillating", "diverged", "slow"),
        why=f"No rate is small in itself. Large values of x make the loss steep, so in run A the stability limit is "
        f"{upper_bound(raw.problem.stability_limit)}, and 0.01 is {brief(0.01 / raw.problem.stability_limit, 2)} times "
        f"that. Standardised, in run C, the same data has a limit of {brief(standard.problem.stability_limit)}.",
    )


def flat_loss(random: RandomState) -> Question:
    steps = between(random, 100, 300, 50)
    frame = set_up(LineSettings, feature=pick(random, ("bmi", "bp", "s6")), standardise=False, steps=steps)
    problem = frame.line.fit().problem
    rate = rounded(between(random, 0.05, 0.15, 0.01) * problem.stability_limit, 2)
    (run,) = runs(settings := frame.edited({"rates.0": rate, "view": "contours"}))
    (first, middle, last), bowl = run.losses[[0, settings.steps // 2, -1]], problem.quadratic
    left = float(bowl.distance(run.params[-1]) / bowl.distance(run.params[0]))
    return Choice(
        settings=settings,
        text=f"As a line is fitted to this data, the loss drops from {brief(first)} to {brief(middle)} in {settings.steps // 2} "
        f"steps. In as many again it changes by just {brief(100 * (1 - last / middle), 1)}%, so its curve is flat. "
        "How much of the way from the start to the best (w, b) is still to go?",
        options={
            "Less than 1%": left < 0.01,
            "From 1% to 10%": 0.01 <= left < 0.1,
            "From 10% to 50%": 0.1 <= left < 0.5,
            "More than 50%": left >= 0.5,
        },
        ordered=True,
        why=f"{left:.1%} is left. The ball drops into a narrow valley, and then creeps along its nearly level floor. The intercept is "
        f"{brief(run.params[-1, 1], 2)} and should be {brief(problem.minimum[1])}; at this rate it needs "
        f"{counted(run.verdict.facts.steps_needed or 0, 'step')}. A flat loss shows slow progress, which is not the same as arrival.",
    )


def scaling(random: RandomState) -> Question:
    settings = set_up(ScalingSettings, **synthetic(random), steps=1000, view="contours")
    (raw, _, standard), data = runs(settings), settings.scalings.fits()[-1].data
    before, after = raw.params[-1], data.in_original_units(standard.params[-1])
    same_w, same_b = np.abs(after - before) <= 2 * TOLERANCE * np.abs(before).max()
    return Choice(
        settings=settings,
        text=f"Descent on this data settles on the line {equation(*before)}. You standardise x, descend again, and "
        "convert the new line back to the original units. What do you get?",
        options={
            "The same slope and the same intercept": same_w and same_b,
            "The same slope, but another intercept": same_w and not same_b,
            "Another slope, but the same intercept": same_b and not same_w,
            "Another slope and another intercept": not same_w and not same_b,
        },
        why=f"Run C ends at {equation(*standard.params[-1])} in standardised units, which is {equation(*after)} in the "
        f"original ones. Scaling changes the way there, and not the best line: run A arrives at step "
        f"{raw.verdict.arrived}, and run C at step {standard.verdict.arrived}.",
    )


def one_row(random: RandomState) -> Question:
    rate, steps = between(random, 0.04, 0.08, 0.01), between(random, 600, 900, 100)
    settings = set_up(BatchSettings, **synthetic(random), rates=[rate] * 3, steps=steps, axis="log")
    full, _, run = runs(settings)
    decayed = runs(settings.edited({"schedule": "inverse:0.1"}))[-1]
    steady, calmed = (
        brief(settings.line.fit().problem.excess(each.params[each.steps >= 0.8 * steps]).mean(), 2)
        for each in (run, decayed)
    )
    return Choice(
        settings=settings,
        text=f"Using every row for each update, descent at a rate of {exact(rate)} arrives at the best line by "
        f"update {full.verdict.arrived}. Now it uses one row at a time, at the same rate. How do things stand "
        f"after {steps:.0f} updates?",
        options=_endings(run, "converged", "noisy", "diverged", "slow"),
        why=f"Each row pulls the line towards itself, even at the minimum. So late in run C the loss is still about "
        f"{steady} above its least, and getting no lower. A decaying rate calms it: the 1/t schedule, with "
        f"a decay of 0.1, brings that down to {calmed}.",
    )


def _endings(run: Run, *kinds: str) -> dict[str, bool]:
    words = {
        "converged": "It has settled on the best line",
        "oscillating": "It swings just as widely as at first",
        "noisy": "It jitters around the best line",
        "diverged": "It has flown ever further away",
        "slow": "It is still slowly on its way there",
    }
    return {words[kind]: run.verdict.kind == kind for kind in kinds}
