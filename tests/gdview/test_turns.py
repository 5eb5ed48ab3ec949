from threading import Event, Thread

from gdview.turns import Turns


def visitor(turns, entered):
    def run():
        with turns.take():
            entered.set()

    thread = Thread(target=run)
    thread.start()
    return thread


def test_a_run_waits_for_the_one_before_it_even_if_that_fails():
    turns, entered = Turns(seconds=60), Event()
    try:
        with turns.take():
            thread = visitor(turns, entered)
            assert not entered.wait(0.2)
            raise LookupError
    except LookupError:
        assert entered.wait(10)
    thread.join()


def test_a_long_run_loses_its_turn():
    turns, entered = Turns(seconds=0.01), Event()
    with turns.take():
        visitor(turns, entered).join(10)
        assert entered.is_set()
