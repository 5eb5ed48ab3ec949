"""A whole class at once. The students run on the same two cores as the server."""

import asyncio
import random
import time
from statistics import median, quantiles

import psutil

from benchmarks.report import row, table
from benchmarks.rig import Server
from benchmarks.student import Student
from gdcore.data.datasets import DIABETES_FEATURES

HEAVIEST = {
    "": "data=synthetic&size=1000000&steps=100000&seed={seed}",
    "batches": "data=synthetic&size=1000000&steps=100000&batch=200&seed={seed}",
    "optimizers": "landscape=beale&racers=adam,adam,adam,adam,adam,adam,adamw&steps=10000&view=ends&seed={seed}",
    "classify": "data=blobs&size=10000&features=x1,x2&steps=2000&seed={seed}",
}


def any_change(chance: random.Random) -> dict[str, object]:
    """Half are rates. The rest change the whole scene, and mostly to one that nobody has asked for before."""
    rate: dict[str, object] = {f"rates.{chance.randrange(3)}": f"{10 ** chance.uniform(-3, 0.1):.3g}"}
    start = [chance.randrange(-200, 200), chance.randrange(-100, 300)]
    changes: list[dict[str, object]] = [{"steps": chance.randrange(50, 300)}, {"start": start}]
    return chance.choice([rate, rate, rate, *changes, {"feature": chance.choice(list(DIABETES_FEATURES))}])


async def pages_per_second(server: Server, students: int = 60) -> float:
    async def one() -> None:
        async with Student(server.port) as student:
            await student.run()
            assert not student.errors, student.errors

    await one()
    began = time.perf_counter()
    await asyncio.gather(*(one() for _ in range(students)))
    return students / (time.perf_counter() - began)


async def work(server: Server, seed: int, changes: int, every: float) -> list[float]:
    """One student's milliseconds for each change."""
    chance, times = random.Random(seed), []
    await asyncio.sleep(chance.uniform(0, every))
    async with Student(server.port) as student:
        await student.run()
        for _ in range(changes):
            await asyncio.sleep(chance.uniform(0.8, 1.2) * every)
            times.append(1000 * await student.run(any_change(chance)))
            assert not student.errors, student.errors
            assert student.query, "the edit was not heard"
    return times


async def beside_the_heaviest(server: Server, page: str) -> tuple[float, float]:
    """One student's median milliseconds while another keeps asking for the most that a page allows; and that one's."""
    async with Student(server.port, page) as hog:

        async def heavy(seed: int) -> float:
            hog.query = HEAVIEST[page].format(seed=seed)
            return 1000 * await hog.run()

        light, seed = asyncio.create_task(work(server, 2000, 30, 0.1)), 0
        times = [await heavy(seed)]
        while not light.done():
            times.append(await heavy(seed := seed + 1))
        assert not hog.errors, hog.errors
        return median(light.result()), median(times)


async def measure(server: Server, baseline: Server, minutes: float) -> None:
    table("A class, over websockets")
    rates = await pages_per_second(server), await pages_per_second(baseline)
    row("Sixty students open the first page", *rates, "pages/s", "40x", more_is_better=True)

    lone = await work(server, 1000, 60, 0.1)
    process, memory = psutil.Process(server.pid), []
    lesson = asyncio.gather(*(work(server, seed, round(minutes * 12), 5) for seed in range(100)))
    while not lesson.done():
        memory.append(process.memory_info().rss / 1e6)
        await asyncio.sleep(1)
    slow = quantiles([time for times in lesson.result() for time in times], n=20)[-1]
    row(
        f"100 students for {minutes:g} minutes: 95th percentile, against a lone request's mean",
        slow,
        sum(lone) / len(lone),
        "ms",
        "0.2x",
    )
    fifth = len(memory) // 5
    row(
        "Their peak memory in the last fifth, against the second",
        max(memory[-fifth:]),
        max(memory[fifth : 2 * fifth]),
        "MB",
        "1x; under 1,500 MB",
    )
    for page in HEAVIEST:
        light, heavy = await beside_the_heaviest(server, page)
        row(f"A change beside the heaviest `/{page}`, against that request", light, heavy, "ms", "not frozen")
