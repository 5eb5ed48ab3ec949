"""Links and saved lessons that users have stored. The files in version_1/ must never change."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore import InputError
from gdview import cli
from gdview.lessons.catalogue import LESSONS
from gdview.lessons.line import LineSettings
from gdview.player import offline
from gdview.visit import saved

FOLDER = Path(__file__).with_name("version_1")
LINKS = (FOLDER / "links.txt").read_text().split()
LESSON = (FOLDER / "lesson.json").read_bytes()
WITH_TABLE = dict(parse_qsl(urlsplit(next(link for link in LINKS if "table=" in link)).query))


@pytest.mark.parametrize("link", LINKS)
def test_a_version_1_link_opens_whole(link):
    settings = offline.settings_at(link)
    stored = dict(parse_qsl(urlsplit(link).query))
    stored.pop("table", None)  # the same table may be compressed differently
    assert stored.items() <= settings.link().items()


def test_a_version_1_table_opens_from_a_link_and_from_a_file():
    page, query, own = saved.read(LESSON)
    for settings, complaints in (
        LESSONS[page].settings.from_link(query | {"own": own}),
        LineSettings.from_link(WITH_TABLE),
    ):
        assert (complaints, settings.steps, settings.rates) == ([], 40, (0.07,))
        assert settings.line.fit().data.x_names == ("<b>size</b> (US$)",)
        assert settings.line.fit().problem.minimum == pytest.approx([2, 1])  # the rows lie on y = 2x + 1


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "format 2"),
        ({"format": "other"}, "not a saved lesson"),
        ({"page": "../app"}, "which this release lacks"),
        ({"settings": [1]}, "damaged"),
        ({"table": {"x_names": ["a"], "y_name": "b", "x": [[1, 2]], "y": [1]}}, "differ in length"),
        ({"table": {"x_names": ["a"], "y_name": "b", "x": [[1, 1]], "y": [1, 2]}}, "constant"),
    ],
)
def test_a_damaged_or_newer_file_is_named(change, words):
    with pytest.raises(InputError, match=words):
        saved.read(json.dumps(json.loads(LESSON) | change).encode())


def test_a_file_cannot_ask_for_more_than_the_controls_allow():
    _, query, own = saved.read(LESSON.replace(b'"40"', b'"999999999"'))
    settings, (complaint,) = LineSettings.from_link(query | {"own": own})
    assert (settings.steps, "999999999" in complaint) == (1000, True)


@given(st.data())
def test_a_cut_or_altered_table_in_a_link_is_refused_or_unchanged(data):
    token = WITH_TABLE["table"]
    place = data.draw(st.integers(0, len(token) - 1))
    damaged = token[:place] + data.draw(st.sampled_from(["", "A" + token[place + 1 :], "é" + token[place:]]))
    try:
        settings, _ = LineSettings.from_link(WITH_TABLE | {"table": damaged})
    except InputError:
        return
    assert settings.line.fit().raw.y.tolist() == [4, 6, 10]


@given(st.integers(0, len(LESSON) - 3))
def test_a_cut_file_is_refused(length):
    with pytest.raises(InputError, match="cut short"):
        saved.read(LESSON[:length])


@pytest.mark.parametrize(
    ("link", "words"), [("/?steps=many", "steps as “many”"), ("/exercises", "no animated lesson")]
)
def test_export_refuses_a_bad_link_in_one_line(link, words, tmp_path):
    with pytest.raises(SystemExit, match=words):
        cli.main(["export", link, "-o", str(tmp_path / "lesson.html")])
    assert not list(tmp_path.iterdir())
