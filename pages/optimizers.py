from gdcore import Formula
from gdview import ui
from gdview.lessons import race
from gdview.lessons.methods import ABOUT, RACER_TITLES, SCHEDULE_TITLES, SEARCH_TITLES, SEARCHES
from gdview.lessons.race import presets
from gdview.lessons.race.settings import TITLES, RaceSettings, names
from gdview.scene.records import LETTERS
from gdview.settings.recipes import name_of


def show(here: ui.Visit[RaceSettings]) -> None:
    settings, where = here.settings, here.settings.where
    ui.lesson(
        here,
        "Optimizers",
        presets.caption(settings),
        presets=presets.PRESETS,
        offers={"Tune for me": lambda visit: race.tuned(visit.settings)},
    )

    with ui.group("sidebar"):
        ui.choice(here, "landscape", TITLES)
        if where.landscape == "bowl":
            ui.number(here, "condition", step=5.0)
        if where.landscape == "typed":
            ui.typed(here, "formula", help="Such as x^2 + 3y^2, (w - 1)^2 + |b| or np.sin(x[0]) * x[1].")
            for key, name in zip(("x_range", "y_range"), where.surface().names, strict=True):
                ui.point(here, key, [f"{name} from", f"{name} to"])
        if where.landscape == "fit":
            ui.line_data(here)
            ui.toggle(here, "standardise")
            ui.loss(here)
        ui.several(here, "kinds", RACER_TITLES, label="Racers", value=settings.kinds())
        ui.number(here, "steps", step=50)
        ui.segments(here, "clock", {"steps": "Step count", "evaluations": "Evaluations"})
        with ui.group("folded", "Each racer"):
            _selected_racer(here)
        with ui.group("folded", "Noise"):
            ui.typed(
                here,
                "gradient_noise",
                help="The standard deviation of what is added to each part of the gradient.",
            )
            if where.landscape == "fit":
                ui.number(here, "batch", step=8, help="0 uses all the rows.")
            ui.number(here, "noise_seed", label="Noise seed")
        with ui.more():
            ui.point(here, "start", [f"Start {name}" for name in where.surface().names])
            ui.typed(here, "clip", placeholder="no clipping")
            if where.landscape != "fit":
                ui.toggle(here, "log_height")
            ui.suggestions(here)

    ui.heading("Who arrived")
    ui.table(
        ["Racer", "Rate", "Arrived", "Gradients", "Losses", "Ended at", "Final loss"],
        race.results(here.lesson),
    )
    ui.text(
        "Gradients and losses count the evaluations up to arrival, or in all; a Hessian counts as two gradients. "
        "**Tune for me** gives each racer its best rate for these steps, and its best momentum.",
        "caption",
    )
    ui.heading("What happened")
    ui.verdicts(here)
    if isinstance(where.problem, Formula):
        ui.heading("The landscape")
        ui.formula(where.problem)

    ui.heading("More races")
    ui.claims(presets.MORE)
    ui.heading("What convexity promises")
    ui.markdown(
        "A loss is **convex** if the straight line between any two points of its surface never passes under it."
    )
    ui.claims(presets.CONVEXITY)

    ui.heading("The racers")
    ui.markdown("\n\n".join([*(f"**{each.title}.** {each.text}" for each in ABOUT.values()), SEARCHES]))
    ui.text(
        "First-order rules and defaults are those of `torch.optim`: momentum is v = beta v + g, epsilon lies outside the root, "
        "and Adam corrects its bias. For Adam, the velocity arrow is its average m.",
        "caption",
    )
    for heading, claims in (("Strengths", presets.STRENGTHS), ("Weaknesses", presets.WEAKNESSES)):
        ui.heading(f"{heading} of gradient descent")
        ui.claims(claims)


def _selected_racer(here: ui.Visit[RaceSettings]) -> None:
    racers, track = here.settings.entrants, here.settings.selected
    titles = {letter: f"{letter}: {name}" for letter, name in zip(LETTERS, names(racers), strict=False)}
    ui.choice(here, "selected", titles, value=LETTERS[track])
    optimizer, schedule, search, _ = racers[track]
    ui.recipe(here, f"racers.{track}", optimizer)
    ui.choice(here, f"schedules.{track}", SCHEDULE_TITLES, label="Schedule", value=name_of(schedule))
    ui.recipe(here, f"schedules.{track}", schedule)
    ui.choice(here, f"searches.{track}", SEARCH_TITLES, label="Line search", value=name_of(search))
    if search:
        ui.recipe(here, f"searches.{track}", search)
    ui.button(here, "Add a copy", {"copy": True} if len(racers) < len(LETTERS) else None, "wide")
    ui.button(here, "Remove", {"remove": True} if len(racers) > 1 else None, "wide")
