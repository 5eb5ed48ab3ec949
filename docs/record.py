"""Record the README's pictures from the real pages: python -m docs.record"""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks import rig
from gdview.lessons.race.settings import RaceSettings

IMAGES = Path(__file__).with_name("images")

with rig.serve() as server, sync_playwright() as playwright:
    page = rig.launch(playwright).new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    page.goto(server.url)
    page.wait_for_selector(f"{rig.PLAYER}[data-step]")
    frames = []
    for step in [*range(20), *range(21, 101, 5), 100]:
        page.get_by_role("slider", name="Step").evaluate(f"s => {{ s.value = {step}; s.oninput(); }}")
        frames.append(Image.open(io.BytesIO(page.locator(".gd-cards").screenshot())).convert("RGB"))
    palette = frames[12].quantize(200, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        IMAGES / "rates.gif", save_all=True, append_images=rest, loop=0, duration=[220] * len(rest) + [1500]
    )

    page.emulate_media(color_scheme="dark")
    page.goto(f"{server.url}/optimizers?{RaceSettings.opening}&at=12")
    page.wait_for_selector(f"{rig.PLAYER}[data-step]")
    page.wait_for_timeout(1000)
    page.screenshot(path=IMAGES / "optimizers.png")

    page.emulate_media(color_scheme="light")
    page.goto(f"{server.url}/network?at=3000")
    page.wait_for_selector(f"{rig.PLAYER}[data-step]")
    page.wait_for_timeout(1000)
    page.screenshot(path=IMAGES / "network.png")
