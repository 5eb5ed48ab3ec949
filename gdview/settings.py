"""A lesson's settings: one frozen record that is its link, its cache key and its only state."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Annotated, Any, ClassVar, Concatenate, ParamSpec, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
)

from gdcore import InputError
from gdcore.numerals import exact
from gdcore.sweeps import MAX_STEPS
from gdcore.verdicts.remedies import Remedy
from gdview.cache import SHARED, Store, V
from gdview.scene import LETTERS

LINK_VERSION = "1"


def _typed_number(value: object) -> object:
    """Accept 0,05 and a typographic minus. 1,000 could be read two ways, so it is left to fail."""
    if not isinstance(value, str):
        return value
    text = value.strip().replace("−", "-")
    return text if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text) else text.replace(",", ".")


def _blank(text: object) -> object:
    return None if text == "" else text


def _rising(span: tuple[float, float]) -> tuple[float, float]:
    if not span[1] - span[0] > 1e-9 * max(abs(span[0]), 1e-30):
        raise ValueError("the ends must be in order, and far enough apart to draw between")
    return span


def one_of(options: Mapping[str, str], title: str, default: str | None = None) -> Any:
    """A field that holds one of a table's keys: the first, unless told otherwise."""
    pattern, description = f"^({'|'.join(options)})$", "one of " + ", ".join(options)
    return Field(default or next(iter(options)), pattern=pattern, title=title, description=description)


def within(low: float, high: float, title: str) -> Any:
    """A field's bounds, with the words for them. Whole ends mean a whole number."""
    kind = "whole number" if isinstance(high, int) else "number"
    return Field(ge=low, le=high, title=title, description=f"a {kind} from {low:,.0f} to {high:,.0f}")


Listed = BeforeValidator(lambda value: value.split(",") if isinstance(value, str) else value)
Number = Annotated[float, Field(ge=-1e50, le=1e50), BeforeValidator(_typed_number)]
Rate = Annotated[float, Field(ge=1e-150, le=1e150), BeforeValidator(_typed_number)]
RateOrBlank = Annotated[Rate | None, BeforeValidator(_blank)]
Span = Annotated[tuple[Number, Number], AfterValidator(_rising), Listed]
Seed = Annotated[int, within(0, 999_999, "Seed")]
Steps = Annotated[int, within(1, MAX_STEPS, "Steps")]
NUMBER: TypeAdapter[float] = TypeAdapter(Number)


class Settings(BaseModel):
    """A field's `description` finishes the sentence "It must be ..." in messages about bad values."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="forbid", arbitrary_types_allowed=True)

    #: What the player deals with by itself, besides the rates. No scenery depends on these.
    switches: ClassVar[tuple[str, ...]] = ()

    rates: Annotated[tuple[RateOrBlank, ...], Listed] = Field(
        (),
        max_length=len(LETTERS),
        title="A learning rate",
        description="a number greater than zero, such as 0.05 or 1e-12",
    )
    suggested: str = Field("", pattern=f"^[{LETTERS}]*$", description="the letters of some rates, such as AC")
    at: int | None = Field(None, ge=0, description="the number of a step")
    present: bool = False

    def suggest(self) -> Sequence[float]:
        """The rates that suit the other settings, one for each track."""
        raise NotImplementedError

    def defaults(self) -> dict[str, object]:
        """Values for the fields that are None because their default depends on other fields."""
        return {}

    def implied(self, changes: dict[str, Any]) -> dict[str, Any]:
        """An edit together with whatever must change along with it."""
        return changes

    def changeable(self, track: int) -> set[str]:
        """The sorts of remedy that the page can apply to this run."""
        return {"rate", "steps", "start", "schedule", "standardise"} & {"rate", *type(self).model_fields}

    def most(self, track: int) -> dict[str, int]:
        """The page's limits on what a remedy may ask for."""
        return {
            "steps": next(
                rule.le for rule in type(self).model_fields["steps"].metadata if hasattr(rule, "le")
            )
        }

    def edit_for(self, remedy: Remedy, track: int) -> dict[str, object]:
        """The edit that makes a remedy's changes, apart from its rate."""
        edit = {
            name: value for name, value in remedy.changes.items() if name in {"steps", "start", "schedule"}
        }
        return edit | {"standardise": True} if remedy.change == "standardise" else edit

    @property
    def store(self) -> Store:
        """Where results for these settings are remembered."""
        return SHARED

    @property
    def chosen_rates(self) -> list[float]:
        return [rate for rate in self.rates if rate is not None]

    def completed(self) -> Self:
        """Fill each missing rate with its suggestion, and note in `suggested` which rates are those."""
        self = self._defaulted()
        suggestions = self.suggest()
        rates = self.rates or (None,) * len(suggestions)
        letters = "".join(
            letter
            for letter, rate, suggestion in zip(LETTERS, rates, suggestions, strict=False)
            if rate is None or (letter in self.suggested and rate == suggestion)
        )
        filled = tuple(rate or suggestion for rate, suggestion in zip(rates, suggestions, strict=True))
        return self.model_copy(update={"rates": filled, "suggested": letters})

    def _defaulted(self) -> Self:
        return self.model_copy(update={k: v for k, v in self.defaults().items() if getattr(self, k) is None})

    def edited(self, changes: Mapping[str, object]) -> Self:
        """Apply changes such as {"steps": 50, "rates.1": "0.1"}. Suggested rates follow; typed ones stay."""
        typed = [None if LETTERS[i] in self.suggested else rate for i, rate in enumerate(self.rates)]
        values: dict[str, Any] = dict(self) | {"rates": typed, "suggested": "", "at": None}
        for path, value in self.implied(dict(changes)).items():
            key, _, index = path.partition(".")
            if index:
                value = [value if str(i) == index else old for i, old in enumerate(values[key])]
            values[key] = value
        try:
            return self.model_validate(values).completed()
        except ValidationError as error:
            problem = error.errors()[0]
            if isinstance(cause := problem.get("ctx", {}).get("error"), InputError):
                raise cause from None
            key = str(problem["loc"][0])
            title = type(self).model_fields[key].title or key
            raise InputError(f"{title} must be {self._rule(key)}, not {_quoted(problem['input'])}.") from None

    def without(self, *keys: str) -> Self:
        return self.model_copy(update={key: type(self).model_fields[key].default for key in keys})

    def for_scenery(self) -> Self:
        return self.without("rates", "suggested", "at", "present", *self.switches)

    def link(self) -> dict[str, str]:
        """Every value spelt out, so that a later change of default cannot alter the link."""
        values = {key: _spelt(value) for key, value in self.model_dump().items() if value not in (None, "")}
        return {**values, "v": LINK_VERSION}

    def shared_link(self) -> dict[str, str] | None:
        """The link to give to others, if one can hold the lesson."""
        return self.link()

    @classmethod
    def from_link(cls, query: Mapping[str, object]) -> tuple[Self, list[str]]:
        """The settings in a link, and a sentence for each part of it that could not be used."""
        values: dict[str, Any] = dict(query)
        version = values.pop("v", LINK_VERSION)
        if version != LINK_VERSION:
            raise InputError(f"This link is in format {_quoted(version)}, which this release cannot read.")
        bad: dict[str, object] = {}
        try:
            cls.model_validate(values)
        except ValidationError as error:
            bad = {key: values.pop(key) for key in dict.fromkeys(str(e["loc"][0]) for e in error.errors())}
        settings = cls.model_validate(values)._defaulted()
        count = len(settings.suggest())
        if len(settings.rates) not in (0, count):
            bad["rates"], settings = values["rates"], settings.without("rates")
        settings = settings.completed()
        return settings, [settings._complaint(key, text) for key, text in bad.items()]

    def _complaint(self, key: str, text: object) -> str:
        if key not in type(self).model_fields:
            return f"The link has {_quoted(key)}, which is not a setting of this page."
        rule = self._rule(key)
        if key == "rates" and len(self.rates) > 1:
            rule = f"{len(self.rates)} rates with commas between, each {rule}"
        instead = f"Using {self.link()[key]} instead." if key in self.link() else "It is left out."
        return f"The link gives {key} as {_quoted(text)}, but that must be {rule}. {instead}"

    @classmethod
    def _rule(cls, key: str) -> str:
        field = cls.model_fields[key]
        options = getattr(field.annotation, "__args__", ("true", "false"))
        return field.description or "one of " + ", ".join(options)


S = TypeVar("S", bound=Settings)
P = ParamSpec("P")


def cached(function: Callable[Concatenate[S, P], V]) -> Callable[Concatenate[S, P], V]:
    """Remember a function of settings and hashable values. Callers blank what it does not need, with `without`."""

    @wraps(function)
    def remembered(settings: S, /, *values: P.args, **named: P.kwargs) -> V:
        key = (function, *settings.model_dump().values(), *values, *named.items())
        return settings.store.fetch(key, lambda: function(settings, *values, **named))

    return remembered


def _spelt(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case float():
            return exact(value)
        case tuple() | list():
            return ",".join(map(_spelt, value))
        case _:
            return str(value)


def _quoted(value: object) -> str:
    text = _spelt(value)
    return f"“{text[:60]}{'…' if len(text) > 60 else ''}”"
