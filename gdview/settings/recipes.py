"""Optimizers, schedules and line searches as text in a link: a name and every one of its numbers, such as momentum:0.9."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import partial
from typing import Annotated, TypeAlias

from pydantic import PlainValidator, ValidationError

from gdcore import InputError
from gdcore.numerals import exact
from gdcore.optimizers import OPTIMIZERS, Optimizer
from gdcore.schedules import SCHEDULES, Schedule
from gdcore.searches import SEARCHES, Search
from gdview.settings.fields import NUMBER

Made: TypeAlias = Optimizer | Schedule | Search | None
#: No search is a choice too, and calling its type makes it.
_SEARCHES = {"none": type(None), **SEARCHES}
_NAMES = {kind: name for registry in (OPTIMIZERS, SCHEDULES, _SEARCHES) for name, kind in registry.items()}


def name_of(made: Made) -> str:
    return _NAMES[type(made)]


def spell(made: Made, **typed: str) -> str:
    numbers = {name: exact(value) for name, value in (vars(made) if made else {}).items()} | typed
    return ":".join([name_of(made), *numbers.values()])


def _read(text: object, registry: Mapping[str, type]) -> object:
    if type(text) in registry.values():
        return text
    name, *words = str(text).split(":")
    settings = fields(kind) if is_dataclass(kind := registry.get(name)) else ()
    if name not in registry or len(words) > len(settings):
        raise ValueError("not a recipe")
    numbers: dict[str, float] = {}
    for field, word in zip(settings, words, strict=False):
        try:
            number = NUMBER.validate_python(word)
        except ValidationError:
            raise InputError(f"{field.name} must be a number, not “{word[:60]}”.") from None
        if field.type is int and not number.is_integer():
            raise InputError(f"{field.name} must be a whole number, not {word}.")
        numbers[field.name] = int(number) if field.type is int else number
    return registry[name](**numbers)


OptimizerRecipe = Annotated[Optimizer, PlainValidator(partial(_read, registry=OPTIMIZERS))]
ScheduleRecipe = Annotated[Schedule, PlainValidator(partial(_read, registry=SCHEDULES))]
SearchRecipe = Annotated[Search | None, PlainValidator(partial(_read, registry=_SEARCHES))]
SEARCH_RULE = f"one of {', '.join(_SEARCHES)}, with any numbers after colons"
OPTIMIZER_RULE = f"of {', '.join(OPTIMIZERS)}, with any numbers after colons"
SCHEDULE_RULE = f"one of {', '.join(SCHEDULES)}, with its numbers after colons"
