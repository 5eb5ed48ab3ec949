"""The course as a Streamlit app: the menu, and one request from start to finish."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from gdview.hosts.markup import HOSTS
from gdview.hosts.streamlit import component, housekeeping
from gdview.hosts.streamlit.render import Streamlit
from gdview.ui.request import COURSE, PAGES, show
from gdview.visit.tab import Tab
from gdview.visit.visit import Visit

ICON = (HOSTS / "icon.svg").read_text(encoding="utf-8")
SHEETS = [(HOSTS / name).read_text(encoding="utf-8") for name in ("words.css", "streamlit/page.css")]
#: On one line, since Streamlit looks at each line's indent on every request.
STYLE = f"<style>{' '.join(''.join(SHEETS).split())}</style>"


def request(pages: Mapping[str, Callable[[Visit[Any]], None]]) -> None:
    st.set_page_config("Gradient Descent Lab", ICON, layout="wide", initial_sidebar_state=220)
    st.html(STYLE)
    tab: Tab = st.session_state.setdefault("visitor", Tab())
    with st.container(key="messages"):
        tab.receive(component.listen(list(pages)))
        sign = st.empty()
    housekeeping.note_visitor(tab)

    def run(name: str) -> None:
        with Streamlit(course).turn(sign):
            show(name, pages[name], tab, st.query_params.to_dict())

    front, menu = next(iter(pages)), defaultdict(list)
    course = {
        name: st.Page(partial(run, name), title=PAGES[name].title, url_path=name, default=name == front)
        for name in COURSE
    }
    for name, page in course.items():
        menu[PAGES[name].section].append(page)
    st.navigation(menu, position="top").run()
