"""A visitor's own data, and how it travels: in a link, in a saved lesson, or as bytes for their tab to keep."""

import base64
import hashlib
import zlib
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, Field, ValidationInfo

from gdcore import InputError
from gdcore.data.datasets import Dataset
from gdcore.lazy import lazy
from gdcore.problems.rows import MAX_FEATURES, MAX_ROWS, checked_rows

MOST_LINK_ROWS = 500
MOST_LINK_CHARACTERS = 4000  # servers and mail programs start to cut links at about 8,000


class Names(BaseModel):
    """Where y is a class, `classes` names its 0 and its 1."""

    x_names: list[str] = Field(min_length=1, max_length=MAX_FEATURES)
    y_name: str
    classes: tuple[str, str] = ("0", "1")


class Columns(Names):
    """The chosen columns, as links and saved lessons store them."""

    x: list[list[float]] = Field(min_length=1, max_length=MAX_FEATURES)  # a list for each name
    y: list[float] = Field(max_length=MAX_ROWS)

    def dataset(self) -> Dataset:
        if {len(column) for column in self.x} != {len(self.y)} or len(self.x) != len(self.x_names):
            raise InputError("The stored table is damaged: its columns differ in length.")
        x, y = checked_rows(np.transpose(self.x), self.y, self.x_names)
        return Dataset(x, y, tuple(self.x_names), self.y_name, classes=self.classes)


def name_for(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


class OwnData:
    """`content` is a line of JSON with the names, and then each column as float64s. Equal contents are equal."""

    def __init__(self, content: bytes, name: str = "", *, from_link: bool = False) -> None:
        self.content, self.name, self.from_link = content, name or "c" + name_for(content), from_link
        end = content.index(b"\n") + 1
        self._names = names = Names.model_validate_json(content[:end])
        columns = np.frombuffer(content, "<f8", offset=end).reshape(len(names.x_names) + 1, -1)
        self.dataset = Dataset(
            columns[:-1].T, columns[-1], tuple(names.x_names), names.y_name, classes=names.classes
        )

    @classmethod
    def of(cls, data: Dataset, *, from_link: bool = False) -> Self:
        names = (
            Names(x_names=list(data.x_names), y_name=data.y_name, classes=data.classes)
            .model_dump_json()
            .encode()
        )
        names += b" " * (-(len(names) + 1) % 8) + b"\n"  # so that the numbers are aligned
        return cls(names + np.vstack([data.x.T, data.y]).astype("<f8").tobytes(), from_link=from_link)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OwnData) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def columns(self) -> Columns:
        return Columns(**dict(self._names), x=self.dataset.x.T.tolist(), y=self.dataset.y.tolist())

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
            columns = Columns.model_validate_json(zlib.decompressobj().decompress(packed, max_length=200_000))
        except (ValueError, zlib.error):
            raise InputError("The table in this link is damaged, or the link has been cut short.") from None
        own = cls.of(columns.dataset(), from_link=True)
        own.token = token
        return own


def needs_table(data: str, info: ValidationInfo) -> str:
    """Checks a field `data` that may be "own", in a record whose field `own` comes first."""
    if data == "own" and not info.data.get("own"):
        raise ValueError("there is no table")
    return data


OWN: Any = Field(None, description="the name of a table that this tab has loaded")
