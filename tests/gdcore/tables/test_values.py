"""Numbers, dates and missing values, as they are written."""

from datetime import date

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
        ([" $ 1,200.50 ", " $ -   ", " $ (3.00)", "$-"], [1200.5, 0, -3, 0]),
        (["5,50 €", "-   €", "12,- €"], [5.5, 0, 12]),
        (["$1,200", "$950"], [1200, 950]),
        (["£1.5m", "£900k"], [1.5e6, 9e5]),
        (["1.5M", "900K"], [1.5e6, 9e5]),
        (["Ł100", "Ł250"], [100, 250]),
        (["R100", "R250"], [100, 250]),
        (["100¬", "250¬"], [100, 250]),
        (["$1.5.", "$2."], [1.5, 2]),
        (["0", "10%", "20%"], [0, 10, 20]),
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
     "about 12", "<5", "1.2.3", "3-4", "(5", "--5", "12.5¹", "1½", "12 lb", "50%", "1O", "=1+1", "0x1F", "2024_01",
     "\x01"],
)  # fmt: skip
@pytest.mark.parametrize("row", [0, 2, 4])
def test_a_cell_that_is_no_plain_number_drops_its_row_and_is_named(cell, row):
    cells = ["1", "2", "3.5", "4"]
    cells.insert(row, cell)
    selection = table_of(cells).select(["v"], "y")
    assert selection.dataset.x[:, 0].tolist() == [1, 2, 3.5, 4]
    if selection.dropped or row != 4:  # words in the last row may be a footer
        assert [drop[:3] for drop in selection.dropped] == [(row + 2, "v", cell)]


@pytest.mark.parametrize(
    "cells",
    [["5 kg", "300 g", "6 kg"], ["$5", "€300", "$6"], ["5m", "3k", "6m"], ["5%", "0.5", "6%"], ["5", "50%", "6"],
     ["5K", "900", "6K"], ["5 million", "900", "6 million"], ["5", "~7", "6"]],
)  # fmt: skip
def test_a_minority_unit_or_currency_is_dropped_and_counted(cells):
    selection = table_of(cells).select(["v"], "y")
    assert (selection.dataset.x[:, 0].tolist(), selection.rows_dropped) == ([5, 6], 1)
    assert "unit differs" in selection.dropped[0].why


def test_a_fraction_among_percentages_is_dropped_and_counted():
    selection = table_of(["10%", "20%", "0.5"]).select(["v"], "y")
    assert (selection.dataset.x[:, 0].tolist(), selection.rows_dropped) == ([10, 20], 1)


def test_plain_numbers_are_rounded_as_python_rounds_them():
    cells = [
        "0.1",
        "9007199254740993",
        "1.00000000000000011102230246251565404236316680908203126",
        "007",
        "5.",
    ]
    assert read(cells) == list(map(float, cells))


def test_metres_are_not_millions():
    selection = table_of(["800m", "1500m", "5k"]).select(["v"], "y")
    assert (selection.dataset.x[:, 0].tolist(), selection.rows_dropped) == ([800, 1500], 1)


@pytest.mark.parametrize("sign", "<>≤")
def test_a_bound_is_not_a_unit(sign):
    with pytest.raises(InputError, match="holds text"):
        read([f"{sign}5", f"{sign}7", f"{sign}9"])


@pytest.mark.parametrize("price", ["£{}", "€{}", "{} €"])
@pytest.mark.parametrize("encoding", [None, "cp1250", "cp1251", "cp850", "cp932", "mac-roman", "utf-8"])
def test_prices_in_windows_1252_are_read_whatever_the_encoding_is_taken_to_be(price, encoding):
    text = "size,price\n" + "".join(f"{i},{price.format(i * 100_000)}\n" for i in (1, 2, 4))
    table = read_table(text.encode("cp1252"), Hints(encoding=encoding))
    assert table.select(["size"], "price").dataset.y.tolist() == [100_000, 200_000, 400_000]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("dose,y\n250,1\n12.500,4\n6.250,9\n3.125,7\n", [250, 12.5, 6.25, 3.125]),
        ("dose\ty\n250\t1.5\n12.500\t4\n6.250\t9\n", [250, 12.5, 6.25]),
        ("dose;y\n250;1,5\n12,500;4\n6,250;9\n", [250, 12.5, 6.25]),
        ("dose y\n1.250 1\n12.500 4\n", [1.25, 12.5]),
        ("dose;y\n1,250;1\n12,500;4\n", [1.25, 12.5]),
        ("population,y\n8.336,1.5\n12.345,2.5\n", [8.336, 12.345]),
        ("year,y\n1.250,1.5\n3.500,2.5\n", [1.25, 3.5]),
        ('area,y\n"1,600",1\n852,2\n', [1600, 852]),
    ],
)
def test_a_valid_number_under_the_file_s_decimal_mark_is_that_number(text, values):
    assert read_table(text).select(["1"], "y").dataset.x[:, 0].tolist() == values


@pytest.mark.parametrize(
    "years",
    [
        range(1938, 1953, 2),
        range(1952, 1937, -2),
        [1946, 1938, 1952, 1940],
        range(1995, 2006),
        [1950, 1995, 2020],
        range(1925, 2021, 10),
    ],
)
def test_two_digit_years_are_one_run(years):
    days = [date(year, 6, 15).toordinal() for year in years]
    assert read([f"15/06/{year % 100:02}" for year in years]) == [day - min(days) for day in days]


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y", "%d.%m.%Y"])
@pytest.mark.parametrize(
    "dates",
    [
        [date(year, month, 1) for year in (2023, 2024) for month in range(1, 13)],
        [date(2024, 3, 3), date(2024, 4, 7), date(2024, 5, 12)],
        [date(2024, 1, 9), date(2024, 2, 3), date(2024, 2, 11), date(2024, 6, 1)],
    ],
    ids=["monthly", "every five weeks", "in order"],
)
def test_the_order_of_day_and_month_is_not_asked_where_the_column_settles_it(dates, spelling):
    assert read([f"{day:{spelling}}" for day in dates]) == [(day - dates[0]).days for day in dates]


def test_one_column_settles_the_decimal_mark_of_another():
    selection = read_table("a;b\n1.200;2,5\n3.400;3,5\n").select(["a"], "b")
    assert selection.dataset.x[:, 0].tolist() == [1200, 3400]
    assert selection.notes == ("In “a”, “1.200” is read as 1200.",)


def test_a_code_for_missing_that_the_file_declares_is_dropped():
    text = "# Missing: -999\nx,y\n1,2\n2,-999\n3,4\n"
    assert read_table(text).select(["x"], "y").dropped == (
        (4, "y", "-999", "it is the code for a missing value"),
    )
    assert read_table(text, Hints(missing="")).select(["x"], "y").rows_used == 3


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
        ["2024/03/01 1:00:00 AM GMT+1", "2024/01/05 5:30:00 AM GMT+5:30", "2024/01/18 7:00:00 PM GMT-5"],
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
        (["22:00", "25:30", "100:15"], [22, 25.5, 100.25]),
        (["01.01.2024", "01.02.2024", "01.03.2024"], [0, 31, 60]),
        (["Jan '05", "Jan '06"], [0, 365]),
        (["Jan-24", "Feb-24", "Mar-24"], [0, 31, 60]),
        (["Jan-19", "Jan-26", "Feb-02"], [0, 7, 14]),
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
    "cells", [["7/10", "8/10", "9/10"], ["Q1", "Q2"], ["5'10", "6'1"], ["April", "May", "Ann", "Bo", "Cy"]]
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


def test_a_day_that_does_not_exist_drops_its_row():
    selection = table_of(["2023-02-27", "2023-02-30", "2023-03-01"]).select(["v"], "y")
    assert selection.dropped == ((3, "v", "2023-02-30", "it is not a date that can be read"),)
