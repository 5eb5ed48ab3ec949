"""`show`, with no browser."""

import math
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest

from gdcore import Formula, Function, InputError, LeastSquares, Logistic, Network, check, descend, sweep
from gdcore.problems import function
from gdview import show
from gdview.lessons.runs import lesson_of

X = np.random.default_rng(0).normal(size=(30, 3))
Y = X @ [1, -2, 3] + 1
BOWL = Function(lambda p: (p[0] - 1) ** 2 + 3 * (p[1] + 2) ** 2, 2)
PROBLEMS = {
    "curve": (Function(lambda p: p[0] ** 4 - p[0], 1), {"The curve and the ball"}),
    "surface": (BOWL, {"Loss surface"}),
    "falling": (Formula("x^3 - y^2"), {"Loss surface"}),
    "level": (Function(lambda p: 1.0, 2), {"Loss surface"}),
    "many": (Function(lambda p: p @ p, 300, lambda p: 2 * p), {"Loss surface", "Each parameter"}),
    "line": (LeastSquares(X[:, 0], Y), {"Data and fitted line"}),
    "plane": (LeastSquares(X, Y), {"Predictions against the data", "Each parameter"}),
    "sigmoid": (Logistic(X[:, 0], Y > 0), {"Data and probability"}),
    "regions": (Logistic(X[:, :2], Y > 0), {"Decision regions", "Each parameter"}),
    "separable": (Logistic(X, Y > 0), {"Predictions against the data"}),
    "network": (Network(X[:, :2], Y > 0, 1, "tanh"), {"Decision regions"}),
}


def ranges(picture, still="surface 0"):
    return [(axis.low, axis.high) for axis in picture.lesson.scenery.stills[still].axes]


def test_importing_it_does_not_import_streamlit_or_pandas():
    code = "import sys; from gdview import show; assert not {'streamlit', 'pandas'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("rates", [[0.1], [1e6], [1e-9, 0.01, 0.1, 30]])
@pytest.mark.parametrize("name", PROBLEMS)
def test_any_problem_gets_its_pictures_with_sound_axes(name, rates):
    problem, wanted = PROBLEMS[name]
    picture = show(sweep(problem, np.linspace(0.5, 1, problem.size), rates, 30))
    scenery = picture.lesson.scenery
    panels = [*scenery.shared, *(panel for card in scenery.cards for panel in card.panels)]
    assert wanted | {"Loss curve"} <= {panel.name for panel in panels}
    for panel in panels:
        for axis in scenery.stills[panel.still].axes:
            assert (0 if axis.log else -np.inf) < axis.low < axis.high < np.inf, (panel.name, axis)
        for mark in panel.marks:
            assert {at for at in mark.at if isinstance(at, str)} <= set(
                picture.lesson.tracks[mark.track].channels
            )
    assert "<iframe" in picture._repr_html_()


def test_the_frame_holds_the_start_and_the_minimum_and_a_diverging_run_leaves_it_alone():
    good, wild = sweep(BOWL, [3, -1], [0.1, 5], 100)
    (left, right), (bottom, top), _ = ranges(show(good))
    assert -3 < left < 1 < 3 < right < 6
    assert -5 < bottom < -2 < -1 < top < 1
    np.testing.assert_allclose(ranges(show(good, wild)), ranges(show(good)), atol=1e-6)
    np.testing.assert_allclose(ranges(show(wild)), ranges(show(good)), atol=1e-6)


def test_a_slice_says_how_much_it_holds_and_the_loss_curve_is_the_true_one():
    bowl = Function(lambda p: p[0] ** 2 + 4 * p[1] ** 2 + 9 * p[2] ** 2, 3)
    assert "holds 100%" in show(descend(bowl, [1, 1, 0], 0.1, 40)).lesson.scenery.caption
    lesson = show(descend(bowl, [1, 1, 1], 0.1, 40)).lesson
    assert "holds 100%" not in lesson.scenery.caption
    steps = np.arange(41)
    np.testing.assert_allclose(
        lesson.tracks[0].channels["loss"], 10 * 0.64**steps + 4 * 0.04**steps, rtol=1e-4
    )


def test_a_function_that_raises_in_places_leaves_holes():
    run = descend(Function(lambda p: p @ p - math.log(p[0] + p[1]), 2), [2, -1], 0.1, 50)
    assert 0.1 < np.isnan(show(run).lesson.scenery.stills["surface 0"].heights).mean() < 0.9


def test_a_slow_function_gets_a_coarser_surface_in_time_and_says_so(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(function.time, "perf_counter", lambda: clock[0])

    def slow(p):
        clock[0] += 0.01
        return p @ p

    run = descend(Function(slow, 2), [3, -1], 0.1, 50)
    before = clock[0]
    assert "drawn coarsely" in show(run).lesson.scenery.caption
    assert clock[0] - before < 5  # the usual grid alone would take 35 seconds
    assert show(descend(BOWL, [3, -1], 0.1, 50)).lesson.scenery.caption == ""


def test_a_checked_run_is_drawn_beside_the_right_one():
    lesson = show(check(Formula("x^2"), 10 * 1.2 ** np.arange(5), 0.1)).lesson
    assert (lesson.tracks[0].name, lesson.tracks[0].status) == ("Your loop", "failed")
    np.testing.assert_allclose(lesson.tracks[1].channels["x"], 10 * 0.8 ** np.arange(5))


def test_the_output_is_small_and_its_text_has_the_verdict_and_stays_text(tmp_path):
    name, tags, text = '"><script>$x$', [], []
    picture = show({name: descend(BOWL, [3, -1], 0.1, 100)})
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), text.append
    parser.feed(picture._repr_html_())
    assert (tags, "".join(text)) == (["iframe", "pre"], repr(picture))
    assert repr(picture).startswith(f"{name}, rate 0.1. Good.")
    assert len(picture._repr_html_().encode()) < 2.5e6
    picture.save(tmp_path / "lesson.html")
    assert name not in (tmp_path / "lesson.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("given", [(), ([],), ([[0, 0], [1, 1]],), ("run",), (3,)])
def test_what_is_not_a_run_is_refused(given):
    with pytest.raises(InputError, match="show takes runs"):
        show(*given)


def test_too_many_runs_are_refused():
    with pytest.raises(InputError, match="up to 7 runs"):
        show(sweep(BOWL, [0, 0], [0.1] * 8, 5))


@pytest.mark.parametrize(
    ("problem", "titles"),
    [
        (LeastSquares([[1, 1], [1, 2], [1, 4]], [3, 5, 9]), ["intercept b", "slope w"]),
        (LeastSquares([[1, 0], [1, 2], [3, 4]], [3, 5, 9], intercept=False), ["w₁", "w₂"]),
        (Logistic([[1, 1], [1, 2], [1, 4]], [0, 1, 0]), ["intercept b", "slope w"]),
    ],
)
def test_axes_are_named_in_the_order_of_the_parameters(problem, titles):
    stills = lesson_of([("", descend(problem, [0, 0], 0.01, 20))]).scenery.stills
    assert [axis.title for axis in stills["surface 0"].axes[:2]] == titles


def test_the_best_line_that_is_drawn_has_the_penalty_and_a_fit_through_the_origin_is_drawn():
    # The variance of x is 1/4 and its covariance with y is 50, so w = 50 / (1/4 + l2/2).
    run = descend(LeastSquares([1, 2], [300, 500], l2=0.5), [0, 0], 0.1, 20)
    best = lesson_of([("", run)]).scenery.stills["data 0"].figure["data"][1]
    assert np.diff(best["y"]) / np.diff(best["x"]) == pytest.approx(100)
    run = descend(LeastSquares([1, 2], [2, 4], intercept=False), [0], 0.1, 99)
    assert lesson_of([("", run)]).tracks[0].channels["fit"][-1] == pytest.approx([2, 4])
