"""The frame of a guided story: a few words above the player, and Back and Next."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from gdview.ui import controls, frame
from gdview.ui.elements import Button, Text, add, group, text
from gdview.visit.visit import Replayed, Visit


def story(
    visit: Visit[Any],
    part: int,
    parts: int,
    title: str,
    sentences: str,
    task: str,
    offers: Mapping[str, Mapping[str, object]],
    then: str,
) -> None:
    """The settings have a `part`, counted from 1. Next on the last part opens the page `then`."""

    def turn(by: int, here: Visit[Any]) -> Replayed:
        """From wherever it is by then, as a clicker can be quicker than the reply."""
        if here.settings.part + by > parts:
            here.tab.going = then, here.tab.kept.links.get(then, {})
            return Replayed()
        return Replayed(part=max(here.settings.part + by, 1))

    send = visit.sender()
    with group("box", "lead"):
        with group("row", "story"):
            add(Text(f"{part} of {parts}", "lead", title))
            add(Button("Back", partial(send, partial(turn, -1)) if part > 1 else None, shortcut="PageUp"))
            add(Button("Next", partial(send, partial(turn, 1)), "primary", shortcut="PageDown"))
        text(sentences, "story")
        with group("row", "task"):
            text(task, "task")
            for label, edit in offers.items():
                controls.button(visit, label, Replayed(edit))
        for complaint in visit.complaints:
            text(complaint, "complaint")
    frame.picture(visit, visit, presentable=False)
