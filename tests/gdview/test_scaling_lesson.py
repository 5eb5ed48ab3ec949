import math

import numpy as np
import pytest

from gdcore.data import datasets
from gdview.lessons import scaling
from gdview.lessons.scaling import ScalingSettings


def facts(settings):
    return {
        row[0]: row[1:] for row in scaling.facts(settings.scalings, scaling.compare_scalings(settings).runs)
    }


def test_three_shapes_share_one_best_line(link):
    table = facts(link(ScalingSettings))
    assert table["Condition number"] == ["26,333", "19.48", "1"]  # centred, it is the variance of BMI
    assert table["Stability limit"][::2] == ["0.0013963", "1"]
    assert table["Best line, original units"] == ["y = 10.23 x − 117.8"] * 3


def test_calendar_years_need_billions_of_steps(link):
    x = datasets.years().x[:, 0]
    condition = (np.mean(x**2) + 1) ** 2 / x.var()  # trace squared over determinant, for so thin a valley
    table = facts(link(ScalingSettings, scaling.PRESETS["Years as x"]))
    assert float(table["Condition number"][0]) == pytest.approx(condition, rel=1e-3)
    number, unit, _ = table["Steps at the best rate"][0].split()
    assert (float(number), unit) == (
        pytest.approx(condition / 2 * math.log(1000) / 1e9, rel=0.015),
        "billion",
    )
    assert len(set(table["Best line, original units"])) == 1


def test_equal_scales_give_both_axes_one_unit(link):
    def ratio(query):
        stills = scaling.compare_scalings(link(ScalingSettings, query)).scenery.stills
        return stills["contours raw"].figure["layout"]["yaxis"]["scaleratio"]

    assert ratio("equal=true") == 1 != ratio("equal=false")


def test_one_rate_for_all_is_stable_for_all_and_is_typed_once(link):
    settings = link(ScalingSettings).edited({"shared": True})
    assert len(set(settings.rates)) == 1
    assert settings.rates[0] < 0.0013964
    assert settings.edited({"rates.2": "0.3"}).rates == (0.3, 0.3, 0.3)
