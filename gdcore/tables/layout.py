"""Which rows make the table, among titles, comments, footers and other tables."""

from typing import NamedTuple

import numpy as np

from gdcore.arrays import Flags, Indices
from gdcore.errors import InputError
from gdcore.tables import kinds
from gdcore.tables.grid import Grid, Row, decoded, distinct, has_digit
from gdcore.tables.header import find_header
from gdcore.tables.hints import Ambiguous, Hints
from gdcore.tables.kinds import BLANK, COMMENT, DATA, NAMES, NUMBER, SPARSE, SPOILT, TEXT, Kinds
from gdcore.tables.sample import SAMPLE_LINES

_COLUMNS_CHECKED = 20  # enough to tell what a row is, however wide the table
_ROWS_COMPARED = 200  # with a header, to see whether it fits them
_ROWS_AT_EDGE = 200  # titles and footers lie within this many of either end


class Layout(NamedTuple):
    header: int | None  # its row
    names: Row  # one for each column, perhaps empty
    rows: Indices  # of data
    left_out: dict[str, Indices]  # the other rows that are not blank, by the reason
    question: Ambiguous | None


def find_layout(grid: Grid, expected: Kinds, hints: Hints) -> Layout:
    roles = _roles(grid, expected)
    data, stop = _chosen_table(grid, roles, _valued(expected), largest=hints.first_line is None)
    header, names, question = find_header(grid, roles, data[:_ROWS_COMPARED], expected, hints)

    # Rows with a bad cell belong to the table even before its first good row, or after its last.
    first, last = int(data[0]), int(data[-1])
    if header is None:
        while first > 0 and roles[first - 1] >= SPARSE and any(grid.row(first - 1)[1:]):
            first -= 1
    else:
        first = next(
            (row for row in range(header + 1, first) if roles[row] >= SPARSE), max(first, header + 1)
        )
    spacing = np.diff(data[:_ROWS_COMPARED]).min() if len(data) > 1 else 1
    for row in last + 1 + np.flatnonzero(roles[last + 1 : stop] > COMMENT):
        label, *rest = grid.row(row)
        is_whole = len(rest) + 1 == len(expected) and " " not in label
        is_row = is_whole or (roles[row] == SPARSE and (any(rest) or expected[0] >= NUMBER))
        if roles[row] == SPOILT or (is_row and row - last <= spacing):
            last = row
    last = len(roles) - 1 if hints.last_line else last

    if header is not None:
        roles[_copies(grid, header, first)] = COMMENT
    filled = np.flatnonzero(roles != BLANK)
    above, inside, below = np.split(filled, filled.searchsorted([first, last + 1]))
    top = first if header is None else header
    left_out = {
        "above the table": above[above < top],
        "below the header": above[above > top],
        "a comment or a repeat of the header": inside[roles[inside] == COMMENT],
        "below the table": below,
    }
    names = names + [""] * (len(expected) - len(names))
    return Layout(header, names, inside[roles[inside] != COMMENT], left_out, question)


def _valued(expected: Kinds) -> list[int]:
    return [column for column, kind in enumerate(expected) if kind >= NUMBER][:_COLUMNS_CHECKED]


def _roles(grid: Grid, expected: Kinds) -> Indices:
    """For speed, a row in the middle of a long file is taken for data once it shows one figure."""
    # Comments, titles and footers may show figures too.
    examined = np.isin(grid.first_bytes, list(b"#%/`"))
    examined[:_ROWS_AT_EDGE] = examined[-_ROWS_AT_EDGE:] = True
    valued = _valued(expected)
    unsure = np.flatnonzero(~grid.opens_with_digit(valued[0]))
    for column in valued:
        cells = grid.column(column, unsure)
        unsure = unsure[np.strings.isalpha(cells.astype("S1")) | ~has_digit(cells)]
    examined[unsure] = True
    roles = np.full(len(examined), DATA)
    for rows in np.array_split(
        np.flatnonzero(examined), grid.offsets[-1] // 10**6 + 1
    ):  # to bound the memory
        _, which = distinct(list(map(grid.line, rows.tolist())))
        cells = [grid.row(row) for row in rows[np.unique(which, return_index=True)[1]]]
        pairs = zip(cells, kinds.kinds_of_rows(cells), strict=True)
        roles[rows] = np.array([kinds.role_of(*pair, expected) for pair in pairs])[which]
    return roles


def _chosen_table(grid: Grid, roles: Indices, valued: list[int], *, largest: bool) -> tuple[Indices, int]:
    """The good rows of the first table or the largest, and the row at which the next one starts."""
    data = np.flatnonzero(roles == (DATA if DATA in roles else SPARSE))
    if not len(data):
        raise InputError("No table can be made out: no row has numbers where others have them.")
    starts, headers = [0], list[Row]()
    for row in np.flatnonzero(roles == NAMES).tolist():
        if (cells := grid.row(row)) in headers or len({cells[i] for i in valued if i < len(cells)}) < 2:
            continue  # the same header again, or one word for "missing" in every column
        above = data.searchsorted(row) - data.searchsorted(starts[-1])
        is_set_apart = row and (roles[row - 1] <= COMMENT or not any(grid.row(row - 1)[1:]))
        follows_details = not headers and 2 * above < len(data)  # such as Rate,100
        if above and (is_set_apart or follows_details):
            starts.append(row)
            headers = [cells]
        elif not above:
            headers.append(cells)
    tables = zip(np.split(data, data.searchsorted(starts[1:])), [*starts[1:], len(roles)], strict=True)
    early = [table for table, start in zip(tables, starts, strict=True) if start < SAMPLE_LINES]
    return max(early, key=lambda table: len(table[0])) if largest else early[0]


def _copies(grid: Grid, header: int, first: int) -> list[int]:
    """The rows that repeat the header, as on each page of a report."""
    sizes, names = np.diff(grid.offsets), grid.row(header)
    alike = first + np.flatnonzero(sizes[first:] == sizes[header])
    for column in range(min(len(names), _COLUMNS_CHECKED)):
        alike = alike[grid.column(column, alike) == grid.column(column, np.array([header]))]
    return alike.tolist()


def shifted(grid: Grid, rows: Indices, expected: Kinds, width: int) -> Flags:
    """Rows whose cells may be in the wrong columns. One with a cell too many may just end in a remark."""
    last_value = max(column for column, kind in enumerate(expected) if kind >= NUMBER)
    slipped: Flags = grid.spaced & (grid.lengths[rows] <= last_value)
    long = np.flatnonzero(grid.lengths[rows] > width)
    long = long[grid.column(width, rows[long]) != b""]
    for column in [width, *_valued(expected)]:
        found = np.array(kinds.kinds_of(decoded(grid.column(column, rows[long]))))
        slipped[long] |= found >= NUMBER if column == width else found == TEXT
    return slipped
