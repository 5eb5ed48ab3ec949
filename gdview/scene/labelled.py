"""Pictures of rows that belong to one of two classes."""

import numpy as np

from gdcore.data.datasets import Dataset
from gdview.scene import figures
from gdview.scene.records import Still

SYMBOLS = ("circle", "triangle-up")  # so that colour is not all that tells the classes apart


def scatter(data: Dataset, suffix: str = "", rows: int | None = None) -> Still:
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
    size = float(np.interp(len(up), [10, 150, 600], [10, 5.5, 4]))
    traces = []
    for label, symbol in enumerate(SYMBOLS):
        marker = {"color": f"class{label}", "symbol": symbol, "size": size, "opacity": 0.8}
        traces.append(figures.points(across[shown.y == label], up[shown.y == label]) | {"marker": marker})
    return figures.flat(x, y, traces)


def key(data: Dataset) -> str:
    return f"Blue dots are {data.classes[0][:30]}, and orange triangles are {data.classes[1][:30]}."
