from gdview import ui
from gdview.lessons.rates import RateSettings, out_of_reach


def show(here: ui.Visit[RateSettings]) -> None:
    if warning := out_of_reach(here.settings):
        ui.lesson(here, "Learning rates", warning, offers={"Standardise": {"standardise": True}})
    else:
        ui.lesson(
            here, "Learning rates", "Same data, same start, three rates. Which ball reaches the bottom?"
        )

    with ui.group("sidebar"):
        ui.line_data(here)
        ui.toggle(here, "standardise")
        ui.loss(here)
        ui.number(here, "steps", step=50)
        ui.line_start(here)
        ui.suggestions(here)

    ui.heading("What happened")
    ui.verdicts(here)
    ui.heading("Why there is a limit")
    ui.markdown(
        "Each step moves the slope and the intercept against the gradient, by the rate times its size. "
        "Along a direction in which the bowl has curvature *c*, that multiplies the distance to the minimum "
        "by 1 − rate × *c*. A small rate leaves the factor just under 1, and the ball creeps. Past 1 / *c* the "
        "factor is negative, and the ball overshoots. Past 2 / *c* it lands higher than it left. So the "
        "**stability limit** is 2 divided by the largest curvature, and it depends on the data."
    )
