import re

import pytest

from gdcore.optimizers import OPTIMIZERS, Adam, Momentum, Plain
from gdview.lessons import race
from gdview.lessons.race import presets
from gdview.lessons.race.settings import TITLES, RaceSettings

ALL = ",".join(OPTIMIZERS)


@pytest.mark.parametrize("landscape", TITLES)
def test_on_every_landscape_no_suggested_rate_diverges_and_tuning_delays_nobody(link, landscape):
    settings = link(RaceSettings, f"landscape={landscape}&racers={ALL}")
    rough, tuned = (race.race(each).runs for each in (settings, settings.edited(race.tuned(settings))))
    assert not {"diverged", "undefined"} & {run.verdict.kind for run in [*rough, *tuned]}
    for before, after in zip(rough, tuned, strict=True):
        assert before.verdict.arrived is None or after.verdict.arrived <= 1.15 * before.verdict.arrived


@pytest.mark.parametrize("kind", OPTIMIZERS)
def test_the_arithmetic_shown_inside_a_step_adds_up(link, kind):
    scene = race.race(link(RaceSettings, f"landscape=himmelblau&racers={kind}&inside=A"))
    channels, (board,) = scene.tracks[0].channels, scene.scenery.cards[0].boards
    for cell in (cell for row in board.rows[:-1] for cell in row):
        text = re.sub(r"\{\(?(\w+)\)?\}", lambda name: f"({float(channels[name[1]][3])})", cell)
        text = re.sub(r"√(\(.*?\))", r"\1**0.5", text).translate(
            str.maketrans({"×": "*", "−": "-", "²": "**2", "^": "**"})
        )
        _, working, result = text.split(" = ")
        assert eval(working) == pytest.approx(eval(result))


def test_racers_who_stay_keep_their_rates_and_settings(link):
    settings = link(RaceSettings, "racers=plain,momentum:0.5&rates=0.3,0.6").edited(
        {"kinds": ["momentum", "adam"]}
    )
    assert (settings.racers, settings.rates[0], settings.suggested) == ((Momentum(0.5), Adam()), 0.6, "B")
    assert settings.link()["racers"] == "momentum:0.5,adam:0.9:0.999:1e-8"


def test_a_click_on_the_momentum_map_runs_that_pair(link):
    settings = link(RaceSettings, "racers=plain&steps=20").edited({"pair": [0.6, 0.5]})
    assert settings.racers == (Plain(), Momentum(0.5))
    assert race.race(settings).runs[1].params[-1] == pytest.approx([0.007188, 0.002553], abs=1e-6)


def test_the_map_of_ends_says_in_words_where_the_starts_go(link):
    scenery = race.race(link(RaceSettings, presets.PRESETS["Four minima"])).scenery
    (words,) = (panel.summary for panel in scenery.cards[0].panels if panel.still == "ends")
    for minimum in ("(3, 2)", "(-2.81, 3.13)", "(-3.78, -3.28)", "(3.58, -1.85)"):
        assert f"% of starts end at {minimum}" in words
    assert sum(map(int, re.findall(r"(\d+)%", words))) == pytest.approx(100, abs=2)


def test_the_map_of_ends_finds_himmelblaus_four_minima(link):
    still = race.race(link(RaceSettings, presets.PRESETS["Four minima"])).scenery.stills["ends"]
    cells = still.figure["data"][0]["z"]
    assert cells.shape == (60, 60)
    assert {cells[j, i] for j in (15, 45) for i in (15, 45)} == {1, 2, 3, 4}


def test_a_typed_formula_has_its_minima_found(link):
    ground = link(RaceSettings, landscape="typed", formula="(x^2 - 1)^2 + y^2").where.surface()
    assert sorted(ground.minima.round(5).tolist()) == [[-1, 0], [1, 0]]


def test_each_strength_and_weakness_is_what_its_preset_shows(link):
    queries = [*presets.STRENGTHS.values(), *presets.WEAKNESSES.values()]
    typed, scaled, nudged, edge, valley, shallow, plateau, ridge = (
        [run.verdict for run in race.race(link(RaceSettings, query)).runs] for query in queries
    )
    assert typed[0].kind == nudged[0].kind == "converged"
    assert (scaled[0].arrived, scaled[1].arrived > 100) == (1, True)
    assert [verdict.kind for verdict in edge] == ["converged", "diverged"]
    assert valley[0].kind == "slow"
    assert "local" in shallow[0].message.lower()
    assert plateau[0].kind in {"slow", "stuck"}
    assert "saddle" in ridge[0].message.lower()
