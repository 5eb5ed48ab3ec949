"""Choosing columns, dropping rows, and refusals."""

import gc
import subprocess
import sys
import weakref
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore import InputError
from gdcore.tables import MAX_BYTES, Ambiguous, Hints, Table, read_table

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


def test_only_a_gap_in_a_chosen_column_drops_a_row():
    table = read_table('note,a,b,c\n"two\nlines",1,2,\n\nq,2,,3\nr,3,5,4\ns,4,7\n')
    assert table.select(["a"], "b").dropped == ((5, "b", "", "it is empty"),)
    assert [drop.line for drop in table.select(["a"], "c").dropped] == [2, 7]


@pytest.mark.parametrize(
    "text", ["n,a,b\np,1,2\nq,1,200,3\nr,3,5\ns,4,7\n", "n a b c\np 1 2 0\nq 200 3\nr 3 5 0\ns 4 7 1\n"]
)
def test_a_row_whose_cells_have_slipped_is_dropped_and_not_misread(text):
    selection = read_table(text).select(["a"], "b")
    assert selection.dataset.y.tolist() == [2, 5, 7]
    assert "too many or too few cells" in selection.dropped[0].why


def test_a_gap_in_columns_that_line_up_is_an_empty_cell():
    text = "year   jan   feb\n2001  10.5   2.5\n2002         3.5\n"
    text += "2003   9.5  14.5\n2004   8.5   1.5\n2005   7.5\n"
    table = read_table(text)
    assert table.select(["year"], "jan").dataset.y.tolist() == [10.5, 9.5, 8.5, 7.5]
    assert table.select(["year"], "feb").dataset.y.tolist() == [2.5, 3.5, 14.5, 1.5]


def test_dropped_rows_are_all_counted_and_the_first_hundred_listed():
    selection = read_table("x,y\n1,2\n" + "2,NA\n" * 150 + "3,4\n").select(["x"], "y")
    assert (selection.rows_used, selection.rows_dropped, len(selection.dropped)) == (2, 150, 100)


def test_a_column_is_found_by_header_then_in_any_case_then_by_position():
    table = read_table("t,T,Größe,1\nA,2,3,9\nB,5,7,8\n", Hints(header=True))
    assert [table.find(name) for name in ("T", "GRÖSSE", "1", "2")] == ["T", "Größe", "1", "T"]
    with pytest.raises(InputError, match=r"no column “5”\. The table has 4 columns: “t”"):
        table.find("5")


def test_a_column_is_found_whatever_joins_its_words():
    assert read_table("Body Mass,y\n1,2\n").find("body_mass") == "Body Mass"


def test_a_column_that_starts_far_down_is_used():
    assert read_table("x,y\n" + "1,\n" * 2000 + "2,3\n4,6\n").select(["x"], "y").rows_used == 2


def test_features_come_in_the_order_asked():
    dataset = read_table("a,b,c\n1,2,3\n4,6,5\n").select(["c", "a"], "b").dataset
    assert (dataset.x.tolist(), dataset.x_names, dataset.y_name) == ([[3, 1], [5, 4]], ("c", "a"), "b")


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (",a,b\n0,5,2\n1,3,4\n2,8,9\n", ("a", "b")),
        ("PatientID,a,b,row\n70,5,2,1\n31,3,4,2\n55,8,9,3\n", ("a", "b")),
        ("1,5,2\n2,3,4\n3,8,9\n", ("column 2", "column 3")),
        ("day,height\n1,5\n2,7\n3,8\n", ("day", "height")),
        ("y,z,x\n5,3,1\n7,9,2\n8,4,3\n", ("x", "y")),
        ("lab,a,b,empty\n7,5,2,\n7,3,4,\n", ("a", "b")),
        ("a,b,when\n5,2,2024-01-05\n3,4,2024-01-09\n", ("when", "b")),
        ("NO,index\n31,4\n29,6\n33,9\n", ("NO", "index")),
        ("Year,v,Year\n2001,5,2001\n2002,3,2002\n2004,9,2004\n", ("Year", "v")),
        ("Year,v,again\n2001,5,2001\n2002,3,2002\n2004,9,2004\n", ("Year", "v")),
        ("patient,a,b\nP17,5,2\nP4,3,4\nP9,8,9\n", ("a", "b")),
        ("acid,paid\n5,2\n3,4\n", ("acid", "paid")),
    ],
)
def test_default_columns_vary_and_are_not_row_numbers(text, columns):
    assert read_table(text).default_columns() == columns


def test_an_edited_table_takes_numbers_text_and_gaps():
    table = Table.from_columns({"x": [1, 2.5, None, 4, None], "y": ["3", "4.5", "6", float("nan")]})
    selection = table.select(["x"], "y")
    assert selection.dataset.y.tolist() == [3, 4.5]
    assert [drop[:2] for drop in selection.dropped] == [(3, "x"), (4, "y")]
    assert table.preview(1) == [["1", "3"]]


def test_a_true_number_in_an_edited_table_is_not_read_by_another_cell_s_decimal_comma():
    table = Table.from_columns({"x": [1.234, 2.345], "y": ["3,5", "4,5"]})
    assert table.select(["x"], "y").dataset.x[:, 0].tolist() == [1.234, 2.345]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (PNG, "picture"),
        (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", "pdf"),
        (b"PK\x03\x04 cut short", "damaged"),
        ('[{"x": 1, "y": 2}]', "JSON"),
        ("<!DOCTYPE html>\n<p>1,2</p>", "HTML"),
        ("@relation r\n@attribute x real\n@attribute y real\n@data\n{0 1, 1 5}\n{1 7}\n", "sparse ARFF"),
        ("x,y\n", "no rows"),
        ("a,b\nc,d\ne,f\n", "only text"),
        ("x\n1\n2\n3\n", "only one column"),
        ("1.5\n2.5\n", "only one column"),
        ("x\n1,5\n2,25\n", "only one column"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "decimal or thousands commas"),
        ("year,sales\n2019,$1,200\n2020,$1,350\n", "decimal or thousands commas"),
        ("x,y\n1,\n2,\n", "“y” holds no numbers"),
        ("x,y\n1,2\n", "fewer than two numbers"),
        ("name,y\na,2\nb,3\n", "“name” holds no numbers"),
        ("id,y\n1,2\n2,5\n", "“id” only numbers the rows"),
        ("x,y\n7,2\n7,5\n", "“x” is constant"),
    ],
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content).default_columns()


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (["lab"], "“lab” is constant"),
        (["name"], "“name” holds text, such as “p”"),
        (["none"], "“none” is empty"),
        (["rare"], "this has 1. On line 3, “rare” is dropped: it is empty"),
        (["y", "5"], "chosen twice"),
        ([], "Choose between 1 and"),
    ],
)
def test_a_column_that_cannot_be_fitted_is_named(x, cause):
    with pytest.raises(InputError, match=cause):
        read_table("name,lab,none,rare,y\np,7,,1,2\nq,7,,,3\n").select(x, "y")


@pytest.mark.parametrize(
    "hints",
    [{"separator": ""}, {"separator": '"'}, {"decimal": ";"}, {"first_line": 0}, {"first_line": 9},
     {"first_line": 3, "last_line": 2}, {"missing": "gone"}, {"encoding": "morse"}],
)  # fmt: skip
def test_an_impossible_hint_is_refused(hints):
    with pytest.raises(InputError):
        read_table(b"x,y\n1,2\n3,4\n", Hints(**hints))


def test_a_lone_row_taken_as_the_header_leaves_no_data():
    with pytest.raises(InputError, match="no rows"):
        read_table("1,2\n", Hints(header=True))


def test_a_million_rows_are_read_and_one_more_is_refused():
    text = "x,y\n" + "1,2\n3,5\n" * 500_000
    assert read_table(text + "\nSource: us\n").select(["x"], "y").rows_used == 1_000_000
    with pytest.raises(InputError, match="1,000,000 rows"):
        read_table(text + "4,4\n")


def test_too_many_bytes_columns_or_cells_are_refused():
    wide = "1," * 999 + "1\n"
    for content, cause in (
        (bytes(MAX_BYTES + 1), "50 MB"),
        (("1," * 20_000 + "\n") * 3, "16,384 columns"),
        (wide * 100 + "1,2\n" * 60_000, "50,000,000 cells"),
    ):
        with pytest.raises(InputError, match=cause):
            read_table(content)


PIECES = [
    "1",
    "2.5",
    "3,5",
    "x",
    "y",
    "NA",
    "Total",
    "#",
    "2024-01-05",
    "1:30",
    "$",
    "-",
    '"',
    "é",
    *",,;\t |\n\n\n",
]


@settings(max_examples=2 * settings().max_examples)
@given(st.lists(st.sampled_from([*PIECES, "1,2\n", "3,7\n", "a,b\n"]), max_size=25).map("".join))
def test_any_text_is_read_or_refused_with_a_sentence(text):
    with suppress(InputError):
        table = read_table(text)
        assert table.notes
        assert len(table.preview()[0]) == len(set(table.names))
        x, y = table.default_columns()
        table.select([x], y)


def test_a_table_is_freed_without_the_cycle_collector_and_knows_its_size():
    text = "when,y\n" + "01/02/2024,5\n01/03/2024,7\n" * 5000
    gc.disable()
    try:
        table = read_table(text)
        with suppress(Ambiguous):
            table.select(["when"], "y")
        assert (table.default_columns(), table.understood.day_first) == (("when", "y"), None)
        assert len(text) < table.nbytes < 20 * len(text)
        parts = [weakref.ref(part) for part in (table, table._columns["y"], table._source.grid)]
        del table
        assert [part() for part in parts] == [None] * 3
    finally:
        gc.enable()


def test_the_reader_needs_nothing_that_a_browser_lacks():
    code = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "pyarrow", "scipy", "sklearn", "psutil", "subprocess", "concurrent"]))
from gdcore.tables import read_table
assert read_table(b"day,y\\n5 Jan 2024,$1\\n7 Jan 2024,$3\\n").select(["day"], "y").rows_used == 2
"""
    subprocess.run([sys.executable, "-c", code], check=True)
