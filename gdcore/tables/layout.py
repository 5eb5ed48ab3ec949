"""Which rows make the table, among titles, comments, footers and other tables."""

from typing import NamedTuple

import numpy as np

from gdcore.arrays import Flags, Indices
from gdcore.errors import InputError
from gdcore.tables.figures import shapes_of
from gdcore.tables.grid import Grid, Row, decoded, distinct, has_digit
from gdcore.tables.header import HeaderSearch
from gdcore.tables.hints import Ambiguous, Hints
from gdcore.tables.kinds import NUMBER, TEXT, Kinds, Role, kinds_of, roles_of, value_columns
from gdcore.tables.sample import SAMPLE_LINES

_COLUMNS_CHECKED = 20  # enough to tell what a row is, however wide the table
_BYTES_AT_A_TIME = 1_000_000  # as Python strings, cells take many times their size


class Layout(NamedTuple):
    header: int | None  # its row
    names: Row  # one for each column, perhaps empty
    rows: Indices  # of data
    left_out: dict[str, Indices]  # the other rows that are not blank, by the reason
    question: Ambiguous | None


def find_layout(grid: Grid, expected: Kinds, hints: Hints) -> Layout:
    roles = _roles(grid, expected)
    data, stop = _chosen_table(grid, roles, expected, largest=hints.first_line is None)
    header, names, question = HeaderSearch(grid, roles, data[: grid.sample_size], expected).find(hints)
    first = _first_row(grid, roles, header, data[0])
    last = len(roles) - 1 if hints.last_line else _last_row(grid, roles[:stop], expected, data)
    if header is not None:
        roles[_copies(grid, header, first)] = Role.COMMENT
    filled, top = np.flatnonzero(roles != Role.BLANK), first if header is None else header
    above, inside, below = np.split(filled, filled.searchsorted([first, last + 1]))
    left_out = {
        "above the table": above[above < top],
        "below the header": above[above > top],
        "a comment or a repeat of the header": inside[roles[inside] == Role.COMMENT],
        "below the table": below,
    }
    names = names + [""] * (len(expected) - len(names))
    return Layout(header, names, inside[roles[inside] != Role.COMMENT], left_out, question)


def _roles(grid: Grid, expected: Kinds) -> Indices:
    """For speed, a row in the middle of a long file is taken for data once it shows one figure."""
    columns = value_columns(expected)[:_COLUMNS_CHECKED]
    unsure = np.flatnonzero(~grid.opens_with_digit(columns[0]))
    for column in columns:
        cells = grid.column(column, unsure)
        unsure = unsure[np.strings.isalpha(cells.astype("S1")) | ~has_digit(cells)]
    # Comments, titles and footers may show figures too.
    examined = np.isin(grid.first_bytes, list(b"#%/`"))
    examined[unsure] = examined[: grid.sample_size] = examined[-grid.sample_size :] = True
    roles = np.full(len(examined), Role.DATA)
    for rows in np.array_split(np.flatnonzero(examined), grid.offsets[-1] // _BYTES_AT_A_TIME + 1):
        _, which = distinct(shapes_of(list(map(grid.line, rows.tolist()))))  # one shape, one role
        different = [grid.row(row) for row in rows[np.unique(which, return_index=True)[1]]]
        roles[rows] = np.take(roles_of(different, expected), which)
    return roles


def _chosen_table(grid: Grid, roles: Indices, expected: Kinds, *, largest: bool) -> tuple[Indices, int]:
    """The good rows of the first table or the largest, and the row at which the next one starts."""
    data = np.flatnonzero(roles == (Role.DATA if Role.DATA in roles else Role.SPARSE))
    if not len(data):
        raise InputError("No table can be made out: no row has numbers where others have them.")
    starts, headers = [0], set[str]()
    for row in np.flatnonzero(roles == Role.NAMES).tolist():
        cells = grid.row(row)
        words = {cell for cell, kind in zip(cells, expected, strict=False) if kind >= NUMBER}
        if grid.line(row) in headers or len(words) < 2:
            continue  # the same header again, or one word for "missing" in every column
        rows_above = data.searchsorted(row) - data.searchsorted(starts[-1])
        follows_details = not headers and 2 * rows_above < len(data)  # such as Rate,100
        follows_title = row > 1 and roles[row - 2] <= Role.COMMENT and not any(grid.row(row - 1)[1:])
        is_set_apart = roles[row - 1] <= Role.COMMENT or grid.lengths[row - 1] == 1 or follows_title
        if not rows_above:
            headers.add(grid.line(row))
        elif is_set_apart or follows_details:
            starts, headers = [*starts, row], {grid.line(row)}
        if starts[-1] >= SAMPLE_LINES:  # the separator and the columns of a later table are not known
            break
    tables = zip(np.split(data, data.searchsorted(starts[1:])), [*starts[1:], len(roles)], strict=True)
    sampled = [table for table, start in zip(tables, starts, strict=True) if start < SAMPLE_LINES]
    return max(sampled, key=lambda table: len(table[0])) if largest else sampled[0]


def _first_row(grid: Grid, roles: Indices, header: int | None, first: int) -> int:
    """Rows with gaps or bad cells belong to the table even before its `first` good row."""
    if header is not None:
        rows = (row for row in range(header + 1, first) if roles[row] >= Role.SPARSE)
        return next(rows, max(first, header + 1))
    while first > 0 and roles[first - 1] >= Role.SPARSE and any(grid.row(first - 1)[1:]):
        first -= 1
    return first


def _last_row(grid: Grid, roles: Indices, expected: Kinds, data: Indices) -> int:
    """They belong after its last good row too, if they follow on as closely as the others do."""
    last, spacing = int(data[-1]), np.diff(data[: grid.sample_size]).min() if len(data) > 1 else 1
    for row in (last + 1 + np.flatnonzero(roles[last + 1 :] > Role.COMMENT)).tolist():
        label, *rest = grid.row(row)
        has_every_cell = len(rest) + 1 == len(expected) and " " not in label
        has_gaps = roles[row] == Role.SPARSE and (any(rest) or expected[0] >= NUMBER)
        if roles[row] == Role.SPOILT or ((has_every_cell or has_gaps) and row - last <= spacing):
            last = row
    return last


def _copies(grid: Grid, header: int, first: int) -> Indices:
    """The rows that repeat the header, as on each page of a report."""
    sizes = np.diff(grid.offsets)
    alike = first + np.flatnonzero(sizes[first:] == sizes[header])
    for column in range(min(grid.lengths[header], _COLUMNS_CHECKED)):
        alike = alike[grid.column(column, alike) == grid.column(column, np.array([header]))]
    return alike


def shifted(grid: Grid, rows: Indices, expected: Kinds, width: int) -> Flags:
    """Rows whose cells may be in the wrong columns. One with a cell too many may just end in a remark."""
    columns = value_columns(expected)
    slipped: Flags = grid.spaced & (grid.lengths[rows] <= columns[-1])
    long = np.flatnonzero(grid.lengths[rows] > width)
    long = long[grid.column(width, rows[long]) != b""]
    for column in [width, *columns[:_COLUMNS_CHECKED]]:
        found = np.array(kinds_of(decoded(grid.column(column, rows[long]))))
        slipped[long] |= found >= NUMBER if column == width else found == TEXT
    return slipped
