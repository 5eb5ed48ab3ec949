"""A hurried visitor, and a server that forgets."""

import gzip
import json
import re
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect

from benchmarks import rig
from gdview import cli

FOUR = "id,age,height,weight\n1,20,150,52\n2,35,160,61\n3,28,170,70\n4,41,180,79\n"
#: What the browser and Streamlit log while a server is down.
WHILE_AWAY = ("ERR_CONNECTION", "ERR_EMPTY_RESPONSE", "WebSocket", "Client Error", "status of 503")
COLOURS = """all => all.map(c => new Set(new Uint32Array(
    c.getContext("2d").getImageData(0, 0, c.width, c.height).data.buffer)).size)"""


def saved_lesson(name, rate):
    table = {"x_names": [name], "y_name": "y", "x": [[1, 2, 4]], "y": [3, 5, 10]}
    lesson = {"page": "line", "settings": {"data": "own", "rates": rate}, "table": table}
    return json.dumps({"format": "gradient-descent-lab", "version": 1, **lesson}).encode()


def open_saved(lab, name, content):
    if not lab.page.locator("input[type=file]").count():
        lab.press("Open a saved lesson")
    lab.upload(name, content)


@pytest.mark.parametrize("touch", [False, True])
def test_a_typed_rate_and_a_tap_on_the_picture_both_apply(open_lab, touch):
    lab = open_lab("/?view=contours", has_touch=touch, is_mobile=touch)
    lab.page.get_by_label("Rate B", exact=True).fill("0.3")
    panel = lab.page.locator(".gd-clickable").first
    panel.tap() if touch else panel.click()
    lab.has(rates=re.compile(r",0\.3,"))
    expect(lab.page).not_to_have_url(re.compile("start=0%2C0"))
    assert lab.query["rates"].split(",")[1] == "0.3"


def test_quick_edits_keep_the_player_s_step_speed_and_focus(open_lab):
    lab = open_lab("/?steps=20000").more()
    lab.page.get_by_label("Speed").select_option("0.5")
    lab.page.get_by_role("slider", name="Step").fill("7")
    lab.player.evaluate("player => player.dataset.same = 'yes'")
    for label, text in (("Rate A", "0.01"), ("Start w", "5"), ("Rate C", "0.7")):
        lab.type(label, text)
    lab.has(rates="0.01,0.05,0.7", step="7", same="yes")
    lab.links("start", "5,0")

    slider = lab.page.get_by_role("slider", name="Try a rate")
    expect(slider).to_be_enabled()
    place = int(slider.input_value())
    for _ in range(10):
        slider.press("ArrowLeft", delay=15)
    lab.links("rates", lab.player.get_attribute("data-rates"))
    expect(slider).to_have_value(str(place - 10))
    expect(slider).to_be_focused()
    expect(lab.page.get_by_label("Speed")).to_have_value("0.5")
    lab.has(same="yes")


def test_a_restart_loses_no_edit_no_table_and_no_answer(open_lab):
    with rig.serve() as first:
        lab = open_lab("/exercises?exercise=one-step&seed=3", at=first, allowed=WHILE_AWAY)
        lab.type("x after one step", "77")
        lab.says("You answered 77")
        lab.go("Learning rates").paste(FOUR)
        lab.choose("x column", "height")
        lab.fit()
        lab.type("Steps", "60")
        lab.links("steps", "60")
        lab.page.get_by_role("slider", name="Step").fill("9")
        lab.page.wait_for_selector("[data-test-script-state=notRunning]")
    lab.says("The server is not answering")
    lab.page.keyboard.press("Escape")
    lab.type("Rate A", "0.02")

    with rig.serve(port=first.port):
        expect(lab.player).to_have_attribute("data-rates", re.compile("^0.02,"), timeout=90_000)
        expect(lab.page.get_by_text("The server is not answering")).to_have_count(0)
        lab.type("Rate B", "1.5")
        expect(lab.page.locator(".gd-heading strong").nth(1)).to_have_text("Too large")
        lab.says("step 9 of 60")
        assert json.loads(lab.download("Save lesson").read_text())["table"]["x_names"] == ["height"]
        lab.page.reload()
        expect(lab.ready().player).to_contain_text("height, standardised")
        lab.choose("x column", "age")
        expect(lab.player).to_contain_text("age, standardised")
        lab.go("Exercises").says("You answered 77")


def test_back_from_one_saved_lesson_is_the_other_with_its_own_table(open_lab):
    lab = open_lab("/hill")
    for name, rate in (("dose", "0.11"), ("speed", "0.22")):
        open_saved(lab, f"{name}.json", saved_lesson(name, rate))
        lab.has(rates=rate)
        expect(lab.player).to_contain_text(f"{name}, standardised")
        expect(lab.page.get_by_role("dialog")).to_have_count(0)
    lab.page.go_back()
    lab.has(rates="0.11")
    expect(lab.player).to_contain_text("dose, standardised")
    lab.page.go_back()
    lab.says("Feel the gradient")


def test_back_from_the_menu_is_the_page_as_it_was(open_lab):
    lab = open_lab("/line?data=houses&rates=0.3")
    lab.go("Scaling").links("data", "houses")
    lab.page.go_back()
    lab.has(rates="0.3")
    expect(lab.page).to_have_url(re.compile(r"/line\?data=houses&rates=0.3$"))
    lab.page.go_forward()
    lab.says("Three shapes")
    expect(lab.player).to_contain_text("size (1000 sq ft)")


def test_a_corrected_cell_keeps_the_chosen_columns_and_a_bad_upload_keeps_the_text(open_lab):
    lab = open_lab("/scaling")
    lab.paste(FOUR)
    lab.choose("x column", "height")
    lab.choose("y column", "weight")
    lab.page.get_by_role("tab", name="Type").click()
    lab.edit_cell(0.4, "35", "36")
    expect(lab.page.get_by_role("dialog").locator(".gd-table")).to_contain_text("236160")
    lab.fit()
    lab.says("y = 0.9 x − 83")

    lab.press("Change your data…")
    lab.upload("photo.png", b"\x89PNG\r\n\x1a\n\0\0")
    lab.says("The lesson keeps the data that it had.")
    lab.close_dialog()
    lab.press("Change your data…")
    lab.page.get_by_role("tab", name="Paste").click()
    expect(lab.page.get_by_label("Cells copied")).to_have_value(FOUR)
    lab.page.get_by_role("tab", name="Type").click()
    expect(lab.page.get_by_test_id("stDataFrame")).to_contain_text("36")


def test_a_refused_file_is_explained_beside_its_control(open_lab, tmp_path):
    lab = open_lab()
    open_saved(lab, "table.csv", FOUR.encode())
    expect(lab.page.get_by_role("dialog").get_by_text("This is not a saved lesson")).to_be_in_viewport()
    lab.close_dialog()
    lab.press("Use your own data…")
    (tmp_path / "big.csv").write_bytes(bytes(55_000_000))
    lab.page.get_by_role("dialog").locator("input[type=file]").set_input_files(tmp_path / "big.csv")
    expect(lab.page.get_by_role("dialog").get_by_text("55 MB, and the limit is 50 MB")).to_be_in_viewport()


def test_the_dialog_shows_a_long_table_and_one_from_a_saved_lesson(open_lab):
    lab = open_lab("/line")
    open_saved(lab, "dose.json", saved_lesson("dose", "0.1"))
    expect(lab.player).to_contain_text("dose")
    lab.page.keyboard.press("Escape")
    lab.press("Change your data…")
    lab.page.get_by_role("tab", name="Type").click()
    expect(lab.page.get_by_test_id("stDataFrame")).to_contain_text("dose")
    lab.upload("long.csv", b"x,y\n" + b"".join(b"%d,%d.25\n" % (i, i) for i in range(250)))
    lab.says("This is the start of yours")
    lab.says("12.25")


def test_rows_seen_on_a_large_table_has_a_way_forward(open_lab):
    lab = open_lab("/batches?data=synthetic&size=60000")
    lab.page.get_by_text("Rows seen", exact=True).first.click()
    lab.says("of 60,000")
    expect(lab.page.get_by_label("Epochs", exact=True)).to_have_value("1")


def test_the_offline_page_presents_the_rate_that_was_chosen(open_lab, tmp_path):
    cli.main(["export", "/", "-o", str(tmp_path / "lesson.html")])
    lab = open_lab((tmp_path / "lesson.html").as_uri())
    lab.page.get_by_role("slider", name="Try a rate").press("End")
    lab.press("Present")
    expect(lab.page.get_by_role("button", name="Reveal")).to_be_visible()
    lab.has(rates="0.005,1.5,1.02")


def test_dark_outlasts_a_change_of_page_and_a_reload(open_lab):
    lab, dark = open_lab(), "rgb(15, 17, 26)"
    lab.page.get_by_test_id("stMainMenuButton").click()
    lab.page.get_by_role("menuitemradio", name="Dark").click()
    expect(lab.page.locator(".stApp")).to_have_css("background-color", dark)
    lab.page.keyboard.press("Escape")
    lab.go("Batches").page.reload()
    expect(lab.ready().page.locator(".stApp")).to_have_css("background-color", dark)


def test_surfaces_are_redrawn_when_the_browser_drops_their_context(open_lab):
    lab = open_lab()
    for _ in range(2):
        lab.page.evaluate(
            """async () => {
                const canvas = document.querySelector(".gd-backstage .gl-container canvas");
                canvas.getContext("webgl").getExtension("WEBGL_lose_context").loseContext();
                while (canvas.isConnected) await new Promise(requestAnimationFrame);
            }"""
        )
        before = lab.pictures(".gd-solid .gd-still canvas")
        lab.drag(lab.page.locator(".gd-solid").first, 60, 0)
        lab.page.wait_for_function(
            f"Math.min(...({COLOURS})([...document.querySelectorAll('.gd-solid .gd-still canvas')])) > 1000"
        )
        assert lab.pictures(".gd-solid .gd-still canvas") != before


def test_try_it_applies_the_remedy_and_brings_the_picture_back(open_lab):
    lab = open_lab("/?standardise=false")
    lab.says("With x standardised and rate 0.05, it converges at step 66.")
    lab.page.get_by_role("button", name="Try it").nth(2).click()
    lab.links("standardise", "true")
    expect(lab.page.locator(".gd-heading").nth(2)).to_contain_text("at step 66")
    expect(lab.player).to_be_in_viewport(ratio=0.95)


def test_streamlit_s_own_script_is_compressed(server):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", "/")
    (script,) = re.findall(r'src="\.(/static/js/index[^"]+)"', connection.getresponse().read().decode())
    connection.request("GET", script, headers={"Accept-Encoding": "gzip"})
    body = connection.getresponse().read()
    connection.close()
    assert len(gzip.decompress(body)) > 3 * len(body)
