"""Remembering what settings lead to, within a fixed number of bytes."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, Protocol, TypeVar

from cachetools import LRUCache


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


V = TypeVar("V", bound=Sized)


class Store:
    def __init__(self, megabytes: int) -> None:
        self._values: LRUCache[Hashable, Any] = LRUCache(megabytes << 20, lambda value: value.nbytes)
        self._lock = Lock()

    def fetch(self, key: Hashable, make: Callable[[], V]) -> V:
        with self._lock:
            value: V | None = self._values.get(key)
        if value is None:
            value = make()
            if value.nbytes <= self._values.maxsize:
                with self._lock:
                    self._values[key] = value
        return value


SHARED = Store(megabytes=128)
