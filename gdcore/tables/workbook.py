"""A workbook's sheet as text, so that one reader serves both kinds of file."""

import io
import json
import re
import sys
import zipfile

from gdcore.errors import InputError
from gdcore.tables import sheet_export
from gdcore.tables.wording import listed, quoted

MAX_UNPACKED = 250_000_000
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
#: What the library's complaints mean.
_FAILURES = {
    "PasswordError": "The workbook is protected by a password. Save a copy without one.",
    "memory|limit": "The sheet spans too many cells. Delete any stray cell far from the table, or save it as CSV.",
}
_DAMAGED = "This is not a workbook that can be opened: it is damaged, or another kind of file."


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def read_sheet(content: bytes, name: str | None) -> tuple[str, tuple[str, ...], str]:
    """Of the sheet called `name`, or else the first that holds a table: its name, every sheet's, and its text."""
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist() if content.startswith(_ZIP) else []
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise InputError(f"The workbook unpacks to over {MAX_UNPACKED // 10**6} MB. Save it as CSV.")
        if sys.platform == "emscripten":  # a browser's worker has no child processes, and is expendable
            output = sheet_export.export(content, name)
        else:
            from gdcore.tables.child import run_watched

            output = run_watched(sheet_export.__file__, json.dumps(name).encode() + b"\n" + content)
    except (InputError, ImportError):
        raise
    except Exception as error:  # zipfile and calamine have many kinds
        causes = (cause for sign, cause in _FAILURES.items() if re.search(sign, repr(error), re.I))
        raise InputError(next(causes, _DAMAGED)) from None
    reply, _, text = output.decode().partition("\n")
    chosen, names = json.loads(reply)
    if chosen is None:
        raise InputError(f"There is no sheet {quoted(name or '')}. The sheets are {listed(names)}.")
    if not text.strip():
        raise InputError(f"The sheet {quoted(chosen)} is empty.")
    return chosen, tuple(names), text
