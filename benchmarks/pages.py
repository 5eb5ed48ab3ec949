"""The pages in a browser: the first against the baseline app, then the others against the first."""

from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from playwright.sync_api import Browser

from benchmarks import browser as timing
from benchmarks.browser import App, lesson, timed, visit
from benchmarks.report import cells, row, table
from benchmarks.rig import PLAYER, Server
from gdcore.optimizers import OPTIMIZERS
from gdview.lessons.race.settings import RaceSettings

RACERS = ",".join(list(OPTIMIZERS)[:7])
SEVEN = f"/optimizers?racers={RACERS}"
MANY_ROWS = "data=synthetic&size=4420"
#: Each page's link and steps as it opens, then with ten times the rows and the steps.
SIZES = [
    *(("/?", 100), (f"/?{MANY_ROWS}", 1000), ("/hill?", 20), ("/hill?curve=typed", 200)),
    *(("/line?", 1000), (f"/line?{MANY_ROWS}", 10_000), ("/scaling?", 100), (f"/scaling?{MANY_ROWS}", 1000)),
    *(
        ("/batches?", 200),
        (f"/batches?{MANY_ROWS}", 2000),
        (f"/optimizers?{RaceSettings.opening}", 100),
        (SEVEN, 150),
        (SEVEN, 1500),
    ),
    *(
        ("/classify?", 150),
        ("/classify?features=mean_radius,mean_texture", 150),
        ("/classify?data=blobs&size=5690", 1500),
        ("/features?", 100),
        ("/features?data=curve&validation=40&degree=9", 10_000),
        ("/network?", 3000),
        ("/network?layers=8,8,8,8,8,8&compare=three", 3000),
        ("/depth?", 200),
        ("/depth?depth=30", 1000),
    ),
]


def frames_app(baseline: Server) -> App:
    title = "document.querySelector('.gtitle')?.textContent"
    return App(baseline.url, title, "Good rate", f"{title} === 'rate RATE'")


def first_page(browser: Browser, server: Server, baseline: Server) -> None:
    table("The first page, at 200 steps, against the baseline")
    ours, theirs = lesson(server, "/?steps=200"), frames_app(baseline)
    with visit(browser, ours):
        memory = psutil.Process(server.pid).memory_info().rss / 1e6
    frames = partial(row, unit="frames/s", more_is_better=True)
    playing = timing.playback(browser, ours)
    frames(
        "Playback, pointer moving over a surface",
        playing,
        timing.baseline_playback(browser, theirs),
        target="10x",
    )
    frames("The same, against an idle page", playing, timing.idle_rate(browser), target="0.9x")
    frames(
        "Turning three linked surfaces, against one in plotly alone",
        *timing.turning(browser, ours),
        target="0.8x",
    )
    (our_time, our_bytes), (their_time, their_bytes) = (
        timing.rate_change(browser, app) for app in (ours, theirs)
    )
    row("Typed rate to new picture", our_time, their_time, "ms", "20x; aim 30x")
    step_time, step_bytes = timing.setting_change(browser, ours, 200)
    row("Typed step count to new picture", step_time, their_time, "ms", "30x")
    row("Typed start to new picture", timing.start_change(browser, ours), their_time, "ms", "30x")
    row("Received per change of step count", step_bytes, their_bytes, "kB", "")
    row("Received per rate change", our_bytes, their_bytes, "kB", "30x")
    our_first, their_first = (timing.first_picture(browser, app) for app in (ours, theirs))
    row("First picture, empty browser cache", our_first, their_first, "ms", "1x")
    row("Server memory after the first page, against the cap", memory, 400, "MB", "1x")


def every_page(browser: Browser, server: Server) -> None:
    table(
        "Every page",
        "Link | Steps | First picture, ms | Frames/s | Typed rate, ms | Typed steps, ms | Server, MB",
    )
    for path, steps in SIZES:
        app = lesson(server, f"{path}&steps={steps}", "Rate A")
        first, frames = timing.first_picture(browser, app, visits=2), timing.playback(browser, app)
        rate, _ = timing.rate_change(browser, app, ["0.011", "0.023", "0.0071", "0.017", "0.0093"])
        change, _ = timing.setting_change(browser, app, steps)
        memory = psutil.Process(server.pid).memory_info().rss / 1e6
        cells(
            f"`{path.rstrip('?').replace(RaceSettings.opening, '(as it opens)').replace(RACERS, '(all seven)')}`",
            f"{steps:,}",
            first,
            frames,
            rate,
            change,
            memory,
        )


def actions(browser: Browser, server: Server) -> None:
    table("Other actions", "Action | ms")
    rates = f"document.querySelector('{PLAYER}').dataset.rates"

    def click(path: str, button: str, ready: str) -> float:
        times = []
        for start in ("-1,1", "-2,1.5", "1,-2"):  # a new start each time, so that nothing is remembered
            with visit(browser, lesson(server, f"{path}&start={start}")) as (page, _):
                condition = ready.replace("BEFORE", page.evaluate(rates))
                times.append(timed(page, condition, page.get_by_role("button", name=button).click))
        return median(times)

    himmelblau, drawn = f"{SEVEN}&landscape=himmelblau", "document.querySelector('.gd-main:not([hidden])')"
    cells("Tune seven racers", click(himmelblau, "Tune for me", f"{rates} !== 'BEFORE'"))
    cells(
        "Map 60 x 60 starts",
        click(himmelblau, "Where does it end?", f"{drawn}.textContent.includes('a colour')"),
    )
    cells("Switch to contours", click("/?", "Contours", f"{drawn}.querySelector('svg')"))

    random = np.random.default_rng(0)
    x = random.normal(50, 9, 10**6)
    content = "dose,effect\n" + "".join(
        f"{a:.3f},{b:.3f}\n" for a, b in zip(x, 2 * x + random.normal(size=10**6), strict=True)
    )
    app = lesson(server, "/")
    with visit(browser, app) as (page, _), TemporaryDirectory() as folder:
        (file := Path(folder, "doses.csv")).write_text(content)
        page.get_by_role("button", name="Use your own data").click()
        field = page.locator("[role=dialog] input[type=file]")
        field.wait_for(state="attached")
        began = page.evaluate("performance.now()")
        field.set_input_files(file)
        read = page.evaluate(
            "probes.painted(() => document.querySelector('[role=dialog]').textContent.includes('rows used'))"
        )
        cells("Upload and read a million rows", read - began)
        fitted = f"document.querySelector('{PLAYER}').textContent.includes('dose')"
        cells("Fit them", timed(page, fitted, page.get_by_role("button", name="Fit this data").click))
        cells("Type a rate afterwards", median(timing.typed_rate(page, app, rate) for rate in timing.RATES))
    with visit(browser, app) as (page, _):
        for button in ("PNG", "Offline page", "Save lesson"):
            page.get_by_role("button", name="Menu", exact=True).click()
            began = page.evaluate("performance.now()")
            with page.expect_download():
                page.get_by_role("button", name=button).click()
            cells(f"Download: {button}", page.evaluate("performance.now()") - began)
