"""Signed values as bytes, for the marks that colour an area: 0 is full blue, 255 full orange, and the middle neither."""

from typing import Any

import numpy as np

from gdcore.arrays import Array
from gdview.scene.records import Mark

#: A logit of this size is drawn at full strength.
SURE = 5


def as_bytes(shares: Array) -> Any:
    """From -1 to 1. What has overflowed has no sign."""
    return (127.5 + 127.5 * np.nan_to_num(shares).clip(-1, 1)).round().astype(np.uint8)


@np.errstate(all="ignore")
def of_values(grids: Array, strongest: Array | float) -> Any:
    """For a `shade` or an `edge`. Bytes hold square roots, which keeps the small values that place an edge."""
    return as_bytes(_rooted(grids / strongest))


@np.errstate(all="ignore")
def of_logits(grids: Array) -> Any:
    """(frames, side, side). The logits on both sides of a steep edge must fit, or it would be drawn as stairs."""
    strongest = np.full(len(grids), float(SURE))
    for rows in (grids, grids.mT):
        at_edge = np.where((rows[:, 1:] > 0) != (rows[:, :-1] > 0), np.abs(np.diff(rows, axis=1)), 0)
        strongest = np.fmax(strongest, at_edge.max(axis=(1, 2)))
    return of_values(grids, strongest[:, None, None])


def regions(channel: str, track: int) -> list[Mark]:
    """Two classes' regions, and the boundary between them."""
    return [Mark("shade", (channel,), track), Mark("edge", (channel,), track, "ink")]


def marker(values: Array, strongest: float) -> dict[str, Any]:
    """Plotly's colours for points, on the scale of `of_values`."""
    scale = [[0, "class0"], [0.5, "card"], [1, "class1"]]
    return {"color": _rooted(values / strongest), "colorscale": scale, "cmin": -1, "cmax": 1}


def _rooted(shares: Array) -> Array:
    return np.asarray(np.copysign(np.sqrt(np.abs(shares)), shares))
