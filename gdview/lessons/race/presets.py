"""Races worth watching, as links' queries."""

from gdcore.optimizers import OPTIMIZERS

PRESETS = {
    "All seven": f"landscape=beale&racers={','.join(OPTIMIZERS)}&steps=400",
    "Four minima": "landscape=himmelblau&racers=plain&view=ends",
    "More momentum?": "racers=plain,momentum:0.4,momentum:0.9,momentum:0.99&rates=0.4,0.4,0.4,0.4&view=momentum",
}

STRENGTHS = {
    "It needs only the gradient underfoot, so it works where no formula gives the minimum.": (
        "landscape=typed&racers=plain&start=-2,2&rates=0.1"
    ),
    "On a well-scaled problem nothing is quicker: here it needs one step, and Adam needs over a hundred.": (
        "landscape=fit&racers=plain,adam&rates=0.5,10&steps=200"
    ),
    "A nudge is enough to take it past a saddle.": "landscape=saddle&racers=plain",
}

WEAKNESSES = {
    "The rate has to be chosen, and a few per cent too much ruins the run.": "racers=plain,plain&rates=0.49,0.51&steps=200",
    "It crawls along a narrow valley.": "landscape=rosenbrock&racers=plain,momentum&rates=0.0015,0.0015&steps=1000",
    "It stops at the first minimum that it finds, however shallow.": "landscape=ripples&racers=plain&view=ends",
    "It barely moves on a plateau.": "landscape=plateau&racers=plain,adam",
    "Started exactly on a ridge, it stays at the saddle.": "landscape=saddle&racers=plain&start=-2.5,0",
}
