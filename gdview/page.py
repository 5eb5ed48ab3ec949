"""The frame of a lesson: its opening sentence, any complaints, the player, and the verdicts in full."""

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from gdcore.numerals import exact
from gdview import controls
from gdview.player import component
from gdview.scene import LETTERS
from gdview.visit import Visit

ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
STYLE = f"<style>{Path(__file__).with_name('page.css').read_text(encoding='utf-8')}</style>"


def style() -> None:
    st.html(STYLE)


def text(words: str, kind: str = "plain") -> None:
    """Show words that may be a user's own. Markdown would act on $, brackets and colons."""
    role = ' role="alert"' if kind == "complaint" else ""
    st.html(f'<p class="gd-{kind}"{role}>{escape(words)}</p>')


def show(
    visit: Visit[Any], title: str, sentence: str, offers: Mapping[str, Mapping[str, object]] | None = None
) -> None:
    """`offers` are one-click changes of settings, by their buttons' labels."""
    # One container, always there: an element that appeared above the player would remount it.
    with st.container(key="lead", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.html(f'<div class="gd-lead"><h1>{escape(title)}</h1> {escape(sentence)}</div>')
            for label, changes in (offers or {}).items():
                controls.button(visit, label, changes)
        for complaint in visit.complaints:
            text(complaint, "complaint")
    component.show(visit.lesson.scene, visit.settings, visit.edit)


def verdicts(visit: Visit[Any]) -> None:
    items = "".join(
        f"<li><b>{letter}, rate {exact(run.rate)}.</b> {escape(run.verdict.message)}</li>"
        for letter, run in zip(LETTERS, visit.lesson.runs, strict=False)
    )
    st.html(f'<ul class="gd-verdicts">{items}</ul>')
