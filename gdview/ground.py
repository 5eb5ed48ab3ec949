"""The ground under a path, as a surface and as contours: any loss within a range, or a line fit's bowl."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np

from gdcore import InputError, LeastSquares
from gdcore.arrays import Array
from gdcore.numerals import brief
from gdview import figures
from gdview.scene import Axis, Still
from gdview.valley import Valley

Loss: TypeAlias = Callable[[Array], Array]


@dataclass(frozen=True, eq=False)
class Ground:
    loss: Loss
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

    @property
    def names(self) -> list[str]:
        """A letter for each parameter."""
        return [axis.title.split()[-1] for axis in self.surface.axes[:2]]

    @classmethod
    def of_fit(cls, problem: LeastSquares, start: Array) -> Self:
        valley = Valley(problem, start)
        stills = valley.surface(), valley.contours()
        return cls(problem.loss, problem.minimum[None], problem.least_loss, valley.depth, 0, *stills)

    @classmethod
    def over(
        cls, loss: Loss, x: Axis, y: Axis, minima: Array, start: Array, log: float, size: int = 101
    ) -> Self:
        """Any loss, from its values on a grid with `size` points a side.

        Unless `log` is 0 the height is logarithmic, and magnifies the lowest ground about that many times.
        """
        across, along = (np.linspace(axis.low, axis.high, size) for axis in (x, y))
        grid = np.stack(np.meshgrid(across, along), axis=-1)
        losses = loss(grid)
        losses[~(np.abs(losses) < 1e150)] = np.nan
        if np.isnan(losses).all():
            raise InputError("The formula has no value in this range. Change the range first.")
        least, most = float(min([np.nanmin(losses), *loss(minima)])), float(np.nanmax(losses))
        least = 0.0 if abs(least) < 1e-9 * min(most - least, 1) else least
        depth = max(most - least, 1e-9 * abs(least)) or 1.0
        lift, height = 0.0, Axis("loss", least, least + depth)
        if log:
            floor = 10.0 ** np.ceil(np.log10(max(np.nanmedian(losses) - least, 1e-9 * depth) / log))
            lift = float(round(10 - 10 * least / floor) * floor / 10)
            lift = 0.0 if floor / 2 < least < 10 * floor else lift
            title = (
                f"loss {'−' if lift < 0 else '+'} {brief(abs(lift), 12)}, log scale"
                if lift
                else "loss, log scale"
            )
            height = Axis(
                title,
                float(max(least + lift, floor / 2)),
                float(least + depth + max(lift, floor - least)),
                True,
            )
        heights = (losses + lift).clip(height.low)
        stride = -(-size // 60)  # a surface needs fewer points than contours do, and turns faster with them
        mesh = [values[::stride, ::stride] for values in (grid[..., 0], grid[..., 1], heights)]
        surface = figures.solid(
            (x, y, height), mesh, mesh[2], start, tall=0.24 if log else 0.36
        )  # low enough to see into the dips
        scale = np.log10 if log else np.asarray
        bands = figures.contour(across, along, scale(heights), *scale([height.low, height.high]).tolist())
        # Equal scales keep steps square to the contours, unless the range is too oblong to draw that way.
        ratio = 1 if 0.25 <= (x.high - x.low) / (y.high - y.low) <= 4 else None
        contours = figures.flat(
            x,
            replace(y, title=f"{y.title} (log levels)" if log else y.title),
            [bands],
            ratio=ratio,
        )
        return cls(loss, minima, least, depth, lift, surface, contours)
