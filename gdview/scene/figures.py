"""Plotly figures, as plain dicts: building them through plotly's classes costs more than the descent.

Colours are names from player.css, so one figure serves the light theme and the dark.
"""

import html
import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdcore.numerals import brief
from gdview.scene.records import Axis, Still

Part: TypeAlias = dict[str, Any]

MOST_POINTS = 1000  # drawn in a scatter; a fit always uses every row
LEVELS = 10  # bands of colour, evenly spaced in height
SHADES = [f"ground-{round(100 * level / (LEVELS - 1))}" for level in range(LEVELS)]
RAMP = [[0, SHADES[0]], [1, SHADES[-1]]]


def flat(
    x: Axis,
    y: Axis,
    traces: Sequence[Part],
    *,
    notes: Sequence[Part] = (),
    ratio: float | None = None,
    key: str = "",
    grid: bool = True,
) -> Still:
    """A 2D figure. The y title lies above the plot, where it reads upright and costs no width.

    `ratio` fixes the length of a unit of y, in units of x. `key` says what a dashed line is, clear of all curves.
    """
    y_title = {"xref": "x domain", "yref": "y domain", "x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom"}
    layout: Part = {
        "xaxis": _flat_axis(x) | {"title": {"text": _text(x.title), "standoff": 2}},
        "yaxis": _flat_axis(y) | ({"scaleanchor": "x", "scaleratio": ratio} if ratio else {}),
        "annotations": [
            y_title | {"text": _text(y.title), "showarrow": False, "borderpad": 0, "xshift": 3},
            *([y_title | note(f"┄ {key}", 1, 1, "right bottom", "best") | {"borderpad": 0}] if key else []),
            *notes,
        ],
    }
    for axis in () if grid else ("xaxis", "yaxis"):
        layout[axis] |= {"showgrid": False}
    return Still({"data": list(traces), "layout": layout}, (x, y))


def blank(across: str, up: str, notes: Sequence[Part]) -> Still:
    """A page for a diagram, from 0 to 1 each way, with no axes drawn. Their titles are for its text alternative."""
    axis = {"range": [0, 1], "visible": False, "title": {"text": ""}}
    layout = {"xaxis": axis, "yaxis": axis, "annotations": list(notes)}
    return Still({"data": [], "layout": layout}, (Axis(across, 0, 1), Axis(up, 0, 1)))


def solid(
    axes: Sequence[Axis], mesh: Sequence[Array], heights: Array, start: ArrayLike, tall: float = 0.42
) -> Still:
    """A surface through the points `mesh` (x, y, z), seen from across the middle from `start`.

    Plotly draws 3D in float32, which a narrow range far from zero defeats, so it gets [-1, 1].
    """
    x, y, z = (_unit(axis, values) for axis, values in zip(axes, mesh, strict=True))
    # Triangles of our own: plotly's surface trace resamples to many times as many, and is slow to turn.
    index = np.arange(z.size).reshape(z.shape)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    triangles = np.concatenate([np.stack([a, b, c]), np.stack([a, c, d])], axis=1).reshape(3, -1)
    i, j, k = triangles[:, np.isfinite(z.ravel()[triangles]).all(axis=0)]
    points = np.stack([x, y, z], axis=-1)
    x, y, z = x.ravel(), y.ravel(), np.nan_to_num(z.ravel(), nan=-1, posinf=1, neginf=-1)
    surface = {
        "type": "mesh3d",
        **{"x": x, "y": y, "z": z, "i": i, "j": j, "k": k},
        **{"intensity": z, "colorscale": RAMP, "showscale": False},
        "lighting": {"ambient": 0.9, "diffuse": 0.14, "specular": 0.12, "roughness": 0.5, "fresnel": 0.05},
    }
    scene = {"aspectratio": {"x": 1, "y": 1, "z": tall}}
    across, along = (float(_unit(axis, value)) for axis, value in zip(axes, np.asarray(start), strict=False))
    # From a corner both axes can be read; from the far side the start is not behind the rim.
    corners = np.radians([27, 63, 117, 153, 207, 243, 297, 333])
    azimuth = corners[np.cos(corners - math.atan2(-along, -across) + 0.55).argmax()]
    return Still(
        {"data": [surface], "layout": {"scene": scene}}, axes, _unit(axes[2], heights), float(azimuth), points
    )


def level(x: Axis, y: float, colour: str = "best") -> Part:
    """A dashed line across the whole of a figure."""
    return line(_flat_axis(x)["range"], [y, y], colour, dash="4px,3px")


def line(x: ArrayLike, y: ArrayLike, colour: str, *, width: float = 1.3, dash: str = "solid") -> Part:
    style = {"color": colour, "width": width, "dash": dash}
    return {"x": np.asarray(x), "y": np.asarray(y), "mode": "lines", "line": style}


def area(x: ArrayLike, y: ArrayLike, colour: str, outline: str = "transparent") -> Part:
    return line(x, y, outline, width=0.8) | {"fill": "toself", "fillcolor": colour}


def contour(x: Array, y: Array, heights: Array, low: float, high: float) -> Part:
    """The same bands as on a surface whose heights run from `low` to `high`."""
    size = (high - low) / LEVELS
    return {
        "type": "contour",
        **{"x": x, "y": y, "z": heights, "showscale": False, "autocontour": False},
        "colorscale": RAMP,
        "contours": {"start": low + size, "end": high - size / 2, "size": size},
        "line": {"color": "ground-line", "width": 0.6},
    }


def regions(x: Array, y: Array, labels: ArrayLike, colours: Sequence[str]) -> Part:
    """A grid of cells, each in the colour that its label is the index of."""
    scale = [[(i + end) / len(colours), colour] for i, colour in enumerate(colours) for end in (0, 1)]
    limits = {"zmin": -0.5, "zmax": len(colours) - 0.5}
    return {
        "type": "heatmap",
        "x": x,
        "y": y,
        "z": np.asarray(labels),
        "colorscale": scale,
        "showscale": False,
        **limits,
    }


def points(x: Array, y: Array) -> Part:
    size = float(np.interp(len(x), [10, 100, 500], [9, 5, 3]))
    return {"x": x, "y": y, "mode": "markers", "marker": {"color": "data", "size": size}}


def note(text: str, x: float, y: float, anchor: str = "left bottom", colour: str = "muted") -> Part:
    """A label at a point. On a log axis, plotly wants the logarithm."""
    across, up = anchor.split()
    place = {"x": x, "y": y, "xanchor": across, "yanchor": up}
    return place | {"text": _text(text), "showarrow": False, "font": {"color": colour}}


def padded(title: str, values: ArrayLike, margin: float = 0.06) -> Axis:
    low, high = float(np.min(values)), float(np.max(values))
    room = max(margin * (high - low), 1e-9 * abs(high)) if high > low else abs(high) or 1.0
    return Axis(title, low - room, high + room)


def framing(title: str, values: Array, start: float) -> Axis:
    """An axis for a curve's heights and the start's. A pole or an explosion is let run out of the frame."""
    finite = np.append(values[np.abs(values) < 1e150], np.clip(start, -1e150, 1e150))
    lower, upper = np.quantile(finite, [0.1, 0.9])
    room = 3 * (upper - lower) or np.inf
    return padded(title, [*finite.clip(lower - room, upper + room), finite[-1]], margin=0.09)


def _text(text: str) -> str:
    return html.escape(text, quote=False)  # plotly reads tags and entities in any text


def _unit(axis: Axis, values: ArrayLike) -> Array:
    scale = np.log10 if axis.log else np.asarray
    low, high = scale([axis.low, axis.high])
    return np.asarray(2 * (scale(values) - low) / (high - low) - 1)


def _flat_axis(axis: Axis) -> Part:
    if axis.log and axis.whole:
        counts = [0, *(10**power for power in range(int(math.log10(axis.high)) + 1))]
        ticks = {"tickvals": np.log1p(counts).tolist(), "ticktext": list(map(brief, counts))}
        return {"type": "linear", "range": [0, math.log1p(axis.high)], **ticks}
    if axis.log:
        low, high = math.log10(axis.low), math.log10(axis.high)
        decades = {"dtick": 1} if 2 < high - low < 7 else {}  # plotly would add a bare 2 and 5 between them
        return {"type": "log", "range": [low, high], "exponentformat": "power", **decades}
    units = {"dtick": 1} if axis.whole and axis.high - axis.low < 6 else {}
    return {"type": "linear", "range": [axis.low, axis.high], **units}
