"""Numbers, dates and missing values, as they are written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore.tables import Hints, read_table


def table_of(cells, separator="\t", name="v", **hints):
    rows = "".join(f'"{cell}"{separator}{i * i}\n' for i, cell in enumerate(cells))
    return read_table(f"{name}{separator}y\n{rows}", Hints(**hints))


def read(cells, **options):
    return table_of(cells, **options).select(["1"], "y").dataset.x[:, 0].tolist()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1e3", "-.5", "+2.", "1.5D+02", " 7 "], [1000, -0.5, 2, 150, 7]),
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "12", "1.200"], [1234.5, 12, 1200]),
        (["1 234,5", "1\xa0000", "2\u202f500"], [1234.5, 1000, 2500]),
        (["1'234.5", "2’000"], [1234.5, 2000]),
        (["1,23,456", "12,34,567.5"], [123456, 1234567.5]),
        (["0,123", "1,500"], [0.123, 1.5]),
        (["1,5E-03", "2,5"], [0.0015, 2.5]),
        (["−3", "–4", "(5)", "6-", "(1,200.50)"], [-3, -4, -5, -6, -1200.5]),
        (["$5", "-$6", "$-7", "($8.50)", "$ (9)", "10"], [5, -6, -7, -8.5, -9, 10]),
        (["12,50 €", "-3 €", "(4) €"], [12.5, -3, -4]),
        (["R$ 1.200,00", "R$ 3,50"], [1200, 3.5]),
        (["'5'", "'6.5'"], [5, 6.5]),
        (["USD 5", "USD 6"], [5, 6]),
        (["Rs.500", "Rs.6"], [500, 6]),
        (["$.50", "$6"], [0.5, 6]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["12 kg", "7.5kg", "3"], [12, 7.5, 3]),
        (["1 year", "2 years", "3 Years"], [1, 2, 3]),
        (["80 m²", "95 m²"], [80, 95]),
        (["21.5°C", "-3 ℃"], [21.5, -3]),
        (["300 K", "310 K"], [300, 310]),
        (["$1.5M", "$900K", "$20"], [1.5e6, 9e5, 20]),
        (["12k", "900"], [12000, 900]),
        (["\uff11\uff12.\uff15", "\u200e3", "'4"], [12.5, 3, 4]),
        (["1.5", "2.5", "3,5"], [1.5, 2.5, 3.5]),
    ],
)
def test_numbers_are_read_as_written(cells, values):
    assert read(cells) == values


@settings(max_examples=settings().max_examples // 3)
@given(st.lists(st.floats(-1e30, 1e30).filter(lambda v: abs(v) > 1e-30), min_size=2, max_size=4, unique=True))
def test_no_digit_is_lost(values):
    assert read(map(repr, values)) == values
    assert read([repr(value).replace(".", ",") for value in values], separator=";") == values


@pytest.mark.parametrize(
    "cell",
    ["", "NA", "n/a", "NaN", "null", "?", "-", "..", "***", "#N/A", "#DIV/0!", "inf", "1e999", "not taken",
     "about 12", "<5", "1.2.3", "3-4", "(5", "--5", "12.5¹", "1½", "12 lb", "50%", "1O", "=1+1", "0x1F"],
)  # fmt: skip
@pytest.mark.parametrize("row", [0, 2, 4])
def test_a_cell_that_is_no_plain_number_drops_its_row_and_is_named(cell, row):
    cells = ["1", "2", "3.5", "4"]
    cells.insert(row, cell)
    selection = table_of(cells).select(["v"], "y")
    assert selection.dataset.x[:, 0].tolist() == [1, 2, 3.5, 4]
    if selection.dropped or row != 4:  # words in the last row may be a footer
        assert [drop[:3] for drop in selection.dropped] == [(row + 2, "v", cell)]


def test_a_minority_unit_or_currency_is_not_mixed_in():
    for cells in (["5 kg", "300 g", "6 kg"], ["$5", "€300", "$6"]):
        selection = table_of(cells).select(["v"], "y")
        assert selection.dataset.x[:, 0].tolist() == [5, 6]
        assert "unit differs" in selection.dropped[0].why


@pytest.mark.parametrize(
    ("cell", "separator", "value", "other", "corrected"),
    [("1,234", ",", 1234, ",", 1.234), ("1,234", ";", 1.234, ".", 1234), ("1.234", ";", 1.234, ",", 1234)],
)
def test_a_number_with_two_readings_is_noted_and_can_be_corrected(cell, separator, value, other, corrected):
    assert read([cell, "5"], separator=separator) == [value, 5]
    assert f"“{cell}” can be read two ways" in table_of([cell, "5"], separator).notes[1]
    assert read([cell, "5"], separator=separator, decimal=other) == [corrected, 5]


def test_three_places_that_end_in_zero_beside_a_whole_number_are_thousands():
    assert read(["1.600", "852"], separator=";") == [1600, 852]


def test_one_column_settles_the_decimal_mark_of_another():
    selection = read_table("a;b\n1.200;2,5\n3.400;3,5\n").select(["a"], "b")
    assert selection.dataset.x[:, 0].tolist() == [1200, 3400]
    assert selection.notes == ("In “a”, “1.200” is read as 1200.",)


def test_a_code_for_missing_is_dropped_if_declared_and_pointed_out_if_not():
    text = "x,y\n1,2\n2,-999\n3,4\n"
    assert read_table("# Missing: -999\n" + text).select(["x"], "y").rows_used == 2
    assert read_table(text, Hints(missing="-999")).select(["x"], "y").rows_used == 2
    assert read_table("# Missing: -999\n" + text, Hints(missing="")).select(["x"], "y").rows_used == 3
    assert "-999 is read as a number" in read_table(text).select(["x"], "y").notes[0]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-01", "2024-01-05", "2024-01-19"],
        ["2024/3/1", "2024/1/5", "2024/1/19"],
        ["01/03/2024", "05/01/2024", "19/01/2024"],
        ["3/1/24", "1/5/24", "1/19/24"],
        ["01.03.2024", "05.01.2024", "19.01.2024"],
        ["1 Mar 2024", "5th January 2024", "19-JAN-24"],
        ["March 1, 2024", "Friday, January 5, 2024", "Jan. 19, 2024"],
        ["1. März 2024", "5 de enero de 2024", "19 janv. 2024"],
        ["2024年3月1日", "2024年1月5日", "2024-Jan-19"],
        ["2024-03-01T02:00:00+02:00", "2024-01-05T00:00:00Z", "2024-01-18 18:30:00-05:30"],
        ["3/1/2024 12:00 AM", "1/5/2024 0:00", "1/19/2024 12:00:00 am"],
        ["20240301", "20240105", "20240119"],
        ["45352", "45296", "45310"],
    ],
)
def test_dates_are_days_since_the_earliest(cells):
    dataset = table_of(cells, name="Date").select(["Date"], "y").dataset
    assert dataset.x[:, 0].tolist() == [56, 0, 14]  # 2024 is a leap year
    assert dataset.x_names == ("Date (days since 2024-01-05)",)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1949-01", "1949-04"], [0, 90]),
        (["Jan-49", "Apr-49"], [0, 90]),
        (["01/1949", "04/1949"], [0, 90]),
        (["1949 Jan", "April 1949"], [0, 90]),
        (["1949Q1", "Q2 1949"], [0, 90]),
        (["1949M01", "1949M04"], [0, 90]),
        (["2024-01-05 06:00", "2024-01-05 6:00 PM"], [0, 0.5]),
        (["2010-11", "2011-12", "2012/13"], [0, 365, 730]),
        (["1:30", "14:15"], [1.5, 14.25]),
        (["30:00", "1:30:00"], [0.5, 1.5]),
    ],
)
def test_months_quarters_and_times_are_read(cells, values):
    assert read(cells) == values


def test_a_date_with_two_readings_is_noted_and_can_be_corrected():
    cells = ["01/02/2023", "01/03/2023"]
    table = table_of(cells)
    assert (read(cells), table.understood.day_first) == ([0, 1], False)
    assert "“01/02/2023” is read month first" in table.notes[1]
    assert read(cells, day_first=True) == [0, 28]


def test_a_day_that_does_not_exist_drops_its_row():
    selection = table_of(["2023-02-27", "2023-02-30", "2023-03-01"]).select(["v"], "y")
    assert selection.dropped == ((3, "v", "2023-02-30", "it is not a date that can be read"),)
