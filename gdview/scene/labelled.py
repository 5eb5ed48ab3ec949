"""Pictures of rows that belong to one of two classes."""

import numpy as np

from gdcore.data.datasets import Dataset
from gdview.scene import figures
from gdview.scene.records import Still

SYMBOLS = (("circle", "●"), ("triangle-up", "▲"))  # so that colour is not all that tells the classes apart


def scatter(data: Dataset, suffix: str = "", rows: int | None = None, *, keyed: bool = True) -> Still:
    """One feature against the class, or two against each other. `rows` is the size of the whole table."""
    shown, rows = data.sample(figures.MOST_POINTS), rows or len(data.y)
    sample = f" ({len(shown.y):,} of {rows:,} rows)" if len(shown.y) < rows else ""
    flat = data.x.shape[1] == 1
    across, up = shown.x[:, 0], shown.y if flat else shown.x[:, 1]
    x = figures.padded(data.x_names[0] + suffix, data.x[:, 0])
    y = figures.padded(
        (f"P({data.classes[1]})" if flat else data.x_names[1] + suffix) + sample,
        data.y if flat else data.x[:, 1],
    )
    size = float(np.interp(len(up), [10, 150, 600], [10, 6, 4.5])) if keyed else 3.5
    traces, key = [], []
    for label, (symbol, glyph) in enumerate(SYMBOLS):
        colour, rows_in = f"class{label}", shown.y == label
        marker = {"color": colour, "symbol": symbol, "size": size, "opacity": 0.75}
        traces.append(figures.points(across[rows_in], up[rows_in]) | {"marker": marker})
        anchor = ("right bottom", "right top")[label]
        place = ((x.high, y.low), (x.high, y.high))[label]
        key.append(figures.note(f"{glyph} {data.classes[label][:20]}", *place, anchor, colour))
    return figures.flat(x, y, traces, notes=key if keyed and not flat else [])
