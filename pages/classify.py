import streamlit as st

from gdcore.numerals import upper_bound
from gdview import controls, data_controls, page, visit
from gdview.lessons import classify
from gdview.lessons.classify.settings import DATA_SETS, FEATURES, SPECIES, ClassifySettings

here = visit.begin(ClassifySettings, classify.classify)
settings = here.settings
problem = settings.task().problem
cure: dict[str, visit.Edit] = {"Add a penalty": {"l2": 0.01}} if problem.minimum is None else {}
if classify.out_of_reach(settings):
    cure["Standardise"] = {"standardise": True}
page.show(here, "Classifying", classify.watch(settings), presets=classify.PRESETS, offers=cure)

names = ["w", "b"] if problem.size == 2 else ["w₁", "w₂", "b"]
with st.sidebar:
    data_controls.source(here, DATA_SETS)
    if settings.data in FEATURES:
        data_controls.features(here, FEATURES[settings.data])
    if settings.data == "iris":
        controls.choice(here, "positive", SPECIES)
    if settings.data == "blobs":
        controls.number(here, "overlap", 0.1)
        controls.number(here, "size", 50)
        controls.seed(here)
    data_controls.own(here)
    controls.toggle(here, "standardise")
    controls.number(here, "l2", 0.01)
    controls.number(here, "steps", 50)
    controls.point(here, "start", [f"Start {name}" if len(names) < 3 else name for name in names])
    controls.suggestions(here)

page.heading("What happened")
page.verdicts(here)
page.heading("Against the exact answer" if problem.minimum is not None else "Where the runs got to")
page.table(["", *names, "Loss", "Accuracy"], classify.comparison(settings, list(here.lesson.runs)))
page.heading("What is different here")
st.markdown(
    rf"""
The model turns a line's value $z = w x + b$, the *logit*, into a probability $p = 1 / (1 + e^{{-z}})$. The log loss is
the mean of $-\ln$ of the probability given to each row's own class, worked out from $z$ so that it never
overflows. Its gradient is the mean of $(p - y)\,x$: error times $x$, as for a line. The L2 penalty adds
$\tfrac{{\lambda}}{{2}} |w|^2$, and leaves the intercept alone.

The curvature now changes from place to place, so **no single rate is the limit**. Below {upper_bound(problem.safe_rate)}
every step goes down here; above that, a rate may do better or may bounce.

With two features there are three parameters. The solid line is then the boundary, the dashed ones are
probabilities of 10% and 90%, and the ground is a *slice* at one intercept, with the path laid on it.
"""
)
