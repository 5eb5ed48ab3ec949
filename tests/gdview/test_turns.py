import time
from contextlib import contextmanager
from threading import Event, Thread

import pytest

from gdview.settings import turns
from gdview.settings.cache import Store, remembered

SLOW = 10**9


@pytest.fixture
def queues():
    return turns.Queues()


def start(queues, work, report=lambda ahead: None):
    def run():
        with pytest.raises(StopIteration), queues.turn(report):  # noqa: PT012
            work()
            raise StopIteration

    thread = Thread(target=run)
    thread.start()
    return thread


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@contextmanager
def slow_request(queues):
    with queues.turn(lambda ahead: None):
        turns.expect(SLOW)
        yield


def test_slow_requests_go_one_by_one_in_order_and_quick_ones_pass_them(queues):
    done, places, threads = [], [], []
    with slow_request(queues):
        for name in "abc":
            threads.append(
                start(queues, lambda name=name: (turns.expect(SLOW), done.append(name)), places.append)
            )
            until(lambda: len(queues.slow) == len(threads) + 1)
        start(queues, lambda: done.append("quick")).join()
        until(lambda: 3 in places)
        assert done == ["quick"]
    for thread in threads:
        thread.join()
    assert done == ["quick", "a", "b", "c"]


def test_the_work_of_a_visitor_who_leaves_is_dropped(queues):
    left, done = Event(), []

    def report(ahead):
        if left.is_set():
            raise StopIteration

    with slow_request(queues):
        thread = start(queues, lambda: (turns.expect(SLOW), done.append("work")), report)
        until(lambda: len(queues.slow) == 2)
        left.set()
        thread.join()
    assert (done, queues.slow) == ([], [])


def test_a_class_that_opens_one_slow_link_works_it_out_once(queues):
    store, made = Store(1), []

    def make():
        turns.expect(SLOW)
        made.append(1)
        return b"result"

    with slow_request(queues):
        threads = [start(queues, lambda: remembered(store, "key", make)) for _ in range(5)]
        until(lambda: len(queues.slow) == 6)
    for thread in threads:
        thread.join()
    assert made == [1]


def test_a_request_that_overruns_unannounced_holds_up_nobody(queues):
    entered = Event()
    with queues.turn(lambda ahead: None):
        start(queues, entered.set).join(10)
        assert entered.is_set()


def test_a_store_keeps_within_its_bytes_and_keeps_alive_only_what_is_needed():
    store = Store(megabytes=2, minutes=0.005)
    for key in "abac":
        store.get(key) or store.put(key, bytes(800_000))
    assert [store.get(key) is not None for key in "abc"] == [True, False, True]
    until(lambda: store.tidy(lambda key: key == "a"))
    assert [store.get(key) is not None for key in "ac"] == [True, False]
