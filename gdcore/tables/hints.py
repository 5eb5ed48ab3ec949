"""What a caller can tell the reader, and how the reader asks."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from gdcore.errors import InputError

#: For each answer to a question, the label of its button and its flag on the command line.
_ANSWERS: dict[tuple[str, object], tuple[str, str]] = {
    ("decimal", "."): ("Decimal point", "--decimal point"),
    ("decimal", ","): ("Decimal comma", "--decimal comma"),
    ("day_first", True): ("Day first", "--day-first"),
    ("day_first", False): ("Month first", "--month-first"),
    ("month_year", True): ("Month and year", "--month-year"),
    ("month_year", False): ("Month and day", "--month-day"),
    ("row_names", True): ("The second column", "--row-names"),
    ("row_names", False): ("The first column", "--no-row-names"),
    ("missing", ""): ("A real value", "--missing none"),
}


@dataclass(frozen=True)
class Hints:
    """Whatever is None is worked out from the file."""

    sheet: str | None = None
    #: One character. One space means any run of spaces and tabs; two mean a gap of two or more.
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    day_first: bool | None = None
    #: Where the table starts, header included, and where it ends. Lines count from 1.
    first_line: int | None = None
    last_line: int | None = None
    #: Numbers that stand for "not measured", such as "-999" or "-999 -99". An empty string means that none does.
    missing: str | None = None
    encoding: str | None = None
    month_year: bool | None = None  # whether Jan-05 is January 2005
    row_names: bool | None = None  # whether a header that is one cell short leaves out the first column

    def __post_init__(self) -> None:
        if self.separator is not None and not re.fullmatch(r'[^"\r\n\0]| {2}', self.separator):
            raise InputError(f"The separator must be one character, and not a quote: {self.separator!r}.")
        if self.decimal not in {None, ".", ","}:
            raise InputError(f"The decimal mark must be a point or a comma, not {self.decimal!r}.")
        lines = [line for line in (1, self.first_line, self.last_line) if line is not None]
        if lines != sorted(lines):
            raise InputError("Lines count from 1, and the last line cannot come before the first.")
        try:
            _ = self.missing_codes
        except ValueError:
            raise InputError(f"A code for missing values must be a number, not {self.missing!r}.") from None

    def decimal_mark(self, proven: str | None) -> str:
        """The one given, or the one that the cells prove, or else the usual one for the separator."""
        return self.decimal or proven or ("," if self.separator == ";" else ".")

    @property
    def missing_codes(self) -> list[float]:
        return [float(code) for code in (self.missing or "").split()]


NO_HINTS = Hints()


class Reading(NamedTuple):
    label: str  # a few words, for a button
    example: str  # a few of the column's values, read this way
    hints: dict[str, Any]  # `dataclasses.replace(hints, **reading.hints)` chooses it
    flag: str  # and so does this, on the command line


class Ambiguous(InputError):
    """A chosen column can be read in two ways that give different fits."""

    def __init__(self, question: str, readings: tuple[Reading, ...]) -> None:
        self.question, self.readings = question, readings

    def __str__(self) -> str:
        choices = " or ".join(f"{reading.flag} ({reading.example})" for reading in self.readings)
        return f"{self.question} Add {choices}."


def ask(text: str, hint: str, examples: dict[Any, list[str]]) -> Ambiguous:
    """`examples` holds the column's values under each value of the hint. Four are shown, up to where they differ."""
    differ = [one != other for one, other in zip(*examples.values(), strict=True)]
    first = max(0, differ.index(True) - 3) if any(differ) else 0
    readings = []
    for value, cells in examples.items():
        codes = f'"{value}"' if " " in str(value) else value
        label, flag = _ANSWERS.get((hint, value), ("Missing", f"--missing {codes}"))
        readings.append(Reading(label, ", ".join(cells[first : first + 4]), {hint: value}, flag))
    return Ambiguous(text, tuple(readings))
