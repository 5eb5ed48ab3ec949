from gdview import ui
from gdview.lessons import batches


def show(here: ui.Visit[batches.BatchSettings]) -> None:
    settings = here.settings
    ui.lesson(
        here,
        "Batches",
        "A step from a few rows is cheap, but noisy.",
        presets=batches.PRESETS,
    )

    with ui.group("sidebar"):
        ui.number(here, "batch", step=8)
        ui.segments(here, "clock", {"updates": "Updates", "rows": "Rows seen"})
        if settings.length.clock == "rows":
            ui.number(here, "epochs")
        else:
            ui.number(here, "steps", step=50)
        ui.schedule(here)
        ui.line_data(here, seed=False)
        with ui.more():
            ui.toggle(here, "shuffle")
            ui.number(here, "seeds")
            ui.number(here, "seed")
            ui.toggle(here, "standardise")
            ui.loss(here)
            ui.line_start(here)
            ui.suggestions(here)

    ui.heading("What you are seeing")
    ui.text(batches.legend(settings), "prose")
    ui.heading("What happened")
    ui.verdicts(here)
    ui.heading("Three ways to take a step")
    ui.markdown(
        "**Full batch** reads every row for each update. The path is smooth and settles exactly, but on a large "
        "table each update is expensive.\n\n"
        "**One row at a time**, or stochastic descent, updates after every row, and so gets near the minimum "
        "after seeing only some of the rows. But each row pulls the line towards itself, so the ball keeps wandering "
        "around the minimum. That is the *noise floor*, and a schedule that lowers the rate calms it.\n\n"
        "**A mini-batch** averages a few rows. That cuts the noise, and suits hardware that works on many rows "
        "at once, which is why it is the usual choice. It adds a batch size to choose.\n\n"
        "An *epoch* uses every row once, so its last batch may be short. An update of the full batch costs far more "
        "than the others, so count **rows seen** to compare equal work."
    )
