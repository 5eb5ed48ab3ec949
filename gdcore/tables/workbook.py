"""A workbook's sheet as tab-separated text, so that one reader serves both kinds of file.

calamine holds a sheet as a full rectangle, and aborts the process when memory runs out. A file of a few
kilobytes can ask for gigabytes, so `sheet_export` runs it in a process of its own with a memory limit.
"""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

from gdcore.errors import InputError
from gdcore.tables.limits import MAX_UNPACKED, MB, WORKBOOK_MEMORY, WORKBOOK_SECONDS
from gdcore.tables.wording import listed, quoted

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
#: Stands for the decimal point of a true number until the cells that hold text have settled the mark.
POINT = "\x1f"

_REFUSALS = {
    "password": "The workbook is protected by a password. Save a copy without one.",
    "damaged": "This is not a workbook that can be opened: it is damaged, or another kind of file.",
    "size": "The sheet spans too many cells. Delete any stray cell far from the table, or save it as CSV.",
}


class Sheet(NamedTuple):
    name: str
    names: tuple[str, ...]  # of every sheet
    text: bytes


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def read_sheet(content: bytes, name: str | None) -> Sheet:
    """The sheet called `name`, or else the first that holds a table."""
    if content.startswith(_ZIP):
        _check_unpacked_size(content)
    request = {"sheet": name, "memory": WORKBOOK_MEMORY, "point": POINT}
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_export.py"))]
    try:
        done = subprocess.run(
            command,
            input=json.dumps(request).encode() + b"\n" + content,
            capture_output=True,
            timeout=WORKBOOK_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise InputError(
            f"The workbook took over {WORKBOOK_SECONDS} seconds to open. Save the table as CSV."
        ) from None
    if done.returncode:
        words = done.stderr.lower()
        cause = "size" if b"memory" in words or b"limit" in words else "damaged"
        raise InputError(_REFUSALS["password" if b"passworderror" in words else cause])
    reply, _, text = done.stdout.partition(b"\n")
    chosen, names = json.loads(reply)
    if chosen is None:
        raise InputError(f"There is no sheet {quoted(name or '')}. The sheets are {listed(names)}.")
    if not text.strip():
        raise InputError(f"The sheet {quoted(chosen)} is empty.")
    return Sheet(chosen, tuple(names), text)


def _check_unpacked_size(content: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(part.file_size for part in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InputError(_REFUSALS["damaged"]) from None
    if size > MAX_UNPACKED:
        raise InputError(
            f"The workbook unpacks to {size / MB:,.0f} MB, and the limit is {MAX_UNPACKED // MB} MB. "
            "Save the table as CSV."
        )
