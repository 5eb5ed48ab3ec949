"""Remembering what settings lead to, within a fixed number of bytes."""

from collections.abc import Callable, Hashable
from threading import Condition
from typing import Any, Protocol, TypeVar

from cachetools import LRUCache, cached


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


V = TypeVar("V", bound=Sized)


class Store:
    def __init__(self, megabytes: int) -> None:
        values: LRUCache[Hashable, Any] = LRUCache(megabytes << 20, lambda value: value.nbytes)
        remember = cached(values, key=lambda key, make: key, condition=Condition())
        self._fetch = remember(lambda key, make: make())

    def fetch(self, key: Hashable, make: Callable[[], V]) -> V:
        """When a class opens one link together, one visitor works it out and the rest wait for that."""
        value: V = self._fetch(key, make)
        return value


SHARED = Store(megabytes=128)
