"""A saved lesson: a JSON file with the settings and, if they use it, the visitor's own data."""

from typing import Literal

from pydantic import BaseModel, ValidationError

from gdcore import InputError
from gdview.lessons.catalogue import LESSONS, name_of
from gdview.own import Columns, OwnData, TableSettings
from gdview.settings import Settings

VERSION = 1


class Heading(BaseModel):
    format: Literal["gradient-descent-lab"]
    version: int


class SavedLesson(Heading):
    page: str
    settings: dict[str, str]  # as in a link, and checked in the same way
    table: Columns | None = None


def write(settings: Settings) -> str:
    own = settings.in_use if isinstance(settings, TableSettings) else None
    return SavedLesson(
        format="gradient-descent-lab",
        version=VERSION,
        page=name_of(settings),
        settings=Settings.link(settings),
        table=own.columns() if own else None,
    ).model_dump_json()


def read(content: bytes) -> tuple[str, dict[str, object]]:
    """The page, and the query that opens the lesson on it."""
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
    query: dict[str, object] = dict(lesson.settings)
    return lesson.page, query | ({"own": OwnData(lesson.table.dataset())} if lesson.table else {})
