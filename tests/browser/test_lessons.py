"""One visit to each lesson after the first, doing what is particular to it."""

import re

from playwright.sync_api import expect


def click_at(lab, panel, across, down):
    box = panel.bounding_box()
    lab.page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])


def test_the_hill_tells_each_step_with_its_numbers(open_lab):
    lab = open_lab("/hill")
    lab.says("w = 10 − 0.2 × 20 = 6")
    lab.says("positive, so w goes down")
    lab.press("Bounce")
    lab.has(rates="1")
    lab.page.get_by_role("slider", name="Step").fill("1")
    lab.says("w = −10 − 1 × (−20) = 10")
    lab.says("negative, so w goes up")
    clear = lab.pictures(".gd-main .gd-marks")
    lab.press("On")
    assert lab.pictures(".gd-main .gd-marks") != clear
    click_at(lab, lab.page.locator(".gd-clickable"), 0.25, 0.5)
    expect(lab.page).to_have_url(re.compile(r"start=-[567]"))


def test_a_typed_formula_is_typeset_and_a_mistake_in_it_is_pointed_at(open_lab):
    lab = open_lab("/hill?curve=typed")
    lab.type("Formula", "2(x+1)² − sin x")
    expect(lab.page.locator(".katex annotation").last).to_contain_text("cos")
    lab.type("Formula", "x^2 + speed")
    expect(lab.page.locator(".gd-complaint")).to_contain_text("speed")
    expect(lab.page.get_by_label("Formula", exact=True)).to_have_value("x^2 + speed")
    assert lab.query["formula"] == "2(x+1)² − sin x"
    expect(lab.page.locator(".katex-error")).to_have_count(0)


def test_the_line_is_fitted_by_eye_checked_by_hand_and_taken_away(open_lab):
    lab = open_lab("/line")
    lab.says("new w = 0 − 0.05 × (−90.3201) = 4.516")
    slider = lab.page.get_by_role("slider", name="Fit by eye: b")
    expect(slider).to_be_visible()
    sent = len(lab.page.sent)
    lab.drag(slider, 4, 0, release=False)
    expect(lab.page.locator(".gd-solid .gd-caption")).to_have_text(
        re.compile(r"w 0 +b 1[456]\d +loss [56],\d\d\d")
    )
    assert len(lab.page.sent) == sent
    lab.page.mouse.up()
    expect(lab.page).to_have_url(re.compile(r"start=0%2C1[456]\d"))
    lab.press("Check by hand")
    expect(lab.page.get_by_role("table", name="This step, row by row")).to_contain_text("−800−1,300340,000")
    assert lab.download("Every step, as CSV").read_text().splitlines()[2].startswith("1,65.0")


def test_batches_run_by_rows_seen_and_take_a_schedule(open_lab):
    lab = open_lab("/batches")
    lab.press("Fair cost")
    lab.says("rows seen 884 of 884")
    lab.choose("Schedule", "Step")
    lab.type("Every", "221")
    lab.links("schedule", "step:221:0.5")
    lab.says("rate 0.0031")  # halved four times in 884 updates


def test_racers_are_tuned_opened_and_placed_from_the_maps(open_lab):
    lab = open_lab("/optimizers?racers=plain,momentum:0.5&rates=0.1,0.6&inside=B&at=1")
    lab.says("v = 0.5 × (−8) + 11.2 = 7.2")
    lab.press("Tune for me")
    expect(lab.player).to_have_attribute("data-rates", re.compile(r"^0\.4[6-8],"))
    lab.press("Rate against momentum")
    lab.links("view", "momentum")
    click_at(lab, lab.page.locator(".gd-main:visible"), 0.4, 0.3)
    expect(lab.page).to_have_url(re.compile(r"momentum%3A0\.7"))
    lab.press("Where does it end?")
    lab.says("Momentum: a colour for each minimum")
    lab.page.get_by_role("button", name="it stays at the saddle").click()
    lab.links("landscape", "saddle")
    expect(lab.player).to_be_in_viewport(ratio=0.95)


def test_many_changes_of_setting_and_page_leave_no_surface_blank(open_lab):
    lab = open_lab()
    for _ in range(3):
        for title in ("Scaling", "Optimizers", "Fitting a line", "Learning rates"):
            lab.go(title)
    lab.more()
    for size in range(20, 40):
        lab.type("Start w", str(20 * size))
        lab.links("start", f"{20 * size},0")
    colours = """all => all.map(c => new Set(new Uint32Array(
        c.getContext("2d").getImageData(0, 0, c.width, c.height).data.buffer)).size)"""
    assert min(lab.page.locator(".gd-solid .gd-still canvas").evaluate_all(colours)) > 200
    assert lab.page.locator(".js-plotly-plot").count() <= 3


def test_own_classes_are_singled_out_and_fitted(open_lab):
    lab = open_lab("/classify")
    lab.press("No minimum")
    lab.says("has no minimum")
    lab.press("Add a penalty")
    lab.says("Reaches the minimum")
    lab.press("Use your own data…")
    lab.page.get_by_role("tab", name="Paste").click()
    lab.page.get_by_label("Cells copied").fill(
        "mass,age,kind\n1.5,3,cat\n9,2,dog\n2,1,hen\n4,8,cat\n3.5,5,dog\n1,2,hen"
    )
    lab.press("Read the text")
    lab.choose("Class to set against the rest", "dog")
    lab.choose("Second x column", "age")
    lab.press("Fit this data")
    expect(lab.player).to_contain_text("orange triangles are dog")
    expect(lab.player).to_contain_text("slice")


def test_a_remedy_changes_the_deep_networks_and_their_regions(open_lab):
    lab = open_lab("/depth?at=200")
    headings = lab.page.locator(".gd-heading strong")
    expect(headings).to_have_text(["Vanishing", "Healthy", "Exploding"])
    regions = "[aria-label^='Decision regions'] .gd-marks"
    assert len(set(lab.pictures(regions))) == 3
    lab.page.get_by_test_id("stSidebar").get_by_text("Better initial weights").click()
    expect(headings).to_have_text(["Vanishing", "Healthy", "Healthy"])
    # B and C differed only in their initial weights, so they are now the same network.
    a, b, c = lab.pictures(regions)
    assert a != b == c


def test_a_bar_grows_while_the_server_works_and_then_goes(open_lab):
    lab = open_lab("/depth")
    bar = "getComputedStyle(document.querySelector('.stApp'), '::after')"
    lab.type("Steps", "999")
    lab.page.wait_for_function(f"{bar}.height === '4px' && parseFloat({bar}.scale) > 0.05")
    lab.says("of 999")
    lab.page.wait_for_function(f"{bar}.content === 'none'")
