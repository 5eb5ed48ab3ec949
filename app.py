"""Navigation. Run with `gdlab` or `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from gdview import page, server

PAGES = Path(__file__).with_name("pages")
TITLES = {
    "rates": "Learning rates",
    "hill": "One step at a time",
    "line": "Fitting a line",
    "scaling": "Scaling",
    "batches": "Batches",
    "optimizers": "Optimizers",
}


def main() -> None:
    st.set_page_config("Gradient Descent Lab", page.ICON, layout="wide", initial_sidebar_state=220)
    page.style()
    pages = [st.Page(PAGES / f"{name}.py", title=title, url_path=name) for name, title in TITLES.items()]
    st.navigation(pages, position="top").run()


app = st.App(main, routes=server.routes(TITLES), lifespan=server.warm_up)
