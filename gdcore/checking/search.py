"""Trying accounts of a history, the most innocent first, until one reproduces it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from gdcore.analysis import rates
from gdcore.arrays import Array
from gdcore.checking import readings
from gdcore.checking.fitting import VISIBLE_MOVE, fitted
from gdcore.checking.history import History
from gdcore.checking.loops import LookingAhead, Loop
from gdcore.checking.readings import Reading
from gdcore.checking.replay import DOUBLE, SAFETY, Account, compare
from gdcore.checking.slips import SLIPS
from gdcore.lazy import lazy
from gdcore.method import Method
from gdcore.problems.problem import Problem
from gdcore.recording import before_work
from gdcore.schedules import Cosine
from gdcore.sweeps import Sweep

#: The most for a whole search, in `Sweep.effort`'s nanoseconds. A server is told of it in pieces of this size.
MOST_EFFORT, PIECE = 15_000_000_000, 20_000_000
#: A loop within this share of the true steps is not accused, as numerical derivatives or another epsilon do that.
NEARLY = 1e-3
#: A rate this many times the usual one is as small as anybody would choose.
CRAWLING = 1e-3
#: The first row is taken for the start once a right loop follows this many rows from it.
SURE_OF_START = 5
#: A whole-number start below this was typed so. A larger one may be whole only to three significant digits.
TYPED_START = 10
#: People record every tenth step, or a multiple of that.
ROUND_STRIDE = 10
RIGHT_LOOPS = (Loop, LookingAhead)


class Match(NamedTuple):
    slips: tuple[str, ...]  # none for a right loop
    account: Account
    reading: Reading


@dataclass(frozen=True)
class Finding:
    """`match` is the account that is believed. If nothing reproduced the history, it is the right loop's."""

    match: Match
    rivals: tuple[str, ...] = ()  # other slips that give the same numbers
    obstacle: str = ""  # why the loop could not be checked: a key of `words.OBSTACLES`


class OutOfTimeError(Exception):
    pass


class Search:
    def __init__(self, problem: Problem, method: Method, history: History, rate: float | None) -> None:
        self.problem, self.method, self.history, self.rate = problem, method, history, rate
        self.layouts = list(readings.layouts(problem, method, history))
        self._effort, self._announced, self._announce = 0, 0, before_work.get()
        self._vague: Match | None = None  # a right loop that nothing in the numbers contradicts or supports
        self._right_loop: Match | None = (
            None  # one that does reproduce them, should time run out on its rivals
        )

    def finding(self) -> Finding:
        if len(self.history.steps) < 2:
            return Finding(self._as_told(), obstacle="one_row")
        token = before_work.set(self._spend)
        try:
            stages = (
                self._whole_numbers,
                self._motionless,
                self._right,
                self._unknowable,
                self._one_slip,
                self._overwritten,
                self._two_slips,
            )
            return next(filter(None, (stage() for stage in stages)), None) or self._unexplained()
        except OutOfTimeError:
            return (
                Finding(self._right_loop)
                if self._right_loop
                else Finding(self._as_told(), obstacle="too_long")
            )
        finally:
            before_work.reset(token)

    def aliased(self) -> Finding:
        return Finding(self._as_told()._replace(slips=("aliased",)))

    @lazy
    def _usual_rate(self) -> float:
        """A rate that suits the problem, for a history that shows none."""
        return (
            min(rates.scale(Sweep(self.problem, self.history.params[:1], np.ones(1), self.method)).limits)
            / 10
        )

    def _as_told(self) -> Match:
        layout = self.layouts[0]
        return Match((), self._account(layout, self.rate or self._usual_rate), layout)

    def _motionless(self) -> Finding | None:
        """Every row is the same. That shows no rate, so without one a very small rate is allowed for."""
        if not self.history.is_motionless:
            return None
        rate = self.rate or self._usual_rate * CRAWLING
        for reading in self.layouts:
            for factor in readings.conventions(self.method):
                account = self._account(reading, rate, factor)
                if compare(account).difference is None and (self.history.is_rounded or _is_exact(account)):
                    return Finding(Match((), account, reading), obstacle="motionless")
        slips = (
            self._each_slip(rate) if self.rate else islice(self._matches("rounded", self.layouts[0], rate), 1)
        )
        return _first_of([*slips, self.aliased().match])

    def _whole_numbers(self) -> Finding | None:
        """Whole numbers may have been rounded for printing. Not so if losing fractions gives exactly them."""
        history = self.history
        whole = (history.params % 1 == 0).all(axis=0)
        if not (self.rate and whole.any()):
            return None
        exact = np.where(whole, 0, history.rounding)
        # A replay may miss by twice the rounding, so half allows for the nearest printed number and no other.
        nearest = np.where(whole, history.rounding / 2, history.rounding)
        nearest[0, whole & (np.abs(history.params[0]) < TYPED_START)] = 0

        def first(code: str, rounding: Array) -> Match | None:
            layouts = readings.layouts(self.problem, self.method, replace(history, rounding=rounding))
            each = self._readings(layouts, Loop)
            return next(
                (match for reading in each for match in self._matches(code, reading, self.rate)), None
            )

        match = first("rounded", exact)
        if not match or first("", nearest):
            return None
        if not history.is_motionless:
            return Finding(match)
        others = [other for other in self._each_slip(self.rate) if other.slips != match.slips]
        return _first_of([match, *others, self.aliased().match])

    def _overwritten(self) -> Finding | None:
        """A right loop, whose history shows some parameters' last values in every row."""
        for layout in self.layouts:
            for reading in readings.overwritten(layout):
                if match := next(self._matches("", reading, self.rate), None):
                    return Finding(
                        Match(("aliased",), replace(match.account, history=layout.history), layout)
                    )
        return None

    def _right(self) -> Finding | None:
        """A right loop, however it was written down."""
        plain = list(self._readings(self.layouts, Loop))
        miscounted = (each for reading in plain for each in readings.miscounts(reading))
        strided = (
            each for layout in self.layouts for each in readings.strides(layout, self.problem, self.rate)
        )
        for candidates in (plain, miscounted, strided):
            for reading in candidates:
                for match in self._matches("", reading, self.rate):
                    return self._beside_scale(match) or self._beside_rivals(match)
        if self._vague and self.rate:
            return Finding(self._vague, obstacle="chaotic")
        return None

    def _unknowable(self) -> Finding | None:
        """With far-apart rows and something else unknown besides, a slip could fit by luck."""
        obstacles = {
            "no_start": self.history.steps[0] and not self.method.optimizer.is_plain,
            "schedule": isinstance(self.method.schedule, Cosine),
        }
        obstacle = next((name for name, holds in obstacles.items() if holds), "")
        return Finding(self._as_told(), obstacle=obstacle) if obstacle and self.history.is_thinned else None

    def _one_slip(self) -> Finding | None:
        scaled = self._scaled()
        if scaled and not scaled[0].slips:  # the fitted rate is theirs after all
            return self._beside_rivals(scaled[0])
        matches = [*scaled, *self._each_slip(self.rate)]
        return _first_of(self._sharpened(matches)) if matches else None

    def _two_slips(self) -> Finding | None:
        """A slip, and the wrong scale as well."""
        matches = self._each_slip(None) if self.rate else []
        return _first_of(matches) if matches else None

    def _scaled(self) -> list[Match]:
        """A right loop at some other rate than the given one, if there is one."""
        each = self._readings(self.layouts if self.rate else [], Loop)
        return list(islice((match for reading in each for match in self._matches("", reading, None)), 1))

    def _readings(self, layouts: Iterable[Reading], loop: type[Loop]) -> Iterator[Reading]:
        return (
            each for layout in layouts for each in readings.beginnings(layout, has_memory=loop.has_memory)
        )

    def _unexplained(self) -> Finding:
        # A diverging run magnifies its start's rounding, which can spoil a fit to any but its earliest rows.
        for layout in [] if self.rate else self.layouts:
            for account in fitted(self._account(layout, 1), enough=VISIBLE_MOVE):
                if compare(account).is_convincing:
                    return self._beside_rivals(Match((), account, layout))
        nearest = self._nearest_right()
        lenient = replace(
            nearest.account, rate_doubt=max(NEARLY, nearest.account.rate_doubt), precision=NEARLY / 100
        )
        if compare(lenient).is_convincing:
            return Finding(Match((), lenient, nearest.reading.but("nearly")))
        # Over far-apart rows the search for a rate can miss it, unless the path depends on the rate simply.
        is_simple = self.problem.quadratic and self.method.is_plain and len(self.history.steps) > 2
        obstacles = {
            "shuffled": self.method.batch_size and self.method.shuffle,
            "no_start": not self.method.is_plain
            and (self.history.steps[0] > 1 or self._may_lack_start(nearest)),
            "chaotic": self._vague,
            "no_rate": self.history.is_thinned and not self.rate and not is_simple,
        }
        obstacle = next((name for name, holds in obstacles.items() if holds), "")
        return Finding(nearest if obstacle else nearest._replace(slips=("gradient",)), obstacle=obstacle)

    def _may_lack_start(self, nearest: Match) -> bool:
        """Only plain or momentum steps on a quadratic are sure to be undone. Right first steps settle it too."""
        optimizer, row = self.method.optimizer, compare(nearest.account).difference
        if optimizer.is_plain or (
            self.problem.quadratic and not optimizer.is_adaptive and not self.method.clip
        ):
            return False
        return row is None or row.number <= SURE_OF_START

    def _nearest_right(self) -> Match:
        """The right loop that follows the history furthest, and of those misses by least."""

        def closeness(match: Match) -> tuple[float, float]:
            if (row := compare(match.account).difference) is None:
                return np.inf, 0
            miss = np.abs(row.params - match.account.history.params[row.number]).max()
            # Only a convention that reproduces a step is a better guess than the one that was stated.
            return row.number, -miss if row.number > 1 else 0

        matches = [
            Match((), account, layout)
            for layout in self.layouts
            for account in list(self._accounts(Loop, layout, self.rate))
        ]
        return max(matches, key=closeness, default=self._as_told())

    def _each_slip(self, rate: float | None) -> list[Match]:
        """One match for each slip that has any."""
        matches: list[Match] = []
        for code, slip in SLIPS.items():
            each = self._readings(self.layouts, slip.loop) if slip.loop else []
            matches += islice((match for reading in each for match in self._matches(code, reading, rate)), 1)
        return matches

    def _matches(self, code: str, reading: Reading, rate: float | None) -> Iterator[Match]:
        """The accounts with this slip, or with none, that reproduce the history. No rate means any rate."""
        slipped = SLIPS[code].loop if code else None
        for loop in [slipped] if slipped else RIGHT_LOOPS:
            for account in self._accounts(loop, reading, rate):
                comparison = compare(account)
                match = Match((code,) if code else (), account, reading)
                if comparison.is_convincing:
                    yield match if rate else self._against_given_rate(match)
                elif comparison.is_vague and not code:
                    self._vague = self._vague or match

    def _accounts(self, loop: type[Loop], reading: Reading, rate: float | None) -> Iterator[Account]:
        # A fitted rate takes up any factor in the gradient, unless clipping comes between them.
        factors = readings.conventions(self.method) if rate or self.method.clip else [1]
        for factor in factors:
            for form in loop.forms(self.problem, reading.method, reading.history.params):
                account = replace(self._account(reading, rate or 1, factor), loop=loop, form=form)
                yield from [account] if rate else fitted(account)

    def _account(self, reading: Reading, rate: float, factor: float = 1) -> Account:
        return Account(self.problem, reading.method, reading.history, rate, factor=factor)

    def _against_given_rate(self, match: Match) -> Match:
        """A fitted rate is a slip of scale, unless it is the given one under some convention."""
        if not self.rate:
            return match
        ratio, doubt = match.account.rate / self.rate, SAFETY * match.account.rate_doubt
        for factor in readings.conventions(self.method):
            if abs(ratio / factor - 1) <= min(doubt, 10 * NEARLY):
                return match._replace(account=replace(match.account, rate=self.rate, factor=factor))
        return match._replace(slips=(*match.slips, "scale"))

    def _beside_scale(self, match: Match) -> Finding | None:
        """Many short steps look like one long one. Hardly anybody records rows at a spacing that is not round."""
        scaled = self._scaled() if "stride" in match.reading.remarks else []
        if not (scaled and scaled[0].slips):
            return None
        is_round = np.diff(match.account.history.steps)[0] % ROUND_STRIDE == 0
        return Finding(scaled[0]._replace(slips=()), obstacle="stride") if is_round else Finding(scaled[0])

    def _beside_rivals(self, match: Match) -> Finding:
        """A right loop reproduces the numbers. Find the slips that would have too."""
        matches, self._right_loop = [match], match
        for code, slip in SLIPS.items():
            forms = (
                slip.loop.forms(self.problem, match.account.method, match.account.history.params)
                if slip.loop
                else []
            )
            rivals = (replace(match.account, loop=slip.loop or Loop, form=form) for form in forms)
            if rival := next((each for each in rivals if compare(each).is_convincing), None):
                matches.append(Match((code,), rival, match.reading))
        finding, later = _first_of(self._sharpened(matches)), self.history.params[1:]
        if len(later) > 1 and (later == later[0]).all():
            return replace(finding, rivals=(*finding.rivals, "aliased"))
        return finding

    def _sharpened(self, matches: list[Match]) -> list[Match]:
        """Float32 arithmetic was allowed for. If some accounts need no such allowance, the others are wrong."""
        if len(matches) == 1:
            return matches
        return [match for match in matches if _is_exact(match.account)] or matches

    def _spend(self, effort: int) -> None:
        self._effort += effort
        if self._effort > MOST_EFFORT:
            raise OutOfTimeError
        if self._effort - self._announced > PIECE:
            self._announce(self._effort - self._announced)
            self._announced = self._effort


def _is_exact(account: Account) -> bool:
    """Whether it reproduces unrounded numbers as closely as float64 allows."""
    exact = replace(account, precision=DOUBLE, rate_doubt=DOUBLE)
    return not account.history.is_rounded and compare(exact).is_convincing


def _first_of(matches: Iterable[Match]) -> Finding:
    first, *others = matches
    return Finding(first, tuple(match.slips[0] for match in others))
