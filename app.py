"""The web app. Run it with `gdlab`, or with `streamlit run app.py`, which looks for `App` in this file."""

from importlib import import_module

from streamlit import App

from gdview.hosts.streamlit import server
from gdview.hosts.streamlit.app import request
from gdview.ui.request import PAGES

pages = {name: import_module(f"pages.{name}").show for name in PAGES}


def main() -> None:
    request(pages)


app = App(main, routes=server.routes(pages), lifespan=server.lifespan)
