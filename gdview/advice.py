"""A run's remedy, as an edit of the page that it is on."""

from typing import NamedTuple

from gdcore import Run
from gdview.settings import Settings

#: The budget of one run's search, which is about half a second: see `Sweep.effort`.
EFFORT = 500_000_000


class Offer(NamedTuple):
    text: str
    edit: dict[str, object] | None
    nbytes: int = 2000


def offer(settings: Settings, run: Run, track: int) -> Offer:
    def search() -> Offer:
        remedy, text = run.verdict.advice(settings.changeable(track), settings.most(track), EFFORT)
        if not remedy:
            return Offer(text, None)
        # The rate is always given, or a suggested one would follow the other change and spoil it.
        rate = {f"rates.{track}": remedy.changes.get("rate", run.rate)}
        return Offer(text, rate | settings.edit_for(remedy, track))

    return settings.store.fetch(
        (offer, *settings.for_scenery().model_dump().values(), track, run.rate), search
    )
