"""The sidebar's choice of data."""

from typing import Any

from gdcore.data.datasets import DIABETES_FEATURES
from gdcore.tables.wording import listed, quoted
from gdview.lessons.line_fit import DATA_SETS
from gdview.ui import controls, dialog
from gdview.ui.elements import group, text
from gdview.visit.drafts import Draft
from gdview.visit.visit import Visit


def line_data(visit: Visit[Any], *, seed: bool = True) -> None:
    source(visit, DATA_SETS)
    data = visit.settings.flat()["data"]
    if data == "diabetes":
        controls.choice(visit, "feature", DIABETES_FEATURES)
    if data == "synthetic":
        with group("columns"):
            controls.number(visit, "size", step=50)
            controls.number(visit, "noise", step=1.0)
        with group("columns"):
            controls.number(visit, "outliers", step=5)
            if seed:
                controls.number(visit, "seed")
    own_data(visit)


def source(visit: Visit[Any], built_in: dict[str, str]) -> None:
    controls.choice(visit, "data", built_in | ({"own": "Your own"} if visit.own_name else {}))


def features(visit: Visit[Any], options: dict[str, str]) -> None:
    """One feature, and perhaps a second."""
    first, second = [*visit.settings.flat()["features"], "none"][:2]

    def both(*names: str) -> dict[str, object]:
        return {"features": [name for name in names if name != "none"]}

    others = {"none": "(none)"} | {key: name for key, name in options.items() if key != first}
    controls.choice(
        visit, "features.0", options, label="Feature", value=first, edit=lambda name: both(name, second)
    )
    controls.choice(
        visit, "features.1", others, label="Second feature", value=second, edit=lambda name: both(first, name)
    )


def own_data(visit: Visit[Any]) -> None:
    """The columns of the visitor's table, if it is in use, and the way to bring one."""
    origin = Draft.kept(visit.tab, visit.own_name) if visit.settings.is_private else None
    if origin:
        # Choosing these takes more room, so it is left to the dialog.
        if origin.classes or origin.several or origin.either:
            text(f"Predicting {quoted(origin.y)} from {listed(origin.x, most=6)}.", "small")
        else:
            options = dict(zip(origin.numeric, origin.numeric, strict=True))
            for axis, value in (("x", origin.x[0]), ("y", origin.y)):

                def edit(name: str, axis: str = axis) -> Any:
                    return lambda here: dialog.refit(
                        here, origin.changed(**{axis: [name] if axis == "x" else name})
                    )

                controls.choice(
                    visit, f"{axis} column", options, label=f"{axis} column", value=value, edit=edit
                )
        text(origin.tally, "small")
    dialog.offer(visit)
