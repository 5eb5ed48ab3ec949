"""Printing text that came from a file."""

from collections.abc import Iterable
from typing import TextIO

from gdcore.tables.wording import printable


def say(lines: Iterable[str], stream: TextIO) -> None:
    """It can neither steer the terminal nor fail to encode."""
    encoding = stream.encoding or "utf-8"
    for line in lines:
        print(printable(line).encode(encoding, "backslashreplace").decode(encoding), file=stream)
