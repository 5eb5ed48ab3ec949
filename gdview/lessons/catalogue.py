"""The animated lessons. Each has a page of the same name in pages/."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gdview.lessons import (
    batches,
    classify,
    debug,
    depth,
    features,
    hill,
    line,
    network,
    race,
    rates,
    scaling,
    start,
)
from gdview.lessons.classify.settings import ClassifySettings
from gdview.lessons.features.settings import FeatureSettings
from gdview.lessons.network.settings import NetworkSettings
from gdview.lessons.race.settings import RaceSettings
from gdview.scene.records import Lesson
from gdview.settings.records import Settings


class Entry(NamedTuple):
    title: str
    settings: type[Settings]
    build: Callable[[Any], Lesson]
    #: "line", "features", "classes" or "network", if it takes a table. Pages of one kind share their choice of data.
    data_kind: str = ""
    section: str = ""  # of the menu


BASICS, FURTHER, PRACTICE = "The basics", "Going further", "Practice"
#: The first is the front page.
LESSONS = {
    "rates": Entry("Learning rates", rates.RateSettings, rates.compare_rates, "line"),
    "start": Entry("Start here", start.StartSettings, start.tell),
    "hill": Entry("One step", hill.HillSettings, hill.roll, section=BASICS),
    "line": Entry("Fitting a line", line.LineSettings, line.work_through, "line", BASICS),
    "scaling": Entry("Scaling", scaling.ScalingSettings, scaling.compare_scalings, "line", BASICS),
    "features": Entry("Several features", FeatureSettings, features.fit_features, "features", FURTHER),
    "batches": Entry("Batches", batches.BatchSettings, batches.compare_batches, "line", FURTHER),
    "optimizers": Entry("Optimizers", RaceSettings, race.race, "line", FURTHER),
    "classify": Entry("Classifying", ClassifySettings, classify.classify, "classes", FURTHER),
    "network": Entry("Networks", NetworkSettings, network.train, "network", FURTHER),
    "depth": Entry("Depth", depth.DepthSettings, depth.train, section=FURTHER),
    "debug": Entry("Debugging", debug.DebugSettings, debug.debug, "line", PRACTICE),
}


def name_of(settings: Settings) -> str:
    return next(name for name, entry in LESSONS.items() if type(settings) is entry.settings)
