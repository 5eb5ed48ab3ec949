"""Navigation. Run with `gdlab` or `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from gdview import page, server, visit
from gdview.lessons.catalogue import LESSONS
from gdview.turns import Turns

PAGES = Path(__file__).with_name("pages")
TITLES = {name: entry.title for name, entry in LESSONS.items()} | {"exercises": "Exercises"}


@Turns(seconds=0.05).take()
def main() -> None:
    st.set_page_config("Gradient Descent Lab", page.ICON, layout="wide", initial_sidebar_state=220)
    page.style()
    pages = {
        name: st.Page(PAGES / f"{name}.py", title=title, url_path=name) for name, title in TITLES.items()
    }
    course = list(pages.values())
    current = st.navigation(course, position="top")
    if (name := visit.destination()) and pages[name] is not current:
        st.switch_page(pages[name])
    current.run()
    for following in course[course.index(current) + 1 :][:1]:
        st.page_link(following, label=f"**Next: {following.title} →**")


app = st.App(main, routes=server.routes(TITLES), lifespan=server.warm_up)
