"""From runs to the tracks that the player moves, for any problem."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from gdcore import Problem, Run, suggest, sweep
from gdcore.analysis.rates import slider_rates
from gdcore.arrays import Array, Indices
from gdcore.numerals import exact
from gdview.scene.records import Ladder, Track
from gdview.scene.wire import digest, pack

Channels: TypeAlias = Mapping[str, Array]
FAILURES = {"diverged", "undefined"}
MOST_FRAMES = 1001  # of a run on screen; longer runs are thinned, and the player says so


@np.errstate(all="ignore")
def tracks_of(
    runs: Sequence[Run],
    of_params: Callable[[Array], Channels] = lambda params: {},
    of_run: Callable[[Run], Channels] = lambda run: {},
    *,
    frames: Indices | None = None,
    name: str = "",
) -> list[Track]:
    """`of_params` maps rows of parameters to rows of channels, and gets all the runs' at once, which is quicker."""
    shown: list[Any] = [slice(None) if frames is None else frames[frames < len(run.steps)] for run in runs]
    paths = [run.params[rows] for run, rows in zip(runs, shown, strict=True)]
    points, tracks = np.concatenate(paths), []
    joined = {"jumps": _jumps(points, np.cumsum(list(map(len, paths)))), **of_params(points)}
    for run, rows, (first, last) in zip(
        runs, shown, pairwise(accumulate(map(len, paths), initial=0)), strict=True
    ):
        channels = {
            "step": run.steps[rows],
            **{key: values[first:last] for key, values in joined.items()},
            **of_run(run),
        }
        verdict = run.verdict
        status = "good" if verdict.went_well else "failed" if verdict.kind in FAILURES else "poor"
        words = verdict.kind, verdict.heading, verdict.reason
        tracks.append(Track(exact(run.rate), *words, channels, name, status=status))
    return tracks


def _jumps(points: Array, ends: Indices) -> Any:
    """For paths laid end to end: whether the move from each point turns back on the one before, or the next on it."""
    moves = np.diff(points, axis=0, append=points[-1:])
    moves[ends - 1] = 0
    turns = np.vecdot(moves[1:], moves[:-1]) < 0
    return (np.append(turns, False) | np.append(False, turns)).astype(np.uint8)


def ladder(
    problem: Problem,
    start: ArrayLike,
    steps: int,
    *,
    of_params: Callable[[Array], Channels] = lambda params: {},
    of_run: Callable[[Run], Channels] = lambda run: {},
    rates: Array | None = None,
    early: int = 100,
    **options: Any,
) -> Ladder:
    """Tracks for the slider, at every step up to `early` and then at fewer. The options are `sweep`'s.

    Unless they are given, there are over 100 rates. Neither those nor the steps shown depend on `steps`, so that a new
    step count changes only the ladder's end.
    """
    if rates is None:
        rates = slider_rates(suggest(problem, start, 100), problem.stability_limit)
    evens = (early * 1.25 ** np.arange(50) // 2 * 2).astype(np.intp)  # in pairs, which keeps a zigzag
    changes = [step for step, _ in options.get("earlier_rates", ())]
    frames = np.unique(
        np.concatenate([np.arange(early), evens, evens + 1, [steps - 1, *changes]]).clip(0, steps)
    )
    if problem.quadratic or options:  # its verdicts need no other steps, or its details would be too many
        return Ladder(
            tracks_of(sweep(problem, start, rates, steps, keep=frames, **options), of_params, of_run)
        )
    return Ladder(tracks_of(sweep(problem, start, rates, steps), of_params, of_run, frames=frames))


def ladder_key(*causes: object) -> str:
    """A short name for `Track.ladder`, from all that its rungs depend on. A visitor's table goes by its name."""
    return digest(pack(repr([getattr(cause, "name", cause) for cause in causes])))
