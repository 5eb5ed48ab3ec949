"""Widgets that show a visit's settings and send edits back to it. They hold no state of their own."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from gdcore.datasets import DIABETES_FEATURES
from gdcore.numerals import exact
from gdview.fitting import DATA_SETS
from gdview.visit import Visit


def choice(visit: Visit[Any], key: str, options: Mapping[Any, str]) -> None:
    st.selectbox(options=list(options), format_func=options.__getitem__, **_bound(visit, key))


def segments(visit: Visit[Any], key: str, options: Mapping[Any, str], **bound: Any) -> None:
    st.segmented_control(
        options=list(options),
        format_func=options.__getitem__,
        required=True,
        width="stretch",
        **_bound(visit, key, **bound),
    )


def toggle(visit: Visit[Any], key: str) -> None:
    st.toggle(**_bound(visit, key))


def number(visit: Visit[Any], key: str, step: float = 1) -> None:
    """Bounds are left to the settings, which name a bad value in the same words wherever it came from."""
    st.number_input(step=step, format="%d" if isinstance(step, int) else "%g", **_bound(visit, key))


def point(visit: Visit[Any], key: str, labels: Sequence[str], values: Sequence[float]) -> None:
    for index, (column, label) in enumerate(zip(st.columns(len(labels), gap="xsmall"), labels, strict=True)):

        def change(text: str, index: int = index) -> dict[str, object]:
            return {key: [text if i == index else value for i, value in enumerate(values)]}

        column.text_input(**_bound(visit, f"{key}.{index}", label, exact(values[index]), change))


def button(visit: Visit[Any], label: str, changes: Mapping[str, object], **options: Any) -> None:
    st.button(label, on_click=visit.edit, args=(changes,), **options)


def data(visit: Visit[Any]) -> None:
    choice(visit, "data", DATA_SETS)
    if visit.settings.data == "diabetes":
        choice(visit, "feature", DIABETES_FEATURES)
    if visit.settings.data == "synthetic":
        left, right = st.columns(2, gap="xsmall")
        with left:
            number(visit, "size", 50)
            number(visit, "outliers", 5)
        with right:
            number(visit, "noise", 1.0)
            number(visit, "seed")


def loss(visit: Visit[Any]) -> None:
    segments(visit, "half", {False: "1/n", True: "1/2n"})


def start(visit: Visit[Any]) -> None:
    settings = visit.settings
    point(visit, "start", ["Start w", "Start b"], settings.start_point().tolist())
    guessing = settings.start == "random"
    if guessing and settings.data != "synthetic":
        number(visit, "seed")
    if not guessing:
        button(visit, "Random start", {"start": "random"}, width="stretch")


def suggestions(visit: Visit[Any]) -> None:
    untouched = len(visit.settings.suggested) == len(visit.settings.rates)
    label = "Suggest rates" if len(visit.settings.rates) > 1 else "Suggest a rate"
    button(visit, label, {"rates": ()}, width="stretch", disabled=untouched)


def _bound(
    visit: Visit[Any],
    key: str,
    label: str | None = None,
    value: object = None,
    change: Callable[[Any], Mapping[str, object]] | None = None,
) -> dict[str, Any]:
    """The arguments that tie a widget to a setting."""
    name = f"{visit.kind.__name__}.{key}"
    value = getattr(visit.settings, key) if value is None else value
    if st.session_state.get(name) != value:
        st.session_state[name] = value

    def send() -> None:
        entered = st.session_state[name]
        visit.edit(change(entered) if change else {key: entered})

    return {"label": label or visit.kind.model_fields[key].title, "key": name, "on_change": send}
