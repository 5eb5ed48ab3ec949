"""The manual's examples run, and its links lead somewhere."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from gdview.lessons.catalogue import LESSONS
from gdview.player import offline

ROOT = Path(__file__).parents[1]
API = ROOT / "docs" / "api.md"


def test_the_python_examples_print_what_they_show():
    failed, attempted = doctest.testfile(str(API), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 10) == (0, True)


def test_the_notebook_examples_run():
    failed, attempted = doctest.testfile(
        str(API.with_name("notebooks.md")), module_relative=False, encoding="utf-8"
    )
    assert (failed, attempted > 5) == (0, True)
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.S)
    exec(example, {})


def test_the_commands_run(tmp_path):
    (script,) = re.findall(r"```sh\n(.*?)```", API.read_text(), re.S)
    script = f'gdlab() {{ "{sys.executable}" -m gdview.cli "$@"; }}\n{script}'
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    printed = subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env=env, check=True, capture_output=True, text=True
    )
    assert '"rows_used": 4' in printed.stdout
    assert (tmp_path / "lesson.html").stat().st_size > 1e6


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_between_pages_lead_to_files(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_key_of_every_link_is_in_the_manual():
    manual = (ROOT / "docs" / "using.md").read_text()
    keys = {key for entry in LESSONS.values() for key in entry.settings.link_fields()} - {"own"}
    assert [key for key in keys if f"`{key}`" not in manual] == []


#: What the lecture says each of its links will show.
LECTURE = re.findall(
    r"\]\(http://localhost:8501(/\S*?) \"([^\"]+)\"\)", (ROOT / "docs" / "teaching.md").read_text()
)


@pytest.mark.parametrize(("link", "kinds"), LECTURE)
def test_each_link_of_the_lecture_ends_as_it_says(link, kinds):
    settings = offline.settings_at(link)
    tracks = LESSONS[urlsplit(link).path[1:] or "rates"].build(settings).tracks
    assert [track.heading for track in tracks] == kinds.split("; ")
    assert dict(parse_qsl(urlsplit(link).query))["rates"] == settings.link()["rates"]
