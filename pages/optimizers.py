from gdcore import Formula
from gdview import ui
from gdview.lessons import race
from gdview.lessons.methods import ABOUT, OPTIMIZER_TITLES
from gdview.lessons.race import presets
from gdview.lessons.race.settings import LANDSCAPES, TITLES, RaceSettings, names


def show(here: ui.Visit[RaceSettings]) -> None:
    settings, where = here.settings, here.settings.where
    sentence = LANDSCAPES[where.landscape][1]
    ui.lesson(
        here,
        "Optimizers",
        sentence,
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
        ui.several(here, "kinds", OPTIMIZER_TITLES, label="Racers", value=settings.kinds())
        ui.number(here, "steps", step=50)
        with ui.more():
            ui.point(here, "start", [f"Start {name}" for name in where.surface().names])
            for index, racer in enumerate(settings.racers):
                if vars(racer):
                    ui.markdown(f"**{names(settings.racers)[index]}**")
                    ui.recipe(here, f"racers.{index}", racer)
            ui.schedule(here)
            ui.typed(here, "clip", placeholder="no clipping")
            if where.landscape != "fit":
                ui.toggle(here, "log_height")
            ui.suggestions(here)

    ui.heading("Who arrived")
    ui.table(["Racer", "Rate", "Arrived", "Ended at", "Loss"], race.results(here.lesson))
    ui.text(
        "The starting rates are only rough. **Tune for me** gives each racer its best rate for these steps.",
        "caption",
    )
    ui.heading("What happened")
    ui.verdicts(here)
    if isinstance(where.problem, Formula):
        ui.heading("The landscape")
        ui.formula(where.problem)

    ui.heading("The racers")
    ui.markdown("\n\n".join(f"**{each.title}.** {each.text}" for each in ABOUT.values()))
    ui.text(
        "Rules and defaults are those of `torch.optim`: momentum is v = beta v + g, epsilon lies outside the root, "
        "and Adam corrects its bias. For Adam, the velocity arrow is its average m.",
        "caption",
    )
    for heading, claims in (("Strengths", presets.STRENGTHS), ("Weaknesses", presets.WEAKNESSES)):
        ui.heading(f"{heading} of gradient descent")
        for claim, query in claims.items():
            ui.button(here, f"{claim} **Show me**", ui.preset(query), "link")
