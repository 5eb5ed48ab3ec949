"""The engine against the loop that a tutorial would write. Engine times include set-up and verdicts."""

from collections.abc import Sequence

import numpy as np

from benchmarks.report import milliseconds, row
from gdcore import LeastSquares, datasets, sweep
from gdcore.problem import Array


def plain_loop(x: Array, y: Array, rate: float, steps: int) -> Array:
    w = b = 0.0
    rows = []
    for _ in range(steps + 1):
        error = w * x + b - y
        rows.append((w, b, np.mean(error**2)))
        w, b = w - rate * 2 * np.mean(error * x), b - rate * 2 * np.mean(error)
    return np.array(rows)


def compare(what: str, x: Array, y: Array, rates: Sequence[float], steps: int, target: str) -> None:
    def engine() -> list[Array]:
        return [run.params for run in sweep(LeastSquares(x, y), [0, 0], rates, steps) if run.verdict]

    np.testing.assert_allclose(engine()[0], plain_loop(x, y, rates[0], steps)[:, :2], rtol=1e-9)
    plain = milliseconds(lambda: [plain_loop(x, y, rate, steps) for rate in rates], repeats=2)
    row(f"Engine: {what}", milliseconds(engine), plain, "ms", target)


def measure() -> None:
    bmi = datasets.diabetes().scaled("standardised")
    big = datasets.synthetic(1_000_000, noise=3, outliers=0, seed=1).scaled("standardised")
    three = [0.005, 0.05, 1.02]
    compare("3 rates x 1000 steps", bmi.x[:, 0], bmi.y, three, 1000, "4x")
    compare("200 rates x 1000 steps", bmi.x[:, 0], bmi.y, np.geomspace(1e-3, 1.02, 200).tolist(), 1000, "60x")
    compare("3 rates x 200 steps, a million rows", big.x[:, 0], big.y, three, 200, "20x")
