"""Careless input to what people write themselves: a path, a callable or a hand-in file."""

import csv
import json
import math
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore import Formula, Function, InputError, LeastSquares, Logistic, check, descend
from gdview import cli
from gdview.lessons.runs import beside_right, lesson_of

UNREADABLE = re.compile(r"\b(nan|None)\b|np\.float")
NUMBERS = st.sampled_from([0, 1, -1, 0.5, 0.25, 3.75, 1e-9, 1e9, -1e200, math.inf, math.nan])
PROBLEMS = [
    LeastSquares([1, 2, 4], [3, 5, 8]),
    LeastSquares([[1, 1], [1, 2], [1, 4]], [3, 5, 8], l2=1),
    Logistic([1, 2, 3, 4], [0, 1, 0, 1]),
    Formula("ln(x + 2) + x^2 + y^4"),
]


def few(divisor):
    return settings(max_examples=settings().max_examples // divisor)


def test_any_path_is_diagnosed_and_drawn_or_refused():
    accepted = []

    @few(2)
    @given(
        st.sampled_from(PROBLEMS),
        st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1, max_size=5),
        st.sampled_from([None, 0.01, 10]),
        st.none() | NUMBERS,
    )
    def try_one(problem, rows, rate, loss):
        try:
            run = check(problem, [(0, 0.5), *rows], rate, None if loss is None else [1, *[loss] * len(rows)])
        except InputError:
            accepted.append(False)
        else:
            accepted.append(True)
            assert not UNREADABLE.search(run.verdict.message)
            assert len(lesson_of(beside_right(run)).tracks) == 2

    try_one()
    assert np.mean(accepted) > 0.5


def fail(_):
    raise ZeroDivisionError


@few(8)
@given(
    st.integers(1, 3),
    st.sampled_from([float, np.float32, np.atleast_1d, round]),
    st.sampled_from([fail, lambda p: math.nan, lambda p: -math.inf, lambda p: 1e300, lambda p: 0]),
    st.sampled_from([-9, 0, 0.5, 1.9]),
    st.sampled_from([0.01, 0.3, 1.5]),
)
def test_a_callable_that_misbehaves_in_places_gives_a_run_and_a_picture(size, wrap, misbehave, edge, rate):
    run = descend(
        Function(lambda p: wrap(p @ p) if p[0] > edge else misbehave(p), size), [2] * size, rate, 12
    )
    assert np.isfinite(run.losses).all()
    assert not UNREADABLE.search(run.verdict.message)
    assert lesson_of([("", run)]).tracks[0].heading == run.verdict.heading


HAND_IN = json.loads((Path(__file__).parent / "gdview/version_1/hand-in.json").read_text())
TEXTS = st.text(max_size=12) | st.sampled_from(
    ["=1+1", " @x", "1e999", "1/0", "nan", "9" * 400, "\ud800", "\0"]
)


@few(4)
@given(
    st.sampled_from([*HAND_IN, *HAND_IN["answers"]]),
    TEXTS | st.sampled_from([None, -1, 1e400, [], {}, "0001-01-01T00:00:00+23:00"]),
)
def test_one_altered_hand_in_never_costs_another_student_their_mark(key, value):
    altered = HAND_IN | {"student": "other"}
    altered |= {key: value} if key in HAND_IN else {"answers": {key: {"given": value, "reason": value}}}
    link = f"/exercises?sheet={','.join(HAND_IN['sheet']['exercises'])}&edition={HAND_IN['sheet']['edition']}"
    with TemporaryDirectory() as folder:
        for name, record in (("sound", HAND_IN), ("altered", altered)):
            Path(folder, f"{name}.json").write_text(json.dumps(record))
        cli.main(["mark", "--sheet", link, folder, "-o", f"{folder}/book.csv"])
        with Path(folder, "book.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file))
    assert sum(row[-1].endswith("sound.json") for row in rows) == 1
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(("=", "@", "+"))]
