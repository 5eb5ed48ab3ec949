"""From a teacher's link, through the page, to a gradebook. Right answers are worked out from the question's words."""

import csv
import json
import re
import zipfile
from pathlib import Path

import pytest

from gdview import cli
from gdview.exercises import pose
from gdview.exercises.homework import DEFAULT_SHEET
from gdview.ui.elements import Address

QUERY = "sheet=one-step,fate&edition=7&v=1"
STORED = Path(__file__).with_name("version_1") / "hand-in.json"


def hand_in(visit, student, *, uphill=False, reason="", query=QUERY):
    here = visit("exercises", query).set("Your ID", student)
    text = here.words.replace("− ", "-").replace("−", "-")
    height, shift, x, rate = map(float, re.findall(r"-?\d+(?:\.\d+)?", text.partition("The loss is")[2])[:4])
    step = rate * 2 * height * (x + shift)
    here.set("x after one step", f"{x + step if uphill else x - step:.4g}").set("Your reason", reason)
    assert not re.search("Right|Not quite|answer is", here.words)
    return here.press("Next").press("Next").download("Download the hand-in file")


def marked(tmp_path, *files, query=QUERY):
    book = tmp_path / "gradebook.csv"
    cli.main(
        ["mark", "--sheet", f"https://class.test/lab/exercises/?{query}", *map(str, files), "-o", str(book)]
    )
    return {row["id"]: row for row in csv.DictReader(book.open(encoding="utf-8-sig", newline=""))}


def test_the_teacher_s_picks_make_the_link(visit):
    here = visit("exercises", "seed=7").set("Exercises for the sheet", ["fate", "one-step"])
    assert here.all(Address)[0].address == f"./exercises?{QUERY}"


def test_every_exercise_of_the_default_sheet_varies_in_its_answer():
    for key in DEFAULT_SHEET:
        questions = [pose(key, seed) for seed in range(12)]
        answers = {
            getattr(each, "answer", None) or max(each.options, key=each.options.get) for each in questions
        }
        assert len(answers) > 2, key


def test_an_id_sets_the_numbers_stays_out_of_the_address_and_outlasts_the_server(visit):
    first, again, other = (
        visit("exercises", QUERY).set("Your ID", name) for name in ("s123", " S123 ", "s124")
    )
    question = re.compile("The loss is.*step[?]")
    assert (
        question.search(first.words)[0] == question.search(again.words)[0] != question.search(other.words)[0]
    )
    assert first.set("x after one step", "4,5").be_forgotten().field("x after one step").value == "4,5"
    assert "s123" not in first.query


def test_a_zip_is_marked_and_what_is_wrong_with_the_rest_is_listed(visit, tmp_path, capsys):
    earlier = hand_in(visit, "s1", uphill=True)
    files = {
        "a/old.json": earlier,
        "a/new.json": hand_in(visit, "S1").encode("utf-16"),
        "b/s2.json": json.dumps(json.loads(hand_in(visit, "s2", uphill=True)) | {"score": 2}),
        "c/cut.json": earlier[:80],
        "d/other.json": hand_in(visit, "s3", query=QUERY.replace("=7", "=8")),
        "e/essay.pdf": b"%PDF\xff\0",
        "__MACOSX/a/._new.json": b"\0",
    }
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    book = marked(tmp_path, tmp_path / "all.zip")
    assert {name: (row["score"], row["out of"]) for name, row in book.items()} == {
        "S1": ("1", "2"),
        "s2": ("0", "2"),
    }
    printed = capsys.readouterr().out
    listed = dict(re.findall(r"Not marked: .*/(\S+): it is (\w+ \w+)", printed))
    assert listed == {
        "old.json": "a duplicate",
        "cut.json": "not a",
        "other.json": "for another",
        "essay.pdf": "not a",
    }
    assert re.search(r"1  One step by hand: .*uphill", printed)


def test_answers_copied_under_another_id_are_marked_by_that_id_s_numbers(visit, tmp_path):
    (tmp_path / "copy.json").write_text(hand_in(visit, "s1").replace('"s1"', '"s2"'))
    assert marked(tmp_path, tmp_path)["s2"]["score"] == "0"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-A1", "@SUM(A1)", "00123", "12345678901234567", "1-2"])
def test_ids_and_reasons_stay_text_in_a_spreadsheet(visit, tmp_path, text):
    (tmp_path / "file.json").write_text(hand_in(visit, text, reason=text))
    assert marked(tmp_path, tmp_path)[f"'{text}"]["one-step reason"] == f"'{text}"


def test_a_version_1_hand_in_with_every_answer_right_still_gets_full_marks(tmp_path):
    sheet = json.loads(STORED.read_text())["sheet"]
    (row,) = marked(
        tmp_path, STORED, query=f"sheet={','.join(sheet['exercises'])}&edition={sheet['edition']}"
    ).values()
    assert (row["score"], row["out of"]) == ("24", "24")


@pytest.mark.parametrize(
    ("query", "words"),
    [("seed=3", "not a homework link"), ("sheet=nope", "must be some of"), (QUERY, "no hand-in")],
)
def test_a_wrong_link_or_an_empty_folder_is_named(tmp_path, query, words):
    with pytest.raises(SystemExit, match=words):
        marked(tmp_path, tmp_path, query=query)
