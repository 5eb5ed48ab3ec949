"""All that a page can say, for any host. A page is a function of a `Visit`, which calls these in order."""

from gdview.ui.controls import (
    button,
    choice,
    download,
    kind_and_recipe,
    line_start,
    loss,
    number,
    pair,
    point,
    recipe,
    schedule,
    segments,
    several,
    slider,
    suggestions,
    toggle,
    typed,
)
from gdview.ui.data import features, line_data, own_data, source
from gdview.ui.elements import PageLink, claims, group, heading, markdown, more, table, text
from gdview.ui.frame import formula, lesson, preset, verdicts
from gdview.ui.story import story
from gdview.visit.visit import Visit
