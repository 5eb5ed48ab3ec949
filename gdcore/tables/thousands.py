"""A column whose 2.013 may mean 2013, although that mark is the decimal one in the rest of the table."""

import re

import numpy as np

from gdcore.arrays import Array
from gdcore.numerals import exact
from gdcore.tables.cells import Cells, first, matches
from gdcore.tables.figures import MARKS, read_figures
from gdcore.tables.wording import quoted

_YEAR = re.compile(r"(?i)(?:.*[ _])?(?:year|yr|jahr|año|ano|anno|année|jaar|år|rok)")
_WHOLE = re.compile(r"(?i)\b(?:population|inhabitants|count|number of|salary|income|sales|visitors)\b")


def regrouped(
    name: str, cells: Cells, values: Array, decimal: str, *, insist: bool
) -> tuple[Array, list[str]]:
    """The values, taken as whole numbers where the column shows that they are; and a note if they may be."""
    other = "," if decimal == "." else "."
    grouped, bare = rf"\D*[1-9]\d{{0,2}}[{decimal}]\d{{3}}\D*", r"\D*\d{1,3}\D*"
    known = np.isfinite(values)
    marked = matches(cells[:1000], grouped) & (np.abs(values[:1000]) < 1000)
    if not marked.any():
        return values, []
    if _YEAR.fullmatch(name) and ((values < 0) | ((values >= 1.5) & (values <= 2.2)))[known].all():
        # By value, because a spreadsheet that took 2.010 for a fraction saves it as 2.01. -999 is a code.
        whole = np.where(values < 0, values, np.round(values * 1000, 6))
        sure = not (whole[known] % 1).any()
    else:
        hundreds = matches(cells[:1000], r"\D*[1-9]\d\d\D*").any()
        if not (hundreds or _WHOLE.search(name)) or not matches(cells, f"{grouped}|{bare}")[known].all():
            return values, []
        whole = np.where(known, read_figures(cells, other, insist=True).values, np.nan)
        # Who writes 1.600 for 1.6 does not write 852 for 852.0.
        sure = bool(hundreds and matches(cells[:1000], rf".*[{decimal}]\d\d0\D*").any())
    taken, spurned, fix = (whole, values, decimal) if sure and not insist else (values, whole, other)
    row = marked.argmax()
    return taken, [
        f"{quoted(first(cells, marked))} is read as {exact(taken[row])}. "
        f"If it means {exact(spurned[row])}, set the decimal mark to a {MARKS[fix]}."
    ]
