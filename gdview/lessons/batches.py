"""Full-batch, mini-batch and stochastic descent, side by side."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from gdcore import InputError, Run, descend, suggest
from gdcore.arrays import Array
from gdcore.batches import Batches
from gdcore.numerals import brief, counted, rounded
from gdcore.problems.quadratic import contours_through
from gdcore.recording import thinned
from gdcore.schedules import Constant
from gdcore.sweeps import MAX_STEPS
from gdcore.verdicts.remedies import Remedy
from gdview import panels
from gdview.fitting import Fit, FitSettings
from gdview.recipes import SCHEDULE_RULE, ScheduleRecipe
from gdview.scene import Axis, Board, Card, Lane, Lesson, Mark, Scene, Scenery, Track
from gdview.settings import Steps, cached, within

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


class BatchSettings(FitSettings):
    steps: Steps = 200
    view: Literal["3d", "contours"] = "contours"
    batch: Annotated[int, within(2, MOST_BATCH, "Mini-batch size")] = 16
    shuffle: bool = Field(True, title="Shuffle each epoch")
    schedule: ScheduleRecipe = Field(Constant(), title="Schedule", description=SCHEDULE_RULE)
    clock: Literal["updates", "rows"] = Field("updates", title="Clock")
    epochs: Annotated[int, within(1, MOST_EPOCHS, "Epochs")] = 2
    seeds: Annotated[int, within(1, MOST_SEEDS, "Seeds shown")] = 1

    def suggest(self) -> list[float]:
        """One rate for all three, well below the limit: a single row can be far more curved than the mean."""
        problem = self.fit().problem
        return [
            min(suggest(problem, self.start_point(), 100).good, rounded(problem.stability_limit / 20, 1))
        ] * 3

    def changeable(self, track: int) -> set[str]:
        """On the clock of rows seen, another batch size would change the number of updates too."""
        return super().changeable(track) | (
            {"batch_size"} if (track, self.clock) == (1, "updates") else set()
        )

    def most(self, track: int) -> dict[str, int]:
        epochs = min(MAX_STEPS // self.seeds // self.sizes()[0], MOST_EPOCHS)
        steps = epochs * self._per_epoch(track) if self.clock == "rows" else MAX_STEPS // self.seeds
        return {"steps": steps, "batch_size": MOST_BATCH}

    def edit_for(self, remedy: Remedy, track: int) -> dict[str, object]:
        if remedy.change == "steps" and self.clock == "rows":
            return {"epochs": remedy.changes["steps"] // self._per_epoch(track)}
        return (
            {"batch": remedy.changes["batch_size"]}
            if remedy.change == "batch_size"
            else super().edit_for(remedy, track)
        )

    def _per_epoch(self, track: int) -> int:
        return Batches(self.sizes()[0], self.sizes()[track]).per_epoch

    def sizes(self) -> list[int]:
        rows = self.fit().problem.rows
        return [rows, min(self.batch, rows), 1]


def compare_batches(settings: BatchSettings) -> Lesson:
    rows = settings.fit().problem.rows
    end = settings.epochs * rows if settings.clock == "rows" else settings.steps
    if end > MAX_STEPS:
        raise InputError(
            f"One row at a time, {counted(settings.epochs, 'epoch')} of {rows:,} rows would take {end:,} updates, "
            f"and the limit is {MAX_STEPS:,}. Ask for fewer epochs, or let the clock count updates."
        )
    if end * settings.seeds > MAX_STEPS:
        raise InputError(f"Updates times seeds may come to {MAX_STEPS:,} at most. Ask for fewer of either.")
    names = ["Full batch", f"Mini-batch of {settings.sizes()[1]:,}", "One row at a time"]
    common = settings.for_scenery()
    lanes = map(partial(_lane, common.without("batch")), settings.sizes(), settings.chosen_rates, names)
    runs, tracks = zip(*lanes, strict=True)
    return Lesson(Scene(_scenery(common.without("shuffle", "schedule")), tracks, end), runs)


@cached
def _lane(settings: BatchSettings, size: int, rate: float, name: str) -> Lane:
    fit, by_rows = settings.fit(), settings.clock == "rows"
    problem = fit.problem
    steps = settings.epochs * Batches(problem.rows, size).per_epoch if by_rows else settings.steps

    def from_seed(seed: int, record: bool = False) -> Run:
        options = {
            "batch_size": size,
            "shuffle": settings.shuffle,
            "schedule": settings.schedule,
            "seed": seed,
        }
        keep = thinned(steps, MOST_FRAMES)
        return descend(problem, settings.start_point(), rate, steps, keep=keep, record=record, **options)

    run = from_seed(settings.seed, record=True)
    seen = run.details["rows_seen"]
    channels = panels.fit_channels(fit, run.params) | _inside(fit, run)
    channels |= {"update": run.steps.astype(float), "epoch": seen / problem.rows, "rate": run.details["rate"]}
    for other in range(1, settings.seeds if run.method.batch_size else 0):
        params = np.full_like(run.params, np.nan)  # another seed may overflow sooner, or later
        path = from_seed(settings.seed + other).params[: len(params)]
        params[: len(path)] = path
        further = panels.fit_channels(fit, params)
        channels |= {f"seed{other}_{key}": further[key] for key in ("w", "b", "loss", "excess")}
    return Lane(run, Track.of(run, channels | ({"step": seen} if by_rows else {}), name))


@np.errstate(all="ignore")
def _inside(fit: Fit, run: Run) -> dict[str, Array]:
    """Each update's rows, its own loss and contour, and its way downhill beside that of all the rows."""
    problem, params = fit.problem, run.params
    channels = _arrow("all", fit, params, problem.gradient(params))
    if not run.method.batch_size:
        return channels | {"lit_x": fit.points[0][None], "lit_y": fit.points[1][None]}
    gradient, loss = run.details["gradient"], run.details["batch_loss"]
    # A short last batch repeats its rows, to fill the array.
    lit = np.array([np.resize(rows, min(run.method.batch_size, MOST_LIT)) for rows in run.batch_rows])
    units = 1 / np.sqrt(np.diag(problem.hessian))
    hessians = np.array([problem.batch_hessian(rows) for rows in run.batch_rows]) * np.outer(units, units)
    ring = params[:, None] + contours_through(hessians, gradient * units, 37) * units
    channels |= {
        "lit_x": problem.x[lit, 0],
        "lit_y": problem.y[lit],
        "ring_w": ring[..., 0],
        "ring_b": ring[..., 1],
    }
    return channels | _arrow("batch", fit, params, gradient) | {"batch_loss": loss}


def _stretch(fit: Fit) -> float:
    """Arrows are minus the gradient times this. At the rate itself they would be too short to see."""
    return rounded(fit.problem.stability_limit / 3, 1)


def _arrow(name: str, fit: Fit, params: Array, gradient: Array) -> dict[str, Array]:
    w, b = np.stack([params, params - _stretch(fit) * gradient], axis=1).transpose(2, 0, 1)
    return {f"{name}_w": w, f"{name}_b": b}


def legend(settings: BatchSettings) -> str:
    lit = f" (the first {MOST_LIT} of them)" if settings.sizes()[1] > MOST_LIT else ""
    return (
        f"Purple is the current batch: its rows{lit}, its own contour through the ball, and its way downhill. "
        f"The other arrow is downhill for all the rows. Both are minus the gradient, times "
        f"{brief(_stretch(settings.fit()))}. The bold loss curve is for all the rows. Faint behind it are the "
        "other seeds and, on the linear axis, each batch's own loss, which can lie below the minimum."
    )


@cached
def _scenery(settings: BatchSettings) -> Scenery:
    fit, by_rows = settings.fit(), settings.clock == "rows"
    clock = Axis("epochs", 0, settings.epochs) if by_rows else Axis.clock(settings.steps, "update")
    others = [f"seed{other}_" for other in range(1, settings.seeds)]

    def card(track: int) -> Card:
        batch = Mark("dashes", ("ring_w", "ring_b"), track, "slope", hold=True)
        arrows = [
            replace(batch, kind="arrow", at=("all_w", "all_b"), colour="ink"),
            replace(batch, kind="arrow", at=("batch_w", "batch_b"), label="batch"),
        ]
        surface, contours = panels.ground_panels(fit, track, over=[batch, *arrows])
        ground = [
            replace(
                panel,
                marks=[
                    *(Mark("ghost", [seed + key for key in keys], track) for seed in others),
                    *(replace(mark, label="") if mark.kind == "star" else mark for mark in panel.marks),
                ],
            )
            for panel, keys in ((surface, ("w", "b", "loss")), (contours, ("w", "b")))
        ]
        data = panels.data_panel(fit, track, under=[replace(batch, kind="lit", at=("lit_x", "lit_y"))])
        loss = panels.loss_panels([track], against="epoch" if by_rows else "step", ghosts=["batch_", *others])
        tally = Board(
            "Cost so far",
            [["update {update:6}", "epoch {epoch:3}", "rate {rate:3}"]],
            [36, 32, 32],
            track=track,
        )
        return Card([track], [*ground, data, *loss], [tally])

    return Scenery(
        panels.fit_stills(fit, settings.start_point(), clock),
        [card(track) for track in range(3)],
        [panels.VIEW, panels.AXIS],
        clock="rows seen" if by_rows else "update",
    )
