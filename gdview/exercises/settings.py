"""Which exercise is open, and with whose numbers."""

from secrets import randbelow
from typing import Annotated, Literal

from pydantic import Field

from gdview.exercises import EXERCISES, pose
from gdview.exercises.homework import Sheet
from gdview.exercises.preview import preview
from gdview.exercises.questions import Question
from gdview.lessons.catalogue import PRACTICE, Entry
from gdview.settings.fields import Listed, Seed, one_of
from gdview.settings.records import Settings

TITLES = {key: exercise.title for key, exercise in EXERCISES.items()}
Exercises = Annotated[
    tuple[Annotated[str, Field(pattern=f"^({'|'.join(TITLES)})$")], ...], Listed, Field(min_length=1)
]
LIST_RULE = f"some of {', '.join(TITLES)}, with commas between"


def fresh_seed() -> int:
    return randbelow(1_000_000)


class ExerciseSettings(Settings):
    exercise: str = one_of(TITLES, "Exercise")
    seed: Seed = Field(default_factory=fresh_seed)
    picked: Exercises | None = Field(None, title="Exercises for the sheet", description=LIST_RULE)
    #: With these it is homework. `place` is the number of the question on screen.
    sheet: Exercises | None = Field(None, description=LIST_RULE)
    edition: Seed | None = Field(None, description="a whole number from 0 to 999,999")
    place: int | None = Field(None, ge=1, description="the number of a question")
    rates: tuple[()] = Field((), exclude=True, description="left out")
    present: Literal[False] = Field(False, exclude=True, description="left out")

    def suggest(self) -> tuple[()]:
        return ()

    @property
    def homework(self) -> Sheet:
        return Sheet(exercises=tuple(dict.fromkeys(self.sheet or ())), edition=self.edition or 0)

    @property
    def question(self) -> Question:
        return pose(self.exercise, self.seed)


EXERCISES_PAGE = Entry(
    "Exercises", ExerciseSettings, lambda settings: preview(settings.question.settings), section=PRACTICE
)
