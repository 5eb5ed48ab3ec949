from gdview import ui
from gdview.lessons import scaling


def show(here: ui.Visit[scaling.ScalingSettings]) -> None:
    ui.lesson(
        here,
        "Scaling",
        "One data set in three units. Watch the valley become a bowl.",
        presets=scaling.PRESETS,
    )

    with ui.group("sidebar"):
        ui.line_data(here)
        ui.segments(here, "shared", {False: "Each its own", True: "All one"})
        ui.toggle(here, "equal")
        if not here.settings.scalings.equal:
            ui.text(
                "Each axis is now stretched to fit, which hides how narrow a valley is, and bends its angles.",
                "caption",
            )
        ui.loss(here)
        ui.number(here, "steps", step=50)
        ui.suggestions(here)

    ui.heading("What happened")
    ui.verdicts(here)
    ui.heading("Three shapes, one best line")
    ui.table(["", "Raw", "Centred", "Standardised"], scaling.facts(here.settings.scalings, here.lesson.runs))
    ui.heading("Why it matters")
    ui.markdown(
        "The **condition number** is the loss's steepest curvature over its flattest. The steepest sets the "
        "stability limit, and the flattest sets how slowly a stable rate creeps, so the steps needed grow in "
        "proportion to it. Those above come from the closed form, not from running that long.\n\n"
        "**Centring** subtracts the mean of x, so that tilting the line no longer lifts it: the valley lines up "
        "with the axes. **Standardising** also divides by the standard deviation, which makes both curvatures "
        "equal. Each step goes at right angles to the contour under it, and only on a round bowl is that always the way "
        "to the minimum. None of this changes the best line, only the units that it is written in."
    )
