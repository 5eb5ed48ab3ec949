"""Corrections to what the reader guesses."""

from dataclasses import dataclass

from gdcore.errors import InputError


@dataclass(frozen=True)
class Hints:
    """Whatever is None is guessed."""

    sheet: str | None = None
    #: One character. One space means any run of spaces and tabs; two mean a gap of two or more.
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    day_first: bool | None = None
    #: Where the table starts, header included, and where it ends. Lines count from 1.
    first_line: int | None = None
    last_line: int | None = None
    #: A number that stands for "not measured", such as "-999". An empty string means that none does.
    missing: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.separator not in {None, "  "} and (
            len(self.separator or "") != 1 or self.separator in {*'"\r\n\0'}
        ):
            raise InputError(
                f"The separator must be one character other than a quote, not {self.separator!r}."
            )
        if self.decimal not in {None, ".", ","}:
            raise InputError(f"The decimal mark must be a point or a comma, not {self.decimal!r}.")
        lines = [line for line in (1, self.first_line, self.last_line) if line is not None]
        if lines != sorted(lines):
            raise InputError("Lines count from 1, and the last line cannot come before the first.")
        try:
            float(self.missing or 0)
        except ValueError:
            raise InputError(
                f"The code for a missing value must be a number, not {self.missing!r}."
            ) from None
