"""Bytes to text."""

import re

import chardet

from gdcore.errors import InputError

_FORMATS = "Save the table as CSV, TSV, text, xlsx, xls or ods."
_MARKUP = re.compile(rb'\s*(?:(?P<JSON>\{\s*"|\[\s*[\[{])|(?P<HTML><!doctype|<html|<table)|(?P<XML><\?xml))', re.I)


def decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    # Figures say nothing about the encoding, and drown out the few words that do. UTF-16 needs every byte.
    words = content if b"\0" in content[:99] else content[:16] + content[16:].translate(None, b"0123456789.,;-\t\r\n")
    found = chardet.detect(words, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(words) + 1)
    encoding = encoding or found["encoding"]
    try:
        return content.decode(encoding or "utf-8", "replace" if encoding else "strict"), encoding or "utf-8"
    except LookupError:
        raise InputError(f"There is no text encoding called {encoding!r}.") from None
    except UnicodeError:
        kind = str(found["mime_type"])
        what = "a picture" if kind.startswith("image/") else "not a text file or a workbook"
        raise InputError(f"This is {what} ({kind}). {_FORMATS}") from None


def plain_lines(text: str) -> bytes:
    """UTF-8 with one kind of line end, which the rest of the reader works on."""
    data = text.lstrip("\ufeff").encode(errors="replace").replace(b"\0", b"").rstrip(b"\x1a")
    if b"\r" in data:
        # Python's csv module on Windows is a common source of the first kind.
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not data or data.isspace():
        raise InputError("The file is empty.")
    if markup := _MARKUP.match(data):
        raise InputError(f"This is {markup.lastgroup}, not rows and columns. {_FORMATS}")
    return data
