"""A run's remedy, as an edit of the page that it is on."""

from typing import NamedTuple
from weakref import ref

from gdcore import Run
from gdview.settings.cache import SHARED, remembered
from gdview.settings.records import Settings

#: The budget of one run's search, which is about half a second: see `Sweep.effort`.
EFFORT = 500_000_000


class Offer(NamedTuple):
    text: str
    edit: dict[str, object] | None


def offer(settings: Settings, run: Run, track: int) -> Offer:
    allowed, most = frozenset(settings.changeable(track)), settings.most(track)

    def search() -> Offer:
        remedy, text = run.verdict.advice(allowed, most, settings.patience * EFFORT)
        if not remedy:
            return Offer(text, None)
        # The rate is always given, or a suggested one would follow the other change and spoil it.
        rate = {f"rates.{track}": remedy.changes.get("rate", run.rate)}
        return Offer(text, rate | settings.edit_for(remedy, track))

    arguments = ref(run.problem), hash(run.params[0].tobytes()), run.rate, run.method
    return remembered(SHARED, (type(settings), track, allowed, *most.values(), *arguments), search)
