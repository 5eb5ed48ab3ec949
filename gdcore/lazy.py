"""Attributes that are worked out when they are first read."""

from contextlib import nullcontext
from functools import cached_property  # noqa: TID251
from typing import TypeVar

T = TypeVar("T")


class lazy(cached_property[T]):
    """Python 3.11's `cached_property` has one lock for all instances: one slow verdict would hold up every other."""

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self.lock = nullcontext()
