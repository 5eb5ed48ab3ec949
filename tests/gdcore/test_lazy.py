from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from gdcore.lazy import lazy


def test_two_instances_work_at_the_same_time_and_each_only_once():
    both = Barrier(2, timeout=10)

    class Slow:
        @lazy
        def place(self):
            return both.wait()

    pair = [Slow(), Slow()]
    with ThreadPoolExecutor(2) as pool:
        places = list(pool.map(lambda slow: slow.place, pair))
    assert sorted(places) == [0, 1]
    assert [slow.place for slow in pair] == places
