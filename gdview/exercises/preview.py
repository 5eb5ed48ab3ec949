"""The picture beside an open question: the problem and the start, with nothing that the run will reveal."""

from collections.abc import Mapping

import numpy as np

from gdcore.arrays import Array, Indices
from gdview import figures, labelled
from gdview.exercises import lessons
from gdview.fitting import DataSettings, ScaledSettings
from gdview.lessons.depth import DepthSettings
from gdview.lessons.hill import HillSettings
from gdview.lessons.race.settings import RaceSettings
from gdview.scene import Axis, Card, Mark, Panel, Scene, Scenery, Still, Track
from gdview.settings import Settings


def preview(settings: Settings) -> Scene:
    """Built afresh rather than hidden, so that the browser is not even sent the run."""
    match settings:
        case HillSettings():
            return _start("The curve and the start", settings, "hill", ("w", "loss"))
        case RaceSettings() if settings.landscape != "fit":
            return _start("Loss contours and the start", settings, "contours", ("x", "y"))
        case DepthSettings():
            return _still("The data", labelled.scatter(settings.dataset()), {})
    assert isinstance(settings, DataSettings)
    fit = settings.fit() if isinstance(settings, ScaledSettings) else settings.scaled_fit("raw")
    across = fit.data.x_names[0] + ("" if fit.scaling == "raw" else f", {fit.scaling}")
    axes = Axis(across, *fit.ends.tolist()), figures.padded(fit.data.y_name, fit.heights)
    return _still("The data", figures.flat(*axes, [figures.points(*fit.points)]), {})


def _start(name: str, settings: Settings, still: str, channels: tuple[str, str]) -> Scene:
    scene = lessons.build(settings).scene
    place = {channel: scene.tracks[0].channels[channel][:1] for channel in channels}
    return _still(name, scene.scenery.stills[still], place)


def _still(name: str, still: Still, place: Mapping[str, Array | Indices]) -> Scene:
    panel = Panel(name, "start", [Mark("trail", list(place))] if place else [], main=True)
    track = Track("", "", "", "", {"step": np.zeros(1), **place})
    return Scene(Scenery({"start": still}, [Card([0], [panel])]), [track], 0)
