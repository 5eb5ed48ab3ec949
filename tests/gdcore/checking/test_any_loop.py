"""Over seeded data, sizes, slips and ways of recording: no right loop is accused, and slips are named."""

import os
from typing import NamedTuple

import numpy as np

from gdcore import Formula, LeastSquares, Logistic, check, descend
from gdcore.optimizers import FIRST_ORDER
from gdcore.schedules import Cosine

CASES = 3 * int(os.environ.get("GDLAB_EXAMPLES", "80"))
SLIPS = [
    "sign",
    "scale",
    "swapped",
    "missing_x",
    "sequential",
    "broadcast",
    "accumulating",
    "stale",
    "rounded",
    "aliased",
    "gradient",
]


class Case(NamedTuple):
    arguments: dict
    is_detectable: bool


@np.errstate(all="ignore")
def draw(loop, seed, slip):
    random = np.random.default_rng(seed)

    def pick(*options):
        return options[random.integers(len(options))]

    rows, features, logistic = pick(5, 12, 50, 200), pick(1, 1, 2, 4), random.random() < 0.3
    x = (random.normal(size=(rows, features)) + pick(0, 0.5, 3)) * 10 ** random.uniform(
        -1, pick(0.5, 2), features
    )
    y = (x - x.mean(axis=0)) / x.std(axis=0) @ random.normal(size=features) + random.normal(size=rows)
    y = (y > np.median(y)).astype(float) if logistic else (y + 2) * pick(1, 10, 300)
    problem = Logistic(x, y) if logistic else LeastSquares(x, y)
    design = np.c_[x, np.ones(rows)]
    limit = (8 if logistic else 1) / np.linalg.eigvalsh(design.T @ design / rows)[-1]
    rate = float(
        f"{limit * pick(0.003, 0.05, 0.3, 0.6, 0.95, 1.1, 4) / (rows if slip == 'scale' else 1):.2g}"
    )
    start = pick(np.zeros(features + 1), random.normal(size=features + 1))
    start = start.round() if slip == "rounded" else start

    every = pick(1, 1, 1, 10, 100)
    steps = every * (pick(6, 30, 120) if every == 1 else pick(3, 6))
    style = {"logistic": logistic, "half": random.random() < 0.3, "dtype": pick(np.float64, np.float32)}
    printed, has_start, is_rolled = (
        pick("", "", ".6f", ".4f", ".2f", ".3e", ".3g"),
        pick(1, 1, 0),
        pick(0, 0, 1),
    )
    has_rate = slip == "scale" or random.random() < 0.7

    def recorded(slip, start=start):
        path = loop(x, y, start, rate, steps, slip, **style)[1 - has_start :: every]
        path = np.roll(path, is_rolled, axis=1)
        return (
            np.array([[float(format(value, printed)) for value in row] for row in path]) if printed else path
        )

    path, right = recorded(slip), recorded("")
    if slip == "aliased":  # all that it shows is its end, and a right loop might have started there
        right = recorded("", loop(x, y, start, rate, steps, **style)[-1])
    arguments = {"problem": problem, "path": path, "rate": rate if has_rate else None}
    if every > 1:
        arguments["steps"] = np.arange(len(path)) * every + 1 - has_start

    # A slip counts as detectable if, after the first row, it plainly parts from the right loop's numbers.
    rows = min(
        len(path),
        len(right),
        int(np.isfinite(np.vstack([path, [np.nan] * len(start)]) ** 2).all(axis=1).argmin()),
    )
    last_digit = 10.0 ** -int(printed[1]) if printed.endswith("f") else 0
    last_digit = max(last_digit, 0.05 * (path % 1 == 0).all())  # whole numbers may just have been printed so
    gaps = np.abs((path - path[0])[:rows] - (right - right[0])[:rows])
    is_detectable = (
        rows > 2 and (gaps > 20 * last_digit + 0.1 * np.abs(right[:rows]).max(axis=1, keepdims=True)).any()
    )
    # Without a rate, printed rows that never change could be those of a right loop with very short steps.
    is_detectable &= has_rate or bool((path != path[0]).any()) or (not printed and slip == "aliased")
    return Case(arguments, bool(is_detectable))


def test_no_right_loop_is_accused(loop):
    runs = {seed: check(**draw(loop, seed, "").arguments) for seed in range(CASES)}
    assert {seed: run.faults for seed, run in runs.items() if run.faults} == {}
    assert sum(run.diagnosis.is_right for run in runs.values()) > 0.9 * CASES


def test_nearly_all_detectable_slips_are_named(loop):
    named = {}
    for seed in range(CASES):
        slip = SLIPS[seed % len(SLIPS)]
        arguments, is_detectable = draw(loop, seed, slip)
        if is_detectable:
            named[seed, slip] = slip in check(**arguments).faults
    assert len(named) > CASES / 2
    assert np.mean(list(named.values())) >= 0.95, [case for case, is_named in named.items() if not is_named]


def test_no_optimizers_run_is_accused_however_it_is_recorded():
    x = np.random.default_rng(0).normal(size=(12, 2))
    problems = [
        LeastSquares(x, x @ [3, 1] + 2),
        Logistic(x[:, 0], x.sum(axis=1) > 0),
        Formula("(1-x)^2 + 10(y-x^2)^2"),
    ]
    for seed in range(CASES // 4):
        random = np.random.default_rng(seed)
        problem, kind = problems[seed % 3], list(FIRST_ORDER.values())[seed % len(FIRST_ORDER)]
        options = {"optimizer": kind(), "schedule": Cosine() if seed % 5 == 0 else None}
        rate, rows = random.choice([0.01, 0.3]), slice(random.integers(2), None, random.choice([1, 10]))
        run = descend(problem, random.normal(size=problem.size), rate, 40, **options)
        path, steps = (
            run.params[rows].round(random.choice([2, 4, 12])),
            run.steps[rows] if rows.step > 1 else None,
        )
        if len(path) > 1:
            assert check(problem, path, rate, steps=steps, **options).faults == (), seed
