from fractions import Fraction

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression

from gdcore import InputError, LeastSquares, descend
from gdcore.data import datasets


def test_standardised_bmi_gives_the_published_run(bmi):
    run = descend(bmi, start=[0, 0], rate=0.05, steps=1000)
    assert run.params.shape == (1001, 2)
    assert run.losses[[0, 1, 1000]] == approx([29074.4819, 24289.5171, 3890.456585], abs=5e-5)
    assert run.params[1] == approx([4.516003, 15.213348], abs=5e-7)
    assert run.params[1000] == approx([45.160030, 152.133484], abs=5e-7)
    assert bmi.stability_limit == approx(1)


def test_bmi_in_original_units():
    problem = datasets.diabetes().least_squares()
    assert problem.minimum == approx([10.233128, -117.773367], abs=5e-7)
    assert problem.stability_limit == approx(0.0013964, abs=5e-8)
    assert problem.quadratic.condition_number == approx(26333, abs=1)


@pytest.mark.parametrize("scaling", ["raw", "centred", "standardised"])
@pytest.mark.parametrize("half", [False, True])
def test_neither_scaling_nor_the_half_changes_the_best_line(scaling, half):
    data = datasets.diabetes().scaled(scaling)
    assert data.in_original_units(data.least_squares(half).minimum) == approx([10.233128, -117.773367])


def test_two_houses():
    problem = datasets.two_houses().least_squares(half=True)
    assert problem.stability_limit == approx(0.583592, abs=5e-7)
    assert descend(problem, [0, 0], 0.01, 10_000).params[-1] == approx([199.9929, 100.0116], abs=5e-5)
    wild = descend(problem, [0, 0], 0.8, 10)
    assert wild.params[1] == approx([520, 320])
    assert wild.params[10, 0] == approx(-48453.65, abs=0.005)


def test_ng_exercise_one(published):
    problem = LeastSquares(*np.loadtxt(published / "ex1data1.txt", delimiter=",").T, half=True)
    assert descend(problem, [0, 0], 0.01, 1500).params[-1] == approx([1.1664, -3.6303], abs=5e-5)
    assert problem.minimum == approx([1.1930, -3.8958], abs=5e-5)
    assert problem.stability_limit == approx(0.0243239, abs=5e-8)
    assert [descend(problem, [0, 0], r, 5000).verdict.kind for r in (0.024, 0.025)] == [
        "converged",
        "diverged",
    ]


def test_nedrich_has_a_flat_loss_but_has_not_converged(published):
    problem = LeastSquares(*np.loadtxt(published / "mattnedrich_data.csv", delimiter=",").T)
    run = descend(problem, [0, 0], 0.0001, 1000)
    assert [*run.params[-1], run.losses[-1]] == approx(
        [1.47774408519, 0.0889365199374, 112.614810116], rel=1e-10
    )
    assert run.verdict.kind == "slow"
    assert "covered 2% of the distance" in run.verdict.message  # |(0.155, 7.902)| / |(1.322, 7.991)|


def test_nist_norris(published):
    y, x = np.loadtxt(published / "Norris.dat", skiprows=60).T
    assert LeastSquares(x, y).minimum == approx([1.00211681802045, -0.262323073774029], rel=1e-12)


def test_house_prices_in_raw_units_overflow_cleanly(published):
    table = np.loadtxt(published / "ex1data2.txt", delimiter=",")
    run = descend(LeastSquares(table[:, 0], table[:, 2], half=True), [0, 0], 0.01, 100)
    assert 1 < len(run.params) == len(run.losses) < 101
    assert run.verdict.kind == "diverged"
    assert "4.32e-7" in run.verdict.message


def test_ten_features_match_scikit_learn(check_gradient):
    x, y = load_diabetes(return_X_y=True, scaled=False)
    model, problem = LinearRegression().fit(x, y), LeastSquares(x, y)
    assert problem.minimum == approx([*model.coef_, model.intercept_], rel=1e-8)
    point = np.linspace(-1, 2, 11)
    assert problem.loss(point) == approx(np.mean((x @ point[:-1] + point[-1] - y) ** 2))
    check_gradient(problem, point)
    check_gradient(LeastSquares(x, y, half=True), point)


def test_timestamps_keep_their_digits():
    x = [1_700_000_000 + 60 * i for i in range(50)]
    y = [(7 * i * i) % 31 for i in range(50)]
    mean_x, mean_y = Fraction(sum(x), 50), Fraction(sum(y), 50)
    slope = sum((a - mean_x) * b for a, b in zip(x, y, strict=True)) / sum((a - mean_x) ** 2 for a in x)
    problem = LeastSquares(x, y)
    assert problem.minimum == approx([float(slope), float(mean_y - slope * mean_x)], rel=1e-11)
    # The curvatures multiply to the Hessian's determinant, 4 var(x).
    assert problem.quadratic.curvatures.prod() == approx(4 * np.var(x), rel=1e-6)


def test_a_repeated_column_still_converges_to_a_best_fit():
    x = np.array([-1.0, 0, 1, 2])
    run = descend(LeastSquares(np.c_[x, x], 4 * x + 1), [3, 0, 0], 0.1, 500)
    assert run.verdict.kind == "converged"
    assert run.params[-1] == approx([3.5, 0.5, 1])


def test_a_million_rows():
    x = np.linspace(-1, 1, 1_000_000)
    assert descend(LeastSquares(x, 2 * x + 3), [0, 0], 0.4, 200).params[-1] == approx([2, 3])


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([1, np.nan, 3], [1, 2, 3], "x has a missing or infinite value at position 2"),
        ([1, 2, 3], [1, 2, np.inf], "y has a missing or infinite value at position 3"),
        ([0.1, 0.1, 0.1], [1, 2, 3], "x is constant"),
        ([[1, 5], [2, 5]], [1, 2], "Column 2 of x is constant"),
        ([1, 2, 3], [1, 2], "one row per example"),
        ([], [], "between 2 and 1,000,000 rows"),
        (np.arange(1_000_001), np.arange(1_000_001), "this has 1,000,001"),
        (["a", "b"], [1, 2], "numbers only"),
        ([1e200, 2e200], [1, 2], "too large"),
    ],
)
def test_bad_data_is_named(x, y, cause):
    with pytest.raises(InputError, match=cause):
        LeastSquares(x, y)
