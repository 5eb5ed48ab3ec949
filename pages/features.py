from gdview import ui
from gdview.lessons.features import PRESETS, results
from gdview.lessons.features.settings import DATA_SETS, FEATURES, FeatureSettings
from gdview.scene.records import LETTERS


def show(here: ui.Visit[FeatureSettings]) -> None:
    settings, runs = here.settings, here.lesson.runs
    task, data = settings.model.task(), settings.model.source.data
    ui.lesson(here, "Several features", results.opening(settings, runs), presets=PRESETS)

    with ui.group("sidebar"):
        ui.source(here, DATA_SETS)
        if data in FEATURES:
            ui.several(here, "features", FEATURES[data])
        ui.own_data(here)
        if task.has_one_x:
            ui.slider(here, "degree")
        if settings.switches.view == "contours":
            places = dict(enumerate([*task.raw.x_names, "intercept"], 1))
            ui.pair(here, "pair", ["Across", "Up"], places, [index + 1 for index in settings.plotted_pair()])
        ui.toggle(here, "standardise")
        ui.number(here, "steps", step=50)
        ui.number(here, "validation", step=10)
        ui.number(here, "l2", step=0.01)
        with ui.more():
            if data in {"houses", "curve"}:
                ui.number(here, "size", step=10)
            if data == "curve":
                ui.number(here, "noise", step=0.1)
            ui.number(here, "seed")
            ui.loss(here)
            ui.suggestions(here)

    ui.heading("What happened")
    ui.verdicts(here)
    if task.validation:
        ui.heading("When to stop")
        ui.text(
            "The verdicts above are about reaching the lowest training loss. That is not always the best fit.",
            "prose",
        )
        for letter, run in zip(LETTERS, runs, strict=False):
            ui.text(f"{letter}. {results.about_stopping(task, run)}", "prose")
    ui.heading("Against the exact answer, in the original units")
    ui.table(*results.comparison(task, runs))
    ui.text(results.about_exact(task), "small")

    ui.heading("What is different here")
    ui.markdown(
        r"""
The prediction is now $w_1 x_1 + w_2 x_2 + \dots + b$, with a weight for each feature. Nothing else changes: the gradient
for $w_j$ is still the mean of the error times $x_j$, and one learning rate serves them all. So features in very
different units make a narrow valley, and standardising mends that.

It cannot mend **correlated** features. If two rise and fall together, more of one weight and less of the other fits
almost as well, and that direction is the floor of a valley. Choose *Contours* to see both kinds.

A **polynomial** is the same model, with $x, x^2, x^3, \dots$ as its features. With too low a degree it cannot follow
the data, which is underfitting. With too high a degree it follows the noise, which is overfitting. The training loss
cannot show that, so some rows are held out for validation. There are two cures here. Early stopping keeps the weights
from the step where the validation loss was lowest. A ridge penalty adds $\tfrac{\lambda}{2} |w|^2$ to the loss, which
keeps the weights small and the curve smooth.
"""
    )
