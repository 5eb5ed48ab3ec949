from gdview import ui
from gdview.lessons import line, line_downloads


def show(here: ui.Visit[line.LineSettings]) -> None:
    settings, (run,) = here.settings, here.lesson.runs
    ui.lesson(
        here,
        "Fitting a line",
        "Slide w and b to fit it by eye, or watch descent do it.",
        presets=line.PRESETS,
    )

    with ui.group("sidebar"):
        ui.line_data(here)
        ui.number(here, "steps", step=50)
        ui.toggle(here, "standardise")
        with ui.more():
            ui.loss(here)
            ui.line_start(here)
            ui.suggestions(here)

    ui.heading("Where the update comes from")
    mean, pull = (r"\frac{1}{2n}", r"\frac{1}{n}") if settings.line.half else (r"\frac{1}{n}", r"\frac{2}{n}")
    ui.markdown(
        rf"""
The line misses row $i$ by an error $e_i = w x_i + b - y_i$, and the loss is the mean of their
squares{", halved" if settings.line.half else ""}:

$\displaystyle L = {mean} \sum_i e_i^2$

The gradient says how fast the loss changes with each parameter. It is written $\partial L / \partial w$ and
$\partial L / \partial b$. Raising $w$ by 1 raises $e_i$ by $x_i$, and raising $b$ by 1 raises it by 1. The square
$e_i^2$ changes $2 e_i$ times as fast as $e_i$ does, so:

$\displaystyle \frac{{\partial L}}{{\partial w}} = {pull} \sum_i e_i \, x_i \qquad
\frac{{\partial L}}{{\partial b}} = {pull} \sum_i e_i$

So **x multiplies the error for the slope, and not for the intercept**; some tutorials swap the two.
Both are worked out first, and then both parameters move:

$\displaystyle w \leftarrow w - \text{{rate}} \cdot \frac{{\partial L}}{{\partial w}} \qquad
b \leftarrow b - \text{{rate}} \cdot \frac{{\partial L}}{{\partial b}}$

The two lines under the pictures are these formulas with the current step's numbers in them.
"""
    )

    ui.heading("Step by step")
    with ui.group("box", "narrow"):
        ui.number(here, "every", step=10)
    ui.table(["Step", "w", "b", "Loss"], line.progress(settings, run))
    if settings.steps > settings.every * (line.MOST_TABLE_ROWS - 1):
        ui.text(
            f"The table has the first {line.MOST_TABLE_ROWS - 1} rows and the last. The CSV has every step.",
            "caption",
        )
    ui.markdown(
        "Row 0 is the start, and each row's loss belongs to that row's *w* and *b*. Many tutorials print the "
        "loss from before an update beside the parameters from after it, so their losses run one row behind. "
        "They may also write *m* and *c*, or θ₁ and θ₀ (theta), for *w* and *b*; "
        "and α (alpha), γ (gamma) or η (eta) for the rate."
    )
    ui.download(here, "Every step, as CSV", "steps.csv", line_downloads.every_step)

    ui.heading("Against the exact answer")
    ui.verdicts(here)
    ui.text(settings.line.fit().remark, "prose")
    ui.table(["", "Units of x", "w", "b", "Loss"], line.comparison(settings, run))

    ui.heading("Run it yourself")
    ui.text(line_downloads.code(settings), "code")
    ui.download(here, "This script, with its data", "descent.py", line_downloads.script)
