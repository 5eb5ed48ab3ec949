"""The picture beside an open question: the problem and the start, with nothing that the run will reveal."""

from collections.abc import Mapping

import numpy as np

from gdcore.arrays import Array, Indices
from gdview.exercises import lessons
from gdview.lessons.depth import DepthSettings
from gdview.lessons.hill import HillSettings
from gdview.lessons.line_fit import LineData
from gdview.lessons.race.settings import RaceSettings
from gdview.scene import figures, labelled
from gdview.scene.records import Axis, Card, Lesson, Mark, Panel, Scenery, Still, Track
from gdview.settings.records import Settings


def preview(settings: Settings) -> Lesson:
    """Built afresh rather than hidden, so that the browser is not even sent the run."""
    match settings:
        case HillSettings():
            return _start("The curve and the start", settings, "hill", ("x", "loss"))
        case RaceSettings() if settings.where.landscape != "fit":
            return _start("Loss contours and the start", settings, "contours", ("x", "y"))
        case DepthSettings():
            return _still("The data", labelled.scatter(settings.training.dataset()), {})
    values = settings.flat()
    fit = LineData.of(values)[0].fit("standardised" if values.get("standardise") else "raw", False)
    axes = Axis(fit.x_title, *fit.ends.tolist()), figures.padded(fit.data.y_name, fit.heights)
    return _still("The data", figures.flat(*axes, [figures.points(*fit.points)]), {})


def _start(name: str, settings: Settings, still: str, channels: tuple[str, str]) -> Lesson:
    lesson = lessons.build(settings)
    place = {channel: lesson.tracks[0].channels[channel][:1] for channel in channels}
    return _still(name, lesson.scenery.stills[still], place)


def _still(name: str, still: Still, place: Mapping[str, Array | Indices]) -> Lesson:
    panel = Panel(name, "start", [Mark("trail", list(place))] if place else [], main=True)
    track = Track("", "", "", "", {"step": np.zeros(1), **place})
    return Lesson(Scenery({"start": still}, [Card([], [panel])], clock=""), [track], [], 0)
