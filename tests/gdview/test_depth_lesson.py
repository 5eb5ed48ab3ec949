import math

import pytest

from gdview.lessons import depth
from gdview.lessons.depth import PRESETS, DepthSettings

LEARNS = {"Healthy", "Recovered"}


@pytest.mark.parametrize("seed", range(3))
def test_each_preset_fails_or_recovers_as_its_name_says(link, seed):
    def verdicts(query):
        return [run.verdict for run in depth.train(link(DepthSettings, query, seed=seed)).runs]

    def headings(query):
        return [verdict.heading for verdict in verdicts(query)]

    assert headings("") == ["Vanishing", "Healthy", "Exploding"]
    assert set(headings(PRESETS["Batch norm"])) <= LEARNS
    assert headings(PRESETS["Better weights"]) == ["Vanishing", "Healthy", "Healthy"]
    assert headings(PRESETS["Or just the rate?"]) == ["Healthy", "Rate too large", "Exploding"]
    unclipped, clipped = (verdicts(PRESETS["ReLU, clipped"] + more)[2] for more in ("&clip=false", ""))
    assert unclipped.kind == "diverged" != clipped.kind
    assert clipped.facts.accuracy < 0.97 or clipped.heading == "Recovered"


def test_the_factors_on_the_page_multiply_to_the_product_beside_them(link):
    for _, factors, product in depth.products(depth.train(link(DepthSettings, "depth=5&steps=1"))):
        assert math.prod(map(float, factors.split(" × "))) == pytest.approx(float(product), rel=0.15)


def test_a_remedy_is_drawn_beside_the_same_network_without_it(link):
    before, after = (
        depth.train(link(DepthSettings, query)).tracks[0] for query in ("", PRESETS["Batch norm"])
    )
    assert (after.channels["before_sizes"] == before.channels["sizes"]).all()
    assert after.channels["sizes"][0, 0] > 1e6 * before.channels["sizes"][0, 0]


def test_weight_decay_is_compared_by_the_loss_without_its_penalty(link):
    settings = link(depth.DepthSettings, "decay=true")
    lesson = depth.train(settings)
    # The vanishing network learns nothing, so its log loss is that of a coin toss. Its penalty is about 0.14.
    assert lesson.tracks[0].channels["loss"][-1] == pytest.approx(math.log(2), abs=0.001)
    assert "a loss of 0.693" in depth.effects(settings)[0][2]
