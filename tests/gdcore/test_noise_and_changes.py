"""Gradient noise, rates that change mid-run, and tuning momentum."""

import re

import numpy as np
import pytest
from pytest import approx

from gdcore import Formula, InputError, descend, sweep
from gdcore.analysis.rates import best_pair
from gdcore.data.landscapes import CURVES, SURFACES
from gdcore.optimizers import OPTIMIZERS, Momentum, Plain
from gdcore.schedules import Exponential
from gdcore.searches import Backtracking, Exact
from gdcore.sweeps import Sweep

VALLEY = Formula("0.1x^2 + 2y^2")


def test_noise_is_the_seeds_normal_stream_and_every_run_gets_the_same():
    noise = np.random.RandomState(7).normal(0, 0.5, (21, 2))
    for run in sweep(VALLEY, [-5, -2], [0.1, 0.3], 20, noise=0.5, seed=7, record=True):
        assert run.details["gradient"] - run.params * [0.2, 4] == approx(noise)


def test_a_noisy_run_hovers_as_far_out_as_theory_says_and_is_told_to_slow_down():
    run = descend(Formula("x^2"), [5], 0.1, 20_000, noise=1)
    assert run.params[100:].var() == approx(0.1**2 / (1 - 0.8**2), rel=0.05)
    assert (run.verdict.kind, run.verdict.cause) == ("noisy", "noise")
    assert "batch" not in run.verdict.explanation
    assert descend(Formula("x^2"), [5], 0.1, 300, noise=1).verdict.remedy.changes["rate"] < 0.1


def test_each_rate_holds_until_its_step_and_the_schedule_scales_them_all():
    earlier = [(2, 1.5), (3, 0.25)]
    run = descend(Formula("x^2"), [1], 0.1, 5, earlier_rates=earlier)
    assert run.params[:, 0] == approx([1, -2, 4, 2, 1.6, 1.28])
    halving = descend(
        Formula("x^2"), [1], 0.1, 4, earlier_rates=earlier, schedule=Exponential(0.5), record=True
    )
    assert halving.details["rate"] == approx(np.array([1.5, 1.5, 0.25, 0.1, 0.1]) / 2 ** np.arange(5))


@pytest.mark.parametrize(
    ("rate", "steps", "cause"),
    [
        (0.3, 150, "converged"),
        (0.3, 45, "narrow_valley"),
        (0.55, 150, "past_the_limit"),
        (0.001, 60, "too_small"),
    ],
)
def test_a_rescued_run_is_judged_by_its_new_rate(rate, steps, cause):
    verdict = descend(VALLEY, [-5, -2], rate, steps, earlier_rates=[(40, 0.6)]).verdict
    assert verdict.cause == cause
    assert verdict.went_well or re.search("from (step 40|the start)", verdict.remedy.text)


def test_a_rescue_after_the_overflow_is_too_late():
    verdict = descend(Formula("x^4"), [3], 0.01, 100, earlier_rates=[(50, 1)]).verdict
    assert (verdict.kind, verdict.cause) == ("diverged", "changed_too_late")
    assert verdict.remedy.changes["earlier_rates"] == ()


@pytest.mark.parametrize(
    "options",
    [
        {"noise": -1},
        *({"earlier_rates": each} for each in ([(9, 1)], [(3, 1), (2, 1)], [(1.5, 1)], [(2, 0)], [3])),
    ],
)
def test_bad_noise_and_bad_changes_are_refused(options):
    with pytest.raises(InputError, match=r"noise|earlier_rates"):
        descend(VALLEY, [1, 1], 0.1, 9, **options)


def test_tuned_momentum_is_as_quick_as_gohs_closed_form_and_about_four_times_as_quick_as_plain_descent():
    def arrival(rate, optimizer):
        return descend(VALLEY, [-5, -2], rate, 150, optimizer=optimizer).verdict.arrived

    rate, tuned = best_pair(Sweep.checked(VALLEY, [-5, -2], [1], 150, optimizer=Momentum()))
    assert tuned.beta == approx(0.402605, abs=0.11)
    assert arrival(rate, tuned) <= arrival(0.667907, Momentum(0.402605))
    assert arrival(rate, tuned) / arrival(0.476190, Plain()) == approx(42 / 155, abs=0.04)


def test_with_searches_noise_and_changes_every_remedy_holds_and_every_verdict_is_readable():
    promises = 0
    for seed in range(60):
        random = np.random.RandomState(seed)

        def pick(*options, random=random):
            return options[random.randint(len(options))]

        problem, ranges, _, usual = pick(*CURVES.values(), *SURFACES.values())
        arguments = {"problem": problem, "start": random.uniform(*np.transpose(ranges)), "steps": 25}
        arguments |= {"optimizer": pick(*OPTIMIZERS.values())(), "rate": pick(usual, usual / 30, 1)}
        arguments |= pick(
            {"search": Backtracking()},
            {"search": Exact()},
            {"noise": 0.1},
            {"earlier_rates": [(8, 3 * usual)]},
        )
        verdict = descend(**arguments).verdict
        remedy, text = verdict.advice(effort=100_000_000)
        assert not re.search(r"\b(nan|inf|None|undefined)\b", f"{verdict!r} {verdict.explanation} {text}"), (
            seed
        )
        if promised := re.search(r"converges at step (\d+)", text):
            promises += 1
            assert descend(**arguments | remedy.changes).verdict.arrived == int(promised[1]), seed
    assert promises >= 15
