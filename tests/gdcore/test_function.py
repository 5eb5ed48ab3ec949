"""A loss that is a plain Python function, and how runs print."""

import math

import numpy as np
import pytest

from gdcore import Function, InputError, Problem, descend, sweep
from gdcore.problems import function


def valley(p):
    return 0.1 * p[0] ** 2 + 2 * p[1] ** 2


@pytest.mark.parametrize("gradient", [None, lambda p: [0.2 * p[0], 4 * p[1]]])
def test_it_reproduces_dive_into_deep_learning_with_or_without_a_gradient(gradient):
    good, bad = sweep(Function(valley, 2, gradient), [-5, -2], [0.4, 0.6], 20)
    np.testing.assert_allclose(good.params[-1], [-0.943467, -0.000073], atol=1e-6)
    np.testing.assert_allclose(bad.params[-1], [-0.387814, -1673.365109], atol=1e-3)
    assert bad.verdict.kind == "diverged"


def test_differences_suit_a_function_that_works_in_float32():
    single = Function(lambda p: float(np.float32(100) + np.sin(np.float32(p[0]))), 1)
    assert single.gradient([1.0]) == pytest.approx(math.cos(1), rel=0.01)


def test_it_cannot_change_the_run_by_changing_its_argument():
    def careless(p):
        p -= 3
        return p @ p

    assert descend(Function(careless, 1), [0], 0.25, 30).params[-1] == pytest.approx(3)


@pytest.mark.parametrize(
    "loss", [lambda p: math.sqrt(p[0]), lambda p: np.sqrt(p[0]), lambda p: float(p[0]) ** 0.5]
)
def test_outside_its_domain_there_is_a_hole_and_no_error(loss):
    root = Function(loss, 1)
    np.testing.assert_array_equal(root.loss([[4], [-1]]), [2, np.nan])
    assert descend(root, [1], 0.5, 20).verdict.kind == "undefined"


def test_overflow_is_divergence():
    assert descend(Function(lambda p: math.cosh(p[0]), 1), [3], 2, 20).verdict.kind == "diverged"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((lambda p: p[2], 2), "raised IndexError"),
        ((lambda p: p, 2), "one number, and returned 2"),
        ((lambda p: None, 2), "returned 0"),
        ((valley, 2, lambda p: 1.0), "2 numbers, and returned 1"),
        (("x^2", 2), "must be a function"),
        ((valley, 0), "whole number"),
    ],
)
def test_a_mistake_in_it_is_named(arguments, words):
    with pytest.raises(InputError, match=words):
        descend(Function(*arguments), [1, 1], 0.1, 5)


def test_a_problem_written_for_one_vector_is_pointed_to_function():
    class Natural(Problem):
        size = 2
        loss = gradient = staticmethod(valley)

    with pytest.raises(InputError, match="use Function"):
        descend(Natural(), [1, 1], 0.1, 5)


@pytest.mark.parametrize("seconds", [0.002, 0.5])
def test_a_slow_function_is_never_refused_and_its_verdict_calls_it_sparingly(monkeypatch, seconds):
    clock = [0.0]
    monkeypatch.setattr(function.time, "perf_counter", lambda: clock[0])

    def slow(p):
        clock[0] += seconds
        return valley(p)

    run = descend(Function(slow, 2), [-5, -2], 0.4, 300)
    descending = clock[0]
    assert run.verdict.kind in {"converged", "slow"}
    assert clock[0] - descending < max(5, descending / 10)


def test_a_run_and_its_verdict_print_briefly():
    run = descend(Function(lambda p: p[0] ** 2, 1), [10], 0.05, 10)
    assert repr(run).splitlines() == [
        "Run of 10 steps at rate 0.05: loss 100 to 12.2, ending at 3.49.",
        f"{run.verdict.heading}. {run.verdict.reason}",
    ]
