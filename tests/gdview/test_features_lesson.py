import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from gdview.lessons.features import PRESETS, fit_features, results
from gdview.lessons.features.settings import FeatureSettings
from gdview.ui.elements import Table
from gdview.visit import saved

TABLE = "id;area;rooms;{age};price\n" + "".join(
    f"{i + 1};{area};{rooms};{age};{3 * area + 10 * rooms - age + 7}\n"
    for i, (area, rooms, age) in enumerate(
        [(50, 2, 9), (80, 3, 40), (65, 1, 3), (120, 5, 22), (90, 2, 60), (40, 1, 5)]
    )
)


def column(here, heading):
    (table,) = here.all(Table)
    index = next(i for i, words in enumerate(table.head) if words.startswith(heading))
    return {row[0]: float(row[index].replace(",", "")) for row in table.rows}


def test_ten_features_reach_scikit_learns_answer_in_the_original_units(visit):
    here = visit("features", "data=diabetes&steps=10000&rates=0.001,0.24,0.3")
    model = LinearRegression().fit(*load_diabetes(return_X_y=True, scaled=False))
    for heading in ("B", "Exact"):
        assert list(column(here, heading).values())[:11] == approx([*model.coef_, model.intercept_], rel=1e-4)


def test_a_polynomial_with_a_penalty_is_scikit_learns_and_is_scaled_by_its_training_rows_alone(link):
    settings = link(FeatureSettings, PRESETS["Ridge"])
    task, track = settings.model.task(), fit_features(settings).tracks[2]
    steps = PolynomialFeatures(9, include_bias=False), StandardScaler(), Ridge(alpha=0.05 / 2 * 12)
    model = make_pipeline(*steps).fit(task.raw.x[:, :1], task.raw.y)
    assert track.channels["fit"][-1] == approx(model.predict(np.linspace(-1, 1, 81)[:, None]), abs=1e-6)
    errors = model.predict(task.held_out.x[:, :1]) - task.held_out.y
    assert (len(errors), track.channels["validation"][-1]) == (8, approx(np.mean(errors**2)))


def test_the_marked_step_is_the_lowest_of_every_step_and_not_only_of_those_drawn(link):
    settings = link(FeatureSettings, PRESETS["Stop early"])
    task, track = settings.model.task(), fit_features(settings).tracks[2]
    x, held = (
        np.c_[(data.x - task.raw.x.mean(0)) / task.raw.x.std(0), np.ones(len(data.y))]
        for data in (task.raw, task.held_out)
    )
    params, losses = np.zeros(10), []
    for _ in range(10_001):
        losses.append(np.mean((held @ params - task.held_out.y) ** 2))
        params -= 0.1 * 2 * x.T @ (x @ params - task.raw.y) / len(x)
    assert track.channels["stop"] == np.argmin(losses) == settings.at
    assert settings.at in track.channels["step"]


def test_the_presets_underfit_overfit_and_are_cured(link):
    def outcome(name):
        settings = link(FeatureSettings, PRESETS[name])
        task, runs = settings.model.task(), fit_features(settings).runs
        run = min(runs, key=lambda run: run.losses[-1])
        faults = bool(results.better_degrees(settings.model)), results.overfits_after(task, run) is not None
        return faults, task.validation.loss(run.params[settings.at or -1])

    faults, losses = zip(*map(outcome, ["Underfit", "Overfit", "Stop early", "Ridge"]), strict=True)
    assert (faults[0], faults[1], faults[3]) == ((True, False), (False, True), (False, False))
    assert min(losses[:2]) > 2 * max(losses[2:])


def test_a_rate_that_diverges_is_not_called_overfitting(link):
    settings = link(FeatureSettings, "data=curve&validation=40&degree=5&rates=0.1,0.1,0.5")
    run = fit_features(settings).runs[2]
    assert (run.verdict.kind, results.overfits_after(settings.model.task(), run)) == ("diverged", None)


def test_correlated_features_are_named_and_their_contours_are_a_valley_though_standardised(link):
    settings = link(FeatureSettings, PRESETS["Correlated"])
    scenery = fit_features(settings).scenery
    r = np.corrcoef(load_diabetes().data[:, 4:6].T)[0, 1]
    assert f"total cholesterol and LDL, at {r:.3f}" in scenery.caption
    ring = scenery.stills["standardised"].figure["data"][-1]
    radii = np.hypot(
        *(
            ring[axis] - best
            for axis, best in zip("xy", settings.model.task().problem.minimum[1:], strict=False)
        )
    )
    assert radii.max() / radii.min() == approx(np.sqrt((1 + r) / (1 - r)))


def test_raw_units_cannot_converge_and_standardising_is_the_remedy(link):
    run = fit_features(link(FeatureSettings, PRESETS["Raw units"])).runs[1]
    assert (run.verdict.cause, run.verdict.remedy.change) == ("unscaled", "standardise")


def test_any_two_parameters_can_be_plotted_and_choosing_one_twice_exchanges_them(visit):
    here = visit("features", "view=contours").set("Up", 5).set("Across", 5)
    assert (here.link["pair"], here.complaints) == ("5,1", "")
    assert "pair" not in here.set("Features", ["age"]).link
    assert "two different parameters, of the 5" in visit("features", "pair=1,6").complaints


def test_a_degree_is_for_one_feature(visit):
    here = visit("features", "features=size").set("Degree", 3).set("Features", ["size", "age"])
    assert (here.link["degree"], here.complaints) == ("1", "")
    assert "single x" in visit("features", "degree=3").complaints
    assert "one or more" in here.set("Features", []).complaints


def test_a_table_with_several_columns_is_fitted_and_travels_in_a_link_and_a_saved_lesson(visit):
    here = visit("features").bring(TABLE)
    assert here.field("x columns").value == ["area", "rooms", "{age}"]
    here.press("Fit this data").be_forgotten()
    lesson = here.save_lesson().encode()
    shared = f"data=own&table={saved.read(lesson)[2].token}"
    expected = {
        "Weight of area": 3,
        "Weight of rooms": 10,
        "Weight of {age}": -1,
        "Intercept": 7,
        "Training loss": 0,
    }
    for each in (here, visit("rates").open_saved(lesson), visit("features", shared)):
        assert column(each, "Exact") == approx(expected, abs=1e-9)
    for page in ("rates", "classify"):
        assert "for a different lesson" in visit(page, shared).complaints


def test_the_column_that_becomes_y_stops_being_a_feature(visit):
    here = visit("features").bring(TABLE).set("y column", "area")
    assert here.field("x columns").value == ["rooms", "{age}"]


@pytest.mark.parametrize("page", ["rates", "classify"])
def test_a_table_from_another_page_is_offered_with_all_its_features(visit, page):
    here = visit(page).bring(TABLE).go("features").press("Use your table here")
    assert here.field("x columns").value == ["area", "rooms", "{age}"]


def test_small_numbers_that_often_rise_by_one_are_not_taken_for_row_numbers(visit):
    rows = "1,6,45 2,7,54 3,5,54 4,8,66 5,6,66 6,7,72 2,4,45 9,6,84"
    here = visit("features").bring("\n".join(["hours,sleep,score", *rows.split()]))
    assert here.field("x columns").value == ["hours", "sleep"]
