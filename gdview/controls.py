"""Widgets that show a visit's settings and send edits back to it. They hold no state of their own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import streamlit as st

from gdcore.numerals import exact
from gdcore.schedules import SCHEDULES
from gdview.methods import SCHEDULE_TITLES
from gdview.recipes import name_of, spell
from gdview.visit import Edit, Visit


def choice(visit: Visit[Any], key: str, options: Mapping[Any, str], **bound: Any) -> None:
    tie = _bound(visit, key, **bound)
    index = list(options).index(tie.pop("value"))
    st.selectbox(options=list(options), index=index, format_func=options.__getitem__, **tie)


def segments(visit: Visit[Any], key: str, options: Mapping[Any, str]) -> None:
    tie = _bound(visit, key)
    tie |= {"default": tie.pop("value"), "options": list(options), "format_func": options.__getitem__}
    st.segmented_control(required=True, width="stretch", **tie)


def toggle(visit: Visit[Any], key: str) -> None:
    st.toggle(**_bound(visit, key))


def number(visit: Visit[Any], key: str, step: float = 1) -> None:
    """Bounds are left to the settings, which name a bad value in the same words wherever it came from."""
    st.number_input(step=step, format="%d" if isinstance(step, int) else "%g", **_bound(visit, key))


def text(visit: Visit[Any], key: str, **options: Any) -> None:
    value = getattr(visit.settings, key)
    st.text_input(
        **_bound(visit, key, value=exact(value) if isinstance(value, float) else value or ""), **options
    )


def point(visit: Visit[Any], key: str, labels: Sequence[str], values: Sequence[float] = ()) -> None:
    values = values or getattr(visit.settings, key)
    for index, (column, label) in enumerate(zip(st.columns(len(labels), gap="xsmall"), labels, strict=True)):
        column.text_input(**_bound(visit, f"{key}.{index}", label, exact(values[index])))


def recipe(
    visit: Visit[Any], key: str, made: Any, registry: Mapping[str, type], index: int | None = None
) -> None:
    """A field for each number of an optimizer or a schedule."""
    path = key if index is None else f"{key}.{index}"
    for name, value in asdict(made).items():

        def change(text: str, name: str = name) -> dict[str, object]:
            return {path: spell(made, registry, **{name: text})}

        st.text_input(
            **_bound(visit, f"{path}.{name}", name.replace("_", " ").capitalize(), exact(value), change)
        )


def kind_and_recipe(
    visit: Visit[Any], key: str, registry: Mapping[str, type], titles: Mapping[str, str]
) -> None:
    made = getattr(visit.settings, key)
    choice(visit, key, titles, value=name_of(made, registry))
    recipe(visit, key, made, registry)


def schedule(visit: Visit[Any]) -> None:
    kind_and_recipe(visit, "schedule", SCHEDULES, SCHEDULE_TITLES)


def several(visit: Visit[Any], key: str, options: Mapping[str, str], **bound: Any) -> None:
    tie = _bound(visit, key, **bound)
    tie |= {"default": tie.pop("value"), "options": list(options), "format_func": options.__getitem__}
    st.pills(selection_mode="multi", **tie)


def button(visit: Visit[Any], label: str, changes: Edit, **options: Any) -> None:
    st.button(label, on_click=visit.edit, args=(changes,), **options)


def seed(visit: Visit[Any]) -> None:
    """One seed serves the data, the start and the shuffling. Its field goes wherever it is first asked for."""
    if not visit.seed_shown:
        visit.seed_shown = True
        number(visit, "seed")


def loss(visit: Visit[Any]) -> None:
    segments(visit, "half", {False: "1/n", True: "1/2n"})


def fit(visit: Visit[Any], *, steps: bool = True) -> None:
    toggle(visit, "standardise")
    loss(visit)
    if steps:
        number(visit, "steps", 50)
    start(visit)


def start(visit: Visit[Any]) -> None:
    settings = visit.settings
    point(visit, "start", ["Start w", "Start b"], settings.start_point().tolist())
    guessing = settings.start == "random"
    if guessing:
        seed(visit)
    else:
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
    """The arguments that tie a widget to a setting.

    `value` is its default too, which a widget that is not yet on screen falls back to.
    """
    name = f"{visit.kind.__name__}.{key}"
    value = getattr(visit.settings, key) if value is None else value
    # Refused text stays in its field, to be mended rather than typed again.
    mending = isinstance(value, str) and visit.refused == {key} and name in st.session_state
    if st.session_state.get(name, value) != value and not mending:  # only then, or it would undo quick edits
        st.session_state[name] = value

    def send() -> None:
        entered = st.session_state[name]
        visit.edit(change(entered) if change else {key: entered})

    return {
        "label": label or visit.kind.model_fields[key].title,
        "key": name,
        "value": value,
        "on_change": send,
    }
