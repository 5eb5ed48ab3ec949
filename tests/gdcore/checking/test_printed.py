"""Reading what programs print."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore import InputError, LeastSquares
from gdcore.checking.printed import read_printed

ROWS = [(0, 0.0, 0.5, 9.25), (100, -1.25, 0.004, 8.1), (1200, 1.5, 40.0, 2900.5)]


@pytest.mark.parametrize(
    "line",
    [
        "Iteration {0}: w = {1}, b = {2}, cost = {3}",
        "Iteration {0:4}: Cost {3:0.5e}  dj_dw: -6.500e+02, dj_db: -4.000e+02   w: {1: 0.3e}, b:{2: 0.5e}",
        "m {1}, b {2}, cost {3} iteration {0}",
        "Epoch [{0}/5000], Loss: {3}, weight: tensor([[{1}]], requires_grad=True), bias: tensor([{2}])",
        "epoch {0}/5000 | train_loss={3} | lr=0.01 | slope=np.float64({1}) | intercept=np.float64({2})",
        "After {0:,} iterations b = {2}, m = {1}, error = {3:,}",
        "Step {0}\n  θ₁ = {1}\n  θ₀ = {2}\n  J = {3}\n---",
        "i={0},w={1},b={2},loss={3}",
        "iter {0}: theta = [{1:e} {2}], MSE = {3}",
        "it {0} theta[0]={2} theta[1]={1} loss {3} grad_w 3",
        "{0}\t{1}\t{2}\t{3}",
        "| {0} | {1} | {2} | {3} |",
        "{0} [{1}, {2}] {3}",
    ],
)
def test_labels_and_columns_in_the_ways_that_tutorials_print_them(line):
    printed = read_printed("\n".join(["Training…", *(line.format(*row) for row in ROWS), "Done in 3 s"]))
    np.testing.assert_allclose(np.column_stack([printed.steps, printed.values]), ROWS)
    again = read_printed(printed.as_columns())
    np.testing.assert_array_equal(again.values, printed.values)


def test_a_header_gives_the_order_of_the_columns():
    printed = read_printed("   cost    b    w\n0  9.5  0.1  2\n1  8.5  0.2  3")
    assert (printed.values.tolist(), printed.steps.tolist()) == ([[2, 0.1, 9.5], [3, 0.2, 8.5]], [0, 1])


def test_an_unnamed_loss_column_is_found_by_its_values():
    problem = LeastSquares([1, 2], [300, 500])  # by hand: the losses at (0, 0) and (100, 0)
    assert read_printed("170000 0 0\n65000 100 0").arranged_for(problem).losses.tolist() == [170000, 65000]


def test_a_start_and_a_summary_have_no_step_numbers():
    printed = read_printed(
        "Start: w = 0, b = 0\nstep 0: w = 1, b = 2\nstep 1: w = nan, b = inf\nFinal w = 3, b = 4"
    )
    assert printed.steps.tolist() == [0, 1, 2]
    np.testing.assert_array_equal(printed.values, [[0, 0], [1, 2], [np.nan, np.inf]])


def test_decimal_commas_and_true_minus_signs():
    assert read_printed("w = 1,25 b = −0,5\nw = 2,5 b = 0,125").values.tolist() == [
        [1.25, -0.5],
        [2.5, 0.125],
    ]


def test_a_long_output_keeps_its_first_rows_and_its_last():
    steps = read_printed("\n".join(f"step {i} w {i}.5 b 1" for i in range(5000))).at_most(60).steps
    assert (steps[:30].tolist(), steps[-1], len(steps)) == (list(range(30)), 4999, 60)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "too little"),
        ("__import__('os').getcwd()", "too little"),
        ("epoch 1 loss 3\nepoch 2 loss 2", "only the loss"),
        ("step 2 w 1 b 1\nstep 1 w 1 b 1", "must rise"),
        ("w: [1 2 3], b: 1\nw: [1 2 4], b: 2", "several weights"),
        ("1.5 2 3 4 5\n1.5 2 3 4 5", "5 columns"),
        ("1" * 1_000_001, "more than 1,000,000"),
    ],
    ids=lambda text: text[:20],
)
def test_what_cannot_be_read_is_named(text, words):
    with pytest.raises(InputError, match=words):
        read_printed(text)


@given(st.lists(st.sampled_from([*"wb=:,.[]()-e019 \n\n", "step ", "loss ", "nan", "w=1 b=2", "1e999"])))
def test_any_text_gives_rows_or_a_message(pieces):
    try:
        printed = read_printed("".join(pieces))
    except InputError:
        return
    np.testing.assert_array_equal(read_printed(printed.as_columns()).values, printed.values)
