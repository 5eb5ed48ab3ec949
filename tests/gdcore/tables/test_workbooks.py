import io
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import openpyxl
import pytest
import xlwt

from gdcore import InputError
from gdcore.tables import Hints, child, read_table, workbook

ROWS = [["size", "cost"], [1.234, 10], [2.345, 30.5], [0.1 + 0.7, 20]]


def xlsx(cells=(), hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for place in cells:
            sheet[place] = "stray"
    book.save(file := io.BytesIO())
    return file.getvalue()


def xls(data):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for i, row in enumerate(data):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(data):
    number = '<table:table-cell office:value-type="float" office:value="{!r}"/>'
    word = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    lines = (
        "".join((word if isinstance(cell, str) else number).format(cell) for cell in row) for row in data
    )
    rows = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:spreadsheet><table:table table:name="data">{rows}</table:table></office:spreadsheet>',
        )
    return file.getvalue()


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_each_kind_of_workbook_keeps_every_digit(save):
    dataset = read_table(save(data=ROWS)).select(["size"], "cost").dataset
    assert (dataset.x[:, 0].tolist(), dataset.y.tolist()) == ([1.234, 2.345, 0.1 + 0.7], [10, 30.5, 20])


def test_the_first_visible_sheet_with_a_table_is_taken_unless_another_is_named():
    content = xlsx(
        hidden=["old"], notes=[["Read me"], [1, 2]], old=ROWS, data=ROWS, more=[["a", "b"], [1, 2]], blank=[]
    )
    table = read_table(content)
    assert (table.understood.sheet, table.sheets) == ("data", ("notes", "old", "data", "more", "blank"))
    assert read_table(content, Hints(sheet="MORE")).names == ("a", "b")
    for name, cause in (("blank", "“blank” is empty"), ("gone", "no sheet “gone”. The sheets are “notes”")):
        with pytest.raises(InputError, match=cause):
            read_table(content, Hints(sheet=name))


def test_a_sheet_with_a_title_dates_errors_and_a_total_reports_its_own_row_numbers():
    rows = [[date(2024, 1, 5), 1], [date(2024, 1, 6), "#DIV/0!"], [date(2024, 1, 19), 4], ["Total", 5]]
    content = xlsx(data=[[], ["Sales\nreport"], [], [None, "day", "sold"], *([None, *row] for row in rows)])
    table = read_table(content)
    selection = table.select(["1"], "2")
    assert (table.names, selection.dataset.x[:, 0].tolist()) == (("day", "sold"), [0, 14])
    assert selection.dropped == ((6, "sold", "#DIV/0!", "it is not a number"),)


def test_decimal_commas_in_text_cells_leave_true_numbers_alone():
    dataset = read_table(xlsx(data=[["a", "b"], [1.234, "2,5"], [2.345, "1.200"]])).select(["a"], "b").dataset
    assert (dataset.x[:, 0].tolist(), dataset.y.tolist()) == ([1.234, 2.345], [2.5, 1200])


def test_a_stray_cell_some_way_off_is_passed_over():
    table = read_table(xlsx(cells=["AZ5000"], data=ROWS))
    assert (table.names, table.rows) == (("size", "cost"), 3)


@pytest.mark.parametrize("place", ["XFD1048576", "CA1000000"])
def test_a_stray_cell_that_would_fill_the_memory_is_named_as_the_cause(place):
    with pytest.raises(InputError, match="stray cell"):
        read_table(xlsx(cells=[place], data=ROWS))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED", 1000)
    with pytest.raises(InputError, match="unpacks to"):
        read_table(xlsx(data=ROWS))


def test_an_archive_or_a_damaged_file_is_not_a_workbook():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("data.csv", "1,2\n3,4\n")
    for content in (file.getvalue(), xls(ROWS)[:600]):
        with pytest.raises(InputError, match="not a workbook that can be opened"):
            read_table(content)


@pytest.mark.parametrize("style", ["h:mm", "[h]:mm"])
def test_times_past_24_hours_are_read(style):
    book = openpyxl.Workbook()
    book.active.append(["time", "y"])
    for row, hours in enumerate([6, 18, 24, 25.5, 36, 60], 2):
        book.active.append([hours / 24, row])
        book.active.cell(row, 1).number_format = style
    book.save(file := io.BytesIO())
    dataset = read_table(file.getvalue()).select(["time"], "y").dataset
    assert dataset.x[:, 0].tolist() == [6, 18, 24, 25.5, 36, 60]


def test_in_a_browser_a_workbook_is_opened_without_a_child_process(monkeypatch):
    content = xlsx(data=ROWS)
    monkeypatch.setattr(sys, "platform", "emscripten")
    monkeypatch.setitem(sys.modules, "gdcore.tables.child", None)
    assert read_table(content).names == ("size", "cost")
    with pytest.raises(InputError, match="not a workbook that can be opened"):
        read_table(xls(ROWS)[:600])


def test_children_run_two_at_a_time_and_waiting_does_not_count_against_them(monkeypatch, tmp_path):
    (program := tmp_path / "nap.py").write_text(
        "import time; print(time.time()); time.sleep(0.5); print(time.time())"
    )
    monkeypatch.setattr(child, "MAX_SECONDS", 2)  # the last of twelve waits for 2.5
    with ThreadPoolExecutor(12) as pool:
        outputs = list(pool.map(child.run_watched, [str(program)] * 12, [b""] * 12))
    spans = [tuple(map(float, output.split())) for output in outputs]
    assert max(sum(start <= moment < end for start, end in spans) for moment, _ in spans) == 2


@pytest.mark.parametrize(
    ("limit", "value", "error"), [("MAX_SECONDS", 0.2, InputError), ("MAX_MEMORY", 50e6, MemoryError)]
)
def test_a_child_that_passes_a_limit_is_ended(monkeypatch, tmp_path, limit, value, error):
    (program := tmp_path / "hog.py").write_text("import time; held = b'x' * 10**8; time.sleep(30)")
    monkeypatch.setattr(child, limit, value)
    started = time.monotonic()
    with pytest.raises(error):
        child.run_watched(str(program), b"")
    assert time.monotonic() - started < 15
