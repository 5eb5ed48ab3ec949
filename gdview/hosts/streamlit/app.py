"""The course as a Streamlit app: the menu, and one request from start to finish."""

import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from gdview.hosts.streamlit import component, housekeeping
from gdview.hosts.streamlit.render import Streamlit
from gdview.settings.turns import Queues
from gdview.ui.request import PAGES, show
from gdview.visit.tab import Tab
from gdview.visit.visit import Visit

ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
STYLE = f"<style>{Path(__file__).with_name('page.css').read_text(encoding='utf-8')}</style>"
QUEUES = Queues()


def request(pages: Mapping[str, Callable[[Visit[Any]], None]]) -> None:
    st.set_page_config("Gradient Descent Lab", ICON, layout="wide", initial_sidebar_state=220)
    st.html(STYLE)
    tab: Tab = st.session_state.setdefault("visitor", Tab())
    with st.container(key="messages"):
        tab.receive(component.listen(list(pages)))
        sign = st.empty()
    housekeeping.note_visitor(tab)

    def run(name: str) -> None:
        with QUEUES.turn(_reporter(sign)):
            is_whole = show(name, pages[name], tab, Streamlit(), st.query_params.to_dict())
        for following in course[list(pages).index(name) + 1 :][:is_whole]:
            st.page_link(following, label=f"**Next: {following.title} →**")

    course = [st.Page(partial(run, name), title=PAGES[name].title, url_path=name) for name in pages]
    st.navigation(course, position="top").run()


def _reporter(sign: Any) -> Callable[[int], None]:
    began, shown = time.monotonic(), 0

    def report(ahead: int) -> None:
        nonlocal shown
        st.session_state.get(
            "visitor"
        )  # Streamlit raises here if the visitor has left, or asked for something else
        if ahead != shown and time.monotonic() - began > 0.3:
            shown, others = ahead, "1 slow request is" if ahead == 1 else f"{ahead} slow requests are"
            sign.html(
                f'<p class="gd-banner" role="status">Waiting: {others} ahead of yours.</p>'
                if ahead
                else "<p></p>"
            )

    return report
