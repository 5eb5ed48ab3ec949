"""Real torch loops, as reference/record_loops.py recorded them: float32, from a random start that is not kept."""

import json
from pathlib import Path

import numpy as np
import pytest

from gdcore import LeastSquares, Logistic, check
from gdcore.optimizers import Adam, Momentum

RECORD = json.loads((Path(__file__).parents[1] / "reference" / "torch_loops.json").read_text())
OPTIONS = {
    "momentum": {"optimizer": Momentum(0.9)},
    "adam": {"optimizer": Adam()},
    "batches": {"batch_size": 5},
}


def checked(name, rate):
    x, y, kind = RECORD["x"], np.array(RECORD["y"]), name.split()[0]
    problem = Logistic(x, y > 1) if kind == "logistic" else LeastSquares(x, y)
    return check(problem, rate=rate, **RECORD["loops"][name], **OPTIONS.get(kind, {}))


@pytest.mark.parametrize("rate", [0.05, None])
@pytest.mark.parametrize("name", ["plain", "momentum", "adam", "logistic", "batches"])
def test_zero_grad_is_all_that_parts_a_right_loop_from_an_accumulating_one(name, rate):
    right, wrong = checked(name, rate), checked(f"{name} without zero_grad", rate)
    assert (right.faults, right.diagnosis.is_right, right.rate) == ((), True, 0.05)
    assert wrong.faults == ("accumulating",)
    assert "zero_grad" in wrong.verdict.message


def test_an_output_that_is_not_squeezed_is_broadcast():
    assert checked("unsqueezed", 0.05).faults == ("broadcast",)


def test_a_summed_loss_is_the_wrong_scale_by_the_number_of_rows():
    run = checked("summed", 0.05)
    assert run.faults == ("scale", "loss")
    assert "12 times as long" in run.verdict.message
