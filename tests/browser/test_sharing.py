import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from gdview import cli


def test_the_presenter_keeps_the_answers_back_and_follows_a_clicker(open_lab):
    lab = open_lab("/?present=true", reduced_motion="no-preference")
    keys = lab.page.keyboard
    expect(lab.page.get_by_role("button", name="Play")).to_be_in_viewport(ratio=1)
    assert lab.step == 0
    seen = lab.page.locator("body").aria_snapshot()
    assert not [word for word in ("Too small", "Good", "limit", "Standardise", "Try a rate") if word in seen]
    for key, step in (("PageDown", 1), ("PageDown", 2), ("PageUp", 1)):
        keys.press(key)
        assert lab.step == step
    for _ in range(6):  # four more single steps, play, then skip to the end
        keys.press("PageDown")
    assert lab.step == 100
    keys.press("PageDown")
    lab.says("above the stability limit, 1.")
    keys.press("Escape")
    lab.says("Standardise x")


def test_the_presenter_lets_the_class_work_the_first_step(open_lab):
    lab = open_lab("/hill?present=true")
    lab.says("w = 10 − 0.2 × 20 = …")
    expect(lab.player).not_to_contain_text("goes down")
    without_arrow = lab.pictures(".gd-main .gd-marks")
    lab.page.keyboard.press("PageDown")
    lab.says("w = 10 − 0.2 × 20 = 6")
    assert lab.step == 0
    assert lab.pictures(".gd-main .gd-marks") != without_arrow


def test_a_copied_link_brings_the_step_the_view_and_a_small_table(open_lab):
    lab = open_lab("/line?steps=40", permissions=["clipboard-read"])
    lab.paste("hours;marks\n1;2,5\n2;4\n4;9")
    lab.fit()
    assert "table" not in lab.query
    lab.press("Contours")
    lab.page.get_by_role("slider", name="Step").fill("7")
    lab.press("Copy link")
    other = open_lab(lab.page.evaluate("navigator.clipboard.readText()"))
    other.has(step="7", rates=lab.player.get_attribute("data-rates"))
    expect(other.player).to_contain_text("hours, standardised")
    expect(other.player.locator(".gd-board")).to_have_text(lab.player.locator(".gd-board").text_content())
    expect(other.page.locator(".gd-clickable")).to_be_visible()


def test_a_large_table_travels_in_a_saved_lesson(open_lab):
    lab = open_lab("/scaling?steps=33")
    lab.paste("dose,effect\n" + "\n".join(f"{i * i % 97},{3 * (i * i % 97) + 2}" for i in range(600)))
    lab.fit()
    lab.press("Copy link")
    lab.says("too large for a link")
    file = lab.download("Save lesson")
    other = open_lab()
    other.press("Open a saved lesson")
    other.page.locator("input[type=file]").set_input_files(file)
    other.says("y = 3 x + 2")
    other.says("of 33")
    assert "/scaling" in other.page.url


def test_the_picture_has_its_marks_and_the_video_plays(open_lab):
    lab = open_lab("/?steps=4&at=4")
    pixels = np.asarray(Image.open(io.BytesIO(lab.download("PNG").read_bytes())).convert("RGB"))
    panels = pixels[
        len(pixels) // 6 : len(pixels) // 2
    ]  # below the headings, which have the runs' colours too
    for third, colour in zip(
        np.array_split(panels, 3, axis=1), [(194, 24, 111), (168, 95, 0), (74, 51, 209)], strict=True
    ):
        assert (third == colour).all(axis=-1).sum() > 100
    video = lab.download("Video").read_bytes()
    watch = """async bytes => {
        const video = Object.assign(document.createElement("video"), { muted: true, playbackRate: 4 });
        video.src = URL.createObjectURL(new Blob([new Uint8Array(bytes)]));
        await video.play();
        await new Promise(ended => video.onended = ended);
        return [video.videoWidth, video.currentTime];
    }"""
    width, seconds = lab.page.evaluate(watch, list(video))
    assert width >= 1280
    assert seconds > 1.5


@pytest.mark.parametrize("source", ["button", "command"])
def test_the_offline_page_plays_from_disk_with_no_network(open_lab, tmp_path, source):
    file = tmp_path / "lesson.html"
    if source == "button":
        file = open_lab("/?steps=50&rates=0.01,0.1,1.1").download("Offline page")
    else:
        cli.main(["export", "https://class.test/lab/?steps=50&rates=0.01,0.1,1.1", "-o", str(file)])
    lab = open_lab(file.as_uri(), offline=True, reduced_motion="no-preference")
    lab.has(rates="0.01,0.1,1.1")
    expect(lab.player).not_to_have_attribute("data-step", "0")
    lab.page.get_by_role("slider", name="Try a rate").press("End")
    lab.has(rates="0.01,1.5,1.1", step="50")
    expect(lab.page.get_by_label("Rate A")).not_to_be_editable()
    lab.press("Menu")
    expect(lab.page.get_by_role("button", name="PNG")).to_be_visible()
    expect(lab.page.get_by_role("button", name="Copy link")).to_have_count(0)
