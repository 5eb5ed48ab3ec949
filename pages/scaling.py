import streamlit as st

from gdview import controls, data_controls, page, visit
from gdview.lessons import scaling

here = visit.begin(scaling.ScalingSettings, scaling.compare_scalings)
page.show(
    here, "Scaling", "One data set in three units. Watch the valley become a bowl.", presets=scaling.PRESETS
)

with st.sidebar:
    data_controls.choose(here)
    controls.segments(here, "shared", {False: "Each its own", True: "All one"})
    controls.toggle(here, "equal")
    if not here.settings.equal:
        st.caption(
            "Each axis is now stretched to fit, which hides how narrow a valley is, and bends its angles."
        )
    controls.loss(here)
    controls.number(here, "steps", 50)
    controls.suggestions(here)

page.heading("Three shapes, one best line")
page.table(["", "Raw", "Centred", "Standardised"], scaling.facts(here.settings, list(here.lesson.runs)))
page.heading("Why it matters")
st.markdown(
    "The **condition number** is the loss's steepest curvature over its flattest. The steepest sets the "
    "stability limit, and the flattest sets how slowly a stable rate creeps, so the steps needed grow in "
    "proportion to it. Those above come from the closed form, not from running that long.\n\n"
    "**Centring** subtracts the mean of x, so that tilting the line no longer lifts it: the valley lines up "
    "with the axes. **Standardising** also divides by the standard deviation, which makes both curvatures "
    "equal. Each step goes at right angles to the contour under it, and only on a round bowl is that always the way "
    "to the minimum. None of this changes the best line, only the units that it is written in."
)
