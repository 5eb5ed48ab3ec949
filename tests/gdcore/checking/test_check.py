"""`check`, on loops written out in plain numpy."""

import numpy as np
import pytest

from gdcore import (
    Formula,
    Function,
    InputError,
    LeastSquares,
    Logistic,
    check,
    descend,
    optimizers,
    schedules,
)
from gdcore.checking.slips import SLIPS, lines

X, Y = np.array([1.0, 2, 3, 4, 6]), np.array([31.0, 48, 72, 90, 133])
LINE = LeastSquares(X, Y)
IN_THE_LOOP = [code for code in SLIPS if code != "loss"]


def mean_squared_error(path):
    return np.mean((path[:, :1] * X + path[:, 1:] - Y) ** 2, axis=1)


@pytest.mark.parametrize("rate", [0.01, None])
@pytest.mark.parametrize("slip", IN_THE_LOOP)
def test_each_slip_is_named_alone_with_its_corrected_line(loop, slip, rate):
    run = check(LINE, loop(X, Y, [0, 0], 0.01, 30, slip), rate)
    if (slip, rate) == ("scale", None):
        assert (run.faults, run.rate) == ((), 0.05)
    else:
        assert (run.faults, run.verdict.cause, run.verdict.remedy) == ((slip,), slip, None)
        assert lines(slip, LINE)[1] in run.verdict.message


def test_the_message_has_the_first_step_that_differs_and_both_values(loop):
    # By hand: dw = -2 mean(x y) = -600.4, so w should go to 6.004.
    run = check(LINE, loop(X, Y, [0, 0], 0.01, 30, "sign"), 0.01)
    assert run.verdict.reason == "At step 1 your w is -6.004, where it should be 6.004."
    assert run.verdict.kind == "diverged"
    assert "At step 2 " in check(LINE, loop(X, Y, [0, 0], 0.01, 30, "stale"), 0.01).verdict.reason
    np.testing.assert_allclose(run.right.params, loop(X, Y, [0, 0], 0.01, 30))


@pytest.mark.parametrize(
    "problem", [LINE, LeastSquares(np.c_[X, X**2], Y, half=True), Logistic(X, [0, 1, 0, 1, 1], 0.1)]
)
def test_the_corrected_lines_give_the_true_gradient_and_loss(problem):
    params, x = np.linspace(0.2, 0.5, problem.size), problem.x.squeeze()
    names = {"np": np, "x": x, "y": problem.y, "w": params[:-1], "b": params[-1], "l2": 0.1}
    names["sigmoid"] = lambda z: 1 / (1 + np.exp(-z))
    exec(lines("stale", problem)[1], names)
    names["prediction"] = names["error"] + problem.y
    exec(lines("missing_x", problem)[1] + "\n" + lines("loss", problem)[1], names)
    np.testing.assert_allclose(np.append(names["dw"], names["db"]), problem.gradient(params))
    np.testing.assert_allclose(names["loss"], problem.loss(params))


@pytest.mark.parametrize(("rate", "cause"), [(0.0001, "too_small"), (0.08, "past_the_limit")])
def test_a_right_loop_is_told_so_and_then_its_rate_is_judged(loop, rate, cause):
    run = check(LINE, loop(X, Y, [0, 0], rate, 50), rate)
    assert (run.faults, run.verdict.cause) == ((), cause)
    assert run.verdict.message.startswith("Your loop is right.")
    assert run.verdict.remedy.text in run.verdict.message


def test_the_other_convention_is_remarked_on_and_judged_by_its_own_limit(loop):
    x, y = [1, 2], [300, 500]  # Ng's two houses, whose limit is 0.583592 with 1/2n
    run = check(LeastSquares(x, y), loop(x, y, [0, 0], 0.8, 10, half=True), 0.8)
    assert (run.faults, run.verdict.kind) == ((), "diverged")
    assert "1/2n" in run.verdict.message
    assert "0.583" in run.verdict.reason
    better = descend(
        **{"problem": run.problem, "start": [0, 0], "rate": 0.8, "steps": 10} | run.verdict.remedy.changes
    )
    assert better.losses[-1] < better.losses[0]


def test_a_slip_and_a_sum_are_both_named(loop):
    assert check(LINE, loop(X, Y, [0, 0], 0.005, 30, "sign"), 0.001).faults == ("sign", "scale")


@pytest.mark.parametrize("slip", ["", "swapped"])
def test_the_intercept_may_come_first(loop, slip):
    path = loop(X, Y, [0, 0], 0.01, 30, slip)
    run = check(LINE, path[:, ::-1], 0.01)
    assert (run.faults, "intercept comes first" in run.verdict.message) == ((slip,) * bool(slip), True)
    np.testing.assert_array_equal(run.params, path)


@pytest.mark.parametrize("rate", [0.001, None])
def test_every_hundredth_step_may_be_numbered_misnumbered_or_not_numbered(loop, rate):
    path, steps = loop(X, Y, [0, 0], 0.001, 501), np.arange(0, 501, 100)
    printed_late = path[[0, 101, 201, 301, 401, 501]]
    for run in (check(LINE, path[::100], rate, steps=steps), check(LINE, printed_late, rate, steps=steps)):
        assert (run.faults, run.diagnosis.is_right) == ((), True)
    assert "100 steps apart" in check(LINE, path[::100], rate).verdict.message


def test_overflow_part_way_is_the_rates_doing_but_nan_on_a_calm_path_is_not(loop):
    run = check(LINE, loop(X, Y, [0, 0], 5, 400, dtype=np.float32), 5)
    assert (run.faults, run.verdict.kind, run.cut_short) == ((), "diverged", True)
    path = loop(X, Y, [0, 0], 0.01, 30)
    path[7:] = np.nan
    run = check(LINE, path, 0.01)
    assert (run.faults, run.verdict.reason[:9]) == (("gradient",), "At step 7")


def test_where_the_numbers_cannot_tell_it_says_so(loop):
    centred = X - X.mean()  # the two derivatives are then independent, so their order cannot matter
    run = check(LeastSquares(centred, Y), loop(centred, Y, [0, 0], 0.01, 30, "sequential"), 0.01)
    assert run.faults == ()
    assert "cannot tell a right loop from the slip “Updated too early”" in run.verdict.message
    run = check(LINE, [LINE.minimum.tolist(), LINE.minimum.tolist()], 0.01)
    assert (run.faults, run.verdict.cause) == ((), "unchecked")
    run = check(LINE, np.zeros((30, 2), int), 0.001)  # each step is less than 1, and would be lost
    assert run.faults == ("rounded", "aliased")
    assert "cannot tell that from" in run.verdict.message


def test_unrounded_numbers_show_a_slip_that_float32_would_hide(loop):
    path = loop(X, Y, [0.1234567890123456, 0.9876543210987654], 1e-6, 20, "sequential")
    assert check(LINE, path, 1e-6).faults == ("sequential",)
    assert check(LINE, path.astype(np.float32), 1e-6).faults == ()


def test_one_array_recorded_again_and_again_is_caught_even_at_the_minimum():
    params, history = np.zeros(2), []
    for _ in range(3000):
        params -= 0.05 * LINE.gradient(params)
        history.append(params)
    assert check(LINE, history, 0.05).faults == ("aliased",)


def test_weights_that_are_overwritten_beside_an_intercept_that_is_not(loop):
    path = loop(X, Y, [0, 0], 0.01, 30)
    path[:, 0] = path[-1, 0]
    assert check(LINE, path, 0.01).faults == ("aliased",)
    assert check(LINE, path[1:], 0.01).faults == ("aliased",)


def test_losses_may_run_behind_or_be_halved_but_must_belong(loop):
    path = loop(X, Y, [0, 0], 0.01, 30)
    losses = mean_squared_error(path)
    for rows, reported, remark in [
        (path, losses.round(2), "same numbers.\n"),
        (path[1:], losses[:-1], "just before"),
        (path, losses[1:] / 2, "half of"),
    ]:
        run = check(LINE, rows, 0.01, reported)
        assert (run.faults, remark in run.verdict.message) == ((), True)
    assert check(LINE, path[1::10], 0.01, losses[:-1:10], steps=[1, 11, 21]).faults == ()
    assert check(LINE, path, 0.01, np.sqrt(losses)).faults == ("loss",)
    assert "5 times too large" in check(LINE, path, 0.01, 5 * losses).verdict.message


@pytest.mark.parametrize(
    "options",
    [
        *({"optimizer": kind()} for kind in optimizers.FIRST_ORDER.values()),
        {"schedule": schedules.Cosine()},
        {"clip": 50},
        {"batch_size": 2, "seed": 3},
    ],
)
def test_the_engines_own_runs_are_right_whatever_the_options(options):
    path = descend(LINE, [1, -2], 0.01, 40, **options).params
    for rows, rate in ((path, 0.01), (path[1:].round(4), 0.01), (path.astype(np.float32), None)):
        assert check(LINE, rows, rate, **options).diagnosis.is_right


@pytest.mark.parametrize("form", ["averaged", "looking ahead"])
def test_other_textbooks_forms_of_momentum_are_right(form):
    path, velocity = [np.zeros(2)], 0
    for _ in range(30):
        if form == "averaged":
            velocity = 0.9 * velocity - 0.1 * 0.01 * LINE.gradient(path[-1])
        else:
            velocity = 0.9 * velocity - 0.01 * LINE.gradient(path[-1] + 0.9 * velocity)
        path.append(path[-1] + velocity)
    optimizer = optimizers.Momentum() if form == "averaged" else optimizers.Nesterov()
    assert check(LINE, path, 0.01, optimizer=optimizer).diagnosis.is_right


@pytest.mark.parametrize("seed", range(2))
def test_batches_in_an_unknown_order_are_not_accused(seed):
    path = descend(LINE, [0, 0], 0.01, 40, batch_size=2, seed=seed + 1).params
    run = check(LINE, path, 0.01, batch_size=2)
    assert (run.faults, "shuffle=False" in run.verdict.message) == ((), True)


def test_any_problem_can_be_checked():
    uphill = 10 * 1.2 ** np.arange(8)
    assert check(Formula("x^2"), uphill, 0.1).faults == ("sign",)
    bowl = Function(lambda p: p[0] ** 2 + 3 * p[1] ** 2, 2)
    assert check(bowl, np.c_[0.8 ** np.arange(20), 0.4 ** np.arange(20)], 0.1).diagnosis.is_right


class Tensor:
    """As much of a torch tensor that tracks gradients as matters here."""

    def __init__(self, values):
        self.values = values

    def __array__(self, *_, **__):
        raise RuntimeError("Can't call numpy() on Tensor that requires grad.")

    def detach(self):
        return np.array(self.values, np.float32)


def test_a_row_may_be_tensors_in_pieces(loop):
    path = [(Tensor([[w]]), Tensor(b)) for w, b in loop(X, Y, [0, 0], 0.01, 30)]
    assert check(LINE, path, 0.01).diagnosis.is_right


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"problem": len}, "must be a gdcore.Problem"),
        ({"path": [[0, 0]]}, "at least two rows"),
        ({"path": []}, "a row for each"),
        ({"path": [[0, 0, 0], [1, 1, 1]]}, "2 parameters, and has 3"),
        ({"path": [[0, 0], [1]]}, "rows of equal length"),
        ({"path": "w = 1"}, "real numbers"),
        ({"path": [[np.nan, 0], [1, 1]]}, "first row"),
        ({"rate": -1}, "above 0"),
        ({"steps": 100}, "list the step of each"),
        ({"steps": [5, 5]}, "rise"),
        ({"steps": [0, 10**6]}, "At most 100,000"),
        ({"losses": [1] * 9}, "one number for each"),
        ({"momentum": 0.9}, "An option must be"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(InputError, match=words):
        check(**{"problem": LINE, "path": [[0, 0], [1, 1]]} | arguments)


@pytest.mark.parametrize("options", [{}, {"l2": 0.3}, {"intercept": False}])
@pytest.mark.parametrize(("factor", "faults"), [(1, ()), (0.5, ()), (-1, ("sign",)), (4, ("scale",))])
def test_a_loop_in_matrix_form_with_a_column_of_ones_is_checked_in_its_own_order(options, factor, faults):
    x, y = np.array([[1, 1], [1, 2], [1, 4], [1, 5.0]]), np.array([3, 4, 9, 10])
    path = [np.array([0.5, -1])]
    for _ in range(12):
        gradient = 2 * x.T @ (x @ path[-1] - y) / 4 + options.get("l2", 0) * path[-1] * [0, 1]
        path.append(path[-1] - 0.01 * factor * gradient)
    run = check(LeastSquares(x, y, **options), path, rate=0.01)
    assert run.faults == faults
    assert faults or run.right.params == pytest.approx(np.array(path))
