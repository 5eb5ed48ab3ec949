import io
import subprocess
import sys

import numpy as np
import pytest

from gdview.lessons import line, line_downloads
from gdview.lessons.line import LineSettings


def test_the_table_and_the_comparison_give_the_published_numbers(link):
    settings = link(LineSettings)
    (run,) = line.work_through(settings).runs
    table = line.progress(settings, run)
    assert (len(table), table[0]) == (11, ["0", "0", "0", "29,074.482"])
    assert table[-1] == ["1,000", "45.16003", "152.13348", "3,890.4566"]
    standardised, original = ["45.16003", "152.13348"], ["10.233128", "-117.77337"]
    assert [row[2:4] for row in line.comparison(settings, run)] == [standardised] * 2 + [original] * 2


def test_a_step_on_two_houses_matches_the_sums_done_by_hand(link):
    channels = line.work_through(link(LineSettings, line.PRESETS["Check by hand"])).tracks[0].channels
    names = [
        "error0",
        "error1",
        "sum_w",
        "sum_b",
        "gradient_w",
        "gradient_b",
        "next_w",
        "next_b",
        "sum_squares",
    ]
    assert [channels[name][0] for name in names] == pytest.approx(
        [-300, -500, -1300, -800, -650, -400, 65, 40, 340_000]
    )


def test_each_guess_by_eye_has_the_loss_of_its_line(link):
    dials = line.work_through(link(LineSettings, "data=houses&standardise=false")).ladder().dials
    w, b = dials.values["x"][7], dials.values["y"][30]
    loss = dials.grid.channels["loss"][7 * len(dials.values["y"]) + 30]
    assert loss == pytest.approx(((w + b - 300) ** 2 + (2 * w + b - 500) ** 2) / 2)


@pytest.mark.parametrize(
    "query", ["", "data=synthetic&half=true&standardise=false&start=random&steps=2345&every=7"]
)
def test_the_script_reproduces_the_csv(link, query, tmp_path):
    settings = link(LineSettings, query)
    (tmp_path / "descent.py").write_text(line_downloads.script(settings))
    printed = np.loadtxt(io.BytesIO(subprocess.check_output([sys.executable, tmp_path / "descent.py"])))
    every_step = np.loadtxt(io.StringIO(line_downloads.every_step(settings)), delimiter=",", skiprows=1)
    assert len(every_step) == settings.steps + 1 == printed[-1, 0] + 1
    np.testing.assert_allclose(every_step[printed[:, 0].astype(int)], printed, rtol=1e-10)
