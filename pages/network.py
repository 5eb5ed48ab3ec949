from gdcore.data.patterns import INPUTS
from gdview import ui
from gdview.lessons import network
from gdview.lessons.methods import RACER_TITLES
from gdview.lessons.network.settings import ACTIVATION_TITLES, DATA_SETS, MOST_LAYERS, NetworkSettings

READING = {
    "model": (
        "How a network learns a shape",
        r"""
A **unit** multiplies each of its inputs by a weight, adds them up with a **bias**, and bends the sum with its
activation: $h = \tanh(w_1 x_1 + w_2 x_2 + b)$. So from $x_1$ and $x_2$ alone, a unit of the first layer can only make
one straight edge, as its little map shows. Each later layer combines the maps before it, and the last makes the large picture.
Without the bend, however many layers there are, the whole network is one weighted sum.

Descent is the same as for a line. The parameters are all the weights and biases, and each step follows the gradient
of the loss on one batch. Classes are scored by log loss, and numbers by mean squared error.

The **test rows** are never trained on. If their loss rises while the training loss falls, the network is
**overfitting**: it is learning the noise. A penalty holds it back. L2 adds $\tfrac{\lambda}{2} w^2$ for each weight,
which shrinks them all. L1 adds $\lambda |w|$, which pushes many to nearly zero.
""",
    ),
    "point": (
        "Back-propagation",
        r"""
Going **forward**, hidden unit $j$ works out $z_j = w_{j1} x_1 + w_{j2} x_2 + b_j$ and bends it into $h_j$. The output is
$z = v_1 h_1 + v_2 h_2 + c$, and the loss $L$ compares that with the point's $y$.

Going **backward** is the chain rule, one link at a time. Start with $\partial L / \partial z$, the error at the output.
Multiply it by the weight $v_j$ and by the activation's derivative, and that is $\partial L / \partial z_j$.
A weight's gradient is then the derivative at the end of its line, times the value at the start. A bias's gradient is
that derivative itself.

A step averages these gradients over its batch, adds any penalty's, and hands them to the optimizer.
The numbers are shown to three digits, and worked out with all of them.
""",
    ),
    "curvature": (
        "The edge of stability",
        """
On the first page the loss is a bowl with one largest curvature, and plain descent diverges once the rate is above
2 / curvature. Turn that round: at a given rate, descent can only settle where the curvature is below **2 / rate**.

A network's curvature changes as it moves, and often climbs as it learns. At the limit the steps start to overshoot,
which throws the network onto flatter ground, where it climbs again. So with the full batch it can hover at the limit
while the loss falls by fits and starts. This is the **edge of stability** (Cohen and others, 2021).

The curve is the curvature in the direction where it is largest, on all the training rows. With momentum, the limit is
another multiple of 1 / rate.
""",
    ),
    "surface": (
        "A slice of the loss",
        """
The loss has an axis for every weight and bias, which is too many to draw. But a run mostly moves within a few
directions. The ground here is the plane of the two that it moves along most, its **principal directions**, laid through
its last point that is no higher than its start. The ball is the run's shadow on that plane, so its height is near
the true loss only where the run is near the plane.
""",
    ),
}


def show(here: ui.Visit[NetworkSettings]) -> None:
    settings, view = here.settings, here.settings.switches.view
    ui.lesson(here, "Networks", network.watch(settings, here.lesson), presets=network.PRESETS)

    with ui.group("sidebar"):
        ui.source(here, DATA_SETS)
        ui.own_data(here)
        if view == "point":
            ui.number(here, "row")
            ui.number(here, "step", edit=lambda step: {"step": step, "at": step})
        else:
            _shape(here)
        ui.choice(here, "activation", ACTIVATION_TITLES)
        ui.number(here, "steps", step=500)
        with ui.more():
            if settings.chosen.source.data != "own":
                ui.number(here, "noise", step=10)
            ui.number(here, "test", step=10)
            if settings.chosen.optimizer.uses_curvature:
                ui.text("This optimizer reads all the training rows at every step.", "small")
            else:
                ui.number(here, "batch", step=5)
            if settings.chosen.source.task().regression:
                ui.loss(here)
            ui.number(here, "l1", step=0.001)
            ui.number(here, "l2", step=0.001)
            ui.kind_and_recipe(here, "optimizer", RACER_TITLES)
            ui.number(here, "seed")
            ui.suggestions(here)

    ui.heading("What happened")
    ui.verdicts(here)
    heading, prose = READING.get(view, READING["surface"])
    ui.heading(heading)
    ui.markdown(prose)


def _shape(here: ui.Visit[NetworkSettings]) -> None:
    training = here.settings.chosen
    widths, coordinates = training.model.widths, training.source.task().coordinates

    def with_layers(count: int) -> dict[str, object]:
        """A new layer has four units. One too many is left for the settings to refuse."""
        return {"layers": [*widths, *[4] * (MOST_LAYERS + 1)][: min(max(count or 0, 0), MOST_LAYERS + 1)]}

    titles = {name: each.title for name, each in INPUTS.items() if each.coordinates <= coordinates}
    ui.several(here, "inputs", titles, value=list(training.model.inputs or ()))
    ui.number(here, "layers", label="Hidden layers", value=len(widths), edit=with_layers)
    for index, units in enumerate(widths):
        ui.number(here, f"layers.{index}", label=f"Units in layer {index + 1}", value=units)
