"""An exercise on screen: the question, then the result with its run, and the list of them all."""

import re
from html import escape
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import urlencode

import streamlit as st

from gdview import controls, page, visit
from gdview.exercises import lessons
from gdview.exercises.questions import Choice, Numeric, Result
from gdview.exercises.sitting import TITLES, ExerciseSettings, Sitting, unanswered
from gdview.player import component
from gdview.settings import Settings
from gdview.visit import Visit

Here: TypeAlias = Visit[ExerciseSettings]

STYLE = f"<style>{Path(__file__).with_name('sheet.css').read_text(encoding='utf-8')}</style>"


def begin() -> tuple[Here, Sitting]:
    here = visit.begin(ExerciseSettings, unanswered)
    # Without its seed a reload would bring other numbers. But writing it after Back would undo the Back.
    if st.query_params.get("seed") != str(here.settings.seed) and not visit.retracing():
        st.query_params.from_dict(here.settings.link())
    st.html(STYLE)
    return here, st.session_state.setdefault("sitting", Sitting())


def ask(here: Here, sitting: Sitting) -> None:
    settings, question = here.settings, here.settings.question
    key = f"answer-{settings.exercise}-{settings.seed}"
    with st.container(key="lead", gap="xsmall"):
        with _row():
            _title(settings, "· Predict first, then watch the run.")
            _onward(here, sitting, "Skip")
        for complaint in here.complaints:
            page.text(complaint, "complaint")
    body = _body()
    with body, st.form(f"form-{key}", border=False):
        say(question.text)
        if isinstance(question, Choice):
            st.radio("Your prediction", list(question.options), index=None, key=key)
        elif isinstance(question, Numeric):
            st.text_input(question.label, key=key, placeholder="such as 0.05, −2 or 1/4", autocomplete="off")
            st.caption(question.rule)
        if complaint := sitting.take_complaint():
            page.text(complaint, "complaint")
        st.form_submit_button(
            "Commit and run",
            type="primary",
            on_click=lambda: sitting.commit(settings, st.session_state.get(key) or ""),
        )
        st.caption("A committed answer cannot be changed.")
    with body:
        component.show(here, own_page=False)


def reveal(here: Here, sitting: Sitting, result: Result) -> Visit[Any]:
    shown = sitting.watch(result)
    changed = _recipe(shown.settings) != _recipe(result.settings)
    with st.container(key="lead", gap="xsmall"):
        with _row():
            _title(here.settings)
            if changed:
                controls.button(shown, "Undo my changes", urlencode(result.settings.link()))
            # A new tab is a new visit, so the student's own choice of data stays as it is in this one.
            st.link_button("Open in its lesson", lessons.address(shown.settings))
            _onward(here, sitting, "Next", type="primary")
        with st.container(key="right" if result.right else "wrong", gap="xxsmall"):
            say(f"{'✓ Right' if result.right else '✗ Not quite'}. {result.remark}", "result")
            say(
                "You have changed the run. Undo that to read why the answer is as it is."
                if changed
                else here.settings.question.why
            )
        for complaint in here.complaints + shown.complaints:
            page.text(complaint, "complaint")
    with _body():
        st.empty()  # in place of the form
        component.show(shown, own_page=False)
    return shown


def progress(here: Here, sitting: Sitting) -> None:
    results = sitting.results(here.settings.seed)
    right = sum(result.right for result in results.values())
    st.progress(len(results) / len(TITLES), f"{len(results)} of {len(TITLES)} answered, {right} right")
    with st.container(key="contents", gap=None):
        for number, (key, title) in enumerate(TITLES.items(), 1):
            label = (
                f":primary[**{number}. {title}**]"
                if key == here.settings.exercise
                else rf"{number}\. {title}"
            )
            if key in results:
                label += " :green[✓]" if results[key].right else " :red[✗]"
            controls.button(here, label, {"exercise": key}, key=f"open-{key}", type="tertiary")


def say(words: str, kind: str = "plain") -> None:
    """With true minus signs, which match the formulas and are never parted from their numbers."""
    page.text(re.sub(r"-(?=\d)", "−", words), kind)


def _body() -> Any:
    """The player must be in the same place before and after an answer. A stale one elsewhere could outlive it."""
    return st.container(key="sheet")


def _row() -> Any:
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall")


def _title(settings: ExerciseSettings, sentence: str = "") -> None:
    place = f"{list(TITLES).index(settings.exercise) + 1} of {len(TITLES)}: {TITLES[settings.exercise]}"
    st.html(f'<div class="gd-lead"><h1>Exercises</h1> <b>{escape(place)}</b> {sentence}</div>')


def _onward(here: Here, sitting: Sitting, label: str, **options: Any) -> None:
    if following := sitting.following(here.settings):
        controls.button(here, label, {"exercise": following}, **options)


def _recipe(settings: Settings) -> dict[str, str]:
    """What decides the run, without how it is viewed."""
    return settings.without("suggested", "at", *settings.switches).link()
