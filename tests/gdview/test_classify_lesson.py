import numpy as np
import pytest

from gdcore.data.datasets import Dataset
from gdview.lessons import classify
from gdview.lessons.classify import PRESETS
from gdview.lessons.classify.settings import ClassifySettings
from gdview.settings.tables import OwnData


@pytest.mark.parametrize("query", ["", ClassifySettings.opening, "data=blobs", "l2=0.1"])
def test_three_rates_earn_their_labels_and_the_good_one_agrees_with_scikit_learn(link, query):
    settings = link(ClassifySettings, query)
    lesson = classify.classify(settings)
    assert [run.verdict.heading[:9].rstrip(", b") for run in lesson.runs] == [
        "Too small",
        "Good",
        "Too large",
    ]
    _, good, _, reference = (
        [float(cell) for cell in row[1:-1]]
        for row in classify.comparison(settings.descent.classes, lesson.runs)
    )
    assert good == pytest.approx(reference, abs=2e-4)
    assert len(lesson.ladder().tracks) >= 100


def test_separable_classes_have_no_minimum_until_the_penalty_gives_them_one(link):
    bare, cured = (link(ClassifySettings, PRESETS[key]) for key in ("No minimum", "The penalty cures it"))
    assert "has no minimum" in classify.watch(bare.descent)
    assert [classify.classify(each).runs[1].verdict.kind for each in (bare, cured)] == [
        "no_minimum",
        "converged",
    ]


def test_the_drawn_lines_are_where_the_probability_is_a_half_a_tenth_and_nine_tenths(link):
    lesson = classify.classify(link(ClassifySettings, ClassifySettings.opening + "&standardise=false"))
    (w1, w2, b), channels = lesson.runs[1].params[-1], lesson.tracks[1].channels
    for name, probability in (("curve", 0.5), ("unlikely", 0.1), ("likely", 0.9)):
        logits = w1 * channels[f"{name}_x"][-1] + w2 * channels[f"{name}_y"][-1] + b
        assert 1 / (1 + np.exp(-logits)) == pytest.approx(probability)


@pytest.mark.parametrize(("rows", "sampled"), [(10_000, False), (10_001, True)])
def test_past_ten_thousand_rows_it_fits_a_sample_and_says_so(link, rows, sampled):
    x = np.linspace(-2, 2, rows)
    own = OwnData.of(Dataset(x[:, None], 1.0 * (x > np.sin(np.arange(rows))), ("x",), "y"))
    settings = link(ClassifySettings, "data=own&steps=5", own=own)
    assert settings.descent.problem.rows == 10_000
    assert ("sample of 10,000 of your 10,001" in classify.watch(settings.descent)) == sampled


@pytest.mark.parametrize(("query", "hopeless"), [("standardise=false", True), ("", False)])
def test_raw_units_are_blamed_when_no_rate_arrives(link, query, hopeless):
    settings = link(ClassifySettings, query)
    assert classify.out_of_reach(settings.descent) == hopeless
    assert any(run.verdict.kind == "converged" for run in classify.classify(settings).runs) != hopeless
