from gdview import ui
from gdview.exercises.settings import ExerciseSettings, fresh_seed
from gdview.ui import homework, sheet


def show(here: ui.Visit[ExerciseSettings]) -> None:
    if here.settings.sheet:
        homework.work(here)
        return
    if result := sheet.result(here):
        shown = sheet.reveal(here, result)
        ui.heading("The question")
        sheet.say(here.settings.question.text)
        ui.heading("What happened")
        ui.verdicts(shown)
    else:
        sheet.ask(here)
    homework.set_sheet(here)

    with ui.group("sidebar"):
        sheet.progress(here)
        ui.number(here, "seed")
        ui.button(here, "New numbers", lambda _: {"seed": fresh_seed()}, "wide")
        ui.text(
            "The seed picks your numbers, and is in the link. Answers last as long as this tab.", "caption"
        )
