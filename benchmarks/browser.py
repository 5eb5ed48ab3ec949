"""Timing an app in Chromium, with its default flags, at 1440 x 1000."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator, Page

from benchmarks.rig import PLAYER, Server
from gdview.player import assets

SECONDS = 4
RATES = ["0.06", "0.11", "0.23", "0.034", "0.41", "0.087", "0.15"]
DRAWN = f"document.querySelector('{PLAYER}')?.dataset.step"


@dataclass(frozen=True)
class App:
    """How to drive one of the apps under test. `drawn` and `shows` are JavaScript conditions."""

    url: str
    drawn: str
    field: str
    shows: str


def lesson(server: Server, path: str, field: str = "Rate B") -> App:
    shows = f"document.querySelector('{PLAYER}').dataset.rates.split(',').includes('RATE')"
    return App(server.url + path, DRAWN, field, shows)


@contextmanager
def visit(browser: Browser, app: App) -> Iterator[tuple[Page, float]]:
    """A page with an empty cache, and the milliseconds to its first picture."""
    with browser.new_context(viewport={"width": 1440, "height": 1000}, reduced_motion="reduce") as context:
        context.add_init_script(path=Path(__file__).with_name("probes.js"))
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(app.url, wait_until="commit")
        elapsed = page.evaluate(f"probes.painted(() => {app.drawn})")
        page.wait_for_timeout(1500)
        yield page, elapsed


def first_picture(browser: Browser, app: App, visits: int = 4) -> float:
    times = []
    for _ in range(visits):
        with visit(browser, app) as (_, elapsed):
            times.append(elapsed)
    return float(median(times[1:]))  # the first visit warms the server


def timed(page: Page, ready: str, act: Callable[[], object]) -> float:
    page.evaluate(f"probes.arm(() => {ready})")
    act()
    elapsed: float = page.evaluate("probes.elapsed")
    page.wait_for_selector("[data-test-script-state=notRunning], body[aria-busy=false]")
    page.wait_for_timeout(400)
    return elapsed


def typed_rate(page: Page, app: App, rate: str) -> float:
    page.get_by_label(app.field, exact=True).fill(rate)
    page.wait_for_timeout(200)
    return timed(page, app.shows.replace("RATE", rate), lambda: page.keyboard.press("Enter"))


def rate_change(browser: Browser, app: App, rates: list[str] = RATES) -> tuple[float, float]:
    """Median milliseconds from Enter to the new picture, and kilobytes received."""
    with visit(browser, app) as (page, _):
        sizes, times, totals = _frame_sizes(page, app), [], []
        for rate in rates:
            sizes.clear()
            times.append(typed_rate(page, app, rate))
            totals.append(sum(sizes) / 1000)
    return median(times), median(totals)


def while_circling(page: Page, over: Locator, counter: str, *, drag: bool = False) -> float:
    """How fast a probe counts while the pointer circles over an element."""
    box = over.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    if drag:
        page.mouse.down()
    reading = f"[probes.{counter}, performance.now()]"
    (first, began), end = page.evaluate(reading), time.monotonic() + SECONDS
    while (now := time.monotonic()) < end:
        page.mouse.move(x + 70 * math.cos(3 * now), y + 30 * math.sin(3 * now))
    last, ended = page.evaluate(reading)
    if drag:
        page.mouse.up()
    return float(1000 * (last - first) / (ended - began))


def playback(browser: Browser, app: App) -> float:
    with visit(browser, app) as (page, _):
        page.get_by_role("slider", name="Step").fill("5")  # with trails to draw
        page.get_by_label("Speed").select_option("0.5")  # so that a short run outlasts the measurement
        page.get_by_role("button", name="Play").click()
        return while_circling(page, page.locator(".gd-main:visible").first, "frames")


def idle_rate(browser: Browser) -> float:
    with visit(browser, App("about:blank", "true", "", "")) as (page, _):
        page.evaluate("(function count() { probes.frames++; requestAnimationFrame(count); })()")
        return while_circling(page, page.locator("html"), "frames")


def baseline_playback(browser: Browser, app: App) -> float:
    with visit(browser, app) as (page, _):
        page.evaluate(
            "void document.querySelector('.js-plotly-plot').on('plotly_animatingframe', () => probes.frames++)"
        )
        page.locator(".updatemenu-button").click()
        return while_circling(page, page.locator("#scene"), "frames")


def turning(browser: Browser, app: App) -> tuple[float, float]:
    """Renders a second while dragging: the three linked surfaces, then one in plotly alone at the same size."""
    with visit(browser, app) as (page, _):
        panel = page.locator(".gd-solid").first
        ours, box = while_circling(page, panel, "renders", drag=True), panel.bounding_box()
    with visit(browser, App("about:blank", "true", "", "")) as (page, _):
        page.add_script_tag(content=assets()["plotly.min.js"].decode())
        page.evaluate(
            """async ({ width, height }) => {
                const across = Array.from({ length: 60 }, (_, i) => i - 30);
                const surface = { type: "surface", z: across.map((x) => across.map((y) => x * x + y * y)), showscale: false };
                const layout = { width, height, margin: { l: 0, r: 0, t: 0, b: 0 } };
                const plot = await Plotly.newPlot(document.body.appendChild(document.createElement("div")), [surface], layout);
                const { glplot } = plot._fullLayout.scene._scene, { onrender } = glplot;
                glplot.onrender = () => { probes.renders++; onrender(); };
            }""",
            box,
        )
        page.wait_for_timeout(1000)
        return ours, while_circling(page, page.locator("#scene"), "renders", drag=True)


def setting_change(browser: Browser, app: App, steps: int) -> tuple[float, float]:
    """Milliseconds from a new step count, which changes runs, scenery and ladder, to its picture; and kilobytes."""
    with visit(browser, app) as (page, _):
        sizes, times, totals = _frame_sizes(page, app), [], []
        for fewer in range(1, 6):
            page.get_by_label("Steps", exact=True).fill(str(steps - fewer))
            ready = f"document.querySelector('{PLAYER} [aria-label=Step]').max === '{steps - fewer}'"
            sizes.clear()
            times.append(timed(page, ready, lambda: page.keyboard.press("Enter")))
            totals.append(sum(sizes) / 1000)
    return median(times), median(totals)


def start_change(browser: Browser, app: App) -> float:
    """Milliseconds from a typed start to its picture. Each is outside the last one's frame, so the surface changes too."""
    with visit(browser, app) as (page, _):
        page.get_by_text("More", exact=True).click()
        times = []
        for start in range(300, 800, 100):
            page.get_by_label("Start w", exact=True).fill(str(start))
            ready = f"document.querySelector('{PLAYER} .gd-caption').textContent.startsWith('w {start}')"
            times.append(timed(page, ready, lambda: page.keyboard.press("Enter")))
    return median(times)


def _frame_sizes(page: Page, app: App) -> list[int]:
    """Reload, and return a list that gains the size of each websocket frame received."""
    sizes: list[int] = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: sizes.append(len(frame))))
    page.reload()
    page.evaluate(f"probes.painted(() => {app.drawn})")
    page.wait_for_timeout(1500)
    return sizes
