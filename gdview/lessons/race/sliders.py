"""The runs behind a racer's sliders: one for every pair of a rate and a beta."""

from dataclasses import replace
from functools import partial

from gdcore import InputError
from gdcore.analysis.rates import round_rates, scale
from gdcore.arrays import Array
from gdcore.numerals import exact
from gdview.lessons.forks import OldPath
from gdview.lessons.race.channels import channels
from gdview.lessons.race.settings import Landscape, Racer, Rules, options, request
from gdview.scene.records import Ladder
from gdview.scene.tracks import ladder, ladder_key
from gdview.settings.cache import cached

BETAS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
LEADING_DIGITS = (1, 1.2, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6, 6.5, 7, 8, 9)
#: The highest rate is this many times the stability limit, or with a search as many again, and the lowest.
PAST_THE_LIMIT, WITH_A_SEARCH, SPAN = 1.6, 10, 400
EARLY = 160  # up to here every step is drawn
#: What one racer's runs may cost, in `Sweep.effort`'s units. Past that it has no slider for beta, and then none.
EFFORT = 500_000_000


def key(where: Landscape, rules: Rules, racer: Racer) -> str:
    """Neither slider changes it."""
    return ladder_key(*where.flat().values(), rules, _with_beta(racer, 0))


@cached
def ladders(where: Landscape, *entries: tuple[Rules, Racer]) -> Ladder:
    own: dict[str, dict[float, Ladder]] = {}  # racers that differ only in beta share theirs
    for rules, racer in entries:
        sheets = own.setdefault(key(where, rules, racer), {})
        for beta in _affordable_betas(where, rules, racer):
            sheets[beta] = _rungs(where, rules, _with_beta(racer, beta))
    return Ladder([], own={name: [each[beta] for beta in sorted(each)] for name, each in own.items()})


def _affordable_betas(where: Landscape, rules: Rules, racer: Racer) -> list[float]:
    name, trial = racer.optimizer.beta_name, request(where, rules, racer, len(_rates(where, rules, racer)))
    own = [getattr(racer.optimizer, name, 0)]
    betas = sorted({*own, *BETAS}) if name else own
    try:
        trial.check_work(numbers_kept=0)
    except InputError:
        return []
    effort = trial.effort * (2 if rules.steps > EARLY else 1)  # a verdict replays a thinned run
    return next((some for some in (betas, own) if len(some) * effort <= EFFORT), [])


@cached
def _rungs(where: Landscape, rules: Rules, racer: Racer) -> Ladder:
    surface, name = where.surface(), racer.optimizer.beta_name
    rungs = ladder(
        where.problem,
        where.start_point(),
        of_params=surface.channels,
        of_run=partial(channels, rules, OldPath(surface)),
        rates=_rates(where, rules, _with_beta(racer, 0.9)),
        early=EARLY,
        record=bool(racer.search),
        **options(where, rules, racer),
    )
    return replace(rungs, beta=exact(getattr(racer.optimizer, name)) if name else "")


@cached
def _rates(where: Landscape, rules: Rules, racer: Racer) -> Array:
    """From a crawl to a failure."""
    top = (
        PAST_THE_LIMIT
        * scale(request(where, rules, racer)).limits[0]
        * (WITH_A_SEARCH if racer.search else 1)
    )
    return round_rates(top / SPAN, top, LEADING_DIGITS)


def _with_beta(racer: Racer, beta: float) -> Racer:
    name = racer.optimizer.beta_name
    return racer._replace(optimizer=replace(racer.optimizer, **{name: beta})) if name else racer
