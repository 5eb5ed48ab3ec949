from urllib.parse import parse_qsl

import pytest

from gdcore import InputError
from gdview.lessons.rates import RateSettings


def opened(query):
    return RateSettings.from_link(dict(parse_qsl(query, keep_blank_values=True)))


@pytest.mark.parametrize(
    ("query", "words"),
    [
        (
            "steps=100001",
            "steps as “100001”, but that must be a whole number from 1 to 100,000. Using 100 instead.",
        ),
        ("rates=0.1,0,1", "rates as “0.1,0,1”"),
        ("rates=0.1,nan,1", "Using 0.005,0.05,1.02 instead."),
        ("rates=0.1", "3 rates with commas between"),
        ("data=iris", "one of diabetes, houses, synthetic"),
        ("feature=height", "one of age, sex, bmi"),
        ("standardise=maybe", "one of true, false"),
        ("start=1,2,3", "start as “1,2,3”"),
        ("setps=5", "“setps”, which is not a setting"),
    ],
)
def test_a_bad_value_in_a_link_is_named_and_the_rest_is_kept(query, words):
    settings, (complaint,) = opened(query + "&seed=4")
    assert words in complaint
    assert settings.line.source.seed == 4


def test_a_link_from_a_newer_release_is_refused():
    with pytest.raises(InputError, match="format “2”"):
        opened("steps=5&v=2")


def test_standardising_moves_suggested_rates_and_leaves_a_typed_one():
    raw = opened("standardise=false")[0].edited({"rates.1": "0.0001"})
    assert raw.edited({"standardise": True}).rates == (0.005, 0.0001, 1.02)
    assert raw.edited({"standardise": True, "rates.1": ""}).rates == (0.005, 0.05, 1.02)


def test_a_rate_changed_by_hand_in_the_link_counts_as_typed():
    settings, _ = opened("rates=0.005,0.3,1.02&suggested=ABC")
    assert settings.edited({"half": True}).rates == (0.01, 0.3, 2.04)


@pytest.mark.parametrize(
    ("typed", "rate"), [("0,05", 0.05), (" 1E-12 ", 1e-12), (".5", 0.5), ("0,001", 0.001)]
)
def test_rates_are_read_as_people_type_them(typed, rate):
    assert opened("")[0].edited({"rates.0": typed}).rates[0] == rate


@pytest.mark.parametrize("typed", ["0", "−1", "fast", "inf", "1,000"])
def test_a_bad_rate_is_refused(typed):
    with pytest.raises(InputError, match="A learning rate must be a number greater than zero"):
        opened("")[0].edited({"rates.0": typed})


def test_a_random_start_depends_on_the_seed_alone():
    first, again, other = (
        opened(f"start=random&seed={seed}")[0].line.start_point().tolist() for seed in (1, 1, 2)
    )
    assert first == again != other
