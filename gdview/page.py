"""The frame of a lesson: its opening sentence, any complaints, the player, and the verdicts in full."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from gdcore import Formula
from gdview import advice, controls, sharing
from gdview.player import component
from gdview.scene import LETTERS
from gdview.visit import Edit, Replayed, Visit

ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
STYLE = f"<style>{Path(__file__).with_name('page.css').read_text(encoding='utf-8')}</style>"


def heading(words: str) -> None:
    st.header(words, anchor=False)


def style() -> None:
    st.html(STYLE)


def text(words: str, kind: str = "plain") -> None:
    """Show words that may be a user's own. Markdown would act on $, brackets and colons."""
    role = ' role="alert"' if kind == "complaint" else ""
    st.html(f'<p class="gd-{kind}"{role}>{escape(words)}</p>')


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Under an empty first heading, each row's first cell is that row's heading. It scrolls, so takes the focus."""

    def cell(words: str, scope: str | None) -> str:
        if scope and words:
            return f'<th scope="{scope}">{escape(words)}</th>'
        return f'<td class="gd-{"prose" if len(words) > 30 else "figure"}">{escape(words)}</td>'

    lines = [[cell(words, "col") for words in head]]
    lines += [[cell(words, None if i or head[0] else "row") for i, words in enumerate(row)] for row in rows]
    body = "".join(f"<tr>{''.join(line)}</tr>" for line in lines)
    name = escape(", ".join(filter(None, head)))
    st.html(
        f'<div class="gd-table" role="group" aria-label="{name}" tabindex="0"><table>{body}</table></div>'
    )


def formula(problem: Formula) -> None:
    """The loss, typeset, and its exact derivatives."""
    d = "d" if problem.size == 1 else r"\partial "
    slopes = zip(problem.variables, problem.gradient_latex, strict=True)
    lines = [f"L = {problem.latex}", *(rf"\frac{{{d}L}}{{{d}{name}}} = {slope}" for name, slope in slopes)]
    st.markdown("\n\n".join(f"$\\displaystyle {line}$" for line in lines))


def download(label: str, name: str, make: Callable[[], str]) -> None:
    """`make` runs only if the button is pressed."""
    st.download_button(label, make, name, "text/plain", on_click="ignore")


def show(
    visit: Visit[Any],
    title: str,
    sentence: str,
    *,
    presets: Mapping[str, str] | None = None,
    offers: Mapping[str, Edit] | None = None,
) -> None:
    """Both by their buttons' labels: `presets` are links' queries, and `offers` change the settings as they are."""
    # One container, always there: an element that appeared above the player would remount it.
    with st.container(key="lead", gap="xsmall"):
        if visit.settings.present:
            st.html('<span class="gd-presenter"></span>')  # page.css then hides all but the player
        with st.container(key="opening", horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.html(f'<div class="gd-lead"><h1>{escape(title)}</h1> {escape(sentence)}</div>')
            for label, changes in (offers or {}).items():
                controls.button(visit, label, changes, type="primary")
            if presets:
                with st.container(
                    horizontal=True, vertical_alignment="center", gap="xsmall", width="content"
                ):
                    st.html('<span class="gd-try">Try this</span>', width="content")
                    for label, query in presets.items():
                        controls.button(visit, label, query)
        for complaint in visit.complaints:
            text(complaint, "complaint")
    component.show(visit)
    if visit.settings.present:
        st.stop()
    sharing.offer(visit)


def verdicts(visit: Visit[Any]) -> None:
    """The picture has gone by now, so searching for remedies does not delay it."""
    for index, (track, run) in enumerate(zip(visit.lesson.scene.tracks, visit.lesson.runs, strict=True)):
        verdict, (help_text, edit, _) = run.verdict, advice.offer(visit.settings, run, index)
        name = track.name or LETTERS[index]
        with st.container(key=f"verdict-{index}", horizontal=True, vertical_alignment="center", gap="xsmall"):
            said = escape(f"{verdict.heading}. {verdict.reason} {verdict.explanation}")
            st.html(
                f'<p class="gd-verdict"><b>{name}, rate {track.rate}.</b> {said} <em>{escape(help_text)}</em></p>'
            )
            if edit:
                controls.button(visit, "Try it", Replayed(edit), key=f"try-{index}")
