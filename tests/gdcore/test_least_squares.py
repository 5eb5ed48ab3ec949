from fractions import Fraction

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression, Ridge

from gdcore import InputError, LeastSquares, Logistic, descend, sweep
from gdcore.data import datasets
from gdcore.problems.least_squares import Score
from gdcore.problems.symbols import symbols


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


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("half", [True, False])
def test_the_penalty_and_the_intercept_are_scikit_learns(half, intercept, check_gradient):
    x, y = load_diabetes(return_X_y=True, scaled=False)
    problem, factor = LeastSquares(x, y, half, l2=3, intercept=intercept), 0.5 if half else 1
    # Ridge minimises the sum of squared errors + alpha |w|**2.
    model = Ridge(alpha=3 / 2 * len(y) / factor, fit_intercept=intercept).fit(x, y)
    assert problem.minimum == approx([*model.coef_, model.intercept_][: 10 + intercept], rel=1e-7)

    point, every_row = np.linspace(-1, 2, 10 + intercept), np.arange(len(y))
    errors = x @ point[:10] + point[10:].sum() - y
    loss = factor * np.mean(errors**2) + 3 / 2 * np.sum(point[:10] ** 2)
    assert [problem.loss(point), problem.batch_loss(point, every_row)] == approx([loss, loss])
    check_gradient(problem, point)
    assert problem.batch_gradient(point, every_row) == approx(problem.gradient(point))
    assert problem.batch_hessian(every_row) == approx(problem.hessian)
    assert problem.in_other_convention().loss(point) == approx(2 * loss if half else loss / 2)


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("kind", [LeastSquares, Logistic])
def test_a_column_of_ones_is_the_intercept_wherever_it_stands(kind, place):
    x, y = np.array([[10.0, 1], [20, 0], [35, 3], [50, 1], [55, 2]]), [0, 1, 0, 1, 0]
    plain, with_ones = kind(x, y, l2=0.2), kind(np.insert(x, place, 1, axis=1), y, l2=0.2)
    order = np.insert([0, 1], place, 2)
    assert with_ones.minimum == approx(plain.minimum[order])
    assert symbols(with_ones) == np.array(["w1", "w2", "b"])[order].tolist()

    runs = [descend(problem, np.zeros(3), 1e-4, 50) for problem in (plain, with_ones)]
    assert runs[1].params == approx(runs[0].params[:, order])
    assert runs[1].verdict.message == runs[0].verdict.message
    assert with_ones.to_standard(runs[1].params) == approx(plain.to_standard(runs[0].params)[:, order])


def test_without_an_intercept_standardising_keeps_the_fit_through_the_origin():
    x, y = np.array([[1000.0, 0.1], [3000, 0.2], [2000, 0.7]]), [5, 1, 4]
    problem = LeastSquares(x, y, intercept=False)
    assert problem.minimum == approx(np.linalg.lstsq(x, y)[0])
    assert problem.to_standard(problem.minimum) == approx(problem.standardised.minimum)
    assert descend(problem, [0, 0], 1e-7, 100).verdict.remedy.change == "standardise"


def test_ng_several_features(published):
    table = np.loadtxt(published / "houses.txt", delimiter=",", skiprows=1)
    raw = LeastSquares(table[:, :4], table[:, 4], half=True)
    losses = np.array([run.losses for run in sweep(raw, np.zeros(5), [9.9e-7, 9e-7, 1e-7], 10)])
    assert losses[:, 1] == approx([95588.4, 66461.6, 44231.3], rel=1e-5)
    assert losses[:, 10] == approx([1.37435e6, 35238.5, 2087.34], rel=1e-5)
    assert 9e-7 < raw.stability_limit < 9.9e-7
    run = descend(raw.standardised, np.zeros(5), 0.1, 1000)
    assert run.params[-1] == approx([110.56, -21.27, -32.71, -37.97, 363.16], abs=0.005)
    assert run.losses[-1] == approx(219.207, abs=0.0005)


def test_ng_fits_a_line_to_a_parabola():
    x = np.arange(20)
    w, b = descend(LeastSquares(x, 1 + x**2, half=True), [0, 0], 0.01, 1000).params[-1]
    assert (w, b) == (approx(18.7, abs=0.05), approx(-52.0834, abs=5e-5))


@pytest.mark.parametrize("scaling", ["raw", "standardised"])
def test_nist_wampler_1(scaling):
    x = np.arange(21.0)
    data = datasets.Dataset(x[:, None], np.polyval(np.ones(6), x), ("x",), "y").with_powers(5).scaled(scaling)
    assert data.in_original_units(data.least_squares().minimum) == approx(np.ones(6), rel=1e-7)
    assert data.x_names == ("x", "x²", "x³", "x⁴", "x⁵")


def test_rows_that_were_held_out_are_scored_without_the_penalty():
    training, validation = datasets.diabetes("bmi", "sex").split(0.25, seed=1)
    assert (len(training.y), len(validation.y)) == (332, 110)
    assert training.y.sum() + validation.y.sum() == load_diabetes().target.sum()
    score = Score(training.least_squares(l2=9), validation.x, validation.y)
    assert score.loss(np.array([2.0, 3, 4])) == approx(
        np.mean((validation.x @ [2, 3] + 4 - validation.y) ** 2)
    )
