from gdcore.checking.diagnosis import CheckedRun
from gdcore.checking.slips import SLIPS, lines
from gdview import ui
from gdview.lessons.debug import EXAMPLE, MOST_ROWS, TITLES, DebugSettings, understood
from gdview.ui import debugging
from gdview.visit.visit import Replayed

RIGHT_LOOP = """w, b = 0.0, 0.0
for step in range(steps):
    print(f"Iteration {step}: w = {w:.6g}, b = {b:.6g}")
    error = w * x + b - y
    dw, db = 2 * np.mean(error * x), 2 * np.mean(error)
    w, b = w - rate * dw, b - rate * db"""


def show(here: ui.Visit[DebugSettings]) -> None:
    settings, run = here.settings, here.lesson.runs[0]
    if not isinstance(run, CheckedRun):
        debugging.ask(here)
    elif settings.mode == "slips":
        choose_a_slip(here)
    else:
        diagnose(here, run)

    ui.heading("A right loop")
    ui.text(RIGHT_LOOP, "code")
    ui.markdown(
        "Here `x` and `y` are numpy arrays of shape `(n,)`. For several features, logistic regression, momentum "
        "or batches, call `gdcore.check` on your loop’s history in Python."
    )


def choose_a_slip(here: ui.Visit[DebugSettings]) -> None:
    slip = here.settings.slip
    with debugging.frame(
        here, "Choose a common mistake, and watch it beside a right loop.", {"Check my own loop": "paste"}
    ):
        ui.choice(here, "slip", TITLES, edit=lambda code: Replayed(slip=code))
        debugging.code(*lines(slip, EXAMPLE.problem))
    with ui.group("sidebar"):
        ui.number(here, "steps", step=20)
    ui.heading("What goes wrong")
    ui.text(SLIPS[slip].explanation, "prose")
    ui.text("Both loops fit a line to the same five made-up points, from w = 0 and b = 0.", "prose")


def diagnose(here: ui.Visit[DebugSettings], run: CheckedRun) -> None:
    diagnosis = run.diagnosis
    named = diagnosis.faults
    sentence = SLIPS[named[0]].explanation if named else f"{diagnosis.heading}. {diagnosis.reason}"
    if "gradient" in named:  # which is also what a right loop on other data looks like
        named, sentence = (
            (),
            "No known loop gives these numbers on this data. Is it the data that your program used?",
        )
    with debugging.frame(here, sentence, {"Edit what I pasted": "paste", "Common mistakes": "slips"}):
        if named:
            debugging.code(*lines(named[0], run.right.problem), label="Likely line")
    with ui.group("sidebar"):
        ui.line_data(here)
        debugging.rate(here)

    ui.heading("The diagnosis")
    ui.text(f"{diagnosis.heading}. {diagnosis.reason} {diagnosis.explanation}", "prose")
    for line in diagnosis.corrected:
        ui.text(line, "code")
    for remark in diagnosis.remarks:
        ui.text(remark, "prose")
    ui.heading("Your learning rate" if diagnosis.is_right else "Your learning rate, in a right loop")
    ui.text(run.right.verdict.message, "prose")

    ui.heading("What was read")
    head = ["Step", "Your w", "Your b", "Your loss", "Right w", "Right b"]
    ui.table(head, understood(here.settings, run))
    ui.text(
        f"At most {MOST_ROWS} rows are kept, the first ones among them. They are in this page’s link.",
        "caption",
    )
