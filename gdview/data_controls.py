"""The sidebar's choice of data."""

from typing import Any

import streamlit as st

from gdcore.datasets import DIABETES_FEATURES
from gdview import controls, page, upload
from gdview.fitting import DATA_SETS, OwnData
from gdview.visit import Visit


def choose(visit: Visit[Any]) -> None:
    settings = visit.settings
    controls.choice(visit, "data", DATA_SETS | ({"own": "Your own"} if settings.own else {}))
    if settings.data == "diabetes":
        controls.choice(visit, "feature", DIABETES_FEATURES)
    if settings.data == "synthetic":
        left, right = st.columns(2, gap="xsmall")
        with left:
            controls.number(visit, "size", 50)
            controls.number(visit, "outliers", 5)
        with right:
            controls.number(visit, "noise", 1.0)
            controls.seed(visit)
    if settings.data == "own":
        _columns(visit, settings.own)
    upload.offer(visit)


def _columns(visit: Visit[Any], own: OwnData) -> None:
    def use(x: str, y: str) -> None:
        visit.edit(lambda _: {"own": OwnData(own.table, x, y)})

    upload.columns("sidebar", own.table, own.x, own.y, use)
    page.text(upload.tally(own.selection), "small")
