"""What the ball rolls on: a curve for one parameter, a surface for two, and a slice for more."""

import math
from collections.abc import Sequence

import numpy as np

from gdcore import LeastSquares, Problem, Run
from gdcore.arrays import Array
from gdcore.problems.linear_model import LinearModel
from gdcore.problems.symbols import symbols
from gdview.lessons.runs import framing
from gdview.scene import curve, figures
from gdview.scene.bowl import TITLES
from gdview.scene.records import LETTERS, Mark, Panel
from gdview.scene.surface import WHOLE, Surface, grid_size

#: A grid's points along a side: at least, however slow the loss is, and at most, since a notebook stores them.
COARSEST, FINEST = 5, 59
#: The most numbers in all of a grid's points, which bounds the memory when there are very many parameters.
MOST_NUMBERS = 30_000_000
#: Heights go on a log scale if the frame's corners are this many times higher than the start.
TOWERING = 12
MAGNIFICATION = 30
#: A curve is drawn this share of its depth above the start, so that steep sides do not flatten its dips.
HEADROOM = 1.0
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉", "[]")
SLOW = "The loss is slow to work out, so it is drawn coarsely, from {} points."


def ground_of(problem: Problem, runs: Sequence[Run]) -> "CurveGround | SurfaceGround":
    points, minima = np.vstack([framing.calm_part(run) for run in runs]), framing.minima_of(runs)
    return (CurveGround if problem.size == 1 else SurfaceGround)(problem, runs, points, minima)


def _titles(problem: Problem) -> list[str]:
    words = dict(zip("wb", TITLES, strict=True)) if isinstance(problem, LinearModel) else {}
    return [words.get(symbol, symbol.translate(SUBSCRIPTS)) for symbol in symbols(problem)[:2]]


def _least(runs: Sequence[Run], lowest_drawn: float) -> float:
    """A loss that falls for ever is let run off the chart."""
    settling = [run.losses.min() for run in runs if run.verdict.kind not in {"no_minimum", "diverged"}]
    return float(min([lowest_drawn, *settling]))


class CurveGround:
    held = ""

    def __init__(self, problem: Problem, runs: Sequence[Run], points: Array, minima: Array) -> None:
        (across,) = framing.axes_around(_titles(problem), points, minima)
        count = max(problem.affordable(curve.POINTS), COARSEST)
        x = np.linspace(across.low, across.high, count)
        losses = problem.loss(x[:, None])
        first = max(run.losses[0] for run in runs)
        lowest = min(first, *losses[np.isfinite(losses)])
        highest = first + HEADROOM * (first - lowest) if first > lowest else np.inf
        height = figures.framing("loss", losses[losses <= highest], first)
        self.stills = {"curve": curve.still(across, height, x, losses)}
        self._minima = (minima[:, 0], problem.loss(minima))
        self.has_minimum = len(minima) > 0
        floor = self._minima[1].min() if self.has_minimum else lowest
        self.least, self.remarks = _least(runs, floor), [SLOW.format(count) * (count < curve.POINTS)]

    def channels(self, params: Array, losses: Array) -> dict[str, Array]:
        return {"x": params[:, 0], "loss": losses, "excess": losses - self.least}

    def panels(self, tracks: Sequence[int]) -> list[Panel]:
        marks = [Mark("star", self._minima, colour="best")]
        for track in tracks:
            tag = LETTERS[track] * (len(tracks) > 1)
            marks.append(Mark("trail", ("x", "loss"), track, label=f"{tag} off the chart".strip(), tag=tag))
        caption = f"{self.stills['curve'].axes[0].title} {{x}}   loss {{loss}}" * (len(tracks) == 1)
        return [Panel("The curve and the ball", "curve", marks, main=True, caption=caption)]


class SurfaceGround:
    held = ""  # for a slice, how much of the path it holds

    def __init__(self, problem: Problem, runs: Sequence[Run], points: Array, minima: Array) -> None:
        start = max(runs, key=lambda run: run.losses[0]).params[0]
        self.remarks: list[str] = []
        if isinstance(problem, LeastSquares) and problem.size == 2:
            self.surface = Surface.of_line(problem, start, titles=_titles(problem))
        else:
            self.surface = self._framed(problem, runs, start, points, minima)
        self.stills = {"surface": self.surface.solid, "contours": self.surface.contours}
        self.least = _least(runs, self.surface.least)
        self.has_minimum = len(minima) > 0 and math.isclose(
            float(problem.loss(minima[0])), self.least, abs_tol=1e-6 * self.surface.depth
        )

    def _framed(
        self, problem: Problem, runs: Sequence[Run], start: Array, points: Array, minima: Array
    ) -> Surface:
        plane, titles = WHOLE, _titles(problem)
        if problem.size > 2:
            lowest = min(runs, key=lambda run: run.losses.min())
            origin = minima[0] if len(minima) else framing.calm_part(lowest)[-1]
            (plane, share), titles = framing.principal_slice(points, origin), ["direction u", "direction v"]
            self.held = f"holds {math.floor(100 * share + 1e-6)}% of the path’s spread"
            self.remarks.append(
                f"The surface is a slice through {problem.size:,} parameters, and {self.held}. "
                "The loss curve is the true one."
            )
        x, y = framing.axes_around(titles, plane.coordinates(points), plane.coordinates(minima))

        usual = min(grid_size(problem), FINEST)
        size = max(math.isqrt(min(problem.affordable(usual**2), MOST_NUMBERS // problem.size)), COARSEST)
        self.remarks.append(SLOW.format(f"{size} × {size}") * (size < usual))
        corners = np.array([[across, up] for across in (x.low, x.high) for up in (y.low, y.high)])
        first = max(run.losses[0] for run in runs)
        # A coarse grid misses the bottom, and a ball that lay below the grid would be out of the picture.
        ends = plane.coordinates(np.array([framing.calm_part(run)[-1] for run in runs]))
        floor = float(np.nanmin([first, *problem.loss(minima), *problem.loss(plane.params(ends))]))
        towers = (
            first > floor and (problem.loss(plane.params(corners)) > floor + TOWERING * (first - floor)).any()
        )
        return Surface.over(problem, x, y, minima, start, MAGNIFICATION * bool(towers), plane, size, floor)

    def channels(self, params: Array, losses: Array) -> dict[str, Array]:
        channels = self.surface.channels(params, losses)
        return channels if self.least == self.surface.least else channels | {"excess": losses - self.least}

    def panels(self, tracks: Sequence[int]) -> list[Panel]:
        first, second = self.surface.names
        place = f"{first} {{x}}   {second} {{y}}   " * (self.surface.problem.size == 2)
        return self.surface.panels(tracks, f"{place}loss {{loss}}" * (len(tracks) == 1), click=None)
