import contextlib
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from gdcore import Formula, InputError, descend, sweep
from gdcore.problems.formula.tree import FUNCTIONS

X, Y = 0.7, 1.9


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x^2+y^2", X**2 + Y**2),
        ("x**2", X**2),
        ("2x", 2 * X),
        ("2(x+1)", 2 * (X + 1)),
        ("(x+1)(x-1)", X**2 - 1),
        ("x[x + {1}]", X * (X + 1)),
        ("xy", X * Y),
        ("3x^2y", 3 * X**2 * Y),
        ("xy²", X * Y**2),
        ("x¹²", X**12),
        ("x⁻¹", 1 / X),
        ("e⁻ˣ", math.exp(-X)),
        ("−x^2", -(X**2)),
        ("x^2^3", X**8),
        ("x^2/2", X**2 / 2),
        ("½x²", X**2 / 2),
        ("1 - x - y", 1 - X - Y),
        ("x/y/2", X / Y / 2),
        ("2×x·y÷3", 2 * X * Y / 3),
        ("√x + 1", math.sqrt(X) + 1),
        ("2πx", 2 * math.pi * X),
        ("|x - y|", Y - X),
        ("||x - 1| - 2|", 1.7),
        ("2|x||y - 3|", 2 * X * (3 - Y)),
        ("sin x + 1", math.sin(X) + 1),
        ("sin 2x cos x", math.sin(2 * X) * math.cos(X)),
        ("sin x / cos x", math.tan(X)),
        ("xsinx", X * math.sin(X)),
        ("sin x^2", math.sin(X**2)),
        ("sin(x)^2", math.sin(X) ** 2),
        ("sin^2(x)", math.sin(X) ** 2),
        ("sin²x", math.sin(X) ** 2),
        ("e^-x", math.exp(-X)),
        ("e^-x^2", math.exp(-(X**2))),
        ("e^x sin x", math.exp(X) * math.sin(X)),
        ("2e-3x", 0.002 * X),
        ("2e-x", 2 * math.e - X),
        ("2e^x", 2 * math.exp(X)),
        ("log(x) + log10(y)", math.log(X) + math.log10(Y)),
        ("max(x, y) - min(x, 0)", Y),
        ("X^2 + Sin(Y)", X**2 + math.sin(Y)),
        ("f(x) = x^2", X**2),
        ("y = x^2", X**2),
        ("L(w) = w^2", X**2),
        ("x+" * 149 + "x", 150 * X),
    ],
)
def test_a_formula_is_read_as_people_mean_it(text, value):
    formula = Formula(text)
    assert formula.loss([X, Y][: formula.size]) == approx(value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x + foo(x)", "“foo” at position 5 is not a known name"),
        ("sine x", "“sine” at position 1 is not a known name"),
        ("__import__('os')", "“__import__” at position 1 is not a known name"),
        ("x.real", "“.” at position 2 is not a symbol"),
        ("x +", "“+” at position 3 needs something after it"),
        ("x + * 2", "“*” at position 5 needs a number or a variable"),
        ("2(x + 1", "“(” at position 2 is never closed"),
        ("x + 1)", "“)” at position 6 has no opening bracket"),
        ("0,5x", "write decimals with a point"),
        ("x2", "“x2” at position 1 needs an operator"),
        ("1/2x", "“1/2x” at position 1 can be read two ways"),
        ("e^2x", "two ways"),
        ("e^xy", "two ways"),
        ("sin x/2", "two ways"),
        ("sin x y", "two ways"),
        ("√2x", "two ways"),
        ("log2x", "two ways"),
        ("x²^3", "add brackets"),
        ("sin^-1(x)", "an inverse or a reciprocal"),
        ("sin⁻¹x", "an inverse or a reciprocal"),
        ("|2|x|-1|", "use abs"),
        ("max(x)", "two arguments"),
        ("x^2 = 4", "“=” at position 5 makes this an equation"),
        ("y = x + y", "both sides"),
        ("f(x) = x + y", "“y” at position 12 does not belong"),
        ("w + x", "“w” at position 1 does not belong"),
        ("x + 9^9^9^9", "“9^9^9” at position 7 is too large"),
        ("1e999x", "too large"),
        ("x/(1 - 1)", "divides by zero"),
        ("x + ln(0)", "“ln(0)” at position 5 is undefined"),
        ("5", "no variable"),
        (" ", "empty"),
        ("x" * 301, "up to 300 characters"),
        ("(" * 21 + "x" + ")" * 21, "nested more than 20 deep"),
        ("-" * 299 + "x", "nested more than 20 deep"),
        ("sin^" * 70 + "x", "nested more than 20 deep"),
    ],
)
def test_a_refusal_points_at_its_cause(text, words):
    with pytest.raises(InputError) as refusal:
        Formula(text)
    assert words in str(refusal.value)


PIECES = [*"xxxy0129e.+-*/^()(|,= ²⁻√π\n", "sin", "ln", "max", "1e300", "x^2", "^x", "(x-1)"]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), min_size=20) | st.lists(st.text())
)
def test_any_text_is_a_formula_or_is_refused(texts):
    for text in texts:
        with contextlib.suppress(InputError):
            formula = Formula(text)
            assert formula.gradient(np.zeros((3, formula.size))).shape == (3, formula.size)
            assert formula.latex
            assert all(formula.gradient_latex)


@pytest.mark.parametrize(
    "text",
    ["x" * 300, "(" * 19 + "9x" + ")^99" * 19, "tanh(xy+" * 20 + "x" + ")" * 20, "x^" * 20 + "x"],
    ids=["product", "powers", "functions", "tower"],
)
def test_the_largest_formulas_are_differentiated_and_typeset(text):
    assert all(Formula(text).gradient_latex)


@pytest.mark.parametrize(
    "text",
    [
        *(f"{name}(xy/2)" for name in FUNCTIONS if name not in {"max", "min", "sign"}),
        *["max(x^2, y) + min(x^2, y^3)", "x^y", "2^x y^-1.5", "(x - y)/(x + y)", "-x sign(y)", "x^1 y^0"],
    ],
)
def test_the_gradient_is_the_slope_of_the_loss(text, check_gradient):
    check_gradient(Formula(text), [X, Y])


@pytest.mark.parametrize(
    ("text", "latex", "slopes"),
    [
        ("w²", "w^{2}", ["2 w"]),
        ("0.1x^2 + 2y^2", "0.1 x^{2} + 2 y^{2}", ["0.2 x", "4 y"]),
        ("(x-3)^2", r"\left(x - 3\right)^{2}", [r"2 \left(x - 3\right)"]),
        ("(x+1)(x-1)", r"\left(x + 1\right) \left(x - 1\right)", ["2 x"]),
        ("1 - (x - 2*3)", r"1 - \left(x - 2 \cdot 3\right)", ["-1"]),
        ("x ln x", r"x \ln\left(x\right)", [r"\ln\left(x\right) + 1"]),
        ("sin(πx)", r"\sin\left(\pi x\right)", [r"\pi \cos\left(\pi x\right)"]),
    ],
)
def test_a_formula_is_typeset_with_its_derivatives(text, latex, slopes):
    formula = Formula(text)
    assert (formula.latex, list(formula.gradient_latex)) == (latex, slopes)


def test_the_variables_are_the_fewest_that_do_unless_they_are_given():
    found = [Formula(text).variables for text in ("w^2", "x^2", "y^2", "f(x, y) = x^2")]
    assert found == [("w",), ("x",), ("x", "y"), ("x", "y")]
    assert Formula("x^2", variables=("x", "y")).gradient([3, 5]).tolist() == [6, 0]


def test_the_domain_is_that_of_the_formula_as_typed():
    for text in ("ln(x)", "exp(ln(x))", "sqrt(x)^2", "x^0.5"):
        assert np.isnan([Formula(text).loss([-1]), *Formula(text).gradient([-1])]).all()


@pytest.mark.parametrize(
    ("text", "minimum", "limit"),
    [
        ("(x - 3)^2 + 1", [3], 1),
        ("x(x - 2)/4", [1], 4),
        ("x^2 + xy + y^2 - 3x", [2, -1], 2 / 3),
        ("x^2 + 1e-20(y - 5)^2", [0, 5], 1),
        ("(0.1x + 0.3y)^2", [0, 0], 10),
    ],
)
def test_a_quadratic_knows_its_minimum_and_its_limit(text, minimum, limit):
    formula = Formula(text)
    assert (formula.minimum, formula.stability_limit) == (approx(minimum), approx(limit))


@pytest.mark.parametrize(
    "text", ["x^2 - y^2", "-x^2", "xy", "x^2 + y", "(x - y)^2 + x", "x^4", "x^2 - x^2", "3x"]
)
def test_nothing_else_claims_a_limit(text):
    formula = Formula(text)
    assert formula.quadratic is formula.minimum is formula.stability_limit is None


def test_dive_into_deep_learning():
    ends = [run.params[-1, 0] for run in sweep(Formula("x^2"), [10], [0.05, 0.2, 1.1], 10)]
    assert ends == approx([3.486784, 0.060466, 61.917364], abs=5e-7)
    good, wild = sweep(Formula("0.1x^2 + 2y^2"), [-5, -2], [0.4, 0.6], 20)
    assert good.params[-1] == approx([-0.943467, -0.000073], abs=5e-7)
    assert wild.params[-1] == approx([-0.387814, -1673.365109], abs=5e-7)
    assert descend(Formula("x^2"), [10], 1, 10).verdict.kind == "oscillating"


def test_a_formula_can_be_cached_by_pickling():
    assert pickle.loads(pickle.dumps(Formula("sigmoid(x)", ("x", "y")))).loss([0, 1]) == 0.5


def test_a_large_grid_is_evaluated_whole():
    x, y = np.meshgrid(np.arange(300.0), np.arange(200.0))
    assert np.array_equal(Formula("x^2 y").gradient(np.stack([x, y], -1)), np.stack([2 * x * y, x * x], -1))


def test_a_long_run_of_a_long_formula_is_refused():
    with pytest.raises(InputError, match="operations, and the limit is"):
        descend(Formula("x" * 300), [1], 0.1, 100_000)
