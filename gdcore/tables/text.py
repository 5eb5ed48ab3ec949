"""From a file's bytes to plain lines of UTF-8."""

import re

from gdcore.errors import InputError

#: A table has few words to go by, and each further code page garbles more Western files.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_BYTES_EXAMINED = 4_000_000  # a file that is ASCII this far is read as UTF-8
_FORMATS = "Save the table as CSV, TSV, text, ARFF, xlsx, xls or ods."
_MARKUP = r'(?i)\s*(?:(?P<JSON>\{\s*"|\[\s*[\[{])|(?P<HTML><!doctype|<html|<table)|(?P<XML><\?xml))'
_ARFF_STRING = re.compile(r"""(?<![^\s,])(['"])((?:(?!\1)[^\\\n]|\\.)*+)\1""")


def decode(content: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and the encoding that it was read by."""
    import chardet  # here, so that the static site fetches it only for a file

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=_BYTES_EXAMINED)
    encoding = encoding or ("utf-8" if found["encoding"] == "ascii" else found["encoding"])
    try:
        return content.decode(encoding or "utf-8", "replace" if encoding else "strict"), encoding
    except LookupError:
        raise InputError(f"There is no text encoding called {encoding!r}.") from None
    except UnicodeError:
        what = "a picture" if "image/" in str(found["mime_type"]) else "not a text file or a workbook"
        raise InputError(f"This is {what} ({found['mime_type']}). {_FORMATS}") from None


def plain_lines(text: str) -> bytes:
    """Every line ends in a line feed, and the padding that exports leave is gone."""
    text = text.removeprefix("\ufeff").replace("\0", "").rstrip("\x1a")
    if "\r" in text:  # Python's csv module often writes \r\r\n on Windows
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise InputError("The file is empty.")
    if markup := re.match(_MARKUP, text):
        raise InputError(f"This is {markup.lastgroup}, not rows and columns. {_FORMATS}")
    if re.match(r"(?i)(?:\s*+%.*+)*+\s*@relation\b", text):
        text = _from_arff(text)
    return (text if text.endswith("\n") else text + "\n").encode(errors="replace")


def _from_arff(text: str) -> str:
    """Weka's format, with a header in place of @data. Every line keeps its number."""
    text = re.sub(r"(?m)^ *%.*", "", text)
    text = _ARFF_STRING.sub(lambda cell: '"' + re.sub(r'\\?"', '""', cell[2]) + '"', text)  # quoted as in CSV
    above, *below = re.split(r"(?im)^[ \t]*@data\b.*", text, maxsplit=1)
    names = re.findall(r'(?im)^[ \t]*@attribute\s+("[^"\n]*"|[^\s{]+)', above)
    if (rows := "".join(below)).lstrip().startswith("{"):
        raise InputError("This is sparse ARFF, which leaves out its zeros. Save it as CSV or ordinary ARFF.")
    separator = "," if "," in _ARFF_STRING.sub("", rows.lstrip()[:10_000].partition("\n")[0]) else "\t"
    return "\n" * above.count("\n") + separator.join(names) + rows
