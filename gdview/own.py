"""A visitor's own data, and how it travels in a link or a saved lesson."""

import base64
import zlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, Field, ValidationError, ValidationInfo, field_validator

from gdcore import InputError
from gdcore.data.datasets import Dataset
from gdcore.lazy import lazy
from gdcore.problems.rows import MAX_ROWS, checked_rows
from gdview.cache import SHARED, Store
from gdview.settings import Settings

if TYPE_CHECKING:
    from gdcore.tables import Selection, Table

MOST_LINK_ROWS = 500
MOST_LINK_CHARACTERS = 4000  # servers and mail programs start to cut links at about 8,000


class Columns(BaseModel):
    """The chosen columns, as stored. Where y is a class, `classes` names its 0 and its 1."""

    x_names: list[str] = Field(min_length=1, max_length=2)
    y_name: str
    classes: tuple[str, str] = ("0", "1")
    x: list[list[float]] = Field(min_length=1, max_length=2)  # a list for each name
    y: list[float] = Field(max_length=MAX_ROWS)

    def dataset(self) -> Dataset:
        if {len(column) for column in self.x} != {len(self.y)} or len(self.x) != len(self.x_names):
            raise InputError("The stored table is damaged: its columns differ in length.")
        x, y = checked_rows(np.transpose(self.x), self.y, self.x_names)
        return Dataset(x, y, tuple(self.x_names), self.y_name, classes=self.classes)


class Choice(NamedTuple):
    x: tuple[str, ...]
    y: str
    positive: str | None = None  # for classes: the label to set against the rest


class Origin(NamedTuple):
    table: "Table"
    choice: Choice
    selection: "Selection"


class OwnData:
    """All that is worked out from it is kept in its own store, and so reaches no other visitor."""

    def __init__(self, dataset: Dataset, origin: Origin | None = None, *, from_link: bool = False) -> None:
        self.dataset, self.from_link = dataset, from_link
        self.origin = origin  # None if it came in a link or a saved lesson
        self.store = Store(megabytes=96)

    @classmethod
    def chosen(cls, table: "Table", choice: Choice, classes: bool) -> Self:
        selection = table.select_classes(*choice) if classes else table.select(choice.x, choice.y)
        return cls(selection.dataset, Origin(table, choice, selection))

    def columns(self) -> Columns:
        data = self.dataset
        x, y = data.x.T.tolist(), data.y.tolist()
        return Columns(x_names=list(data.x_names), y_name=data.y_name, classes=data.classes, x=x, y=y)

    @lazy
    def token(self) -> str | None:
        """The data as text for a link, if it is small enough."""
        if len(self.dataset.y) > MOST_LINK_ROWS:
            return None
        token = base64.urlsafe_b64encode(zlib.compress(self.columns().model_dump_json().encode())).decode()
        return token.rstrip("=") if len(token) <= MOST_LINK_CHARACTERS else None

    @classmethod
    def from_token(cls, token: str) -> Self:
        try:
            packed = base64.urlsafe_b64decode(token[:MOST_LINK_CHARACTERS] + "===")
            inflater = zlib.decompressobj()
            columns = Columns.model_validate_json(inflater.decompress(packed, max_length=200_000))
        except (ValueError, ValidationError, zlib.error):
            raise InputError("The table in this link is damaged, or the link has been cut short.") from None
        return cls(columns.dataset(), from_link=True)


class TableSettings(Settings):
    """Settings whose `data` may be "own"."""

    #: Whether the lesson sorts rows into classes, rather than fitting a number.
    classes: ClassVar[bool] = False
    #: The settings that say which data, and so go with a visitor to other pages of the same kind.
    carried: ClassVar[tuple[str, ...]] = ()

    own: OwnData | None = Field(None, exclude=True, description="left out")
    data: str

    @field_validator("data")
    @classmethod
    def _loaded(cls, data: str, info: ValidationInfo) -> str:
        if data == "own" and not info.data.get("own"):
            raise ValueError("there is no table")
        return data

    @property
    def in_use(self) -> OwnData | None:
        return self.own if self.data == "own" else None

    @property
    def store(self) -> Store:
        return self.in_use.store if self.in_use else SHARED

    def link(self) -> dict[str, str]:
        """A table stays out of the address bar, and so out of history and logs, unless it came from there."""
        return (self.shared_link() if self.in_use and self.in_use.from_link else None) or super().link()

    def shared_link(self) -> dict[str, str] | None:
        if not self.in_use:
            return super().link()
        return super().link() | {"table": self.in_use.token} if self.in_use.token else None

    def _complaint(self, key: str, text: object) -> str:
        if (key, text) == ("data", "own"):
            return "Your own table is not in this link, and a reload forgets it. Load it again to carry on with it."
        return super()._complaint(key, text)

    @classmethod
    def from_link(cls, query: Mapping[str, object]) -> tuple[Self, list[str]]:
        values: dict[str, Any] = dict(query)
        if "table" in values:
            values["own"] = OwnData.from_token(values.pop("table"))
        if isinstance(own := values.get("own"), OwnData):
            data = own.dataset
            if not (np.isin(data.y, [0, 1]).all() if cls.classes else len(data.x_names) == 1):
                raise InputError("The stored table is for a different lesson.")
        return super().from_link(values)
