"""Remembering what settings lead to, within a fixed number of bytes."""

from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Any, Protocol, TypeVar

from cachetools import LRUCache

from gdview.settings import Settings


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


S = TypeVar("S", bound=Settings)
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


def cached(function: Callable[[S], V]) -> Callable[[S], V]:
    """Remember a function of settings. Callers blank what it does not need, with `Settings.without`."""

    @wraps(function)
    def remembered(settings: S) -> V:
        return SHARED.fetch((function, settings), lambda: function(settings))

    return remembered
