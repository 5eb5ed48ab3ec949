"""Advice that has been tried. Every remedy is run again here, and measured without the engine's help."""

import re

import numpy as np
import pytest

from gdcore import Formula, LeastSquares, Logistic, descend, suggest, tune
from gdcore.data import datasets
from gdcore.data.landscapes import CURVES, SURFACES, bowl
from gdcore.network import cases
from gdcore.optimizers import OPTIMIZERS, Adam, Momentum, Nesterov, Optimizer, Plain
from gdcore.recording import Paths
from gdcore.schedules import Constant, Cosine, Exponential, InverseTime, Step
from gdcore.sweeps import Sweep
from gdcore.verdicts.judge import Judge
from gdcore.verdicts.verdict import Verdict

VALLEY = Formula("0.1x^2 + 2y^2")
NEWTONS_TROUBLES = {"wrong_way", "not_a_minimum", "singular_hessian"}


def any_run(seed):
    random = np.random.RandomState(seed)

    def pick(*options):
        return options[random.randint(len(options))]

    optimizer = pick(
        Plain(), Plain(), Momentum(0.5), Momentum(0.99), *(kind() for kind in OPTIMIZERS.values())
    )
    schedule = pick(*[Constant()] * 4, Step(30), Exponential(0.97), InverseTime(), Cosine(5))
    arguments = {"optimizer": optimizer, "schedule": schedule, "steps": pick(20, 50, 100, 300)}
    if random.rand() < 0.4:
        problem, ranges, _, usual = pick(*CURVES.values(), *SURFACES.values(), bowl(1000))
        arguments |= {"start": random.uniform(*np.transpose(ranges))}
    else:
        scaling = pick("raw", "standardised", "standardised")
        line = (
            pick(datasets.diabetes("bmi"), datasets.synthetic(100, 3, 0, seed))
            .scaled(scaling)
            .least_squares()
        )
        classes = datasets.blobs(100, 0.6, pick(1, 2), seed).scaled(scaling).logistic(pick(0, 0.01))
        problem, usual = pick((line, line.stability_limit / 3), (classes, classes.safe_rate))
        arguments |= {"start": np.zeros(problem.size), "batch_size": pick(None, None, 1, 8, 32), "seed": seed}
    rate = (0.3 if optimizer.is_adaptive else usual) * 10 ** random.uniform(-2.5, 1.2)
    return arguments | {"problem": problem, "rate": float(f"{rate:.2g}")}


def test_every_remedy_holds_and_nearly_every_failing_run_has_one(known_minima):
    def excess(run):
        problem = run.problem
        least = problem.least_loss if problem.rows else problem.loss(known_minima(problem)).min()
        return np.inf if run.cut_short else run.losses[-10:].mean() - least

    failing = helped = 0
    for seed in range(400):
        arguments = any_run(seed)
        run = descend(**arguments)
        verdict, remedy = run.verdict, run.verdict.remedy
        if verdict.kind == "converged" and verdict.cause != "local_minimum":
            assert remedy is None
            continue
        failing += 1
        if remedy is None:
            assert "tried" in verdict.message
            continue
        helped += 1
        better = descend(**arguments | remedy.changes)
        if promised := re.search(r"converges at step ([\d,]+)", remedy.text):
            assert better.verdict.arrived == int(promised[1].replace(",", "")), seed
        else:
            assert excess(better) <= excess(run) / 2, seed
        if "problem" not in remedy.changes:
            assert better.rate >= run.rate or verdict.heading != "Too small", seed
            assert better.rate <= run.rate or not verdict.heading.startswith(("Too large", "Noisy")), seed
        if remedy.change == "start":
            assert verdict.cause in {"local_minimum", "flat_ground", "unbounded", *NEWTONS_TROUBLES}, seed
    assert failing > 300
    assert helped >= 0.9 * failing


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rate": 0.05, "batch_size": 16, "schedule": Step()}, "noise"),
        ({"rate": 0.05, "batch_size": 1, "schedule": InverseTime(), "seed": 7}, "noise"),
        ({"rate": 0.05, "batch_size": 1, "schedule": Cosine()}, "noise"),
        ({"rate": 0.5, "batch_size": 1}, "blows_up"),
    ],
)
def test_batch_noise_is_never_answered_with_a_larger_rate(bmi, options, cause):
    verdict = descend(bmi, [0, 0], steps=200, **options).verdict
    assert verdict.cause == cause
    assert verdict.remedy.changes.get("rate", 0) < options["rate"]


@pytest.mark.parametrize("seed", range(10))
def test_a_decaying_rate_that_ends_in_noise_is_seldom_blamed_wrongly(bmi, seed):
    arguments = {"problem": bmi, "start": [0, 0], "rate": 0.05, "steps": 200, "batch_size": 1, "seed": seed}
    assert descend(**arguments, schedule=InverseTime()).verdict.cause == "noise"


def test_momentum_that_creeps_is_told_to_take_a_larger_rate():
    verdict = descend(bowl(1000).problem, [-4, 3], 0.00022, 150, optimizer=Momentum()).verdict
    assert (verdict.cause, verdict.remedy.text) == ("too_small", "At rate 0.0015 it converges at step 134.")


@pytest.mark.parametrize(
    ("rate", "cause"), [(0.5, "too_small"), (0.8, "too_small"), (1, "too_small"), (10, "cannot_settle")]
)
def test_on_the_cliff_every_rate_is_sent_to_one_that_converges(rate, cause):
    verdict = descend(CURVES["cliff"].problem, [6], rate, 20).verdict
    assert (verdict.cause, verdict.remedy.changes) == (cause, {"rate": 2})


def test_a_run_that_still_moves_is_not_called_stuck():
    run = descend(Formula("x^3"), [4], 0.03, 20)
    assert abs(run.params[-1] - run.params[-2]) > 0.01
    assert run.verdict.kind == "no_minimum"


class ByHand(Optimizer):
    def update(self, gradient, state, params):
        return gradient, state


@pytest.mark.parametrize(
    "problem", [VALLEY, Formula("0.1x^2 + 2y^2 + cos(x)/50")], ids=["quadratic", "other"]
)
@pytest.mark.parametrize("rate", [0.01, 0.45, 0.499, 0.51, 1.5])
@pytest.mark.parametrize(
    "options",
    [{"optimizer": each} for each in (Momentum(0), Nesterov(0), ByHand())]
    + [{"clip": 1e200}, {"schedule": Step(500)}],
    ids=str,
)
def test_equal_paths_get_equal_verdicts(problem, rate, options):
    plain, other = (descend(problem, [-5, -2], rate, 20, **each) for each in ({}, options))
    assert plain.params.tolist() == other.params.tolist()
    assert plain.verdict == other.verdict


@pytest.mark.parametrize("factor", [1, 3])
def test_an_optimizer_of_one_s_own_that_blows_up_has_diverged(factor):
    class Scaled(Optimizer):
        def update(self, gradient, state, params):
            return factor * gradient, state

    verdict = descend(VALLEY, [-5, -2], 1.5 / factor, 20, optimizer=Scaled()).verdict
    assert verdict.kind == "diverged"
    assert verdict.remedy.changes["rate"] < 0.5 / factor


def test_a_path_from_another_loop_is_judged_without_running_the_optimizer():
    class Unusable(Momentum):
        def update(self, gradient, state, params):
            raise AssertionError("the optimizer was run")

    problem, params, velocity, path = Formula("x^4 + x^2"), np.array([1.0]), 0, []
    for _ in range(101):
        path.append(params)
        velocity = 0.5 * velocity + 4 * params**3 + 2 * params
        params = params - 0.05 * velocity
    paths = Paths(
        Sweep.checked(problem, [1], [0.05], 100, optimizer=Unusable(0.5)),
        np.arange(101),
        np.array(path)[:, None],
    )
    assert Verdict(Judge(paths), 0).arrived == np.flatnonzero(np.abs(path) > 1e-3)[-1] + 1


@pytest.mark.parametrize(("rate", "kind"), [(1e-6, "slow"), (1e-4, "slow"), (0.01, "diverged")])
def test_raw_data_that_no_rate_can_fit_in_time_is_standardised(rate, kind):
    x, y = np.array([30, 45, 50, 60, 65]), [33, 60, 58, 75, 80]
    verdict = descend(LeastSquares(x, y), [0.5, 3], rate, 1000).verdict
    assert (verdict.kind, verdict.remedy.change) == (kind, "standardise")
    better = descend(**{"rate": rate, "steps": 1000} | verdict.remedy.changes)
    standard = (x - x.mean()) / x.std()
    assert np.polyval(better.params[0], standard) == pytest.approx(0.5 * x + 3)
    assert better.params[-1] == pytest.approx(np.polyfit(standard, y, 1), rel=1e-3)


def test_standardised_powers_are_called_correlated():
    powers = np.arange(21.0)[:, None] ** np.arange(1, 6)
    standard = (powers - powers.mean(axis=0)) / powers.std(axis=0)
    problem = LeastSquares(standard, 1 + powers.sum(axis=1), names=["x", "x²", "x³", "x⁴", "x⁵"])
    verdict = descend(problem, np.zeros(6), 0.2, 1000).verdict
    assert verdict.cause == "correlated"
    assert "x⁴ and x⁵" in verdict.message
    assert "tandardise" not in verdict.message


@pytest.mark.parametrize(
    ("text", "cause"), [("abs(x)^1.5", "bounces"), ("abs(x)^1.2", "bounces"), ("abs(x)", "corner")]
)
def test_only_a_corner_is_called_one(text, cause):
    assert descend(Formula(text), [1.03], 0.1, 100).verdict.cause == cause


def test_weights_that_shrink_are_not_said_to_grow():
    run = descend(
        datasets.iris(["petal_width"], "setosa").scaled("standardised").logistic(), [-30, 0], 4, 150
    )
    assert abs(run.params[-1, 0]) < 30
    assert run.verdict.kind == "no_minimum"
    assert "grow" not in run.verdict.message


def test_a_bound_is_rounded_towards_the_safe_side():
    problem = datasets.diabetes().least_squares()  # its limit is 0.0013964
    for rate in (1e-5, 0.01):
        (bound,) = re.findall(
            r"(?:below|limit,) (0\.\d+)", descend(problem, [0, 0], rate, 100).verdict.message
        )
        assert bound == "0.00139"


def test_tuning_prefers_the_lowest_minimum():
    problem, start = Formula("x^2/4 + y^2 + 2sin(2x)cos(y)"), [-3.2, 2.1]
    rate = tune(problem, start, Adam(), 150)
    assert descend(problem, start, rate, 150, optimizer=Adam()).losses[-1] == pytest.approx(-1.855, abs=1e-3)


@pytest.mark.parametrize("steps", [50, 150, 600])
def test_tuning_gives_a_rate_that_can_settle(steps):
    plateau = SURFACES["plateau"]  # its curvatures at the minimum are 1 and 2, so the limit is 1
    assert tune(plateau.problem, plateau.start, Plain(), steps) < 1


@pytest.mark.parametrize("start", [[1, 1], [-2, 1], [-3.2, 2.4]])
def test_a_suggestion_never_throws_the_ball_out_of_a_well(start):
    well = Formula("-exp(-x^2-y^2)")
    run = descend(well, start, suggest(well, start, 150).good, 150)
    assert run.rate < 1
    assert run.verdict.kind == ("converged" if np.hypot(*start) < 3 else "stuck")


def test_more_steps_are_the_last_resort():
    verdict = descend(VALLEY, [-5, -2], 0.45, 20).verdict
    assert verdict.remedy.change == "momentum"
    assert verdict.advice(allowed={"rate", "steps"}).remedy.change == "steps"
    assert verdict.advice(allowed={"rate", "steps"}, most={"steps": 20}).remedy is None


def test_a_search_that_runs_out_of_budget_says_so():
    verdict = descend(Logistic([1, 2, 3, 4], [0, 1, 0, 1]), [0, 0], 1e-4, 100).verdict
    assert verdict.advice(effort=1000) == (
        None,
        "No remedy was found, but this run is too long for every change to be tried.",
    )


@pytest.mark.parametrize(
    ("case", "change"), [("vanishing", "batch_norm"), ("healthy", None), ("exploding", "weights")]
)
def test_only_a_network_that_fails_gets_a_remedy(case, change):
    run = cases.train(datasets.moons(), cases.CASES[case], keep=[])
    remedy = run.verdict.remedy
    assert (remedy and remedy.change) == change
    if remedy:
        arguments = {
            "problem": run.problem,
            "start": run.params[0],
            "optimizer": cases.OPTIMIZER,
        } | remedy.changes
        assert descend(rate=cases.RATE, steps=cases.STEPS, **arguments).losses[-1] < run.losses[-1] / 2
