"""A faulty loop beside the right one: a slip that is chosen, or whatever a visitor's program printed."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, Field

from gdcore import check, descend
from gdcore.arrays import Array, Indices
from gdcore.checking.diagnosis import CheckedRun
from gdcore.checking.loops import Loop
from gdcore.checking.printed import read_printed
from gdcore.checking.slips import SLIPS
from gdcore.data.datasets import Dataset
from gdcore.method import Method
from gdcore.numerals import brief
from gdview.lessons.line_fit import Fit, FitSwitches, LineData, Picture
from gdview.lessons.runs import beside_right, lesson_of
from gdview.scene.records import Axis, Card, Lesson, Panel, Scenery
from gdview.scene.tracks import tracks_of
from gdview.settings.fields import one_of, within
from gdview.settings.records import Settings

TITLES = {code: slip.heading for code, slip in SLIPS.items()}
#: Made up so that every slip shows: x is off centre, which ties w to b, and y is large enough to round.
EXAMPLE = Fit(
    Dataset(np.arange(-1.0, 4)[:, None], np.array([7.0, 21, 26, 41, 47]), ("x",), "y"), "raw", half=False
)
RATE = 0.09
#: Of a visitor's rows. They travel in the link, which this keeps to a few thousand characters.
MOST_ROWS = 60


def _tidied(text: str) -> str:
    return text and read_printed(text).at_most(MOST_ROWS).as_columns()


class DebugSettings(Settings):
    mode: Literal["slips", "paste", "mine"] = "slips"
    slip: str = one_of(TITLES, "Mistake")
    steps: Annotated[int, within(3, 500, "Steps")] = 80
    source: LineData
    printed: Annotated[str, AfterValidator(_tidied)] = Field(
        "", title="What your program printed", description="lines that each give w and b"
    )
    switches: FitSwitches

    def suggest(self) -> tuple[float]:
        return (RATE,)

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        """Both loops have the one rate. The example's is not the visitor's."""
        if "mode" in changes and (changes["mode"] == "slips") != (self.mode == "slips"):
            return {"rates": ()} | changes
        return {key.replace("rates.1", "rates.0"): value for key, value in changes.items()}

    @property
    def is_asking(self) -> bool:
        return self.mode == "paste" or (self.mode == "mine" and not self.printed)


def debug(settings: DebugSettings) -> Lesson:
    if settings.is_asking:
        return _data_alone(settings.source.fit("raw", half=False))
    if settings.mode == "slips":
        return _demonstrate(settings.slip, settings.chosen_rates[0], settings.steps)
    return _diagnose(settings)


def understood(settings: DebugSettings, run: CheckedRun) -> list[list[str]]:
    """Each row as it was read, and beside it where a right loop is at that step."""
    printed = read_printed(settings.printed).arranged_for(run.problem)
    right = dict(zip((run.right.steps + run.right_from).tolist(), run.right.params, strict=True))
    table = []
    for row, values in enumerate(printed.values):
        is_used = row < len(run.steps)
        step = int(run.steps[row]) if is_used else None
        theirs = [*(run.params[row] if is_used else values[:2]), *values[2:]]
        cells = [brief(value, 6) if np.isfinite(value) else "no number" for value in theirs]
        cells += ["" for _ in range(3 - len(cells))] + [brief(value, 6) for value in right.get(step, [])]
        table.append([f"{step:,}" if is_used else "later", *cells, "", ""][:6])
    return table


class TimesY(Loop):
    """One of the countless other ways to get a derivative wrong: y in place of x."""

    def gradient(self, params: Array, rate: Array, rows: Indices | None) -> Array:
        x, y = EXAMPLE.points
        errors = EXAMPLE.problem.predict(params, x) - y
        return np.column_stack([2 * (errors * y).mean(axis=1), 2 * errors.mean(axis=1)])


@np.errstate(all="ignore")
def _demonstrate(code: str, rate: float, steps: int) -> Lesson:
    """Run the faulty loop, and check its numbers as anyone's would be."""
    problem, method, path = EXAMPLE.problem, Method(steps), [np.zeros((1, 2))]
    kind = SLIPS[code].loop or (TimesY if code == "gradient" else Loop)
    form = kind.forms(problem, method, path[0])[0]
    loop = kind(problem, method, path[0], form, factor=problem.rows if code == "scale" else 1)
    for _ in range(steps):
        path.append(loop.step(path[-1], np.array([[rate]]), None))
    if code == "aliased":
        path = [path[-1]] * len(path)
    if code != "loss":
        return _beside_right(check(problem, path, rate), "Faulty loop", "y")

    x, y = EXAMPLE.points
    reported = (problem.predict(np.vstack(path), x) - y).mean(axis=1) ** 2
    lesson = _beside_right(check(problem, path, rate, reported), "Faulty loop", "y")
    faulty, right = lesson.tracks
    shown = reported[faulty.channels["step"]]
    faulty = replace(
        faulty, channels={**faulty.channels, "loss": shown, "excess": shown - problem.least_loss}
    )
    return replace(lesson, tracks=[faulty, right])


def _diagnose(settings: DebugSettings) -> Lesson:
    """Many programs standardise x first. That is believed only if it explains numbers that raw x does not."""

    def on(fit: Fit) -> CheckedRun:
        printed = read_printed(settings.printed).arranged_for(fit.problem)
        return check(
            fit.problem, printed.values[:, :2], settings.typed_rates[0], printed.losses, printed.steps
        )

    def is_explained(run: CheckedRun) -> bool:
        return run.diagnosis.is_right or bool(run.faults and "gradient" not in run.faults)

    raw = settings.source.fit("raw", half=False)
    run = on(raw)
    if not run.diagnosis.is_right:
        other = on(settings.source.fit("standardised", half=False))
        if other.diagnosis.is_right or (is_explained(other) and not is_explained(run)):
            remarks = ("Your numbers fit x after it has been standardised.", *other.diagnosis.remarks)
            run = replace(other, diagnosis=replace(other.diagnosis, remarks=remarks))
    return _beside_right(run, "Your loop", raw.data.y_name)


def _beside_right(run: CheckedRun, name: str, y_name: str) -> Lesson:
    lesson = lesson_of(beside_right(run, name), y_name)
    caption = "Each ball is a line: its place is w and b, and its height is the loss. ★ is the best line."
    return replace(lesson, scenery=replace(lesson.scenery, caption=caption))


def _data_alone(fit: Fit) -> Lesson:
    runs = [descend(fit.problem, [0, 0], fit.problem.stability_limit / 10, 1)]
    stills = {"data": Picture(fit, fit.problem.minimum).stills(Axis.clock(1))["data"]}
    tracks = [replace(track, heading="", reason="", status="") for track in tracks_of(runs)]
    card = Card([], [Panel("The data", "data", [], main=True)])
    return Lesson(Scenery(stills, [card], clock="", paused="always"), tracks, runs, 1)
