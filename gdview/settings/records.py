"""A lesson's settings. They are composed of small records, and a link spells them as one flat list of keys."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Any, ClassVar, Self
from urllib.parse import parse_qsl

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from gdcore import InputError
from gdcore.numerals import exact
from gdcore.optimizers import Optimizer
from gdcore.schedules import Schedule
from gdcore.searches import Search
from gdcore.verdicts.remedies import Remedy
from gdview.scene.records import LETTERS
from gdview.settings.fields import Listed, RateOrBlank
from gdview.settings.recipes import spell
from gdview.settings.tables import OwnData

LINK_VERSION = "1"


class Record(BaseModel):
    """Its fields are values, or smaller records. A value's `description` finishes the sentence "It must be ..."."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, extra="forbid", arbitrary_types_allowed=True, defer_build=True
    )

    @classmethod
    @cache
    def parts(cls) -> dict[str, Any]:
        kinds = {name: field.annotation for name, field in cls.model_fields.items()}
        return {
            name: kind
            for name, kind in kinds.items()
            if isinstance(kind, type(Record)) and issubclass(kind, Record)
        }

    @classmethod
    @cache
    def link_fields(cls) -> dict[str, FieldInfo]:
        """The values' fields, those within its parts included."""
        own = {name: field for name, field in cls.model_fields.items() if name not in cls.parts()}
        return own | {
            key: field for part in cls.parts().values() for key, field in part.link_fields().items()
        }

    def flat(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name not in self.parts()}
        return own | {
            key: value for name in self.parts() for key, value in getattr(self, name).flat().items()
        }

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> tuple[Self, dict[str, ValidationError]]:
        """The record with these flat values, less any that are bad, and the error for each of those."""
        fields = {key: values[key] for key in cls.model_fields if key in values and key not in cls.parts()}
        errors: dict[str, ValidationError] = {}
        for name, part in cls.parts().items():
            fields[name], more = part.of(values)
            errors |= more
        try:
            return cls(**fields), errors
        except ValidationError as error:
            errors |= {str(each["loc"][0]): error for each in error.errors()}
            return cls(**{key: value for key, value in fields.items() if key not in errors}), errors

    @property
    def is_private(self) -> bool:
        """Whether it holds a visitor's own table."""
        return self.flat().get("own") is not None


class Settings(Record):
    #: The query that the bare path opens. A new opening example goes here, so that each key keeps its default.
    opening: ClassVar[str] = ""
    #: How many times the usual work a search for a remedy may take.
    patience: ClassVar[int] = 1

    rates: Annotated[tuple[RateOrBlank, ...], Listed] = Field(
        (),
        max_length=len(LETTERS),
        title="A learning rate",
        description="a number greater than zero, such as 0.05 or 1e-12",
    )
    suggested: str = Field("", pattern=f"^[{LETTERS}]*$", description="the letters of some rates, such as AC")
    at: int | None = Field(None, ge=0, description="the number of a step")
    present: bool = False
    #: What the player changes by itself, before Python hears of it.
    switches: Record

    def suggest(self) -> Sequence[float]:
        """The rates that suit the other settings, one for each track."""
        raise NotImplementedError

    def defaults(self) -> dict[str, object]:
        """Values for the keys that are None because their default depends on other keys."""
        return {}

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        """An edit together with whatever must change along with it."""
        return changes

    def replays_after(self, old: Self) -> bool:
        """Whether the player starts again after an edit from these settings. If not, its clock stays where it is."""
        return False

    def changeable(self, track: int) -> set[str]:
        """The sorts of remedy that the page can apply to this run."""
        return {"rate"} | ({"steps", "start", "schedule", "standardise"} & set(self.link_fields()))

    def most(self, track: int) -> dict[str, int]:
        """The page's limits on what a remedy may ask for."""
        rules = self.link_fields()["steps"].metadata if "steps" in self.link_fields() else []
        return next(({"steps": rule.le} for rule in rules if hasattr(rule, "le")), {})

    def edit_for(self, remedy: Remedy, track: int) -> dict[str, object]:
        """The edit that makes a remedy's changes, apart from its rate."""
        edit = {
            name: value for name, value in remedy.changes.items() if name in {"steps", "start", "schedule"}
        }
        return edit | {"standardise": True} if remedy.change == "standardise" else edit

    @property
    def chosen_rates(self) -> list[float]:
        return [rate for rate in self.rates if rate is not None]

    @property
    def typed_rates(self) -> list[float | None]:
        """None in place of each that is only a suggestion."""
        return [None if LETTERS[i] in self.suggested else rate for i, rate in enumerate(self.rates)]

    def edited(self, changes: Mapping[str, object]) -> Self:
        """Apply changes such as {"steps": 50, "rates.1": "0.1"}. Suggested rates follow; typed ones stay."""
        values: dict[str, Any] = self.flat() | {"rates": self.typed_rates, "suggested": "", "at": None}
        for path, value in self.implied(dict(changes)).items():
            key, _, index = path.partition(".")
            values[key] = (
                [value if str(i) == index else old for i, old in enumerate(values[key])] if index else value
            )
        settings, errors = self.of(values)
        for key, error in errors.items():
            problem = error.errors()[0]
            if isinstance(cause := problem.get("ctx", {}).get("error"), InputError):
                raise cause
            raise InputError(
                f"{self.link_fields()[key].title or key} must be {self._rule(key)}, not {_quoted(problem['input'])}."
            )
        return settings._with_defaults()._with_rates()

    def link(self) -> dict[str, str]:
        """Every value spelt out, so that a later change of default cannot alter the link.

        A table is only named, which keeps it out of history and logs, unless it came from a link.
        """
        values = {key: value for key, value in self.flat().items() if not self.link_fields()[key].exclude}
        if (own := values.get("own")) and own.from_link:
            values |= {"own": None, "table": own.token}
        return {key: _spelt(value) for key, value in values.items() if value not in (None, "")} | {
            "v": LINK_VERSION
        }

    def shared_link(self) -> dict[str, str] | None:
        """The link to give to others, if one can hold the lesson."""
        link, own = self.link(), self.flat().get("own")
        if link.pop("own", None) and own:
            return link | {"table": own.token} if own.token else None
        return link

    @classmethod
    def from_link(cls, query: Mapping[str, Any]) -> tuple[Self, list[str]]:
        """The settings in a link, and a sentence for each part of it that could not be used."""
        values: dict[str, Any] = dict(query or parse_qsl(cls.opening))
        if (version := values.pop("v", LINK_VERSION)) != LINK_VERSION:
            raise InputError(f"This link is in format {_quoted(version)}, which this release cannot read.")
        if "table" in values and "own" in cls.link_fields():
            values["own"] = OwnData.from_token(values.pop("table"))
        settings, errors = cls.of(values)
        settings, bad = (
            settings._with_defaults(),
            [key for key in values if key in errors or key not in cls.link_fields()],
        )
        if len(settings.rates) not in (0, len(settings.suggest())):
            settings, bad = settings.model_copy(update={"rates": ()}), [*bad, "rates"]
        settings = settings._with_rates()
        return settings, [settings._complaint(key, values[key]) for key in bad]

    def _with_defaults(self) -> Self:
        values = self.flat()
        missing = {key: value for key, value in self.defaults().items() if values[key] is None}
        return self.of(values | missing)[0] if missing else self

    def _with_rates(self) -> Self:
        """Fill each missing rate with its suggestion, and note in `suggested` which rates are those."""
        suggestions = self.suggest()
        rates = self.rates or (None,) * len(suggestions)
        letters = "".join(
            letter
            for letter, rate, suggestion in zip(LETTERS, rates, suggestions, strict=False)
            if rate is None or (letter in self.suggested and rate == suggestion)
        )
        filled = tuple(rate or suggestion for rate, suggestion in zip(rates, suggestions, strict=True))
        return self.model_copy(update={"rates": filled, "suggested": letters})

    def _complaint(self, key: str, text: object) -> str:
        if key not in self.link_fields():
            return f"The link has {_quoted(key)}, which is not a setting of this page."
        if (key, text) == ("data", "own") and "own" in self.link_fields():
            return (
                "This lesson used a table of your own, which is not in its link or here. Load the file again."
            )
        rule = self._rule(key)
        if key == "rates" and len(self.rates) > 1:
            rule = f"{len(self.rates)} rates with commas between, each {rule}"
        instead = f"Using {self.link()[key]} instead." if key in self.link() else "It is left out."
        return f"The link gives {key} as {_quoted(text)}, but that must be {rule}. {instead}"

    @classmethod
    def _rule(cls, key: str) -> str:
        field = cls.link_fields()[key]
        options = getattr(field.annotation, "__args__", ("true", "false"))
        return field.description or "one of " + ", ".join(options)


def _spelt(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case float():
            return exact(value)
        case tuple() | list():
            return ",".join(map(_spelt, value))
        case Optimizer() | Schedule() | Search() | None:
            return spell(value)
        case OwnData():
            return value.name
    return str(value)


def _quoted(value: object) -> str:
    text = _spelt(value)
    return f"“{text[:60]}{'…' if len(text) > 60 else ''}”" if text else "nothing"
