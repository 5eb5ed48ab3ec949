"""What only a browser shows of /network: the colours that its marks put on the canvas, and clicks on its picture."""

from playwright.sync_api import expect

#: Whether the boundary's canvas is orange in the middle of the circle, and blue well above that.
SHOWS_THE_CIRCLE = """() => {
  const canvas = document.querySelector('[aria-label^="Decision regions"] .gd-marks');
  const warmth = (down) => {
    const [red, , blue, alpha] = canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height * down, 1, 1).data;
    return alpha > 60 ? Math.sign(red - blue) : 0;
  };
  return warmth(0.5) === 1 && warmth(0.2) === -1;
}"""


def test_the_network_learns_on_screen_and_one_point_is_worked_at_any_step(open_lab):
    lab = open_lab("/network")
    page = lab.page
    expect(page.get_by_role("img", name="The network")).to_be_visible()
    assert not page.evaluate(SHOWS_THE_CIRCLE)
    page.get_by_role("slider", name="Step").fill("3000")
    page.wait_for_function(SHOWS_THE_CIRCLE)
    expect(lab.player).to_be_in_viewport(ratio=1)

    lab.press("One point")
    lab.says("Forward: from point 1,")
    lab.type("Go to step", "777")
    lab.has(step="777")
    page.get_by_role("img", name="Decision regions").click()
    expect(page.get_by_text("Forward: from point 1,")).to_have_count(0)
    lab.says("where y = 1")  # the middle of the picture is class 1
    lab.has(step="777")

    lab.press("Three")
    expect(page.get_by_role("img", name="Decision regions")).to_have_count(3)
    lab.links("view", "model")
