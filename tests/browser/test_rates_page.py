import re

import pytest
from playwright.sync_api import expect


def headings(lab):
    return lab.page.locator(".gd-heading strong")


def test_it_opens_on_three_verdicts_and_five_panels_that_fit_a_small_projector(open_lab):
    lab = open_lab()
    lab.has(rates="0.005,0.05,1.02", step="0")
    expect(headings(lab)).to_have_text(["Too small", "Good", "Too large"])
    boxes = [panel.bounding_box() for panel in lab.player.locator(".gd-panel:visible").all()]
    *surfaces, data, loss = boxes
    assert [min(box["width"], box["height"]) > 260 for box in surfaces] == [True] * 3
    assert data["y"] == loss["y"] >= surfaces[0]["y"] + surfaces[0]["height"]
    assert (loss["width"] > 300, loss["height"] > 180) == (True, True)
    for control in lab.player.locator(":is(input, button, select, p, .gd-panel):visible").all():
        expect(control).to_be_in_viewport(ratio=0.99)
    lab.press("Step forward")
    lab.says("w 4.516   b 15.21   loss 24,290")


def test_typed_rates_are_judged_kept_in_the_link_and_stay_while_suggested_ones_follow(open_lab):
    lab = open_lab()
    lab.type("Rate C", "0,3")
    lab.type("Rate A", "1e-12")
    lab.has(rates="1e-12,0.05,0.3")
    expect(headings(lab)).to_have_text(["Too small", "Good", "Good"])
    lab.more().page.get_by_text("1/2n", exact=True).click()
    lab.has(rates="1e-12,0.1,0.3")
    lab.links("half", "true")
    lab.page.reload()
    lab.ready().has(rates="1e-12,0.1,0.3")
    lab.type("Rate B", "-1")
    lab.says("A learning rate must be a number greater than zero, such as 0.05 or 1e-12, not “-1”.")
    lab.has(rates="1e-12,0.1,0.3")
    lab.page.go_back()
    lab.has(rates="1e-12,0.05,0.3")


def test_a_bad_link_is_named_and_a_hopeless_valley_offers_standardising(open_lab):
    lab = open_lab("/?standardise=false&steps=<b>$9$</b>")
    lab.says("The link gives steps as “<b>$9$</b>”")
    lab.says("No rate can converge in 100 steps")
    lab.press("Standardise")
    lab.has(rates="0.005,0.05,1.02")
    expect(lab.page.locator(".gd-complaint")).to_have_count(0)


def test_the_slider_morphs_one_column_without_the_server_until_it_is_let_go(open_lab):
    lab = open_lab("/?at=100")
    slider = lab.page.get_by_role("slider", name="Try a rate")
    expect(slider).to_be_enabled()
    assert int(slider.get_attribute("max")) >= 99
    before, sent = lab.pictures(".gd-player .gd-marks"), len(lab.page.sent)
    lab.drag(slider, 600, 0, release=False)
    after = lab.pictures(".gd-player .gd-marks")
    assert [a != b for a, b in zip(before, after, strict=True)] == [False, True, False, True, True]
    assert headings(lab).nth(1).inner_text() == "Too large"
    # At 1.5 each step doubles the error: w = 45.16 (1 − 2**100) and b = 152.13 (1 − 2**100).
    expect(lab.page.locator(".gd-solid .gd-caption").nth(1)).to_contain_text("w −5.72e31 b −1.93e32")
    assert len(lab.page.sent) == sent
    lab.page.mouse.up()
    lab.links("rates", "0.005,1.5,1.02")
    expect(lab.page.get_by_label("Rate B", exact=True)).to_have_value("1.5")
    for words in ("best rate 0.5: 1 step", "stability limit 1"):
        expect(lab.page.locator(".gd-below")).to_contain_text(words)


def test_a_click_on_the_contours_moves_the_start(open_lab):
    lab = open_lab()
    lab.press("Contours")
    lab.links("view", "contours")
    panel = lab.page.locator(".gd-clickable").first
    x, y = (panel.locator(f".{axis}grid").nth(2).bounding_box() for axis in "xy")
    w, b = (float(panel.locator(f".{axis}tick").nth(2).text_content().replace("−", "-")) for axis in "xy")
    lab.page.mouse.click(x["x"] + x["width"] / 2, y["y"] + y["height"] / 2)
    expect(lab.page).not_to_have_url(re.compile("start=0%2C0"))
    assert [float(value) for value in lab.query["start"].split(",")] == pytest.approx([w, b], abs=3)


def test_a_phone_shows_one_run_at_a_time_and_touch_works(open_lab):
    lab = open_lab(
        viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True, device_scale_factor=2
    )
    expect(lab.player.locator(".gd-card:visible strong")).to_have_text(["Good"])
    lab.page.get_by_role("button", name="C Too large").tap()
    expect(lab.player.locator(".gd-card:visible strong")).to_have_text(["Too large"])
    lab.page.get_by_role("slider", name="Try a rate").press("End")
    lab.has(rates="0.005,0.05,1.5")
    lab.page.get_by_role("button", name="Restart").tap()
    lab.page.get_by_role("button", name="Step forward").tap()
    lab.has(step="1")
    before = lab.pictures(".gd-still canvas")
    touch = lab.page.context.new_cdp_session(lab.page)
    for kind, x in (("touchStart", 120), ("touchMove", 170), ("touchMove", 230)):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 380}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert lab.pictures(".gd-still canvas") != before


def test_quick_edits_are_all_kept(open_lab):
    lab = open_lab("/?steps=30000").more()  # slow enough that the edits overtake the answers
    for label, text in (
        ("Rate A", "0.01"),
        ("Rate B", "0.2"),
        ("Start w", "5"),
        ("Start b", "7"),
        ("Rate C", "0.7"),
    ):
        lab.type(label, text)
    lab.page.get_by_text("1/2n", exact=True).click()
    lab.page.get_by_text("Standardise x").click()
    lab.links("standardise", "false")
    assert [lab.query[key] for key in ("rates", "start", "half")] == ["0.01,0.2,0.7", "5,7", "true"]
