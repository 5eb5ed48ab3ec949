"""Predictions against the truth, which shows a fit to any number of features."""

from gdcore.data.datasets import Dataset
from gdview.scene import figures
from gdview.scene.records import Still


def still(shown: Dataset, rows: int) -> Still:
    """For the rows `shown`, of so many in all. It takes in 0, where most fits start."""
    sample = f" ({len(shown.y)} of {rows:,} rows)" * (len(shown.y) < rows)
    x = figures.padded(f"actual {shown.y_name}{sample}", shown.y)
    y = figures.padded("predicted", [*shown.y, 0], margin=0.1)
    return figures.flat(
        x, y, [figures.line([x.low, x.high], [x.low, x.high], "best", dash="4px,3px")], key="perfect"
    )
