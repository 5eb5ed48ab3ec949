"""What the first lines show: the separator, and the kind of value in each column."""

import re
from itertools import zip_longest
from statistics import mode

import numpy as np

from gdcore.errors import InputError
from gdcore.tables.dates import is_moment
from gdcore.tables.grid import Grid, Row
from gdcore.tables.kinds import COMMENT, DATE, EMPTY, MEASURE, NUMBER, TEXT, Kinds, is_blank, kinds_of_rows
from gdcore.tables.wording import at_most

MAX_COLUMNS = 16_384  # as in Excel
SAMPLE_LINES = 1000
#: Of long lines, fewer are enough to show the layout.
_SAMPLE_BYTES, _FEWEST_LINES, _MOST_BYTES = 125_000, 20, 4_000_000
#: In order of preference: a comma may be a decimal mark, and a space may be part of a name.
SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    "|": "vertical bars",
    ",": "commas",
    "\N{FULLWIDTH COMMA}": "full-width commas",
    " ": "spaces",
    "\N{NO-BREAK SPACE}": "no-break spaces",
    "  ": "gaps of two or more spaces",
}
_BY_PREFERENCE = (NUMBER, MEASURE, DATE, TEXT)  # where a column has as many cells of one as of another
#: Splitting 1,5;2,5 at its commas leaves "5;2": figures that another separator holds apart.
_TORN = re.compile(r"[\d.,+-]+([\s;|]+[\d.,+-]+)+")


class Sample:
    """The first rows that are not blank, split by one separator."""

    def __init__(self, head: bytes, separator: str) -> None:
        self.separator, grid = separator, Grid(head, separator)
        rows = (grid.row(row)[: MAX_COLUMNS + 1] for row in range(len(grid.lengths)))
        self.rows = [row for row in rows if not is_blank(row)]
        self.kinds = kinds_of_rows(self.rows)
        self.values = np.array([sum(kind >= NUMBER for kind in kinds) for kinds in self.kinds], int)
        self.values[[bool(COMMENT.match(row[0])) for row in self.rows]] = 0
        #: Each row's length with and without the empty cells at its end.
        self.lengths = np.array([len(row) for row in self.rows], int)
        self.widths = np.array([len(unpadded(row)) for row in self.rows], int)

    def merit(self) -> float:
        """How many rows of one length hold two values, with a little more if a row of words has that length."""
        worth = np.minimum(self.values, 2) ** 2 / 2  # a footer, split at its spaces, may hold one
        for index, (row, kinds) in enumerate(zip(self.rows, self.kinds, strict=True)):
            words = (cell for cell, kind in zip(row, kinds, strict=True) if kind == TEXT)
            worth[index] *= 0.5 ** sum(bool(_TORN.fullmatch(word[:100])) for word in words)
        merits = []
        for lengths in (self.widths, self.lengths):
            totals = np.bincount(lengths, worth * (lengths > 1), minlength=1)
            has_header = totals.any() and 0 in self.values[lengths == totals.argmax()][:-1]
            merits.append(float(totals.max() + 0.5 * has_header))
        return max(merits)

    def sideways(self) -> dict[str, Row]:
        """The columns of a table printed as in textbooks, with "x 1 2 3" above "y = 2, 4, 6". Else none."""
        if len(self.rows) != 2:
            return {}
        lines = (re.sub(r"^([^\t=:]+?)\s*[=:]\s*", r"\1\t", "\t".join(unpadded(row))) for row in self.rows)
        upper, lower = rows = [line.split("\t") for line in lines]
        upper_kinds, lower_kinds = kinds_of_rows(rows)
        if not (len(upper) == len(lower) > 3 and upper_kinds[0] == lower_kinds[0] == TEXT):
            return {}
        has_x = min(upper_kinds[1:]) >= NUMBER or all(map(is_moment, upper[1:]))
        has_y = min(lower_kinds[1:]) >= NUMBER and upper[0] != lower[0]
        return {row[0]: row[1:] for row in rows} if has_x and has_y else {}

    def expected(self) -> Kinds:
        """The usual kind of value in each column, or TEXT, over the rows that are most like data."""
        if not self.values.any():
            if len(self.rows) == 1:
                raise InputError("The table has one line of text, and no rows of numbers below it.")
            raise InputError("The table holds only text: no column has numbers or dates.")
        # The second column may only start further down.
        lengths = self.widths if self.values[self.widths > 1].any() else self.lengths
        if not self.values[lengths > 1].any():
            raise InputError("The table has only one column. A fit needs two: one for x and one for y.")
        usual = np.bincount(lengths, (lengths > 1) * self.values**2 / lengths).argmax()
        rows = np.flatnonzero((lengths == usual) & (self.values > 0))
        columns = zip_longest(*(self.kinds[row] for row in rows), fillvalue=EMPTY)
        expected = [max(_BY_PREFERENCE, key=each.count) if max(each) >= NUMBER else TEXT for each in columns]
        return expected[: mode(self.lengths[rows].tolist())]


def unpadded(row: Row) -> Row:
    return row[: max((place for place, cell in enumerate(row, 1) if cell), default=0)]


def best_sample(data: bytes, separator: str | None) -> Sample:
    lines = data[:_MOST_BYTES].split(b"\n", SAMPLE_LINES)[:-1]
    if not lines:
        raise InputError(f"The first line is too long. A table has at most {MAX_COLUMNS:,} columns.")
    count = int(np.cumsum([len(line) for line in lines]).searchsorted(_SAMPLE_BYTES))
    head = b"\n".join(lines[: max(count, _FEWEST_LINES)]) + b"\n"
    # A tab counts as a space too: columns lined up by hand have runs of them.
    present = [each for each in SEPARATORS if each.encode() in head or (each == " " and b"\t" in head)]
    samples = (Sample(head, each) for each in ([separator] if separator else present or [","]))
    best = max(samples, key=Sample.merit)
    at_most(MAX_COLUMNS, best.lengths.max(initial=0), "columns")
    return best
