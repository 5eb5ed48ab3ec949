"""A saved lesson: a JSON file with the settings and, if they use it, the visitor's own data."""

from typing import Literal

from pydantic import BaseModel, ValidationError

from gdcore import InputError
from gdview.lessons.catalogue import LESSONS, name_of
from gdview.settings.records import Settings
from gdview.settings.tables import Columns, OwnData

VERSION = 1


class Heading(BaseModel):
    format: Literal["gradient-descent-lab"]
    version: int


class SavedLesson(Heading):
    page: str
    settings: dict[str, str]  # as in a link, and checked in the same way
    table: Columns | None = None


def write(settings: Settings) -> str:
    own = settings.flat().get("own")
    return SavedLesson(
        format="gradient-descent-lab",
        version=VERSION,
        page=name_of(settings),
        settings={key: value for key, value in settings.link().items() if key not in {"own", "table"}},
        table=own.columns() if own else None,
    ).model_dump_json()


def read(content: bytes) -> tuple[str, dict[str, str], OwnData | None]:
    """The page, the query that opens the lesson on it, and any table."""
    try:
        version = Heading.model_validate_json(content).version
    except ValidationError:
        raise InputError("This is not a saved lesson, or the file has been cut short.") from None
    if version != VERSION:
        raise InputError(
            f"This lesson is in format {version}, which this release cannot read. Update the app."
        )
    try:
        lesson = SavedLesson.model_validate_json(content)
    except ValidationError as error:
        part = ".".join(map(str, error.errors()[0]["loc"]))[:60]
        raise InputError(f"The saved lesson is damaged: its “{part}” cannot be read.") from None
    if lesson.page not in LESSONS:
        raise InputError(
            f"The saved lesson is for a page called “{lesson.page[:60]}”, which this release lacks."
        )
    return lesson.page, lesson.settings, OwnData.of(lesson.table.dataset()) if lesson.table else None
