"""Two maps that answer for many runs at once: where each start ends, and how fast each momentum is."""

import numpy as np

from gdcore.analysis.basins import basins
from gdcore.analysis.momentum_map import momentum_map
from gdcore.numerals import brief, place, rounded
from gdcore.problems.quadratic import TOLERANCE, Quadratic
from gdview.lessons.race.settings import Landscape, Racer, Rules, options
from gdview.scene import figures
from gdview.scene.records import Axis, Mark, Still
from gdview.scene.surface import Surface
from gdview.settings.cache import cached

MOST_COLOURS = 60
MOST_NAMED = 6


def frame(surface: Surface, traces: list[figures.Part]) -> Still:
    """The contours' axes, around something else."""
    x, y = surface.contours.axes
    ratio = surface.contours.figure["layout"]["yaxis"].get("scaleratio")
    return figures.flat(x, Axis(y.title.partition(" (")[0], y.low, y.high), traces, ratio=ratio)


@cached
def ends(where: Landscape, rules: Rules, racer: Racer, rate: float) -> tuple[Still, str]:
    """The map, and what it shows in words. There are none if no start arrives."""
    surface = where.surface()
    found = basins(where.problem, surface.ranges, rate, **options(where, rules, racer))
    # Colours go by place, so that a minimum keeps its own when the rate changes.
    places = np.lexsort(np.round(found.minima / np.ptp(surface.ranges, axis=1), 2).T).argsort() % MOST_COLOURS
    colours = ["fog", *(f"basin-{i}" for i in range(min(len(places), MOST_COLOURS)))]
    cells = figures.regions(found.x, found.y, np.append(places + 1, 0)[found.labels], colours)
    still = frame(surface, [cells])
    shares = np.bincount(found.labels.ravel() + 1) / found.labels.size
    largest = np.argsort(-shares[1:])[:MOST_NAMED]
    minima = np.where(np.abs(found.minima) < 1e-6 * np.ptp(surface.ranges, axis=1), 0, found.minima)
    parts = [f"{shares[i + 1]:.0%} of starts end at {place(minima[i].tolist())}" for i in largest]
    return still, ", ".join([*parts, f"and {shares[0]:.0%} at no minimum"]) if parts else ""


@np.errstate(all="ignore")
def momentum(bowl: Quadratic) -> tuple[Still, Mark]:
    """The map, and a mark for its optimum."""
    found = momentum_map(bowl)
    best, right = found.optimum, float(found.rates[-1])
    decades = np.log10(np.maximum(np.log(TOLERANCE) / np.log(found.factors), 1))
    low = float(decades[found.factors < 1].min())
    bands = figures.contour(
        found.rates, found.betas, np.where(found.factors < 1, decades, low + 3), low, low + 2
    )
    ticks = [rounded(10**tick, 1) for tick in np.linspace(low + 0.3, low + 1.7, 4).tolist()]
    key = {"tickvals": np.log10(ticks).tolist(), "ticktext": list(map(brief, ticks)), "outlinewidth": 0}
    bands |= {"showscale": True, "colorbar": key | {"thickness": 10, "xpad": 4, "title": {"text": "steps"}}}
    beyond = np.r_[found.limits, right, right], np.r_[found.betas, found.betas[-1], 0]
    still = figures.flat(
        Axis("rate", float(found.rates[0]), right),
        Axis("momentum beta", 0, float(found.betas[-1])),
        [bands, figures.area(*beyond, "card"), figures.area(*beyond, "danger-wash", outline="danger")],
        notes=[figures.note("past the stability limit", right, 0.02, "right bottom", "danger")],
    )
    label = f"best: rate {brief(best.rate)}, beta {brief(best.beta)}"
    return still, Mark("star", (np.array([best.rate]), np.array([best.beta])), colour="best", label=label)
