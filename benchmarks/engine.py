"""The engine against the loop that a tutorial would write. Engine times include set-up and verdicts."""

import io
from collections.abc import Sequence

import numpy as np
import pandas as pd

from benchmarks.report import milliseconds, row, table
from gdcore import Formula, LeastSquares, descend, sweep
from gdcore.arrays import Array
from gdcore.data import datasets
from gdcore.optimizers import OPTIMIZERS, Optimizer
from gdcore.tables import read_table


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
    row(what, milliseconds(engine), plain, "ms", target)


def plain_race(optimizer: Optimizer, rate: float, steps: int) -> Array:
    """One run on 0.1x^2 + 2y^2, with its gradient written out."""
    params, curvatures, path = np.array([-5.0, -2]), np.array([0.2, 4]), []
    state = optimizer.init(params)
    for _ in range(steps):
        direction, state = optimizer.update(curvatures * params, state, params)
        params = params - rate * direction
        path.append((*params, curvatures @ params**2 / 2))
    return np.array(path)


def race() -> None:
    valley, rates = Formula("0.1x^2 + 2y^2"), np.geomspace(1e-3, 0.3, 50)
    racers = [kind() for kind in list(OPTIMIZERS.values())[:7]]
    ours = milliseconds(lambda: [sweep(valley, [-5, -2], rates, 500, optimizer=racer) for racer in racers])
    plain = milliseconds(lambda: [plain_race(racer, rate, 500) for racer in racers for rate in rates], 2)
    row("7 optimizers x 50 rates x 500 steps, without verdicts", ours, plain, "ms", "20x")


def stochastic(rows: int) -> float:
    problem = datasets.synthetic(rows, noise=3, outliers=0, seed=1).least_squares()
    return milliseconds(lambda: descend(problem, [0, 0], 0.001, 5000, batch_size=1, shuffle=False))


def reading() -> None:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "a": random.normal(size=10**6).round(4),
            "b": random.integers(0, 9999, 10**6),
            "c": random.random(10**6).round(3),
        }
    )
    content = frame.to_csv(index=False).encode()
    ours = milliseconds(lambda: read_table(content).select(["a"], "b"), 3)
    row(
        "Reading a million rows, against `pandas.read_csv`",
        ours,
        milliseconds(lambda: pd.read_csv(io.BytesIO(content)), 3),
        "ms",
        "0.17x",
    )


def measure() -> None:
    table("The engine, against plain numpy loops")
    bmi = datasets.diabetes().scaled("standardised")
    big = datasets.synthetic(1_000_000, noise=3, outliers=0, seed=1).scaled("standardised")
    three = [0.005, 0.05, 1.02]
    compare("3 rates x 1000 steps", bmi.x[:, 0], bmi.y, three, 1000, "4x")
    compare("200 rates x 1000 steps", bmi.x[:, 0], bmi.y, np.geomspace(1e-3, 1.02, 200).tolist(), 1000, "60x")
    compare("3 rates x 200 steps, a million rows", big.x[:, 0], big.y, three, 200, "20x")
    race()
    row(
        "5,000 stochastic steps on a million rows, against a hundred",
        stochastic(10**6),
        stochastic(100),
        "ms",
        "1x",
    )
    reading()
