import numpy as np
import pytest

from gdcore import InputError
from gdview.lessons.batches import PRESETS, BatchSettings, compare_batches


def test_each_batch_contour_is_level_on_the_rows_that_are_lit(link):
    for track in compare_batches(link(BatchSettings, "steps=20&standardise=false")).tracks[1:]:
        c = track.channels
        errors = c["ring_x"][..., None] * c["lit_x"][:, None] + c["ring_y"][..., None] - c["lit_y"][:, None]
        losses = np.mean(errors**2, axis=-1)
        # One row's contour is two straight lines, whose drawn ends are joined far outside the frame.
        near = slice(None) if c["lit_x"].shape[1] > 1 else [0, 18, 36]
        assert losses[:, near] / losses[:, :1] == pytest.approx(1)
        assert c["ring_x"][:, 0] == pytest.approx(c["x"])
        assert c["ring_y"][:, 0] == pytest.approx(c["y"])


def test_by_rows_seen_all_three_get_the_same_work(link):
    lesson = compare_batches(link(BatchSettings, PRESETS["Fair cost"]))
    assert [track.channels["step"][-1] for track in lesson.tracks] == [884] * 3
    assert [run.method.steps for run in lesson.runs] == [2, 56, 884]


def test_decay_removes_the_noise_floor(link):
    floor, decayed = (
        compare_batches(link(BatchSettings, PRESETS[key])) for key in ("Noise floor", "Decay removes it")
    )
    assert [run.verdict.kind for run in floor.runs] == ["converged", "noisy", "noisy"]
    assert [run.verdict.kind for run in decayed.runs] == ["converged"] * 3
    for before, after in zip(floor.tracks[1:], decayed.tracks[1:], strict=True):
        for key in ("excess", "seed1_excess", "seed2_excess"):
            assert after.channels[key][-20:].mean() < before.channels[key][-20:].mean() / 30


def test_too_many_epochs_are_refused_with_the_reason(link):
    with pytest.raises(InputError, match="132,600 updates"):
        compare_batches(link(BatchSettings, "clock=rows&epochs=300"))


@pytest.mark.parametrize(
    ("typed", "cause"), [("step:2.5", "whole number"), ("exponential:2", "factor"), ("step:x", "a number")]
)
def test_a_bad_schedule_is_named(link, typed, cause):
    with pytest.raises(InputError, match=cause):
        link(BatchSettings).edited({"schedule": typed})
