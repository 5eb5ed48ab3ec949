import streamlit as st

from gdview import controls, page
from gdview.exercises import sheet
from gdview.exercises.sitting import fresh_seed

here, sitting = sheet.begin()

if result := sitting.result(here.settings.exercise, here.settings.seed):
    shown = sheet.reveal(here, sitting, result)
    page.heading("The question")
    sheet.say(here.settings.question.text)
    page.heading("What happened")
    page.verdicts(shown)
else:
    sheet.ask(here, sitting)

with st.sidebar:
    sheet.progress(here, sitting)
    controls.seed(here)
    controls.button(here, "New numbers", lambda _: {"seed": fresh_seed()}, width="stretch")
    st.caption("The seed picks your numbers, and is in the link. Answers last until this tab is reloaded.")
