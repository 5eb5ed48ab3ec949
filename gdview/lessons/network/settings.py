"""Which data to learn, with which network, and how."""

from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import AfterValidator, Field

from gdcore import InputError, Network
from gdcore.arrays import Array, norm
from gdcore.data import patterns
from gdcore.data.datasets import Dataset
from gdcore.data.patterns import INPUTS
from gdcore.optimizers import Plain
from gdcore.problems.layers import ACTIVATIONS
from gdcore.problems.rows import checked_rows
from gdcore.verdicts.changes import ROOMY
from gdcore.verdicts.remedies import Remedy
from gdview.settings.cache import cached
from gdview.settings.fields import Listed, Seed, one_of, within
from gdview.settings.recipes import OPTIMIZER_RULE, OptimizerRecipe, name_of
from gdview.settings.records import Record, Settings
from gdview.settings.tables import OWN, OwnData, needs_table

DATA_SETS = {
    "circle": "Circle",
    "xor": "XOR",
    "blobs": "Blobs",
    "spiral": "Spiral",
    "hills": "Hills (regression)",
    "chebyshev": "Curve (regression)",
}
ACTIVATION_TITLES = {name: ACTIVATIONS[name].title for name in ("tanh", "relu", "sigmoid", "linear")}
#: There is room to draw this many hidden layers, units in one of them, and units in all.
MOST_LAYERS, MOST_IN_A_LAYER, MOST_UNITS = 6, 16, 48
#: Every row is drawn, so a larger table is learnt from a sample, and the page says so.
MOST_ROWS = 1000
MOST_STEPS = 30_000
#: Newton and BFGS read every row at each step, and need far fewer steps.
USUAL_STEPS, FEW_STEPS = 3000, 100
#: The per cent of rows that are held back for testing, where it is not a half.
USUAL_TEST = {"chebyshev": 0, "own": 20}
#: Small, good and large rates for the opening example. Links without rates rely on these, so they are not searched for.
RATES = {
    "plain": (0.003, 0.03, 6.0),
    **dict.fromkeys(["momentum", "nesterov", "adam", "adamw"], (0.0003, 0.01, 2.0)),
    "adagrad": (0.01, 0.1, 10.0),
    "rmsprop": (0.0001, 0.003, 1.0),
    "adadelta": (0.1, 1.0, 300.0),
    **dict.fromkeys(["newton", "bfgs"], (0.001, 0.1, 30.0)),
}


class Task(NamedTuple):
    train: Dataset
    test: Dataset
    regression: bool

    @property
    def coordinates(self) -> int:
        return int(self.train.x.shape[1])

    @property
    def places(self) -> Array:
        """(rows, 2): where each training row is drawn."""
        return np.column_stack([self.train.x, self.train.y])[:, :2]


class Data(Record):
    own: OwnData | None = OWN
    data: Annotated[str, AfterValidator(needs_table)] = one_of(DATA_SETS | {"own": ""}, "Data")
    noise: Annotated[int, within(0, 100, "Noise, %")] = 0
    test: Annotated[int, Field(ge=0, le=90)] | None = Field(
        None, title="Test rows, %", description="a whole number from 0 to 90"
    )
    seed: Seed = 0

    @cached
    def task(self) -> Task:
        if self.own and self.data == "own":
            regression = not np.isin(self.own.dataset.y, [0, 1]).all()
            whole = _standardised(self.own.dataset.sample(MOST_ROWS, self.seed), regression)
        else:
            whole = patterns.pattern(self.data, self.noise / 100, self.seed)
            regression = self.data in patterns.NUMBERS
        share = USUAL_TEST.get(self.data, 50) if self.test is None else self.test
        return Task(*whole.split(share / 100, self.seed), regression)


def _standardised(data: Dataset, regression: bool) -> Dataset:
    """Initial weights assume numbers of about 1. The names, which the axes show, say what was done."""
    if len(data.x_names) > 2:
        raise InputError("A network's picture has room for two x columns at most.")
    if np.ptp(data.y) == 0:
        raise InputError(f"{data.y_name} is the same in every row, so there is nothing to learn.")
    names = (
        f"{symbol}: {name}, standardised" for symbol, name in zip(("x₁", "x₂"), data.x_names, strict=False)
    )
    data = replace(data.scaled("standardised"), x_names=tuple(names))
    if regression:
        return replace(data, y=(data.y - data.y.mean()) / data.y.std(), y_name=f"{data.y_name}, standardised")
    return data


def _without_empty_layers(layers: tuple[int, ...]) -> tuple[int, ...]:
    """A link cannot spell an empty list, so no layers at all is a single 0."""
    if sum(layers) > MOST_UNITS:
        raise ValueError("too many units")
    return tuple(filter(None, layers)) or (0,)


Units = Annotated[int, Field(ge=0, le=MOST_IN_A_LAYER)]
InputName = Annotated[str, Field(pattern=f"^({'|'.join(INPUTS)})$")]


class Model(Record):
    inputs: Annotated[tuple[InputName, ...], Listed, Field(min_length=1)] | None = Field(
        None, title="Inputs", description=f"one or more of {', '.join(INPUTS)}"
    )
    layers: Annotated[tuple[Units, ...], Listed, AfterValidator(_without_empty_layers)] = Field(
        (4, 2),
        max_length=MOST_LAYERS,
        title="The network",
        description=f"up to {MOST_LAYERS} layers of up to {MOST_IN_A_LAYER} units, with {MOST_UNITS} at most in all",
    )
    activation: str = one_of(ACTIVATION_TITLES, "Activation")
    half: bool = Field(False, title="Loss")
    l1: Annotated[float, within(0.0, 1000.0, "L1 penalty")] = 0.0
    l2: Annotated[float, within(0.0, 1000.0, "L2 penalty")] = 0.0

    @property
    def widths(self) -> list[int]:
        return list(filter(None, self.layers))

    @property
    def input_titles(self) -> list[str]:
        return [each.title for name, each in INPUTS.items() if name in (self.inputs or ())]

    def inputs_at(self, points: Array) -> Array:
        """(m, coordinates) -> (m, inputs)."""
        chosen = [each for name, each in INPUTS.items() if name in (self.inputs or ())]
        for each in chosen:
            if each.coordinates > points.shape[1]:
                raise InputError(f"The input {each.title} needs a second x column, and this data has one.")
        return np.column_stack([each.of(points) for each in chosen])


class Training(Record):
    source: Data
    model: Model
    optimizer: OptimizerRecipe = Field(Plain(), title="Optimizer", description=f"one {OPTIMIZER_RULE}")
    batch: Annotated[int, within(1, MOST_ROWS, "Batch size")] = 10
    steps: Annotated[int, within(1, MOST_STEPS, "Steps")] = USUAL_STEPS

    @cached
    def network(self) -> Network:
        (train, _, regression), model = self.source.task(), self.model
        x, y = checked_rows(model.inputs_at(train.x), train.y, model.input_titles)
        return Network(
            x,
            y,
            model.widths,
            model.activation,
            decay=model.l2,
            l1=model.l1,
            regression=regression,
            half=model.half,
        )


class Worked(Record):
    """The training row that is worked in numbers, and a step to keep for that besides the usual frames."""

    row: Annotated[int, within(1, MOST_ROWS, "Point")] = 1
    step: Annotated[int, within(0, MOST_STEPS, "Go to step")] = 0


class NetworkSwitches(Record):
    view: Literal["model", "3d", "contours", "curvature", "point"] = "model"
    compare: Literal["one", "three"] = "one"


class NetworkSettings(Settings):
    patience = 3

    chosen: Training
    worked: Worked
    switches: NetworkSwitches

    @property
    def training(self) -> Training:
        """One point is worked on a network of two hidden units. The chosen one is kept for the other views."""
        if self.switches.view != "point":
            return self.chosen
        small = self.chosen.model.model_copy(update={"layers": (2,), "inputs": self.defaults()["inputs"]})
        return self.chosen.model_copy(update={"model": small})

    def defaults(self) -> dict[str, object]:
        source = self.chosen.source
        return {"inputs": ("x1", "x2")[: source.task().coordinates], "test": USUAL_TEST.get(source.data, 50)}

    def suggest(self) -> list[float]:
        three = list(RATES[name_of(self.chosen.optimizer)])
        return three if self.switches.compare == "three" else three[1:2]

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        if changes.keys() & {"data", "own"}:
            changes = self._for_other_data(changes) | changes
        if "optimizer" in changes:
            uses_curvature = Training.of(changes)[0].optimizer.uses_curvature
            if uses_curvature != self.chosen.optimizer.uses_curvature:
                changes = {"steps": FEW_STEPS if uses_curvature else USUAL_STEPS} | changes
        if "test" in changes:  # which changes the training rows
            changes["row"] = 1
        if "near" in changes:  # a click on the picture
            places = self.chosen.source.task().places
            changes["row"] = int(norm(places - changes.pop("near")).argmin()) + 1
        if changes.get("view") == "point":
            changes["compare"] = "one"
        if changes.get("compare") == "three" and self.switches.view == "point":
            changes["view"] = "model"
        if (
            changes.get("compare", self.switches.compare) != self.switches.compare
        ):  # a lone rate is the middle one
            rates = self.typed_rates
            changes = {"rates": [None, *rates, None] if len(rates) == 1 else rates[1:2]} | changes
        return changes

    def _for_other_data(self, changes: dict[str, Any]) -> dict[str, Any]:
        """The inputs and the test share stay as they are, if the new data is like the old."""
        old = self.chosen.source
        new, _ = Data.of(old.flat() | changes | {"test": 0})
        resets: dict[str, Any] = {"row": 1}
        if new.task().coordinates != old.task().coordinates:
            resets["inputs"] = None
        if USUAL_TEST.get(new.data) != USUAL_TEST.get(old.data):
            resets["test"] = None
        return resets

    def replays_after(self, old: Self) -> bool:
        """A new run is watched from its start. Another view of the same run is not."""
        return (self.chosen, self.rates) != (old.chosen, old.rates)

    def changeable(self, track: int) -> set[str]:
        model = self.chosen.model
        has_room = sum(max(units, ROOMY) for units in model.widths) <= MOST_UNITS
        return (
            {"rate", "steps", "activation", "bfgs"}
            | ({"decay"} if model.l1 or model.l2 else set())
            | ({"units"} if has_room and self.switches.view != "point" else set())
        )

    def edit_for(self, remedy: Remedy, track: int) -> dict[str, object]:
        edit = {name: remedy.changes.get(name, getattr(self.chosen, name)) for name in ("optimizer", "steps")}
        if network := remedy.changes.get("problem"):
            edit |= {"activation": network.activation, "l1": network.l1, "l2": network.decay}
            edit |= {} if self.switches.view == "point" else {"layers": network.widths}
        return edit
