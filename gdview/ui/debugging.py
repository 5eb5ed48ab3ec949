"""The frames of the debugging page: a line of code above the player, or a form beside a picture of the data."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from gdview.lessons.debug import DebugSettings
from gdview.ui import controls, data
from gdview.ui.elements import Text, add, group, text
from gdview.ui.frame import picture
from gdview.visit.visit import Replayed, Visit

SAMPLE = "Iteration 0: w = 0, b = 0, cost = 85000\nIteration 100: w = 1.2, b = 0.4, cost = 8.1"


@contextmanager
def frame(here: Visit[DebugSettings], sentence: str, modes: Mapping[str, str]) -> Iterator[None]:
    """What is said inside goes between the opening sentence and the player. `modes` is keyed by button label."""
    with group("box", "lead"):
        _opening(here, sentence, modes)
        with group("row", "slip"):
            yield
        _complaints(here)
    picture(here, here, presentable=False)


def code(faulty: str, corrected: str, label: str = "Faulty") -> None:
    with group("box", "lines"):
        add(Text(faulty, "faulty", f"✗ {label}"))
        add(Text(corrected, "corrected", "✓ Corrected"))


def rate(here: Visit[DebugSettings]) -> None:
    given = here.settings.typed_rates[0] or ""
    controls.typed(here, "rates.0", label="Your learning rate", value=given, placeholder="if you know it")


def ask(here: Visit[DebugSettings]) -> None:
    with group("box", "lead"):
        sentence = "Give the data that your program fitted a line to, and paste the w and b that it printed."
        _opening(here, sentence, {"Common mistakes": "slips"})
        _complaints(here)
    with group("box", "sheet"):
        with group("box", "question"):
            data.line_data(here)
            rate(here)
            controls.field(
                "area",
                here,
                "printed",
                edit=lambda printed: Replayed(printed=printed or "nothing", mode="mine"),
                placeholder=SAMPLE,
                submit="Check my loop",
            )
            text("Columns of numbers work too. The text is only read, and never run.", "caption")
        picture(here, here, presentable=False)


def _opening(here: Visit[DebugSettings], sentence: str, modes: Mapping[str, str]) -> None:
    with group("row", "opening"):
        add(Text(sentence, "lead", "Debugging"))
        for label, mode in modes.items():
            if mode == "paste":  # a replay would scroll past the form, to the player
                controls.button(here, label, {"mode": mode}, "primary")
            else:
                controls.button(here, label, Replayed(mode=mode))


def _complaints(here: Visit[DebugSettings]) -> None:
    for complaint in here.complaints:
        text(complaint, "complaint")
