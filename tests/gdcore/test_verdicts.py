"""Verdicts where there is no closed form."""

import pickle
import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from gdcore import Formula, LeastSquares, Problem, descend, recording, schedules, sweep
from gdcore.data.landscapes import CURVES, SURFACES
from gdcore.optimizers import OPTIMIZERS, Adam, AdamW, Momentum, Nesterov, RMSprop

VALLEY = Formula("0.1x^2 + 2y^2")
DOUBLE_WELL = "x^4/4 - x^2/2"  # curvature 2 at both minima, so its cycles begin at rate 1


@pytest.mark.parametrize(
    ("text", "start", "rate", "steps", "kind", "words"),
    [
        ("|x|", [1], 0.25, 50, "converged", "at step 4."),
        ("|x|", [1.05], 0.1, 50, "oscillating", "cycle of 2 steps, by up to 0.1. The minimum is a sharp"),
        ("|x|", [10.05], 0.1, 30, "slow", "covered 30% of the distance"),
        ("|x| + |y|", [1.03, 2.01], 0.1, 100, "oscillating", "sharp corner"),
        ("|x|", [1], 1e200, 1, "slow", "grows from 1 to 1e200"),
        ("x^4", [1], 0.1, 500, "slow", "covered 95% of"),  # about 1 / sqrt(1 + 8 rate steps)
        ("x^4 + 1000", [1], 0.2499, 20, "converged", "at step 1."),
        ("x^4 - 4x^3 + 6x^2 - 4x + 1", [2], 0.25, 5, "converged", "at step 1."),
        ("x^4", [1], 0.5, 20, "oscillating", "cycle of 2 steps, by up to 2."),
        ("x^4", [10], 1, 1, "diverged", "from 10,000 to 2.53e14"),
        ("x^4", [10], 1, 100, "diverged", "overflowed after step 3"),
        ("x^4", [10], 1e100, 5, "diverged", "overflowed after step 0"),
        ("x^2 + cos(x)/100", [5], 1.01, 10, "diverged", "rises from 25 to 38.1"),
        ("sqrt(1 + x^2)", [0.001], 2.01, 100, "oscillating", "a rate below 2"),
        ("sqrt(1 + x^2)", [1], 3, 1, "oscillating", "by up to 2.12"),
        (DOUBLE_WELL, [0.5], 0.99, 30, "slow", "zigzags"),
        (DOUBLE_WELL, [0.5], 1.1, 200, "oscillating", "cycle of 2 steps"),
        (DOUBLE_WELL, [0.5], 1.25, 200, "oscillating", "cycle of 4 steps"),
        (DOUBLE_WELL, [0.5], 1.8, 200, "oscillating", "without settling"),
        ("x^3", [1], 0.1, 5, "no_minimum", "from 1 to 0.0"),
        ("x^3", [1], 0.1, 500, "stuck", "plateau"),
        ("x^3", [0], 0.1, 5, "stuck", "plateau"),
        ("x^3", [-1], 0.1, 500, "no_minimum", "overflowed"),
        ("x^3 - 3x", [2], 0.1, 100, "converged", "Local minimum"),
        ("x^2 - y^2", [1, 0], 0.1, 100, "stuck", "saddle"),
        ("x^2 - y^2", [1, 1e-9], 0.1, 50, "stuck", "saddle"),
        ("x^2 - y^2", [1, 0], 0.1, 10, "slow", "Near a saddle"),
        ("x^2 - y^2", [1, 0.1], 0.1, 50, "no_minimum", "no minimum ahead"),
        ("xy", [1, 1], 0.1, 100, "stuck", "saddle"),
        ("cos x", [0], 0.1, 50, "stuck", "maximum"),
        ("cos x", [1e-9], 0.1, 30, "stuck", "maximum"),
        ("cos x", [np.pi], 0.1, 30, "converged", "It starts at a minimum"),
        ("1 - exp(-x^2)", [4], 0.1, 100, "stuck", "plateau"),
        ("1 - exp(-x^2)", [40], 0.1, 100, "stuck", "gradient is only 0,"),
        ("-exp(x/2)", [2], 30, 1, "no_minimum", "no minimum ahead"),
        ("x", [1], 0.1, 1, "no_minimum", "from 1 to 0.9"),
        ("x^2 + y", [1, 1], 0.1, 100, "no_minimum", "no minimum ahead"),
        ("exp(x)", [0], 0.1, 100, "no_minimum", "no minimum ahead"),
        ("1/x", [1], 0.1, 100, "no_minimum", "no minimum ahead"),
        ("1/(1 + e^-x)", [0], 1, 100, "no_minimum", "no minimum ahead"),
        ("relu(x)^2", [1], 0.1, 100, "converged", "at step 31."),  # 0.8**31 < 0.001 < 0.8**30
        ("(x^2 + y^2 - 1)^2", [1, 1], 0.05, 100, "converged", "Good"),
        ("x - ln(x)", [5], 8, 100, "undefined", "Step 1 lands at -1.4, outside the domain"),
        ("ln(x)", [1], 0.01, 10, "slow", "the gradient is still 1.1"),
        ("sqrt(x)", [0], 0.1, 10, "undefined", "no gradient at 0"),
    ],
)
def test_each_ending_is_named_whatever_steps_are_kept(text, start, rate, steps, kind, words):
    whole, thin = (descend(Formula(text), start, rate, steps, keep=keep).verdict for keep in (None, []))
    assert whole.kind == kind
    assert words in whole.message
    assert thin == whole


@pytest.mark.parametrize("landscape", [*CURVES.values(), *SURFACES.values()], ids=lambda it: it.problem.text)
@pytest.mark.parametrize("key", ["plain", "momentum", "rmsprop", "adam"])
def test_verdicts_agree_with_the_known_minima(landscape, key, known_minima):
    minima = known_minima(landscape.problem)
    random = np.random.default_rng(0)
    starts = random.uniform(*np.transpose(landscape.ranges), (30, len(landscape.start)))
    rates = (landscape.rate if key in {"plain", "momentum"} else 0.1) * 10 ** random.uniform(-2, 1.5, 30)
    for run in sweep(landscape.problem, starts, rates, 150, optimizer=OPTIMIZERS[key]()):
        verdict = run.verdict
        assert len(verdict.reason) <= 105
        assert len(verdict.heading.split()) <= 4
        assert not re.search(r"\b(nan|inf)\b|e308|undefined", verdict.reason)
        assert verdict.kind not in {"noisy", "undefined"}
        assert verdict.kind != "no_minimum" or landscape is SURFACES["beale"]
        gaps = np.abs(run.params[:, None] - minima)
        nearest = np.hypot.reduce(gaps[-1], axis=-1).argmin()
        shares = np.hypot.reduce(gaps[:, nearest], axis=-1) / np.hypot.reduce(gaps[0, nearest])
        if verdict.kind == "converged" and shares[-1] < 0.1:  # otherwise in a minimum that is out of view
            assert shares[verdict.arrived :].max() < 1.05e-3
            assert shares[verdict.arrived - 1] > 0.95e-3
            lowest, own = landscape.problem.loss(minima)[[0, nearest]]
            assert (verdict.heading == "Local minimum") == (own > lowest + 1e-6)
        elif len(shares) > 50:
            assert shares[-50:].max() > 0.95e-3


def random_quadratic(seed):
    """A tilted bowl, its steepest curvature, its minimum and a start."""
    random = np.random.default_rng(seed)
    steep, angle = 10 ** random.uniform(-2, 2), random.uniform(0, np.pi)
    flat, (a, b), c, s = (
        steep / 10 ** random.uniform(0, 2),
        random.normal(size=2),
        np.cos(angle),
        np.sin(angle),
    )
    along = [f"({u}(x - ({a})) + ({v})(y - ({b})))^2" for u, v in ((c, s), (-s, c))]
    return f"{steep / 2}{along[0]} + {flat / 2}{along[1]}", steep, np.array([a, b]), 5 * random.normal(size=2)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("known", [True, False], ids=["as a bowl", "as any formula"])
def test_momentum_on_a_random_quadratic_ends_as_theory_says(seed, known):
    text, steep, minimum, start = random_quadratic(seed)
    problem = Formula(text)
    if not known:
        problem.quadratic = None
    beta = [0, 0.5, 0.9, 0.97][seed % 4]
    for optimizer, edge in (
        (Momentum(beta), 2 + 2 * beta),
        (Nesterov(beta), 2 * (1 + beta) / (1 + 2 * beta)),
    ):
        shares = np.array([0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 1.01, 1.2, 5])
        long = sweep(problem, start, shares * edge / steep, 3000, optimizer=optimizer)
        for steps in (3, 40, 200):
            runs = sweep(problem, start, shares * edge / steep, steps, optimizer=optimizer)
            for share, run, whole in zip(shares, runs, long, strict=True):
                distances = np.hypot(*(whole.params - minimum).T)
                arrival = np.flatnonzero(distances > 1e-3 * distances[0])[-1] + 1
                expected = "diverged" if share > 1 else "converged" if arrival <= steps else "slow"
                if run.verdict.cause == "just_reached":  # from the path alone, it is too soon to say
                    assert distances[steps] <= 1e-3 * distances[0]
                    assert steps < arrival + 40
                elif (
                    share > 1 and not known and run.losses[-1] < 1e3 * run.losses[0]
                ):  # nor can it show this yet
                    assert run.verdict.kind != "converged"
                else:
                    assert run.verdict.kind == expected
                    assert run.verdict.arrived == (arrival if expected == "converged" else None)
                if needs := re.search(r"needs (\d+) more", run.verdict.reason):
                    assert steps + int(needs[1]) == arrival


@pytest.mark.parametrize("seed", range(6))
def test_rmsprop_ends_in_a_limit_cycle_on_a_random_quadratic(seed):
    text, _, minimum, start = random_quadratic(seed)
    for run in sweep(Formula(text), start, [0.1, 1, 100], 1500, optimizer=RMSprop(beta=0.9)):
        # Only landing on the minimum to the last bit, where the gradient is 0, escapes the cycle.
        landed = np.abs(run.params[-500:] - minimum).max() < 1e-15
        assert run.verdict.kind == ("converged" if landed else "oscillating")


@pytest.mark.parametrize("seed", range(6))
def test_batch_noise_is_told_from_a_crawl_and_from_a_blow_up(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=200)
    problem = LeastSquares(x, 3 * x + 5 + 3 * random.normal(size=200))
    runs = sweep(problem, [0, 0], [1e-4, 0.05, 0.15, 1.5], 400, batch_size=1 + seed, seed=seed)
    assert [run.verdict.kind for run in runs] == ["slow", "noisy", "noisy", "diverged"]


def test_each_optimizer_is_held_to_its_own_limit():
    below, at, above = sweep(VALLEY, [-5, -2], [0.6, 0.75, 0.76], 200, optimizer=Momentum(0.5))
    assert [run.verdict.kind for run in (below, at, above)] == ["converged", "oscillating", "diverged"]
    assert "limit, 0.75" in above.verdict.reason
    assert "limit" not in descend(VALLEY, [-5, -2], 5, 30, optimizer=Adam()).verdict.message


def test_passing_through_the_minimum_is_not_arriving():
    run = descend(Formula("x^2"), [10], 0.5, 1, optimizer=Momentum())
    assert run.params[-1] == 0
    assert (run.verdict.kind, run.verdict.cause) == ("slow", "just_reached")


@pytest.mark.parametrize(
    ("rate", "options", "kind", "heading"),
    [
        (0.4, {"optimizer": Momentum(0.99)}, "slow", "Still swinging"),
        (0.1, {"schedule": schedules.Exponential(0.9)}, "slow", "Rate ran out"),
        (0.55, {"schedule": schedules.Step(every=20, factor=0.8)}, "converged", "Good"),
        (2, {"clip": 1}, "oscillating", "Too large: bounces"),
        (250, {"optimizer": AdamW()}, "diverged", "Too large"),
    ],
)
def test_the_method_is_taken_into_account(rate, options, kind, heading):
    verdict = descend(VALLEY, [-5, -2], rate, 200, **options).verdict
    assert (verdict.kind, verdict.heading) == (kind, heading)


def test_weight_decay_is_named_when_it_holds_a_run_back():
    run = descend(Formula("(x - 30)^2"), [0], 0.5, 8000, optimizer=AdamW(weight_decay=0.1))
    assert run.params[-1] == pytest.approx(10, abs=0.02)  # where 0.1 x balances a step of length 1
    assert run.verdict.heading == "Held back"


def test_a_verdict_does_not_depend_on_the_rest_of_the_sweep(monkeypatch):
    problem, rates = Formula(DOUBLE_WELL), [0.001, 0.1, 0.9, 1.25, 1.8, 9]
    options = {"optimizer": Momentum(0.2)}
    alone = [descend(problem, [0.5], rate, 50, **options).verdict for rate in rates]
    monkeypatch.setattr(recording, "GROUP", 2000)
    together = pickle.loads(pickle.dumps(sweep(problem, [0.5], rates, 50, **options)))
    assert [run.verdict for run in together] == alone


class LogLoss(Problem):
    """Stands for any problem with data and no closed form."""

    def __init__(self, x, y):
        self.signed = np.c_[x, np.ones(len(y))] * (2 * np.asarray(y) - 1)[:, None]
        self.rows, self.size = self.signed.shape

    def loss(self, params):
        return np.logaddexp(0, -np.asarray(params) @ self.signed.T).mean(axis=-1)

    def gradient(self, params):
        return -np.exp(-np.logaddexp(0, np.asarray(params) @ self.signed.T)) @ self.signed / self.rows


def test_separable_classes_have_no_minimum():
    run = descend(LogLoss([-2, -1, 1, 2], [0, 0, 1, 1]), [0, 0], 1, 1000)
    assert run.params[[100, 1000], 0] == pytest.approx([4.018, 6.231], abs=5e-4)
    assert run.verdict.kind == "no_minimum"


def test_a_minimum_is_found_among_many_parameters():
    random = np.random.default_rng(0)
    x = random.normal(size=(100, 5))
    y = (x[:, 0] + 2 * random.normal(size=100) > 0).astype(int)
    model = LogisticRegression(C=1e12, tol=1e-12).fit(x, y)
    run = descend(LogLoss(x, y), np.zeros(6), 1, 300)
    distances = np.linalg.norm(run.params - [*model.coef_[0], *model.intercept_], axis=1)
    assert run.verdict.arrived == np.argmax(distances < 1e-3 * distances[0])


def test_a_problem_too_large_to_survey_is_judged_by_its_path():
    random = np.random.default_rng(0)
    problem = LogLoss(random.normal(size=(600, 150)), random.integers(0, 2, 600))
    runs = sweep(problem, np.zeros(151), [0.01, 100], 20)
    assert [run.verdict.kind for run in runs] == ["slow", "oscillating"]
