import re
from math import sqrt

import numpy as np
import pytest

from gdcore import InputError
from gdcore.optimizers import OPTIMIZERS, Adam, Momentum, Plain
from gdview.lessons import advice, race
from gdview.lessons.race.settings import TITLES, RaceSettings

FOUR_MINIMA = "landscape=himmelblau&racers=plain&view=ends"
GROUPS = [",".join(list(OPTIMIZERS)[:7]), "adadelta"]


@pytest.mark.parametrize("racers", GROUPS)
@pytest.mark.parametrize("landscape", TITLES)
def test_on_every_landscape_no_suggested_rate_diverges_and_tuning_delays_nobody(link, landscape, racers):
    settings = link(RaceSettings, f"landscape={landscape}&racers={racers}")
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
        text = text.translate(str.maketrans({"×": "*", "−": "-", "²": "**2", "^": "**", "√": "sqrt"}))
        _, working, result = text.split(" = ")
        assert eval(working, {"sqrt": sqrt}) == pytest.approx(eval(result))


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
    scenery = race.race(link(RaceSettings, FOUR_MINIMA)).scenery
    (words,) = (panel.summary for panel in scenery.cards[0].panels if panel.still == "ends")
    for minimum in ("(3, 2)", "(-2.81, 3.13)", "(-3.78, -3.28)", "(3.58, -1.85)"):
        assert f"% of starts end at {minimum}" in words
    assert sum(map(int, re.findall(r"(\d+)%", words))) == pytest.approx(100, abs=2)


def test_the_map_of_ends_finds_himmelblaus_four_minima(link):
    still = race.race(link(RaceSettings, FOUR_MINIMA)).scenery.stills["ends"]
    cells = still.figure["data"][0]["z"]
    assert cells.shape == (60, 60)
    assert {cells[j, i] for j in (15, 45) for i in (15, 45)} == {1, 2, 3, 4}


def test_a_typed_formula_has_its_minima_found(link):
    ground = link(RaceSettings, landscape="typed", formula="(x^2 - 1)^2 + y^2").where.surface()
    assert sorted(ground.minima.round(5).tolist()) == [[-1, 0], [1, 0]]


def test_tuning_the_first_releases_race_puts_momentum_far_ahead_of_plain_descent(visit, link):
    here = visit("optimizers", "v=1").press("Tune for me")
    plain, momentum, _, adam = (run.verdict.arrived for run in race.race(link(RaceSettings, here.query)).runs)
    assert (3.5 * momentum < plain, adam < plain) == (True, True)


def test_each_racer_has_its_own_schedule_and_the_shared_one_is_for_the_rest(link):
    lesson = race.race(
        link(
            RaceSettings,
            "racers=plain,plain,plain&rates=0.4,0.4,0.4&steps=4&schedule=step:2&schedules=constant,cosine:1",
        )
    )
    constant, cosine, step = (track.channels["rate_now"] for track in lesson.tracks)
    assert [*constant, *cosine, *step] == pytest.approx([0.4, 0.2, 0.4, 0.3, 0.1, 0, 0.4, 0.4, 0.2, 0.2, 0.1])
    assert [track.name for track in lesson.tracks] == [
        "Plain, constant",
        "Plain, cosine",
        "Plain, step decay",
    ]
    assert "rates" in lesson.scenery.stills


def test_a_racer_keeps_its_schedule_search_and_changes_as_others_come_and_go(visit):
    here = visit("optimizers", "racers=adam,plain&selected=B&earlier=B:5:0.6").press("Add a copy")
    here.set("Schedule", "step").set("Every", "7").set("Line search", "exact")
    here.set("Racers", ["plain", "bfgs"]).set("Racer", "A").press("Remove")
    assert [here.link[key] for key in ("racers", "schedules", "searches", "earlier")] == [
        "plain,bfgs",
        "step:7:0.5,constant",
        "exact,backtracking:0.1:0.7",
        "A:5:0.6",
    ]
    assert "room for 7" in here.set("Racers", list(OPTIMIZERS)).complaints


def test_by_evaluations_each_racer_pays_for_its_hessians_and_trials(link):
    query = "landscape=bowl&condition=1&racers=plain,newton,plain&searches=none,none,backtracking:0.1:0.5"
    lesson = race.race(link(RaceSettings, f"{query}&rates=0.1,0.5,0.8&steps=2&clock=evaluations"))
    # A rate of 0.8 on x^2 + y^2 cuts the loss by 64%, where Armijo asks for 32%: one trial, and the loss at the start.
    assert [track.channels["step"].tolist() for track in lesson.tracks] == [
        list(range(7)),
        [0, 3, 6],
        [0, 3, 6],
    ]
    assert (lesson.steps, lesson.scenery.clock) == (6, "evaluations")


def test_inside_a_clipped_step_both_gradients_are_shown(link):
    lesson = race.race(link(RaceSettings, "racers=plain&clip=1&inside=A"))
    (board,), channels = lesson.scenery.cards[0].boards, lesson.tracks[0].channels
    whole, clipped = re.match(r"gradient \{(\w+)\}, after clipping \{(\w+)\}", board.rows[-1][1]).groups()
    assert (channels[whole][0], channels[clipped][0]) == pytest.approx((-8, -8 / sqrt(65)))


def test_inside_a_step_newtons_parabola_is_the_loss_of_a_quadratic_and_trials_lie_on_the_loss(link):
    channels = (
        race.race(link(RaceSettings, "racers=newton&searches=backtracking&rates=4&inside=A"))
        .tracks[0]
        .channels
    )
    assert channels["parabola"][0] == pytest.approx(channels["ground"][0])
    rates = 4 * 0.7 ** np.arange(4)  # the first below 1.8 is enough
    assert channels["tried_x"][0, -4:] == pytest.approx(-5 * (1 - rates))
    assert channels["tried_loss"][0, -4:] == pytest.approx((rates**2 / 2 - rates) / rates[-1])


@pytest.mark.parametrize(
    "more", ["", "&gradient_noise=1&schedules=step,cosine&earlier=B:4:0.1&clock=evaluations"]
)
def test_a_sliders_rung_is_the_run_that_letting_go_gives(link, more):
    settings = link(RaceSettings, f"racers=plain,momentum:0.43&steps=30&selected=B{more}")
    lesson = race.race(settings)
    (sheets,) = lesson.ladder().own.values()
    assert {"0", "0.43", "0.99"} <= {sheet.beta for sheet in sheets}
    assert set(lesson.offline_ladder().own) == {track.ladder for track in lesson.tracks}
    rung = sheets[7].tracks[-9]
    track = race.race(settings.edited({"rates.1": rung.rate, "beta.1": sheets[7].beta})).tracks[1]
    assert (track.reason, track.ladder, set(track.channels)) == (
        rung.reason,
        lesson.tracks[1].ladder,
        set(rung.channels),
    )
    for name, values in track.channels.items():
        assert rung.channels[name] == pytest.approx(values, nan_ok=True), name


@pytest.mark.parametrize(
    ("query", "key"),
    [
        ("racers=adam,plain&schedules=constant,exponential:0.5", "schedules.1"),
        ("racers=adam,plain&rates=1,0.01&landscape=himmelblau&earlier=B:50:9", "earlier"),
        ("racers=adam,newton&landscape=himmelblau&start=-1,-0.5", "start"),
    ],
)
def test_a_remedy_changes_the_one_racer_and_keeps_its_promise(link, query, key):
    settings = link(RaceSettings, query)
    text, edit = advice.offer(settings, race.race(settings).runs[1], 1)
    after = settings.edited(edit)
    assert (key in edit, after.entrants[0]) == (True, settings.entrants[0])
    assert f"converges at step {race.race(after).runs[1].verdict.arrived}." in text


def test_too_many_searches_are_refused_before_any_is_run(link):
    with pytest.raises(InputError, match="line search"):
        race.race(link(RaceSettings, "racers=plain,adam&searches=exact,exact&steps=10000"))
