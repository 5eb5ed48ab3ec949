"""Numbers, dates and missing values, as they are written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdcore import InputError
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


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("year", ["1.999", "2.000", "2.013"], [1999, 2000, 2013]),
        ("Model year", ["1.999", "2", "2.01"], [1999, 2000, 2010]),
        ("year", ["2.013", "2.014", "-999"], [2013, 2014, -999]),
        ("area", ["1.600", "852", "2.104"], [1600, 852, 2104]),
        ("price", ["$1.600", "$852"], [1600, 852]),
    ],
)
@pytest.mark.parametrize(("mark", "called"), [(".", "point"), (",", "comma")])
def test_a_thousands_mark_is_seen_although_other_columns_use_it_for_decimals(
    name, cells, values, mark, called
):
    text = (f"{name}\ty\n" + "".join(f"{cell}\t{i}.5\n" for i, cell in enumerate(cells))).replace(".", mark)
    selection = read_table(text).select(["1"], "y")
    assert selection.dataset.x[:, 0].tolist() == values
    assert f"set the decimal mark to a {called}" in " ".join(selection.notes)
    assert read_table(text, Hints(decimal=mark)).select(["1"], "y").dataset.x[0, 0] == values[0] / 1000


@pytest.mark.parametrize(("name", "last"), [("population", "12.345"), ("v", "852")])
def test_what_may_be_a_thousands_point_is_noted_with_its_correction(name, last):
    text = f"{name},y\n8.336,1.5\n{last},2.5\n"
    assert read_table(text).select(["1"], "y").notes == (
        f"In “{name}”, “8.336” is read as 8.336. If it means 8336, set the decimal mark to a comma.",
    )
    corrected = read_table(text, Hints(decimal=",")).select(["1"], "y").dataset
    assert (corrected.x[0, 0], corrected.y.tolist()) == (8336, [1.5, 2.5])


@pytest.mark.parametrize(
    ("name", "cells"),
    [("mass", ["1.999", "2.010", "5"]), ("year", ["1.250", "3.500"]), ("sales", ["1.250", "0.5", "852"])],
)
def test_ordinary_numbers_with_three_places_get_no_note(name, cells):
    selection = table_of(cells, name=name).select(["1"], "y")
    assert (selection.dataset.x[:, 0].tolist(), selection.notes) == (list(map(float, cells)), ())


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


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["Jan 5", "Jan 19", "March 1st"], [0, 14, 55], "days since 5 January"),
        (["Jan 15", "Jan 22", "Jan 29", "Feb 12"], [0, 7, 14, 28], "days since 15 January"),
        (["Jan 15", "Feb 12", "Mar 20"], [0, 28, 64], "days since 15 January"),
        (["5-Jan", "19-Jan", "1-Mar"], [0, 14, 55], "days since 5 January"),
        (["1 Mar", "5 Jan", "19 Jan"], [55, 0, 14], "days since 5 January"),
        (["Jan 5 06:00", "Jan 6 18:00"], [0, 1.5], "days since 5 January"),
        (["1/5", "1/19", "3/1"], [0, 14, 55], "days since 5 January"),
        (["5/1", "19/1", "1/3"], [0, 14, 55], "days since 5 January"),
        (["Feb 28", "Feb 29", "Mar 1"], [0, 1, 2], "days since 28 February"),
        (["Dec 30", "Dec 31", "Jan 2"], [0, 1, 3], "days since 30 December"),
        (["Jan 2", "Dec 31", "Dec 30"], [3, 1, 0], "days since 30 December"),
        (["Jan", "Feb", "April", "Dec."], [0, 1, 3, 11], "months since January"),
        (["Nov", "Dec", "Jan", "Feb"], [0, 1, 2, 3], "months since November"),
        (["mar", "oct", "aug", "mar", "sep"], [0, 7, 5, 0, 6], "months since March"),
    ],
)
def test_dates_without_a_year_are_counted_from_the_first(cells, values, unit):
    selection = table_of(cells, name="Date").select(["Date"], "y")
    assert selection.dataset.x[:, 0].tolist() == values
    assert selection.dataset.x_names == (f"Date ({unit})",)


def test_a_note_says_whether_dates_without_a_year_pass_its_end():
    assert "past the year's end" in table_of(["Dec", "Jan"]).select(["v"], "y").notes[0]
    assert "in one year" in table_of(["Jan", "Dec"]).select(["v"], "y").notes[0]


@pytest.mark.parametrize("cells", [["Jan-23", "Feb-23", "Mar-23"], ["Dec 22", "Jan 23", "Feb 23"]])
def test_two_digits_after_successive_months_are_years(cells):
    assert "days since 202" in table_of(cells).select(["v"], "y").dataset.x_names[0]


@pytest.mark.parametrize(
    "cells", [["7/10", "8/10", "9/10"], ["Q1", "Q2"], ["April", "May", "Ann", "Bo", "Cy"]]
)
def test_scores_and_first_names_are_not_dates(cells):
    assert table_of(cells).numeric == ("y",)


def test_a_day_and_month_under_another_header_is_refused_with_the_remedy():
    with pytest.raises(InputError, match="If those are dates, call the column Date"):
        read(["5/1", "6/1"])


@pytest.mark.parametrize(
    "text",
    [
        "month,stock,sales\nJan,8,3\nFeb,2,5\nMar,6,9\n",
        "month,Jan,Feb,Mar\nsales,3,5,9\n",
        "Jan 3\nFeb 5\nMar 9\n",
        "1/13,3\n1/14,5\n1/15,9\n",
    ],
)
def test_dates_without_a_year_are_the_default_x(text):
    table = read_table(text)
    x, y = table.default_columns()
    dataset = table.select([x], y).dataset
    assert (dataset.x[:, 0].tolist(), dataset.y.tolist()) == ([0, 1, 2], [3, 5, 9])


def test_a_date_with_two_readings_is_noted_and_can_be_corrected():
    cells = ["01/02/2023", "01/03/2023"]
    table = table_of(cells)
    assert (read(cells), table.understood.day_first) == ([0, 1], False)
    assert "“01/02/2023” is read month first" in table.notes[1]
    assert read(cells, day_first=True) == [0, 28]


def test_a_day_that_does_not_exist_drops_its_row():
    selection = table_of(["2023-02-27", "2023-02-30", "2023-03-01"]).select(["v"], "y")
    assert selection.dropped == ((3, "v", "2023-02-30", "it is not a date that can be read"),)
