"""A beginner's way through /start, and what every page does for one."""

import re

import pytest
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


def pixel_of(panel, x, y):
    """By plotly's own grid lines and tick labels."""

    def along(axis, value):
        ticks = [float(text.replace("−", "-")) for text in panel.locator(f".{axis}tick").all_text_contents()]
        boxes = [line.bounding_box() for line in panel.locator(f".{axis}grid").all()]
        first, last = (
            box[axis] + box["width" if axis == "x" else "height"] / 2 for box in (boxes[0], boxes[-1])
        )
        return first + (last - first) * (value - ticks[0]) / (ticks[-1] - ticks[0])

    return along("x", x), along("y", y)


def test_the_story_goes_from_a_dragged_line_to_the_three_rates(open_lab):
    """The houses are (-2, 2), (-1, 2), (0, 4), (1, 4) and (2, 6). The best line is y = x + 3.6."""
    lab = open_lab("/start")
    page, houses = lab.page, lab.page.locator(".gd-main").first
    expect(page.get_by_role("slider", name="Move the line: w")).to_be_visible()
    for x, was, now in ((-1.5, 5.75, 2.15), (1.5, 4.25, 4.85)):
        page.mouse.move(*pixel_of(houses, x, was))
        page.mouse.down()
        page.mouse.move(*pixel_of(houses, x, now), steps=3)
        page.mouse.up()
    lab.links("start", "0.9,3.5")
    lab.says("That fits well")
    lab.press("Next")
    lab.says("loss = (16 + 12.25 + 1 + 0.25 + 4) / 5 = 6.7")

    page.keyboard.press("PageDown")
    lab.says("Move the slope alone")
    expect(page.get_by_role("slider", name="Move the line: b")).to_have_count(0)
    page.get_by_role("slider", name="Move the line: w").press("End")
    lab.links("start", "3,5")
    page.keyboard.press("PageDown")  # while the slider has the focus
    lab.says("The ball is the line")
    page.keyboard.press("PageDown")
    lab.says("new w = −0.5 − 0.1 × (−6) = 0.1")
    lab.press("Step forward")
    lab.has(step="1")
    lab.says("new w = −0.5 − 0.1 × (−6) = 0.1")
    page.keyboard.press("PageUp")
    lab.links("part", "4")
    page.go_back()
    lab.says("Press ▶ to take one step")
    for part in "67":
        lab.press("Next")
        lab.links("part", part)
    expect(lab.player).not_to_contain_text("Too large")
    lab.press("Arrive sooner")
    lab.says("Not quite")
    expect(lab.player).to_contain_text("Too large")
    lab.press("Next")
    lab.has(rates="0.005,0.05,1.02")
    page.get_by_role("link", name="New to this? Start here").click()
    lab.says("of 7")


def test_terms_explain_themselves_on_hover_focus_and_tap(open_lab):
    lab = open_lab(has_touch=True)
    tip, terms = lab.page.get_by_role("tooltip"), lab.page.locator(".gd-term")
    terms.get_by_text("stability limit").first.hover()
    expect(tip).to_contain_text("learning rate above which")
    terms.get_by_text("gradient", exact=True).first.focus()
    expect(tip).to_contain_text("points uphill")
    lab.page.keyboard.press("Escape")
    expect(tip).to_be_hidden()
    lab.page.get_by_test_id("stMarkdown").get_by_text("curvature").first.tap()
    expect(tip).to_contain_text("How quickly the gradient changes")


def test_a_bouncing_line_holds_still_between_steps(open_lab):
    lab = open_lab("/line?rates=0.95&steps=20&view=contours")
    lab.page.get_by_label("Speed").select_option("0.25")
    pictures = """async player => {
        const seen = new Set(), canvas = player.querySelector(".gd-marks");
        player.querySelector("[aria-label=Play]").click();
        while (player.dataset.step === "0") {
            seen.add(canvas.toDataURL());
            await new Promise(requestAnimationFrame);
        }
        return seen.size;
    }"""
    assert lab.player.evaluate(pictures) == 1


def test_the_hill_opens_paused_and_shows_enough_digits(open_lab):
    lab = open_lab(
        "/hill?curve=typed&formula=(x-99.96)^2&start=100&rates=0.2", reduced_motion="no-preference"
    )
    lab.says("x = 100 − 0.2 × 0.08 = 99.984")
    expect(lab.page.get_by_role("button", name="Play")).to_be_visible()
    assert lab.step == 0


def test_a_new_start_after_the_reveal_is_run(open_lab):
    lab = open_lab("/hill?curve=valleys&rates=0.02&steps=60&present=true", reduced_motion="no-preference")
    lab.page.keyboard.press("End")
    lab.press("Reveal")
    lab.page.locator(".gd-clickable").click(position={"x": 100, "y": 200})
    expect(lab.page.get_by_role("button", name="Pause")).to_be_visible()
    assert lab.step < 60


def test_random_start_can_be_pressed_again(open_lab):
    lab = open_lab("/?start=random").more()
    for _ in range(2):
        before = lab.page.url
        lab.press("Random start")
        expect(lab.page).not_to_have_url(before)


@pytest.mark.parametrize(
    ("path", "sliders"),
    [
        ("/", ["Try a rate"]),
        ("/line", ["Try a rate", "Fit by eye: w", "Fit by eye: b"]),
        ("/hill", ["Try a rate"]),
    ],
)
def test_a_phone_has_the_sliders_on_the_first_screen_with_their_picture(open_lab, path, sliders):
    lab = open_lab(path, **PHONE)
    for name in sliders:
        expect(lab.page.get_by_role("slider", name=name)).to_be_in_viewport(ratio=1)
    last = lab.page.locator(".gd-large" if path == "/hill" else ".gd-main:visible").first.bounding_box()
    assert last["y"] + last["height"] <= lab.page.locator(".gd-dock").bounding_box()["y"]


def test_a_phone_shows_the_whole_table_and_closes_the_sidebar_on_a_new_page(open_lab):
    lab = open_lab(**PHONE)
    lab.page.get_by_test_id("stExpandSidebarButton").tap()
    lab.page.get_by_role("link", name="Scaling").tap()
    expect(lab.page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    column = lab.page.get_by_role("columnheader", name="Standardised").bounding_box()
    assert column["x"] + column["width"] <= 390


@pytest.mark.parametrize("path", ["/", "/start?part=7&guess=never", "/optimizers", "/batches"])
def test_the_player_fits_a_projector_and_the_page_s_type_grows_with_it(open_lab, path):
    lab = open_lab(path)
    expect(lab.player).to_be_in_viewport(ratio=0.999)
    size = "node => parseFloat(getComputedStyle(node).fontSize)"
    parts = [lab.player, lab.page.get_by_test_id("stHeader").get_by_text(re.compile("^Start here")).last]
    before = [part.evaluate(size) for part in parts]
    lab.page.set_viewport_size({"width": 1920, "height": 1080})
    player, menu = (part.evaluate(size) / was for part, was in zip(parts, before, strict=True))
    assert 1.3 < menu == pytest.approx(player, rel=0.06)
