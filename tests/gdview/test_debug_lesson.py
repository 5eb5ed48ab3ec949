"""The debugging page, with no browser."""

import numpy as np
import pytest

from gdcore.checking.slips import SLIPS
from gdview.lessons.debug import DebugSettings, debug

PRINTED = "What your program printed"
#: The first rows that Ng's lab prints for his two houses, with 1/2n at a rate of 0.01.
NG = """Iteration    0: Cost 7.93e+04  dj_dw: -6.500e+02, dj_db: -4.000e+02   w:  6.500e+00, b: 4.00000e+00
Iteration 1000: Cost 3.41e+00  dj_dw: -3.712e-01, dj_db:  6.007e-01   w:  1.949e+02, b: 1.08228e+02
Iteration 2000: Cost 7.93e-01  dj_dw: -1.789e-01, dj_db:  2.895e-01   w:  1.975e+02, b: 1.03966e+02"""


def printed_by(x, y, rate, sign=1, steps=12):
    w, b, lines = 0.0, 0.0, []
    for step in range(steps):
        error = w * x + b - y
        lines.append(f"Iteration {step}: w = {w:.4f}, b = {b:.4f}, cost = {np.mean(error**2):.4f}")
        w, b = w - sign * rate * 2 * np.mean(error * x), b - sign * rate * 2 * np.mean(error)
    return "\n".join(lines)


@pytest.mark.parametrize("slip", SLIPS)
def test_each_slip_is_run_and_then_found_again_from_its_numbers(link, slip):
    lesson = debug(link(DebugSettings, slip=slip))
    assert [run.faults for run in lesson.runs] == [(slip,), ()]
    assert [track.status for track in lesson.tracks] == ["failed", "good"]
    assert not np.array_equal(*(track.channels["loss"] for track in lesson.tracks))


def test_the_faulty_line_is_shown_and_either_rate_field_changes_both_loops(visit):
    here = visit("debug").set("Mistake", "sign")
    assert "params + rate * gradient" in here.words
    assert here.request(edit={"rates.1": "0.02"}).link["rates"] == "0.02"


@pytest.mark.parametrize("rate", ["0.01", ""])
def test_the_output_of_ngs_lab_is_right(visit, rate):
    here = (
        visit("debug", "data=houses")
        .press("Check my own loop")
        .set("Your learning rate", rate)
        .set(PRINTED, NG)
    )
    assert "Your loop is right" in here.words
    assert "1/2n" in here.words
    assert ("fit a rate of about 0.01" in here.words) == (not rate)
    assert "194.9 108.228 3.41" in here.words


def test_ones_own_data_and_output_are_diagnosed_and_survive_a_restart(visit):
    x, y = np.array([1.0, 2, 3, 5]), np.array([2.0, 4.1, 5.9, 9.7])
    table = "x,y\n" + "\n".join(f"{a},{b}" for a, b in zip(x, y, strict=True))
    here = visit("debug", "mode=paste").bring(table.encode()).press("Fit this data")
    assert "Going uphill" in here.set(PRINTED, printed_by(x, y, 0.02, sign=-1)).be_forgotten().words
    here.press("Edit what").set(PRINTED, printed_by((x - x.mean()) / x.std(), y, 0.1))
    assert ("Your loop is right" in here.words, "has been standardised" in here.words) == (True, True)


def test_text_that_cannot_be_read_leaves_the_form_open_and_says_why(visit):
    here = visit("debug", "mode=paste").set(PRINTED, "print('hello')")
    assert ("Print w and b" in here.complaints, here.field(PRINTED).submit) == (True, "Check my loop")


def test_rows_after_an_overflow_are_shown_as_read(visit):
    here = visit("debug", "mode=paste&data=houses").set(PRINTED, "w=0 b=0\nw=1300 b=800\nw=nan b=nan")
    assert (here.complaints, "later no number" in here.words) == ("", True)
