import numpy as np
import pytest
from pytest import approx

from gdcore import Formula, InputError, descend, sweep, tune
from gdcore.analysis.basins import NONE, basins, minima_within
from gdcore.analysis.momentum_map import convergence_factor, momentum_map
from gdcore.data.landscapes import CURVES, SURFACES, bowl
from gdcore.optimizers import OPTIMIZERS, Momentum, Plain

LANDSCAPES = [*CURVES.values(), *SURFACES.values(), bowl(1), bowl(250.5)]
VALLEY = SURFACES["valley"].problem


@pytest.mark.parametrize("landscape", LANDSCAPES, ids=lambda it: it.problem.text)
def test_the_minima_found_are_the_known_ones(landscape, known_minima):
    found, known = minima_within(landscape.problem, landscape.ranges), known_minima(landscape.problem)
    assert sorted(found.round(5).tolist()) == approx(np.array(sorted(known.round(5).tolist())), abs=2e-5)
    assert (np.diff(landscape.problem.loss(found)) >= 0).all()


@pytest.mark.parametrize("landscape", LANDSCAPES, ids=lambda it: it.problem.text)
def test_the_listed_rate_arrives(landscape):
    steps = 12_000 if landscape is SURFACES["rosenbrock"] else 1200
    assert descend(landscape.problem, landscape.start, landscape.rate, steps).verdict.kind == "converged"


def test_a_bowl_has_the_condition_number_asked_for():
    assert [bowl(c).problem.quadratic.condition_number for c in (1, 7.5, 1e12)] == approx([1, 7.5, 1e12])
    with pytest.raises(InputError, match="at least 1"):
        bowl(0.5)


def test_four_starts_on_himmelblau_reach_four_minima():
    runs = sweep(SURFACES["himmelblau"].problem, [(1, 1), (-1, 1), (-1, -1), (1, -2)], [0.01] * 4, 200)
    assert {run.verdict.heading for run in runs} <= {"Good", "Good, but zigzags"}
    assert len({tuple(np.sign(run.params[-1])) for run in runs}) == 4


@pytest.mark.parametrize("name", ["valley", "himmelblau", "plateau", "beale"])
@pytest.mark.parametrize("key", ["plain", "momentum", "adagrad", "adam"])
def test_a_tuned_rate_is_near_the_best_of_a_far_wider_search(name, key):
    problem, start, optimizer = SURFACES[name].problem, SURFACES[name].start, OPTIMIZERS[key]()
    rate = tune(problem, start, optimizer, 400)
    assert rate == float(f"{rate:.2g}")
    tuned = descend(problem, start, rate, 400, optimizer=optimizer)
    rates = np.geomspace(1e-6, 100, 60)
    if optimizer.is_adaptive:  # its rate is a step's length, and `tune` tries none far longer than the way
        rates = rates[rates < 10]
    rivals = sweep(problem, start, rates, 400, optimizer=optimizer)
    arrivals = sorted(run.verdict.arrived for run in rivals if run.verdict.arrived)
    if len(arrivals) > 2:  # the very best can be a lucky shot
        assert tuned.verdict.arrived <= 1.1 * arrivals[2]
    else:
        assert tuned.losses[-1] <= np.sort([run.losses[-1] for run in rivals])[2]


def test_tuning_finds_the_rates_that_theory_gives(bmi):
    assert tune(bmi, [0, 0], Plain(), 100) == 0.5
    assert tune(VALLEY, [-5, -2], Plain(), 200) == approx(2 / 4.2, rel=0.03)
    assert tune(bmi, [0, 0], Plain(), 300, batch_size=1) < 0.1


def test_the_map_colours_each_start_by_its_minimum():
    # Each coordinate slides to the well on its own side, and stays on the ridge if it starts there.
    found = basins(Formula("x^4/4 - x^2/2 + y^4/4 - 2y^2"), [(-2, 2), (-3, 3)], 0.05, 500, size=11)
    x, y = np.meshgrid(found.x, found.y)
    on_ridge = (x == 0) | (y == 0)
    assert ((found.labels == NONE) == on_ridge).all()
    expected = np.stack([np.sign(x), 2 * np.sign(y)], axis=-1)
    assert found.minima[found.labels[~on_ridge]] == approx(expected[~on_ridge])


@pytest.mark.parametrize("name", ["himmelblau", "ripples", "saddle"])
def test_the_map_finds_the_listed_minima_lowest_first(name, known_minima):
    surface = SURFACES[name]
    found = basins(surface.problem, surface.ranges, surface.rate, 300, size=30)
    assert len(found.minima) == len(known_minima(surface.problem))
    assert found.losses == approx(surface.problem.loss(known_minima(surface.problem)), abs=1e-8)


def test_the_map_labels_no_start_that_diverged_crawled_or_was_undefined():
    for text, rate in (("x^2 + y^2", 1e9), ("x^2 + y^4", 1e-4), ("ln(-x^2 - y^2 - 1)", 0.1)):
        found = basins(Formula(text), [(-1, 1), (-1, 1)], rate, 100, size=4)
        assert (found.labels == NONE).all()
        assert found.minima.shape == (0, 2)
    half = basins(Formula("x - ln(x) + y^2"), [(-2, 2), (-1, 1)], 0.2, 100, size=4, optimizer=Momentum(0.2))
    assert half.labels.tolist() == [[NONE, NONE, 0, 0]] * 4


def test_the_momentum_map_has_goh_s_optimum_and_edge():
    chart = momentum_map(VALLEY.quadratic)
    assert chart.optimum[:2] == approx([0.667907, 0.402605], abs=5e-7)
    assert chart.factors.min() >= chart.optimum.factor
    assert chart.limits == approx((2 + 2 * chart.betas) / 4)
    clear = np.abs(chart.rates - chart.limits[:, None]) > 1e-9
    assert ((chart.factors < 1) == (chart.rates < chart.limits[:, None]))[clear].all()


@pytest.mark.parametrize(("rate", "beta"), [(0.1, 0), (0.05, 0.5), (0.4, 0.9), (0.74, 0.5), (0.8, 0.5)])
def test_the_convergence_factor_is_what_the_loop_does(rate, beta):
    distances = np.hypot(*descend(VALLEY, [-5, -2], rate, 1000, optimizer=Momentum(beta)).params.T)
    measured = (distances[950:].max() / distances[50:101].max()) ** (1 / 900)
    assert convergence_factor(VALLEY.quadratic, rate, beta) == approx(measured, rel=1e-3)
