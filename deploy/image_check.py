"""Tests of a built image. check-image.sh builds it and runs these."""

import json
import os
import subprocess

from playwright.sync_api import sync_playwright

from benchmarks import rig

RUN = ["buildah", "run", os.environ["GDLAB_CONTAINER"], "--"]


def test_the_image_serves_a_classroom_as_an_ordinary_user():
    config = json.loads(subprocess.check_output(["buildah", "inspect", "--type=image", "gdlab"]))["Docker"][
        "config"
    ]
    health = [*RUN, *config["Healthcheck"]["Test"][1:]]
    assert int(subprocess.check_output([*RUN, "id", "-u"])) != 0
    assert subprocess.run(health, capture_output=True, check=False).returncode != 0
    with rig.serve([*RUN, *config["Cmd"]], port=8501) as server, sync_playwright() as playwright:
        subprocess.run(health, check=True)
        page = rig.launch(playwright, "--host-resolver-rules=MAP lectern.test 127.0.0.1").new_page()
        page.goto("http://lectern.test:8501/")
        page.wait_for_selector(f'{rig.PLAYER}[data-rates="0.005,0.05,1.02"]')
        assert "External URL" not in server.log.read_text()
