"""Rows of the benchmark's table."""

import time
from collections.abc import Callable

from gdcore.numerals import brief


def table(title: str, columns: str = "What | Here | Against | Ratio | Target") -> None:
    print(f"\n### {title}\n\n| {columns} |\n|{'---|' * len(columns.split('|'))}")


def cells(*values: object) -> None:
    print(
        "|",
        " | ".join(brief(value) if isinstance(value, float) else str(value) for value in values),
        "|",
        flush=True,
    )


def row(
    what: str, here: float, against: float, unit: str, target: str, *, more_is_better: bool = False
) -> None:
    """Every ratio is put so that more is better."""
    ratio = here / against if more_is_better else against / here
    cells(what, f"{brief(here)} {unit}", f"{brief(against)} {unit}", f"{brief(ratio)}x", target)


def milliseconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The best of several timings."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return 1000 * min(times)
