"""The ways to take a lesson away, or bring one back, that need Python. The player has the others."""

from functools import partial
from typing import Any

import streamlit as st

from gdcore import InputError
from gdview import export, saved
from gdview.visit import Visit, go


def offer(visit: Visit[Any]) -> None:
    with st.container(key="sharing", horizontal=True, gap="xsmall"):
        for label, name, write, tip in (
            (
                "Offline page",
                "lesson.html",
                export.offline_page,
                "One file that plays with no server or network",
            ),
            ("Save lesson", "lesson.json", saved.write, "These settings and your data, to open here again"),
        ):
            st.download_button(label, partial(write, visit.settings), name, help=tip, on_click="ignore")
        with st.popover("Open a saved lesson"):
            st.file_uploader("Saved lesson", key="saved", on_change=_open, args=(visit,))


def _open(visit: Visit[Any]) -> None:
    try:
        if file := st.session_state["saved"]:
            go(*saved.read(file.getvalue()))
    except InputError as error:
        visit.complaints = [str(error)]
