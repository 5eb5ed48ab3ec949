"""Races worth watching, as links' queries. Each is keyed by a claim, which tests/gdview/test_presets.py holds it to."""

from urllib.parse import parse_qsl

from gdview.lessons.race.settings import LANDSCAPES, RaceSettings
from gdview.settings.cache import cached

_FLAT = "&view=contours"
_SEVEN = "plain,momentum,nesterov,adagrad,rmsprop,adam,adamw"
_ROSENBROCK = "landscape=rosenbrock&racers=plain,bfgs,newton&searches=none,backtracking,backtracking&steps=60"

#: The buttons above the player: each one's caption, and its race.
FEATURED = {
    "Curvature": ("Curvature gets Newton and BFGS round the bend.", f"{_ROSENBROCK}&selected=C{_FLAT}"),
    "Noise": (
        "With noise, a constant rate hovers and never settles.",
        f"racers=plain,momentum,adam&rates=0.2,0.02,0.2&gradient_noise=0.5&steps=300{_FLAT}",
    ),
    "Schedules": (
        "Under noise, a rate that decays ends nearer.",
        "landscape=bowl&condition=3&racers=plain,plain,plain&rates=0.2,0.2,0.2&schedules=constant,step:40:0.5,cosine:30"
        f"&gradient_noise=3&steps=300{_FLAT}",
    ),
    "Seven racers": (LANDSCAPES["beale"][1], f"landscape=beale&racers={_SEVEN}&steps=400{_FLAT}"),
}
PRESETS = {label: query for label, (_, query) in FEATURED.items()}
OPENING = "Plain descent zigzags and creeps. Momentum beats it."

MORE = {
    "Some momentum helps, and too much swings for a long time.": (
        "racers=plain,momentum:0.4,momentum:0.9,momentum:0.99&rates=0.4,0.4,0.4,0.4&view=momentum&selected=B"
    ),
    "Each step of an exact line search is at right angles to the last.": (
        f"landscape=bowl&start=-4.5,0.45&racers=plain&searches=exact&steps=40&inside=A{_FLAT}"
    ),
    "A line search is not free: here it takes as many steps as a good fixed rate, and six times the evaluations.": (
        f"landscape=bowl&start=-4.5,0.45&racers=plain,plain,newton&searches=none,exact&rates=0.09,1,1&steps=40&clock=evaluations{_FLAT}"
    ),
    "Newton's method seeks level ground, even if that is a maximum.": (
        f"landscape=himmelblau&start=-1,-0.5&racers=plain,newton&steps=30&inside=B&selected=B{_FLAT}"
    ),
    "On batches of 8 rows, plain descent, momentum and Adam all hover around the best line.": (
        f"landscape=fit&racers=plain,momentum,adam&rates=0.05,0.005,5&batch=8&steps=400{_FLAT}"
    ),
    "A rate that is too large can be rescued by lowering it on the way.": (
        f"racers=plain&start=-5,-0.5&rates=0.3&earlier=A:8:0.55{_FLAT}"
    ),
}

_TYPED = "landscape=typed&racers=plain&log_height=false&formula="
_SOFT_CONE = "landscape=typed&formula=sqrt(1%2Bx^2)%2Bsqrt(1%2By^2)&start=1.5,1.1&log_height=false"
CONVEXITY = {
    "It promises that any minimum is the lowest: here every start reaches the same one.": (
        f"{_TYPED}ln(e^x%2Be^y%2Be^(-x-y))&start=-3,2&rates=1&view=ends"
    ),
    "Without it the start can matter: these starts end in four different places.": (
        "landscape=himmelblau&racers=plain&view=ends"
    ),
    "It does not promise convergence: too large a rate diverges on a perfect bowl.": (
        f"landscape=bowl&condition=1&racers=plain&start=-1,0.5&rates=1.1&steps=20{_FLAT}"
    ),
    "It does not promise speed: in this bowl the best rate needs thousands of steps.": (
        f"landscape=bowl&condition=1000&racers=plain&rates=0.000999{_FLAT}"
    ),
    "It does not promise a minimum: this loss falls for ever.": f"{_TYPED}e^(-x/2)%2By^2&start=-3,2&rates=0.2{_FLAT}",
    "It does not promise a smooth floor: at a sharp minimum, a constant rate keeps bouncing.": (
        f"{_TYPED}|x|%2B2|y|&start=-3.1,2.1&rates=0.4&steps=40{_FLAT}"
    ),
    "It does not make Newton's method safe: here that diverges, unless it has a line search.": (
        f"{_SOFT_CONE}&racers=newton,newton&searches=none,backtracking&steps=20{_FLAT}"
    ),
}

STRENGTHS = {
    "It needs only the gradient underfoot, so it works where no formula gives the minimum.": (
        f"landscape=typed&racers=plain&start=-2,2&rates=0.1{_FLAT}"
    ),
    "On a well-scaled problem nothing is quicker: here it needs one step, and Adam needs over a hundred.": (
        f"landscape=fit&racers=plain,adam&rates=0.5,10&steps=200{_FLAT}"
    ),
    "A nudge is enough to take it past a saddle.": "landscape=saddle&racers=plain",
}

WEAKNESSES = {
    "The rate has to be chosen, and a few per cent too much ruins the run.": f"racers=plain,plain&rates=0.49,0.51&steps=200{_FLAT}",
    "It crawls along a narrow valley.": f"landscape=rosenbrock&racers=plain,momentum&rates=0.0015,0.0015&steps=1000{_FLAT}",
    "It stops at the first minimum that it finds, however shallow.": "landscape=ripples&racers=plain&view=ends",
    "It barely moves on a plateau.": "landscape=plateau&racers=plain,adam",
    "Started exactly on a ridge, it stays at the saddle.": "landscape=saddle&racers=plain&start=-2.5,0",
}


def caption(settings: RaceSettings) -> str:
    """A claim about the racers stands only while the race is the one that it was made of."""
    for claim, query in ((OPENING, RaceSettings.opening), *FEATURED.values()):
        if _race(settings) == _race_at(query):
            return claim
    return LANDSCAPES[settings.where.landscape][1]


def _race(settings: RaceSettings) -> tuple[object, ...]:
    where = settings.where
    return where.landscape, where.start, settings.rules, settings.entrants, settings.rates


@cached
def _race_at(query: str) -> tuple[object, ...]:
    return _race(RaceSettings.from_link(dict(parse_qsl(query)))[0])
