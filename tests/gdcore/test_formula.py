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
        ("(x[0]-1)**2 + (x[1]-3)**2", (X - 1) ** 2 + (Y - 3) ** 2),
        ("100*(x(2) - x(1)^2)^2", 100 * (Y - X**2) ** 2),
        ("x(2) + x", 3 * X),
        ("x1^2 + 3x1x2 - x2", X**2 + 3 * X * Y - Y),
        ("f(x) = x[1] - x[0]", Y - X),
        ("J(theta0, theta1) = theta0 - 2theta1", X - 2 * Y),
        ("θ₀² + sinθ₁", X**2 + math.sin(Y)),
        ("u^2 + 3uv", X**2 + 3 * X * Y),
        ("u(1 - v) + u", X * (1 - Y) + X),
        ("(2w + b - 5)^2", (2 * X + Y - 5) ** 2),
        ("t cost", X * math.cos(X)),
        ("etan(x)", math.e * math.tan(X)),
        ("sin2x", math.sin(2 * X)),
        ("np.sin(x) * math.exp(-y) + np.pi", math.sin(X) * math.exp(-Y) + math.pi),
        ("np.square(x - 1) + np.power(y, 3) + pow(x, 2)", (X - 1) ** 2 + Y**3 + X**2),
        ("np.maximum(0, x) + math.fabs(-y)", X + Y),
        (r"\frac{1}{2}x^{2} + \dfrac{y}{x + 1}", X**2 / 2 + Y / (X + 1)),
        (r"$f(x_{1}, x_2) = \sin\left(x_1\right) \cdot \cos x_{2}$", math.sin(X) * math.cos(Y)),
        (r"\sqrt{\theta} + \sqrt[3]{\theta}\,e^{-2\theta}", X**0.5 + X ** (1 / 3) * math.exp(-2 * X)),
        (r"\log_2 x + \left|x - y\right| \times \sin\frac{\pi}{2}", math.log2(X) + Y - X),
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
        ("w + x + b", "one or two variables, and has"),
        ("x[0] + x[1] + x[2]", "one or two variables, and has x₀, x₁, x₂"),
        ("x2 + y2", "write x^2 for a power, or x_2 for an index"),
        ("x3 + x2", "write x^3 for a power"),
        ("sqr(x)", "“sqr” at position 1 is not a known name: use sqrt or square"),
        ("cot(x)", "use 1/tan"),
        ("math.log(x, 2)", "log(x)/log(3)"),
        ("erf(r)", "not a known name"),
        ("sinc(x)", "not a known name"),
        ("np.sum(x)", "“sum” at position 4 is not a known name"),
        ("g(x) + 1", "not a known function"),
        ("A + a^2", "capital"),
        ("x[-1]^2", "one index from 0 up"),
        ("x[i]^2", "one index from 0 up"),
        (r"\frac12 x", "two pairs of braces"),
        (r"\sqrt[4]{x}", "x^(1/4)"),
        ("power(x)", "two arguments"),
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


PIECES = [
    *"xxxy0129e.+-*/^()(|,= ²⁻√π\n",
    "sin",
    "ln",
    "max",
    "1e300",
    "x^2",
    "^x",
    "(x-1)",
    *"θ₁_[]{}u\\",
    "\\frac",
    "np.",
    "square",
]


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
        ("theta1^3", r"\theta_{1}^{3}", [r"3 \theta_{1}^{2}"]),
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


@pytest.mark.parametrize(
    ("text", "names", "latex"),
    [
        ("x[1] + x[0]^2", "x₀ x₁", "x_{0} x_{1}"),
        ("x_10 + x_9", "x₉ x₁₀", "x_{9} x_{10}"),
        ("b^2 + w", "w b", "w b"),
        ("b^2 + a", "a b", "a b"),
        ("v + u", "u v", "u v"),
        ("f(y, x) = y", "x y", "x y"),
        ("theta^2", "θ", r"\theta"),
        (r"beta + \alpha", "α β", r"\alpha \beta"),
        ("theta_1 + θ₀", "θ₀ θ₁", r"\theta_{0} \theta_{1}"),
    ],
)
def test_variables_come_in_their_natural_order(text, names, latex):
    formula = Formula(text)
    assert (list(formula.variables), list(formula.variables_latex)) == (names.split(), latex.split())
    assert pickle.loads(pickle.dumps(formula)).variables == formula.variables


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("x", "x y"),
        ("y", "x y"),
        ("w", "w b"),
        ("b", "w b"),
        ("x1", "x₁ x₂"),
        ("x_2", "x₁ x₂"),
        ("u v", "u v"),
    ],
)
def test_a_second_variable_is_supplied_on_request(text, names):
    assert list(Formula(text, size=2).variables) == names.split()


def test_one_variable_can_be_insisted_on():
    assert pickle.loads(pickle.dumps(Formula("y^2", size=1))).variables == ("y",)
    with pytest.raises(InputError, match="may have one variable, and has x, y"):
        Formula("xy", size=1)


def test_indexed_variables_descend_to_their_own_minimum():
    run = descend(Formula("(x[0]-1)**2 + (x[1]-3)**2"), [0, 0], 0.25, 100)
    assert run.params[-1] == approx([1, 3])


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("3/4x", [0.75 * X, 3 / (4 * X)]),
        ("x/2(x + 1)", [X / 2 * (X + 1), X / (2 * (X + 1))]),
        ("2^3x", [8 * X, 2 ** (3 * X)]),
        ("cos x/3", [math.cos(X) / 3, math.cos(X / 3)]),
        ("√2x", [2**0.5 * X, (2 * X) ** 0.5]),
    ],
)
def test_an_ambiguous_formula_is_offered_back_in_both_meanings(text, values):
    with pytest.raises(InputError) as refusal:
        Formula(text)
    offers = str(refusal.value).removesuffix(".").partition(": write ")[2].split(" or ")
    assert [Formula(offer).loss([X]) for offer in offers] == approx(values)


@pytest.mark.parametrize(
    "text", ["theta0^2/(1 + theta1^2)", "sign(u) cbrt(v) + log10(|u|)", "max(x1, 2e-9x2)^3"]
)
def test_a_formula_s_own_latex_is_read_back(text):
    formula = Formula(text)
    assert Formula(formula.latex).loss([X, Y]) == approx(formula.loss([X, Y]))
    assert [Formula(slope, formula.variables).loss([X, Y]) for slope in formula.gradient_latex] == approx(
        formula.gradient([X, Y])
    )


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
