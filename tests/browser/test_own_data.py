import io
from urllib.parse import urlsplit

import openpyxl
from playwright.sync_api import expect

HEADERS = ["floor area", "monthly rent"]


def test_an_upload_is_explained_fitted_and_follows_the_visitor_alone(open_lab):
    lab = open_lab("/line")
    lab.press("Use your own data…")
    lab.upload(
        "flats.csv",
        f"Flats, 2024\n\nid;{';'.join(HEADERS)}\n1;1,5;4\n2;2,5;6\n3;n/a;7\n4;4,5;10\n".encode(),
    )
    lab.says("Cells are separated by semicolons, the header is line 3, and the decimal mark is a comma.")
    lab.says("3 rows used, 1 dropped.")
    lab.page.get_by_text("Dropped rows").click()
    lab.says("it is not a number")
    lab.press("Fit this data")
    lab.links("data", "own")
    expect(lab.page.get_by_role("row", name="scikit-learn, exact original 2 1 ")).to_be_visible()
    expect(lab.player).to_contain_text(HEADERS[0])
    expect(lab.player).to_contain_text(HEADERS[1])

    lab.press("Change your data…")
    lab.upload("photo.png", b"\x89PNG\r\n\x1a\n\0\0")
    lab.says("The lesson keeps the data that it had.")
    lab.close_dialog()
    lab.type("Rate A", "0.3")
    lab.has(rates="0.3")
    lab.go("Scaling").says("y = 2 x + 1")
    lab.go("Fitting a line").has(rates="0.3")
    expect(lab.player).to_contain_text(HEADERS[0])
    expect(open_lab("/line").player).to_contain_text("BMI")


def test_a_table_is_pasted_typed_or_taken_from_another_sheet(open_lab):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet, names in ((book.active, ["a", "b"]), (book.create_sheet("Second"), ["hours", "marks"])):
        for row in (names, [2, 3], [3, 5], [7, 6]):
            sheet.append(row)
    book.save(file)
    lab = open_lab()
    lab.press("Use your own data…")
    lab.page.get_by_role("tab", name="Type").click()
    lab.press("Read the table")
    lab.says("4 rows used")
    lab.page.get_by_role("tab", name="Paste").click()
    lab.page.get_by_label("Cells copied").fill("p\tq\n1,250\t2\n2,500\t3\n3,125\t7")
    lab.press("Read the text")
    lab.says("can be read two ways")
    lab.says("1250, 2500, 3125")
    lab.says("1.25, 2.5, 3.125")
    expect(lab.page.get_by_role("button", name="Fit this data")).to_be_disabled()
    lab.press("Decimal comma")
    lab.says("the decimal mark is a comma")
    lab.page.get_by_role("tab", name="Upload").click()
    lab.upload("marks.xlsx", file.getvalue())
    lab.choose("Sheet", "Second")
    lab.says("This is the sheet “Second”")
    lab.press("Fit this data")
    expect(lab.player).to_contain_text("hours, standardised")
    lab.choose("y column", "hours")
    lab.says("3 rows used")
    lab.press("Change your data…")
    expect(lab.page.get_by_role("dialog").get_by_role("combobox", name="y column")).to_have_value("hours")


def test_edits_to_the_small_table_count_without_being_read_first(open_lab):
    lab = open_lab("/scaling")
    lab.press("Use your own data…")
    lab.page.get_by_role("tab", name="Type").click()
    lab.edit_cell(0.8, "4.1", "50")
    expect(lab.page.get_by_role("dialog").locator(".gd-table")).to_contain_text("250")
    lab.press("Fit this data")
    lab.says("y = -2.55 x + 22.9")  # through (1, 2), (2, 50), (3, 5.9) and (4, 8.2)


def test_a_preset_only_borrows_its_data_and_going_back_retraces_the_pages(open_lab):
    lab = open_lab("/?data=years")
    lab.go("Fitting a line").links("data", "years")
    lab.press("Check by hand")
    lab.links("data", "houses")
    lab.go("Scaling").links("data", "years")
    paths = []
    for axis in ("size (1000 sq ft)", "year, standardised", "Each ball stands"):
        lab.page.go_back()
        expect(lab.page.get_by_test_id("stMain")).to_contain_text(axis)
        lab.page.wait_for_selector("[data-test-script-state=notRunning]")
        paths.append((urlsplit(lab.page.url).path, lab.query.get("data")))
    assert paths == [("/line", "houses"), ("/line", "years"), ("/", "years")]
