"""The static site beside the app and the baseline, and marking a class's homework."""

import contextlib
import io
import time
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Request

from benchmarks import browser as timing
from benchmarks import rig
from benchmarks.browser import App, lesson
from benchmarks.report import cells, row, table
from gdview import cli
from gdview.exercises import homework
from gdview.hosts.site.build import build

LIVE = f"document.querySelector('{rig.PLAYER}')?.dataset.live === 'true'"
PAGES = ["hill", "line", "scaling", "features", "batches", "optimizers", "classify", "network", "depth"]
SMALL_RATES = ["0.011", "0.023", "0.0071", "0.017", "0.0093"]


def opening(browser: Browser, url: str) -> tuple[float, ...]:
    """Milliseconds to the first picture and to a live one, the same on a second visit, and megabytes by each time."""
    with browser.new_context(viewport={"width": 1440, "height": 1000}, reduced_motion="reduce") as context:
        context.add_init_script(path=Path(__file__).with_name("probes.js"))
        requests: list[Request] = []
        context.on("requestfinished", lambda request: requests.append(request))
        times = []
        for _ in range(2):
            page = context.new_page()
            page.goto(url, wait_until="commit")
            times += page.evaluate(
                f"Promise.all([probes.painted(() => {timing.DRAWN}), probes.painted(() => {LIVE})])"
            )
            if len(times) == 2:
                page.wait_for_timeout(1000)
                drawn = page.evaluate("performance.timeOrigin") + times[0]
                fetched = [each for each in requests if each.url.startswith("http")]
                sizes = [
                    (each.timing["startTime"], each.sizes()["responseBodySize"] / 1e6) for each in fetched
                ]
            page.close()
    return *times, sum(size for began, size in sizes if began < drawn - 50), sum(size for _, size in sizes)


def measure(browser: Browser, server: rig.Server, baseline: App) -> None:
    with TemporaryDirectory() as folder:
        build(Path(folder, "lab"))
        with rig.host(Path(folder)) as host:
            table("The static site")
            theirs, _ = timing.rate_change(browser, baseline)
            for name in ["", *PAGES]:
                page = lesson(
                    host, f"/lab/{name}/" if name else "/lab/?steps=200", "Rate A" if name else "Rate B"
                )
                ours, _ = timing.rate_change(
                    browser, replace(page, drawn=LIVE), SMALL_RATES if name else timing.RATES
                )
                target = "" if name in {"network", "depth"} else "60x" if name else "100x"
                row(f"Typed rate to picture on `/{name}`, against the baseline", ours, theirs, "ms", target)
            app = timing.first_picture(browser, lesson(server, "/"))
            visits = [opening(browser, f"{host.url}/lab/") for _ in range(4)][1:]
            first, live, _, live_again, early, everything = map(median, zip(*visits, strict=True))
    row("First picture, empty cache, against the app's", first, app, "ms", "1.43x; aim 2x")
    row("Python ready, empty cache, against the app's first picture", live, app, "ms", "0.67x")
    row("The same, on a second visit", live_again, app, "ms", "1.33x")
    row("Fetched before the first picture, against the limit", early, 2, "MB", "1x")
    row("Fetched in all, against the limit", everything, 15, "MB", "1x")


def marking(students: int = 200) -> None:
    table("Homework", "Action | ms")
    sheet = homework.Sheet(exercises=homework.DEFAULT_SHEET, edition=1)
    answers = {key: homework.Answer(given="0.1") for key in sheet.exercises}
    with TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        for student in range(students):
            Path(folder, f"{student}.json").write_text(homework.write(sheet, f"s{student}", answers))
        began, link = time.perf_counter(), f"/exercises?sheet={','.join(sheet.exercises)}&edition=1"
        cli.main(["mark", "--sheet", link, folder, "-o", f"{folder}/gradebook.csv"])
    cells(f"Mark {students} hand-ins of the default sheet", 1000 * (time.perf_counter() - began))
