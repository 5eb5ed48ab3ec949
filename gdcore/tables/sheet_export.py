"""The program behind `workbook.read_sheet`. It imports nothing from gdcore, so that it starts at once.

In: a line of JSON, then the workbook. Out: a line of JSON, then one line of text for each row of the sheet.
"""

import csv
import io
import json
import re
import sys
from contextlib import suppress
from datetime import timedelta
from itertools import islice

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_FIGURE = re.compile(r"\W{0,3}\d")


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    _limit_memory(request["memory"])
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if request["sheet"] is None:
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        sheet = _first_with_a_table(book, visible or names)
    else:
        found = [name for name in names if name.strip().casefold() == request["sheet"].strip().casefold()]
        sheet = book.get_sheet_by_name(found[0], load_merged_cells=False) if found else None
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as out:
        out.write(json.dumps([sheet.name if sheet else None, names]) + "\n")
        rows = sheet.iter_rows(preserve_errors=True) if sheet else ()
        point = request["point"]
        writer = csv.writer(out, delimiter="\t", lineterminator="\n")
        writer.writerows([_text(cell, point) for cell in row] for row in rows)


def _limit_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # a lower limit is in force, or the system has none to set
            resource.setrlimit(resource.RLIMIT_AS, (size, size))


def _first_with_a_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet | None:
    best, most = None, -1
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = islice(sheet.iter_rows(), 1000)
        count = sum(sum(bool(_FIGURE.match(str(cell))) for cell in row[:100]) > 1 for row in rows)
        if count >= 3:
            return sheet
        if count > most:
            best, most = sheet, count
    return best


def _text(cell: object, point: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", point)
    if isinstance(cell, str):
        return cell.replace("\r", " ").replace("\n", " ")
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(getattr(cell, "value", cell))  # an error such as #DIV/0! has its text in `value`


if __name__ == "__main__":
    main()
