from dataclasses import fields

import streamlit as st

from gdcore import Formula
from gdcore.optimizers import OPTIMIZERS
from gdview import controls, data_controls, page, visit
from gdview.lessons import race
from gdview.lessons.race import presets
from gdview.lessons.race.settings import LANDSCAPES, TITLES, RaceSettings
from gdview.methods import ABOUT, OPTIMIZER_TITLES

here = visit.begin(RaceSettings, race.race)
settings = here.settings
sentence = LANDSCAPES[settings.landscape][1]
page.show(here, "Optimizers", sentence, presets=presets.PRESETS, offers={"Tune for me": race.tuned})

with st.sidebar:
    controls.choice(here, "landscape", TITLES)
    if settings.landscape == "bowl":
        controls.number(here, "condition", 5.0)
    if settings.landscape == "typed":
        controls.text(here, "formula", help="Such as x^2 + 3y^2, sin(x)cos(y) or |x| + |y|.")
        controls.point(here, "x_range", ["x from", "x to"])
        controls.point(here, "y_range", ["y from", "y to"])
    if settings.landscape == "fit":
        data_controls.choose(here)
        controls.toggle(here, "standardise")
        controls.loss(here)
    else:
        controls.toggle(here, "log_height")
    controls.several(here, "kinds", OPTIMIZER_TITLES, label="Racers", value=settings.kinds())
    controls.number(here, "steps", 50)
    controls.point(here, "start", [f"Start {name}" for name in settings.ground().names])
    with st.expander("Racers’ settings"):
        for index, racer in enumerate(settings.racers):
            if fields(racer):
                st.markdown(f"**{settings.names()[index]}**")
                controls.recipe(here, "racers", racer, OPTIMIZERS, index)
    controls.schedule(here)
    controls.text(here, "clip", placeholder="no clipping")
    controls.suggestions(here)

page.heading("Who arrived")
page.table(["Racer", "Rate", "Arrived", "Ended at", "Loss"], race.results(here.lesson))
st.caption(
    "The starting rates are only rough. **Tune for me** gives each racer its best rate for these steps."
)
page.heading("What happened")
page.verdicts(here)
if isinstance(settings.problem, Formula):
    page.heading("The landscape")
    page.formula(settings.problem)

page.heading("The racers")
st.markdown("\n\n".join(f"**{each.title}.** {each.text}" for each in ABOUT.values()))
st.caption(
    "Rules and defaults are those of `torch.optim`: momentum is v = beta v + g, epsilon lies outside the root, "
    "and Adam corrects its bias. For Adam, the velocity arrow is its average m."
)
for heading, claims in (("Strengths", presets.STRENGTHS), ("Weaknesses", presets.WEAKNESSES)):
    page.heading(f"{heading} of gradient descent")
    for claim, query in claims.items():
        controls.button(here, f"{claim} :primary[**Show me**]", query, type="tertiary")
