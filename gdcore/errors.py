"""The one error that bad input raises."""

from collections.abc import Collection
from numbers import Integral, Real


class InputError(ValueError):
    """Input that cannot be used. The text is a whole sentence, fit to show as it is."""


def check_whole(name: str, value: int, low: int, high: int) -> None:
    if not isinstance(value, Integral) or not low <= value <= high:
        raise InputError(f"{name} must be a whole number between {low} and {high:,}, not {value}.")


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}; not {value}.")


def check_settings(record: object, **intervals: str) -> None:
    """Check a record's numbers against intervals such as beta="[0, 1)", which covers beta1 and beta2 too."""
    for name, value in vars(record).items():
        if interval := intervals.get(name) or intervals.get(name.rstrip("12")):
            low, high = map(float, interval[1:-1].split(","))
            open_ends = [
                end for end, bracket in ((low, interval[0]), (high, interval[-1])) if bracket in "()"
            ]
            if not isinstance(value, Real) or not low <= float(value) <= high or value in open_ends:
                above = "above" if low in open_ends else "at least"
                below = "below" if high in open_ends else "at most"
                raise InputError(f"{name} must be {above} {low:g} and {below} {high:g}, not {value}.")
