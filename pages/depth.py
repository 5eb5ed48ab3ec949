from gdcore.network import cases
from gdcore.problems.network import WIDTH
from gdview import ui
from gdview.lessons import depth
from gdview.lessons.depth_remedies import REMEDIES
from gdview.lessons.methods import OPTIMIZER_TITLES


def show(here: ui.Visit[depth.DepthSettings]) -> None:
    settings = here.settings
    ui.lesson(here, "Depth", depth.watch(settings), presets=depth.PRESETS)

    with ui.group("sidebar"):
        for remedy in cases.REMEDIES:
            ui.toggle(here, remedy)
        ui.number(here, "depth")
        ui.number(here, "steps", step=50)
        ui.choice(here, "data", depth.DATA_SETS)
        with ui.more():
            for index, letter in enumerate("ABC"):
                for key, (label, titles) in depth.PARTS.items():
                    value = getattr(settings, key)[index]
                    ui.choice(here, f"{key}.{index}", titles, label=f"{letter}: {label}", value=value)
            ui.kind_and_recipe(here, "optimizer", OPTIMIZER_TITLES)
            ui.number(here, "seed")
            ui.suggestions(here)

    if settings.remedies():
        ui.heading("Before and after")
        ui.table(["", "Without the remedies (dashed)", "With them"], depth.effects(settings))
    ui.heading("What happened")
    ui.verdicts(here)
    ui.heading("The gradient is a product")
    ui.markdown(
        f"Each hidden layer has {WIDTH} units. The gradient is worked out backwards, from the output one "
        "layer at a time, and each layer multiplies it by its weights and by the derivative of its activation. "
        "These are the factors before any step has been taken:"
    )
    ui.table(["", "From the output back to the first layer", "Product"], depth.products(here.lesson))
    ui.markdown(
        "Factors below 1 make the gradient **vanish**, so the first layers never learn. Factors above 1 make it "
        "**explode**, so they get far larger steps than the last.\n\n"
        "Tutorials often say “exploding gradient” for a rate that is simply too large, too. That is another fault: "
        "its product starts near 1, and the steps do the damage by throwing units onto flat ground, so a smaller rate cures it. The rate appears nowhere in "
        "the product above, so no rate can mend that."
    )
    ui.heading("What the remedies do to the three opening networks")
    rows = [
        [remedy.title, *(effect.text for effect in remedy.by_case.values())] for remedy in REMEDIES.values()
    ]
    ui.table(["", *map(str.capitalize, cases.CASES)], rows)
