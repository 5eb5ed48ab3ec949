from gdview import ui
from gdview.lessons import hill
from gdview.lessons.methods import ABOUT, SEARCH_TITLES, SEARCHES
from gdview.settings.recipes import name_of


def show(here: ui.Visit[hill.HillSettings]) -> None:
    settings, search = here.settings.hill, here.settings.stepping.search
    ui.lesson(here, "One step", hill.caption(here.settings), presets=hill.PRESETS)

    (name,) = settings.problem.variables
    with ui.group("sidebar"):
        ui.choice(here, "curve", hill.TITLES)
        if settings.curve == "typed":
            ui.typed(here, "formula", help="Such as x^2, 2(x+1)², sin(x), ln(x), |x| or e^-x.")
            ui.point(here, "range", ["From", "To"])
        ui.formula(settings.problem)
        ui.point(here, "start", [f"Start {name}"])
        ui.number(here, "steps", step=10)
        ui.segments(here, "optimizer", hill.DIRECTIONS)
        ui.choice(here, "search", SEARCH_TITLES, value=name_of(search))
        if search:
            ui.recipe(here, "search", search)
        ui.suggestions(here)

    ui.heading("What happened")
    ui.verdicts(here)
    ui.heading("Why gradient descent works")
    ui.markdown(
        f"The gradient says which way is up, so the ball steps the other way: a **positive** gradient moves *{name}* "
        f"down, and a **negative** one moves it up. The step's length is the rate times the size of the gradient. "
        "The rate never changes; near a minimum the ground levels out, and that alone shortens the steps.\n\n"
        "Switch the fog on to see what the algorithm sees. It never knows where the bottom is, "
        "or whether there is a deeper one elsewhere."
    )
    ui.heading("Other ways to choose a step")
    ui.markdown(
        f"**Newton's method.** {ABOUT['newton'].text} With one variable, the Hessian is the curvature.\n\n{SEARCHES}"
    )
    ui.claims(hill.CLAIMS)
