"""One student's way through the set: the exercise that is open, and the answers committed so far."""

from secrets import randbelow
from typing import Any, Literal

from pydantic import Field

from gdcore import InputError
from gdview.exercises import EXERCISES, lessons, pose
from gdview.exercises.preview import preview
from gdview.exercises.questions import Question, Result
from gdview.scene import Lesson
from gdview.settings import Seed, Settings, one_of
from gdview.visit import Visit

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


def unanswered(settings: ExerciseSettings) -> Lesson:
    return Lesson(preview(settings.question.settings), [])


class Sitting:
    """Kept in the visitor's session, and nowhere else."""

    def __init__(self) -> None:
        self._results: dict[tuple[str, int], Result] = {}
        self._watching: tuple[Result, Visit[Any]] | None = None
        self._complaint = ""  # about the last answer, if it could not be marked

    def result(self, exercise: str, seed: int) -> Result | None:
        return self._results.get((exercise, seed))

    def results(self, seed: int) -> dict[str, Result]:
        return {key: result for key in EXERCISES if (result := self.result(key, seed))}

    def commit(self, settings: ExerciseSettings, answer: str) -> None:
        """The first answer that can be marked stands."""
        try:
            self._results.setdefault((settings.exercise, settings.seed), settings.question.mark(answer))
        except InputError as error:
            self._complaint = str(error)

    def take_complaint(self) -> str:
        complaint, self._complaint = self._complaint, ""
        return complaint

    def following(self, settings: ExerciseSettings) -> str | None:
        """The next exercise that has no answer yet, going round to the first."""
        keys = list(EXERCISES)
        after = keys.index(settings.exercise) + 1
        return next(
            (key for key in keys[after:] + keys[: after - 1] if not self.result(key, settings.seed)), None
        )

    def watch(self, result: Result) -> Visit[Any]:
        """The run, open to the player's edits. It has a choice of data of its own, which no other page sees."""
        if self._watching and self._watching[0] is result:
            shown = self._watching[1]
            shown.refresh(shown.settings.link())
            return shown
        shown = Visit(type(result.settings), lessons.build, {})
        shown.refresh(result.settings.link())
        shown.replays = self._watching[1].replays + 1 if self._watching else 0
        self._watching = result, shown
        return shown
