import json
from math import sqrt
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from gdcore import Formula, InputError, LeastSquares, descend, schedules, sweep
from gdcore.optimizers import OPTIMIZERS, Adagrad, Adam, AdamW, Momentum, RMSprop
from gdview.lessons.methods import about

TORCH = json.loads((Path(__file__).parent / "reference" / "torch.json").read_text())
PROBLEMS = {"line": LeastSquares(TORCH["x"], TORCH["y"]), "rosenbrock": Formula("(1-x)^2 + 100(y-x^2)^2")}
SCHEDULES = {key: kind() for key, kind in schedules.SCHEDULES.items()}
SCHEDULES |= {"step": schedules.Step(every=30), "cosine": schedules.Cosine(warmup=20)}
VALLEY = Formula("0.1x^2 + 2y^2")


@pytest.mark.parametrize("case", TORCH["runs"], ids=lambda case: "-".join(map(str, list(case.values())[:4])))
def test_two_hundred_steps_match_torch(case):
    run = descend(
        *(PROBLEMS[case["problem"]], case["start"], case["rate"], 200),
        optimizer=OPTIMIZERS[case["optimizer"]](),
        schedule=SCHEDULES[case["schedule"]],
        batch_size=case["batch_size"],
        shuffle=False,
    )
    np.testing.assert_allclose(run.params[TORCH["steps"]], case["path"], rtol=0, atol=1e-9)


def test_dive_into_deep_learning():
    heavy = descend(VALLEY, [-5, -2], 0.6, 20, optimizer=Momentum(beta=0.5))
    assert heavy.params[-1] == approx([0.007188, 0.002553], abs=5e-7)
    adaptive = descend(VALLEY, [-5, -2], 0.4, 20, optimizer=Adagrad())
    assert adaptive.params[-1] == approx([-2.382563, -0.158591], abs=1e-5)


@pytest.mark.parametrize(
    ("rate", "beta", "steps"),
    [(0.476190, 0, 155), (0.667907, 0.402605, 42), (0.4, 0, 185), (0.4, 0.9, 288), (0.4, 0.99, 3093)],
)
def test_momentum_helps_but_more_of_it_is_not_better(rate, beta, steps):
    run = descend(VALLEY, [-5, -2], rate, 4000, optimizer=Momentum(beta))
    assert np.flatnonzero(np.linalg.norm(run.params, axis=1) > 1e-6)[-1] + 1 == steps


def test_plain_descent_beats_adam_on_a_round_bowl(bmi):
    assert descend(bmi, [0, 0], 0.5, 5).verdict.arrived == 1
    adam = sweep(bmi, [0, 0], np.geomspace(0.1, 1000, 30), 20, optimizer=Adam())
    assert {run.verdict.arrived for run in adam} == {None}


@pytest.mark.parametrize("kind", OPTIMIZERS.values())
def test_the_rule_shown_is_true_of_every_step(kind):
    options = {"schedule": schedules.InverseTime(), "clip": 20, "batch_size": 3, "record": True}
    run = descend(PROBLEMS["line"], [-1, 4], 0.01, 12, optimizer=kind(), **options)
    assert run.details["after"][:-1].tolist() == run.params[1:].tolist()
    assert run.params + run.details["move"] == approx(run.details["after"])
    for row, coordinate in np.ndindex(run.params.shape):
        numbers = {
            name: f"({np.broadcast_to(values[row], 2)[coordinate]})"
            for name, values in run.details.items()
            if values.ndim < 3
        }
        for line in about(kind()).working:
            python = line.format(**numbers).translate(
                str.maketrans({"−": "-", "×": "*", "²": "**2", "^": "**", "√": "sqrt"})
            )
            _, working, result = python.split(" = ")
            assert eval(working, {"sqrt": sqrt}) == approx(eval(result), rel=1e-12)


def test_details_follow_the_kept_steps_and_the_last_is_the_update_to_come():
    options = {"optimizer": Adam(), "schedule": schedules.Exponential(0.5), "record": True}
    thin = descend(VALLEY, [-5, -2], 0.1, 9, keep=[4], **options)
    longer = descend(VALLEY, [-5, -2], 0.1, 10, **options)
    for name, values in thin.details.items():
        assert values.tolist() == longer.details[name][[0, 4, 9]].tolist()
    assert thin.details["rate"] == approx([0.1, 0.1 / 16, 0.1 / 512])
    assert thin.details["effective_rate"][0] == approx([0.1 / 1, 0.1 / 8])  # the first gradient is (-1, -8)


def test_details_end_where_an_overflowing_run_does():
    runs = sweep(Formula("x^4"), [10], [1, 2], 1000, optimizer=Momentum(), record=True)
    assert all(len(values) == len(run.steps) < 10 for run in runs for values in run.details.values())


def test_clipping_shortens_long_gradients_and_leaves_short_ones():
    long, short, none = sweep(
        Formula("x^2 + y^2"), [[3, 4], [0.3, 0.4], [0, 0]], [1] * 3, 1, clip=2, record=True
    )
    assert long.details["gradient"][0] == approx([1.2, 1.6])
    assert short.details["gradient"][0] == approx([0.6, 0.8])
    assert none.params[-1].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (lambda: Momentum(beta=1), "beta must be at least 0 and below 1, not 1"),
        (lambda: Adam(beta2=np.nan), "beta2 must be"),
        (lambda: RMSprop(epsilon=0), "epsilon must be above 0"),
        (lambda: AdamW(weight_decay="1"), "weight_decay must be"),
        (lambda: schedules.Step(every=0), "every must be at least 1"),
        (lambda: schedules.Exponential(1.5), "at most 1"),
        (lambda: descend(VALLEY, [1, 1], 0.1, 5, optimizer=Adam), "must be one from gdcore.optimizers"),
        (lambda: descend(VALLEY, [1, 1], 0.1, 5, schedule="cosine"), "must be one from gdcore.schedules"),
        (lambda: descend(VALLEY, [1, 1], 0.1, 5, clip=0), "above 0"),
        (lambda: sweep(VALLEY, [1, 1], [0.1] * 10, 100_000, record=True), "would record"),
    ],
)
def test_bad_settings_are_named(request_, cause):
    with pytest.raises(InputError, match=cause):
        request_()
