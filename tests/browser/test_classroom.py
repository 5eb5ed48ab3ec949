"""Several visitors on one real server, through its websocket."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode, urlsplit

import numpy as np

from benchmarks.classroom import HEAVIEST
from benchmarks.rig import ROOT
from benchmarks.student import Student
from gdcore.data.datasets import Dataset
from gdview.settings.tables import OwnData


def finish(work):
    with ThreadPoolExecutor(1) as pool:  # Playwright keeps an event loop running on this thread
        return pool.submit(asyncio.run, work).result()


def test_every_link_in_the_lecture_and_the_homework_opens(server):
    links = re.findall(r"\((http://localhost:8501[^ )]*)", (ROOT / "docs" / "teaching.md").read_text())

    async def faults(link):
        async with Student(server.port, urlsplit(link).path[1:], urlsplit(link).query) as student:
            await student.run()
            return student.errors or (
                [] if any(b"gdlab_picture" in m for m in student.received) else ["no player"]
            )

    assert len(links) > 12
    assert {link: found for link in links if (found := finish(faults(link)))} == {}


def test_others_are_answered_while_one_visitor_asks_for_the_heaviest_work(server):
    async def lesson():
        async with (
            Student(server.port, "optimizers", HEAVIEST["optimizers"].format(seed=0)) as hog,
            Student(server.port) as other,
        ):
            heavy = asyncio.create_task(hog.run())
            await other.run()
            for steps in range(20, 25):
                await other.run({"steps": steps})
            assert "steps=24" in other.query
            assert not heavy.done()
            await heavy
            assert hog.errors == other.errors == []

    finish(lesson())


def test_a_run_that_brings_an_outdated_address_undoes_no_edit(server):
    async def lesson():
        async with Student(server.port, "", "steps=50") as student:
            await student.run()
            await student.run({"half": True})
            student.query = "steps=50"  # as if a button were pressed before the answer had come
            await student.run({})
            await student.run({"steps": 60})
            return student.query

    assert {"half=true", "steps=60"} < set(finish(lesson()).split("&"))


def test_no_visitors_data_reaches_another(server):
    def link(name):
        own = OwnData.of(Dataset(np.array([[1.0], [2], [4]]), np.array([3.0, 5, 6]), (name,), "y"))
        return urlencode({"data": "own", "table": own.token})

    async def seen(query):
        async with Student(server.port, "", query) as student:
            await student.run()
            return b"".join(student.received)

    first, second, stranger = (finish(seen(query)) for query in (link("salary"), link("height"), "data=own"))
    assert [b"salary" in page for page in (first, second, stranger)] == [True, False, False]
    assert [b"height, standardised" in page for page in (first, second, stranger)] == [False, True, False]
