"""The worked example: one line fit, with every number on show."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import numpy as np

from gdcore import Run, descend
from gdcore.arrays import Array
from gdcore.numerals import brief, rounded
from gdcore.recording import thinned
from gdcore.sweeps import MAX_STEPS
from gdview.lessons.line_fit import CAPTION, EXACT, Fit, FitSwitches, Line
from gdview.scene import panels
from gdview.scene.records import Axis, Board, Card, Dials, Ladder, Lesson, Mark, Scenery, Track
from gdview.scene.tracks import MOST_FRAMES, ladder, tracks_of
from gdview.settings.cache import cached
from gdview.settings.fields import Steps, within
from gdview.settings.records import Settings

PRESETS = {
    "Check by hand": "data=houses&standardise=false&half=true&rates=0.1&steps=10&every=1&at=0",
    "Bad first guess": "start=-120,300&steps=100&every=10",
    "Raw units": "standardise=false",
}
BY_HAND = 10  # up to this many rows, each one's prediction and error is shown
MOST_TABLE_ROWS = 201
MOST_ERRORS = 25  # that are drawn
MOST_LINEAR_STEPS = 200  # past this, a linear axis would squeeze the loss's whole fall against its edge


class LineSettings(Settings):
    line: Line
    steps: Steps = 1000
    every: Annotated[int, within(1, MAX_STEPS, "Steps between rows")] = 100
    switches: FitSwitches

    def suggest(self) -> tuple[float]:
        return (self.line.suggestion(self.steps).good,)

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        return self.line.implied(changes)

    def listed_steps(self) -> list[int]:
        return sorted({*range(0, self.steps, self.every)[: MOST_TABLE_ROWS - 1], self.steps})

    def run(self, keep: list[int] | None = None) -> Run:
        return descend(
            self.line.fit().problem, self.line.start_point(), self.chosen_rates[0], self.steps, keep=keep
        )


def work_through(settings: LineSettings) -> Lesson:
    line, steps = settings.line, settings.steps
    runs = [settings.run(keep=[*thinned(steps, MOST_FRAMES), *settings.listed_steps()])]
    tracks = tracks_of(runs, line.picture().channels, partial(_working, line.fit()))
    return Lesson(_scenery(line, steps), tracks, runs, steps, partial(_sliders, line, steps))


def progress(settings: LineSettings, run: Run) -> list[list[str]]:
    """Step, w, b and loss. If the run overflowed, its last finite step is listed."""
    listed = np.isin(run.steps, [*settings.listed_steps(), run.steps[-1]])
    rows = np.column_stack([run.params, run.losses])[listed].tolist()
    return [[f"{step:,}", *map(_precise, row)] for step, row in zip(run.steps[listed], rows, strict=True)]


def comparison(settings: LineSettings, run: Run) -> list[list[str]]:
    """Whose answer, in which units, then w, b and the loss."""
    fit = settings.line.fit()
    standard = settings.line.source.fit("standardised", settings.line.half).data
    answers = {f"Descent, step {run.steps[-1]:,}": run.params[-1], EXACT: fit.reference}
    original = {who: fit.data.in_original_units(params) for who, params in answers.items()}
    return [
        [who, units, *map(_precise, [*convert(original[who]), fit.problem.loss(answers[who])])]
        for units, convert in (("standardised", standard.in_scaled_units), ("original", np.asarray))
        for who in answers
    ]


def _precise(value: Any) -> str:
    return brief(float(value), 8)


def _working(fit: Fit, run: Run) -> dict[str, Array]:
    """The numbers in the update from each step, and for a small table in each of its rows."""
    problem, rows = fit.problem, len(fit.data.y)
    gradient = problem.gradient(run.params)
    sums, after = gradient * rows / (2 * problem.factor), run.params - run.rate * gradient
    channels = {"rate": np.array([run.rate])}
    for i, name in enumerate("wb"):
        channels |= {
            f"sum_{name}": sums[:, i],
            f"gradient_{name}": gradient[:, i],
            f"next_{name}": after[:, i],
        }
    if rows <= BY_HAND:
        x, y = fit.points
        for i, guess in enumerate(problem.predict(run.params, x).T):
            error = guess - y[i]
            channels |= {
                f"guess{i}": guess,
                f"error{i}": error,
                f"times{i}": error * x[i],
                f"square{i}": error**2,
            }
        channels["sum_squares"] = run.losses * rows / problem.factor
    return channels


@cached
def _sliders(line: Line, steps: int) -> Ladder:
    picture = line.picture()
    w, b = map(_stops, picture.surface.contours.axes)
    pairs = np.stack(np.meshgrid(w, b, indexing="ij"), axis=-1).reshape(-1, 2)
    channels = {"step": np.zeros(1), **picture.channels(pairs)}
    grid = Track("", "", "Fitting by eye", "Make the errors, and so the loss, as small as you can.", channels)
    dials = Dials("Fit by eye", "start", {"x": w, "y": b}, picture.surface.names, grid)
    return replace(ladder(picture.fit.problem, picture.start, steps, of_params=picture.channels), dials=dials)


def _stops(axis: Axis) -> Array:
    """About 70 round values, short of the rim so that choosing one does not move the frame."""
    middle, reach = (axis.low + axis.high) / 2, (axis.high - axis.low) * 0.37
    spacing = rounded(reach / 35, 1)
    counts = np.arange(np.ceil((middle - reach) / spacing), (middle + reach) / spacing)
    return np.array([rounded(count * spacing, 14) for count in counts])


@cached
def _scenery(line: Line, steps: int) -> Scenery:
    fit, picture = line.fit(), line.picture()
    rows = len(fit.data.y)
    # Errors spread evenly along x. All of a large table's would be a haze.
    order = fit.points[0].argsort()
    some = [
        values[order[np.unique(np.linspace(0, len(order) - 1, MOST_ERRORS).astype(int))]]
        for values in fit.points
    ]
    errors = [Mark("stems", some, colour="slope", to=(fit.ends, "line")), Mark("lit", some, colour="slope")]
    which = f"the errors of {MOST_ERRORS} of the {rows:,} rows" if rows > MOST_ERRORS else "the errors"
    data = replace(picture.data_panel(0, under=errors), name="Data, fitted line and errors", main=True)
    share = f"{1 if line.half else 2}/{rows:,}"
    update = Board(
        "This step's update",
        [
            [
                f"∂L/∂{name} = {share} × Σ {term} = {share} × {{(sum_{name}):6}} = {{gradient_{name}:6}}",
                f"new {name} = {{{channel}:6}} − {{rate:6}} × {{(gradient_{name}):6}} = {{next_{name}:6}}",
            ]
            for name, channel, term in (("w", "x", "error × x"), ("b", "y", "error"))
        ],
        widths=[54, 46],
    )
    return Scenery(
        picture.stills(Axis.clock(steps, log=steps > MOST_LINEAR_STEPS)),
        [
            Card(
                [0],
                [data, *picture.surface.panels([0], CAPTION), *panels.loss_panels([0])],
                [update],
            )
        ],
        [panels.VIEW, panels.AXIS],
        below=[_by_hand(fit)] if rows <= BY_HAND else [],
        working=[f"{part}_{name}" for part in ("sum", "gradient", "next") for name in "wb"],
        caption=f"The upright lines are {which}. The loss is {'half ' * line.half}the mean of all the squared errors, and the sums "
        "under the pictures give its gradient.",
        note=fit.remark,
    )


def _by_hand(fit: Fit) -> Board:
    rows = [
        [brief(x, 6), brief(y, 6), *(f"{{{name}{i}:6}}" for name in ("guess", "error", "times", "square"))]
        for i, (x, y) in enumerate(zip(*fit.points, strict=True))
    ]
    rows.append(["Σ", "", "", "{sum_b:6}", "{sum_w:6}", "{sum_squares:6}"])
    head = ["x", "y", "prediction = w x + b", "error = prediction − y", "error × x", "error²"]
    return Board("This step, row by row", rows, [12, 12, 20, 20, 18, 18], head)
