import numpy as np
import pytest
from pytest import approx

from gdcore import Formula, InputError, LeastSquares, descend, schedules, sweep

X = np.arange(10.0) / 5
Y = np.array([1.0, 3, 2, 5, 4, 7, 9, 6, 8, 11])
LINE = LeastSquares(X, Y)


@pytest.mark.parametrize("shuffle", [True, False])
def test_every_epoch_uses_each_row_once_short_last_batch_included(shuffle):
    run = descend(LINE, [0, 0], 0.01, 8, batch_size=4, shuffle=shuffle, record=True)
    assert [len(rows) for rows in run.batch_rows] == [4, 4, 2] * 3
    epochs = np.concatenate(run.batch_rows).reshape(3, 10)
    assert (np.sort(epochs) == np.arange(10)).all()
    assert len(np.unique(epochs, axis=0)) == (3 if shuffle else 1)
    assert run.details["rows_seen"].tolist() == [0, 4, 8, 10, 14, 18, 20, 24, 28]


def test_a_seed_replays_for_ever():
    first, again, other = (descend(LINE, [0, 0], 0.01, 30, batch_size=5, seed=seed) for seed in (0, 0, 1))
    assert first.batch_rows[0].tolist() == [2, 8, 4, 9, 1]  # numpy's frozen stream for seed 0
    assert first.params.tolist() == again.params.tolist() != other.params.tolist()


@pytest.mark.parametrize("half", [False, True])
def test_each_kept_step_describes_its_own_batch(half):
    problem, factor = LeastSquares(X, Y, half=half), 0.5 if half else 1
    run = descend(problem, [0, 0], 0.05, 20, batch_size=3, keep=[3, 7, 8], record=True)
    for row, (params, rows) in enumerate(zip(run.params, run.batch_rows, strict=True)):
        errors = params[0] * X[rows] + params[1] - Y[rows]
        slopes = 2 * factor * np.array([np.mean(errors * X[rows]), np.mean(errors)])
        hessian = problem.batch_hessian(rows)
        assert run.details["gradient"][row] == approx(slopes)
        assert run.details["batch_loss"][row] == approx(factor * np.mean(errors**2))
        assert hessian[0] == approx(2 * factor * np.array([np.mean(X[rows] ** 2), np.mean(X[rows])]))
        assert np.linalg.matrix_rank(hessian) == min(len(rows), 2)
    assert run.losses == approx([factor * np.mean((w * X + b - Y) ** 2) for w, b in run.params])


def test_a_batch_of_all_the_rows_is_plain_descent():
    whole, plain = descend(LINE, [0, 0], 0.1, 3, batch_size=99, record=True), descend(LINE, [0, 0], 0.1, 3)
    assert (whole.params.tolist(), whole.verdict) == (plain.params.tolist(), plain.verdict)
    assert whole.details["rows_seen"].tolist() == [0, 10, 20, 30]
    assert whole.details["batch_loss"].tolist() == whole.losses.tolist()
    assert whole.batch_rows[-1].tolist() == list(range(10))


def test_stochastic_descent_hovers_until_the_rate_decays(bmi):
    assert descend(bmi, [0, 0], 0.1, 3000, batch_size=34).verdict.kind == "noisy"
    decayed = descend(bmi, [0, 0], 0.1, 3000, batch_size=34, schedule=schedules.Cosine())
    assert decayed.verdict.kind == "converged"


def test_rows_that_agree_make_no_noise():
    assert descend(LeastSquares(X, 2 * X + 1), [0, 0], 0.1, 1000, batch_size=1).verdict.kind == "converged"


def test_work_past_the_limits_is_refused():
    x = np.linspace(0, 1, 20_000)
    with pytest.raises(InputError, match="would read 1,000,000,000 rows"):
        descend(LeastSquares(x, x), [0, 0], 0.1, 100_000, batch_size=10_000)
    with pytest.raises(InputError, match="multiplications"):
        sweep(LeastSquares(x, x), [0, 0], [0.1] * 100, 1000, batch_size=10_000)


@pytest.mark.parametrize(
    ("problem", "options", "cause"),
    [
        (Formula("xy"), {"batch_size": 1}, "this problem has none"),
        (LINE, {"batch_size": 0}, "batch size must be a whole number"),
        (LINE, {"batch_size": 1.5}, "batch size must be a whole number"),
        (LINE, {"batch_size": 1, "seed": -1}, "seed must be a whole number"),
    ],
)
def test_bad_batches_are_named(problem, options, cause):
    with pytest.raises(InputError, match=cause):
        descend(problem, [0, 0], 0.1, 5, **options)
