from gdcore.numerals import brief, upper_bound
from gdview import ui
from gdview.lessons.start import BOWL, FIT, HIGH_RATE, LINE, PREDICT, RATE, SQUARES, StartSettings

WELL_FITTED = 0.3  # a loss; the least is 0.24
#: Each part's title, its two sentences, and the one thing to do.
PARTS = [
    (
        "Five houses and a line",
        "Each dot is a house, and we want a line, y = wx + b, that predicts its price y from its rooms x. "
        "The slope w is how steeply the line rises, and the intercept b is its height where x is 0.",
        "Drag the two handles until the line fits the dots.",
    ),
    (
        "The loss: how wrong is the line?",
        "The line misses each house by an error, and each square has that error as its side. "
        "The loss is the mean of the squared errors: one number, and the lower the better.",
        f"Drag the line to shrink the squares. Can you get the loss below {WELL_FITTED}?",
    ),
    (
        "Move the slope alone",
        "Here is the poor line again: hold its b still, and every slope w has a loss of its own. "
        "Plotted against w those losses make a U-shaped curve, a parabola, with the best slope at the bottom.",
        "Slide w from end to end to trace the parabola.",
    ),
    (
        "Free the intercept too",
        "With both w and b free the parabola becomes a bowl, whose lowest point is called the minimum. "
        "The ball is the line: its place is w and b, and its height is the loss.",
        "Drag the ball to the star, and watch the line.",
    ),
    (
        "Feel the gradient, and take one step",
        "A computer cannot see the bowl, but it can work out the gradient: how fast the loss rises as w grows, "
        "and as b grows. The gradient points uphill, so a step subtracts the gradient times a small number, "
        f"the learning rate, which here is {RATE}.",
        "Press ▶ to take one step.",
    ),
    (
        "Repeat",
        "Taking that step again and again is gradient descent. "
        "The steps shrink by themselves, because the bowl gets flatter towards the minimum.",
        "Press ▶, and watch the line settle as the loss falls.",
    ),
    (
        "Change the learning rate",
        f"A larger rate takes longer steps. It was {RATE}, and now it is {HIGH_RATE}.",
        "Predict: what will the ball do?",
    ),
]
GUESSES = {"sooner": "Arrive sooner", "never": "Never arrive"}


def show(here: ui.Visit[StartSettings]) -> None:
    settings, (run,) = here.settings, here.lesson.runs
    title, sentences, task = PARTS[settings.part - 1]
    if settings.part in {LINE, SQUARES, BOWL} and run.losses[0] < WELL_FITTED:
        task = "✓ That fits well. Press Next."
    is_asking = settings.part == PREDICT and not settings.guess
    if settings.part == PREDICT and settings.guess:
        outcome = "sooner" if run.verdict.kind == "converged" else "never"
        opening = f"{'You were right' if outcome == settings.guess else 'Not quite'}: at {brief(run.rate)} it never arrives. "
        sentences = (opening if run.rate == HIGH_RATE else "") + (
            f"Above a rate of {upper_bound(FIT.problem.stability_limit)}, the stability limit of this bowl, the ball "
            "overshoots by more each time, so the loss ends up growing. Every bowl has a limit of its own."
        )
        task = "Slide “Try a rate” to find the quickest one."
    offers = {label: {"guess": guess} for guess, label in GUESSES.items()} if is_asking else {}
    ui.story(here, settings.part, len(PARTS), title, sentences, task, offers, then="rates")
