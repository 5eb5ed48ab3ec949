"""A column with two readings is a question, and each answer gives its own numbers."""

from dataclasses import replace

import numpy as np
import pytest

from gdcore.tables import Ambiguous, Hints, Table, read_table


def text_of(cells, separator=",", name="v"):
    return f"{name}{separator}y\n" + "".join(f"{cell}{separator}{i * i}\n" for i, cell in enumerate(cells))


def asked(text, x="1"):
    with pytest.raises(Ambiguous) as caught:
        read_table(text).select([x], "y")
    return caught.value


MONTHS = [0, 31, 60, 91, 121, 152, 182, 213, 244, 274, 305, 335]
GAPPY = [-200 if i % 10 == 0 else 100 * i for i in range(40)]
QUESTIONS = {
    "the first of each month": (
        text_of(f"01/{month:02}/2024" for month in range(1, 13)),
        {"--day-first": MONTHS, "--month-first": list(range(12))},
    ),
    "semicolons do not settle dates": (
        text_of(["01/02/2023", "01/03/2023"], ";"),
        {"--day-first": [0, 28], "--month-first": [0, 1]},
    ),
    "days and months with no year": (
        text_of(["1/5", "2/5", "3/5"], name="Date"),
        {"--day-first": [0, 1, 2], "--month-first": [0, 31, 59]},
    ),
    "weeks or years": (
        text_of(["Jan-05", "Jan-12", "Jan-19", "Jan-26"]),
        {"--month-year": [0, 2556, 5113, 7670], "--month-day": [0, 7, 14, 21]},
    ),
    "years with a point": (
        "year,y\n1.500,0.5\n1.750,2.25\n2.000,3.5\n",
        {"--decimal point": [1.5, 1.75, 2], "--decimal comma": [1500, 1750, 2000]},
    ),
    "points between semicolons": (
        text_of(["1.200", "2.400"], ";"),
        {"--decimal point": [1.2, 2.4], "--decimal comma": [1200, 2400]},
    ),
    "commas between tabs": (
        text_of(["1,200", "2,400"], "\t"),
        {"--decimal point": [1200, 2400], "--decimal comma": [1.2, 2.4]},
    ),
    "three places beside a whole number": (
        text_of(["1.600", "852"], "\t"),
        {"--decimal point": [1.6, 852], "--decimal comma": [1600, 852]},
    ),
    "one cell against the rest of the table": (
        "v;y\n1.200;0,5\n2.400;1,5\n3.5;2,5\n",
        {"--decimal point": [1.2, 2.4, 3.5], "--decimal comma": [1200, 2400, 3.5]},
    ),
    "one -999": (
        text_of([3, 9, -999, 21]),
        {"--missing -999": [3, 9, 21], "--missing none": [3, 9, -999, 21]},
    ),
    "-999 below large values": (
        text_of([-999, 1000, 2000, 3000]),
        {"--missing -999": [1000, 2000, 3000], "--missing none": [-999, 1000, 2000, 3000]},
    ),
    "two codes in one column": (
        text_of([3, -999, -9999, 6, 7]),
        {'--missing "-9999 -999"': [3, 6, 7], "--missing none": [3, -999, -9999, 6, 7]},
    ),
    "99 among ratings": (
        text_of([1, 5, 99, 3]),
        {"--missing 99": [1, 5, 3], "--missing none": [1, 5, 99, 3]},
    ),
    "-200 in every tenth row": (
        text_of(GAPPY),
        {"--missing -200": [value for value in GAPPY if value > 0], "--missing none": GAPPY},
    ),
}


@pytest.mark.parametrize("case", QUESTIONS)
def test_each_reading_is_offered_and_gives_its_own_numbers(case):
    text, expected = QUESTIONS[case]
    error = asked(text)
    tables = {reading.flag: read_table(text, replace(Hints(), **reading.hints)) for reading in error.readings}
    assert {
        flag: table.select(["1"], "y").dataset.x[:, 0].tolist() for flag, table in tables.items()
    } == expected
    assert all(flag in str(error) for flag in expected)
    assert "--" not in error.question
    assert len({reading.example for reading in error.readings}) == 2


def test_the_readings_show_the_column_s_values():
    assert [reading[:2] for reading in asked(text_of(["01/01/2024", "01/02/2024"])).readings] == [
        ("Day first", "1 Jan 2024, 1 Feb 2024"),
        ("Month first", "1 Jan 2024, 2 Jan 2024"),
    ]


def test_only_chosen_columns_are_asked_about():
    table = read_table("when,code,x,y\n01/02/2024,-999,1,a\n01/03/2024,5,2,b\n01/04/2024,6,4,a\n")
    assert table.select_classes(["x"], "y").rows_used == 3
    with pytest.raises(Ambiguous, match="“when”"):
        table.select_classes(["when"], "y")


def test_a_typed_table_is_asked_about_too():
    with pytest.raises(Ambiguous, match="--day-first"):
        Table.from_columns({"x": ["1/2/2024", "1/3/2024"], "y": [1, 2]}).select(["x"], "y")


def test_an_answer_about_one_column_leaves_a_column_that_shows_its_own_mark_alone():
    dataset = read_table("year,y\n2.013,1.234\n2.014,0.5\n", Hints(decimal=",")).select(["year"], "y").dataset
    assert (dataset.x[:, 0].tolist(), dataset.y.tolist()) == ([2013, 2014], [1.234, 0.5])


def test_two_codes_are_one_question():
    text = "x,y\n1,5\n-999,6\n3,-99\n4,8\n5,9\n"
    selection = read_table(text, Hints(**asked(text).readings[0].hints)).select(["x"], "y")
    assert (selection.dataset.y.tolist(), selection.rows_dropped) == ([5, 8, 9], 2)


def test_a_short_header_above_whole_numbers_asks_which_column_has_no_name():
    text = "x y\n2 10 7\n3 20 8\n5 40 6\n"
    tables = [read_table(text, Hints(**reading.hints)) for reading in asked(text, "x").readings]
    assert [table.select(["x"], "y").dataset.y.tolist() for table in tables] == [[7, 8, 6], [10, 20, 40]]


@pytest.mark.parametrize(
    "values",
    [[-1, 1, -1, 1], [-1, -1, 0, 1, 2], [-5, -5, 1, 2, 3], range(-999, 1000, 37), [55, 70, 85, 99], [199, 499, 999],
     [3, 9, -250, 21], np.random.default_rng(0).normal(0, 30, 500).round()],
)  # fmt: skip
def test_ordinary_extremes_are_not_taken_for_codes(values):
    assert read_table(text_of(values)).select(["v"], "y").dataset.x[:, 0].tolist() == list(values)
