"""The animated lessons, in the order of the course. Each has a page of the same name in pages/."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gdview.lessons import batches, classify, depth, hill, line, race, rates, scaling
from gdview.lessons.classify.settings import ClassifySettings
from gdview.lessons.race.settings import RaceSettings
from gdview.scene.records import Lesson
from gdview.settings.records import Settings


class Entry(NamedTuple):
    title: str
    settings: type[Settings]
    build: Callable[[Any], Lesson]
    data_kind: str = (
        ""  # "line" or "classes", if it takes a table. Pages of one kind share their choice of data
    )


LESSONS = {
    "rates": Entry("Learning rates", rates.RateSettings, rates.compare_rates, "line"),
    "hill": Entry("One step", hill.HillSettings, hill.roll),
    "line": Entry("Fitting a line", line.LineSettings, line.work_through, "line"),
    "scaling": Entry("Scaling", scaling.ScalingSettings, scaling.compare_scalings, "line"),
    "batches": Entry("Batches", batches.BatchSettings, batches.compare_batches, "line"),
    "optimizers": Entry("Optimizers", RaceSettings, race.race, "line"),
    "classify": Entry("Classifying", ClassifySettings, classify.classify, "classes"),
    "depth": Entry("Depth", depth.DepthSettings, depth.train),
}


def name_of(settings: Settings) -> str:
    return next(name for name, entry in LESSONS.items() if type(settings) is entry.settings)
