"""Which exercise is open, and with whose numbers."""

from secrets import randbelow
from typing import Literal

from pydantic import Field

from gdview.exercises import EXERCISES, pose
from gdview.exercises.preview import preview
from gdview.exercises.questions import Question
from gdview.lessons.catalogue import PRACTICE, Entry
from gdview.settings.fields import Seed, one_of
from gdview.settings.records import Settings

TITLES = {key: exercise.title for key, exercise in EXERCISES.items()}


def fresh_seed() -> int:
    return randbelow(1_000_000)


class ExerciseSettings(Settings):
    exercise: str = one_of(TITLES, "Exercise")
    seed: Seed = Field(default_factory=fresh_seed)
    rates: tuple[()] = Field((), exclude=True, description="left out")
    present: Literal[False] = Field(False, exclude=True, description="left out")

    def suggest(self) -> tuple[()]:
        return ()

    @property
    def question(self) -> Question:
        return pose(self.exercise, self.seed)


EXERCISES_PAGE = Entry(
    "Exercises", ExerciseSettings, lambda settings: preview(settings.question.settings), section=PRACTICE
)
