"""The lessons by keyboard, by screen reader, and as axe-core judges them. Streamlit's own widgets are not judged."""

import pytest
from playwright.sync_api import expect

from benchmarks import rig
from gdview import cli
from gdview.lessons.catalogue import LESSONS

OURS = '.gd, [data-testid="stHtml"], [data-testid="stCaptionContainer"], button[kind^="primary"], body > main'
FAULTS = """async ours => {
    const { violations } = await axe.run(ours, { resultTypes: ["violations"] });
    return violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) => nodes.map(node => `${id}: ${node.html} ${node.failureSummary}`));
}"""
# axe-core cannot see into a canvas, so the colours that are drawn there are measured against the card.
CONTRASTS = """names => {
    const probe = document.querySelector(".gd-probe"), context = new OffscreenCanvas(1, 1).getContext("2d");
    const onCard = name => {
        for (const layer of ["card", name]) {
            probe.style.color = `var(--${layer})`;
            context.fillStyle = getComputedStyle(probe).color;
            context.fillRect(0, 0, 1, 1);
        }
        return new axe.commons.color.Color(...context.getImageData(0, 0, 1, 1).data.slice(0, 3), 1);
    };
    return names.map(name => axe.commons.color.getContrast(onCard("card"), onCard(name)));
}"""
LEAST_CONTRAST = {
    **dict.fromkeys(
        [*"abcdefg", "best", "slope", "good", "warning", "danger", "muted"], 4.5
    ),  # WCAG, for text
    **dict.fromkeys(["class0", "class1", "data", "field", "accent"], 3),  # and for shapes
}


@pytest.fixture(scope="module")
def axe():
    return (rig.ROOT / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")  # from `npm install`


def faults(lab):
    return lab.page.evaluate(FAULTS, OURS)


def alternatives(lab):
    return lab.page.locator(".gd-panel:visible").evaluate_all("all => all.map(panel => panel.ariaLabel)")


def test_every_lesson_passes_axe_and_has_words_for_its_panels_and_fields_for_its_clicks(open_lab, axe):
    lab = open_lab("/?view=contours", script=axe)
    for i, entry in enumerate(LESSONS.values()):
        lab.page.emulate_media(color_scheme="dark" if i % 2 else "light")
        if i:
            lab.go(entry.title)
        lab.page.wait_for_selector("[data-test-script-state=notRunning]")
        assert faults(lab) == [], entry.title
        for words in alternatives(lab):
            assert ", rate " in words
            assert not [sign for sign in ("undefined", "NaN", "{") if sign in words]
        if lab.page.locator(".gd-clickable").count():
            expect(
                lab.page.locator('[data-testid="stSidebar"] input[aria-label^="Start "]').first
            ).to_be_attached()
    lab.page.emulate_media(color_scheme="light")
    lab.go("Exercises")
    lab.page.wait_for_selector("[data-test-script-state=notRunning]")
    assert faults(lab) == []


def test_notices_the_presenter_and_a_phone_pass_axe_in_both_themes(open_lab, axe):
    lab = open_lab("/line?steps=many&view=contours", script=axe)
    expect(lab.page.get_by_role("alert")).to_be_visible()
    for scheme, notice in (("light", "Keys"), ("dark", "Copy link")):
        lab.page.emulate_media(color_scheme=scheme)
        lab.press(notice)
        expect(lab.page.locator(".gd-notice:visible")).to_have_count(1)
        assert faults(lab) == []
        lab.page.keyboard.press("Escape")
        expect(lab.page.get_by_role("button", name="Menu", exact=True)).to_be_focused()
        found = zip(LEAST_CONTRAST, lab.page.evaluate(CONTRASTS, list(LEAST_CONTRAST)), strict=True)
        assert [(name, ratio) for name, ratio in found if ratio < LEAST_CONTRAST[name]] == []
    lab.press("Check by hand")
    board = lab.page.get_by_role("group", name="This step, row by row")
    expect(board).to_be_visible()
    lab.page.set_viewport_size({"width": 390, "height": 800})
    lab.page.wait_for_function("board => board.scrollWidth > board.clientWidth", arg=board.element_handle())
    assert faults(lab) == []
    step = lab.step
    board.press("ArrowRight")
    lab.page.wait_for_function("document.activeElement.scrollLeft > 0")
    assert lab.step == step
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    lab.press("Present")
    lab.says("Reveal")
    for scheme in ("dark", "light"):
        lab.page.emulate_media(color_scheme=scheme)
        assert faults(lab) == []


def test_the_keyboard_reaches_every_control_visibly_and_turns_the_camera(open_lab):
    lab = open_lab()
    keys = lab.page.keyboard
    expect(lab.page.get_by_role("slider", name="Try a rate")).to_be_enabled()
    ringed = "node => node === document.activeElement && getComputedStyle(node).outlineStyle === 'solid'"
    lab.page.get_by_role("link", name="Start here").first.press("Tab")
    assert lab.page.get_by_role("link", name="Learning rates").first.evaluate(ringed)
    lab.page.get_by_label("Rate A", exact=True).focus()
    for control in lab.player.locator(":is(button, input, select, .gd-term):visible").element_handles():
        assert control.evaluate(ringed), control.evaluate("node => node.outerHTML")
        keys.press("Tab")
    lab.page.get_by_role("button", name="Menu", exact=True).press("Enter")
    lab.page.get_by_role("button", name="Keys").press("Enter")
    lab.says("Turn the 3D view")
    home = lab.pictures(".gd-still canvas")
    for key in ("Shift+ArrowUp", "-"):
        keys.press(key)
        assert lab.pictures(".gd-still canvas") != home
        keys.press("0")
        assert lab.pictures(".gd-still canvas") == home


def test_the_offline_page_states_results_announces_changes_once_and_keeps_secrets(open_lab, axe, tmp_path):
    """The best line is 45.16 x + 152.1, with a loss of 3,890. The start's loss is 29,074."""
    cli.main(["export", "/?rates=0.005,0.4,1.02&view=contours", "-o", str(file := tmp_path / "lesson.html")])
    lab = open_lab(file.as_uri(), script=axe)
    _, contours, _, data, loss, _ = alternatives(lab)
    assert "at step 100: w 45.16, b 152.1, loss 3,890. Good" in contours
    assert "the line has slope 45.16 and intercept 152.1" in data
    assert "at step 100: loss 3,890" in loss
    for scheme in ("light", "dark"):
        lab.page.emulate_media(color_scheme=scheme)
        assert faults(lab) == []

    status = lab.page.get_by_role("status")
    expect(status).to_be_empty()
    during_a_drag = """slider => Array.from({ length: 20 }, (_, i) => {
        slider.value = slider.max - 19 + i;
        slider.dispatchEvent(new Event("input"));
        return document.querySelector(".gd-unseen").textContent;
    })"""
    assert set(lab.page.get_by_role("slider", name="Try a rate").evaluate(during_a_drag)) == {""}
    expect(status).to_contain_text("Run B, rate 1.5: Too large")
    expect(status).not_to_contain_text("Run A")

    lab.press("Present")
    lab.has(step="0")
    assert "Too " not in lab.page.locator("body").aria_snapshot()
    assert all("at step 0: " in words for words in alternatives(lab))
    lab.press("Step forward")
    assert all("at step 1: " in words for words in alternatives(lab))
    lab.press("Reveal")
    expect(status).to_contain_text("Run A, rate 0.005: Too small")
    lab.page.keyboard.press("Escape")
    expect(lab.page.get_by_role("button", name="Present")).to_be_focused()
