"""Named curves and surfaces to descend."""

from typing import NamedTuple

from gdcore.errors import check_number
from gdcore.numerals import exact, rounded
from gdcore.problems.formula import Formula


class Landscape(NamedTuple):
    problem: Formula
    ranges: list[tuple[float, float]]  # (low, high) for each variable: the part that is of interest
    start: tuple[float, ...]
    rate: float  # a good one for plain descent from `start`


def bowl(condition: float) -> Landscape:
    """A bowl that is `condition` times more curved along y than along x."""
    check_number("A condition number", condition, "[1, 1e12]")
    formula = Formula("x^2 + y^2" if condition == 1 else f"x^2 + {exact(condition)}y^2")
    return Landscape(formula, [(-5, 5), (-5, 5)], (-4, 3), rounded(0.9 / (1 + condition), 2))


CURVES = {
    "parabola": Landscape(Formula("w^2"), [(-12, 12)], (10,), 0.2),
    "valleys": Landscape(Formula("w^4/4 + w^3/3 - 3w^2 + 16"), [(-4.6, 3.8)], (3.5,), 0.02),
    "plateau": Landscape(Formula("1 - exp(-w^2)"), [(-4, 4)], (2.2,), 0.4),
    "cliff": Landscape(Formula("0.1w^2 + 2tanh(5(w - 3)) + 2"), [(-8, 8)], (6,), 1.0),
}

_HIMMELBLAU = Formula("(x^2 + y - 11)^2 + (x + y^2 - 7)^2")
_BEALE = Formula("(1.5 - x + xy)^2 + (2.25 - x + xy^2)^2 + (2.625 - x + xy^3)^2")
_RIPPLES = Formula("x^2 + y^2 + 6 - 3cos(2pi x) - 3cos(2pi y)")

SURFACES = {
    "valley": Landscape(Formula("0.1x^2 + 2y^2"), [(-6, 6), (-3, 3)], (-5, -2), 0.4),
    "rosenbrock": Landscape(Formula("(1 - x)^2 + 100(y - x^2)^2"), [(-2, 2), (-1, 3)], (-1.2, 1), 0.0015),
    "himmelblau": Landscape(_HIMMELBLAU, [(-5, 5), (-5, 5)], (-1, 1), 0.01),
    "beale": Landscape(_BEALE, [(-4.5, 4.5), (-4.5, 4.5)], (1, 1.5), 0.03),
    "saddle": Landscape(Formula("x^2 - y^2 + y^4/8 + 2"), [(-3, 3), (-3, 3)], (-2.5, 0.001), 0.1),
    "plateau": Landscape(Formula("1 - exp(-(x^2 + 2y^2)/2)"), [(-4, 4), (-4, 4)], (-3.3, -1.7), 0.8),
    "ripples": Landscape(_RIPPLES, [(-2.5, 2.5), (-2.5, 2.5)], (-2.3, 1.7), 0.003),
}
