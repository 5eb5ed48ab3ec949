import math
import re

import numpy as np
import pytest

from gdcore import descend
from gdcore.optimizers import OPTIMIZERS
from gdview.lessons import advice, network
from gdview.lessons.network import PRESETS, diagram, prediction
from gdview.lessons.network.settings import NetworkSettings
from gdview.scene import shading


@pytest.fixture
def lesson(link):
    return lambda query="": network.train(link(NetworkSettings, query))


def last(lesson, channel):
    return lesson.tracks[0].channels[channel][-1]


def test_it_opens_on_playground_s_problem_and_learns_it(lesson):
    opening = lesson()
    (run,) = opening.runs
    assert (run.problem.rows, run.method.batch_size, run.problem.widths) == (250, 10, (4, 2))
    assert (last(opening, "epoch"), last(opening, "test_accuracy")) == (120, 100)


def test_three_rates_are_too_small_good_and_too_large(lesson):
    causes = [run.verdict.cause for run in lesson("compare=three").runs]
    assert causes == ["slow_to_learn", "healthy", "thrown_about"]


@pytest.mark.parametrize("name", ["Spiral", "No hidden layer"])
def test_a_preset_that_learns_gets_the_test_rows_right(lesson, name):
    assert last(lesson(PRESETS[name]), "test_accuracy") > 95


def test_overfitting_is_named_and_l2_cures_it(link, lesson):
    free, held = (lesson(PRESETS[name]) for name in ("Overfitting", "L2 cures it"))
    training = link(NetworkSettings, PRESETS["Overfitting"]).training
    assert network.overfits_from(training, free.tracks[0]) < 1000
    assert (bool(free.scenery.note), held.scenery.note) == (True, "")
    assert (
        last(free, "fit_loss")
        < last(held, "fit_loss")
        < last(held, "test_loss")
        < 0.6 * last(free, "test_loss")
    )


def test_at_the_edge_of_stability_the_curvature_climbs_to_two_over_the_rate(lesson):
    edge = lesson(PRESETS["Edge of stability"])
    (run,), channels = edge.runs, edge.tracks[0].channels
    late = channels["curvature"][channels["step"] > 5000]
    assert (run.problem.rows, run.problem.widths, run.method.batch_size, run.rate) == (20, (16,), None, 0.2)
    assert run.problem.y == pytest.approx(np.cos(5 * np.arccos(run.problem.x[:, 0])))
    assert channels["curvature"][0] == pytest.approx(3.4, abs=0.05)
    assert np.median(late) == pytest.approx(10, rel=0.1)
    assert run.verdict.cause == "edge_of_stability"
    assert not lesson(PRESETS["Edge of stability"] + "&steps=500").runs[0].verdict.facts.at_the_edge


def test_l1_empties_weights_that_l2_only_shrinks(lesson):
    def nearly_zero(penalty):
        (run,) = lesson(f"layers=8,8&{penalty}=0.003&rates=0.1&steps=2000").runs
        return np.mean(np.abs(run.params[-1, run.problem.is_weight == 1]) < 0.005)

    assert nearly_zero("l1") > 0.4 > 2 * nearly_zero("l2")


@pytest.mark.parametrize(
    ("query", "cause", "changed"),
    [
        ("activation=linear", "too_simple", "activation"),
        ("layers=0", "too_simple", "layers"),
        ("layers=1&rates=0.5&steps=2500&batch=250", "levelled_off", "layers"),
        ("l1=0.1", "decayed_away", "l1"),
        ("layers=6,6,6,6&activation=sigmoid", "vanishing_gradient", "activation"),
        ("optimizer=newton&steps=40", "not_convex", "optimizer"),
        ("data=hills&rates=5", "thrown_about", "rates"),
    ],
)
def test_a_remedy_mends_the_run_as_it_says(link, query, cause, changed):
    settings = link(NetworkSettings, f"steps=600&rates=0.3&{query}")
    (run,) = network.train(settings).runs
    offer = advice.offer(settings, run, 0)
    mended = settings.edited(offer.edit)
    promised = float(re.search(r"about ([\d.e-]*\d)", offer.text)[1])
    assert run.verdict.cause == cause
    assert mended.link()[changed] != settings.link()[changed]
    assert network.train(mended).runs[0].verdict.facts.last_losses.mean() == pytest.approx(promised, rel=0.06)


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid", "linear"])
@pytest.mark.parametrize(
    "data", ["data=xor&row=2", "data=xor&row=5", "data=hills", "data=chebyshev&half=true"]
)
def test_every_sum_of_the_worked_point_is_right(lesson, activation, data):
    """The board's text is filled in and worked out, so a wrong channel or a wrong formula fails."""
    worked = lesson(f"view=point&steps=30&activation={activation}&{data}")
    numbers = {
        name: float(values[-1]) for name, values in worked.tracks[0].channels.items() if values.ndim == 1
    }
    names = {"tanh": math.tanh, "ReLU": lambda z: max(z, 0), "linear": lambda z: z, "ln": math.log}
    names |= {
        "sigmoid": lambda z: 1 / (1 + math.exp(-z)),
        "p": numbers["p"],
        "z": numbers["out"],
        "y": numbers["target"],
    }
    symbols = str.maketrans({"×": "*", "−": "-", "²": "**2", "½": "0.5*"})
    (board,) = worked.scenery.cards[0].boards
    for equation in (part for row in board.rows for cell in row for part in cell.split(",")):
        filled = re.sub(r"\{\(?(\w+)\)?(:3)?\}", lambda found: f"({numbers[found[1]]})", equation)
        sides = filled.replace("2(", "2*(").replace("ln p", "ln(p)").translate(symbols).split("=")[1:]
        values = [eval(side, names) for side in sides]
        assert values == pytest.approx([values[-1]] * len(values), abs=1e-12), equation
    assert len(board.rows) == 6


def test_a_point_can_be_worked_at_any_step(lesson):
    worked = lesson("view=point&steps=900&step=777")
    (run,), channels = worked.runs, worked.tracks[0].channels
    alone = descend(run.problem, run.params[0], run.rate, 777, batch_size=10, keep=[])
    assert channels["w00"][channels["step"] == 777] == alone.params[-1, 0]


def test_the_drawing_shows_each_weight_and_unit_where_it_belongs(link):
    training = link(NetworkSettings, "layers=2").training
    # The first unit is tanh(x2) and the second tanh(-x1). The output follows the second.
    params = np.array([[0, 1, -1, 0, 0, 0, 0, 2, 0.0]])
    drawn = diagram.channels(training, params)
    lines = dict(zip(map(tuple, diagram.ends(training.network()).T), drawn["weights"][0], strict=True))
    assert {ends: byte > 128 for ends, byte in lines.items() if byte != 128} == {
        (1, 2): True,
        (0, 3): False,
        (3, 4): True,
    }
    first, second, output = drawn["unit_maps"][0].astype(int)
    assert first[0].max() < 10 < 245 < first[-1].min()  # rows run from the bottom
    assert second[:, -1].max() < 10 < 245 < second[:, 0].min()
    assert ((output > 127) == (second > 127)).all()
    regions = prediction.channels(training, params)["fit"][0]
    assert regions[:, -1].max() < 127 < regions[:, 0].min()


@pytest.mark.parametrize("steepness", [0.05, 1, 1000])
def test_bytes_place_a_boundary_within_a_tenth_of_a_cell(steepness):
    logits = steepness * np.tile(np.arange(8) - 3.3, (1, 8, 1))
    leans = shading.of_logits(logits)[0, 0, 3:5] / 127.5 - 1
    below, above = leans * np.abs(leans)
    assert below / (below - above) == pytest.approx(0.3, abs=0.1)


def test_a_view_is_worked_out_only_when_it_is_asked_for(lesson):
    special = {"model": "unit_maps", "contours": "height", "curvature": "curvature"}
    for view, channel in special.items():
        channels = lesson(f"steps=20&view={view}").tracks[0].channels
        assert channels.keys() & set(special.values()) == {channel}


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_every_optimizer_but_newton_learns_the_circle_as_soon_as_it_is_chosen(link, name):
    (run,) = network.train(link(NetworkSettings).edited({"optimizer": name})).runs
    assert run.verdict.cause == ("not_convex" if name == "newton" else "healthy")


def test_a_typed_rate_and_the_chosen_network_outlast_other_views(visit):
    here = visit("network", "steps=20&rates=0.07").set("Hidden layers", 3).set("Units in layer 2", 7)
    assert here.request(edit={"compare": "three"}).link["rates"].split(",")[1] == "0.07"
    assert here.request(edit={"view": "point"}).link["rates"] == "0.07"
    assert here.request(edit={"view": "model"}).field("Units in layer 2").value == 7
    assert here.set("Units in layer 1", 0).link["layers"] == "7,4"
    assert (here.set("Hidden layers", 0).request().field("Hidden layers").value, here.complaints) == (0, "")


@pytest.mark.parametrize(
    ("label", "value", "limit"),
    [("Hidden layers", 7, "6 layers"), ("Units in layer 1", 17, "16 units"), ("Inputs", [], "one or more")],
)
def test_a_network_that_cannot_be_drawn_is_refused(visit, label, value, limit):
    here = visit("network", "steps=20").set(label, value)
    assert (limit in here.complaints, here.field("Hidden layers").value) == (True, 2)


def test_inputs_follow_the_data_only_when_they_must(visit):
    here = visit("network", "steps=20&inputs=product&test=30").set("Data", "xor")
    assert (here.link["inputs"], here.link["test"]) == ("product", "30")
    assert (here.set("Data", "chebyshev").link["inputs"], here.link["test"], here.complaints) == (
        "x1",
        "0",
        "",
    )


def test_a_visitor_s_table_gives_classes_or_numbers(visit):
    points = np.random.RandomState(0).uniform(-1, 1, (80, 2))
    rows = [
        f"{900 + 50 * a:.2f},{b / 100:.5f},{'in' if a * b > 0 else 'out'},{40 + 9 * a * b:.3f}"
        for a, b in points
    ]
    here = visit("network", "steps=1000&rates=0.1").bring("\n".join(["mass,tilt,place,gain", *rows]))
    assert "It ends 9" in here.press("Fit this data").words or "It ends 100%" in here.words
    here.press("Change your").set("Predict", False).set("x column", "mass").set("Second x", "tilt")
    assert "It explains 9" in here.set("y column", "gain").press("Fit this data").words
    reopened = visit("rates").open_saved(here.save_lesson().encode())
    assert (reopened.page, "It explains 9" in reopened.words) == ("network", True)
    assert visit("network").set("Data", "xor").go("classify").complaints == ""


def test_a_new_run_plays_from_its_start_and_a_new_view_does_not(visit):
    here = visit("network", "steps=20")
    assert here.request(edit={"view": "curvature"}).kept["replays"] == 0
    assert here.request(edit={"rates.0": "0.1"}).set("Activation", "relu").kept["replays"] == 2


def test_overfitting_from_the_very_first_step_is_named(visit):
    rows = "6,2,no 7,1,no 5,3,no 8,0,no 6,2,yes 7,4,yes 5,1,yes 8,2,yes 4,5,no 6,3,yes 9,0,no 4,1,yes"
    here = visit("network").bring("\n".join(["sleep,coffee,passed", *rows.split()])).press("Fit this data")
    assert "It overfits" in here.words
