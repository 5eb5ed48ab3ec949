"""Named curves and surfaces to descend. To add one, add a row to a table here."""

from dataclasses import dataclass
from itertools import product

from gdcore.errors import InputError
from gdcore.formula import Formula
from gdcore.lazy import lazy
from gdcore.numerals import brief, exact, rounded

Point = tuple[float, ...]

MAX_CONDITION = 1e12


@dataclass(frozen=True)
class Landscape:
    title: str
    formula: str
    ranges: tuple[tuple[float, float], ...]  # (low, high) to show, for each variable
    start: Point
    rate: float  # a good one for plain descent from `start`
    minima: tuple[Point, ...]  # all that are in view, local ones too, lowest first
    watch: str  # one sentence
    log_height: bool = False

    @lazy
    def problem(self) -> Formula:
        return Formula(self.formula)


def bowl(condition: float) -> Landscape:
    """A bowl that is `condition` times more curved along y than along x."""
    if not 1 <= condition <= MAX_CONDITION:
        raise InputError(f"A condition number must be between 1 and {brief(MAX_CONDITION)}.")
    return Landscape(
        title="Bowl",
        formula="x^2 + y^2" if condition == 1 else f"x^2 + {exact(condition)}y^2",
        ranges=((-5, 5), (-5, 5)),
        start=(-4, 3),
        rate=rounded(0.9 / (1 + condition), 2),
        minima=((0, 0),),
        watch="The steep way limits the rate; the flat way sets the pace.",
    )


CURVES = {
    "parabola": Landscape(
        title="Parabola",
        formula="w^2",
        ranges=((-12, 12),),
        start=(10,),
        rate=0.2,
        minima=((0,),),
        watch="The rate is fixed: steps shrink only if the slope does.",
    ),
    "valleys": Landscape(
        title="Two valleys",
        formula="w^4/4 + w^3/3 - 3w^2 + 16",
        ranges=((-4.6, 3.8),),
        start=(3.5,),
        rate=0.02,
        minima=((-3,), (2,)),
        watch="The start picks the valley, however deep the other is.",
    ),
    "plateau": Landscape(
        title="Plateau",
        formula="1 - exp(-w^2)",
        ranges=((-4, 4),),
        start=(2.2,),
        rate=0.4,
        minima=((0,),),
        watch="With almost no slope, the ball barely moves, high as it is.",
    ),
    "cliff": Landscape(
        title="Cliff",
        formula="0.1w^2 + 2tanh(5(w - 3)) + 2",
        ranges=((-8, 8),),
        start=(6,),
        rate=1.0,
        minima=((0,),),
        watch="One step on the cliff face throws the ball a long way.",
    ),
}

# Where x^2 + 3 - 3cos(2 pi x) has its dips, which solve x + 3 pi sin(2 pi x) = 0.
_DIPS = (0, -0.983364, 0.983364, -1.966545, 1.966545)

SURFACES = {
    "valley": Landscape(
        title="Narrow valley",
        formula="0.1x^2 + 2y^2",
        ranges=((-6, 6), (-3, 3)),
        start=(-5, -2),
        rate=0.4,
        minima=((0, 0),),
        watch="Plain descent zigzags across the valley and creeps along it.",
    ),
    "rosenbrock": Landscape(
        title="Rosenbrock",
        formula="(1 - x)^2 + 100(y - x^2)^2",
        ranges=((-2, 2), (-1, 3)),
        start=(-1.2, 1),
        rate=0.0015,
        minima=((1, 1),),
        watch="The curved valley is easy to find, and slow to follow.",
        log_height=True,
    ),
    "himmelblau": Landscape(
        title="Himmelblau",
        formula="(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        ranges=((-5, 5), (-5, 5)),
        start=(-1, 1),
        rate=0.01,
        minima=((3, 2), (-2.805118, 3.131313), (-3.779310, -3.283186), (3.584428, -1.848127)),
        watch="Four minima are equally deep. The start picks one.",
        log_height=True,
    ),
    "beale": Landscape(
        title="Beale",
        formula="(1.5 - x + xy)^2 + (2.25 - x + xy^2)^2 + (2.625 - x + xy^3)^2",
        ranges=((-4.5, 4.5), (-4.5, 4.5)),
        start=(1, 1.5),
        rate=0.03,
        minima=((3, 0.5),),
        watch="Steep walls and a flat floor: no one rate suits both.",
        log_height=True,
    ),
    "saddle": Landscape(
        title="Saddle",
        formula="x^2 - y^2 + y^4/8 + 2",
        ranges=((-3, 3), (-3, 3)),
        start=(-2.5, 0.001),
        rate=0.1,
        minima=((0, -2), (0, 2)),
        watch="The middle is level, but it is no minimum.",
    ),
    "plateau": Landscape(
        title="Plateau",
        formula="1 - exp(-(x^2 + 2y^2)/2)",
        ranges=((-4, 4), (-4, 4)),
        start=(-3.3, -1.7),
        rate=0.8,
        minima=((0, 0),),
        watch="On flat ground plain steps shrink, and adaptive ones do not.",
    ),
    "ripples": Landscape(
        title="Many local minima",
        formula="x^2 + y^2 + 6 - 3cos(2pi x) - 3cos(2pi y)",
        ranges=((-2.5, 2.5), (-2.5, 2.5)),
        start=(-2.3, 1.7),
        rate=0.003,
        minima=tuple(sorted(product(_DIPS, _DIPS), key=lambda point: point[0] ** 2 + point[1] ** 2)),
        watch="Any dip can trap a ball. Only the middle one is the lowest.",
    ),
}
