"""Newton's method, BFGS and the line searches, against their textbooks."""

import numpy as np
import pytest
from pytest import approx

from gdcore import Formula, Function, InputError, LeastSquares, Logistic, check, descend, suggest, sweep, tune
from gdcore.optimizers import BFGS, OPTIMIZERS, Momentum, Newton, Plain
from gdcore.searches import Backtracking, Exact

ROSENBROCK = Formula("(1-x)^2 + 100(y-x^2)^2")
VALLEY = Formula("0.1x^2 + 2y^2")
WAVES = Formula("x cos(0.15 pi x)")


def test_newton_in_dive_into_deep_learning():
    convex, waves = (
        descend(each, [10], 1, 10, optimizer=Newton()) for each in (Formula("cosh(0.5x)"), WAVES)
    )
    assert (convex.params[-1, 0], convex.verdict.kind) == (approx(0, abs=1e-12), "converged")
    assert waves.params[-1, 0] == approx(26.8341, abs=5e-5)
    assert (waves.verdict.kind, waves.verdict.cause) == ("stuck", "not_a_minimum")
    assert "maximum" in waves.verdict.heading


@pytest.mark.parametrize("gamma", [0.1, 2, 10, 1000])
@pytest.mark.parametrize("rate", [1e-4, 1, 100])
def test_the_exact_search_follows_boyd_and_vandenberghe(gamma, rate):
    run = descend(Formula(f"(x^2 + {gamma}y^2)/2"), [gamma, 1], rate, 12, search=Exact())
    ratio, k = (gamma - 1) / (gamma + 1), np.arange(13)
    assert run.params == approx(np.column_stack([gamma * ratio**k, (-ratio) ** k]), rel=1e-7)


@pytest.mark.parametrize(
    ("optimizer", "steps", "fewest", "most"),
    [(Plain(), 15_000, 2500, 15_000), (BFGS(), 60, 25, 45), (Newton(), 60, 17, 25)],
)
def test_rosenbrock_takes_about_the_steps_in_nocedal_and_wright(optimizer, steps, fewest, most):
    run = descend(ROSENBROCK, [-1.2, 1], 1, steps, optimizer=optimizer, search=Backtracking())
    assert fewest <= (np.linalg.norm(ROSENBROCK.gradient(run.params), axis=1) < 1e-5).argmax() <= most


def test_backtracking_takes_the_steps_of_the_textbooks_loop_and_counts_its_trials():
    run = descend(ROSENBROCK, [-1.2, 1], 2, 30, search=Backtracking(0.3, 0.5), record=True, keep=[7])
    x, losses = np.array([-1.2, 1]), 0
    for _ in range(30):
        gradient, t, losses = ROSENBROCK.gradient(x), 2, losses + 2
        while ROSENBROCK.loss(x - t * gradient) > ROSENBROCK.loss(x) - 0.3 * t * gradient @ gradient:
            t, losses = t / 2, losses + 1
        x = x - t * gradient
    assert run.params[-1] == approx(x, rel=1e-12)
    assert (run.details["gradient_evaluations"][-1], run.details["loss_evaluations"][-1]) == (30, losses)
    assert run.verdict.facts.evaluations == (30, losses)


@pytest.mark.parametrize("search", [Backtracking(), Exact()])
def test_the_evaluations_counted_are_the_calls_made(search):
    calls = {"loss": 0, "gradient": 0}

    def counting(name):
        def call(point):
            calls[name] += 1
            return getattr(ROSENBROCK, name)(point)

        return call

    def run_for(steps):
        calls.update(loss=0, gradient=0)
        problem = Function(counting("loss"), 2, counting("gradient"))
        return descend(problem, [-1.2, 1], 1, steps, search=search, record=True, keep=[]).details, dict(calls)

    # The loop also works out the update that would come next, so a run makes the calls of one more step.
    (_, five), (_, ten), (six, _), (eleven, _) = map(run_for, (5, 10, 6, 11))
    for name in calls:
        assert ten[name] - five[name] == eleven[f"{name}_evaluations"][-1] - six[f"{name}_evaluations"][-1]


def test_bfgs_follows_its_formula_and_with_exact_steps_solves_a_quadratic_in_two():
    run, inverse = (
        descend(ROSENBROCK, [-1.2, 1], 1, 8, optimizer=BFGS(), search=Exact(), record=True),
        np.eye(2),
    )
    for s, y in zip(
        np.diff(run.params, axis=0), np.diff(ROSENBROCK.gradient(run.params), axis=0), strict=True
    ):
        left = np.eye(2) - np.outer(s, y) / (s @ y)
        inverse = left @ inverse @ left.T + np.outer(s, s) / (s @ y)
    assert run.details["inverse"][-1] == approx(inverse)
    assert descend(VALLEY, [-5, -2], 1, 400, optimizer=BFGS(), search=Exact()).verdict.arrived == 2


@pytest.mark.parametrize("search", [Backtracking(), Exact()])
def test_an_uphill_direction_is_taken_at_the_rate_and_the_verdict_says_so(search):
    run = descend(Formula("cos(x)"), [0.5], 0.5, 3, optimizer=Newton(), search=search, record=True)
    assert run.params[1, 0] == approx(0.5 - 0.5 * np.tan(0.5))
    assert (run.details["uphill"].all(), run.details["trials"].any()) == (True, False)
    assert (run.verdict.cause, run.verdict.facts.uphill_steps) == ("wrong_way", 3)
    assert "uphill" in run.verdict.explanation


@pytest.mark.parametrize("search", [Backtracking(), Exact()])
@pytest.mark.parametrize("kind", OPTIMIZERS.values())
def test_with_any_optimizer_a_search_never_climbs_downhill_and_a_sweep_is_its_runs_alone(kind, search):
    options = {"optimizer": kind(), "search": search, "record": True}
    for run in sweep(ROSENBROCK, [-1.2, 1], [0.001, 0.3], 12, **options):
        assert (np.diff(run.losses)[run.details["uphill"][:-1] == 0] <= 1e-12 * run.losses.max()).all()
        assert run.params == approx(descend(ROSENBROCK, [-1.2, 1], run.rate, 12, **options).params)


def test_newton_finds_the_fit_of_any_kind_of_problem():
    x = np.random.default_rng(0).normal(size=(40, 2)) * [1, 1000] + [2000, 0]
    y = x @ [3, 0.01] + np.sin(x[:, 1])
    exact = np.linalg.lstsq(np.c_[x, np.ones(40)], y)[0]
    assert descend(LeastSquares(x, y), [0, 0, 0], 1, 3, optimizer=Newton()).params[-1] == approx(
        exact, rel=1e-5
    )
    classes = Logistic(x, np.sin(x[:, 1]) > 0)
    assert classes.gradient(descend(classes, [0, 0, 0], 1, 12, optimizer=Newton()).params[-1]) == approx(
        0, abs=1e-7
    )
    by_differences = Function(lambda p: (1 - p[0]) ** 2 + 100 * (p[1] - p[0] ** 2) ** 2, 2)
    assert descend(by_differences, [-1.2, 1], 1, 10, optimizer=Newton()).params[-1] == approx(
        [1, 1], abs=1e-6
    )


def test_on_one_row_at_a_time_newton_fits_that_row():
    run = descend(
        LeastSquares([1, 2, 4], [3, 1, 7]), [0, 0], 1, 3, optimizer=Newton(), batch_size=1, shuffle=False
    )
    assert run.params[1:, 0] * [1, 2, 4] + run.params[1:, 1] == approx([3, 1, 7])


@pytest.mark.parametrize(
    ("text", "start", "rate", "options", "kind", "cause"),
    [
        ("x^2 - y^2", [1, 1], 1, {}, "stuck", "not_a_minimum"),
        ("x^2 - y^2", [1, 0.1], 0.1, {}, "slow", "wrong_way"),
        ("1 - exp(-x^2)", [2.2], 1, {}, "slow", "wrong_way"),
        ("x^3 + x", [0], 1, {}, "undefined", "singular_hessian"),
        ("(x + y)^2", [1.5, 1], 1, {}, "converged", "converged"),
        ("sqrt(1 + x^2)", [1.5], 1, {}, "diverged", "blows_up"),
        ("x^4/4 - x^2 + 2x", [0], 1, {}, "oscillating", "bounces"),
        ("100x^2", [1], 2.1, {}, "diverged", "past_the_limit"),
        ("100x^2 + y^2", [1, 1], 0.05, {}, "slow", "too_small"),
        ("|x| + 2|y|", [1.3, 2.2], 1, {"optimizer": Plain(), "search": Exact()}, "stuck", "search_stalled"),
        ("x^2 + 1000y^2", [1000, 1], 1, {"optimizer": Plain(), "search": Exact()}, "slow", "narrow_valley"),
        (
            "x^2 + 1000y^2",
            [1000, 1],
            1,
            {"optimizer": Plain(), "search": Backtracking()},
            "slow",
            "narrow_valley",
        ),
        ("x^2", [1], 0.001, {"optimizer": Plain(), "search": Backtracking()}, "slow", "too_small"),
        (
            "x^2 + 9y^2",
            [5, 2],
            9,
            {"optimizer": Momentum(), "search": Backtracking()},
            "diverged",
            "blows_up",
        ),
    ],
)
def test_each_ending_has_its_cause_whatever_steps_are_kept(text, start, rate, options, kind, cause):
    for keep in (None, []):
        verdict = descend(
            Formula(text), start, rate, 20, keep=keep, **{"optimizer": Newton()} | options
        ).verdict
        assert (verdict.kind, verdict.cause) == (kind, cause)


def test_newtons_rate_is_one_on_any_scale():
    for steepness in ("0.001", "1000"):
        bowl = Formula(f"{steepness}(x^2 + 20y^2)")
        small, good, large = suggest(bowl, [3, 1], 50, optimizer=Newton())
        assert (tune(bowl, [3, 1], Newton(), 50), small < good < 2 < large) == (1, True)


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (lambda: Backtracking(alpha=1), "alpha must be"),
        (lambda: Backtracking(beta=1), "beta must be"),
        (lambda: descend(VALLEY, [1, 1], 1, 5, search=Exact), "one from gdcore.searches"),
        (lambda: descend(Function(np.sum, 3000), np.ones(3000), 1, 5, optimizer=BFGS()), "matrices"),
        (lambda: suggest(VALLEY, [1, 1], 5, search=Exact()), "chooses its own steps"),
        (lambda: check(VALLEY, [[1, 1], [0, 0]], 1, optimizer=Newton()), "cannot replay"),
        (lambda: check(VALLEY, [[1, 1], [0, 0]], 1, search=Exact()), "cannot replay"),
    ],
)
def test_what_cannot_be_done_is_refused(request_, words):
    with pytest.raises(InputError, match=words):
        request_()


def test_a_search_that_runs_a_separable_loss_down_to_nothing_has_not_stalled():
    run = descend(Logistic([-2, -1, 1, 2], [0, 0, 1, 1]), [0, 0], 1, 100, optimizer=Newton(), search=Exact())
    assert (run.losses[-1] < 1e-100, run.verdict.cause) == (True, "separable")
