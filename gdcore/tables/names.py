"""What the columns are called, and which one a name or a position means."""

from collections import Counter

from gdcore.errors import InputError
from gdcore.numerals import counted
from gdcore.tables.kinds import Row
from gdcore.tables.wording import folded, listed, quoted


def unique_names(header: Row) -> tuple[str, ...]:
    """The names as typed, with "column 3" for a blank one and "mass (2)" for a repeat."""
    taken, repeats = set(header), Counter[str]()
    names = []
    for position, typed in enumerate(header, 1):
        name = base = typed or f"column {position}"
        if repeats[base] or not typed:
            while name in taken:
                repeats[base] += 1
                name = f"{base} ({repeats[base]})"
        repeats[base] = repeats[base] or 1
        taken.add(name)
        names.append(name)
    return tuple(names)


def index_of(names: tuple[str, ...], column: str) -> int:
    if column in names:
        return names.index(column)
    for key in (folded, _letters):
        alike = [index for index, name in enumerate(names) if key(name) == key(column) != ""]
        if len(alike) > 1:
            raise InputError(f"{quoted(column)} could mean {listed(names[i] for i in alike)}.")
        if alike:
            return alike[0]
        if column.isdecimal() and len(column) < 9 and 1 <= int(column) <= len(names):
            return int(column) - 1
    count = counted(len(names), "column")
    raise InputError(f"There is no column {quoted(column)}. The table has {count}: {listed(names)}.")


def _letters(name: str) -> str:
    """So that body_mass finds Body Mass."""
    return "".join(filter(str.isalnum, folded(name)))
