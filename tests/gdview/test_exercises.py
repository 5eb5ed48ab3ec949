"""Expected answers are worked out here from the question's own words, or by plain numpy on its data."""

import re
from collections import Counter
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from gdcore import InputError
from gdview.exercises import EXERCISES, pose
from gdview.exercises.lessons import address, runs
from gdview.exercises.preview import preview
from gdview.exercises.questions import Choice
from gdview.exercises.settings import ExerciseSettings
from gdview.exercises.typed import read_number
from gdview.scene.wire import pack

# The slow exercises are tried on fewer than the usual 30.
SEEDS = {"deep-network": 2, "one-row": 6, "what-moves": 10, "start": 8, "adam": 10}


def questions(key):
    return [pose(key, seed) for seed in range(SEEDS.get(key, 30))]


def numbers(text):
    found = re.findall(r"-?\d(?:,\d{3}|\d)*(?:\.\d+)?(?:e-?\d+)?", text.replace("− ", "-").replace("−", "-"))
    return [float(word.replace(",", "")) for word in found]


def truth(question):
    (claim,) = (option for option in question.options if question.mark(option).right)
    return claim


def told(question, value):
    result = question.mark(str(value))
    assert not result.right
    return result.remark


def rows(question):
    """The design matrix and the targets of the run."""
    problem = runs(question.settings)[0].problem
    return np.column_stack([problem.x, np.ones(len(problem.y))]), problem.y


def best_line(question):
    return np.linalg.lstsq(*rows(question))[0]


def limit(question):
    design, y = rows(question)
    return len(y) / np.linalg.eigvalsh(design.T @ design)[-1]


def settling(rate, curvatures, start, beta=0.0):
    """The step from which descent on a bowl stays within 0.1% of its starting distance."""
    point, velocity, outside = np.array(start), 0, 0
    for step in range(1, 400):
        velocity = beta * velocity + np.array(curvatures) * point
        point = point - rate * velocity
        outside = step if np.hypot(*point) > 1e-3 * np.hypot(*start) else outside
    return outside + 1


def test_the_loss_of_a_line_is_the_mean_of_its_squared_errors():
    for question in questions("loss"):
        *_, w, b = numbers(question.text)
        assert question.answer == approx(((w + b - 300) ** 2 + (2 * w + b - 500) ** 2) / 2)


def test_several_steps_leave_a_power_of_the_factor():
    for question in questions("several-steps"):
        height, shift, x, rate, steps = numbers(question.text)
        assert question.answer == approx(abs(x + shift) * (1 - 2 * height * rate) ** steps)


def test_a_rate_s_fate_follows_its_factor_and_all_four_occur():
    fates = set()
    for question in questions("fate"):
        height, _, _, rate = numbers(question.text)
        factor = round(1 - 2 * height * rate, 4)
        words = (
            "one side"
            if factor > 0
            else "one step"
            if factor == 0
            else "side, closing"
            if factor > -1
            else "further"
        )
        assert words in truth(question)
        fates.add(words)
    assert len(fates) == 4


def test_two_steps_of_momentum_follow_the_rule_in_the_question():
    for question in questions("momentum-steps"):
        _, x, v, beta, rate = numbers(question.text)
        for _ in range(2):
            v = beta * v + 2 * x
            x -= abs(rate) * v
        assert question.answer == approx(x)


def test_one_step_is_the_start_less_rate_times_slope_and_its_slips_are_named():
    for question in questions("one-step"):
        height, shift, x, rate = numbers(question.text)
        slope = 2 * height * (x + shift)
        assert question.answer == approx(x - rate * slope)
        assert runs(question.settings)[0].params[1] == approx([x - rate * slope])
        assert "uphill" in told(question, x + rate * slope)
        assert "2 is missing" in told(question, x - rate * slope / 2)
        assert "rate is missing" in told(question, x - slope)
        assert "change in x" in told(question, -rate * slope)
        assert "by the loss" in told(question, x - rate * height * (x + shift) ** 2)


def test_a_lines_step_follows_the_textbook_gradient_and_its_slips_are_named():
    for question in questions("line-step"):
        x1, y1, x2, y2, w, b, rate = numbers(question.text)
        first, second = w * x1 + b - y1, w * x2 + b - y2
        step = rate * (first * x1 + second * x2)
        assert question.answer == approx(w - step)
        assert "uphill" in told(question, w + step)
        assert "2 is missing" in told(question, w - step / 2)
        assert "swapped" in told(question, w - rate * (first + second))
        assert "their mean" in told(question, w - 2 * step)


def test_the_largest_rate_is_two_over_the_curvature_and_the_students_own_rate_runs():
    for question in questions("largest-rate"):
        curvature = 2 * numbers(question.text)[0]
        assert question.mark(f"2/{curvature}").right
        assert "1 / curvature" in told(question, 1 / curvature)
        assert "2 from the derivative" in told(question, 4 / curvature)
        assert "upside down" in told(question, curvature / 2)
        for pull, kind in ((1, "converged"), (2, "oscillating"), (2.1, "diverged")):
            (run,) = runs(question.mark(f"{pull}/{curvature}").settings)
            assert (run.rate, run.verdict.kind) == (pull / curvature, kind)


def test_the_fewest_steps_are_marked_by_the_steps_that_the_students_rate_needs():
    for question in questions("fewest-steps")[:12]:
        height, x, y, _ = numbers(question.text)
        bowl = ((2, 2 * height), (x, y))
        fewest = settling(question.answer, *bowl)
        assert question.mark(f"{1 / (1 + height):.3g}").right  # 2 / (the sum of the curvatures)
        for rate in np.linspace(0.7, 0.99, 12) / height:
            result, needed = question.mark(str(rate)), settling(rate, *bowl)
            assert needed >= fewest
            assert result.right == (needed <= fewest + 2)
            assert [run.rate for run in runs(result.settings)] == [rate, question.answer]
        assert "for y alone" in told(question, 1 / (2 * height))
        assert "never arrives" in told(question, 1 / height)


def test_steps_shrink_with_the_slope_at_a_fixed_rate():
    for question in questions("step-length"):
        height, shift, x, rate, later, _ = numbers(question.text)
        first = abs(rate * 2 * height * (x + shift))
        lengths = [first, first * (1 - 2 * height * rate) ** (later - 1)]
        assert "gradient has shrunk" in truth(question)
        assert numbers(question.why)[-3::2] == approx(lengths, rel=0.005)


def test_a_convex_loss_rises_at_every_step_past_the_limit():
    for question in questions("convex"):
        height, shift, x, steps, rate = numbers(question.text)
        expected = height * ((x + shift) * (1 - 2 * height * rate) ** np.arange(steps + 1)) ** 2
        assert (np.diff(expected) > 0).all()
        assert runs(question.settings)[0].losses == approx(expected)
        assert truth(question) == "It rises at every step"


def test_descent_changes_the_slope_and_the_intercept_only():
    for question in questions("what-moves"):
        assert truth(question) == "The slope and the intercept"
        before, after, best = numbers(question.text), numbers(question.why), best_line(question)
        assert np.linalg.norm(after[:2] - best) < np.linalg.norm(before[:2] - best) / 3
        assert after[2:] == before[2:]


def test_the_best_loss_is_the_variance_that_the_line_cannot_explain():
    for question in questions("best-loss"):
        design, y = rows(question)
        unexplained = y.var() * (1 - np.corrcoef(design[:, 0], y)[0, 1] ** 2)
        assert unexplained > 3800
        assert numbers(question.why) == approx([unexplained] * 2, abs=0.5)
        assert truth(question) == "Far above zero, and no line does better"


def test_halving_the_loss_leaves_the_slope_as_it_was():
    for question in questions("half"):
        given_slope = numbers(question.text)[0]
        assert question.settings.line.half
        assert question.answer == approx(best_line(question)[0], rel=1e-3)
        assert question.mark(str(given_slope)).right
        assert "halves the loss" in told(question, given_slope / 2)


def test_a_zigzag_converges_below_the_limit_and_diverges_above_it():
    for question in questions("zigzag"):
        below, at, above = runs(question.settings)
        errors = below.params[:20, 0] - best_line(question)[0]
        assert (errors[1:] * errors[:-1] < 0).all()
        assert below.params[-1] == approx(best_line(question), rel=1e-3)
        assert below.rate < at.rate == approx(limit(question))
        assert above.losses[-1] > 100 * above.losses[0]
        assert truth(question) == "It has settled on the best line"


def test_a_rate_of_a_hundredth_is_too_large_for_raw_units_and_fine_for_standard_ones():
    for question in questions("usual-rate"):
        raw, _, standard = runs(question.settings)
        assert raw.rate == standard.rate == 0.01 > 5 * limit(question)
        assert standard.verdict.kind == "converged"
        assert truth(question) == "It has flown ever further away"


def test_a_flat_loss_leaves_most_of_the_way_to_go():
    for question in questions("flat-loss"):
        (run,), best = runs(question.settings), best_line(question)
        assert run.losses[-1] == approx(run.losses[len(run.losses) // 2], rel=0.001)
        assert np.linalg.norm(run.params[-1] - best) > 0.9 * np.linalg.norm(best)
        assert truth(question) == "More than 50%"


def test_standardising_leads_to_the_same_line():
    for question in questions("scaling"):
        x, (w, b) = rows(question)[0][:, 0], runs(question.settings)[-1].params[-1]
        assert [w / x.std(), b - w * x.mean() / x.std()] == approx(best_line(question))
        assert numbers(question.text) == numbers(question.why)[2:4] == approx(best_line(question), rel=0.01)
        assert truth(question) == "The same slope and the same intercept"


def test_one_row_at_a_time_hovers_until_the_rate_decays():
    for question in questions("one-row"):
        run = runs(question.settings)[-1]
        late = np.linalg.norm(run.params[run.steps > 300] - best_line(question), axis=1)
        assert 0.01 < late.mean() / np.linalg.norm(best_line(question)) < 0.25
        steady, *_, decayed = numbers(question.why)
        assert decayed < steady / 2
        assert truth(question) == "It jitters around the best line"


def test_the_first_step_is_square_to_the_contour_and_misses_the_minimum():
    for question in questions("direction"):
        height, x, y, *_ = numbers(question.text)
        step = np.diff(runs(question.settings)[0].params[:2], axis=0)[0]
        assert step @ [-height * y, x] == approx(0, abs=1e-9)  # the ellipse's tangent
        miss = np.degrees(np.arctan(abs(height * y / x)) - np.arctan(abs(y / x)))
        assert miss > 25
        assert f"by {miss:.0f}°" in question.why
        assert truth(question).startswith("At right angles to the contour")


def test_the_gradient_vanishes_on_a_saddle():
    for question in questions("zero-gradient"):
        (run,) = runs(question.settings)
        assert [*run.params[-1], run.losses[-1]] == approx([0, 0, 2], abs=1e-6)
        assert "against 0 at the stars" in question.why
        assert truth(question) == "Where the ground rises one way and falls another"


def test_another_start_ends_at_another_of_himmelblaus_minima():
    minima = [(3, 2), (-2.805, 3.131), (-3.779, -3.283), (3.584, -1.848)]
    for question in questions("start"):
        ends = numbers(question.text)[2:4], runs(question.settings)[0].params[-1]
        (was,), (now,) = ([m for m in minima if np.allclose(m, end, atol=0.01)] for end in ends)
        assert was != now
        assert truth(question) == "At another point, with a loss of zero"


def test_middling_momentum_beats_both_none_and_more():
    for question in questions("momentum"):
        rate, betas = numbers(question.text)[2], sorted(numbers(" ".join(question.options)))
        needed = [settling(rate, (0.2, 4), (-5, -2), beta) for beta in betas]
        assert needed[1] < needed[0]
        assert needed[1] < needed[2] < needed[3]
        assert truth(question) == f"Beta = {betas[1]}"


def test_plain_descent_beats_tuned_adam_in_one_step_on_a_round_bowl():
    for question in questions("adam"):
        plain, _, adam = runs(question.settings)
        assert plain.params[1] == approx(best_line(question))
        assert adam.verdict.arrived > 20
        assert truth(question) == "Plain descent"


def test_a_lower_rate_cures_a_hasty_network_but_not_an_exploding_one():
    for question in questions("deep-network"):
        hasty, cured, exploding = trained = runs(question.settings)
        assert [run.verdict.heading for run in trained] == ["Rate too large", "Healthy", "Exploding"]
        assert (hasty.params[0] == cured.params[0]).all()
        assert hasty.rate > 100 * cured.rate == 100 * exploding.rate
        assert truth(question) == "Only the one with Xavier weights"


@pytest.mark.parametrize("key", EXERCISES)
def test_every_question_has_one_right_answer_and_clean_words(key):
    for question in questions(key):
        assert not re.search(r"\b(nan|inf|None|np\.|undefined)", question.text + question.why)
        if isinstance(question, Choice):
            assert sum(question.mark(option).right for option in question.options) == 1
            assert len(set(question.options)) == len(question.options) > 1
            continue
        assert question.mark(f"{question.answer:.3g}").right
        for words, slip in question.slips.items():
            assert told(question, f"{slip:.3g}").endswith(words)


@pytest.mark.parametrize("key", EXERCISES)
def test_a_seed_fixes_the_numbers_and_other_seeds_change_them(key):
    first, again = pose(key, 0), pose.__wrapped__(key, 0)
    assert (first.text, first.why, first.settings) == (again.text, again.why, again.settings)
    assert len({question.settings for question in questions(key)}) > 0.4 * len(questions(key))


@pytest.mark.parametrize("key", EXERCISES)
def test_the_link_to_the_lesson_gives_the_same_run(key):
    settings = pose(key, 0).settings
    query = dict(parse_qsl(urlsplit(address(settings)).query))
    assert type(settings).from_link(query) == (settings, [])


@pytest.mark.parametrize("key", EXERCISES)
def test_the_picture_before_an_answer_has_no_run_no_verdict_and_no_best_line(key):
    scene = preview(pose(key, 0).settings)
    (track,) = scene.tracks
    assert (track.rate, track.kind, track.heading, track.reason, scene.ladder) == ("", "", "", "", None)
    assert {len(values) for values in track.channels.values()} == {1}
    assert not re.search(rb"best|minimum|limit", b"".join(block for _, block in pack(scene.scenery)))


def test_the_right_option_is_in_no_particular_place():
    def place(question):
        return list(question.options).index(truth(question))

    by_seed = Counter(place(pose("convex", seed)) for seed in range(200))
    assert min(by_seed[index] for index in range(4)) > 30
    assert len({place(pose(key, 0)) for key in EXERCISES if isinstance(pose(key, 0), Choice)}) > 2


def test_the_tolerance_is_the_one_per_cent_that_is_stated():
    question = pose("line-step", 0)
    marks = [question.mark(str(question.answer * share)).right for share in (0.989, 0.99, 1.01, 1.011)]
    assert marks == [False, True, True, False]
    assert "1%" in question.rule


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *{
            "0,05": 0.05,
            "0,125": 0.125,
            "1e-3": 0.001,
            "1E−3": 0.001,
            "−2": -2,
            "– 2": -2,
            " .5 ": 0.5,
        }.items(),
        *{"+3.": 3, "1/4": 0.25, "-1 / 2,5": -0.4, "5×10^-2": 0.05, "2 x 10^3": 2000, "x = -1": -1}.items(),
    ],
)
def test_numbers_are_read_as_people_type_them(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize(
    "text",
    ["", "two", "1/0", "1/2/3", "2*3", "1 2", "1_0", "nan", "inf", "1e999", "1,000", "9" * 500, "exit()"],
)
def test_other_text_is_refused(text):
    with pytest.raises(InputError):
        read_number(text)


@given(st.text() | st.text("0123456789.,/e-−x^ ٣²", max_size=9) | st.floats().map(str))
def test_whatever_is_typed_for_a_rate_is_run_or_refused(text):
    for key in ("largest-rate", "fewest-steps"):
        try:
            result = pose(key, 0).mark(text)
        except InputError:
            continue
        assert runs(result.settings)[0].rate == read_number(text)


def test_a_link_without_a_seed_gets_a_fresh_one_and_bad_values_are_named(link):
    assert len({link(ExerciseSettings).seed for _ in range(5)}) > 1
    settings, complaints = ExerciseSettings.from_link({"exercise": "7", "seed": "-1"})
    assert settings.link().keys() == {"exercise", "seed", "v"}
    assert "exercise as “7”" in complaints[0]
    assert "seed as “-1”" in complaints[1]
