from gdview import ui
from gdview.lessons import batches


def show(here: ui.Visit[batches.BatchSettings]) -> None:
    settings = here.settings
    ui.lesson(
        here,
        "Batches",
        "Purple is downhill for one batch; the other arrow is for all rows.",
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
        ui.toggle(here, "shuffle")
        ui.number(here, "seeds")
        ui.number(here, "seed")
        ui.line_data(here, seed=False)
        ui.toggle(here, "standardise")
        ui.loss(here)
        ui.line_start(here, seed=False)
        ui.suggestions(here)

    ui.heading("What you are seeing")
    ui.text(batches.legend(settings))
    ui.heading("What happened")
    ui.verdicts(here)
    ui.heading("Three ways to take a step")
    ui.markdown(
        "**Full batch** reads every row for each update. The path is smooth and settles exactly, but on a large "
        "table each update is expensive.\n\n"
        "**One row at a time**, or stochastic descent, updates after every row, and so gets near the minimum "
        "within a fraction of one pass. Each row pulls towards the lines through itself, so at a constant rate "
        "it hovers at a *noise floor* until the rate decays, unless one line fits every row.\n\n"
        "**A mini-batch** averages a few rows. That cuts the noise, and suits hardware that works on many rows "
        "at once, which is why it is the usual choice. It adds a batch size to choose.\n\n"
        "An *epoch* uses every row once, so its last batch may be short. Counting updates flatters the full "
        "batch; counting **rows seen** compares equal work."
    )
