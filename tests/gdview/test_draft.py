import json

import pytest

from gdview.draft import Draft
from gdview.lessons.rates import RateSettings, compare_rates
from gdview.lessons.scaling import ScalingSettings, compare_scalings
from gdview.own import Choice


def loaded(source):
    draft = Draft()
    draft.load(source)
    return draft


def test_every_published_file_gives_its_line_on_the_pages(published, link):
    for entry in json.loads((published / "manifest.json").read_text()):
        draft = loaded((published / entry["file"]).read_bytes())
        draft.choose(Choice((draft.table.find(str(entry["x"])),), draft.table.find(str(entry["y"]))))
        settings = link(RateSettings, "data=own", own=draft.own)
        line = settings.fit().data.in_original_units(compare_rates(settings).runs[1].params[-1])
        assert draft.own.origin.selection.rows_used == entry["rows_used"]
        assert line[0] == pytest.approx(entry["slope"], rel=1e-4)
        assert compare_scalings(link(ScalingSettings, "data=own", own=draft.own)).scene.scenery.packed


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "picture"),
        ("x\n1\n2\n3", "one column"),
        ("a,b\n5,1\n5,2\n5,4", "constant"),
    ],
)
def test_what_cannot_be_fitted_is_named(source, cause):
    draft = loaded(source)
    assert draft.own is None
    assert cause in draft.problem


def test_a_corrected_guess_keeps_the_chosen_columns():
    draft = loaded("a\tb\tc\n1,250\t2\t7\n2,500\t3\t5\n3,125\t9\t1")
    draft.choose(Choice(("a",), "b"))
    draft.correct(decimal=",")
    assert (draft.own.dataset.x[:, 0].tolist(), draft.own.dataset.y_name) == ([1.25, 2.5, 3.125], "b")


def test_two_visitors_with_the_same_settings_never_share_results(link):
    visitors = [loaded({"x": [1, 2, 4], "y": [slope, 2 * slope, 4 * slope]}).own for slope in (3, 7)]
    lessons = [compare_rates(link(RateSettings, "data=own&standardise=false", own=own)) for own in visitors]
    assert [lesson.runs[0].problem.minimum[0] for lesson in lessons] == pytest.approx([3, 7])
    assert lessons[0].scene.scenery.packed != lessons[1].scene.scenery.packed
