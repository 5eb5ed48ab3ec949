"""A class that does heavy things: deep networks, large uploads and workbooks, all at once."""

import asyncio
import io
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl
import psutil
from playwright.sync_api import Browser

from benchmarks.browser import lesson, visit
from benchmarks.classroom import work
from benchmarks.report import milliseconds, row, table
from benchmarks.rig import PLAYER, Server
from benchmarks.student import Student
from gdcore.tables import read_table


async def open_depth(server: Server, seed: int) -> float:
    async with Student(server.port, "depth", f"seed={seed}") as student:
        elapsed = await student.run()
        assert not student.errors, student.errors
        return 1000 * elapsed


async def ask_and_leave(server: Server, seed: int) -> None:
    async with Student(server.port, "depth", f"seed={seed}") as student:
        await student.ask()
        await asyncio.sleep(0.5)


async def deep_networks(server: Server, students: int = 30) -> None:
    table("A class that does heavy things")
    lone = median([await open_depth(server, seed) for seed in range(100, 105)])
    usual = median(await work(server, 3000, 40, 0.1))
    light = asyncio.create_task(work(server, 3001, 40, 0.2))
    times = await asyncio.gather(*(open_depth(server, seed) for seed in range(200, 200 + students)))
    row(
        "Thirty open `/depth`, each with their own seed: the first, against a lone visit",
        min(times),
        lone,
        "ms",
        "0.33x",
    )
    row("The last, against thirty lone visits", max(times), students * lone, "ms", "0.77x")
    row("A light visitor meanwhile, against their usual", median(await light), usual, "ms", "0.2x")
    await asyncio.gather(*(ask_and_leave(server, seed) for seed in range(300, 300 + students)))
    row(
        "The next, after thirty ask and leave, against a lone visit",
        await open_depth(server, 400),
        lone,
        "ms",
        "0.5x",
    )


def uploads(browser: Browser, server: Server, students: int = 20) -> None:
    process = psutil.Process(server.pid)
    idle = peak = process.memory_info().rss / 1e6
    rows = np.random.default_rng(0).normal(50, 9, (950_000, 4))
    np.savetxt(body := io.BytesIO(), rows, "%.6f", ",")
    with TemporaryDirectory() as folder:
        for student in range(students):
            (file := Path(folder, "doses.csv")).write_bytes(b"dose%d,a,b,c\n" % student + body.getvalue())
            with visit(browser, lesson(server, "/?view=contours")) as (page, _):
                page.get_by_role("button", name="Use your own data").click()
                page.locator("[role=dialog] input[type=file]").set_input_files(file)
                page.get_by_text("950,000 rows used").wait_for()
                page.get_by_role("button", name="Fit this data").click()
                page.locator(PLAYER).get_by_text(f"dose{student}").first.wait_for()
                peak = max(peak, process.memory_info().rss / 1e6)
    time.sleep(300)
    row(
        "Twenty upload 38 MB each: the server's peak memory, against its bound", peak, idle + 1412, "MB", "1x"
    )
    row(
        "Five minutes after they leave, against before they came",
        process.memory_info().rss / 1e6,
        idle,
        "MB",
        "near 1x",
    )


def workbooks(count: int = 20) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in [["x", "y"], *np.random.default_rng(0).random((50_000, 2)).tolist()]:
        sheet.append(cells)
    book.save(file := io.BytesIO())
    lone = milliseconds(lambda: read_table(file.getvalue()), 3)
    with ThreadPoolExecutor(count) as pool:
        together = milliseconds(lambda: list(pool.map(read_table, [file.getvalue()] * count)), 1)
    row("Twenty workbooks at once, none refused, against one by one", together, count * lone, "ms", "1x")
