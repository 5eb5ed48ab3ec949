"""What the first lines show: the separator, where the table starts, and which columns hold values."""

import re
from statistics import mode

import numpy as np

from gdcore.errors import InputError
from gdcore.tables.dates import is_moment
from gdcore.tables.grid import Grid, Row
from gdcore.tables.kinds import DATE, EMPTY, MEASURE, NUMBER, TEXT, Kinds, hits_and_misses, kinds_of_rows
from gdcore.tables.wording import at_most

MAX_COLUMNS = 16_384  # as in Excel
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
#: How a comment line starts. #1, #N/A, #DIV/0! and the colour #ff8800 are cells.
COMMENT = re.compile(r"#+(?:$|[ \t#=-]|[A-Za-z]+[ :=])|//|% |```")
#: Splitting 1,5;2,5 at its commas leaves "5;2": figures that another separator holds apart.
_TORN = re.compile(r"[\d.,+-]+([\s;|]+[\d.,+-]+)+")


def is_blank(row: Row) -> bool:
    """Empty, or a line drawn across the table."""
    return not "".join(row).strip(" \t-=:+_") and max(map(len, row), default=0) != 1


class Sample:
    """The first lines, split by one separator."""

    def __init__(self, head: bytes, separator: str) -> None:
        self.separator, self.grid = separator, Grid(head, separator)
        rows = (self.grid.row(row)[: MAX_COLUMNS + 1] for row in range(len(self.grid.lengths)))
        self.rows = [[] if is_blank(row) else row for row in rows]
        self.kinds = kinds_of_rows(self.rows)
        self.values = (self.kinds >= NUMBER).sum(axis=1)
        #: Each row's length without the empty cells at its end.
        self.widths = ((self.kinds != EMPTY) * np.arange(1, self.kinds.shape[1] + 1)).max(axis=1)
        self.comments = np.array([bool(row and COMMENT.match(row[0])) for row in self.rows])

    def merit(self) -> float:
        """How many rows of one length hold two values, with a little more if a row of words has that length."""
        worth = np.minimum(self.values, 2.0)
        for row, column in np.argwhere(self.kinds == TEXT).tolist():
            worth[row] /= 2 if _TORN.fullmatch(self.rows[row][column][:100]) else 1
        merits = []
        for lengths in (self.widths, self.grid.lengths):
            totals = np.bincount(lengths, worth * (lengths > 1))
            headed = (lengths == totals.argmax()) & (self.values == 0) & (self.widths > 0)
            merits.append(float(totals.max()) + (0.5 if totals.any() and headed.any() else 0))
        return max(merits)

    def upright(self) -> dict[str, Row]:
        """The columns of a table printed sideways, as in textbooks: "x 1 2 3" above "y 2 4 6". Else none."""
        used, width = np.flatnonzero(self.widths), self.widths.max()
        if len(used) != 2 or width < 4 or (self.kinds[used, 0] != TEXT).any():
            return {}
        upper, lower = (self.rows[row][:width] for row in used)
        full = self.values[used] == width - 1
        if full[1] and (full[0] or all(map(is_moment, upper[1:]))) and upper[0] != lower[0]:
            return {row[0].removesuffix(":"): row[1:] for row in (upper, lower)}
        return {}

    def expected(self) -> Kinds:
        """The usual kind of each column, over the rows that are most like data."""
        if not self.values.any():
            if np.count_nonzero(self.widths) == 1:
                raise InputError("The table has one line of text, and no rows of numbers below it.")
            raise InputError("The table holds only text: no column has numbers or dates.")
        # The second column may only start further down.
        lengths = self.widths if self.values[self.widths > 1].any() else self.grid.lengths
        if not self.values[lengths > 1].any():
            raise InputError("The table has only one column. A fit needs two: one for x and one for y.")
        usual = np.bincount(lengths, (lengths > 1) * self.values**2 / np.maximum(lengths, 1)).argmax()
        kinds = np.array([NUMBER, MEASURE, DATE, TEXT], dtype=np.int8)
        counts = (self.kinds[(lengths == usual) & (self.values > 0)] == kinds[:, None, None]).sum(axis=1)
        return np.where(counts.any(axis=0), kinds[counts.argmax(axis=0)], TEXT).astype(np.int8)

    def data_rows(self, expected: Kinds, *, largest: bool) -> tuple[list[int], int]:
        """The rows of values in the first table, or in the `largest`; and their usual length."""
        hits, misses = hits_and_misses(self.kinds, expected)
        filled = (self.kinds != EMPTY).sum(axis=1)
        data = (hits > misses) & ~self.comments
        if (data & (filled > 1)).any():  # then a lone number is a title
            data &= filled > 1
        if not data.any():
            raise InputError("No table can be made out: no row has numbers where others have them.")
        tables: list[list[int]] = [[]]
        names: Row | None = None
        for index, row in enumerate(self.rows):
            if data[index]:
                tables[-1].append(index)
            elif misses[index] > 1 and not hits[index] and len(set(row)) > 1 and row != names:
                if tables[-1] and (filled[index - 1] <= 1 or names is None):  # new names, set apart
                    tables.append([])
                names = names if tables[-1] else row
        rows = max(tables, key=len) if largest else tables[0]
        return rows, int(mode(self.grid.lengths[rows].tolist()))


def best_sample(data: bytes, separator: str | None) -> Sample:
    """Of enough lines to see the layout: 1,000 short ones, or 20 long ones."""
    lines = data[:4_000_000].split(b"\n", 1000)[:-1] or [data[:4_000_000].decode(errors="ignore").encode()]
    count = max(20, int(np.cumsum([len(line) for line in lines]).searchsorted(125_000)))
    head = b"\n".join(lines[:count]) + b"\n"
    # A tab counts as a space too: columns lined up by hand have runs of them.
    present = [each for each in SEPARATORS if each.encode() in head or (each == " " and b"\t" in head)]
    samples = (Sample(head, each) for each in ([separator] if separator else present or [","]))
    best = max(samples, key=Sample.merit)
    at_most(MAX_COLUMNS, best.grid.lengths.max(), "columns")
    return best
