from gdcore.numerals import upper_bound
from gdview import ui
from gdview.lessons import classify
from gdview.lessons.classify.settings import DATA_SETS, FEATURES, SPECIES, ClassifySettings


def show(here: ui.Visit[ClassifySettings]) -> None:
    descent = here.settings.descent
    classes, problem = descent.classes, descent.problem
    cure: dict[str, dict[str, object]] = {"Add a penalty": {"l2": 0.01}} if problem.minimum is None else {}
    if classify.out_of_reach(descent):
        cure["Standardise"] = {"standardise": True}
    ui.lesson(here, "Classifying", classify.watch(descent), presets=classify.PRESETS, offers=cure)

    names = ["w", "b"] if problem.size == 2 else ["w₁", "w₂", "b"]
    with ui.group("sidebar"):
        ui.source(here, DATA_SETS)
        if classes.data in FEATURES:
            ui.features(here, FEATURES[classes.data])
        if classes.data == "iris":
            ui.choice(here, "positive", SPECIES)
        if classes.data == "blobs":
            ui.number(here, "overlap", step=0.1)
            ui.number(here, "size", step=50)
            ui.number(here, "seed")
        ui.own_data(here)
        ui.number(here, "l2", step=0.01)
        ui.number(here, "steps", step=50)
        with ui.more():
            ui.toggle(here, "standardise")
            ui.point(here, "start", [f"Start {name}" for name in names])
            ui.suggestions(here)

    ui.heading("What happened")
    ui.verdicts(here)
    ui.heading("Against the exact answer" if problem.minimum is not None else "Where the runs got to")
    ui.table(["", *names, "Loss", "Accuracy"], classify.comparison(classes, here.lesson.runs))
    ui.heading("What is different here")
    ui.markdown(
        rf"""
The model still works out a line's value, $z = w x + b$. It then squeezes that into a probability between 0 and 1,
$p = 1 / (1 + e^{{-z}})$. The log loss is the mean of $-\ln$ of the probability given to each row's own class, so a
confident mistake costs a lot. Its gradient is the mean of $(p - y)\,x$: error times $x$, just as for a line.
The L2 penalty adds $\tfrac{{\lambda}}{{2}} |w|^2$ to the loss, and leaves the intercept alone.

This loss is steeper in some places than in others, so **no single rate is the limit**. Below
{upper_bound(problem.safe_rate)} every step goes down here. Above that, a rate may do better, or may bounce for ever.

With two features there are three parameters, which is one too many to draw. So the ground is a *slice* of the loss at
one intercept, with the path laid on it. The loss curve is always the true one.
"""
    )
