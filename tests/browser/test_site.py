"""The static site, built for real, and served under a sub-path with no special headers."""

import io
import json
import re
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

from benchmarks import rig
from gdcore import InputError
from gdview import cli
from gdview.hosts.site import build, supplies
from gdview.ui.request import PAGES

STORED = Path(__file__).parents[1] / "gdview" / "version_1"
#: The worker finds that its work is no longer wanted by failing to fetch a blob.
SUPERSEDED = ("ERR_FILE_NOT_FOUND",)
READING = """() => [...document.querySelectorAll(".gd-panel:not([hidden]), .gd-heading, .gd-verdict, .gd-plain, .gd-story")]
    .map(node => node.ariaLabel ?? node.textContent).filter(Boolean)"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    cli.main(["site", "-o", str(folder / "maths" / "lab")])
    with rig.host(folder) as host:
        yield host, folder


@pytest.fixture
def open_site(open_lab, site):
    def open_site(path="/", *, live=True, allowed=(), **options):
        lab = open_lab(f"/maths/lab{path}", at=site[0], allowed=(*SUPERSEDED, *allowed), **options)
        return settled(lab) if live else lab

    return open_site


def settled(lab):
    lab.page.wait_for_selector(f"body[aria-busy=false] {rig.PLAYER}[data-live=true]", timeout=90_000)
    return lab


def go(lab, title):
    link = lab.page.locator("nav a").filter(has_text=title)
    link.dispatch_event("click")
    expect(link).to_have_attribute("aria-current", "page")
    return settled(lab)


def workbook():
    book = openpyxl.Workbook()
    for row in (["dose", "effect"], [1, 3], [2, 5], [4, 9]):
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def follow(lab, link):
    """As Back does, so that Python is not started again."""
    lab.page.evaluate(
        "link => { history.pushState({}, '', link); dispatchEvent(new PopStateEvent('popstate')) }", link
    )
    return lab


def test_every_page_and_stored_link_says_what_the_app_says(open_site, open_lab, server):
    links = [f"/{name}?seed=1" if name == "exercises" else f"/{name}" for name in PAGES]
    links += re.findall(r"(?m)^(?:https?://[^/]+)?(/\S*)", (STORED / "links.txt").read_text())
    links[0] = "/"
    here, app = open_site(), open_lab()
    workers = list(here.page.workers)
    for link in links:
        app.page.goto(server.url + link)
        app.ready().page.wait_for_selector("[data-test-script-state=notRunning]")
        path, mark, query = link.partition("?")
        settled(follow(here, f"/maths/lab{path.rstrip('/')}/{mark}{query}"))
        here.has(rates=app.player.get_attribute("data-rates"))
        ours, theirs = (each.page.evaluate(READING) for each in (here, app))
        if path == "/depth":  # an exploding network is chaotic, so rounding changes its numbers
            ours, theirs = (
                [text for text in each if not re.search("Run C|^C", text)] for each in (ours, theirs)
            )
        assert len(ours) > 1
        assert ours == theirs, link
    assert here.page.workers == workers


def test_a_second_visit_starts_from_a_copy_of_pythons_memory_and_can_still_load_more(open_site):
    lab = open_site("/features/")
    first, store = lab.page.evaluate(READING), "await caches.open('gdlab /maths/lab/')"
    while not lab.page.evaluate(f"async () => (await ({store}).keys()).length"):
        lab.settle()
    # Keeping a new copy would empty the store, so this mark shows that the old one was used.
    lab.page.evaluate(f"async () => ({store}).put('/mark', new Response())")
    lab.page.reload()
    assert settled(lab).page.evaluate(READING) == first
    lab.page.get_by_label("Data", exact=True).select_option(label="Noisy curve")
    lab.page.get_by_role("slider", name="Degree").fill("5")
    lab.links("degree", "5")
    lab.press("Use your own data…")
    lab.upload("doses.xlsx", workbook())
    lab.says("3 rows used")
    assert lab.page.evaluate("caches.match('/mark').then(Boolean)")


def test_the_opening_plays_before_python_and_an_edit_made_meanwhile_is_kept(open_site):
    held = []
    lab = open_site(live=False, reduced_motion="no-preference", route=("**/library.bin", held.append))
    expect(lab.player).not_to_have_attribute("data-step", "0")
    lab.type("Rate B", "0.3")
    lab.type("Steps", "60")
    lab.says("Your change is kept")
    lab.has(live="false", rates="0.005,0.05,1.02")
    while not held:
        lab.settle()
    held[0].continue_()
    settled(lab).has(rates="0.008,0.3,1.03")
    lab.links("steps", "60")
    expect(lab.page.get_by_text("Your change is kept")).to_have_count(0)


def test_a_link_with_other_settings_never_shows_the_opening_run(open_site):
    watch = """window.shown = new Set(); new MutationObserver(() => {
        const rates = document.querySelector("[data-rates]")?.dataset.rates; if (rates) shown.add(rates);
    }).observe(document, { subtree: true, attributeFilter: ["data-rates"] })"""
    assert open_site("/?rates=0.1,0.2,0.3", script=watch).page.evaluate("[...shown]") == ["0.1,0.2,0.3"]


def test_own_data_is_read_here_kept_through_a_reload_and_saved_for_the_app(open_site, open_lab):
    lab, sent = open_site("/line/"), []
    lab.page.context.on("request", lambda request: sent.append(request.method))
    lab.press("Use your own data…")
    lab.upload("prices.csv", "size;price £\n1,250;2\n2,500;3\n3,125;7\n4;8\n".encode("cp1252"))
    lab.press("Decimal comma")
    lab.says("4 rows used")
    lab.press("Type")
    lab.page.get_by_label("size, row 5").fill("9")
    lab.type("price £, row 5", "11")
    lab.says("5 rows used")
    lab.fit()
    lab.page.reload()
    expect(settled(lab).player).to_contain_text("price £")
    saved = lab.download("Save lesson")
    assert json.loads(saved.read_text())["table"]["x"] == [[1.25, 2.5, 3.125, 4, 9]]
    assert lab.download("Every step, as CSV").read_text().startswith("step,w,b,loss")
    offline = open_lab(lab.download("Offline page").as_uri())
    expect(offline.player).to_contain_text("price £")
    expect(go(lab, "Scaling").player).to_contain_text("size, centred")
    assert set(sent) == {"GET"}

    lab.press("Open a saved lesson")
    lab.page.locator("input[type=file]").set_input_files(STORED / "lesson.json")
    lab.has(rates="0.07")
    expect(lab.player).to_contain_text("<b>size</b> (US$)")
    app = open_lab()
    app.press("Open a saved lesson")
    app.page.locator("input[type=file]").set_input_files(saved)
    expect(app.player).to_contain_text("price £")


def test_presets_remedies_formulas_the_presenter_and_back_work(open_site):
    lab = open_site("/hill/")
    lab.press("Diverge")
    lab.has(rates="1.05")
    settled(lab).press("Try it")
    expect(lab.player.locator(".gd-heading")).to_contain_text("Good")
    lab.page.go_back()
    lab.has(rates="1.05")
    lab.page.get_by_label("Curve", exact=True).select_option(label="Your formula")
    lab.type("Formula", "sin(t) + t^2")
    expect(lab.page.locator("aside annotation").last).to_contain_text("cos", timeout=60_000)
    lab.press("Present")
    expect(lab.page.locator("nav")).to_be_hidden()
    lab.page.keyboard.press("Escape")
    expect(lab.page.locator("nav")).to_be_visible()


def test_heavy_work_shows_progress_and_gives_way_to_a_newer_edit(open_site):
    lab = open_site("/optimizers/")
    lab.type("Steps", "10000")
    lab.says("Working: step")
    lab.type("Steps", "30")
    settled(lab).says("of 30")
    assert lab.page.evaluate("history.length") == 3  # the blank tab, the opening, and 30 steps


def test_homework_is_set_answered_and_handed_in(open_site, tmp_path):
    lab = open_site("/exercises/?seed=5")
    lab.page.get_by_text("For teachers").click()
    link = lab.page.get_by_label("The homework's link").input_value()
    follow(lab, link).type("Your ID", "s42")
    lab.type("x after one step", "77")
    lab.says("1 of 7 answered")
    lab.press("Hand in")
    file = lab.download("Download the hand-in file")
    cli.main(["mark", "--sheet", link, str(file), "-o", str(tmp_path / "book.csv")])
    assert (tmp_path / "book.csv").read_text().splitlines()[1].startswith("s42,0,7,0,0,0,0,0,0,0,77,")


def test_it_works_in_a_sandboxed_frame_with_storage_blocked(site, browser):
    blocked = """for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches"])
        Object.defineProperty(window, name, { get() { throw new DOMException("Blocked", "SecurityError") } })"""
    sandbox = "allow-scripts allow-same-origin allow-downloads"
    frame = f'<iframe sandbox="{sandbox}" src="{site[0].url}/maths/lab/" width="1200" height="700"></iframe>'
    (site[1] / "course.html").write_text(frame)
    with browser.new_context() as context:
        context.add_init_script(blocked)
        page, errors = context.new_page(), []
        page.on("pageerror", errors.append)
        page.goto(f"http://127.0.0.1:{site[0].port}/course.html")
        inside = page.frame_locator("iframe")
        inside.get_by_role("button", name="Use your own data…").click()
        inside.get_by_role("button", name="Paste").click(timeout=90_000)
        inside.get_by_label("Cells copied").fill("dose,effect\n1,3\n2,5\n4,9")
        inside.get_by_role("button", name="Read the text").click()
        inside.get_by_role("button", name="Fit this data").click()
        expect(inside.locator(rig.PLAYER)).to_contain_text("dose")
        inside.get_by_role("button", name="Menu", exact=True).click()
        with page.expect_download():
            inside.get_by_role("button", name="Save lesson").click()
    assert errors == []


def test_from_disk_or_without_webassembly_it_says_what_to_do(open_site, site, browser):
    open_site(live=False, script="delete window.WebAssembly").says("WebAssembly switched off")
    with browser.new_page() as page:
        page.goto((site[1] / "maths/lab/hill/index.html").as_uri())
        expect(page.get_by_role("alert")).to_contain_text("python -m http.server")


def test_the_folder_has_its_licences_and_a_build_needs_npm_and_a_folder_of_its_own(
    site, tmp_path, monkeypatch
):
    names = " ".join(path.name.replace("_", "-") for path in (site[1] / "maths/lab/licences").iterdir())
    assert [
        name for name in (*supplies.WHEELS, "katex", "marked", "plotly", "python.txt") if name not in names
    ] == []
    with pytest.raises(InputError, match="holds other files"):
        build.build(site[1])
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match=r"Install Node\.js"):
        build.build(tmp_path)
