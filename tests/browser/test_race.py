"""The sliders for a racer, and changing a rate mid-run."""

from playwright.sync_api import expect

from gdview.player import offline


def heading(lab, index):
    return lab.page.locator(".gd-heading").nth(index)


def test_a_diverging_run_is_rescued_by_hand_and_the_link_keeps_that(open_lab):
    lab = open_lab("/?at=12")
    lab.page.get_by_label("Run to change").select_option("C")
    lab.type("New rate from this step", "0.3")
    lab.links("earlier", "C:12:1.02")
    lab.has(rates="0.005,0.05,0.3", step="12")
    lab.page.reload()
    expect(heading(lab.ready(), 2)).to_contain_text(
        "Reaches the minimum at step 21. Rate 1.02 until step 12."
    )
    heading(lab, 2).locator("strong").click()
    lab.press("Undo")
    lab.has(rates="0.005,0.05,1.02")


def test_the_contours_have_the_room_and_a_racers_sliders_follow_the_selection(open_lab):
    lab = open_lab("/optimizers")
    assert lab.player.locator(".gd-main:visible").bounding_box()["width"] > 700
    for control in lab.player.locator(":is(input, button, select):visible").all():
        expect(control).to_be_in_viewport(ratio=0.99)
    heading(lab, 3).locator("strong").click()
    lab.links("selected", "D")
    beta = lab.page.get_by_role("slider", name="Try a beta")
    expect(beta).to_be_enabled()
    beta.press("Home")
    lab.links("racers", "plain,momentum:0.5,rmsprop:0.99:1e-8,adam:0:0.999:1e-8")


def test_the_offline_page_has_both_sliders_for_every_racer(open_lab, tmp_path):
    settings = offline.settings_at("/optimizers?racers=plain,momentum:0&rates=0.4,0.4&view=contours")
    (file := tmp_path / "race.html").write_text(offline.offline_page(settings), encoding="utf-8")
    lab = open_lab(file.as_uri())
    expect(heading(lab, 1)).to_contain_text("at step 82")
    heading(lab, 1).locator("strong").click()
    lab.page.get_by_role("slider", name="Try a beta").fill("4")
    expect(heading(lab, 1)).to_contain_text("at step 43")
    lab.page.get_by_role("slider", name="Try a rate").press("End")
    expect(heading(lab, 1)).to_have_attribute("data-verdict", "diverged")
    expect(lab.page.get_by_label("New rate from this step")).to_be_hidden()
