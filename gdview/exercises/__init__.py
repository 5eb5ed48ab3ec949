"""Predict, then run. To add an exercise, write a function from a generator to a Question, and list it here."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from numpy.random import RandomState

from gdcore.seeds import seeded
from gdview.exercises import by_hand, curves, fits, networks, surfaces
from gdview.exercises.questions import Question, Result


class Exercise(NamedTuple):
    title: str  # on show before the answer is in, so it must not hint at it
    draw: Callable[[RandomState], Question]
    #: How many sets of numbers homework draws from. A slow exercise has few, so that a class is marked in seconds.
    variants: int = 1_000_000


#: By the key that links use, in teaching order.
EXERCISES = {
    "one-step": Exercise("One step by hand", curves.one_step),
    "step-length": Exercise("The length of a step", curves.step_length),
    "several-steps": Exercise("Several steps", by_hand.several_steps),
    "fate": Exercise("What does this rate do?", by_hand.fate),
    "convex": Exercise("A convex loss", curves.convex),
    "largest-rate": Exercise("The largest rate", curves.largest_rate),
    "loss": Exercise("The loss of a line", by_hand.loss_of_a_line),
    "line-step": Exercise("A line by hand", fits.line_step),
    "what-moves": Exercise("What descent changes", fits.what_moves, 20),
    "best-loss": Exercise("The final loss", fits.best_loss),
    "half": Exercise("Halving the loss", fits.half),
    "zigzag": Exercise("A zigzag", fits.zigzag),
    "usual-rate": Exercise("A rate of 0.01", fits.usual_rate, 20),
    "flat-loss": Exercise("A flat loss curve", fits.flat_loss),
    "scaling": Exercise("Standardising", fits.scaling, 20),
    "one-row": Exercise("One row at a time", fits.one_row, 10),
    "direction": Exercise("Which way is down?", surfaces.direction),
    "fewest-steps": Exercise("The fewest steps", surfaces.fewest_steps),
    "zero-gradient": Exercise("A zero gradient", surfaces.zero_gradient, 20),
    "start": Exercise("Another start", surfaces.another_start, 10),
    "momentum": Exercise("How much momentum?", surfaces.momentum),
    "momentum-steps": Exercise("Momentum by hand", by_hand.momentum_steps),
    "adam": Exercise("A race with Adam", surfaces.adam, 20),
    "deep-network": Exercise("Two deep networks", networks.lower_rate, 2),
}
MOST_DRAWS = 50


@lru_cache(maxsize=1024)
def pose(key: str, seed: int) -> Question:
    """Each exercise has a stream of its own, or one seed would shuffle all their options alike."""
    random = seeded(crc32(f"{key} {seed}".encode()))
    for _ in range(MOST_DRAWS):
        question = EXERCISES[key].draw(random)
        if question.apt and question.is_fair:
            return question.shuffled(random)
    raise AssertionError(f"The exercise {key} draws no fair question from seed {seed}.")


@lru_cache(maxsize=4096)
def mark(key: str, seed: int, answer: str) -> Result:
    return pose(key, seed).mark(answer)
