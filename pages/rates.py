import streamlit as st

from gdview import controls, data_controls, page, visit
from gdview.lessons.rates import RateSettings, compare_rates, out_of_reach

here = visit.begin(RateSettings, compare_rates)

if warning := out_of_reach(here.settings):
    page.show(here, "Learning rates", warning, offers={"Standardise": {"standardise": True}})
else:
    page.show(here, "Learning rates", "Same data, same start, three rates. Which ball reaches the bottom?")

with st.sidebar:
    data_controls.choose(here)
    controls.fit(here)
    controls.suggestions(here)

page.heading("What happened")
page.verdicts(here)
page.heading("Why there is a limit")
st.markdown(
    "Each step moves the slope and the intercept against the gradient, by the rate times its size. "
    "Along a direction in which the bowl has curvature *c*, that multiplies the distance to the minimum "
    "by 1 − rate × *c*. A small rate leaves the factor just under 1, and the ball creeps. Past 1 / *c* the "
    "factor is negative, and the ball overshoots. Past 2 / *c* it lands higher than it left. So the "
    "**stability limit** is 2 divided by the largest curvature, and it depends on the data."
)
