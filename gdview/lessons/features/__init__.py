"""Least squares with several features, or with the powers of one."""

import numpy as np

from gdcore import Run, sweep
from gdcore.arrays import Array
from gdcore.recording import thinned
from gdview.lessons.features import scenery
from gdview.lessons.features.results import best_stop
from gdview.lessons.features.settings import FeatureSettings
from gdview.scene.records import Lesson
from gdview.scene.tracks import tracks_of

_CURVE = "data=curve&validation=40&seed=12"
_FLEXIBLE = f"{_CURVE}&degree=9&steps=10000&rates=0.001,0.01,0.1"
PRESETS = {
    "Raw units": "standardise=false&view=contours",
    "Correlated": "data=diabetes&features=bmi,s1,s2&view=contours",
    "Underfit": f"{_CURVE}&degree=1",
    "Overfit": _FLEXIBLE,
    "Stop early": f"{_FLEXIBLE}&at=443",
    "Ridge": f"{_FLEXIBLE}&l2=0.05",
}
#: Each frame holds a whole fit, so there are fewer than on the other pages.
FRAMES = 121


def fit_features(settings: FeatureSettings) -> Lesson:
    model, steps = settings.model, settings.steps
    task, frames = model.task(), thinned(steps, FRAMES)
    keep = None if task.validation else frames  # the best step to stop may be any of them
    runs = sweep(task.problem, task.start, settings.chosen_rates, steps, keep=keep)
    stops = {run: best_stop(task.validation, run) for run in runs} if task.validation else {}
    shown = np.union1d(frames, [stop.step for stop in stops.values()]) if stops else None

    def of_run(run: Run) -> dict[str, Array]:
        return {"stop": np.array([stops[run].step]), "lowest": np.array([stops[run].loss])} if stops else {}

    is_fit, pair = settings.switches.view == "fit", settings.plotted_pair()
    picture = scenery.fits(model, steps) if is_fit else scenery.contours(model, steps, pair)
    return Lesson(picture.scenery, tracks_of(runs, picture.channels, of_run, frames=shown), runs, steps)
