"""Homework on screen: setting a sheet, and answering one. Nothing here marks an answer, or shows a run."""

import re
from functools import partial
from typing import Any
from urllib.parse import urlencode

from gdcore import InputError
from gdview.exercises import homework
from gdview.exercises.homework import DEFAULT_SHEET, MOST_ID, MOST_WORDS, Answer, Sheet
from gdview.exercises.questions import Choice, Numeric
from gdview.exercises.settings import EXERCISES_PAGE, TITLES
from gdview.exercises.typed import read_number
from gdview.ui import controls, frame
from gdview.ui.elements import Address, Field, Progress, Text, add, group, table, text
from gdview.ui.sheet import Here, say
from gdview.visit.tab import Tab
from gdview.visit.visit import Visit

STUDENT = "student"  # among the tab's answers, which keeps the ID out of the address


def set_sheet(here: Here) -> None:
    """For the teacher."""
    picked = list(here.settings.picked or DEFAULT_SHEET)
    with group("folded", "For teachers: set homework"):
        controls.several(here, "picked", TITLES, value=picked, edit=lambda keys: {"picked": keys or None})
        text(
            "Give the class this link. Each student types their ID, which sets their numbers, and hands in one file."
        )
        query = {
            "sheet": ",".join(key for key in TITLES if key in picked),
            "edition": here.settings.seed,
            "v": 1,
        }
        add(Address("The homework's link", f"./exercises?{urlencode(query, safe=',')}"))
        text(
            "Keep the link. To mark the files: `gdlab mark --sheet 'LINK' FOLDER -o gradebook.csv`", "caption"
        )


def work(here: Here) -> None:
    """For the student: their ID, each question in turn, and then the file."""
    sheet, student = here.settings.homework, here.tab.kept.answers.get(STUDENT, "")
    count = len(sheet.exercises)
    place = min(here.settings.place or 1, count + 1)
    exercise = sheet.exercises[place - 1] if student and place <= count else ""
    with group("box", "lead"):
        with group("row", "opening"):
            title = f"{place} of {count}: {TITLES[exercise]}" if exercise else "Hand in" if student else ""
            add(Text(title, "lead", "Homework"))
            if student:
                controls.button(here, "Back", {"place": place - 1} if place > 1 else None)
                controls.button(here, "Next", {"place": place + 1} if exercise else None, "primary")
        for complaint in here.complaints:
            text(complaint, "complaint")
    with group("box", "sheet"):
        with group("box", "question"):
            shown = _ask(here, sheet, student, exercise) if exercise else here
            if not exercise:
                _hand_in(here, sheet, student) if student else _identify(here)
        with group(
            "box", "preview" if exercise else "unseen"
        ):  # the player carries the reply, so it is always there
            frame.picture(here, shown)
    if student:
        _contents(here, sheet, student, place)


def _identify(here: Here) -> None:
    def keep(typed: str, visit: Here) -> None:
        if 0 < len(typed.strip()) <= MOST_ID:
            visit.tab.kept.answers[STUDENT] = typed.strip()
        else:
            raise InputError(f"Type your ID, in at most {MOST_ID} characters.")

    send = here.sender()
    text(
        "Type your student ID as your teacher knows it. It sets your own numbers, and goes into the file that you hand in."
    )
    text("Your answers are kept only while this tab is open.", "caption")
    add(Field("text", STUDENT, "Your ID", "", lambda typed: send(partial(keep, typed)), submit="Begin"))


def _ask(here: Here, sheet: Sheet, student: str, exercise: str) -> Visit[Any]:
    """Returns the visit whose picture goes with the question."""
    here.tab.kept.links["question"] = {"exercise": exercise, "seed": str(sheet.seed(student, exercise))}
    shown: Here = Visit(here.tab, "question", EXERCISES_PAGE)
    question, answer, send = (
        shown.settings.question,
        _answers(here.tab, sheet, student)[exercise],
        here.sender(),
    )

    def field(kind: Any, part: str, label: str, **more: Any) -> None:
        key = _key(sheet, student, exercise, part)

        def on_change(typed: str | None) -> None:
            send(lambda visit: visit.tab.kept.answers.update({key: (typed or "")[:MOST_WORDS]}))

        add(
            Field(
                kind,
                key,
                label,
                getattr(answer, part) or (None if kind == "radio" else ""),
                on_change,
                **more,
            )
        )

    say(question.text)
    if isinstance(question, Choice):
        field("radio", "given", "Your answer", options={claim: claim for claim in question.options})
    elif isinstance(question, Numeric):
        field("text", "given", question.label, placeholder="such as 0.05, −2 or 1/4")
        text(question.rule, "caption")
        try:
            read_number(answer.given or "0")
        except InputError as error:
            text(str(error), "complaint")
    field("area", "reason", f"Your reason, in a sentence (optional; up to {MOST_WORDS:,} characters)")
    return shown


def _hand_in(here: Here, sheet: Sheet, student: str) -> None:
    tab = here.tab
    answers = _answers(tab, sheet, student)
    text(
        f"These are the answers of {student}. They are kept only in this tab, so download them before you close it."
    )
    rows = [
        [f"{i}. {TITLES[key]}", answers[key].given or "not answered"]
        for i, key in enumerate(sheet.exercises, 1)
    ]
    table(["", "Your answer"], rows)
    name = f"homework-{re.sub(r'[^A-Za-z0-9]+', '-', student).strip('-') or 'answers'}.json"

    def write(_: object) -> str:
        return homework.write(sheet, student, _answers(tab, sheet, student))

    controls.download(here, "Download the hand-in file", name, write, "primary")
    text("Then give that file to your teacher, in whatever way they asked.", "caption")


def _contents(here: Here, sheet: Sheet, student: str, place: int) -> None:
    given = [bool(answer.given) for answer in _answers(here.tab, sheet, student).values()]
    labels = [rf"{i + 1}\. {TITLES[key]}{' · answered' * given[i]}" for i, key in enumerate(sheet.exercises)]
    with group("sidebar"):
        add(Progress(sum(given) / len(given), f"{sum(given)} of {len(given)} answered"))
        with group("box", "contents"):
            for number, label in enumerate([*labels, "Hand in"], 1):
                controls.button(
                    here,
                    f"**{label}**" if number == place else label,
                    {"place": number},
                    "link",
                    f"place-{number}",
                )
        text(f"ID: {student}", "small")
        controls.button(here, "Change ID", lambda visit: visit.tab.kept.answers.update({STUDENT: ""}), "wide")


def _answers(tab: Tab, sheet: Sheet, student: str) -> dict[str, Answer]:
    def part(exercise: str, name: str) -> str:
        return tab.kept.answers.get(_key(sheet, student, exercise, name), "")

    return {key: Answer(given=part(key, "given"), reason=part(key, "reason")) for key in sheet.exercises}


def _key(sheet: Sheet, student: str, exercise: str, part: str) -> str:
    return f"homework {sheet.edition} {exercise} {part} {homework.identity(student)}"
