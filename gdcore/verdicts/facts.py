"""The facts about one run, read from its path and its problem. The optimizer is never run further.

Each is worked out when a rule first asks for it. "Late" is the last third of the run, or of its way to arrival.
Where the rate was changed on the way, that is the last third of what followed the change.
"""

import math
from itertools import islice

import numpy as np

from gdcore.analysis import critical_points
from gdcore.analysis.outcomes import LAST_STEPS, Outcomes
from gdcore.arrays import Array, Flags, norm
from gdcore.lazy import lazy
from gdcore.optimizers import solved
from gdcore.problems.quadratic import ROUNDING, TOLERANCE
from gdcore.recording import Paths
from gdcore.searches import Exact

#: A loss has blown up once its excess is this many times what it began as.
BLOWN_UP = 1000
#: Ground is flat where it is this many times less steep than the way ahead is on average.
FLATTER = 30
#: A valley is narrow, and features are badly scaled or correlated, above this condition number.
ILL_CONDITIONED = 10
#: A run swings if it gives up this share of its distance from the minimum.
SETBACK = 0.2
#: A rate this many times below the limit is too small, whatever else is wrong.
FAR_BELOW = 6
MAX_PERIOD = 32


class RunFacts:
    steps_needed: float | None = None  # the step of arrival, where the closed form gives it

    def __init__(self, paths: Paths, outcomes: Outcomes, index: int) -> None:
        self._paths, self._outcomes, self._index = paths, outcomes, index
        self.problem, self.method = paths.sweep.problem, paths.sweep.method
        self.rate: float = paths.sweep.rates.item(index)
        rows = paths.finite_rows[index]
        self.path, self.losses = paths.params[:rows, index], paths.losses[:rows, index]
        self.last_step: int = paths.steps.item(rows - 1)
        self.cut_short = self.last_step < self.method.steps
        #: Whether it lasted long enough to use its own rate, and the row at which it began to.
        self.used_its_rate = self.last_step >= self.method.last_change
        self._began = int(paths.steps.searchsorted(self.method.last_change)) * self.used_its_rate
        self._began = min(self._began, rows - 1)
        # See `Outcomes` for these.
        self.target: Array = outcomes.targets[index]
        self.shape: str = outcomes.shapes.item(index)
        self.limit: float = outcomes.limits.item(index)
        self.can_settle: bool = outcomes.can_settle.item(index)
        self.last_losses: Array = outcomes.last_losses[index]
        arrival = outcomes.arrivals.item(index)
        self.arrived = int(arrival) if arrival <= self.method.steps and not self.cut_short else None

    @lazy
    def exit(self) -> Array:
        """For a run that was cut short: where its next step landed, or its last point if it could take none."""
        landing: Array = self._paths.params[len(self.path), self._index]
        return landing if np.isfinite(landing).all() else self.path[-1]

    @lazy
    def falls_for_ever(self) -> bool:
        if not self.cut_short:
            return self.shape == "unbounded" and not self.newtons_target
        beyond = self._paths.losses[len(self.path), self._index]  # the first loss that is not finite
        return bool(beyond < 0 if np.isinf(beyond) else self.losses.argmin() == len(self.path) - 1 > 0)

    @lazy
    def least_loss(self) -> float:
        """The loss at its minimum. Without one, 0, or the lowest that it has seen if that is less."""
        has_minimum = self.shape == "minimum"
        return float(self._outcomes.target_losses[self._index] if has_minimum else min(0, self.losses.min()))

    @lazy
    def distances(self) -> Array:
        """From the minimum at each step. Without a minimum, the loss above its least stands in."""
        return norm(self.path - self.target) if self.shape == "minimum" else self.losses - self.least_loss

    @lazy
    def lower_ground(self) -> Array | None:
        """A point that is lower than its minimum, if a grid around the run has one."""
        if self.problem.size > 2 or self.problem.is_convex:
            return None
        end = self.target if self.shape == "minimum" else self.path[0]
        reach = 2 * (max(1, *np.abs(end)) + float(norm(end - self.path[0])))
        point, loss = critical_points.lowest_on_grid(self.problem, min(reach, 1e300))
        # The minimum was found numerically, so it is a little too high and a little out of place.
        doubt = 1e-9 * abs(self.least_loss) + 1e-5 * min(self.losses[0] - self.least_loss, 1) + 1e-14
        is_lower = loss < self.least_loss - doubt and norm(point - end) > TOLERANCE * self.distances[0]
        return point if is_lower or self.shape != "minimum" else None

    @lazy
    def _late(self) -> slice:
        end = self.arrived or self.last_step
        since = self.method.last_change if self.method.last_change < end else 0
        first, last = self._paths.steps.searchsorted([min((since + 2 * end) // 3, max(end - 2, since)), end])
        return slice(first, last + 1)

    @lazy
    def _middle(self) -> slice:
        began = min(self._began, self._late.start)
        return slice((began + self._late.start) // 2, max(self._late.start, began + 1))

    @lazy
    def step_lengths(self) -> Array:
        """Of the late steps."""
        return norm(np.diff(self.path[self._late], axis=0))

    @lazy
    def late_distance(self) -> float:
        return float(np.sqrt(np.mean(self.distances[self._late] ** 2)))

    @lazy
    def _crossings(self) -> Flags:
        """For each late step, whether it lands on the other side of the minimum."""
        return _reversals(self.path[self._late] - self.target) & (self.shape == "minimum")

    @lazy
    def zigzags(self) -> bool:
        """Whether most late steps cross the minimum, so that overshooting is what keeps it away."""
        quadratic = self.problem.quadratic
        if (
            quadratic
            and self.limit_is_exact
            and self.method.optimizer.is_plain
            and self.rate < quadratic.best_rate
        ):
            return False  # its zigzags die away sooner than the rest of its error
        return bool(2 * self._crossings.sum() > len(self._crossings))

    @lazy
    def overshoots(self) -> bool:
        """Whether most late steps turn back, as they do across a valley or across the minimum."""
        turns = _reversals(np.diff(self.path[self._late], axis=0))
        return self.zigzags or bool(2 * turns.sum() > len(turns))

    @lazy
    def swings(self) -> bool:
        """Whether it climbs away from the minimum again, by a fair part of the distance that is left."""
        rows, late = slice(self._middle.start, self._late.stop), len(self.step_lengths) + 1
        climbs = np.diff(self.losses[rows]) > 1e-12 * np.abs(self.losses[rows][1:])
        return bool(climbs.any() and rises(self.distances[rows])[-late:].max() > SETBACK * self.late_distance)

    @lazy
    def thrown(self) -> bool:
        """Whether its own steps take it higher than it began, late in the run."""
        began = self.losses[self._began]
        return bool(self.losses[self._late].max() > began + ROUNDING * abs(began))

    @lazy
    def grows(self) -> bool:
        """Whether it is blowing up."""
        if self.cut_short:
            return not self.falls_for_ever
        if self.limit_is_exact:
            return self.rate > self.limit * (1 + ROUNDING)
        excess = self.losses - self.least_loss
        # The first step is allowed for, since a bounded gradient can throw a run far out, but no further.
        blown_up = BLOWN_UP * max(excess[:2].max(), excess[self._began], abs(self.least_loss))
        if not self.method.ends_steady:  # its peak may be past, or may come in bursts
            return bool(excess[self._middle.start :].max() > blown_up)
        if not (bound := self.method.optimizer.stability_bound):
            return bool(excess[self._late].max() > max(blown_up, 2 * excess[self._middle].max()))
        if not (self.thrown and self.step_lengths[-1]):
            return False
        # Bounces also widen on the way to a cycle. They widen for ever only if steps overshoot further out too.
        direction = (self.path[-1] - self.path[-2]) / self.step_lengths[-1]
        centre = self.target if self.shape == "minimum" else self.path[-2:].mean(axis=0)
        radii = np.outer([1, -1], np.geomspace(1, 1e6, 13)).ravel() * norm(self.path[-1] - centre)
        curvatures = self.problem.gradient(centre + radii[:, None] * direction) @ direction / radii
        return not (self.rate * curvatures <= bound * (1 + 1e-6)).any()

    @lazy
    def bounces(self) -> bool:
        """Whether it keeps going back and forth, and is not closing in."""
        if self.limit_is_exact:
            return not self.can_settle
        if self.search_decides:  # and so every step goes down
            return False
        if self.period or (not self.can_settle and (self.zigzags or self.swings)):
            return True
        is_stable = self.can_settle and not math.isnan(self.limit)
        if is_stable and self.method.optimizer.has_momentum:
            return False  # its swings die away, though one may be longer than the run
        # Irregular bounces rise and fall by chance, so they must shrink further to count as closing in.
        closing_in = 0.7 if self.swings and not is_stable else 0.999
        late, middle = self.distances[self._late].max(), self.distances[self._middle].max()
        return self.overshoots and bool(late > closing_in * middle)

    @lazy
    def period(self) -> int:
        """The length of the cycle that it has fallen into, or 0."""
        repeats = norm(self.path[-2::-1][:MAX_PERIOD] - self.path[-1]) < 1e-3 * self.step_lengths[-1]
        return int(repeats.argmax()) + 1 if repeats.any() else 0

    @lazy
    def is_noisy(self) -> bool:
        """Whether noise, or the batches' differences, are what keeps it from the minimum."""
        if not self.method.is_stochastic or self.shape != "minimum":
            return False
        # A decaying rate freezes the noise, so earlier setbacks count too.
        wanders = self.swings or rises(self.distances).max() > self.late_distance / 2
        # At the minimum the whole gradient is 0, so a batch's is all noise. It must outweigh the pull inwards.
        estimates = islice(self.method.as_seen(self.problem), LAST_STEPS)
        noise = norm(np.array([estimate.gradient(self.target) for estimate in estimates]))
        return bool(wanders and noise.max() > norm(self.problem.gradient(self.path[-LAST_STEPS:])).mean())

    @lazy
    def gradient(self) -> float:
        """Its norm at the end."""
        return float(norm(self.problem.gradient(self.path[-1])))

    @lazy
    def _scale(self) -> Array:
        return critical_points.scale_of(self.path[-1:], self.path[:1])

    @lazy
    def _pace(self) -> float:
        """The share of the way ahead that as many steps again would cover, at the length of its last one."""
        return float(self.step_lengths[-1] * max(self.method.steps, 10) / self._way_ahead)

    @lazy
    def _way_ahead(self) -> float:
        """The distance to the minimum or, without one, twice as far as it has come."""
        return float(self.distances[-1] if self.shape == "minimum" else 2 * self._scale[0]) or 1.0

    @lazy
    def flat_ground(self) -> str:
        """If it ends near a saddle, a maximum or a plateau, the name of that."""
        if self.cut_short or self.problem.is_convex:  # a convex loss is never steeper ahead than underfoot
            return ""
        if self.shape in {"saddle", "maximum", "plateau"}:
            return self.shape
        here, way = self.path[-1], self.target - self.path[-1]
        drop = self.losses[-1] - self.problem.loss(here + way * self._way_ahead / norm(way))
        if not (drop > FLATTER * self.gradient * self._way_ahead and self._pace < 0.1):
            return ""
        return critical_points.name_flat_ground(self.problem, here, self._scale, self._way_ahead)

    @lazy
    def is_stuck(self) -> bool:
        if self.newtons_target:
            return self.is_at_level_point
        return bool(self.flat_ground) and self._pace < 0.01

    @lazy
    def minimum_is_corner(self) -> bool:
        """Whether the gradient keeps its size right up to the minimum, as that of |x| does."""
        offsets = np.multiply.outer([1e-6, 1e-4], self._scale * np.eye(self.problem.size))
        near, far = norm(self.problem.gradient(self.target + offsets)).max(axis=1)
        return self.shape == "minimum" and bool(near > 0.99 * far > 0)

    @lazy
    def condition_number(self) -> float:
        """At the minimum: its largest curvature over its smallest. 1 where that has no meaning."""
        if local := self.problem.near_minimum:
            return local.condition_number
        if self.shape != "minimum":
            return 1
        (curvatures,), _ = critical_points.curvature(self.problem, self.target[None], self._scale)
        return float(curvatures[-1] / curvatures[0]) if curvatures[0] > 1e-6 * curvatures[-1] > 0 else 1

    @lazy
    def limit_is_exact(self) -> bool:
        """Whether `limit` divides convergence from divergence, wherever the run starts."""
        is_steady = self.method.ends_steady and self.used_its_rate
        return bool(self.problem.quadratic) and is_steady and not math.isnan(self.limit)

    @lazy
    def is_too_small(self) -> bool:
        """Whether there is room for a larger rate, and at its late pace that would at least halve the excess loss."""
        excess = self.losses[self._late] - self.least_loss
        spikes = not self.method.is_stochastic and excess.max() > 2 * excess[0]
        if self.overshoots or self.swings or spikes or self.shape != "minimum":
            return False
        if self.method.optimizer.uses_curvature:
            return self.rate < 0.75
        # Without a stability limit the rate is taken for a step's length, which the distance bounds.
        longest = self.distances[0] / self.method.optimizer.usual_step
        room = (longest if math.isnan(self.limit) else self.limit) / self.rate
        room *= max(1, self.gradient / self.method.clip) if self.method.clip else 1
        halvings = 3 * np.log2(excess[0] / excess[-1])  # over the whole run, at its late pace
        is_narrow = self.condition_number > ILL_CONDITIONED
        return bool(room > FAR_BELOW or (room > 2 and (halvings * (room - 1) > 1 or not is_narrow)))

    @lazy
    def held_by_decay(self) -> bool:
        """Whether weight decay's pull towards zero is longer than what is left of its step."""
        decay = getattr(self.method.optimizer, "weight_decay", 0) * self.rate * self.method.last_factor
        return bool(decay * norm(self.path[-1]) > self.step_lengths[-1])

    @lazy
    def _searched(self) -> dict[str, Array]:
        """Of the steps that it took before it arrived: see `Paths`."""
        return {name: each[: self._late.stop - 1, self._index] for name, each in self._paths.searched.items()}

    @lazy
    def uphill_steps(self) -> int:
        """How often a line search was given an uphill direction. 0 unless every step is on record."""
        is_whole = self._searched and len(self.path) == self.last_step + 1
        return int(self._searched["uphill"].sum()) if is_whole else 0

    @lazy
    def evaluations(self) -> tuple[int, int]:
        """The gradients and the losses that it took to arrive or, if it did not, in all."""
        steps = self.last_step if self.arrived is None else self.arrived
        trials = int(self._searched["trials"][:steps].sum()) if self._searched else 0
        return self._paths.sweep.evaluations(steps, trials)

    @lazy
    def search_decides(self) -> bool:
        """Whether a line search chose the lengths of its late steps, so that the rate is not to blame for them."""
        if not self._searched or self._searched["uphill"][self._late].any():
            return False
        trials = self._searched["trials"][self._late]
        return isinstance(self.method.search, Exact) or bool(2 * (trials > 1).sum() > len(trials))

    @lazy
    def search_stalls(self) -> bool:
        """Whether a line search finds next to no step that goes down, on ground that is not level."""
        if not self.search_decides or self.method.is_stochastic or self.flat_ground or self.falls_for_ever:
            return False
        return bool(self.step_lengths.max() < 1e-9 * self._way_ahead)

    @lazy
    def newtons_target(self) -> str:
        """If Newton's method ends by closing in on a "maximum" or a "saddle", which of the two."""
        if not self.method.optimizer.needs_hessian or self.cut_short or self.problem.is_convex:
            return ""
        if self.shape in {"saddle", "maximum"} and self.is_at_level_point:  # even where the Hessian is 0
            return self.shape
        curvatures = np.linalg.eigvalsh(np.nan_to_num(self.problem.hessian_at(self.path[-1:])[0]))
        levels_out = bool((np.diff(norm(self.problem.gradient(self.path[self._late]))) <= 0).all())
        levels_out |= self.method.is_stochastic or self.is_at_level_point
        if not levels_out or curvatures[0] >= -1e-9 * abs(curvatures[-1]):
            return ""
        return "maximum" if curvatures[-1] < 0 else "saddle"

    @lazy
    def is_at_level_point(self) -> bool:
        """Whether a whole Newton step from its end is next to nothing, beside the way that it has come."""
        here = self.path[-1:]
        step = solved(self.problem.hessian_at(here), self.problem.gradient(here))
        return bool(norm(step) <= TOLERANCE * self._scale)

    @lazy
    def has_no_newton_step(self) -> bool:
        """Whether it was cut short by a singular Hessian, and not far out where the curvature has underflowed."""
        if not (self.cut_short and self.method.optimizer.needs_hessian):
            return False
        seen, here = next(islice(self.method.as_seen(self.problem), self.last_step, None)), self.path[-1:]
        gradient, excess = seen.gradient(here), self.losses - self.least_loss
        is_singular = np.isfinite(gradient).all() and np.isnan(solved(seen.hessian_at(here), gradient)).any()
        return bool(is_singular and excess[-1] <= BLOWN_UP * excess[0])


def rises(values: Array) -> Array:
    """How far each value lies above the least before it."""
    return values - np.minimum.accumulate(values)


def _reversals(vectors: Array) -> Flags:
    """Whether each vector points against the one before."""
    return np.asarray(np.vecdot(vectors[1:], vectors[:-1]) < 0)
