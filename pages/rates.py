from gdview import ui
from gdview.lessons.rates import RateSettings, out_of_reach


def show(here: ui.Visit[RateSettings]) -> None:
    data = here.settings.line.fit().raw
    sentence = (
        f"Gradient descent fits a line, y = wx + b, to predict {data.y_name[:40]} from {data.x_names[0][:40]}. "
        "Each ball stands for one line: its place gives w and b, and its height the loss."
    )
    warning = out_of_reach(here.settings)
    ui.lesson(
        here,
        "Gradient Descent Lab",
        warning or sentence,
        offers={"Standardise": {"standardise": True}}
        if warning and not here.settings.line.standardise
        else {},
        link=ui.PageLink("New to this? Start here", "start"),
    )

    with ui.group("sidebar"):
        ui.line_data(here)
        ui.number(here, "steps", step=50)
        ui.toggle(here, "standardise")
        with ui.more():
            ui.loss(here)
            ui.line_start(here)
            ui.suggestions(here)

    ui.heading("What happened")
    ui.verdicts(here)
    ui.text(
        "To rescue a run, pause before it is too late, pick its letter, and type a new rate **from this step**.",
        "caption",
    )
    ui.heading("Why there is a limit")
    ui.markdown(
        "A step is the learning rate times the gradient, so it is long where the bowl is steep. With a small rate "
        "the ball creeps. With a larger one it can overshoot, and land on the far side of the minimum. That does no "
        "harm while it lands lower than it left.\n\n"
        "But if it lands higher, the bowl is steeper there, and the next step is longer still. The rate at which "
        "that begins is the **stability limit**. It depends on the data, through the bowl's curvature: how quickly "
        "its sides get steeper.\n\n"
        "In numbers: along a direction with curvature *c*, a step multiplies the distance to the minimum by "
        "1 − rate × *c*. Past a rate of 2 / *c* that is below −1, and the distance grows."
    )
