"""Rows of the benchmark's table."""

import time
from collections.abc import Callable

from gdcore.numerals import brief

HEADER = "| What | Here | Against | Ratio | Target |\n|---|---|---|---|---|"


def row(
    what: str, here: float, against: float, unit: str, target: str, *, more_is_better: bool = False
) -> None:
    """Every ratio is put so that more is better."""
    ratio = here / against if more_is_better else against / here
    print(
        f"| {what} | {brief(here)} {unit} | {brief(against)} {unit} | {brief(ratio)}x | {target} |",
        flush=True,
    )


def milliseconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The best of several timings."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return 1000 * min(times)
