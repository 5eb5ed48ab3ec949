"""Full-batch, mini-batch and stochastic descent, side by side."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from gdcore import InputError, Run, descend
from gdcore.arrays import Array
from gdcore.batches import Batches
from gdcore.numerals import brief, counted, rounded
from gdcore.problems.quadratic import contours_through
from gdcore.recording import thinned
from gdcore.schedules import Constant
from gdcore.sweeps import MAX_STEPS
from gdcore.verdicts.remedies import Remedy
from gdview.lessons.line_fit import CAPTION, Fit, FitSwitches, Line
from gdview.scene import panels
from gdview.scene.bowl import Bowl
from gdview.scene.records import Axis, Board, Card, Lesson, Mark, Panel, Scenery, Still, Track
from gdview.scene.tracks import tracks_of
from gdview.settings.cache import cached
from gdview.settings.fields import Steps, within
from gdview.settings.recipes import SCHEDULE_RULE, ScheduleRecipe
from gdview.settings.records import Record, Settings

_FEW_ROWS = "data=synthetic&size=32&noise=6&batch=8&rates=0.05,0.05,0.05&steps=1600&axis=log&seeds=3"
PRESETS = {
    "Noise floor": _FEW_ROWS,
    "Decay removes it": f"{_FEW_ROWS}&schedule=exponential:0.996",
    "Fair cost": "clock=rows",
}
MOST_FRAMES = 451  # each carries a batch's rows and its contour
MOST_LIT = 128
MOST_SEEDS = 5
MOST_BATCH = MOST_EPOCHS = 10_000


class Length(Record):
    """How long the runs are, and how many of each are shown."""

    clock: Literal["updates", "rows"] = Field("updates", title="Clock")
    steps: Steps = 200
    epochs: Annotated[int, within(1, MOST_EPOCHS, "Epochs")] = 2
    seeds: Annotated[int, within(1, MOST_SEEDS, "Seeds shown")] = 1

    def most_epochs(self, rows: int) -> int:
        return min(MAX_STEPS // self.seeds // rows, MOST_EPOCHS)


class Sampling(Record):
    shuffle: bool = Field(True, title="Shuffle each epoch")
    schedule: ScheduleRecipe = Field(Constant(), title="Schedule", description=SCHEDULE_RULE)


class BatchSwitches(FitSwitches):
    view: Literal["3d", "contours"] = "contours"


class BatchSettings(Settings):
    opening = "axis=log"  # on which each run's noise floor can be seen

    line: Line
    length: Length
    sampling: Sampling
    batch: Annotated[int, within(2, MOST_BATCH, "Mini-batch size")] = 16
    switches: BatchSwitches

    @property
    def rows(self) -> int:
        return self.line.fit().problem.rows

    def sizes(self) -> list[int]:
        return [self.rows, min(self.batch, self.rows), 1]

    def suggest(self) -> list[float]:
        return [_rate(self.line)] * 3

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        if (
            changes.get("clock") == "rows"
        ):  # the field for epochs appears only now, so it opens at a number that fits
            changes = {"epochs": min(self.length.epochs, self.length.most_epochs(self.rows) or 1)} | changes
        return self.line.implied(changes)

    def changeable(self, track: int) -> set[str]:
        """On the clock of rows seen, another batch size would change the number of updates too."""
        return super().changeable(track) | (
            {"batch_size"} if (track, self.length.clock) == (1, "updates") else set()
        )

    def most(self, track: int) -> dict[str, int]:
        by_rows = self.length.most_epochs(self.rows) * self._per_epoch(track)
        steps = by_rows if self.length.clock == "rows" else MAX_STEPS // self.length.seeds
        return {"steps": steps, "batch_size": MOST_BATCH}

    def edit_for(self, remedy: Remedy, track: int) -> dict[str, object]:
        if remedy.change == "steps" and self.length.clock == "rows":
            return {"epochs": remedy.changes["steps"] // self._per_epoch(track)}
        if remedy.change == "batch_size":
            return {"batch": remedy.changes["batch_size"]}
        return super().edit_for(remedy, track)

    def _per_epoch(self, track: int) -> int:
        return Batches(self.rows, self.sizes()[track]).per_epoch


def compare_batches(settings: BatchSettings) -> Lesson:
    line, length, rows = settings.line, settings.length, settings.rows
    end = length.epochs * rows if length.clock == "rows" else length.steps
    if end * length.seeds > MAX_STEPS:
        way_out = f"Ask for {MAX_STEPS // length.seeds:,} steps at most, or fewer seeds."
        if length.clock == "rows":
            most = length.most_epochs(rows)
            fewer = f"Ask for {counted(most, 'epoch')} at most" if most else "Use fewer rows or seeds"
            way_out = f"{fewer}, or let the clock count updates."
        raise InputError(
            f"One row at a time would take {end * length.seeds:,} updates, and the limit is {MAX_STEPS:,}. {way_out}"
        )
    names = ["Full batch", f"Mini-batch of {settings.sizes()[1]:,}", "One row at a time"]
    each = map(
        partial(_descend, line, length, settings.sampling), settings.sizes(), settings.chosen_rates, names
    )
    runs, tracks = zip(*each, strict=True)
    return Lesson(_scenery(line, length), tracks, runs, end)


@cached
def _descend(
    line: Line, length: Length, sampling: Sampling, size: int, rate: float, name: str
) -> tuple[Run, Track]:
    """Each run is remembered by itself, so that changing one does not repeat the others."""
    picture, by_rows = line.picture(), length.clock == "rows"
    problem = picture.fit.problem
    steps = length.epochs * Batches(problem.rows, size).per_epoch if by_rows else length.steps
    options: dict[str, Any] = {"batch_size": size, "keep": thinned(steps, MOST_FRAMES), **dict(sampling)}
    from_seed = partial(descend, problem, picture.start, rate, steps, **options)

    run = from_seed(seed=line.source.seed, record=True)
    seen, channels = run.details["rows_seen"], _inside(picture.fit, run)
    channels |= {"update": run.steps.astype(float), "epoch": seen / problem.rows, "rate": run.details["rate"]}
    for other in range(1, length.seeds if run.method.batch_size else 0):
        params = np.full_like(run.params, np.nan)  # another seed may overflow sooner, or later
        path = from_seed(seed=line.source.seed + other).params[: len(params)]
        params[: len(path)] = path
        channels |= {f"seed{other}_{key}": values for key, values in picture.surface.channels(params).items()}
    channels |= {"step": seen} if by_rows else {}
    return run, tracks_of([run], picture.channels, lambda run: channels, name=name)[0]


@np.errstate(all="ignore")
def _inside(fit: Fit, run: Run) -> dict[str, Array]:
    """Each update's rows, its own contour, and its way downhill beside that of all the rows."""
    problem, params = fit.problem, run.params
    channels = _arrow("all", fit, params, problem.gradient(params))
    if not run.method.batch_size:
        return channels
    gradient = run.details["gradient"]
    # A short last batch repeats its rows, to fill the array.
    lit = np.array([np.resize(rows, min(run.method.batch_size, MOST_LIT)) for rows in run.batch_rows])
    units = 1 / np.sqrt(np.diag(problem.hessian))
    hessians = np.array([problem.batch_hessian(rows) for rows in run.batch_rows]) * np.outer(units, units)
    ring = params[:, None] + contours_through(hessians, gradient * units, 37) * units
    channels |= {
        "lit_x": problem.x[lit, 0],
        "lit_y": problem.y[lit],
        "ring_x": ring[..., 0],
        "ring_y": ring[..., 1],
    }
    return channels | _arrow("batch", fit, params, gradient)


def _stretch(fit: Fit) -> float:
    """Arrows are minus the gradient times this. At the rate itself they would be too short to see."""
    return rounded(fit.problem.stability_limit / 3, 1)


def _arrow(name: str, fit: Fit, params: Array, gradient: Array) -> dict[str, Array]:
    w, b = np.stack([params, params - _stretch(fit) * gradient], axis=1).transpose(2, 0, 1)
    return {f"{name}_x": w, f"{name}_y": b}


def legend(settings: BatchSettings) -> str:
    lit = f" (the first {MOST_LIT} of them)" if settings.sizes()[1] > MOST_LIT else ""
    return (
        "The bold arrow is downhill for the current batch, and the dashed line is that batch’s own contour through "
        f"the ball. The faint arrow is downhill for all the rows. Both are minus the gradient, times "
        f"{brief(_stretch(settings.line.fit()))}. Among the data, a batch’s rows{lit} take the colour of their run. "
        "The bold loss curves are for all the rows, and any faint ones are for other seeds."
    )


def _rate(line: Line) -> float:
    """Well below the limit: a single row can be far more curved than the mean."""
    return min(line.suggestion(100).good, rounded(line.fit().problem.stability_limit / 20, 1))


def _close_up(line: Line) -> Still:
    """The contours near the minimum. At the suggested rate, they hold about twice the wandering of single rows."""
    problem, start = line.fit().problem, line.start_point()
    noise = (
        _rate(line) * problem.least_loss * np.trace(problem.hessian) / 2
    )  # the excess loss that it settles at
    share = np.sqrt(3 * noise / (problem.excess(start) or np.inf)).clip(0.05, 0.5)
    return Bowl(problem, problem.minimum + share * (start - problem.minimum), close=True).contours(
        ", close up"
    )


@cached
def _scenery(line: Line, length: Length) -> Scenery:
    picture, close_up, by_rows = line.picture(), _close_up(line), length.clock == "rows"
    clock = Axis("epochs", 0, length.epochs) if by_rows else Axis.clock(length.steps, "update")
    others = [f"seed{other}_" for other in range(1, length.seeds)]

    def card(track: int) -> Card:
        def ghosts(*at: str) -> list[Mark]:
            return [Mark("ghost", [seed + key for key in at], track) for seed in others]

        ring = Mark("dashes", ("ring_x", "ring_y"), track, "muted", hold=True)
        arrows = [
            replace(ring, kind="arrow", at=("all_x", "all_y"), colour="data"),
            replace(ring, kind="arrow", at=("batch_x", "batch_y"), colour="ink"),
        ]
        solid, flat = picture.surface.panels([track], CAPTION)
        star, trail = flat.marks
        window = Mark("dashes", _outline(close_up), colour="data")
        near = [*ghosts("x", "y"), ring, star, replace(trail, label=""), *arrows]
        ground = [
            replace(solid, marks=[*ghosts("x", "y", "height"), *solid.marks]),
            replace(flat, marks=[*ghosts("x", "y"), window, star, trail]),
            Panel("Close to the minimum", "close-up", near),
        ]
        tally = Board(
            "Cost so far",
            [["update {update:6}", "epoch {epoch:2}", "rate {rate:2}"]],
            [35, 35, 30],
            track=track,
        )
        return Card([track], ground, [tally])

    lit = [Mark("lit", ("lit_x", "lit_y"), track, hold=True) for track in (1, 2)]
    losses = panels.loss_panels(range(3), against="epoch" if by_rows else "step", ghosts=others)
    return Scenery(
        picture.stills(clock) | {"close-up": close_up},
        [card(track) for track in range(3)],
        [panels.VIEW, panels.AXIS],
        clock="rows seen" if by_rows else "update",
        shared=[picture.data_panel(0, 1, 2, under=lit), *losses],
        caption="The lower pictures magnify the dashed square. The bold arrow is downhill for one batch, whose contour is dashed. "
        "The fewer its rows, the more it strays from ★.",
    )


def _outline(still: Still) -> tuple[Array, Array]:
    x, y = still.axes
    return np.array([x.low, x.high, x.high, x.low, x.low]), np.array([y.low, y.low, y.high, y.high, y.low])
