"""A sheet as tab-separated text. It imports nothing from gdcore, so that as a program it starts at once."""

import io
import json
import re
import sys
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import islice


def export(content: bytes, wanted: str | None) -> bytes:
    """A line of JSON with the sheet's name and every sheet's, then a line for each row."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    def rows(name: str) -> Iterator[Sequence[object]]:
        return book.get_sheet_by_name(name, load_merged_cells=False).iter_rows(preserve_errors=True)

    def rows_of_figures(name: str) -> int:
        corner = (map(str, row[:100]) for row in islice(rows(name), 1000))
        return sum(sum(bool(re.match(r"\W{0,3}\d", cell)) for cell in row) > 1 for row in corner)

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    found = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
    if wanted is not None:
        found = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    if not found:
        return json.dumps([None, names]).encode()
    tables = (name for name in found if len(found) == 1 or rows_of_figures(name) >= 3)
    chosen = next(tables, None) or max(found, key=rows_of_figures)
    lines = ("\t".join(map(cell_text, row)) for row in rows(chosen))
    return "\n".join([json.dumps([chosen, names]), *lines]).encode()


def cell_text(cell: object) -> str:
    """A true number is written so that no decimal comma can misread it: 1.234 as 1.2340."""
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    if isinstance(cell, str):
        return cell if cell.isprintable() else re.sub(r"[\t\r\n\0]", " ", cell)
    text = str(getattr(cell, "value", cell)).removesuffix(".0")  # an error such as #DIV/0! has a `value`
    if text in {"None", "nan", "<NA>"}:
        return ""
    return f"{text}0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text


if __name__ == "__main__":
    sheet = json.loads(sys.stdin.buffer.readline())
    sys.stdout.buffer.write(export(sys.stdin.buffer.read(), sheet))
