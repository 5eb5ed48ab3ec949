"""`show` against matplotlib's animation of the same surface, path and loss curve. `python -m benchmarks.notebook`."""

from typing import Any

import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.figure import Figure

from benchmarks.report import milliseconds, row, table
from gdcore import Function, Run, descend
from gdview.hosts.notebook import show


def loss(p: Any) -> Any:
    return (p[0] - 1) ** 2 + 3 * (p[1] + 2) ** 2


def fresh_run() -> Run:
    """A new one each time, since a run keeps its verdict."""
    return descend(Function(loss, 2), [3, -1], rate=0.1, steps=100)


def with_matplotlib(run: Run) -> str:
    figure = Figure(figsize=(9, 4.5))  # as large as the player in a cell
    space: Any = figure.add_subplot(1, 2, 1, projection="3d")
    chart = figure.add_subplot(1, 2, 2, xlim=(0, 100), ylim=(0, 1.1 * run.losses[0]))
    grid = np.meshgrid(np.linspace(-1, 3.6, 51), np.linspace(-3, -0.7, 51))
    space.plot_surface(*grid, loss(grid), cmap="Blues", alpha=0.7)
    (path,), (curve,) = space.plot([], [], [], "o-"), chart.plot([], [])

    def draw(frame: int) -> list[Any]:
        path.set_data_3d(*run.params[: frame + 1].T, run.losses[: frame + 1])
        curve.set_data(run.steps[: frame + 1], run.losses[: frame + 1])
        return [path, curve]

    return FuncAnimation(figure, draw, len(run.steps)).to_jshtml()


def measure() -> None:
    table("A notebook's output, against matplotlib's `to_jshtml`")
    ours: list[str] = []
    theirs: list[str] = []
    first = milliseconds(lambda: ours.append(show(fresh_run())._repr_html_()), repeats=1)
    later = milliseconds(lambda: show(fresh_run())._repr_html_())
    against = milliseconds(lambda: theirs.append(with_matplotlib(fresh_run())), repeats=1)
    row("The first output of a session", first, against, "ms", "50x")
    row("Each later one", later, against, "ms", "50x")
    row("Its size", len(ours[0].encode()) / 1e6, len(theirs[0]) / 1e6, "MB", "2.5 MB")


if __name__ == "__main__":
    measure()
