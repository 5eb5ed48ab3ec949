"""Markup, dollars, quotes and spreadsheet formulas in a file stay text on every page and in every download."""

import csv
import io
import json

from playwright.sync_api import expect

X = '<i>m</i> $a$ "q" {loss} **b** :smile:'
Y = "=1+1 </script><u>y</u> [a](http://a.test)"
NO, YES = "<s>$n$</s>'", "=1+1 *y* &amp;"
FILE = "<u>f $x$ 'q' =1+1 **b**.csv"


def table():
    rows = [(1, 3, NO), (2, 5, YES), (3, "<u>=1+1 $x$</u>", NO), (4, 8, NO), (5, 11, YES), (6, 14, YES)]
    csv.writer(text := io.StringIO()).writerows([(X, Y, "class"), *rows])
    return text.getvalue().encode()


def reads(lab, *texts, within="body"):
    """Each is on the page letter for letter, and none has become an element."""
    for text in texts:
        expect(lab.page.locator(within)).to_contain_text(text)
    made = "u, s, i:text-is('m'), strong:text-is('b'), em:text-is('y'), a[href*='a.test'], annotation:text-is('a')"
    expect(lab.page.locator(made)).to_have_count(0)


def test_headers_labels_cells_and_file_names_stay_text(open_lab):
    lab = open_lab("/line")
    lab.press("Use your own data…")
    lab.page.locator("input[type=file]").first.set_input_files(
        {"name": FILE, "mimeType": "text/csv", "buffer": table()}
    )
    lab.page.get_by_text("Dropped rows").click()
    reads(lab, X, Y, NO, YES, "<u>=1+1 $x$</u>", within="[role=dialog]")
    expect(lab.page.get_by_role("button", name=f"Remove {FILE}")).to_be_attached()
    lab.press("Fit this data")
    reads(lab, X, Y, within=".gd-player")
    expect(lab.page.get_by_role("combobox", name="x column").last).to_have_value(X)

    for button in ("Every step, as CSV", "This script, with its data"):
        assert not {"$", "{", "<"} & set(lab.download(button).read_text())
    saved = json.loads(lab.download("Save lesson").read_text())["table"]
    assert (saved["x_names"], saved["y_name"]) == ([X], Y)
    assert lab.download("PNG").read_bytes().startswith(b"\x89PNG")  # which fails if an SVG is malformed
    offline = open_lab(lab.download("Offline page").as_uri())
    reads(offline, X, Y, within=".gd-player")
    offline.page.close()

    for title in ("Learning rates", "Scaling", "Batches"):
        reads(lab.go(title), X, Y, within=".gd-player")
    lab.go("Optimizers").choose("Landscape", "Your data’s line fit")
    expect(lab.page.get_by_role("combobox", name="y column")).to_have_value(Y)
    reads(lab)
    lab.go("Classifying").press("Use your table here…")
    lab.choose("Second x column", X)
    lab.press("Fit this data")
    reads(lab, X, Y, NO, YES, within=".gd-player")
