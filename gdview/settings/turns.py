"""Visitors take turns. Python runs one thread at a time anyway, and requests that overlap all finish late.

There are two queues. A request starts in the quick one, and moves to the slow one as soon as it is about to do
slow work. So a class's slow requests are served one by one, in order, and its quick ones do not wait for them.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Condition
from typing import TypeVar

from gdcore.recording import before_work

#: A request is quick if it takes less than this, in seconds.
QUICK = 0.05

V = TypeVar("V")
_turn: ContextVar["Turn | None"] = ContextVar("turn", default=None)


class _RestartError(Exception):
    """Unwinds slow work, so that it can begin again after the wait."""


class Queues:
    def __init__(self) -> None:
        self.quick: list[Turn] = []
        self.slow: list[Turn] = []
        self.changed = Condition()

    @contextmanager
    def turn(self, report: Callable[[int], None]) -> Iterator[None]:
        """`report` is told how many slow requests are ahead. It raises if the visitor has left or moved on."""
        if _turn.get():  # a request has one turn
            yield
            return
        turn = Turn(self, report)
        tokens = _turn.set(turn), before_work.set(turn.expect)
        try:
            turn.wait_in(self.quick)
            yield
        finally:
            turn.leave()
            _turn.reset(tokens[0])
            before_work.reset(tokens[1])


class Turn:
    def __init__(self, queues: Queues, report: Callable[[int], None]) -> None:
        self.queues, self._report, self._queue = queues, report, queues.quick
        self.began = float("inf")
        self.can_restart = False
        self._effort = 0

    def expect(self, effort: int) -> None:
        """Called before work that will take about so many nanoseconds. The clock would count others' work too."""
        self._effort += effort
        if self._queue is self.queues.slow:
            self._report(0)
        elif self._effort / 1e9 > QUICK:
            if self.can_restart and self.queues.slow:
                raise _RestartError
            self.wait_in(self.queues.slow)

    def wait_in(self, queue: list["Turn"]) -> None:
        self.leave()
        self._queue, self.began, changed = queue, float("inf"), self.queues.changed
        with changed:
            queue.append(self)
        while ahead := self._ahead():
            self._report(ahead if queue is self.queues.slow else 0)
            with changed:
                changed.wait_for(lambda: not self._ahead(), QUICK if queue is self.queues.quick else 0.25)
        self._report(0)
        self.began = time.monotonic()

    def leave(self) -> None:
        with self.queues.changed:
            if self in self._queue:
                self._queue.remove(self)
                self.queues.changed.notify_all()

    def _ahead(self) -> int:
        """A quick request that overruns without having said so holds up nobody."""
        with self.queues.changed:
            ahead = self._queue[: self._queue.index(self)]
        is_slow = self._queue is self.queues.slow
        return sum(is_slow or time.monotonic() - turn.began < QUICK for turn in ahead)


def expect(effort: int) -> None:
    """Announce slow work that is not a sweep, such as reading a file."""
    before_work.get()(effort)


def restartable(work: Callable[[], V]) -> V:
    """Do work that may be abandoned for the slow queue, and begun again when its turn comes."""
    turn = _turn.get()
    if not turn or turn.can_restart:
        return work()
    try:
        turn.can_restart = True
        return work()
    except _RestartError:
        turn.wait_in(turn.queues.slow)
        return work()
    finally:
        turn.can_restart = False
