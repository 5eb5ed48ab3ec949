"""Every page's opening and every preset, held to what its caption or its label says.

The presets are found by asking each page for its buttons, so a new one fails until it has a row here. A row is
keyed by the start of its label, and has words from the caption that it opens under, and a test of its runs.
"""

from urllib.parse import urlencode

import numpy as np
import pytest

from gdview.lessons import hill
from gdview.lessons.catalogue import LESSONS
from gdview.lessons.race.settings import LANDSCAPES
from gdview.ui.elements import Button, Claims, Text
from gdview.visit.tab import Opening

OPENING = "(the bare path)"


def causes(runs):
    return [run.verdict.cause for run in runs]


def kinds(runs):
    return [run.verdict.kind for run in runs]


def arrivals(runs):
    return np.array([run.verdict.arrived or np.inf for run in runs])


def moves(run):
    return np.diff(run.params, axis=0)


def lengths(run):
    return np.linalg.norm(moves(run), axis=1)


def turns(run):
    """The cosine of the angle between each of its first steps and the next."""
    ways = moves(run)[:10] / lengths(run)[:10, None]
    return np.vecdot(ways[1:], ways[:-1])


def late_distance(run):
    return np.linalg.norm(run.params[-20:] - run.problem.minimum, axis=1).mean()


def have(*expected):
    return lambda runs, lesson: causes(runs) == list(expected)


def end_as(*expected):
    return lambda runs, lesson: kinds(runs) == list(expected)


def both(*tests):
    return lambda runs, lesson: all(test(runs, lesson) for test in tests)


def ends_at(count):
    """On the map of where each start ends, so many minima are reached. Grey, for none, is 0."""
    return lambda runs, lesson: (
        set(lesson.scenery.stills["ends"].figure["data"][0]["z"].flat) == set(range(1, count + 1))
    )


def validation(lesson):
    return lesson.tracks[2].channels["validation"]


def rise_in_test_loss(lesson):
    losses = lesson.tracks[0].channels["test_loss"]
    return losses[-1] / losses.min()


def steps_follow_the_gradient(runs, lesson):
    return np.allclose(moves(runs[0]), -runs[0].rate * 2 * runs[0].params[:-1])


def conditions(runs):
    return [np.linalg.cond(run.problem.hessian) for run in runs]


def gets_rounder(runs, lesson):
    return conditions(runs)[0] > conditions(runs)[2] == pytest.approx(1)


def learns(run):
    return run.verdict.cause in {"healthy", "recovered"}


THREE_RATES = have("too_small", "converged", "past_the_limit")
FIXED, BY_EYE, UNITS, NOISY = (
    "The rate is fixed",
    "watch descent do it",
    "valley become a bowl",
    "cheap, but noisy",
)
SURVIVE, VALLEY, SAME, BOWL = "gradient survive", "20 times more", "same start", "steep direction"

EXPECTED = {
    "rates": {OPENING: ("fits a line", THREE_RATES)},
    "start": {OPENING: ("1 of 7", lambda runs, lesson: runs[0].problem.rows == 5)},
    "hill": {
        OPENING: (FIXED, both(steps_follow_the_gradient, have("converged"))),
        "Creep": (FIXED, both(steps_follow_the_gradient, have("too_small"))),
        "Converge": (FIXED, both(steps_follow_the_gradient, have("converged"))),
        "One step": (FIXED, lambda runs, lesson: arrivals(runs) == 1),
        "Bounce": (FIXED, both(steps_follow_the_gradient, end_as("oscillating"))),
        "Diverge": (FIXED, both(steps_follow_the_gradient, end_as("diverged"))),
        "Newton's method solves a parabola": ("Newton", lambda runs, lesson: arrivals(runs) == 1),
        "On another curve it needs a few": ("Newton", lambda runs, lesson: 2 < arrivals(runs) < 10),
        "Where the curve bends downwards": (
            "Newton",
            lambda runs, lesson: runs[0].verdict.facts.newtons_target == "maximum",
        ),
        "Backtracking shortens": (
            "line search",
            lambda runs, lesson: runs[0].rate > 1 and arrivals(runs) < 20,
        ),
        "An exact search needs just one step": ("line search", lambda runs, lesson: arrivals(runs) == 1),
    },
    "line": {
        OPENING: (BY_EYE, have("converged")),
        "Check by hand": (BY_EYE, lambda runs, lesson: np.allclose(runs[0].params[1], [65, 40])),
        "Bad first guess": (BY_EYE, lambda runs, lesson: runs[0].params[0, 0] < 0 < runs[0].params[-1, 0]),
        "Raw units": (BY_EYE, have("unscaled")),
    },
    "scaling": {
        OPENING: (UNITS, both(gets_rounder, end_as("slow", "converged", "converged"))),
        "One rate for all": (
            UNITS,
            lambda runs, lesson: len({run.rate for run in runs}) == 1 and "diverged" not in kinds(runs),
        ),
        "At right angles": (
            UNITS,
            lambda runs, lesson: (
                lesson.scenery.stills["contours raw"].figure["layout"]["yaxis"]["scaleratio"] == 1
            ),
        ),
        "Years as x": (UNITS, both(gets_rounder, lambda runs, lesson: conditions(runs)[0] > 1e9)),
    },
    "features": {
        OPENING: ("its own weight", both(THREE_RATES, lambda runs, lesson: runs[0].problem.size > 2)),
        "Raw units": ("The rounder", have("too_small", "unscaled", "past_the_limit")),
        "Correlated": ("The rounder", lambda runs, lesson: np.corrcoef(runs[0].problem.x.T)[1, 2] > 0.85),
        "Underfit": (
            "underfitting",
            lambda runs, lesson: (
                runs[1].verdict.arrived and runs[1].losses[-1] > 0.2 * runs[1].problem.y.var()
            ),
        ),
        "Overfit": (
            "C is overfitting",
            lambda runs, lesson: validation(lesson)[-1] > 2 * validation(lesson).min(),
        ),
        "Stop early": (
            "after step 443",
            lambda runs, lesson: lesson.tracks[2].channels["step"][validation(lesson).argmin()] == 443,
        ),
        "Ridge": (
            "weights small",
            lambda runs, lesson: validation(lesson)[-1] < 2 * validation(lesson).min(),
        ),
    },
    "batches": {
        OPENING: (NOISY, end_as("converged", "noisy", "noisy")),
        "Noise floor": (NOISY, end_as("converged", "noisy", "noisy")),
        "Decay removes it": (NOISY, end_as("converged", "converged", "converged")),
        "Fair cost": (NOISY, lambda runs, lesson: len({run.details["rows_seen"][-1] for run in runs}) == 1),
    },
    "optimizers": {
        OPENING: (
            "Plain descent zigzags and creeps. Momentum beats it",
            lambda runs, lesson: (
                (turns(runs[0]) < 0).all()
                and arrivals(runs).argmax() == 0
                and arrivals(runs)[0] > 3 * arrivals(runs)[1]
            ),
        ),
        "Curvature": ("Newton and BFGS round the bend", end_as("slow", "converged", "converged")),
        "Noise": ("hovers and never settles", have("noise", "noise", "noise")),
        "Schedules": (
            "decays ends nearer",
            lambda runs, lesson: late_distance(runs[0]) > 2 * max(map(late_distance, runs[1:])),
        ),
        "Seven racers": (
            "no one rate suits both",
            lambda runs, lesson: len(runs) == 7 and causes(runs)[0] == "narrow_valley",
        ),
        "Some momentum helps": (
            VALLEY,
            lambda runs, lesson: arrivals(runs).argmin() == 1 and causes(runs)[3] == "swinging",
        ),
        "Each step of an exact": (BOWL, lambda runs, lesson: np.allclose(turns(runs[0]), 0)),
        "A line search is not free": (
            BOWL,
            lambda runs, lesson: (
                arrivals(runs)[0] == arrivals(runs)[1] == sum(runs[1].verdict.facts.evaluations) / 6
            ),
        ),
        "Newton's method seeks level ground": (
            "Four minima",
            lambda runs, lesson: runs[1].verdict.facts.newtons_target == "maximum",
        ),
        "On batches of 8 rows": (
            SAME,
            both(have("noise", "noise", "noise"), lambda runs, lesson: runs[0].method.batch_size == 8),
        ),
        "A rate that is too large can be rescued": (
            VALLEY,
            lambda runs, lesson: runs[0].verdict.arrived and lesson.tracks[0].channels["old_loss"][-1] > 1e6,
        ),
        "It promises that any minimum": (SAME, ends_at(1)),
        "Without it the start can matter": ("Four minima", ends_at(4)),
        "It does not promise convergence": (
            BOWL,
            both(end_as("diverged"), lambda runs, lesson: runs[0].problem.is_convex),
        ),
        "It does not promise speed": (
            BOWL,
            lambda runs, lesson: (
                runs[0].rate == pytest.approx(2 / 2002, rel=1e-3)
                and runs[0].verdict.facts.steps_needed > 2000
            ),
        ),
        "It does not promise a minimum": (SAME, end_as("no_minimum")),
        "It does not promise a smooth floor": (SAME, end_as("oscillating")),
        "It does not make Newton's method safe": (SAME, end_as("diverged", "converged")),
        "It needs only the gradient": (SAME, end_as("converged")),
        "On a well-scaled problem": (
            SAME,
            lambda runs, lesson: arrivals(runs)[0] == 1 and 100 < arrivals(runs)[1] < np.inf,
        ),
        "A nudge is enough": ("no minimum", end_as("converged")),
        "The rate has to be chosen": (VALLEY, end_as("converged", "diverged")),
        "It crawls": ("slow to follow", lambda runs, lesson: causes(runs)[0] == "narrow_valley"),
        "It stops at the first minimum": ("trap a ball", have("local_minimum")),
        "It barely moves on a plateau": (
            "flat ground",
            lambda runs, lesson: lengths(runs[0]).sum() < 0.3 < 3 < lengths(runs[1]).sum(),
        ),
        "Started exactly on a ridge": (
            "no minimum",
            lambda runs, lesson: runs[0].verdict.facts.flat_ground == "saddle",
        ),
    },
    "classify": {
        OPENING: (
            "two classes apart",
            lambda runs, lesson: runs[1].problem.accuracy(runs[1].params[-1]) > 0.85,
        ),
        "One feature": (
            "two classes apart",
            lambda runs, lesson: runs[1].problem.size == 2 and runs[1].verdict.arrived,
        ),
        "No minimum": ("has no minimum", have("separable", "separable", "separable")),
        "The penalty cures it": ("always a minimum", lambda runs, lesson: kinds(runs)[1] == "converged"),
    },
    "network": {
        OPENING: ("units combine", have("healthy")),
        "Spiral": ("does not overfit", have("healthy")),
        "No hidden layer": (
            "only add up",
            both(have("healthy"), lambda runs, lesson: not runs[0].problem.depth),
        ),
        "Overfitting": ("It overfits", lambda runs, lesson: rise_in_test_loss(lesson) > 2),
        "L2 cures it": ("does not overfit", lambda runs, lesson: rise_in_test_loss(lesson) < 1.3),
        "Edge of stability": (
            "climbs to its limit",
            lambda runs, lesson: (
                lesson.tracks[0].channels["curvature"][-20:] == pytest.approx(2 / 0.2, rel=0.15)
            ),
        ),
    },
    "depth": {
        OPENING: (SURVIVE, have("vanishing_gradient", "healthy", "exploding_gradient")),
        "Batch norm": (SURVIVE, lambda runs, lesson: all(map(learns, runs))),
        "Better weights": (SURVIVE, have("vanishing_gradient", "healthy", "healthy")),
        "ReLU, clipped": ("Without the remedy it overflows", lambda runs, lesson: not runs[2].cut_short),
        "Or just the rate?": (SURVIVE, have("healthy", "thrown_about", "exploding_gradient")),
    },
    "debug": {OPENING: ("beside a right loop", have("sign", "converged"))},
}


def presets_of(here):
    """Each one's query, by its label."""
    actions = [
        (button.label, action)
        for button in here.all(Button)
        for action in getattr(button.on_click, "args", ())
    ]
    buttons = {label: urlencode(action.query) for label, action in actions if isinstance(action, Opening)}
    return buttons | {claim: query for each in here.all(Claims) for claim, query in each.queries.items()}


def row_for(page, label):
    """The longest key that the label starts with."""
    return max(
        (key for key in EXPECTED[page] if label.startswith(key)), key=len, default=f"no row for “{label}”"
    )


def lesson_at(page, query):
    entry = LESSONS[page]
    settings, complaints = entry.settings.from_link(query)
    assert complaints == []
    return entry.build(settings)


@pytest.mark.parametrize("page", LESSONS)
def test_every_preset_has_one_row(visit, page):
    rows = [row_for(page, label) for label in presets_of(visit(page))]
    assert sorted([OPENING, *rows]) == sorted(EXPECTED[page])


@pytest.mark.parametrize(("page", "key"), [(page, key) for page, rows in EXPECTED.items() for key in rows])
def test_it_opens_the_run_that_it_speaks_of(visit, page, key):
    here = visit(page)
    if key != OPENING:
        here.request(
            preset=next(query for label, query in presets_of(here).items() if row_for(page, label) == key)
        )
    assert not here.complaints
    (words, holds), lesson = EXPECTED[page][key], lesson_at(page, here.link)
    assert words in next(text.text for text in here.all(Text) if text.style == "lead")
    assert holds(lesson.runs, lesson), [run.verdict for run in lesson.runs]


#: Each choice of ground has a caption of its own. Those that only say what is on screen are None.
CURVES = {
    "parabola": steps_follow_the_gradient,
    "valleys": lambda runs, lesson: runs[0].losses[-1] > runs[0].problem.loss([-3]) + 10,
    "plateau": lambda runs, lesson: lengths(runs[0])[0] < 0.02 and runs[0].losses[0] > 0.99,
    "cliff": lambda runs, lesson: lengths(runs[0]).max() > 5 * np.sort(lengths(runs[0]))[-2],
    "typed": None,
}
SURFACES = {
    "valley": lambda runs, depths: (
        np.linalg.cond(runs[0].problem.hessian_at(np.zeros(2))) == pytest.approx(20)
    ),
    "rosenbrock": lambda runs, depths: (
        runs[0].losses[10] < runs[0].losses[0] / 5 and kinds(runs)[0] == "slow"
    ),
    "himmelblau": lambda runs, depths: depths == pytest.approx([0] * 4, abs=1e-9),
    "beale": lambda runs, depths: (
        causes(runs)[0] in {"narrow_valley", "too_small"} and runs[0].verdict.facts.condition_number > 100
    ),
    "saddle": lambda runs, depths: (
        not runs[0].problem.gradient([0, 0]).any() and runs[0].problem.loss([0, 0.1]) < 2
    ),
    "plateau": lambda runs, depths: lengths(runs[3])[0] > 100 * lengths(runs[0])[0],
    "ripples": lambda runs, depths: causes(runs)[0] == "local_minimum" and depths[0] < 1e-9 < depths[1] - 0.5,
    "bowl": lambda runs, depths: (
        runs[0].verdict.facts.limit == pytest.approx(2 / 20)
        and abs(runs[0].params[30, 0]) > abs(runs[0].params[30, 1])
    ),
    "fit": None,
    "typed": None,
}


@pytest.mark.parametrize("curve", hill.ABOUT)
def test_each_curve_does_what_its_caption_says(curve):
    lesson = lesson_at("hill", {"curve": curve})
    assert CURVES[curve] is None or CURVES[curve](lesson.runs, lesson)


@pytest.mark.parametrize("landscape", LANDSCAPES)
def test_each_landscape_does_what_its_caption_says(landscape):
    where = LESSONS["optimizers"].settings.from_link({"landscape": landscape})[0].where
    depths, runs = (
        where.problem.loss(where.surface().minima),
        lesson_at("optimizers", {"landscape": landscape}).runs,
    )
    assert SURFACES[landscape] is None or SURFACES[landscape](runs, depths)


def test_a_claim_about_the_racers_goes_when_the_race_changes(visit):
    here = visit("optimizers").request(edit={"view": "3d"})
    assert "Momentum beats it" in here.words
    assert "Momentum beats it" not in here.request(edit={"rates.1": "0.01"}).words
