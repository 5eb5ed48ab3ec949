"""The sidebar's choice of data."""

from typing import Any

import streamlit as st

from gdcore.data.datasets import DIABETES_FEATURES
from gdview import controls, page, upload
from gdview.fitting import DATA_SETS
from gdview.own import Choice, OwnData
from gdview.visit import Visit


def choose(visit: Visit[Any]) -> None:
    settings = visit.settings
    source(visit, DATA_SETS)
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
    own(visit)


def source(visit: Visit[Any], built_in: dict[str, str]) -> None:
    controls.choice(visit, "data", built_in | ({"own": "Your own"} if visit.settings.own else {}))


def features(visit: Visit[Any], options: dict[str, str]) -> None:
    """One feature, and perhaps a second."""
    first, second = [*visit.settings.features, "none"][:2]

    def both(*names: str) -> dict[str, object]:
        return {"features": [name for name in names if name != "none"]}

    others = {"none": "(none)"} | {key: name for key, name in options.items() if key != first}
    controls.choice(
        visit, "features.0", options, label="Feature", value=first, change=lambda name: both(name, second)
    )
    controls.choice(
        visit,
        "features.1",
        others,
        label="Second feature",
        value=second,
        change=lambda name: both(first, name),
    )


def own(visit: Visit[Any]) -> None:
    """The columns of the visitor's table, if it is in use, and the way to bring one."""
    in_use: OwnData | None = visit.settings.in_use
    if in_use and in_use.origin:
        table, choice, selection = in_use.origin

        def use(chosen: Choice) -> None:
            visit.edit(lambda _: {"own": OwnData.chosen(table, chosen, classes=False)})

        # A new label column may need a class singled out first, so that choice is left to the dialog.
        if not visit.kind.classes:
            upload.columns("sidebar", table, choice, False, use)
        page.text(upload.tally(selection), "small")
    upload.offer(visit)
