import streamlit as st

from gdview import controls, data_controls, page, visit
from gdview.lessons import batches

here = visit.begin(batches.BatchSettings, batches.compare_batches)
settings = here.settings
page.show(
    here,
    "Batches",
    "Purple is downhill for one batch; the other arrow is for all rows.",
    presets=batches.PRESETS,
)

with st.sidebar:
    controls.number(here, "batch", 8)
    controls.segments(here, "clock", {"updates": "Updates", "rows": "Rows seen"})
    if settings.clock == "rows":
        controls.number(here, "epochs")
    else:
        controls.number(here, "steps", 50)
    controls.schedule(here)
    controls.toggle(here, "shuffle")
    controls.number(here, "seeds")
    controls.seed(here)
    st.divider()
    data_controls.choose(here)
    controls.fit(here, steps=False)
    controls.suggestions(here)

page.heading("What you are seeing")
page.text(batches.legend(settings))
page.heading("What happened")
page.verdicts(here)
page.heading("Three ways to take a step")
st.markdown(
    "**Full batch** reads every row for each update. The path is smooth and settles exactly, but on a large "
    "table each update is dear.\n\n"
    "**One row at a time**, or stochastic descent, updates after every row, and so gets near the minimum "
    "within a fraction of one pass. Each row pulls towards the lines through itself, so at a constant rate "
    "it hovers at a *noise floor* until the rate decays, unless one line fits every row.\n\n"
    "**A mini-batch** averages a few rows. That cuts the noise, and suits hardware that works on many rows "
    "at once, which is why it is the usual choice. It adds a batch size to choose.\n\n"
    "An *epoch* uses every row once, so its last batch may be short. Counting updates flatters the full "
    "batch; counting **rows seen** compares equal work."
)
