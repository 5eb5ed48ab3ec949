"""Visitors' runs take turns, in the order that they came.

Python runs one thread at a time anyway. Runs that overlap only pass that right back and forth, which
costs more than the work, and all of them finish late.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock


class Turns:
    def __init__(self, seconds: float) -> None:
        """A run that takes longer than `seconds` carries on beside the others, so that it holds up nobody."""
        self._seconds, self._lock = seconds, Lock()
        self._last: tuple[Event, Event] | None = None

    @contextmanager
    def take(self) -> Iterator[None]:
        started, finished = Event(), Event()
        with self._lock:
            ahead, self._last = self._last, (started, finished)
        if ahead:
            ahead[0].wait()
            ahead[1].wait(self._seconds)
        started.set()
        try:
            yield
        finally:
            finished.set()
