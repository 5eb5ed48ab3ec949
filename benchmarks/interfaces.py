"""Each public function and command, on a usual input and on one with ten times the rows and the steps."""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.report import cells, milliseconds, table
from gdcore import (
    Formula,
    LeastSquares,
    Logistic,
    Network,
    descend,
    optimizers,
    suggest,
    sweep,
    tune,
)
from gdcore.arrays import Array
from gdcore.tables import read_table

SIZES = ((500, 200), (5000, 2000))  # rows, steps


def sample(rows: int) -> tuple[Array, Array, Array]:
    random = np.random.default_rng(rows)
    x = random.normal(size=rows)
    y = 3 * x + random.normal(size=rows)
    return x, y, (y > 0.5).astype(float)


def as_csv(rows: int) -> str:
    return "x,y,label\n" + "".join(
        f"{x:.5f},{y:.5f},{label:.0f}\n" for x, y, label in zip(*sample(rows), strict=True)
    )


def functions(rows: int, steps: int) -> dict[str, Callable[[], object]]:
    (x, y, labels), text, adam = sample(rows), as_csv(rows), optimizers.Adam()
    line, log_loss = LeastSquares(x, y), Logistic(x, labels)
    banana, rates = Formula("(1 - x)^2 + 100(y - x^2)^2"), np.geomspace(1e-3, 1.1, 100)
    network = Network(x[::10], labels[::10], 5, "tanh")
    weights = network.initial("xavier")
    return {
        "`LeastSquares`": lambda: LeastSquares(x, y),
        "`Logistic`, with its minimum": lambda: Logistic(x, labels).minimum,
        "`Formula`, with its derivative typeset": lambda: Formula("sin(x)^2/(1 + y^2)").gradient_latex,
        "`descend`, a line": lambda: descend(line, [0, 0], 0.05, steps).verdict,
        "`descend`, batches of 16": lambda: descend(line, [0, 0], 0.05, steps, batch_size=16).verdict,
        "`descend`, log loss": lambda: descend(log_loss, [0, 0], 1, steps).verdict,
        "`descend`, Adam on a formula": lambda: descend(banana, [-1, 1], 0.1, steps, optimizer=adam).verdict,
        "`descend`, a `Network` of 5 layers on a tenth of the rows": lambda: (
            descend(network, weights, 0.05, steps).verdict
        ),
        "`sweep`, 100 rates on a line": lambda: [run.verdict for run in sweep(line, [0, 0], rates, steps)],
        "`tune`, Adam on a formula": lambda: tune(banana, [-1, 1], adam, steps),
        "`suggest`, log loss": lambda: suggest(log_loss, [0, 0], steps),
        "A remedy, momentum on a formula": lambda: (
            descend(banana, [-1, 1], 1e-5, steps, optimizer=optimizers.Momentum()).verdict.remedy
        ),
        "`read_table`": lambda: read_table(text).select(["x"], "y"),
    }


def in_process(work: Callable[[], object]) -> tuple[float, float]:
    """Milliseconds, and the peak megabytes allocated."""
    elapsed = milliseconds(work, 3)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return elapsed, peak / 1e6


def command(*words: str) -> tuple[float, float]:
    """Milliseconds, and the process's peak megabytes."""
    began = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", _REPORTING, *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        _, report = process.communicate()
    assert process.returncode == 0, report
    return 1000 * (time.perf_counter() - began), int(report.split()[-2]) / 1000


# A child's own count of its peak: the one that wait4 gives starts from its parent's.
_REPORTING = """
import sys
from gdview.cli import main
main()
print(*(line for line in open("/proc/self/status") if line.startswith("VmHWM")), file=sys.stderr)
"""


def measure() -> None:
    table("Functions and commands", "What | Usual, ms | Peak MB | Ten times, ms | Peak MB")
    usual, large = (functions(*size) for size in SIZES)
    for name in usual:
        cells(name, *in_process(usual[name]), *in_process(large[name]))
    with tempfile.TemporaryDirectory() as folder:
        for rows, _ in SIZES:
            Path(folder, f"{rows}.csv").write_text(as_csv(rows))
        for name, line in {
            "gdlab fit": "fit {folder}/{rows}.csv --x x --y y --steps {steps}",
            "gdlab fit --logistic": "fit {folder}/{rows}.csv --x x --y label --steps {steps} --logistic",
            "gdlab export": "export /?data=synthetic&size={rows}&steps={steps} -o {folder}/lesson.html",
        }.items():
            runs = [
                command(*line.format(folder=folder, rows=rows, steps=steps).split()) for rows, steps in SIZES
            ]
            cells(f"`{name}`", *runs[0], *runs[1])
