"""Paths on a surface, for any problem: the stills, each run's channels, and the panels that join them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from gdcore import InputError, LeastSquares, Problem
from gdcore.arrays import Array
from gdcore.numerals import brief
from gdcore.problems.least_squares import Section
from gdview.scene import figures, panels
from gdview.scene.bowl import TITLES, Bowl
from gdview.scene.records import LETTERS, Axis, Mark, Panel, Still


class Slice(NamedTuple):
    """A plane through the parameters. With more than two, a ball's height on it is not its true loss."""

    origin: Array  # (d,)
    directions: Array  # (2, d), orthonormal

    @classmethod
    def through(cls, point: Array, first: int = 0, second: int = 1) -> Self:
        """Along two of the parameters, with the others held as they are at `point`."""
        directions = np.eye(len(point))[[first, second]]
        return cls(point - point @ directions.T @ directions, directions)

    def coordinates(self, params: Array) -> Array:
        return (params - self.origin) @ self.directions.T

    def params(self, coordinates: Array) -> Array:
        return self.origin + coordinates @ self.directions


WHOLE = Slice.through(np.zeros(2))


def grid_size(problem: Problem) -> int:
    """Points along each side. Each point of a loss on data reads all the rows."""
    return 41 if problem.rows else 101


@dataclass(frozen=True, eq=False)
class Surface:
    problem: Problem
    slice: Slice
    minima: Array  # (found, 2), lowest first
    least: float  # the lowest loss known
    depth: float  # from there to the top of the picture
    lift: float  # added to the loss to give the surface's height, which on a log axis must be positive
    solid: Still
    contours: Still

    @property
    def nbytes(self) -> int:
        return 600_000 + 32 * self.problem.rows

    @property
    def ranges(self) -> list[tuple[float, float]]:
        return [(axis.low, axis.high) for axis in self.contours.axes]

    @property
    def names(self) -> list[str]:
        """A symbol for each coordinate."""
        return [axis.title.split()[-1] for axis in self.solid.axes[:2]]

    @classmethod
    def of_line(
        cls,
        problem: LeastSquares,
        start: Array,
        plane: Slice = WHOLE,
        titles: Sequence[str] = TITLES,
        *,
        equal_scales: bool = False,
    ) -> Self:
        """The bowl of least squares, which is drawn exactly and frames itself. `plane` must hold the minimum."""
        on_plane = problem if plane is WHOLE else Section(problem, plane.directions)
        bowl = Bowl(on_plane, plane.coordinates(start), titles, equal_scales=equal_scales)
        return cls(
            problem,
            plane,
            on_plane.minimum[None],
            problem.least_loss,
            bowl.depth,
            0,
            bowl.solid(),
            bowl.contours(),
        )

    @classmethod
    def over(
        cls,
        problem: Problem,
        x: Axis,
        y: Axis,
        minima: Array,
        start: Array,
        log: float,
        plane: Slice = WHOLE,
        size: int = 0,
        lowest: float = np.inf,
    ) -> Self:
        """Any loss, from its values on a grid. Unless `log` is 0, the lowest ground is magnified about that much.

        `size` is the points along each side, and `lowest` a loss that the picture must reach down to.
        """
        size = size or grid_size(problem)
        across, along = (np.linspace(axis.low, axis.high, size) for axis in (x, y))
        grid = np.stack(np.meshgrid(across, along), axis=-1)
        losses = problem.loss(plane.params(grid))
        losses[~(np.abs(losses) < 1e150)] = np.nan
        if np.isnan(losses).all():
            raise InputError("The formula has no value in this range. Change the range first.")
        least, most = float(min([lowest, np.nanmin(losses), *problem.loss(minima)])), float(np.nanmax(losses))
        least = 0.0 if abs(least) < 1e-9 * min(most - least, 1) else least
        depth = max(most - least, 1e-9 * abs(least)) or 1.0
        lift, height = 0.0, Axis("loss", least, least + depth)
        if log:
            floor = 10.0 ** np.ceil(np.log10(max(np.nanmedian(losses) - least, 1e-9 * depth) / log))
            lift = (
                0.0 if floor / 2 < least < 10 * floor else float(round(10 - 10 * least / floor) * floor / 10)
            )
            added = f" {'−' if lift < 0 else '+'} {brief(abs(lift), 12)}" if lift else ""
            low, high = max(least + lift, floor / 2), least + depth + max(lift, floor - least)
            height = Axis(f"loss{added}, log scale", float(low), float(high), log=True)
        heights = (losses + lift).clip(height.low)
        stride = -(-size // 60)  # a surface needs fewer points than contours do, and turns faster with them
        mesh = [values[::stride, ::stride] for values in (grid[..., 0], grid[..., 1], heights)]
        tall = 0.18 if log else 0.36  # low enough to see into the dips
        solid = figures.solid((x, y, height), mesh, mesh[2], plane.coordinates(start), tall)
        scale = np.log10 if log else np.asarray
        bands = figures.contour(across, along, scale(heights), *scale([height.low, height.high]).tolist())
        # Equal scales keep steps at right angles to the contours, unless the range is too oblong to draw that way.
        ratio = 1 if 0.25 <= (x.high - x.low) / (y.high - y.low) <= 4 else None
        contours = figures.flat(
            x, replace(y, title=f"{y.title} (contours on a log scale)") if log else y, [bands], ratio=ratio
        )
        least = getattr(problem, "least_loss", least)
        return cls(problem, plane, plane.coordinates(minima), least, depth, lift, solid, contours)

    @np.errstate(all="ignore")
    def channels(self, params: Array, losses: Array | None = None) -> dict[str, Array]:
        """`x`, `y` and `height` place each of these points on the surface. `loss` and `excess` are its true ones."""
        problem, place = self.problem, self.slice.coordinates(params)
        loss = problem.loss(params) if losses is None else losses
        height = loss if problem.size == 2 else problem.loss(self.slice.params(place))
        excess = problem.excess(params) if isinstance(problem, LeastSquares) else loss - self.least
        return {
            "x": place[:, 0],
            "y": place[:, 1],
            "height": height + self.lift,
            "loss": loss,
            "excess": excess,
        }

    def stills(self, start: Array, clock: Axis, lowest: str = "minimum") -> dict[str, Still]:
        """The surface, its contours, and the axes of the loss curve."""
        excess = self.channels(start[None])["excess"].item()
        losses = panels.loss_stills(
            clock, self.least, excess if excess > 1e-20 * self.depth else self.depth, lowest
        )
        return {"surface": self.solid, "contours": self.contours, **losses}

    def marks(self, tracks: Sequence[int], *, solid: bool = False, star: str = "") -> list[Mark]:
        """The minima, labelled `star`, and a trail for each track. Trails that share a panel carry their letters."""
        at = ["x", "y", "height"][: 2 + solid]
        minima = [*self.minima.T, self.problem.loss(self.slice.params(self.minima)) + self.lift][: len(at)]
        trails = [Mark("trail", at, track, label="off the chart") for track in tracks]
        if len(tracks) > 1:
            trails = [
                replace(mark, label=f"{LETTERS[mark.track]} off the chart", tag=LETTERS[mark.track])
                for mark in trails
            ]
        return [Mark("star", minima, colour="best", label=star), *trails]

    def panels(
        self, tracks: Sequence[int], caption: str, *, star: str = "", click: str | None = "start"
    ) -> list[Panel]:
        """The surface and the contours, of which the view switch shows one."""
        solid, flat = self.marks(tracks, solid=True, star=star), self.marks(tracks, star=star)
        return [
            Panel("Loss surface", "surface", solid, True, {"view": "3d"}, caption),
            Panel("Loss contours", "contours", flat, True, {"view": "contours"}, caption, click),
        ]
