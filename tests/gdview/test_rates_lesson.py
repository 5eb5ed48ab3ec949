import numpy as np
import pytest

from gdcore import LeastSquares
from gdcore.data.datasets import DIABETES_FEATURES
from gdview import figures
from gdview.cache import Store
from gdview.lessons.rates import RateSettings, compare_rates, out_of_reach
from gdview.scene import Axis
from gdview.valley import Valley

DATA = [{"feature": name} for name in DIABETES_FEATURES] + [
    {"data": "houses"},
    {"data": "synthetic", "size": 2, "noise": 0},
    {"data": "synthetic", "size": 5000, "outliers": 20, "start": "random"},
]


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("standardise", [True, False])
def test_on_any_data_the_rates_earn_their_labels_or_the_page_says_none_can(data, standardise):
    settings = RateSettings(**data, standardise=standardise).completed()
    scene = compare_rates(settings).scene
    small, good, large = scene.tracks
    assert (small.heading, large.heading) == ("Too small", "Too large")
    assert (good.kind == "converged") == (out_of_reach(settings) is None)
    assert len(scene.ladder().tracks) >= 100
    for track in (small, good):
        for axis, name in zip(scene.scenery.stills["surface"].axes, ("w", "b", "loss"), strict=True):
            assert axis.low <= track.channels[name].min() <= track.channels[name].max() <= axis.high


def test_no_rate_changes_the_scenery():
    calm, wild = (compare_rates(RateSettings(rates=(0.01, 0.1, rate))).scene for rate in (0.2, 1e9))
    assert calm.scenery.packed == wild.scenery.packed


def test_the_longest_run_is_thinned_but_ends_on_its_last_step():
    track = compare_rates(RateSettings(steps=100_000).completed()).scene.tracks[1]
    assert len(track.channels["step"]) < 1010
    assert (track.channels["step"][-1], track.channels["w"][-1]) == (100_000, pytest.approx(45.160030))


def test_each_contour_is_a_level_of_the_loss_on_the_rows():
    x, y = np.array([1.0, 2, 4, 5]), np.array([2.0, 1, 5, 4])
    for ring in Valley(LeastSquares(x, y), np.zeros(2)).contours().figure["data"]:
        losses = ((ring["x"][:, None] * x + ring["y"][:, None] - y) ** 2).mean(axis=1)
        assert losses == pytest.approx(losses[0])


def test_markup_in_an_axis_title_stays_text():
    figure = figures.flat(Axis("<b>x</b> & co", 0, 1), Axis("y", 0, 1), []).figure
    assert figure["layout"]["xaxis"]["title"]["text"] == "&lt;b&gt;x&lt;/b&gt; &amp; co"


def test_the_cache_forgets_its_oldest_values_to_stay_within_its_bytes():
    store, made = Store(megabytes=2), []

    def fetch(key):
        store.fetch(key, lambda: made.append(key) or np.zeros(100_000))

    for key in "abacab":
        fetch(key)
    assert made == list("abcb")
