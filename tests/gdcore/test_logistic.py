import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from gdcore import InputError, Logistic, descend, optimizers, suggest, sweep
from gdcore.data import datasets

SIGNS = [-2, -1, 1, 2], [0, 0, 1, 1]


@pytest.fixture
def exams(published):
    table = np.loadtxt(published / "ex2data1.txt", delimiter=",")
    return Logistic(table[:, :2], table[:, 2])


@pytest.fixture
def radius():
    return datasets.breast_cancer(["mean_radius"]).scaled("standardised").logistic()


def test_ng_s_second_exercise_gives_the_course_s_numbers(exams):
    assert exams.loss([0, 0, 0]) == pytest.approx(0.693, abs=1e-3)
    assert exams.minimum == pytest.approx([0.206232, 0.201472, -25.161334], abs=1e-6)
    assert exams.least_loss == pytest.approx(0.203498, abs=1e-6)
    assert exams.accuracy(exams.minimum) == 0.89


def test_a_confidently_wrong_fit_has_its_true_loss(exams):
    assert exams.loss([1, 1, 1]) == pytest.approx(43.061077, abs=1e-6)


def test_the_loss_keeps_its_digits_at_both_extremes_and_is_never_nan():
    problem = Logistic(*SIGNS)
    assert problem.loss([-1e300, 0]) == pytest.approx(1.5e300)
    assert problem.loss([100, 0]) == pytest.approx(math.exp(-100) / 2, rel=1e-12, abs=0)
    assert problem.gradient([-1e300, 0]) == pytest.approx([-1.5, 0])
    assert not np.isnan(Logistic([[9, 9], [-9, 8]], [0, 1]).loss([1e308, -1e308, 0]))


def test_on_separable_classes_the_weight_grows_for_ever():
    run = descend(problem := Logistic(*SIGNS), [0, 0], 1, 10_000)
    assert run.params[[100, 1000, 10_000], 0] == pytest.approx([4.018, 6.231, 8.519], abs=1e-3)
    assert run.verdict.kind == "no_minimum"
    assert (run.verdict.cause, run.verdict.remedy.change) == ("separable", "penalty")
    assert (problem.minimum, problem.least_loss, problem.local_limit) == (None, 0, None)


def test_a_penalty_gives_separable_classes_a_minimum():
    assert descend(Logistic(*SIGNS, l2=0.1), [0, 0], 1, 200).verdict.kind == "converged"


def test_classes_that_only_touch_have_no_minimum_and_a_loss_above_zero():
    problem = Logistic([1, 2, 2, 2, 3], [0, 0, 1, 1, 1])
    assert problem.minimum is None
    assert problem.least_loss == pytest.approx(-(math.log(1 / 3) + 2 * math.log(2 / 3)) / 5)
    assert "3 rows" in descend(problem, [0, 0], 1, 10).verdict.explanation


@pytest.mark.parametrize("far", [3, 1e15])
def test_a_hair_s_breadth_decides_whether_there_is_a_minimum(far):
    assert Logistic([0, 1, 1 + 1e-9, 2, far], [0, 0, 1, 1, 1]).least_loss == 0
    assert Logistic([0, 1, 1 - 1e-9, 2, far], [0, 0, 1, 1, 1]).minimum is not None


@given(st.integers(0, 10_000), st.integers(1, 4), st.integers(3, 14))
def test_the_overlapping_rows_are_those_that_a_linear_program_finds(seed, features, rows):
    random = np.random.RandomState(seed)
    x = np.vstack([np.zeros(features), np.ones(features), random.randint(0, 3, (rows - 2, features))])
    y = np.append([0, 1], random.randint(0, 2, rows - 2))
    signed = np.column_stack([x, np.ones(rows)]) * (2 * y - 1)[:, None]
    cleared = linprog(
        np.append(np.zeros(features + 1), -np.ones(rows)),
        np.hstack([-signed, np.eye(rows)]),
        np.zeros(rows),
        bounds=[(None, None)] * (features + 1) + [(0, 1)] * rows,
    ).x[-rows:]
    assert Logistic(0.1 * x + 7, y).overlap.tolist() == np.flatnonzero(cleared < 0.5).tolist()


def test_all_thirty_measures_separate_the_breast_cancer_data():
    assert datasets.breast_cancer(list(datasets.BREAST_CANCER_FEATURES)).logistic().least_loss == 0


@pytest.mark.parametrize("l2", [0, 0.01, 5])
@pytest.mark.parametrize("scaling", ["raw", "standardised"])
def test_the_minimum_is_scikit_learn_s(l2, scaling):
    data = datasets.breast_cancer(["mean_area", "mean_texture"]).scaled(scaling)
    assert data.logistic(l2).minimum == pytest.approx(data.reference_logistic(l2), rel=1e-7)


def test_scikit_learn_s_default_is_a_penalty_of_one_over_the_rows():
    data = datasets.iris(["petal_length", "petal_width"], "virginica")
    model = LogisticRegression(tol=1e-10).fit(data.x, data.y)
    params, problem = np.append(model.coef_, model.intercept_), data.logistic()
    assert data.logistic(1 / 150).minimum == pytest.approx(params, rel=1e-5)
    assert problem.probability([params], data.x)[0] == pytest.approx(model.predict_proba(data.x)[:, 1])
    assert problem.loss(params) == pytest.approx(log_loss(data.y, model.predict_proba(data.x)))
    assert problem.accuracy([params] * 2).tolist() == [model.score(data.x, data.y)] * 2


def test_the_gradient_and_hessian_match_differences(check_gradient):
    problem, at = datasets.blobs(30, 0.5, 2, 0).logistic(0.3), np.array([0.5, -1, 0.2])
    check_gradient(problem, at)
    numeric = (problem.gradient(at + 1e-6 * np.eye(3)) - problem.gradient(at - 1e-6 * np.eye(3))) / 2e-6
    assert problem.hessian([at])[0] == pytest.approx(numeric, abs=1e-8)


def test_a_batch_is_the_same_problem_on_fewer_rows():
    data, rows, at = datasets.blobs(30, 0.5, 2, 0), np.array([3, 8, 9]), [0.5, -1, 0.2]
    whole, part = data.logistic(0.3), Logistic(data.x[rows], data.y[rows], 0.3)
    assert whole.batch_loss(at, rows) == pytest.approx(part.loss(at))
    assert whole.batch_gradient(at, rows) == pytest.approx(part.gradient(at))


@pytest.mark.parametrize("y", [["no", "yes", "no"], [False, True, False], [-1, 1, -1], [9, 10, 9]])
def test_the_label_that_sorts_last_is_positive(y):
    assert Logistic([1, 2, 3], y).y.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("y", "l2", "words"),
    [
        ([1, 1, 1], 0, "two different labels"),
        ([0, 1, 2], 0, "against the rest"),
        ([0, math.nan, 0], 0, "missing"),
        (["a", None, "b"], 0, "label for each row"),
        ([0, 1], 0, "one row per example"),
        ([0, 1, 0], -1, "l2 must be at least 0"),
    ],
)
def test_bad_input_is_refused_in_words(y, l2, words):
    with pytest.raises(InputError, match=words):
        Logistic([1, 2, 3], y, l2)


def test_below_the_safe_rate_every_step_goes_down(radius):
    assert radius.safe_rate == pytest.approx(8)  # a standardised feature has curvature 1/4 at most
    assert radius.stability_limit is None
    starts = np.random.RandomState(0).normal(0, 5, (20, 2))
    assert all(np.diff(run.losses).max() < 1e-15 for run in sweep(radius, starts, [7.99] * 20, 50))


def test_a_run_rests_at_the_minimum_only_below_the_local_limit(radius):
    rates = radius.local_limit * np.array([0.98, 1.02])
    below, above = sweep(radius, radius.minimum + 0.01, rates, 1000)
    assert below.params[-1] == pytest.approx(radius.minimum)
    assert np.abs(above.params[-1] - radius.minimum).max() > 0.05
    assert (below.verdict.kind, above.verdict.kind) == ("converged", "oscillating")


def test_only_a_penalty_can_blow_up(radius):
    assert descend(radius, [0, 0], 1e6, 200).verdict.heading == "Too large: bounces"
    for steps in (10, 5000):
        assert descend(Logistic(radius.x, radius.y, 1), [0, 0], 2.5, steps).verdict.kind == "diverged"


def test_verdicts_agree_with_what_a_far_longer_run_does(radius):
    rates = np.geomspace(0.01, 1000, 40)
    for run, long in zip(sweep(radius, [0, 0], rates, 100), sweep(radius, [0, 0], rates, 1500), strict=True):
        left = np.linalg.norm(long.params - radius.minimum, axis=1) / np.linalg.norm(radius.minimum)
        assert (run.verdict.kind == "converged") == (left[100:].max() <= 1e-3)
        assert (run.verdict.kind == "oscillating") == (left[-50:].max() > max(0.9 * left[50:100].min(), 1e-3))
        assert len(run.verdict.reason) <= 105


def test_what_is_kept_does_not_change_a_verdict(radius):
    whole, ends = (sweep(radius, [0, 0], [0.05, 5, 50], 200, keep=keep) for keep in (None, []))
    assert [run.verdict for run in whole] == [run.verdict for run in ends]


def test_other_methods_are_judged_too(radius):
    assert descend(radius, [0, 0], 2, 300, optimizer=optimizers.Momentum()).verdict.kind == "converged"
    assert descend(radius, [0, 0], 2, 500, batch_size=8).verdict.kind == "noisy"
    assert (
        descend(Logistic(*SIGNS), [0, 0], 0.1, 99, optimizer=optimizers.Adam()).verdict.kind == "no_minimum"
    )


def test_a_repeated_feature_still_converges(radius):
    twice = Logistic(np.hstack([radius.x, radius.x]), radius.y)
    assert twice.minimum == pytest.approx(radius.minimum[[0, 0, 1]] * [0.5, 0.5, 1])
    assert descend(twice, [3, -3, 0], 3, 300).verdict.kind == "converged"


@pytest.mark.parametrize("steps", [50, 200, 1000])
@pytest.mark.parametrize("l2", [0, 0.01, 1])
@pytest.mark.parametrize("features", [["mean_radius"], ["mean_radius", "mean_texture"], ["mean_symmetry"]])
def test_suggested_rates_earn_their_labels(features, l2, steps):
    problem = datasets.breast_cancer(features).scaled("standardised").logistic(l2)
    start = np.zeros(problem.size)
    small, good, large = (run.verdict for run in sweep(problem, start, suggest(problem, start, steps), steps))
    assert (small.heading, good.kind, large.heading[:9]) == ("Too small", "converged", "Too large")


def test_a_surface_on_ten_thousand_rows_needs_little_memory():
    problem = datasets.blobs(10_000, 0.5, 1, 0).logistic()
    tracemalloc.start()
    surface = problem.loss(np.zeros((61, 61, 2)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert surface == pytest.approx(np.full((61, 61), math.log(2)))
    assert peak < 5e6


def test_work_past_the_budget_is_refused():
    with pytest.raises(InputError, match="fewer rows"):
        sweep(datasets.blobs(10_001, 0.5, 2, 0).logistic(), [0, 0, 0], [1] * 200, 200)


def test_the_built_in_classes_are_scikit_learn_s():
    assert list(datasets.BREAST_CANCER_FEATURES.values()) == list(load_breast_cancer().feature_names)
    cancer = datasets.breast_cancer(["worst_area"])
    assert (cancer.y.sum(), cancer.classes[1], cancer.x.max()) == (212, "malignant", 4254)
    assert datasets.iris(["petal_width"], "setosa").logistic().minimum is None


@pytest.mark.parametrize("features", [1, 2])
def test_blobs_are_separable_without_overlap(features):
    for seed in range(10):
        assert datasets.blobs(100, 0, features, seed).logistic().least_loss == 0
        assert datasets.blobs(100, 0.5, features, seed).logistic().minimum is not None


def test_a_sample_is_repeatable_and_keeps_a_rare_class():
    data = datasets.Dataset(np.arange(1000.0)[:, None], 1.0 * (np.arange(1000) == 7), ("x",), "y")
    assert data.sample(10).x.tolist() == data.sample(10).x.tolist()
    assert (len(data.sample(10).y), data.sample(10).y.sum()) == (10, 1)
    assert data.sample(5000) is data
