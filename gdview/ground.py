"""The ground that optimizers race over: a formula in x and y within a range, or a line fit's bowl."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gdcore import InputError, LeastSquares, Problem
from gdcore.numerals import brief, rounded
from gdcore.problem import Array
from gdview import figures
from gdview.scene import Axis, Still
from gdview.valley import Valley


@dataclass(frozen=True, eq=False)
class Ground:
    problem: Problem
    names: str  # a letter for each parameter
    minima: Array  # (found, 2), lowest first
    least: float  # the lowest loss known
    depth: float  # from there to the top of the picture
    lift: float  # added to the loss to give the surface's height, which on a log axis must be positive
    surface: Still
    contours: Still
    nbytes: int = 600_000

    @property
    def ranges(self) -> list[tuple[float, float]]:
        return [(axis.low, axis.high) for axis in self.contours.axes]

    @classmethod
    def of_fit(cls, problem: LeastSquares, start: Array) -> Self:
        valley = Valley(problem, start)
        stills = valley.surface(), valley.contours()
        return cls(problem, "wb", problem.minimum[None], problem.least_loss, valley.depth, 0, *stills)

    @classmethod
    def of_formula(
        cls, problem: Problem, ranges: Sequence[Sequence[float]], minima: Array, start: Array, log: bool
    ) -> Self:
        x, y = (Axis(name, low, high) for name, (low, high) in zip("xy", ranges, strict=True))
        across, along = (np.linspace(axis.low, axis.high, 101) for axis in (x, y))
        grid = np.stack(np.meshgrid(across, along), axis=-1)
        losses = problem.loss(grid)
        losses[~(np.abs(losses) < 1e150)] = np.nan
        if np.isnan(losses).all():
            raise InputError("The formula has no value in this range. Change the range first.")
        least, most = float(min([np.nanmin(losses), *problem.loss(minima)])), float(np.nanmax(losses))
        least = 0.0 if abs(least) < 1e-9 * min(most - least, 1) else least
        depth = max(most - least, 1e-9 * abs(least)) or 1.0
        lift, height = 0.0, Axis("loss", least, least + depth)
        if log:
            # A floor of about a thousandth of the usual height opens up the valleys.
            floor = 10.0 ** np.ceil(np.log10(max(np.nanmedian(losses) - least, 1e-9 * depth) / 1000))
            lift = rounded(floor - least, 6)
            title = f"loss {'−' if lift < 0 else '+'} {brief(abs(lift), 6)}, log scale"
            height = Axis(
                title,
                float(max(least + lift, floor / 2)),
                float(least + depth + max(lift, floor - least)),
                True,
            )
        heights = (losses + lift).clip(height.low)
        mesh = [values[::2, ::2] for values in (grid[..., 0], grid[..., 1], heights)]
        surface = figures.solid((x, y, height), mesh, mesh[2], start)
        scale = np.log10 if log else np.asarray
        bands = figures.contour(across, along, scale(heights), *scale([height.low, height.high]).tolist())
        # Equal scales keep steps square to the contours, unless the range is too oblong to draw that way.
        ratio = 1 if 0.25 <= (x.high - x.low) / (y.high - y.low) <= 4 else None
        contours = figures.flat(
            x,
            replace(y, title="y (log-spaced contours)" if log else "y"),
            [bands],
            ratio=ratio,
        )
        return cls(problem, "xy", minima, least, depth, lift, surface, contours)
