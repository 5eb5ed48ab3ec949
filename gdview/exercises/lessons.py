"""Borrowing a lesson's runs, and linking to its page."""

from collections.abc import Sequence
from typing import TypeVar
from urllib.parse import urlencode

from gdcore import Run
from gdview.lessons.catalogue import LESSONS, name_of
from gdview.scene.records import Lesson
from gdview.settings.records import Settings

S = TypeVar("S", bound=Settings)


def set_up(kind: type[S], **values: object) -> S:
    settings, complaints = kind.from_link(values)
    assert not complaints, complaints
    return settings


def build(settings: Settings) -> Lesson:
    return LESSONS[name_of(settings)].build(settings)


def runs(settings: Settings) -> Sequence[Run]:
    """The very runs that the player will show."""
    return build(settings).runs


def address(settings: Settings) -> str:
    """Relative, so that it holds under any sub-path. The first lesson is the front page."""
    name = name_of(settings)
    return f"./{'' if name == next(iter(LESSONS)) else name}?{urlencode(settings.link())}"
