"""Bytes to UTF-8, which the rest of the reader works on."""

import io
import re

import chardet
import numpy as np

from gdcore.errors import InputError

_FORMATS = "Save the table as CSV, TSV, text, xlsx, xls or ods."
_MARKUP = re.compile(
    rb'\s*(?:(?P<JSON>\{\s*"|\[\s*[\[{])|(?P<HTML><!doctype|<html|<table)|(?P<XML><\?xml))', re.I
)
# A table has few words to go by. These are far enough apart, but cp1250 would turn £ into Ł.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "gb18030"),
)
_FIGURES = b"0123456789.,;-\t\r\n"


def as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text, and the name of the encoding that it was in."""
    wide = b"\0" in content[:100]
    if content.isascii() and not (wide or encoding):  # most files, and the quickest way
        return content, "ascii"
    # Figures drown out the few words that show a code page. Signatures and wide characters must stay whole.
    words = content if wide else content[:16] + content[16:].translate(None, _FIGURES)
    found = chardet.detect(words, include_encodings=_ENCODINGS, max_bytes=len(words) + 1)
    encoding = encoding or found["encoding"]
    try:
        text = content.decode(encoding, "replace") if encoding else content.decode()
    except LookupError:
        raise InputError(f"There is no text encoding called {encoding!r}.") from None
    except UnicodeError:
        kind = str(found["mime_type"])
        what = "a picture" if kind.startswith("image/") else "not a text file or a workbook"
        raise InputError(f"This is {what} ({kind}). {_FORMATS}") from None
    return text.encode(errors="replace"), encoding or "utf-8"


def plain_lines(data: bytes) -> bytes:
    """The same text with every line ending in a line feed, and without the padding that exports leave."""
    data = data.removeprefix("\ufeff".encode()).replace(b"\0", b"").rstrip(b"\x1a")
    if b"\r" in data:
        codes = np.frombuffer(data, np.uint8)
        if ((codes[:-1] == ord("\r")) > (codes[1:] == ord("\n"))).any():
            # Python's csv module on Windows is a common source of the first kind.
            data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not data or data.isspace():
        raise InputError("The file is empty.")
    if markup := _MARKUP.match(data):
        raise InputError(f"This is {markup.lastgroup}, not rows and columns. {_FORMATS}")
    return data


def line_offset(data: bytes, lines: int) -> int:
    """Where the text after this many lines begins."""
    if lines > 2000:
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
        return int(ends[lines - 1]) + 1 if lines <= len(ends) else len(data)
    stream = io.BytesIO(data)
    return sum(len(stream.readline()) for _ in range(lines))
