"""A teacher's sheet, each student's own numbers on it, and the file that they hand in."""

import hashlib
import json
import unicodedata
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from gdcore import InputError
from gdview.exercises import EXERCISES

VERSION = 1
#: Their answers differ from one student to the next.
DEFAULT_SHEET = ("one-step", "loss", "line-step", "several-steps", "fate", "largest-rate", "momentum-steps")
MOST_ID, MOST_WORDS = 80, 1000  # characters


class Sheet(BaseModel):
    model_config = ConfigDict(frozen=True)

    exercises: tuple[str, ...]
    edition: int  # another one gives every student other numbers

    def seed(self, student: str, exercise: str) -> int:
        """Hand-in files rely on this staying as it is."""
        digest = hashlib.sha256(
            f"{self.edition} {exercise} {identity(student)}".encode(errors="replace")
        ).digest()
        return int.from_bytes(digest[:8], "big") % EXERCISES[exercise].variants


class Answer(BaseModel):
    given: Annotated[str, Field(max_length=MOST_WORDS)] = ""
    reason: Annotated[str, Field(max_length=MOST_WORDS)] = ""


class Heading(BaseModel):
    format: Literal["gradient-descent-lab hand-in"]
    version: int


class HandIn(Heading):
    """It holds no score. Anything else in a file is ignored."""

    sheet: Sheet
    student: Annotated[str, Field(max_length=MOST_ID, pattern=r"\S")]
    saved: AwareDatetime
    answers: dict[str, Answer]


def identity(student: str) -> str:
    """An ID without the differences of case and spacing that come of typing it twice."""
    return " ".join(unicodedata.normalize("NFKC", student).casefold().split())


def write(sheet: Sheet, student: str, answers: dict[str, Answer]) -> str:
    values = {"sheet": sheet, "student": student, "saved": datetime.now(UTC), "answers": answers}
    return HandIn(format="gradient-descent-lab hand-in", version=VERSION, **values).model_dump_json(indent=1)


def read(content: bytes) -> HandIn:
    try:
        record = json.loads(content)
        version = Heading.model_validate(record).version
    except (ValueError, RecursionError):
        raise InputError("it is not a hand-in file, or has been cut short") from None
    if version != VERSION:
        raise InputError(f"it is in format {version}, which this release cannot read")
    try:
        return HandIn.model_validate(record)
    except ValidationError as error:
        part = ".".join(map(str, error.errors()[0]["loc"]))[:60]
        raise InputError(f"it is damaged: its “{part}” cannot be read") from None
