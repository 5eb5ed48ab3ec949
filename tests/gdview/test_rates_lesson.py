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
