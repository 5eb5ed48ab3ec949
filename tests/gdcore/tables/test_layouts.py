"""One small table, saved in many ways. Each must give the same numbers."""

import json

import numpy as np
import pytest

from gdcore.tables import Hints, read_table

X = [1.5, 2.25, 4.0, 7.5, 9.0]
Y = [1200.5, -3.25, 14.0, 8.75, 30.0]
ROWS = "1.5,1200.5\n2.25,-3.25\n4,14\n7.5,8.75\n9,30\n"
CLEAN = "size,cost\n" + ROWS
NAMED = "name,size,cost\n" + "".join(f"{n},{row}\n" for n, row in zip("ABCDE", ROWS.split(), strict=True))
COMMAS = CLEAN.replace(",", ";").replace(".", ",")

SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "full-width commas": CLEAN.replace(",", "\N{FULLWIDTH COMMA}"),
    "no-break spaces": CLEAN.replace(",", "\xa0"),
    "one space": CLEAN.replace(",", " "),
    "runs of spaces": "  " + CLEAN.replace(",", "    ").replace("\n", " \n  "),
    "runs of tabs": CLEAN.replace(",", "\t").replace("4\t", "4\t\t"),
    "space after commas": CLEAN.replace(",", ", "),
    "space around commas": CLEAN.replace(",", " , "),
    "decimal commas": COMMAS,
    "decimal commas and tabs": COMMAS.replace(";", "\t"),
    "decimal commas and spaces": COMMAS.replace(";", " "),
    "quoted decimal commas": '"' + COMMAS.replace(";", '","').replace("\n", '"\n"')[:-1],
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "dos end of file": CLEAN + "\x1a",
    "no last line end": CLEAN.strip(),
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n\n"),
    "rows of separators": ",\n" + CLEAN.replace("4,", ",\n  \n4,") + ",\n,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": "size,cost\n" + ROWS.replace("\n", ",\n"),
    "sep line": "sep=;\n" + COMMAS,
    "title": "Costs, by size\n\n" + CLEAN,
    "title that is a year": "2024\n" + CLEAN,
    "export details": "Author,Someone\nRate,100\nChannels,2\n" + CLEAN,
    "comments": "# a, b\n# 3,4\n" + CLEAN.replace("4,", "# 5,6\n4,") + "# end\n",
    "commented header": "# from numpy\n# " + CLEAN,
    "commented header and spaces": "# " + CLEAN.replace(",", " "),
    "units row": "size,cost\nm2,$\n" + ROWS,
    "units row of dashes": "size,cost\n-,-\n" + ROWS,
    "units row in words": "size,cost\nmetres,dollars\n" + ROWS,
    "units row in brackets": "size,cost\n[ell],[groat]\n" + ROWS,
    "units row in unknown words": "size,cost\nell,groat\n" + ROWS,
    "units row under aligned names": ("size,cost\nell,groat\n" + ROWS).replace(",", "   "),
    "second line of descriptions": "size,cost\nFloor area of the flat,What it sold for\n" + ROWS,
    "rows of units and types": NAMED.replace("A,", ",ell,groat\ntext,float,float\nA,"),
    "title with a comma": "Costs, by size\n" + CLEAN,
    "title of two words and spaces": "House prices\n" + CLEAN.replace(",", " "),
    "details in words": "Experiment,Flats\nAuthor,Someone\n" + CLEAN,
    "placeholder names above": "Column1,Column2\n" + CLEAN,
    "a group name above each column": "Input,Output\n" + CLEAN,
    "repeated group names above": "Flat,Measured,Measured\n" + NAMED,
    "group names above": ",Measured,\n" + NAMED,
    "repeated header": CLEAN.replace("4,", "\nsize,cost\n4,"),
    "source footer": CLEAN + "\nSource: a survey, 2024\nAll rights reserved\n",
    "prose footer and spaces": CLEAN.replace(",", " ") + "Measured in 2024 by the lab\n",
    "total": NAMED + "Total,24.25,1250\n",
    "total of one column": NAMED + "TOTAL:,,1250\n",
    "total without a label": NAMED + ",24.25,1250\n",
    "total of bare numbers": CLEAN + "24.25,1250\n",
    "total in another language": NAMED + "Yhteensä,24.25,1250\n",
    "total on top": NAMED.replace("A,", "Total,24.25,1250\nA,"),
    "subtotals": NAMED.replace("C,", "AB Total,3.75,1197.25\nC,")
    + "Subtotal,20.5,52.75\nGrand total,24.25,1250\n",
    "mean and spread": NAMED + "Mean,4.85,250\nSD,3.3,531\n",
    "small table above": "low,high\n1,2\n\n" + CLEAN,
    "small table below": CLEAN + "\nFit\nslope,offset\n1,2\n",
    "remark after a row": CLEAN.replace("4,14", "4,14,check this"),
    "markdown": "| size | cost |\n|---:|:--|\n"
    + "".join(f"| {r.replace(',', ' | ')} |\n" for r in ROWS.split()),
    "code fence": f"```csv\n{CLEAN}```\n",
    "row names from R": '"size" "cost"\n'
    + "".join(f'"{i}" {r.replace(",", " ")}\n' for i, r in enumerate(ROWS.split(), 1)),
    "aligned names with spaces": NAMED.replace(",", "   ")
    .replace("B", "New York")
    .replace("D", "Rio de Janeiro"),
    "quoted separators and line breaks": NAMED.replace("B", '"a, ""b""\nc"'),
    "stray quote inside a cell": NAMED.replace("B", "5'10\""),
    "control characters": NAMED.replace("B", "\x1b[31mB\0"),
    "colours that look like comments": NAMED.replace("B", "#ff8800")
    .replace("C", "#1")
    .replace("D", "#abcdef"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2).replace("\n4", "\r4"),
    "a cell that starts with a line break": NAMED.replace("B", '"\nbig, old"'),
    "sideways with equals signs": "size = 1.5, 2.25, 4, 7.5, 9\ncost = 1200.5, -3.25, 14, 8.75, 30\n",
    "sideways with colons": "size: 1.5 2.25 4 7.5 9\ncost: 1200.5 -3.25 14 8.75 30\n",
    "comment with a date above tabs and units": "# made 2024-01-05\n"
    + NAMED.replace("A,", ",m2,USD\nA,").replace(",", "\t"),
    "sideways": "size\t1.5\t2.25\t4\t7.5\t9\ncost\t1200.5\t-3.25\t14\t8.75\t30\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_gives_the_same_numbers_however_it_is_saved(way):
    table = read_table(SAVED[way].encode())
    selection = table.select(["size"], "cost")
    assert (selection.dataset.x[:, 0].tolist(), selection.dataset.y.tolist()) == (X, Y)
    assert (table.rows, selection.rows_dropped) == (5, 0)
    assert table.default_columns() == ("size", "cost")


@pytest.mark.parametrize("way", SAVED)
def test_what_was_understood_reads_the_same_table_when_given_as_hints(way):
    table = read_table(SAVED[way])
    again = read_table(SAVED[way], table.understood)
    assert (again.names, again.preview()) == (table.names, table.preview())


@pytest.mark.parametrize("way", ["clean", "tabs", "one space", "decimal commas", "decimal commas and spaces"])
@pytest.mark.parametrize("above", ["", "The results of a test\n\n", "# made by hand, in 2024, twice\n"])
def test_a_table_without_a_header_keeps_its_first_row(way, above):
    table = read_table(above + SAVED[way].partition("\n")[2])
    assert table.names == ("column 1", "column 2")
    assert table.select(["1"], "2").dataset.y.tolist() == Y


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(
            (encoding, "Größe")
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")
        ),
        *(("cp1252", name) for name in ("Tamaño", "durée", "price (£)", "area m²")),
    ],
)
@pytest.mark.parametrize("repeats", [0, 200])
def test_common_encodings_are_read(encoding, name, repeats):
    assert read_table((CLEAN.replace("size", name) + ROWS * repeats).encode(encoding)).names == (name, "cost")


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1250", "wysokość ciała"),
        ("cp1253", "εμβαδόν"),
        ("cp1251", "Площадь квартиры"),
        ("cp932", "部屋の広さ"),
        ("gbk", "房屋面积"),
    ],
)
def test_another_code_page_keeps_its_numbers_and_gets_its_names_once_it_is_given(encoding, name):
    content = CLEAN.replace("size", name).encode(encoding)
    table = read_table(content)
    assert table.select(["1"], "cost").dataset.x[:, 0].tolist() == X
    assert "If letters look wrong" in table.notes[0]
    assert read_table(content, Hints(encoding=encoding)).names == (name, "cost")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("land,2015,2016\nA,1.5,2\nB,3,4\n", ("land", "2015", "2016")),
        ("2015,2016\n1.5,2\n3,4\n", ("2015", "2016")),
        (
            '"Source","A bank",\n\n"Updated","2024-01-05",\n\nland,1960,1961,\nA,,2,\nB,3,4,\nC,5,6,\n',
            ("land", "1960", "1961"),
        ),
        ("dose,0.1,0.5,1\n1,5,3,4\n2,6,8,7\n", ("dose", "0.1", "0.5", "1")),
        (",0,1\n0,1.5,2.5\n1,2.5,3.1\n2,0.1,0.2\n3,4.5,1.1\n", ("column 1", "0", "1")),
        ("0,1\n1,3\n2,5\n3,7\n4,9\n5,11\n", ("column 1", "column 2")),
        ("Ann,1950,1990\nBo,1931,2001\nCy,1940,1999\n", ("column 1", "column 2", "column 3")),
        ("NA,3\n1,2\n3,4\n", ("column 1", "column 2")),
        ("a,a,a (2),\n1,2,3,4\n5,6,7,9\n", ("a", "a (3)", "a (2)", "column 4")),
        ("when value\n2024-01-05 10:00 3.2\n2024-01-06 11:00 4.2\n", ("when", "column 2", "value")),
        (
            "mpg cyl\nMazda RX4    21.0   6\nDatsun B     22.8   4\nValiant      18.1   6\n",
            ("column 1", "mpg", "cyl"),
        ),
        ("m,s\n1,2\n3,5\n", ("m", "s")),
        ("Na,K\n1,2\n3,5\n", ("Na", "K")),
        ("1st,2nd\n1,2\n3,5\n", ("1st", "2nd")),
        ("# of rooms,% let\n1,2\n3,5\n", ("# of rooms", "% let")),
        ("% let,rooms\n1,2\n3,5\n", ("% let", "rooms")),
        ("income (US$),<b>x</b>,=1+1\n1,2,3\n3,5,4\n", ("income (US$)", "<b>x</b>", "=1+1")),
        ("time (s) fall (m)\n1 4.9\n2 19.6\n", ("time (s)", "fall (m)")),
        ("Hours studied   Test score\n1   50\n2   61\n", ("Hours studied", "Test score")),
        ("Certified 1.5\n\nData:   y   x\n  1  2\n  3  5\n", ("y", "x")),
    ],
)
def test_names_are_as_typed_and_unique(text, names):
    assert read_table(text).names == names


@pytest.mark.parametrize(
    "last", ["Max,3,4", "Total Recall,3,4", "All,3,4", "Average,3,4", "Total,3,4", "Total,90,4000"]
)
def test_a_last_row_whose_name_only_sounds_like_a_summary_is_kept(last):
    assert read_table(NAMED + last).rows == read_table((NAMED + last).replace("\n", "\n\n")).rows == 6


@pytest.mark.parametrize("separator", ["\t", ",", ";", " "])
@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("marks", [["pipe", '"'], ['"', '12"'], ['"6', "bolt"], ['"']])
def test_a_lone_quotation_mark_never_joins_rows(separator, place, marks):
    rows = [["x", "y"], *([str(x), str(x * x)] for x in range(10))]
    for row, mark in zip(rows, ["item", "rod", *marks * 9], strict=False):
        row.insert(place, mark)
    selection = read_table("".join(separator.join(row) + "\n" for row in rows)).select(["x"], "y")
    assert selection.dataset.x[:, 0].tolist() == list(range(10))
    assert selection.dataset.y.tolist() == [x * x for x in range(10)]


@pytest.mark.parametrize("separator", [" ", "\t", ","])
@pytest.mark.parametrize("last", ["", ' "a"'])
def test_r_s_row_names_are_seen_although_rows_were_taken_out(separator, last):
    lines = [f'"size" "cost"{last}', f'"2" 1.5 30{last}', f'"3" 4 14{last}', f'"5" 9 8{last}']
    table = read_table("\n".join(lines).replace(" ", separator))
    dataset = table.select(["size"], "cost").dataset
    assert (dataset.x[:, 0].tolist(), dataset.y.tolist()) == ([1.5, 4, 9], [30, 14, 8])
    assert table.default_columns() == ("size", "cost")


ALIGNED = "1  7   0.5    10.2     0.31\n2  7   1.0    11.9     0.28\n3  8   1.5    13.1     0.35\n"


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("#      time   level  std dev", ("column 1", "column 2", "time", "level", "std dev")),
        ("n  id  time   level  std dev", ("n", "id", "time", "level", "std dev")),
        ("# time level std dev", tuple(f"column {i}" for i in range(1, 6))),
        (
            "#                                  time   level  std dev",
            tuple(f"column {i}" for i in range(1, 6)),
        ),
    ],
)
def test_names_above_aligned_columns_go_by_alignment_or_are_not_used(header, names):
    assert read_table(f"{header}\n{ALIGNED}").names == names


@pytest.mark.parametrize("last", ["F,absent,absent", "F,NA,NA", "F,,", "F,3,", "F,n/a,absent"])
def test_a_last_row_without_its_numbers_is_counted_as_dropped(last):
    selection = read_table(NAMED + last).select(["size"], "cost")
    assert (selection.rows_used, selection.rows_dropped) == (5, 1)


@pytest.mark.parametrize("separator", [",", ", ", "\t", " "])
def test_arff_keeps_its_names_and_line_numbers(separator):
    text = "% Flats, 2024\n@RELATION flats\n\n@attribute name string\n@ATTRIBUTE size\tREAL\n"
    text += "@attribute 'the cost' numeric\n@attribute sold {yes,no}\n@data\n%\n"
    rows = [
        ["'old mill'", "1.5", "30", "yes"],
        ["barn", "?", "9", "no"],
        ['"O\'Neil, \\"Bo\\""', "4", "14", "no"],
    ]
    table = read_table(text + "".join(separator.join(row) + "\n" for row in rows) + "%\n")
    selection = table.select(["size"], "the cost")
    assert table.names == ("name", "size", "the cost", "sold")
    assert (selection.dataset.y.tolist(), selection.dropped[0].line) == ([30, 14], 11)


@pytest.mark.parametrize("gap", ["{},,", "{},5,", "{},NA,NA"])
@pytest.mark.parametrize("count", [12, 600])
def test_a_header_is_kept_however_many_rows_of_gaps_follow_it(gap, count):
    gaps = "".join(gap.format(f"firm {i}") + "\n" for i in range(count))
    selection = read_table(NAMED.replace("A,", gaps + "A,")).select(["size"], "cost")
    assert (selection.dataset.y.tolist(), selection.rows_dropped) == (Y, count)


def test_a_row_of_excuses_below_a_row_of_gaps_starts_no_second_table():
    selection = read_table(NAMED.replace("D,", "Ann,,\nBo,absent,sick\nD,")).select(["size"], "cost")
    assert (selection.dataset.y.tolist(), selection.rows_dropped) == (Y, 2)


def test_tabs_separate_although_every_name_has_two_words():
    text = "city\tx\ty\nSan Jose\t1\t5\nNew York\t2\t7\nLas Vegas\t4\t8\nData collected in 2024\n"
    assert read_table(text).select(["x"], "y").dataset.y.tolist() == [5, 7, 8]


@pytest.mark.parametrize(
    "lines", [["land,2015,2016"], ["# 7,8,9"], ["", "Part 2", "land,2015,2016"], ["---,---,---"]]
)
def test_figures_that_are_no_data_are_not_fitted_in_the_middle_of_a_long_file(lines):
    rows = [f"p,{i}.5,{2 * i}" for i in range(3000)]
    table = read_table("\n".join(["land,2015,2016", *rows[:1500], *lines, *rows[1500:]]))
    assert table.select(["2015"], "2016").dataset.y.tolist() == list(range(0, 6000, 2))


def test_letters_after_megabytes_of_ascii_are_read_as_utf_8():
    content = ("x,kind\n" + "1.000000001,plain\n" * 250_000 + "2,café\n").encode()
    assert read_table(content).classes("kind") == ("café", "plain")


def test_a_last_row_that_is_a_sum_by_chance_is_kept():
    assert read_table("x,y\n1,2\n2,4\n3,6\n4,8\n10,20\n").rows == 5


def test_a_category_called_total_is_kept():
    assert read_table("group,x,y\nTotal,1,5\nMen,1,4\nTotal,2,7\nMen,2,6\nTotal,3,8\n").rows == 5


def test_everything_left_out_is_noted_with_its_line():
    notes = read_table("Costs\n" + NAMED.replace("A,", ",m2,$\nA,") + "Total,24.25,1250\nSource: us\n").notes
    assert notes == (
        "Cells are separated by commas, the header is line 2, and the decimal mark is a point.",
        "Left out line 1, above the table: “Costs”.",
        "Left out line 3, below the header: “m2 $”.",
        "Left out line 10, below the table: “Source: us”.",
        "Left out line 9, a total or other summary: “Total 24.25 1250”.",
    )


def test_hints_overrule_the_guesses():
    assert read_table("1,2\n3,4\n5,7\n", Hints(header=True)).names == ("1", "2")
    assert read_table(CLEAN, Hints(header=False)).names == ("column 1", "column 2")
    assert read_table(CLEAN.replace(",", "~"), Hints(separator="~")).names == ("size", "cost")
    assert read_table(CLEAN + "24.25,1250\n", Hints(last_line=7)).rows == 6
    assert read_table("a,b\n1,2\n3,4\n\n" + CLEAN, Hints(first_line=1)).names == ("a", "b")
    assert read_table("size,cost\nell,groat\n" + ROWS, Hints(first_line=1)).names == ("size", "cost")
    assert read_table("año,b\n1,2\n".encode("cp850"), Hints(encoding="cp850")).names == ("año", "b")


def test_quirks_far_below_the_first_lines_are_found():
    rows = [f"{i},{2 * i}," for i in range(3000)]
    rows[2500:2500] = ["", "# pause", "x,y,late", '"1,234.5",7,1', "?,7,2"]
    table = read_table("\n".join(["x,y,late", *rows, "", "low,high,n", "1,2,3"]))
    selection = table.select(["x"], "y")
    assert table.numeric == ("x", "y", "late")
    assert (selection.rows_used, selection.dataset.x[2500, 0]) == (3001, 1234.5)
    assert selection.dropped == ((2506, "x", "?", "it is not a number"),)


def test_published_files_give_their_rows_and_lines(published):
    for case in json.loads((published / "manifest.json").read_text()):
        selection = read_table((published / case["file"]).read_bytes()).select(
            [str(case["x"])], str(case["y"])
        )
        line = np.polyfit(selection.dataset.x[:, 0], selection.dataset.y, 1)
        assert selection.rows_used == case["rows_used"], case["file"]
        assert line == pytest.approx([case["slope"], case["intercept"]], rel=1e-9), case["file"]


@pytest.mark.parametrize(
    ("file", "columns"),
    [
        ("Advertising.csv", ("TV", "Sales")),
        ("winequality-red-decimal-comma.csv", ("fixed acidity", "quality")),
        ("Norris.dat", ("x", "y")),
    ],
)
def test_published_files_open_on_sensible_columns(published, file, columns):
    assert read_table((published / file).read_bytes()).default_columns() == columns
