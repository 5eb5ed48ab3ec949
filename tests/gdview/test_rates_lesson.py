import numpy as np
import pytest

from gdcore import LeastSquares
from gdcore.data.datasets import DIABETES_FEATURES
from gdview.lessons.rates import RateSettings, compare_rates, out_of_reach
from gdview.scene import figures
from gdview.scene.bowl import Bowl
from gdview.scene.records import Axis
from gdview.scene.surface import Slice, Surface

DATA = [{"feature": name} for name in DIABETES_FEATURES] + [
    {"data": "houses"},
    {"data": "synthetic", "size": 2, "noise": 0},
    {"data": "synthetic", "size": 5000, "outliers": 20, "start": "random"},
]


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("standardise", [True, False])
def test_on_any_data_the_rates_earn_their_labels_or_the_page_says_none_can(link, data, standardise):
    settings = link(RateSettings, **data, standardise=standardise)
    scene = compare_rates(settings)
    small, good, large = scene.tracks
    assert (small.heading, large.heading) == ("Too small", "Too large")
    assert (good.kind == "converged") == (out_of_reach(settings) is None)
    assert len(scene.ladder().tracks) >= 100
    for track in (small, good):
        for axis, name in zip(scene.scenery.stills["surface"].axes, ("x", "y", "height"), strict=True):
            assert axis.low <= track.channels[name].min() <= track.channels[name].max() <= axis.high


def test_no_rate_changes_the_scenery(link):
    calm, wild = (compare_rates(link(RateSettings, rates=(0.01, 0.1, rate))) for rate in (0.2, 1e9))
    assert calm.scenery.blocks == wild.scenery.blocks


def test_the_longest_run_is_thinned_but_ends_on_its_last_step(link):
    track = compare_rates(link(RateSettings, steps=100_000)).tracks[1]
    assert len(track.channels["step"]) < 1010
    assert (track.channels["step"][-1], track.channels["x"][-1]) == (100_000, pytest.approx(45.160030))


def test_each_contour_is_a_level_of_the_loss_on_the_rows():
    x, y = np.array([1.0, 2, 4, 5]), np.array([2.0, 1, 5, 4])
    for ring in Bowl(LeastSquares(x, y), np.zeros(2)).contours().figure["data"]:
        losses = ((ring["x"][:, None] * x + ring["y"][:, None] - y) ** 2).mean(axis=1)
        assert losses == pytest.approx(losses[0])


def test_markup_in_an_axis_title_stays_text():
    figure = figures.flat(Axis("<b>x</b> & co", 0, 1), Axis("y", 0, 1), []).figure
    assert figure["layout"]["xaxis"]["title"]["text"] == "&lt;b&gt;x&lt;/b&gt; &amp; co"


def test_a_slice_draws_any_two_parameters_and_keeps_the_true_loss():
    random = np.random.default_rng(0)
    x, y, point = random.normal(size=(30, 4)), random.normal(size=30), np.array([1.0, 2, 3, 4, 5])
    problem, plane = LeastSquares(x, y), Slice.through(point, 1, 3)
    surface = Surface.over(problem, Axis("a", -9, 9), Axis("b", -9, 9), np.empty((0, 5)), point, 0, plane)
    channels = surface.channels(np.array([[0.0, 7, 0, 8, 0]]))
    assert (channels["x"], channels["y"]) == (7, 8)
    assert channels["loss"] == pytest.approx(np.mean((x @ [0, 7, 0, 8] - y) ** 2))
    assert channels["height"] == pytest.approx(np.mean((x @ [1, 7, 3, 8] + 5 - y) ** 2))


def test_a_new_rate_forks_the_path_and_leaves_the_old_one(link):
    # On standardised x each step multiplies the error by 1 - 2 x rate.
    settings = link(RateSettings, "rates=0.005,0.05,1.02&steps=30").edited({"fork.2.10": "0.25"})
    assert (settings.link()["earlier"], settings.rates[2]) == ("C:10:1.02", 0.25)
    lesson = compare_rates(link(RateSettings, **settings.link()))
    track, best = lesson.tracks[2], lesson.runs[2].problem.minimum[0]
    assert track.channels["x"][12] == pytest.approx(best * (1 - 1.04**10 * 0.5**2))
    assert track.channels["old_x"][12] == pytest.approx(best * (1 - 1.04**12))
    (rungs,) = lesson.ladder().own[track.ladder]
    assert {round(rung.channels["x"][10] / track.channels["x"][10], 9) for rung in rungs.tracks} == {1}


def test_changes_of_rate_stack_undo_and_give_way_to_an_earlier_one(link):
    def spelt(settings):
        return settings.link().get("earlier"), settings.rates[2]

    twice = link(RateSettings, "rates=0.1,0.1,1.02").edited({"fork.2.10": "0.9"}).edited({"fork.2.20": "0.3"})
    assert spelt(twice) == ("C:10:1.02,C:20:0.9", 0.3)
    assert spelt(twice.edited({"unfork": 2})) == ("C:10:1.02", 0.9)
    assert spelt(twice.edited({"fork.2.15": "0.2"})) == ("C:10:1.02,C:15:0.9", 0.2)
    assert spelt(twice.edited({"fork.2.0": "0.2"})) == (None, 0.2)
    assert spelt(twice.edited({"rates": ()}))[0] is None


@pytest.mark.parametrize("text", ["C:0:1", "Z:5:1", "C:5", "C:5:-1", "C:x:1", ""])
def test_a_bad_change_of_rate_in_a_link_is_named(text):
    assert "C:20:1.02" in RateSettings.from_link({"earlier": text})[1][0]
