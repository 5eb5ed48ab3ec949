"""Runs as a picture that shows itself in a notebook's cell, or is saved as a page."""

from collections.abc import Iterable, Mapping
from html import escape
from os import PathLike
from pathlib import Path

from gdcore import InputError, Run
from gdcore.checking.diagnosis import CheckedRun
from gdcore.lazy import lazy
from gdview.lessons.runs import beside_right, lesson_of
from gdview.player.page import page
from gdview.scene.records import LETTERS

#: In pixels: the player's least height, and its margins. The page adjusts this where its host lets it.
HEIGHT = 534


def show(*runs: Run | Iterable[Run] | Mapping[str, Run]) -> "Picture":
    """The player, for one run or several: show(a, b), show([a, b]) or show({"plain": a, "Adam": b})."""
    named: list[tuple[str, Run]] = []
    for given in runs:
        if isinstance(given, Mapping):
            named += [(str(name), run) for name, run in given.items()]
        else:
            named += [("", run) for run in (given if isinstance(given, Iterable) else [given])]
    if not named or not all(isinstance(run, Run) for _, run in named):
        raise InputError(
            "show takes runs, from descend, sweep or check. For a list of parameters, use check."
        )
    (name, first), *others = named
    return Picture(beside_right(first, name) if isinstance(first, CheckedRun) and not others else named)


class Picture:
    def __init__(self, named: list[tuple[str, Run]]) -> None:
        self._named, self.lesson = named, lesson_of(named)

    def __repr__(self) -> str:
        """The verdicts. Only a diagnosis is given in full, since the search for a remedy can take a while."""
        lines = []
        for letter, (name, run), track in zip(LETTERS, self._named, self.lesson.tracks, strict=False):
            verdict = run.verdict
            said = run.diagnosis if isinstance(run, CheckedRun) else f"{verdict!r} {verdict.explanation}"
            lines.append(f"{name or letter}, rate {track.rate}. {said}".strip())
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        """The words come after the frame, since a notebook that is not trusted shows this with the frame removed."""
        frame = f"display: block; width: 100%; height: {HEIGHT}px; border: 0; border-radius: 10px"
        # Notebooks typeset whatever lies between dollar signs, but leave a <pre> alone.
        words = "margin: 0.5em 0; font-family: inherit; white-space: pre-wrap; word-break: normal"
        return (
            f'<iframe title="Gradient descent" style="{frame}" srcdoc="{escape(self._page)}"></iframe>'
            f'<pre style="{words}">{escape(repr(self))}</pre>'
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write one HTML file, which plays with no server and no network."""
        Path(path).write_text(self._page, encoding="utf-8")

    @lazy
    def _page(self) -> str:
        switches = {switch.key: next(iter(switch.options)) for switch in self.lesson.scenery.switches}
        motion = {"tracks": self.lesson.tracks, "steps": self.lesson.steps, "switches": switches}
        cue = {"at": None, "present": False, "presentable": False, "replays": 0, "link": None}
        return page(self.lesson, motion | cue, "Gradient descent", repr(self))
