"""A careless call gives the right answer or an InputError."""

import numpy as np
import pandas as pd
import pytest

from gdcore import (
    Formula,
    InputError,
    LeastSquares,
    Logistic,
    Network,
    descend,
    optimizers,
    schedules,
    suggest,
    sweep,
    tune,
)

X, Y, LABELS = [1.0, 2, 3, 4], [2.0, 4, 5, 9], [0, 1, 0, 1]
LINE = LeastSquares(X, Y)
BUILDERS = [
    lambda x: LeastSquares(x, Y),
    lambda x: Logistic(x, LABELS),
    lambda x: Network(x, LABELS, 1, "tanh"),
]


@pytest.mark.parametrize(
    "call",
    [
        lambda: LeastSquares(np.ma.masked_equal([1, 2, -999, 4], -999), Y),
        lambda: LeastSquares(X, np.ma.masked_equal([1, 2, -999, 4], -999)),
        lambda: LeastSquares(pd.Series([1, 2, pd.NA, 4]), Y),
        lambda: LeastSquares(np.array(X) + 1j, Y),
        lambda: LeastSquares(np.array(["2024-01-01", "2024-01-02", "NaT", "2024-01-04"], "datetime64[D]"), Y),
        lambda: LeastSquares(X, Y, half="no"),
        lambda: LeastSquares(X, Y, names=["a", "b"]),
        lambda: LeastSquares(3, 4),
        lambda: Logistic(X, ["a", float("nan"), "a", float("nan")]),
        lambda: Logistic(X, pd.Series(["a", None, "a", None])),
        lambda: Logistic(X, pd.Series(["a", pd.NA, "a", "b"], dtype="string")),
        lambda: Logistic(X, np.ma.masked_equal([0, 9, 0, 9], 9)),
        lambda: Logistic(X, LABELS).probability([1, 1], [[1, 2], [3, 4]]),
        lambda: LINE.predict([1, 1, 1], X),
        lambda: descend(LINE, np.ma.masked_equal([0, 9], 9), 0.01, 10),
        lambda: descend(LINE, [0, 0], [0.01, 0.02], 10),
        lambda: descend(LINE, [0, 0], 0.01, True),
        lambda: descend(LINE, [0, 0], 0.01, 10, optimizer=optimizers.Adam),
        lambda: descend(LINE, [0, 0], 0.01, 10, optimizer="adam"),
        lambda: descend(LINE, [0, 0], 0.01, 10, optimizer=optimizers.Optimizer()),
        lambda: descend(LINE, [0, 0], 0.01, 10, schedule=schedules.Cosine),
        lambda: descend(LINE, [0, 0], 0.01, 10, batch_size=2, shuffle="False"),
        lambda: descend(LINE, [0, 0], 0.01, 10, keep=[2.5]),
        lambda: descend(LINE, [0, 0], 0.01, 10, keep=5),
        lambda: descend(LINE, [0, 0], 0.01, 10, momentum=0.9),
        lambda: descend(lambda p: p @ p, [0, 0], 0.01, 10),
        lambda: descend(LeastSquares, [0, 0], 0.01, 10),
        lambda: sweep(LINE, [0, 0], 0.01, 10),
        lambda: tune(LINE, [0, 0], optimizers.Adam, 10),
        lambda: tune(LINE, [0, 0], optimizers.Adam(), "10"),
        lambda: suggest(LINE, [0], 10),
        lambda: optimizers.Momentum("0.9"),
    ],
)
def test_what_cannot_be_used_is_refused_in_words(call):
    with pytest.raises(InputError):
        call()


@pytest.mark.parametrize(
    "problem", [*(build(X) for build in BUILDERS), Formula("x^2 + y^2")], ids=lambda it: type(it).__name__
)
@pytest.mark.parametrize("params", [[1], 1, [1] * 70, np.ones((2, 1)), np.ones(())])
def test_the_wrong_number_of_parameters_is_refused(problem, params):
    for method in (problem.loss, problem.gradient):
        with pytest.raises(InputError, match="parameters"):
            method(params)


@pytest.mark.parametrize("build", BUILDERS)
def test_a_problem_keeps_its_own_copy_of_the_data(build):
    x, rows = np.array(X), np.arange(4)
    problem = build(x)
    params = np.full(problem.size, 0.3)
    before = problem.loss(params)
    x *= 100
    assert problem.batch_loss(params, rows) == pytest.approx(before)
    assert problem.x[:, 0].tolist() == X


def test_numpy_s_small_integers_do_not_wrap_around():
    small = {"steps": np.uint8(255), "batch_size": np.uint8(3), "schedule": schedules.Cosine(np.uint8(255))}
    plain = {"steps": 255, "batch_size": 3, "schedule": schedules.Cosine(255)}
    one, other = (descend(LINE, [0, 0], 0.01, **options) for options in (small, plain))
    assert one.params.tolist() == other.params.tolist()
    assert one.verdict.message == other.verdict.message


def test_a_masked_array_with_nothing_masked_is_ordinary():
    assert LeastSquares(np.ma.array(X), Y).minimum == pytest.approx(np.polyfit(X, Y, 1))
