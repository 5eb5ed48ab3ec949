"""A loss of one parameter, as a hill for a ball to roll on."""

import numpy as np

from gdcore.arrays import Array
from gdview.scene import figures
from gdview.scene.records import Axis, Still

POINTS = 601


def still(across: Axis, height: Axis, x: Array, losses: Array) -> Still:
    depth = height.high - height.low
    y = np.where(np.isfinite(losses), losses, np.nan).clip(height.low - depth, height.high + depth)
    y[1:][np.abs(np.diff(y)) > 1.5 * depth] = np.nan  # a pole is not a wall
    outline = np.nan_to_num(np.r_[np.nan, y, np.nan], nan=height.low)
    ground = figures.area(np.r_[across.low, x, across.high], outline, "ground-wash")
    return figures.flat(across, height, [ground, figures.line(x, y, "ground-100", width=3)])
