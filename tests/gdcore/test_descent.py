import subprocess
import sys

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from gdcore import InputError, LeastSquares, descend, suggest, sweep, tune
from gdcore.analysis.rates import slider_rates
from gdcore.data import datasets
from gdcore.optimizers import Plain
from gdcore.recording import thinned


@st.composite
def line_fits(draw):
    """A problem, a start, and the Hessian worked out from the rows."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    spread, offset = 10 ** draw(st.floats(-2, 3)), draw(st.floats(-5, 5))
    x = spread * (offset + random.normal(size=draw(st.integers(2, 60))))
    y = random.normal() * x + 10 * random.normal(size=len(x))
    design = np.c_[x, np.ones(len(x))]
    return LeastSquares(x, y), 10 * random.normal(size=2), 2 * design.T @ design / len(x)


@given(line_fits(), st.floats(1e-6, 0.999))
def test_below_the_limit_the_loss_never_rises(fit, share):
    problem, start, hessian = fit
    run = descend(problem, start, share * 2 / np.linalg.eigvalsh(hessian)[-1], 200)
    assert np.diff(run.losses).max() <= 1e-12 * run.losses[0]
    assert run.verdict.kind in {"converged", "slow"}


@given(line_fits(), st.floats(1.01, 100))
def test_above_the_limit_any_error_along_the_steepest_direction_diverges(fit, share):
    problem, start, hessian = fit
    curvatures, directions = np.linalg.eigh(hessian)
    assume(abs((start - problem.minimum) @ directions[:, -1]) > 1e-6)
    short, long = (descend(problem, start, share * 2 / curvatures[-1], steps) for steps in (3, 3000))
    assert short.verdict.kind == long.verdict.kind == "diverged"
    assert long.losses[-1] > 1e6 * long.losses[0]
    assert np.isfinite(long.params).all()
    assert np.isfinite(long.losses).all()


@given(line_fits(), st.lists(st.floats(1e-3, 3), min_size=1, max_size=6))
def test_a_sweep_equals_its_single_runs(fit, shares):
    problem, start, _ = fit
    for run in sweep(problem, start, np.array(shares) * problem.stability_limit, 60):
        single = descend(problem, start, run.rate, 60)
        np.testing.assert_allclose(run.params, single.params, rtol=1e-9, atol=1e-9 * np.abs(run.params).max())
        assert run.verdict.kind == single.verdict.kind


@given(line_fits(), st.floats(0.01, 0.99))
def test_the_closed_form_names_the_step_at_which_the_loop_arrives(fit, share):
    problem, start, _ = fit
    run = descend(problem, start, share * problem.stability_limit, 2000)
    distances = np.linalg.norm(run.params - problem.minimum, axis=1)
    away = np.flatnonzero(distances > 1e-3 * distances[0])[-1]
    assert run.verdict.arrived == (away + 1 if away < 2000 else None)


@given(line_fits(), st.sampled_from([1, 2, 5, 30, 100, 2000]))
def test_suggested_rates_earn_their_labels(fit, steps):
    problem, start, _ = fit
    small, good, large = sweep(problem, start, suggest(problem, start, steps), steps)
    tried = sweep(
        problem,
        start,
        slider_rates(suggest(problem, start, steps), problem.stability_limit),
        steps,
        keep=[],
    )
    assert len(tried) >= 100
    assert (small.verdict.heading, large.verdict.heading) == ("Too small", "Too large")
    if any(run.verdict.kind == "converged" for run in tried):
        assert good.verdict.kind == "converged"
    else:
        assert good.verdict.kind == "converged" or good.verdict.heading in {"Stable, but slow", "Still going"}


def test_the_suggestion_for_standardised_data(bmi):
    assert suggest(bmi, [0, 0], 100) == (0.005, 0.05, 1.02)
    assert tune(bmi, [0, 0], Plain(), 100) == 0.5


@pytest.mark.parametrize(
    ("rate", "kind", "words"),
    [  # With curvature 2 the error is multiplied by 1 - 2 rate, and arrives at log 0.001 / log |1 - 2 rate|.
        (1e-12, "slow", "needs 3.45 trillion more steps"),
        (0.005, "slow", "covered 63% of the distance. It needs 588 more steps"),
        (0.05, "converged", "at step 66"),
        (0.5, "converged", "at step 1."),
        (0.9, "converged", "zigzags"),
        (0.99, "slow", "Too large: zigzags"),
        (1, "oscillating", "at the stability limit, 1."),
        (1.0001, "diverged", "1.0002 times as far"),
        (
            1.02,
            "diverged",
            "stability limit, 1. Each step lands on the far side of the minimum, and 1.04 times",
        ),
        (1e300, "diverged", "overflowed after step 0"),
    ],
)
def test_verdicts_give_the_numbers(bmi, rate, kind, words):
    verdict = descend(bmi, [0, 0], rate, 100).verdict
    assert verdict.kind == kind
    assert words in verdict.message


def test_a_start_at_the_minimum_has_arrived(bmi):
    assert descend(bmi, bmi.minimum, 0.1, 10).verdict.arrived == 0


def test_each_run_may_have_its_own_start(bmi):
    runs = sweep(bmi, [[0, 0], [90, 300]], [0.5, 0.5], 1)
    assert [run.params[0].tolist() for run in runs] == [[0, 0], [90, 300]]


def test_the_longest_run_can_be_thinned_without_hiding_its_zigzag(bmi):
    whole = descend(bmi, [0, 0], 0.99999, 100_000)
    thin = descend(bmi, [0, 0], 0.99999, 100_000, keep=thinned(100_000, 400))
    assert len(thin.steps) <= 404
    assert (thin.steps[:50].tolist(), thin.steps[-1]) == (list(range(50)), 100_000)
    assert np.array_equal(thin.params, whole.params[thin.steps])
    sides = np.sign(thin.params[:, 1] - 152.13)
    assert (sides[1:] != sides[:-1]).all()


@pytest.mark.parametrize(
    ("start", "rate", "steps", "cause"),
    [
        ([0, 0], [0], 10, "greater than zero"),
        ([0, 0], [-0.1], 10, "greater than zero"),
        ([0, 0], [np.nan], 10, "missing or infinite"),
        ([0], [0.1], 10, "each of the 2 parameters"),
        ([1e200, 0], [0.1], 10, "not a finite number at the start"),
        ([0, 0], [0.1], 100_001, "between 1 and 100,000"),
        ([0, 0], [0.1], 2.5, "whole number"),
        ([0, 0], [0.1] * 200, 100_000, "would record"),
        ([0, 0], [0.1] * 2000, 100_000, "would update"),
    ],
)
def test_bad_requests_are_named(bmi, start, rate, steps, cause):
    with pytest.raises(InputError, match=cause):
        sweep(bmi, start, rate, steps)


def test_synthetic_data_follows_its_recipe():
    clean = datasets.synthetic(size=200, noise=0, outliers=10, seed=0)
    assert clean.x[0, 0] == pytest.approx(5.488135)  # numpy's documented stream for seed 0
    assert np.sum(clean.y - (3 * clean.x[:, 0] + 5) > 29) == 20


def test_the_engine_imports_nothing_heavy():
    code = "import sys, gdcore; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"streamlit", "plotly", "sklearn", "sympy", "pandas", "gdview"} & set(loaded.split())
