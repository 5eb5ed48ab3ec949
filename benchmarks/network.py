"""Epochs a second on TensorFlow Playground's opening problem: 250 rows, batches of 10, and tanh layers of 4 and 2."""

from itertools import count

from benchmarks.report import milliseconds, row, table
from gdview import player
from gdview.lessons import network
from gdview.lessons.network.settings import NetworkSettings
from gdview.scene.wire import pack

#: Playground trains one epoch for each frame that it draws.
PLAYGROUND = 57
_seeds = count()


def epochs_a_second(**query: str) -> float:
    """From settings to the bytes that are sent: data, training, verdicts and pictures. A new seed defeats the caches."""
    epochs = []

    def build() -> None:
        settings, _ = NetworkSettings.from_link({"seed": str(next(_seeds)), **query})
        lesson = network.train(settings)
        pack([lesson.scenery, player.motion(lesson, settings)])
        epochs.append(float(lesson.tracks[0].channels["epoch"][-1]))

    seconds = milliseconds(build, repeats=9) / 1000
    return epochs[0] / seconds


def measure() -> None:
    table("Training a network, with its pictures' data, against TensorFlow Playground")
    row(
        "The opening run of `/network`", epochs_a_second(), PLAYGROUND, "epochs/s", "10x", more_is_better=True
    )
    three = epochs_a_second(compare="three")
    row("Each of three rates, side by side", three, PLAYGROUND, "epochs/s", "", more_is_better=True)


if __name__ == "__main__":
    measure()
