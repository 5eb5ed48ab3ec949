"""Controls that show a visit's settings and send edits back. They hold no state of their own."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from secrets import randbelow
from typing import Any

from gdcore.numerals import exact
from gdcore.seeds import MAX_SEED
from gdview.lessons.methods import SCHEDULE_TITLES
from gdview.settings.recipes import name_of, spell
from gdview.ui.elements import Button, Field, add, group
from gdview.visit.tab import Action
from gdview.visit.visit import Visit


def field(
    kind: Any,
    visit: Visit[Any],
    key: str,
    options: Mapping[Any, str] | None = None,
    *,
    label: str = "",
    value: object = None,
    edit: Callable[[Any], Action] | None = None,
    **more: Any,
) -> None:
    """Bounds are left to the settings, which name a bad value in the same words wherever it came from."""
    send, label = visit.sender(), label or visit.settings.link_fields()[key].title
    value = visit.settings.flat()[key] if value is None else value
    if kind == "text":
        value = exact(value) if isinstance(value, float | int) else value or ""

    def on_change(entered: object) -> None:
        send(edit(entered) if edit else {key: entered})

    refused = kind == "text" and visit.tab.refusal[1] == {key}
    add(
        Field(kind, f"{visit.page}.{key}", label, value, on_change, options or {}, is_refused=refused, **more)
    )


choice, segments, several = partial(field, "choice"), partial(field, "segments"), partial(field, "several")
toggle, number, typed = partial(field, "toggle"), partial(field, "number"), partial(field, "text")


def slider(visit: Visit[Any], key: str) -> None:
    low, high = visit.settings.link_fields()[key].metadata
    field("slider", visit, key, bounds=(low.ge, high.le))


def button(
    visit: Visit[Any], label: str, action: Action | None, style: Any = "usual", key: str | None = None
) -> None:
    add(Button(label, None if action is None else partial(visit.sender(), action), style, key))


def download(
    visit: Visit[Any], label: str, name: str, make: Callable[[Any], str], style: Any = "usual"
) -> None:
    """`make` is given the settings, and only if the button is pressed. The file goes with the player's next reply."""
    button(visit, label, lambda here: here.tab.offer(name, make), style)


def point(visit: Visit[Any], key: str, labels: Sequence[str], values: Sequence[float] = ()) -> None:
    with group("columns"):
        for index, (label, value) in enumerate(
            zip(labels, values or visit.settings.flat()[key], strict=True)
        ):
            typed(visit, f"{key}.{index}", label=label, value=value)


def pair(
    visit: Visit[Any], key: str, labels: Sequence[str], options: Mapping[Any, str], values: Sequence[object]
) -> None:
    """Two different options. Choosing for one what the other has exchanges them."""
    for index, label in enumerate(labels):

        def edit(new: object, index: int = index) -> dict[str, object]:
            rest = [values[index] if old == new else old for old in values]
            return {key: [*rest[:index], new, *rest[index + 1 :]]}

        choice(visit, f"{key}.{index}", options, label=label, value=values[index], edit=edit)


def recipe(visit: Visit[Any], key: str, made: Any) -> None:
    """A field for each number of an optimizer or a schedule."""
    for name, value in vars(made).items():

        def edit(text: str, name: str = name) -> dict[str, object]:
            return {key: spell(made, **{name: text})}

        typed(visit, f"{key}.{name}", label=name.replace("_", " ").capitalize(), value=value, edit=edit)


def kind_and_recipe(visit: Visit[Any], key: str, titles: Mapping[str, str]) -> None:
    made = visit.settings.flat()[key]
    choice(visit, key, titles, value=name_of(made))
    recipe(visit, key, made)


def schedule(visit: Visit[Any]) -> None:
    kind_and_recipe(visit, "schedule", SCHEDULE_TITLES)


def loss(visit: Visit[Any]) -> None:
    segments(visit, "half", {False: "1/n", True: "1/2n"})


def line_start(visit: Visit[Any]) -> None:
    def at_random(here: Visit[Any]) -> dict[str, object]:
        return {"start": here.settings.line.fit().guess(randbelow(MAX_SEED)).tolist()}

    point(visit, "start", ["Start w", "Start b"], visit.settings.line.start_point().tolist())
    button(visit, "Random start", at_random, "wide")


def suggestions(visit: Visit[Any]) -> None:
    untouched = len(visit.settings.suggested) == len(visit.settings.rates)
    label = "Suggest rates" if len(visit.settings.rates) > 1 else "Suggest a rate"
    button(visit, label, None if untouched else {"rates": ()}, "wide")
