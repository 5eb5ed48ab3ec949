"""The loss of a line fit as a bowl to look into, and as contours.

The frame depends on the data and the start but never on a rate, so no run can flatten the picture.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdcore import LeastSquares
from gdcore.arrays import Array
from gdcore.problems.least_squares import Section
from gdview.scene import figures
from gdview.scene.records import Axis, Still

TITLES = ("slope w", "intercept b")
ROOM = 1.4  # the rim lies this many times as far from the minimum as the start


class Bowl:
    def __init__(
        self,
        problem: LeastSquares | Section,
        start: Array,
        titles: Sequence[str] = TITLES,
        *,
        equal_scales: bool = False,
        close: bool = False,
    ) -> None:
        """`close` frames only what lies below `start`, and not the usual start as well."""
        self.problem, self.start = problem, start
        # Unless told otherwise, stretch each axis by its own curvature, which opens a thin valley most.
        units = np.ones(2) if equal_scales else 1 / np.sqrt(np.diag(problem.hessian))
        steepest = np.linalg.eigvalsh(problem.hessian * np.outer(units, units))[-1]

        def reach(point: Array) -> float:
            """How far out a stable run from `point` can go: each principal error may change sign."""
            legs = problem.quadratic.errors(point)[:, None] * problem.quadratic.directions / units
            return float(np.linalg.norm([legs.sum(axis=0), legs[0] - legs[1:].sum(axis=0)], axis=1).max())

        # Frame the usual start first, so that a start clicked inside that frame leaves it as it is.
        radius = self.depth = 0.0
        for point in (start if close else np.zeros(2), start, problem.minimum + units):
            if radius == 0 or (
                point is start and (reach(point) > radius or problem.excess(point) > self.depth)
            ):
                radius = ROOM * reach(point)
                self.depth = max(
                    ROOM**2 * float(problem.excess(point)),
                    steepest * ((0.65 if equal_scales else 0.4) * radius) ** 2 / 2,
                )
        self.reach = radius * units
        (w, b), (dw, db) = problem.minimum.tolist(), self.reach.tolist()
        self.axes = (Axis(titles[0], w - dw, w + dw), Axis(titles[1], b - db, b + db))

    def solid(self) -> Still:
        """Cut at a level, or tall corners would hide the bottom."""
        problem = self.problem
        rays = self.reach * _circle(73)
        rim = rays * np.minimum(1, np.sqrt(self.depth / self._rise(rays)))[:, None]
        mesh = np.linspace(1e-3, 1, 17)[:, None, None] * rim
        across = np.linspace(-1, 1, 41)
        grid = np.stack(np.meshgrid(across, across), axis=-1)
        rise = self._rise(grid * self.reach)
        heights = np.where((rise <= self.depth) & (np.linalg.norm(grid, axis=-1) <= 1), rise, np.nan)
        least, depth = problem.least_loss, max(self.depth, 1e-12 * problem.least_loss)
        loss = Axis("loss", max(0, least - 0.1 * depth), least + depth)
        w, b = np.moveaxis(problem.minimum + mesh, -1, 0)
        # A long valley is seen best from one end.
        bowl = problem.quadratic
        long = np.ptp(np.linalg.norm(rim / self.reach, axis=1)) > 0.3
        facing = bowl.minimum + bowl.errors(self.start)[-1] * bowl.directions[-1] if long else self.start
        return figures.solid((*self.axes, loss), (w, b, least + self._rise(mesh)), least + heights, facing)

    def contours(self, remark: str = "") -> Still:
        """Exact ellipses. Contours traced on a grid break into beads in a thin valley."""
        bowl = self.problem.quadratic
        ellipse = (_circle(121) * np.sqrt(2 * self.depth / bowl.curvatures)) @ bowl.directions
        # A very long ellipse is two straight lines within the frame; plotly misdraws points far outside it.
        along = np.linalg.norm(bowl.directions[-1] / self.reach)
        rings = []
        for level in range(figures.LEVELS, 0, -1):
            ring = ellipse * np.sqrt(level / figures.LEVELS)
            length = ring @ bowl.directions[-1]
            ring -= np.outer(length - length.clip(-20 / along, 20 / along), bowl.directions[-1])
            w, b = (bowl.minimum + ring).T
            rings.append(figures.area(w, b, figures.SHADES[level - 1], outline="ground-line"))
        x, y = self.axes
        return figures.flat(
            x, replace(y, title=y.title + remark), rings, ratio=float(self.reach[0] / self.reach[1])
        )

    def _rise(self, offsets: Array) -> Array:
        return np.maximum(self.problem.excess(self.problem.minimum + offsets), 1e-300)


def _circle(count: int) -> Array:
    angles = np.linspace(0, 2 * np.pi, count)
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)
