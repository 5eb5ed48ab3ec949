"""An exercise on screen: the question, then the result with its run, and the list of them all."""

import re
from functools import partial
from typing import Any, TypeAlias

from gdcore import InputError
from gdview.exercises import lessons, mark
from gdview.exercises.questions import Choice, Numeric, Result
from gdview.exercises.settings import TITLES, ExerciseSettings
from gdview.lessons.catalogue import LESSONS, name_of
from gdview.settings.records import Settings
from gdview.ui import controls, frame
from gdview.ui.elements import Field, Link, Progress, Text, add, group, text
from gdview.visit.tab import Opening
from gdview.visit.visit import Visit

Here: TypeAlias = Visit[ExerciseSettings]


def result(here: Here, exercise: str = "") -> Result | None:
    """The browser keeps only the answers, and they are marked again."""
    exercise, seed = exercise or here.settings.exercise, here.settings.seed
    answer = here.tab.kept.answers.get(f"{exercise} {seed}")
    return None if answer is None else mark(exercise, seed, answer)


def ask(here: Here) -> None:
    question, send, key = (
        here.settings.question,
        here.sender(),
        f"{here.settings.exercise} {here.settings.seed}",
    )
    with group("box", "lead"):
        with group("row", "opening"):
            _title(here, "· Predict first, then watch the run.")
            _onward(here, "Skip", "usual")
        for complaint in here.complaints:
            text(complaint, "complaint")
    with group("box", "sheet"):
        with group("box", "question"):
            say(question.text)
            answer = partial(Field, key=key, value=None, submit="Commit and run")
            answer = partial(answer, on_change=lambda given: send(partial(_commit, key, given or "")))
            if isinstance(question, Choice):
                add(
                    answer(
                        "radio", label="Your prediction", options={claim: claim for claim in question.options}
                    )
                )
            elif isinstance(question, Numeric):
                add(answer("text", label=question.label, placeholder="such as 0.05, −2 or 1/4"))
            if notice := here.tab.notices.get(key):
                text(notice, "complaint")
            text(f"{getattr(question, 'rule', '')} A committed answer cannot be changed.", "caption")
        frame.picture(here, here)


def reveal(here: Here, marked: Result) -> Visit[Any]:
    """The run is open to the player's edits, as a page of its own that shares its data with no other."""
    tab, original, page = (
        here.tab,
        marked.settings.link(),
        f"run {here.settings.exercise} {here.settings.seed}",
    )
    if page not in tab.kept.links:
        tab.kept.links = {name: link for name, link in tab.kept.links.items() if not name.startswith("run ")}
        tab.kept.links[page] = original
    shown: Visit[Any] = Visit(tab, page, LESSONS[name_of(marked.settings)]._replace(data_kind=""))
    changed = _recipe(shown.settings) != _recipe(marked.settings)
    with group("box", "lead"):
        with group("row", "opening"):
            _title(here)
            if changed:
                controls.button(shown, "Undo my changes", Opening(original, is_preset=True))
            # A new tab is a new visit, so the student's own choice of data stays as it is in this one.
            add(Link("Open in its lesson", lessons.address(shown.settings)))
            _onward(here, "Next", "primary")
        with group("box", "right" if marked.right else "wrong"):
            say(f"{'✓ Right' if marked.right else '✗ Not quite'}. {marked.remark}", "result")
            undo = "You have changed the run. Undo that to read why the answer is as it is."
            say(undo if changed else here.settings.question.why, "prose")
        for complaint in here.complaints or shown.complaints:
            text(complaint, "complaint")
    with group("box", "sheet"):
        text("")  # in the question's place, so that the player stays in its own
        frame.picture(here, shown)
    return shown


def progress(here: Here) -> None:
    results = {key: marked for key in TITLES if (marked := result(here, key))}
    right = sum(marked.right for marked in results.values())
    add(Progress(len(results) / len(TITLES), f"{len(results)} of {len(TITLES)} answered, {right} right"))
    with group("box", "contents"):
        for number, (key, title) in enumerate(TITLES.items(), 1):
            label = rf"**{number}\. {title}**" if key == here.settings.exercise else rf"{number}\. {title}"
            mark = "" if key not in results else " ✓" if results[key].right else " ✗"
            controls.button(here, label + mark, {"exercise": key}, "link", f"open-{key}")


def say(words: str, style: str = "plain") -> None:
    """With true minus signs, which match the formulas and are never parted from their numbers."""
    text(re.sub(r"-(?=\d)", "−", words), style)


def _commit(key: str, answer: str, here: Here) -> None:
    """The first answer that can be marked stands."""
    exercise, seed = key.split()
    try:
        mark(exercise, int(seed), answer)
        here.tab.kept.answers.setdefault(key, answer)
    except InputError as error:
        here.tab.notices[key] = str(error)


def _title(here: Here, sentence: str = "") -> None:
    exercise = here.settings.exercise
    add(
        Text(
            f"{list(TITLES).index(exercise) + 1} of {len(TITLES)}: {TITLES[exercise]} {sentence}",
            "lead",
            "Exercises",
        )
    )


def _onward(here: Here, label: str, style: str) -> None:
    """To the next exercise that has no answer yet, going round to the first."""
    keys = list(TITLES)
    after = keys.index(here.settings.exercise) + 1
    if following := next((key for key in keys[after:] + keys[: after - 1] if not result(here, key)), None):
        controls.button(here, label, {"exercise": following}, style)


def _recipe(settings: Settings) -> dict[str, str]:
    """What decides the run, without how it is viewed."""
    viewing = {"suggested", "at", *settings.switches.link_fields()}
    return {key: value for key, value in settings.link().items() if key not in viewing}
