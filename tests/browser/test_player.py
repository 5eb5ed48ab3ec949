import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks import rig

COUNT_DRAWING = """
window.drawn = 0;
for (const [kind, name] of [[CanvasRenderingContext2D, "clearRect"], [WebGLRenderingContext, "drawArrays"]]) {
  const original = kind.prototype[name];
  kind.prototype[name] = function (...args) { window.drawn++; return original.apply(this, args); };
}"""


def centre_of(png, colour):
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)
    return np.argwhere(np.abs(pixels - colour).sum(axis=-1) < 40).mean(axis=0)


def test_it_plays_by_itself_once_and_draws_nothing_while_paused(open_lab):
    lab = open_lab("/?steps=12", reduced_motion="no-preference", script=COUNT_DRAWING)
    expect(lab.page.get_by_role("button", name="Pause")).to_be_visible()
    lab.page.get_by_label("Speed").select_option("4")
    lab.has(step="12")
    lab.type("Rate B", "0.4")
    lab.links("suggested", "AC")
    expect(lab.page.get_by_role("slider", name="Try a rate")).to_be_enabled()
    lab.has(rates=lab.query["rates"])
    lab.rest()
    drawn = lab.page.evaluate("drawn")
    lab.page.locator(".gd-solid").first.hover()
    for _ in range(10):
        lab.settle()
    assert lab.page.evaluate("drawn") == drawn > 0
    assert lab.step == 12


def test_the_transport_works_by_mouse_and_keyboard_and_rewinds_to_exactly_the_start(open_lab):
    lab = open_lab()
    start = lab.pictures(".gd-marks")
    keys = lab.page.keyboard
    for act, step in [
        (lambda: keys.press("ArrowRight"), 1),
        (lambda: lab.press("Step forward"), 2),
        (lambda: lab.press("Step back"), 1),
        (lambda: lab.page.get_by_role("slider", name="Step").fill("40"), 40),
        (lambda: keys.press("ArrowLeft"), 39),
        (lambda: keys.press("End"), 100),
        (lambda: lab.press("Restart"), 0),
    ]:
        act()
        assert lab.step == step
    assert lab.pictures(".gd-marks") == start
    lab.page.locator(".gd-lead").click()
    keys.press("Space")
    lab.page.wait_for_function(f"document.querySelector('{rig.PLAYER}').dataset.step > 0")
    keys.press("Space")
    expect(lab.page.get_by_role("button", name="Play")).to_be_visible()


def test_cameras_are_linked_turn_during_playback_and_survive_changes(open_lab):
    lab = open_lab()
    home = lab.pictures(".gd-still canvas")
    lab.page.get_by_label("Speed").select_option("0.25")
    lab.press("Play")
    lab.drag(lab.page.locator(".gd-solid").nth(2), -70, 30)
    turned = lab.pictures(".gd-still canvas")
    assert len(set(turned)) == 1
    assert turned != home
    lab.press("Pause")
    lab.type("Rate B", "0.2")
    lab.has(rates="0.005,0.2,1.02")
    lab.type("Steps", "50")
    lab.has(rates="0.01,0.2,1.04")
    assert lab.pictures(".gd-still canvas") == turned


def test_the_ball_is_where_plotly_itself_puts_that_point(open_lab):
    """Plotly is given a marker at the start, (0, 0). The bowl's floor is centred on (45.16, 152.13), and its rim
    is 1.4 times as far from there as the start. Its height runs from a loss of 0 to the rim."""
    lab = open_lab("/line")
    page, panel = lab.page, lab.page.locator(".gd-solid").first
    radius, height = 1.4 * np.hypot(45.16, 152.13), 29074.48 / (3890.46 + 1.4**2 * (29074.48 - 3890.46))
    add_marker = f"""async () => {{
        const plot = document.querySelector(".gd-backstage .js-plotly-plot");
        const place = {{ x: [{-45.16 / radius}], y: [{-152.13 / radius}], z: [{2 * height - 1}] }};
        const trace = {{ type: "scatter3d", mode: "markers", marker: {{ color: "#ff0000", size: 14 }}, ...place }};
        // Two unseen points keep the extent of the data, from which plotly takes its scale.
        const ends = [..."xyz"].map(name => [name, [Math.min, Math.max].map(end => end(...plot.data[0][name]))]);
        const extent = {{ ...trace, marker: {{ color: "#ffffff", size: 1 }}, ...Object.fromEntries(ends) }};
        await Plotly.react(plot, [extent, trace], plot.layout);
    }}"""
    for change in (
        lambda: None,
        lambda: lab.drag(panel, 50, 20),
        lambda: page.keyboard.press("+"),
        lambda: page.set_viewport_size({"width": 1500, "height": 800}),
    ):
        change()
        for _ in range(20):  # a resize draws the surface again, perhaps more than once
            page.evaluate(add_marker)
            page.keyboard.press("Shift+ArrowLeft")
            page.wait_for_timeout(300)
            if page.evaluate("document.querySelector('.gd-backstage .js-plotly-plot').data.length") == 2:
                break
        ball = centre_of(panel.screenshot(style=".gd-still { visibility: hidden }"), (0xC2, 0x18, 0x6F))
        marker = centre_of(panel.screenshot(style=".gd-marks { visibility: hidden }"), (255, 0, 0))
        assert ball == pytest.approx(marker, abs=1)


def test_without_webgl_it_shows_contours(open_lab, playwright):
    lab = open_lab(using=rig.launch(playwright, "--disable-3d-apis"))
    expect(lab.page.locator(".gd-clickable:visible")).to_have_count(3)
    expect(lab.page.get_by_role("button", name="3D")).to_be_disabled()


def test_an_overflowing_run_leaves_the_other_panels_as_they_were(open_lab):
    lab = open_lab("/?at=100&axis=log")
    lab.says("loss − minimum")
    before = lab.pictures(".gd-player canvas")
    lab.type("Rate C", "1e9")
    lab.has(rates="0.005,0.05,1e9", step="100")
    assert lab.pictures(".gd-player canvas")[:5] == before[:5]
    lab.says("The numbers overflowed after step 16")  # 158 x (2e9)**k, squared, passes 1.8e308 at k = 17


def test_the_figures_follow_a_change_of_theme(open_lab):
    lab = open_lab()
    corner = "document.querySelector('.gd-still canvas').getContext('2d').getImageData(1, 1, 1, 1).data[0]"
    assert lab.page.evaluate(corner) > 240
    lab.page.emulate_media(color_scheme="dark")
    lab.page.wait_for_function(f"{corner} < 40")
