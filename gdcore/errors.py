"""The one error that bad input raises, and checks that raise it."""

from collections.abc import Collection
from numbers import Integral, Real


class InputError(ValueError):
    """Input that cannot be used. The text is a whole sentence, fit to show as it is."""


def check_whole(name: str, value: int, low: int, high: int) -> int:
    """Returns a Python int, since numpy's small integers wrap around in arithmetic."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number between {low} and {high:,}, not {value}.")
    return int(value)


def check_number(name: str, value: float, interval: str) -> float:
    """`interval` is written as in a textbook: "[0, 1)" allows 0, and not 1."""
    low, high = map(float, interval[1:-1].split(","))
    open_ends = [end for end, bracket in ((low, interval[0]), (high, interval[-1])) if bracket in "()"]
    if not isinstance(value, Real) or not low <= value <= high or value in open_ends:
        above = "above" if low in open_ends else "at least"
        below = "below" if high in open_ends else "at most"
        raise InputError(f"{name} must be {above} {low:g} and {below} {high:g}, not {value}.")
    return float(value)


def check_switch(name: str, value: bool) -> bool:
    if isinstance(value, Collection) or value not in (True, False):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}; not {value}.")


def check_settings(record: object, **intervals: str) -> None:
    """Check those of a record's numbers that have an interval, and replace numpy's numbers by Python's."""
    for name, value in vars(record).items():
        if name in intervals:
            number = check_number(name, value, intervals[name])
            vars(record)[name] = int(number) if isinstance(value, Integral) else number
