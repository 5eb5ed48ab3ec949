"""Whatever a link says, a lesson gives a picture with readable words, or a message. Never a crash."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore import InputError
from gdcore.data.datasets import Dataset
from gdcore.data.landscapes import CURVES
from gdview import player
from gdview.lessons import advice
from gdview.lessons.catalogue import LESSONS
from gdview.lessons.race.settings import TITLES
from gdview.scene.wire import pack
from gdview.settings.tables import OwnData
from gdview.visit import saved


def words(*options):
    return st.sampled_from([str(option) for option in options])


def listed(part, *counts):
    return st.sampled_from(counts).flatmap(lambda n: st.lists(part, min_size=n, max_size=n)).map(",".join)


NUMBERS = words(0, 1, -1, 0.5, 3, -2.5, 1e-9, 45.16003, 152.1334841628959, 1e6, -1e20, 1e50)
RATES = words(1e-150, 1e-12, 0.001, 0.05, 0.5, 1, 1.02, 30, 1e9, 1e150)
FORMULAS = words(
    *(
        "x",
        "-x^2",
        "ln(x)",
        "1/x",
        "sqrt(x)",
        "tan(x)",
        "e^x^2",
        "|x|",
        "x^x",
        "0x",
        "1e300x^2",
        "1e-300x^2",
        "sign(x)",
    ),
    *(
        "x+y",
        "x^2-y^2",
        "ln(xy)",
        "x/y",
        "sqrt(-1-x^2)",
        "x^2+1e12",
        "y^2",
        "(x-y)^2",
        "e^(xy)^3",
        "max(x,y)",
    ),
)
VALUES = {
    "rates": listed(RATES, 1, 3, 3, 4),
    "start": listed(NUMBERS, 1, 2, 2, 3) | words("random"),
    "steps": words(1, 2, 3, 17, 120, 1300),
    "data": words(
        "houses", "synthetic", "years", "own", "own", "iris", "blobs", "circles", "curve", "diabetes"
    ),
    "size": words(2, 4, 30, 1500),
    "noise": words(0, 1e-9, 1000),
    "overlap": words(0, 0.2, 1),
    "l2": words(0, 1e-12, 0.1, 1000),
    "features": words(
        "x1,x2",
        "petal_length",
        "sepal_width,petal_width",
        "worst_area,mean_area",
        "sex",
        "s1,s2,s1",
        "floors",
    ),
    "degree": words(2, 15),
    "validation": words(1, 50, 80),
    "pair": words("2,1", "1,2", "2,1", "0,9"),
    "curve": words(*CURVES, "typed", "typed", "typed"),
    "landscape": words(*TITLES, "typed", "typed"),
    "formula": FORMULAS,
    "condition": words(1, 1e6),
    "racers": listed(
        words(
            "plain",
            "momentum:0",
            "nesterov:0.999",
            "adagrad",
            "rmsprop:0",
            "adamw",
            "adadelta:0",
            "newton",
            "bfgs",
        ),
        1,
        3,
        4,
    ),
    "schedule": words("step:1:0.001", "exponential:1", "inverse:1e9", "cosine:5000"),
    "schedules": listed(words("constant", "step:1:0.001", "cosine:5"), 1, 7),
    "searches": listed(words("none", "backtracking:0.9:0.01", "exact"), 1, 4),
    "search": words("backtracking", "exact"),
    "earlier": words("A:1:1e150", "A:2:0.5,A:16:1e-150,C:9:30"),
    "gradient_noise": words(1e-9, 1, 1e12),
    "selected": words("B", "G"),
    "clip": words(1e-150, 0.1, 1e9, "true"),
    "view": words("ends", "momentum", "contours", "curvature", "point"),
    "inside": words("A", "C", "G"),
    "part": words(*range(1, 8)),
    "guess": words("never"),
    "clock": words("rows", "evaluations"),
    "seeds": words(2),
    "batch": words(2, 10_000),
    "layers": words(0, 1, "2,3", "8,8,8,8,8,8"),
    "inputs": words("square1", "x1,product,sine2"),
    "activation": words("relu", "sigmoid", "linear"),
    "compare": words("three"),
    "test": words(0, 90),
    "l1": words(1e-12, 1000),
    "depth": words(1, 2, 30),
    **dict.fromkeys(["range", "x_range", "y_range"], listed(NUMBERS, 2)),
    **dict.fromkeys(
        ["standardise", "half", "equal", "shared", "shuffle", "log_height", "initial", "batch_norm", "decay"],
        words("true", "false"),
    ),
    "activations": listed(words("sigmoid", "tanh", "relu"), 3),
    "weights": listed(words("small", "large", "he"), 3),
    "optimizer": words("plain", "newton", "nesterov:0.999", "rmsprop:0", "adamw"),
}
TABLES = st.sampled_from(
    [
        ([1, 2, 3], [0, 0, 0]),
        ([1, 2, 3], [5, 5, 5]),
        ([-1, 0, 1], [1, 0, 1]),
        ([-1, 1], [-1, 1]),
        ([0, 0, 1, 1], [0, 1, 0, 1]),
        ([1.7e9, 1.7e9 + 1, 1.7e9 + 5], [0, 1, 1]),
        ([1e-30, 3e-30, 4e-30], [1e30, 0, 5e30]),
        ([1e40, 3e40, 4e40], [1, 0, 1]),
    ]
)
#: In place of values that are meant for other pages, and that this one would only refuse.
OWN_VALUES = {
    "features": {
        "data": words("curve", "curve", "houses", "own"),
        "features": words("size", "floors", "age", "size,age,size"),
    },
}
SLOW = {"depth", "debug"}


@pytest.mark.parametrize("name", LESSONS)
def test_any_link_gives_a_picture_or_a_message_and_many_give_a_picture(name):
    drawn = []

    @settings(max_examples=settings().max_examples // (2 if name in SLOW else 1))
    @given(st.data(), TABLES)
    def try_one(data, table):
        drawn.append(is_drawn(name, data, table))

    try_one()
    assert np.mean(drawn) > 1 / 3


def is_drawn(name, data, table):
    """If not, the link is refused. Either way the words must be readable."""
    kind, build = LESSONS[name].settings, LESSONS[name].build
    known = {key: values for key, values in VALUES.items() if key in kind.link_fields()}
    known |= OWN_VALUES.get(name, {})
    query = data.draw(st.fixed_dictionaries({}, optional=known))
    if name in {"depth", "network"}:  # whose usual steps would take most of this file's time
        query.setdefault("steps", "17")
    if query.get("data") == "own":
        query["own"] = OwnData.of(
            Dataset(np.array(table[0], float)[:, None], np.array(table[1], float), ("x",), "y")
        )
    try:
        chosen, _ = kind.from_link(query)
        lesson = build(chosen)
        ladder = lesson.ladder() if lesson.ladder else None
    except InputError as error:
        lesson, sentences = None, [str(error)]
    else:
        offers = [
            advice.offer(chosen, run, track)
            for track, run in enumerate(lesson.runs)
            if name not in {"depth", "network"} or lesson.steps < 20
        ]
        sentences = [f"{run.verdict.reason} {run.verdict.explanation}" for run in lesson.runs]
        sentences += [offer.text for offer in offers]
        for offer in offers[:1]:
            build(chosen.edited(offer.edit or {}))  # which must not be refused
        sentences += [track.reason for track in (ladder.tracks if ladder else ())]
        assert pack(player.motion(lesson, chosen))
        for axis in (axis for still in lesson.scenery.stills.values() for axis in still.axes):
            assert (0 if axis.log and not axis.whole else -np.inf) < axis.low < axis.high < np.inf, axis
        page, stored, own = saved.read(saved.write(chosen).encode())
        stored |= {"own": own} if own else {}
        assert (page, kind.from_link(stored)[0].link()) == (name, chosen.link())
    assert not [text for text in sentences if re.search(r"\b(nan|inf|None|undefined%)\b|np\.", text)]
    return lesson is not None
