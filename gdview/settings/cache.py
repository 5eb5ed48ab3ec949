"""Remembering things within a fixed number of bytes. Every bound on the server's memory is here."""

import math
import sys
from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Any, ParamSpec, TypeVar

from cachetools import TTLCache

from gdview.settings import turns

P = ParamSpec("P")
V = TypeVar("V")


class Store:
    """Forgets what was used least recently to stay within its size, and whatever goes unused for `minutes`."""

    def __init__(self, megabytes: int, minutes: float = math.inf) -> None:
        most = megabytes << 20
        minutes = (
            math.inf if sys.platform == "emscripten" else minutes
        )  # a browser's one visitor is always there
        self._values: TTLCache[Any, Any] = TTLCache(
            most, 60 * minutes, getsizeof=lambda v: min(_size(v), most)
        )
        self._lock = Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if (value := self._values.get(key)) is not None:
                self._values[key] = value  # which restarts its time
            return value

    def put(self, key: Hashable, value: V) -> V:
        with self._lock:
            self._values[key] = value
        return value

    def tidy(self, is_needed: Callable[[Any], bool]) -> int:
        """Restart the time of the keys that are still needed, drop what has expired, and count that."""
        with self._lock:
            expired = self._values.expire()
            self._values.update({key: value for key, value in self._values.items() if is_needed(key)})
        return len(expired)


def _size(value: Any) -> int:
    if isinstance(value, bytes):
        return len(value)
    return getattr(value, "nbytes", None) or 2000 + (
        sum(map(_size, value)) if isinstance(value, tuple) else 0
    )


#: What comes of the built-in data, and what comes of visitors' tables. Either can be worked out again.
#: A lesson with its slider takes about 3 MB, and a class of a hundred must not push out one another's.
SHARED, PRIVATE = Store(400), Store(512, minutes=3)
#: Visitors' files, and the columns that they chose from them, by tab and name. They last while the tab is connected.
FILES, COLUMNS = Store(400, minutes=3), Store(400, minutes=3)
#: Chosen columns that are too large for the browser to keep.
LARGE_COLUMNS = Store(100, minutes=6 * 60)


def remembered(store: Store, key: Hashable, make: Callable[[], V]) -> V:
    def look_or_make() -> V:
        value: V | None = store.get(key)
        return store.put(key, make()) if value is None else value

    # When a class opens one slow link together, all but the first find the result there once their turn comes.
    return turns.restartable(look_or_make)


def cached(function: Callable[P, V]) -> Callable[P, V]:
    """Remember a function by its arguments, which are just the records and values that it reads."""

    @wraps(function)
    def lookup(*values: P.args, **named: P.kwargs) -> V:
        store = PRIVATE if any(getattr(value, "is_private", False) for value in values) else SHARED
        return remembered(store, (function, *values, *named.items()), lambda: function(*values, **named))

    return lookup
