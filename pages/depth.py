import streamlit as st

from gdcore.network import cases
from gdcore.optimizers import OPTIMIZERS
from gdcore.problems.network import WIDTH
from gdview import controls, page, visit
from gdview.lessons import depth
from gdview.lessons.depth_remedies import REMEDIES
from gdview.methods import OPTIMIZER_TITLES

here = visit.begin(depth.DepthSettings, depth.train)
settings = here.settings
page.show(here, "Depth", depth.watch(settings), presets=depth.PRESETS)

with st.sidebar:
    for remedy in cases.REMEDIES:
        controls.toggle(here, remedy)
    controls.number(here, "depth")
    for index, letter in enumerate("ABC"):
        for column, (key, (label, titles)) in zip(
            st.columns(2, gap="xxsmall"), depth.PARTS.items(), strict=True
        ):
            with column:
                value = getattr(settings, key)[index]
                controls.choice(here, f"{key}.{index}", titles, label=f"{letter}: {label}", value=value)
    controls.kind_and_recipe(here, "optimizer", OPTIMIZERS, OPTIMIZER_TITLES)
    controls.number(here, "steps", 50)
    controls.choice(here, "data", depth.DATA_SETS)
    controls.seed(here)
    controls.suggestions(here)

if settings.remedies():
    page.heading("Before and after")
    page.table(["", "Without the remedies (dashed)", "With them"], depth.effects(settings))
page.heading("What happened")
page.verdicts(here)
page.heading("The gradient is a product")
st.markdown(
    f"Each hidden layer has {WIDTH} units. By the chain rule, the error signal goes back from the output one "
    "layer at a time, and each layer multiplies it by its weights and by its activation's slope. "
    "These are the factors before any step has been taken:"
)
page.table(["", "From the output back to the first layer", "Product"], depth.products(settings))
st.markdown(
    "Factors below 1 make the gradient **vanish**, so the first layers never learn. Factors above 1 make it "
    "**explode**, so they get far larger steps than the last.\n\n"
    "Tutorials often say “exploding gradient” for a rate that is simply too large, too. That is another fault: "
    "its product starts near 1, and the steps do the damage by throwing units onto flat ground, so a smaller rate cures it. The rate appears nowhere in "
    "the product above, so no rate can mend that."
)
page.heading("What the remedies do to the three opening networks")
rows = [[remedy.title, *(effect.text for effect in remedy.by_case.values())] for remedy in REMEDIES.values()]
page.table(["", *map(str.capitalize, cases.CASES)], rows)
