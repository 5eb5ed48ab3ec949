import numpy as np
import pytest

from gdcore import InputError
from gdview.lessons.hill import PRESETS, TITLES, HillSettings, roll


def test_the_presets_show_all_five_behaviours(link):
    verdicts = [roll(link(HillSettings, query)).runs[0].verdict for query in PRESETS.values()]
    assert [verdict.kind for verdict in verdicts] == [
        "slow",
        "converged",
        "converged",
        "oscillating",
        "diverged",
    ]
    assert verdicts[2].arrived == 1


def test_the_tangent_and_the_arrow_belong_to_the_step(link):
    first = {name: values[0] for name, values in roll(link(HillSettings)).tracks[0].channels.items()}
    assert np.diff(first["tangent_y"]) / np.diff(first["tangent_x"]) == pytest.approx(20)
    assert (first["step_x"].tolist(), first["drop_y"].tolist()) == ([10, 6], [100, 36])


@pytest.mark.parametrize("curve", TITLES)
def test_every_curve_brings_its_own_start_and_over_a_hundred_rates(link, curve):
    settings = link(HillSettings, "start=11&rates=0.9").edited({"curve": curve})
    assert settings.hill.range[0] < settings.hill.start[0] < settings.hill.range[1]
    assert len(roll(settings).ladder().tracks) >= 100


def test_a_new_formula_keeps_the_start_unless_it_has_no_value_there(link):
    settings = link(HillSettings, "curve=typed&start=-2")
    assert settings.edited({"formula": "x^4"}).hill.start == (-2,)
    assert settings.edited({"formula": "ln(x)"}).hill.start[0] > 0


def test_a_step_out_of_the_domain_ends_the_run_with_that_reason(link):
    (run,) = roll(link(HillSettings, "curve=typed&formula=ln(x)&start=1&rates=2")).runs
    assert (run.verdict.kind, len(run.params)) == ("undefined", 1)


def test_a_pole_does_not_flatten_the_curve(link):
    scenery = roll(link(HillSettings, "curve=typed&formula=tan(x)&start=1")).scenery
    assert scenery.stills["hill"].axes[1].high < 40


def test_two_variables_are_refused(link):
    with pytest.raises(InputError, match="one variable"):
        link(HillSettings, "curve=typed").edited({"formula": "x y"})
