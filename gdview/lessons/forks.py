"""Changing a rate mid-run. A run's rate is always its latest, and the link lists the earlier ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeAlias

import numpy as np
from pydantic import Field, PlainValidator, TypeAdapter

from gdcore import InputError, Run
from gdcore.arrays import Array, Indices
from gdcore.numerals import exact
from gdcore.recording import record, thinned
from gdcore.sweeps import Sweep
from gdcore.verdicts.remedies import Remedy
from gdview.scene.records import LETTERS, Mark, Panel
from gdview.scene.surface import Surface
from gdview.scene.tracks import MOST_FRAMES
from gdview.settings.fields import Listed, Rate, Steps
from gdview.settings.records import Settings

#: As `descend` takes them: (step, the rate until that step), in order.
EarlierRates: TypeAlias = tuple[tuple[int, float], ...]
MOST_CHANGES = 50
#: The prefix of the channels for where a run would have gone without its last change.
OLD = "old_"
_STEP_AND_RATE: TypeAdapter[tuple[int, float]] = TypeAdapter(tuple[Steps, Rate])


@dataclass(frozen=True)
class Earlier:
    """In a link, C:20:1.02 says that C had the rate 1.02 until step 20."""

    track: int
    step: int
    rate: float

    def __str__(self) -> str:
        return f"{LETTERS[self.track]}:{self.step}:{exact(self.rate)}"

    @staticmethod
    def read(text: object) -> "Earlier":
        letter, *numbers = str(text).split(":")
        return Earlier(list(LETTERS).index(letter), *_STEP_AND_RATE.validate_python(numbers))


class ForkingSettings(Settings):
    """It takes the edits {"fork.2.20": rate}, for a new rate for C from step 20, and {"unfork": 2} to undo that."""

    earlier: Annotated[tuple[Annotated[Earlier, PlainValidator(Earlier.read)], ...], Listed] | None = Field(
        None,
        max_length=MOST_CHANGES,
        title="The earlier rates",
        description=f"up to {MOST_CHANGES} of a letter, a step and the rate until then, such as C:20:1.02",
    )

    @property
    def longest_run(self) -> int:
        return int(self.flat()["steps"])

    def earlier_rates(self, track: int) -> EarlierRates:
        """A change that the run is too short to reach is left out."""
        own = {each.step: each.rate for each in self.earlier or () if each.track == track}
        return tuple(sorted(pair for pair in own.items() if pair[0] < self.longest_run))

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        if changes.get("rates") == ():
            return {"earlier": None} | changes
        if "unfork" in changes:
            track = changes["unfork"]
            if not (before := self.earlier_rates(track)):
                return {}
            return self._with_earlier(track, before[:-1]) | {f"rates.{track}": before[-1][1]}
        for key in (key for key in changes if key.startswith("fork.")):
            track, step = map(int, key.split(".")[1:])
            if step >= self.longest_run:
                raise InputError("The run is over by then. Go back a step or more, and then change its rate.")
            before = self.earlier_rates(track)
            until_now = next((rate for end, rate in before if end >= step), self.chosen_rates[track])
            kept = [pair for pair in before if pair[0] < step] + [(step, until_now)] * (step > 0)
            return self._with_earlier(track, kept) | {f"rates.{track}": changes[key]}
        return changes

    def changeable(self, track: int) -> set[str]:
        return super().changeable(track) | {"one_rate"}

    def edit_for(self, remedy: Remedy, track: int) -> dict[str, object]:
        return (
            self._with_earlier(track, ()) if remedy.change == "one_rate" else super().edit_for(remedy, track)
        )

    def _with_earlier(self, track: int, pairs: Sequence[tuple[int, float]]) -> dict[str, Any]:
        others = [each for each in self.earlier or () if each.track != track]
        return {"earlier": [*others, *(Earlier(track, *pair) for pair in pairs)] or None}


def frames(steps: int, earlier: EarlierRates) -> Indices:
    return np.union1d(thinned(steps, MOST_FRAMES), [0, *(step for step, _ in earlier)])


def words(earlier: EarlierRates) -> str:
    return f"{exact(earlier[-1][1])} until step {earlier[-1][0]:,}" if earlier else ""


class OldPath:
    """Channels for where a run would have gone without its last change, and for where it forks from that.

    The runs of one ladder share the old path, so it is worked out once for them all.
    """

    def __init__(self, surface: Surface) -> None:
        self._surface, self._params = surface, np.empty((0, 2))

    def __call__(self, run: Run) -> dict[str, Array]:
        if not run.method.earlier_rates:
            return {}
        *earlier, (step, rate) = run.method.earlier_rates
        if len(self._params) < len(run.steps):
            method = replace(run.method, earlier_rates=tuple(earlier))
            self._params = record(
                Sweep(run.problem, run.params[:1], np.array([rate]), method), run.steps
            ).params[:, 0]
        old = self._surface.channels(self._params[: len(run.steps)])
        fork = {
            f"fork_{name}": values[run.steps == step] for name, values in old.items() if step in run.steps
        }
        return {OLD + name: np.where(run.steps < step, np.nan, values) for name, values in old.items()} | fork


def marked(panel: Panel, tracks: Sequence[int]) -> Panel:
    """A surface or its contours, with each old path under the trails, and a ring where it forks."""
    axes = ["x", "y", "height"][: 3 if panel.still == "surface" else 2]
    paths = [Mark("ghost", [OLD + name for name in axes], track, "ink") for track in tracks]
    rings = [Mark("grips", [f"fork_{name}" for name in axes], track) for track in tracks]
    return replace(panel, marks=[*paths, *rings, *panel.marks])
