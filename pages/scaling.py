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
        ui.number(here, "steps", step=50)
        with ui.more():
            ui.toggle(here, "equal")
            ui.loss(here)
            ui.suggestions(here)
        if not here.settings.scalings.equal:
            ui.text(
                "Each axis is now stretched to fit, which hides how narrow a valley is, and bends its angles.",
                "caption",
            )

    ui.heading("What happened")
    ui.verdicts(here)
    ui.heading("Three shapes, one best line")
    ui.table(["", "Raw", "Centred", "Standardised"], scaling.facts(here.settings.scalings, here.lesson.runs))
    ui.heading("Why it matters")
    ui.markdown(
        "A valley curves sharply across, and gently along. The sharp direction sets the stability limit, so the rate "
        "must be small. In the gentle direction that small rate barely moves the ball. The **condition number** says "
        "how unequal the two curvatures are, and the steps needed grow in proportion to it. Those in the table come "
        "from a formula, and not from running that long.\n\n"
        "**Centring** subtracts the mean of x, so that tilting the line no longer lifts it: the valley lines up "
        "with the axes. **Standardising** also divides by the standard deviation, which makes both curvatures "
        "equal. Each step goes at right angles to the contour under it, and only on a round bowl is that always the way "
        "to the minimum. None of this changes the best line, only the units that it is written in."
    )
