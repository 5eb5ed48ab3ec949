"""Bringing a table, through the pages themselves."""

import json

import pytest

from gdcore.tables import read_table
from gdview.ui.elements import Field, Table
from gdview.visit import tab

FOUR = "id,age,height,weight\n1,20,150,52\n2,35,160,61\n3,28,170,70\n4,41,180,79\n"
LINE = "y = 0.9 x − 83"  # of weight on height


def fitted(visit, page="scaling"):
    return visit(page).bring(FOUR).set("x column", "height").set("y column", "weight").press("Fit this data")


def test_every_published_file_gives_its_line_on_the_pages(published, visit):
    for entry in json.loads((published / "manifest.json").read_text()):
        content = (published / entry["file"]).read_bytes()
        x, y = (read_table(content).find(str(entry[key])) for key in "xy")
        here = visit("line").bring(content).set("y column", y).set("x column", x).press("Fit this data")
        assert f"{entry['rows_used']:,} rows used" in here.words
        (row,) = (
            row
            for table in here.all(Table)
            for row in table.rows
            if row[:2] == ["Descent, step 1,000", "original"]
        )
        assert float(row[2].replace(",", "")) == pytest.approx(entry["slope"], rel=1e-4)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "picture"),
        ("x\n1\n2\n3", "one column"),
        ("a,b\n5,1\n5,2\n5,4", "constant"),
    ],
)
def test_what_cannot_be_fitted_is_named(visit, source, cause):
    here = visit("rates").bring(source)
    assert cause in here.complaints
    assert "data=own" not in here.query


def test_a_table_that_is_not_yet_fitted_outlasts_the_server(visit):
    here = visit("rates").bring(FOUR).be_forgotten().press("Use your table")
    assert "4 rows used" in here.words


def test_a_corrected_guess_or_cell_keeps_the_chosen_columns(visit):
    here = (
        visit("scaling")
        .bring(FOUR)
        .set("x column", "height")
        .set("y column", "weight")
        .set("Decimal mark", ".")
    )
    cells = here.field("Your table").value
    here.set("Your table", cells | {"age": ["21", *cells["age"][1:]]}).press("Fit this data")
    assert LINE in here.words


def test_three_classes_ask_which_to_set_against_the_rest(visit):
    here = visit("classify").bring("mass,kind\n1.5,cat\n9,dog\n2,hen\n4,cat\n3.5,dog\n1,hen")
    assert "against the rest" in here.complaints
    here.set("Class to set", "dog").press("Fit this data")
    assert json.loads(here.save_lesson())["table"]["y"] == [0, 1, 0, 0, 1, 0]


def test_two_visitors_with_the_same_settings_never_share_results(visit):
    for slope in (3, 7):
        here = (
            visit("scaling")
            .bring(f"x,y\n1,{slope + 1}\n2,{2 * slope + 1}\n4,{4 * slope + 1}")
            .press("Fit this data")
        )
        assert f"y = {slope} x + 1" in here.words


def test_a_table_s_name_in_an_address_fetches_nothing_for_anyone_else(visit):
    stranger = visit("scaling", fitted(visit).query)
    assert LINE not in stranger.words
    assert "Load the file again" in stranger.complaints


def test_the_table_and_its_other_columns_come_back_from_the_browser(visit):
    here = fitted(visit).be_forgotten()
    assert (LINE in here.words, here.complaints) == (True, "")
    assert "y = 1 x + 0" not in here.words
    assert here.be_forgotten().set("x column", "id").words.count("y = 9 x + 43") == 4


def test_a_table_too_large_for_the_browser_outlasts_the_visit_and_is_asked_for_once_gone(visit, monkeypatch):
    monkeypatch.setattr(tab, "MOST_UNPACKED", 10)
    here = visit("scaling").bring("a,b\n1,7\n2,9\n5,15").press("Fit this data")
    assert here.files == {}
    for store in ("FILES", "COLUMNS"):
        monkeypatch.setattr(tab, store, type(tab.FILES)(1))
    assert "y = 2 x + 5" in here.request().words
    assert "Load the file again" in here.be_forgotten().complaints


def test_the_table_follows_by_the_menu_and_can_be_chosen_again(visit):
    here = fitted(visit, "line").go("scaling")
    assert LINE in here.words
    assert "own" not in here.set("Data", "houses").link
    assert LINE in here.go("rates").set("Data", "own").go("scaling").words


def test_the_dialog_shows_a_long_table_and_one_from_a_link(visit):
    long = visit("line").bring("x,y\n" + "".join(f"{i},{3 * i + 0.5}\n" for i in range(250)))
    assert not [field for field in long.all(Field) if field.kind == "cells"]
    assert "597.5" in long.words
    saved = fitted(visit).save_lesson().encode()
    opened = visit("hill").open_saved(saved).press("Change your data")
    assert opened.field("Your table").value == {
        "height": ["150", "160", "170", "180"],
        "weight": ["52", "61", "70", "79"],
    }
