"""The debugging page: choosing a slip, and pasting a program's output."""

from playwright.sync_api import expect

# By hand: the two houses at a rate of 0.01, adding the gradient where it should be subtracted.
UPHILL = "step 0: w = 0, b = 0\nstep 1: w = -13, b = -8 <b>x</b>\nstep 2: w = -26.89, b = -16.55"


def fits(lab):
    box = lab.player.bounding_box()
    return box["y"] + box["height"] <= 720


def test_a_slip_is_chosen_and_then_ones_own_output_is_diagnosed(open_lab):
    lab = open_lab("/debug?data=houses")
    lab.choose("Mistake", "Swapped derivatives")
    lab.says("np.append(db, dw)")
    expect(lab.player.locator("[data-status=failed]")).to_contain_text("Swapped derivatives")
    assert fits(lab)

    lab.press("Check my own loop")
    lab.page.get_by_label("What your program printed").fill(UPHILL)
    lab.press("Check my loop")
    expect(lab.player.locator("[data-status=failed]")).to_contain_text("Going uphill")
    lab.has(rates="0.01,0.01")
    assert fits(lab)
    lab.page.reload()
    expect(lab.ready().page.get_by_role("cell", name="-26.89")).to_be_attached()


def test_a_phone_opens_on_the_faulty_loop(open_lab):
    lab = open_lab("/debug", viewport={"width": 390, "height": 720}, color_scheme="dark")
    expect(lab.player.locator(".gd-card:visible strong")).to_have_text("Faulty loop")
    expect(lab.player.locator(".gd-solid:visible")).to_be_in_viewport(ratio=0.9)
