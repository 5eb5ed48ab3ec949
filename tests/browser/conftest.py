"""A real server and a real Chromium. Any console error or request to another host fails the test."""

from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import TimeoutError as Timeout
from playwright.sync_api import expect, sync_playwright

from benchmarks import rig
from gdview.ui.request import PAGES

expect.set_options(timeout=20_000)
IN_THE_MENU = {"Copy link", "PNG", "Video", "Offline page", "Save lesson", "Open a saved lesson", "Keys"}
#: The picture comes before the sidebar, which then changes its width, and panels are redrawn one after another.
AT_REST = """() => !document.querySelector("[data-test-script-state=running], [data-test-script-state=rerunRequested]")
    && document.getAnimations().every(animation => animation.playState !== "running")
    && [...document.querySelectorAll(".gd-marks")].every(canvas => !canvas.clientWidth
        || ["width", "height"].every(side => Math.abs(canvas[side] / devicePixelRatio - canvas.getBoundingClientRect()[side]) <= 1))"""


class Lab:
    """A lesson in a tab."""

    def __init__(self, page):
        self.page = page
        self.player = page.locator(rig.PLAYER)

    def ready(self):
        self.page.wait_for_selector(f"{rig.PLAYER}[data-step]", timeout=60_000)
        return self

    @property
    def step(self):
        return int(self.player.get_attribute("data-step"))

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def has(self, **data):
        for key, value in data.items():
            expect(self.player).to_have_attribute(f"data-{key}", value)

    def links(self, key, value):
        self.page.wait_for_function(
            "([k, v]) => new URL(location).searchParams.get(k) === v", arg=[key, value]
        )

    def says(self, words):
        expect(self.page.get_by_text(words).first).to_be_visible()

    def more(self):
        self.page.get_by_test_id("stSidebar").get_by_text("More", exact=True).click()
        return self

    def press(self, name):
        if name in IN_THE_MENU:
            self.press("Menu")
        self.page.get_by_role("button", name=name, exact=True).click()

    def type(self, label, text):
        field = self.page.get_by_label(label, exact=True)
        field.fill(text)
        field.press("Enter")

    def choose(self, label, option):
        field = self.page.get_by_role("combobox", name=label).last
        self.page.wait_for_selector("[data-test-script-state=notRunning]")
        field.evaluate("field => field.scrollIntoView({ block: 'center' })")
        item = self.page.get_by_role("option", name=option, exact=True)
        for _ in range(8):  # Streamlit's list closes again whenever the page under it moves
            if not item.is_visible():
                field.blur()
                field.click()
            with suppress(Timeout):
                return item.click(timeout=2000)
        raise AssertionError(f"{label} never offered {option}")

    def download(self, button):
        with self.page.expect_download(timeout=60_000) as started:
            self.press(button)
        file = started.value.path().with_name(started.value.suggested_filename)
        started.value.save_as(file)
        return file

    def paste(self, text):
        self.press("Use your own data…")
        self.page.get_by_role("tab", name="Paste").click()
        self.page.get_by_label("Cells copied").fill(text)
        self.press("Read the text")
        self.says("rows used")

    def fit(self):
        self.press("Fit this data")
        self.links("data", "own")
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def close_dialog(self):
        self.rest()  # a request that is still under way would open it again
        self.page.get_by_role("dialog").get_by_role("button", name="Close", exact=True).click()
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def upload(self, name, content):
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        self.page.locator("input[type=file]").first.set_input_files(file)

    def edit_cell(self, across, was, text):
        """In the second row of the dialog's grid, at this share of its width."""
        grid, cell = self.page.get_by_test_id("stDataFrame"), self.page.locator(".gdg-input")
        for _ in range(20):  # the grid is a canvas, and does not say when its columns have found their widths
            self.page.wait_for_timeout(500)
            grid.dblclick(position={"x": across * grid.bounding_box()["width"], "y": 82})
            with suppress(Timeout):
                if cell.input_value(timeout=2000) == was:
                    break
                cell.press("Escape")
        cell.fill(text)
        self.settle()
        cell.press("Enter")

    def go(self, title):
        name = next(name for name, entry in PAGES.items() if entry.title == title)
        if section := PAGES[name].section:
            self.page.get_by_test_id("stHeader").get_by_text(section).locator("visible=true").first.click()
        self.page.get_by_role("menuitem" if section else "link", name=title, exact=True).first.click()
        headings = {"rates": "Gradient Descent Lab", "start": "Five houses and a line"}
        expect(self.page.locator(".gd-lead h1")).to_have_text(headings.get(name, title))
        return self.ready()

    def settle(self):
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def rest(self):
        """Wait until the page's layout is final, and has been drawn."""
        self.page.wait_for_function(AT_REST)
        self.settle()

    def pictures(self, selector):
        """The pixels of each visible canvas, as a hash."""
        self.rest()
        return [
            hash(url)
            for url in self.page.locator(f"{selector}:visible").evaluate_all(
                "all => all.map(c => c.toDataURL())"
            )
        ]

    def drag(self, locator, across, down, release=True):
        box = locator.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + across, y + down, steps=3)
        if release:
            self.page.mouse.up()


@pytest.fixture(scope="session")
def server():
    with rig.serve() as running:
        yield running
        assert "Traceback" not in running.log.read_text()
        assert "Warning" not in running.log.read_text()


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session")
def browser(playwright):
    return rig.launch(playwright)


@pytest.fixture
def open_lab(browser, server):
    contexts, faults = [], []

    def open_lab(path="/", *, at=server, using=browser, script=None, allowed=(), route=None, **options):
        options = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"} | options
        contexts.append(using.new_context(**options))
        page = contexts[-1].new_page()
        page.sent = []

        def check(url):
            if urlsplit(url).scheme not in {"blob", "data", "file"} and urlsplit(url).port != at.port:
                faults.append(f"request to {url}")

        def watch(socket):
            check(socket.url)
            socket.on("framesent", lambda frame: page.sent.append(frame))

        page.on("request", lambda request: check(request.url))
        page.on("websocket", watch)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on(
            "console",
            lambda line: (
                line.type == "error"
                and not any(words in line.text for words in allowed)
                and faults.append(f"{line.text} {line.location}")
            ),
        )
        if route:
            contexts[-1].route(*route)
        if script:
            page.add_init_script(script)
        page.goto(path if "://" in path else at.url + path)
        return Lab(page).ready()

    yield open_lab
    for context in contexts:
        context.close()
    assert faults == []
