import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.neural_network import MLPClassifier

from gdcore import InputError, Network, descend, optimizers, sweep
from gdcore.analysis.curvature import largest_curvature
from gdcore.data import datasets
from gdcore.network import cases
from gdcore.network.cases import CASES, Case, train
from gdcore.problems.layers import ACTIVATIONS
from gdcore.problems.network import WIDTH
from gdview.lessons.depth_remedies import REMEDIES

MOONS = datasets.moons(0)
TORCH = json.loads((Path(__file__).parent / "reference" / "torch_networks.json").read_text())


def network(depth, activation="tanh", **options):
    return Network(MOONS.x, MOONS.y, depth, activation, **options)


@cache
def ten_runs(case, *remedies):
    shapes = (datasets.moons, datasets.circles)
    return [
        train(data(seed), CASES[case], remedies, seed=seed, keep=[]) for data in shapes for seed in range(5)
    ]


def final_log_losses(runs):
    return np.array([run.problem.data_loss(run.params[-1]) for run in runs])


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("batch_norm", [False, True])
@pytest.mark.parametrize("penalty", [{}, {"decay": 0.1}, {"l1": 0.1}])
@pytest.mark.parametrize(
    "form", [{"depth": 3}, {"depth": []}, {"depth": [5, 1, 3], "regression": True, "half": True}]
)
def test_back_propagation_matches_differences(check_gradient, activation, batch_norm, penalty, form):
    problem = Network(
        MOONS.x[:12], MOONS.y[:12], activation=activation, batch_norm=batch_norm, **penalty, **form
    )
    nudge = np.random.RandomState(1).normal(0, 0.1, problem.size)  # so that no bias is 0 and no scale 1
    check_gradient(problem, problem.initial("he", 0) + nudge, step=1e-6)


@pytest.mark.parametrize("case", TORCH["runs"], ids=lambda case: "-".join(map(str, case["options"].values())))
def test_loss_gradient_and_curvature_are_torch_s(case):
    y, params = np.array(TORCH["y"]), np.array(TORCH["params"])
    problem = Network(
        TORCH["x"], y if case["options"]["regression"] else y > 0, TORCH["widths"], **case["options"]
    )
    assert problem.loss(params) == pytest.approx(case["loss"], rel=1e-12)
    for gradient in (problem.gradient(params), *problem.gradient([params, params])):
        assert gradient == pytest.approx(case["gradient"], rel=1e-10, abs=1e-14)
    assert largest_curvature(problem, params) == pytest.approx(case["curvature"], rel=1e-7)


@pytest.mark.parametrize("activation", ["tanh", "sigmoid"])
def test_the_curvature_along_a_run_is_that_of_the_whole_hessian(activation):
    problem = network([8, 8, 8], activation)
    run = descend(problem, problem.initial("xavier"), 0.03, 200, optimizer=optimizers.Adam(), keep=[20, 80])
    nudges = 1e-5 * np.eye(problem.size)
    above, below = (problem.gradient(run.params[:, None] + sign * nudges) for sign in (1, -1))
    expected = np.linalg.eigvalsh((above - below) / 2e-5)[:, -1]
    assert largest_curvature(problem, run.params) == pytest.approx(expected, rel=1e-3)


def test_without_hidden_layers_the_curvature_gives_a_line_s_stability_limit():
    bmi = datasets.diabetes()
    problem = Network(bmi.x, bmi.y, [], "tanh", regression=True)
    assert 2 / largest_curvature(problem, np.zeros(2)) == pytest.approx(0.0013964, rel=1e-4)


def test_a_test_set_is_scored_without_the_penalties():
    x, y = MOONS.x[:9] + 0.3, MOONS.y[:9]
    classes, numbers = (network([3], decay=1, l1=1, regression=regression) for regression in (False, True))
    params = classes.initial("large")
    assert classes.loss_on(params, x, y) == pytest.approx(log_loss(y, classes.probability(params, x)))
    assert numbers.loss_on(params, x, y) == pytest.approx(mean_squared_error(y, numbers.output(params, x)))


def test_a_split_shares_no_row_and_trains_on_both_classes():
    rare = datasets.Dataset(np.arange(50.0)[:, None], (np.arange(50) == 7).astype(float), ("x",), "y")
    for seed in range(5):
        train_rows, test_rows = rare.split(0.9, seed)
        assert sorted([*train_rows.x[:, 0], *test_rows.x[:, 0]]) == list(range(50))
        assert sorted(train_rows.y) == [0, 0, 0, 0, 1]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("ours", "theirs"), [("sigmoid", "logistic"), ("tanh", "tanh"), ("relu", "relu")])
def test_predictions_are_those_of_scikit_learn_s_network(ours, theirs):
    model = MLPClassifier([WIDTH] * 2, activation=theirs, max_iter=20, random_state=0).fit(MOONS.x, MOONS.y)
    layers = zip(model.coefs_, model.intercepts_, strict=True)
    params = np.concatenate([np.append(weights.T, biases) for weights, biases in layers])
    problem, chances = network(2, ours), model.predict_proba(MOONS.x)[:, 1]
    assert problem.probability([params], MOONS.x)[0] == pytest.approx(chances)
    assert problem.loss(params) == pytest.approx(log_loss(MOONS.y, chances))
    assert problem.accuracy(params) == model.score(MOONS.x, MOONS.y)


def test_batch_normalisation_predicts_from_the_training_rows_alone():
    problem = network(4, batch_norm=True)
    params = problem.initial("large", 0)
    chances = problem.probability(params, MOONS.x)
    assert log_loss(MOONS.y, chances) == pytest.approx(problem.loss(params))
    assert problem.probability(params, [MOONS.x[5], [50, 50]])[0] == pytest.approx(chances[5])


def test_a_batch_is_the_same_network_on_fewer_rows():
    rows, whole = np.arange(5, 25), network(2, batch_norm=True, decay=0.1)
    part, params = Network(MOONS.x[rows], MOONS.y[rows], 2, "tanh", True, 0.1), whole.initial("he", 0)
    assert whole.batch_loss(params, rows) == pytest.approx(part.loss(params))
    assert whole.batch_gradient(params, rows) == pytest.approx(part.gradient(params))


@pytest.mark.parametrize(
    ("scheme", "spread"), [("small", 0.1), ("large", 1), ("xavier", 0.25), ("he", 0.354)]
)
def test_initial_weights_have_their_scheme_s_spread(scheme, spread):
    problem = network(30)
    weights = problem.initial(scheme, 0)[problem.is_weight == 1]
    assert weights[2 * WIDTH : -WIDTH].std() == pytest.approx(spread, rel=0.03)


def test_the_layers_gradients_make_up_the_whole_and_their_factors_the_gain():
    problem = network(6, batch_norm=True)
    params = np.stack([problem.initial("large", seed) for seed in range(3)])
    sizes, signals = problem.flow(params).gradients, problem.flow(params).signals
    assert sizes.shape == signals.shape == (3, 7)
    assert np.linalg.norm(sizes, axis=1) == pytest.approx(np.linalg.norm(problem.gradient(params), axis=1))
    assert problem.flow(params).factors.prod(axis=1) == pytest.approx(problem.flow(params).gain)
    errors = problem.probability(params, MOONS.x) - MOONS.y
    assert signals[:, -1] == pytest.approx(np.linalg.norm(errors, axis=1) / 120)


@pytest.mark.parametrize("scale", [1e-7, 1e7])
def test_sizes_survive_past_ten_to_the_two_hundred(scale):
    problem = network(30, "relu")  # without biases, scaling its weights scales every factor alike
    params = problem.initial("he", 0)
    assert np.log10(problem.flow(scale * params).gain) == pytest.approx(30 * np.log10(scale), abs=2)
    assert np.log10(problem.flow(scale * params).gradients[0]) == pytest.approx(30 * np.log10(scale), abs=4)


def test_a_dead_or_overflowing_network_gives_no_nan():
    problem = network(30, "relu")
    params = np.stack([np.zeros(problem.size), 1e100 * problem.initial("he", 0)])
    flow = problem.flow(params)
    for measure in (problem.loss(params), flow.gradients, flow.factors, flow.gain):
        assert not np.isnan(measure).any()
    assert not np.isnan(problem.probability(params, MOONS.x)).any()


@pytest.mark.parametrize("case", CASES)
def test_each_case_earns_its_name(case):
    runs = ten_runs(case)
    assert sum(run.verdict.heading == case.title() for run in runs) >= (8 if case == "exploding" else 10)
    low, high = {"vanishing": (0, 1e-12), "healthy": (0.1, 10), "exploding": (100, np.inf)}[case]
    assert all(low < run.problem.flow(run.params[0]).gain < high for run in runs)
    assert max(len(run.verdict.reason) for run in runs) <= 105


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("remedy", REMEDIES)
def test_each_remedy_does_what_the_table_says(case, remedy):
    outcome, losses = REMEDIES[remedy].by_case[case].outcome, final_log_losses(ten_runs(case, remedy))
    if outcome == "hinders":
        assert (losses > final_log_losses(ten_runs(case))).sum() >= 8
    else:  # runs with large weights are chaotic, so the counts leave room for another processor's rounding
        learnt = (losses < 0.2).sum()
        assert learnt <= 3 if outcome == "fails" else learnt >= 8


def test_clipping_keeps_a_relu_network_with_large_weights_finite():
    free, clipped = (
        [train(MOONS, Case("relu", "large"), remedies, seed=seed, steps=40, keep=[]) for seed in range(5)]
        for remedies in ([], ["clip"])
    )
    assert any(run.cut_short for run in free)
    assert not any(run.cut_short for run in clipped)
    assert {run.verdict.heading for run in free} == {"Exploding"}


@pytest.mark.parametrize("case", [Case("tanh", "xavier"), Case("relu", "he")])
def test_too_large_a_rate_is_not_called_exploding(case):
    for rate in (1, 1e6):
        assert train(MOONS, case, rate=rate, steps=60, keep=[]).verdict.heading == "Rate too large"
    assert train(MOONS, case, rate=1e-6, steps=20).verdict.heading == "Slow to learn"


def test_an_explosion_is_there_at_any_rate():
    assert train(MOONS, CASES["exploding"], rate=1e-12, steps=1).verdict.heading == "Exploding"


def test_a_verdict_comes_from_the_run_and_not_from_the_settings():
    assert train(MOONS, CASES["exploding"], depth=2, rate=0.05).verdict.heading == "Healthy"
    problem = network(10, decay=1)
    assert descend(problem, problem.initial("xavier", 0), 0.1, 50).verdict.heading == "Decayed away"


def test_what_is_kept_changes_neither_a_verdict_nor_a_record():
    problem = network(3)
    whole, few = (
        sweep(problem, problem.initial("xavier", 0), [0.01, 9], 100, keep=keep, record=True)
        for keep in (None, [7, 50])
    )
    assert [run.verdict for run in whole] == [run.verdict for run in few]
    assert few[0].steps.tolist() == [0, 7, 50, 100]
    assert (few[0].details["gradient"] == whole[0].details["gradient"][[0, 7, 50, 100]]).all()


@pytest.mark.parametrize("key", optimizers.FIRST_ORDER)
def test_every_optimizer_trains_it(key):
    run = train(MOONS, CASES["healthy"], ["clip"], depth=3, optimizer=optimizers.OPTIMIZERS[key](), steps=30)
    assert run.losses[-1] < run.losses[0]


def test_bad_settings_and_too_much_work_are_refused():
    for attempt in (
        lambda: network(31),
        lambda: network([4, 0]),
        lambda: network([4, 2.5]),
        lambda: network("3"),
        lambda: network(3, l1=-1),
        lambda: largest_curvature(network([2], batch_norm=True), np.ones(11)),
        lambda: network(3, "swish"),
        lambda: network(3, decay=-1),
        lambda: network(3).initial("zero", 0),
        lambda: train(MOONS, CASES["healthy"], ["dropout"]),
        lambda: train(MOONS, CASES["healthy"], depth=30, steps=100 * cases.STEPS, keep=[]),
    ):
        with pytest.raises(InputError):
            attempt()
