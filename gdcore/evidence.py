"""Measuring runs that have no closed form, a whole sweep at a time. `diagnosis` puts it into words.

A run alone cannot show whether it has stopped or paused, so each is carried on past its last step.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdcore import terrain
from gdcore.loop import Method
from gdcore.problem import Array, Indices, Problem
from gdcore.quadratic import ROUNDING, TOLERANCE
from gdcore.terrain import length

Flags = NDArray[np.bool_]

#: The steps past the end are compared in this many equal blocks.
BLOCKS = 8
#: Ground is flat where it is this many times less steep than the way ahead is on average.
FLATTER = 30
MAX_PERIOD = 32


def steps_ahead(steps: int) -> int:
    return max(400, steps // 4 // BLOCKS * BLOCKS)


@dataclass(slots=True)
class Evidence:
    """One run's facts. "The end" is its last planned step, and "later" is after that."""

    rate: float
    last_rate: float  # as scheduled for the last update
    first_loss: float
    end_loss: float
    slope: float  # the gradient's length at the end

    broke: int  # the last step that is finite, if there is one, else -1
    undefined: bool  # it broke by leaving the domain, at `exit`
    exit: list[float]
    plunges: bool  # it broke by overflow, with the loss falling
    grows: bool  # without bound

    shape: str  # of the bottom that it is heading for: see `terrain.Bottoms`
    bottom: list[float]
    bottom_loss: float
    limit: float  # the stability limit there; NaN if there is none, 0 at a sharp corner
    gentle: bool  # the rate is far below the limit, both there and at the start
    first_distance: float
    distance: float  # at the end
    entered: int  # the step from which it is at the bottom until the end, else -1
    leaves: int  # the first later step at which it is not at the bottom, else -1
    settles: int  # the step from which it stays there, later steps included, else -1
    relapsed: bool  # it spent a while there before the end, and left

    flat: str  # the shape of the flat ground that holds it at the end, if any
    endless: bool  # nothing ahead will stop it
    noise: float  # its typical distance from the bottom, if batch noise is what keeps it away, else 0
    restless: bool  # later it keeps turning back or climbing, and gets no closer
    bouncing: bool  # and it is doing so by the end
    period: int  # of its cycle, else 0
    jump: float  # its longest recent step
    zigzags: bool  # most recent steps turn back on the one before
    swings: bool  # the loss rose recently


@np.errstate(all="ignore")
def gather(problem: Problem, method: Method, rates: Array, path: Array, calm: Array | None) -> list[Evidence]:
    """`path` (steps, runs, d) has every step, later ones too. `calm` is the same without batch noise."""
    end, runs = method.steps, np.arange(len(rates))
    losses = problem.loss(path)
    last = np.logical_and.accumulate(np.isfinite(losses + path @ np.zeros(problem.size))).sum(axis=0) - 1
    facts = _breakdown(problem, path, losses, last)
    intact = facts["broke"] < 0
    if not intact.all():
        held = np.minimum(np.arange(len(path))[:, None], last)
        path, losses = path[held, runs], losses[held, runs]

    block = (len(path) - 1 - end) // BLOCKS
    lowest = len(path) - block + losses[-block:].argmin(axis=0)
    origins = path[np.where(intact, lowest, losses[: end + 1].argmin(axis=0)), runs]
    bottom = terrain.bottoms(problem, origins, path[0])
    distances = problem.bowl.distance(path) if problem.bowl else length(path - bottom.points)
    floor = problem.loss(bottom.points)
    facts |= _arrival(distances <= radius(distances[0], bottom.points), end, intact)

    before_end, final = method.schedule.factors(np.array([end - 1, len(path) - 1]), end)
    edge = method.optimizer.edge or np.nan
    limit = np.where(bottom.curvatures > 0, edge / bottom.curvatures, np.nan)
    facts |= {"rate": rates, "last_rate": before_end * rates, "limit": limit}
    facts |= {"first_loss": losses[0], "end_loss": losses[end], "bottom_loss": floor}
    facts |= {"shape": bottom.shapes, "bottom": bottom.points}
    facts |= {"first_distance": distances[0], "distance": distances[end]}
    facts |= _ground(problem, method, rates, path, losses, bottom)
    facts["grows"] = _grows(problem, method, final * rates, path, losses, limit)

    facts["noise"] = np.zeros(len(rates))
    if calm is not None:
        noisy, losses, path = distances, problem.loss(calm), calm
        distances = problem.bowl.distance(calm) if problem.bowl else length(calm - bottom.points)
        facts["noise"] = np.where(bottom.shapes == "minimum", _noise(noisy, distances, end), 0)
    gaps = np.where(bottom.shapes == "minimum", distances, losses - np.fmin(floor, losses.min(axis=0)))
    stable = final * rates < limit * (1 - ROUNDING)
    facts |= _motion(path, losses, gaps, end, np.where(facts["entered"] > 0, facts["entered"], end), stable)
    if problem.bowl and method.is_linear:  # then the limit holds everywhere, and theory has the last word
        facts["restless"] = ~stable
        facts["bouncing"] = ~stable
    columns = [values.tolist() for values in facts.values()]
    return [Evidence(**dict(zip(facts, row, strict=True))) for row in zip(*columns, strict=True)]


def radius(first_distance: Array, minimum: Array) -> Array:
    """How near a minimum counts as at it."""
    return np.maximum(TOLERANCE * first_distance, ROUNDING * length(minimum))


def _breakdown(problem: Problem, path: Array, losses: Array, last: Indices) -> dict[str, Any]:
    runs, broke = np.arange(len(last)), last < len(path) - 1
    beyond = np.minimum(last + 1, len(path) - 1)
    # Either the step landed where there is no loss, or there was no gradient to take it with.
    landed = np.isfinite(path[beyond, runs]).all(axis=1, keepdims=True)
    exits = np.where(landed, path[beyond, runs], path[last, runs])
    undefined = np.array([bool(b) and problem.is_undefined(at) for b, at in zip(broke, exits, strict=True)])
    falling = (losses[last, runs] < losses[0]) & (losses[last, runs] < losses[np.maximum(last - 1, 0), runs])
    plunges = broke & ~undefined & np.where(np.isinf(losses[beyond, runs]), losses[beyond, runs] < 0, falling)
    return {"broke": np.where(broke, last, -1), "undefined": undefined, "exit": exits, "plunges": plunges}


def _arrival(inside: Flags, end: int, intact: Flags) -> dict[str, Any]:
    def since(flags: Flags) -> Indices:
        return np.asarray(np.where(flags.all(axis=0), 0, len(flags) - flags[::-1].argmin(axis=0)))

    later, settles = inside[end:], since(inside)
    watched_long_enough = settles <= end + 3 * len(later) // 4
    return {
        "entered": np.where(later[0], since(inside[: end + 1]), -1),
        "leaves": np.where(later.all(axis=0), -1, end + later.argmin(axis=0)),
        "settles": np.where(intact & watched_long_enough, settles, -1),
        "relapsed": (inside[:end].sum(axis=0) >= 30) & ~later.all(axis=0),
    }


def _ground(
    problem: Problem, method: Method, rates: Array, path: Array, losses: Array, bottom: terrain.Bottoms
) -> dict[str, Any]:
    """Whether the run has come to rest short of a minimum, or has nothing to stop it."""
    end, edge = method.steps, method.optimizer.edge
    start, here, is_minimum = path[0], path[end], bottom.shapes == "minimum"
    first_slope, slope, last_slope = length(problem.gradient(path[[0, end, -1]]))
    scale, way = terrain.scale_of(here, start), bottom.points - here
    left = length(way)

    # On a convex loss the way ahead is never steeper than the ground underfoot.
    reach = np.where(is_minimum, left, 2 * scale)
    ahead = (losses[end] - problem.loss(here + way * (reach / left)[:, None])) / reach
    pause = min(max(end, 10), len(path) - 1 - end)
    crept = length(path[end + pause] - here)
    # An adaptive step keeps its length on flat ground, unless the optimizer too has stalled.
    lingers = (crept < 0.1 * reach) & (edge is not None or crept < 0.01 * pause * rates)
    stalled = (ahead > FLATTER * slope) & lingers & (losses[end + pause] <= losses[end])
    stalled &= is_minimum | (slope < first_slope)
    arrived = np.isin(bottom.shapes, ["saddle", "maximum", "plateau"]) & (left <= radius(scale, here))
    arrived &= slope <= first_slope / FLATTER
    flat = np.where(arrived, bottom.shapes, np.where(stalled | ((slope == 0) & (crept == 0)), "plateau", ""))
    flat[is_minimum & ~stalled] = ""

    steepest = bottom.curvatures
    if problem.size <= terrain.MAX_SIZE:
        steepest = np.fmax(steepest, np.abs(terrain.curvature(problem, start, scale)[0]).max(axis=1))
        if (unnamed := stalled & ~arrived).any():
            # Look from beyond the point where the gradient would vanish, if that is near.
            values, directions = terrain.curvature(problem, here, scale)
            newton = length(np.nan_to_num(np.matvec(directions, problem.gradient(here)) / values))
            nearest = np.minimum(4 * newton, 0.2 * reach)
            shapes = terrain.shape(problem, here[unnamed], scale[unnamed], nearest[unnamed])
            flat[unnamed] = np.where(np.isin(shapes, ["saddle", "maximum"]), shapes, "plateau")

    # x**3 has no bottom, but a run that is slowing down towards its ledge may never find that out.
    braking = (last_slope < slope) & (losses[end] - problem.loss(bottom.points) > 2 * last_slope * left)
    endless = (bottom.shapes == "endless") & ~braking
    return {"slope": slope, "flat": flat, "endless": endless, "gentle": rates * steepest < 0.2 * (edge or 0)}


def _blocks(values: Array, end: int, count: int = BLOCKS) -> Array:
    """(steps, runs) -> (count, steps in a block, runs), of the later steps."""
    return values[end + 1 :].reshape(count, -1, values.shape[1])


def _grows(problem: Problem, method: Method, rates: Array, path: Array, losses: Array, limit: Array) -> Flags:
    end, edge = method.steps, method.optimizer.edge
    heights = losses - losses.min(axis=0)
    peaks = _blocks(heights, end).max(axis=1)
    if (bowl := problem.bowl) and edge and method.is_linear:
        unstable = rates[:, None] * bowl.curvatures > edge * (1 + ROUNDING)
        return np.asarray((unstable & (bowl.errors(path[end]) != 0)).any(axis=1))
    if edge is None or method.clip:  # its steps are bounded, so only weight decay can overshoot for ever
        return np.asarray(rates * getattr(method.optimizer, "weight_decay", 0) > 2)
    if not method.batches:
        # Bounces also widen on the way to a cycle. They widen for ever if a step overshoots far out too.
        swing = path[-1] - path[-2]
        far = 1e6 * np.maximum(length(path[-1]), 1) / length(swing)
        pull = np.vecdot(problem.gradient(path[-1] + far[:, None] * swing), swing) / far / length(swing) ** 2
        return np.asarray((np.diff(peaks, axis=0) > 0).all(axis=0) & ~(rates * pull < edge))
    soars = (peaks[-1] > 30 * peaks[3]) & (peaks[3] > 30 * peaks[0]) & (peaks[-1] > heights[0])
    soared = peaks[4:].min(axis=0) > 1e6 * heights[:20].max(axis=0)
    return np.asarray(soars | ((soared | (rates > limit)) & (peaks[-1] > 2 * peaks[0])))


def _noise(noisy: Array, calm: Array, end: int) -> Array:
    """Noise is to blame if the same run on all the rows is much nearer, and this one has stopped gaining."""

    def typical(distances: Array) -> Array:
        return np.asarray(np.sqrt(np.mean(distances**2, axis=0)))

    blocks = typical(_blocks(noisy, end).swapaxes(0, 1))
    gaining = (np.diff(blocks[:4], axis=0) < 0).all(axis=0) & (blocks[4:].max(axis=0) < 0.3 * blocks[0])
    blamed = np.minimum(blocks[0], noisy[end - end // 10 : end + 1].max(axis=0)) > 2 * calm[
        end : end + 10
    ].max(axis=0)
    return np.where(blamed & ~gaining, typical(noisy[end - end // 10 : end + 1]), 0)


def _motion(
    path: Array, losses: Array, gaps: Array, end: int, upto: Indices, stable: Flags
) -> dict[str, Any]:
    """How the run moves in the steps before `upto`, and whether it is still getting closer later."""
    moves = np.diff(path, axis=0)
    # turns[t]: the move from step t + 1 goes back on the move to it.
    turns = np.einsum("...i,...i", moves[1:], moves[:-1]) < 0
    climbs = np.diff(losses, axis=0) > 1e-12 * np.abs(losses[1:])
    window = upto - 1 - np.arange(min(end, 50))[:, None]
    runs, seen = np.arange(len(upto)), window >= 0
    turned, climbed = (turns[window, runs] & seen).sum(axis=0), (climbs[window, runs] & seen).any(axis=0)
    jump = (length(moves[window, runs]) * seen).max(axis=0)

    peaks = _blocks(gaps, end).max(axis=1)
    early, late = peaks[:4].max(axis=0), peaks[4:].max(axis=0)
    # If its gains keep shrinking by the same ratio, what they add up to must be a fair part of the gap.
    gain, next_gain = peaks[1] - peaks[4], peaks[4] - peaks[7]
    steady = (np.diff(peaks, axis=0) < -1e-10 * late).all(axis=0) & (
        next_gain**2 > 0.2 * peaks[7] * (gain - next_gain)
    )
    sinks = (np.diff(_blocks(losses, end, 4).mean(axis=1), axis=0) < 0).all(axis=0)
    tail = slice(end + (len(path) - end) // 2, None)
    turning = turns[tail].mean(axis=0)
    closing = (sinks & (steady | (late < 0.8 * early))) | (stable & (turning < 0.1))
    restless = ((turning > 0.1) | climbs[tail].any(axis=0)) & ~closing

    def repeats(step: int, tolerance: float) -> Flags:
        return np.asarray(length(path[step + 1 : step + 1 + MAX_PERIOD] - path[step]) < tolerance * jump)

    cycles = repeats(end, 0.05) & repeats(len(path) - 1 - MAX_PERIOD, 1e-4)
    cycles[0] = False
    return {
        "restless": restless,
        "bouncing": restless & ((turned > 0) | climbed) & ~(sinks & (gaps[end] > 2 * late)),
        "period": np.where(cycles.any(axis=0), cycles.argmax(axis=0) + 1, 0),
        "jump": jump,
        "zigzags": turned > 0.6 * seen.sum(axis=0),
        "swings": climbed,
    }
