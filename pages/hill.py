import streamlit as st

from gdview import controls, page, visit
from gdview.lessons import hill

here = visit.begin(hill.HillSettings, hill.roll)
settings = here.settings
page.show(here, "One step", hill.watch(settings), presets=hill.PRESETS)

(name,) = settings.problem.variables
with st.sidebar:
    controls.choice(here, "curve", hill.TITLES)
    if settings.curve == "typed":
        controls.text(here, "formula", help="Such as x^2, 2(x+1)², sin(x), ln(x), |x| or e^-x.")
        controls.point(here, "range", ["From", "To"])
    page.formula(settings.problem)
    controls.point(here, "start", [f"Start {name}"])
    controls.number(here, "steps", 10)
    controls.suggestions(here)

page.heading("What happened")
page.verdicts(here)
page.heading("Why it works")
st.markdown(
    f"The slope says which way is up, so the ball steps the other way: a **positive** slope moves *{name}* "
    f"down, and a **negative** one moves it up. The step's length is the rate times the size of the slope. "
    "The rate never changes; near a minimum the ground levels out, and that alone shortens the steps.\n\n"
    "Switch the fog on to see what the algorithm sees. It never knows where the bottom is, "
    "or whether there is a deeper one elsewhere."
)
