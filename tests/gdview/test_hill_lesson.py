import numpy as np
import pytest

from gdcore import InputError
from gdview.lessons.hill import TITLES, HillSettings, roll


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


def test_newtons_parabola_touches_the_curve_and_is_level_where_the_step_ends(link):
    channels = roll(link(HillSettings, "curve=typed&formula=x^4&start=3&optimizer=newton")).tracks[0].channels
    x = channels["parabola_x"][0]
    assert channels["parabola_y"][0] == pytest.approx(81 + 108 * (x - 3) + 54 * (x - 3) ** 2)
    assert x[channels["parabola_y"][0].argmin()] == channels["after"][0] == pytest.approx(2)


def test_backtracking_shows_each_trial_and_only_the_last_is_below_the_line(link):
    lesson = roll(link(HillSettings, "start=4&rates=2&search=backtracking:0.1:0.5"))
    first = {name: values[0] for name, values in lesson.tracks[0].channels.items()}
    assert (first["tried_x"][-3:].tolist(), first["trials"], first["rate"]) == ([-12, -4, 0], 3, 0.5)
    line = np.interp(first["tried_x"][-3:], first["enough_x"][::-1], first["enough_y"][::-1])
    assert (first["tried_y"][-3:] <= line).tolist() == [False, False, True]
    assert len(lesson.ladder().tracks) >= 100
