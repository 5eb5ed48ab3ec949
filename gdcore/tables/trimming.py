"""Which rows are data, among blank lines, comments, totals, footers and any second table."""

import re

import numpy as np

from gdcore.arrays import Array, Flags, Indices
from gdcore.tables.figures import read_figures
from gdcore.tables.grid import Grid, decoded
from gdcore.tables.kinds import (
    MEASURE,
    MISSING,
    NUMBER,
    TEXT,
    Kinds,
    hits_and_misses,
    kinds_of,
    kinds_of_rows,
)
from gdcore.tables.layout import Layout
from gdcore.tables.sample import COMMENT, is_blank
from gdcore.tables.wording import quoted

_TOTAL = (
    r"(?:grand |sub[ -]?)?tota(?:ls?|le|al|ux)|sum|summe|gesamt\w*|insgesamt|somme|suma|razem"
    r"|итого|всего|合计|合計|总计|합계"
)
_HAS_TOTAL = re.compile(rf"(?i)\b(?:{_TOTAL})\b")
_SUMMARY = re.compile(
    rf"(?i)\W*(?:{_TOTAL}|mean|average|avg|median|min|minimum|max|maximum|count|n|all|overall|variance"
    r"|sd|st(?:an)?d(?:ard)?\.? ?(?:dev\w*)?|mittelwert|durchschnitt|moyenne|media|promedio)\W*(?:\(.*\))?"
)
_CELLS_EXAMINED = 100_000  # in Python, one by one
_ADDED_BY_HAND = 50_000  # a longer table is not searched for a total that has no label


def trimmed(grid: Grid, layout: Layout, decimal: str, *, find_end: bool) -> tuple[Indices, list[str]]:
    """The rows of data, and notes on the rest."""
    header = grid.row(layout.top) if layout.top < layout.start else None
    keep, remarks = np.arange(len(grid.lengths)) >= layout.start, []
    for row in np.flatnonzero(_may_be_no_data(grid, layout.top if header else None) & keep).tolist():
        blank = is_blank(cells := grid.row(row))
        if blank or COMMENT.match(cells[0]) or cells == header:
            keep[row] = False
            remarks += [] if blank else [row]
    rows = np.flatnonzero(keep)
    rows, below = np.split(rows, [_end(grid, rows, layout.expected) if find_end else len(rows)])
    summaries = _summaries(grid, rows, layout.expected, decimal, at_end=find_end)
    above = [row for row in range(layout.start) if not is_blank(grid.row(row))]
    left_out = {
        "above the table": [row for row in above if row < layout.top],
        "below the header": [row for row in above if row > layout.top],
        "a comment or a repeat of the header": remarks,
        "below the table": below.tolist(),
        "a total or other summary": rows[summaries].tolist(),
    }
    notes = [_note(grid, some, what) for what, some in left_out.items() if some]
    if len(long := np.flatnonzero(np.diff(grid.lines[layout.start :]) > 1)):
        notes.append(f"A quoted cell on line {grid.lines[layout.start + long[0]]:,} runs over several lines.")
    return rows[~summaries], notes


def shifted(grid: Grid, rows: Indices, expected: Kinds) -> Flags:
    """A row with a cell too many may just end in a remark. It has slipped if values and words swap places."""
    valued, lengths, spare = np.flatnonzero(expected >= NUMBER), grid.lengths[rows], len(expected)
    slipped: Flags = grid.spaced & (lengths <= valued.max(initial=0))
    long = np.flatnonzero(lengths > spare)
    long = long[grid.column(spare, rows[long]) != b""]
    for column in [spare, *valued[:20]]:
        kinds = kinds_of(decoded(grid.column(column, rows[long])))
        slipped[long] |= kinds >= NUMBER if column == spare else kinds == TEXT
    return slipped


def _note(grid: Grid, rows: list[int], what: str) -> str:
    first, last = grid.lines[[rows[0], rows[-1]]]
    lines = f"line {first:,}" if first == last else f"{len(rows):,} rows from line {first:,} to {last:,}"
    return f"Left out {lines}, {what}: {quoted(' '.join(grid.row(rows[0])))}."


def _may_be_no_data(grid: Grid, header: int | None) -> Flags:
    """A quick way to pass over most rows, by their length and their first, second and last bytes."""
    codes, starts, sizes = np.frombuffer(grid.data, np.uint8), grid.offsets[:-1], np.diff(grid.offsets)
    first, second, last = codes[starts], codes[starts + 1], codes[starts + sizes - 2]
    is_word = np.array([chr(code).isalnum() for code in range(256)])
    found: Flags = (
        (sizes < 3) | np.isin(first, list(b"#%/`")) | ~(is_word[first] | is_word[second] | is_word[last])
    )
    if header is not None:
        found |= (sizes == sizes[header]) & (first == first[header]) & (second == second[header])
    return found


def _end(grid: Grid, rows: Indices, expected: Kinds) -> int:
    """How many of the rows come before a second table, or else before a footer."""
    most, valued = min(_CELLS_EXAMINED // len(expected), 2000), np.flatnonzero(expected >= NUMBER)
    gaps = np.flatnonzero(np.diff(rows) > 1) + 1
    places = np.union1d(gaps, gaps[gaps < len(rows) - 1] + 1)  # a title may stand between a gap and new names
    end = len(rows)
    for place in places[grid.column(valued[0], rows[places], 8) >= b"A"][:most].tolist():
        cells = grid.row(rows[place])
        (hits,), (misses,) = hits_and_misses(kinds_of_rows([cells], len(expected)), expected)
        if misses > 1 and not hits and len({cells[i] for i in valued if i < len(cells)}) > 1:
            end = place
            break
    for place in reversed(range(max(end - most, 0), end)):
        kinds = kinds_of_rows([cells := grid.row(rows[place])], len(expected))
        (hits,), (misses,) = hits_and_misses(kinds, expected)
        # A row that follows on, with a cell for each column, is data even if it has only a name.
        follows_on = rows[place] - rows[place - 1] <= 1 and " " not in cells[0]
        is_whole = len(cells) == len(expected) and (hits or follows_on)
        has_no_words = not misses and (hits or (kinds == MISSING).any())
        if hits > 1 or (": " not in cells[0] and (is_whole or has_no_words)):
            return place + 1
    return end


def _summaries(grid: Grid, rows: Indices, expected: Kinds, decimal: str, *, at_end: bool) -> Flags:
    """Rows that summarise others. A label alone is no proof: Max is a name, and Total a company."""
    found, labelled = np.zeros((2, len(rows)), dtype=bool)
    columns = np.flatnonzero(np.isin(expected, [NUMBER, MEASURE]))[-8:]
    if len(rows) < 3 or not len(columns):
        return np.asarray(found)
    if _HAS_TOTAL.search("\n".join(map(grid.line, rows[:2000].tolist()))):  # subtotals show early
        labelled[:] = [bool(_HAS_TOTAL.search(grid.line(row))) for row in rows.tolist()]
    block = len(rows)  # where the last rows that are called summaries begin
    while at_end and block > 1 and _SUMMARY.fullmatch(next(filter(None, grid.row(rows[block - 1])))):
        block -= 1
    labelled[block:] = True
    if len(rows) > _ADDED_BY_HAND and not labelled.any():
        return np.asarray(found)
    values = np.column_stack([read_figures(grid.column(column, rows), decimal)[0] for column in columns])
    values[~(np.abs(values) < 1e150)] = np.nan
    parts, given = np.where(labelled[:, None], np.nan, values), np.isfinite(values)
    running = np.nancumsum(parts, axis=0)

    sums = _agree(values, running[-1])
    sums[labelled] |= _agree(values[labelled], np.diff(running[labelled], axis=0, prepend=0))
    found |= labelled & (2 * sums.sum(axis=1) > given.sum(axis=1))
    if block < len(rows):
        is_category = (labelled & ~found)[:block].any()  # other rows are called Total too
        means = _agree(values, running[-1] / np.isfinite(parts).sum(axis=0).clip(1), 5e-3)
        confirmed = (sums.any(axis=1) & ~is_category) | (means.mean(axis=1) > 0.5)
        replaces_a_value = expected[0] >= NUMBER and grid.row(rows[block])[0] != ""
        is_set_apart = rows[block] - rows[block - 1] > rows[1] - rows[0]
        confirmed[block] |= replaces_a_value or is_set_apart or 2 < len(rows) - block < 9
        found[block:] |= np.logical_or.accumulate(confirmed[block:])
    elif at_end and len(rows) > 3 and 1 < given[-1].sum() == _agree(values[-1], running[-2], 1e-9).sum():
        # 1, 2, 3, 6 ends in its own sum by chance, and then so does every multiple of it.
        by_chance = len(rows) == 4 or np.linalg.matrix_rank(np.nan_to_num(values[:, given[-1]])) < 2
        found[-1] |= not (by_chance and grid.row(rows[-1])[0][:1].isdigit())
    return np.asarray(found)


def _agree(stated: Array, computed: Array, rounding: float = 1e-3) -> Flags:
    return np.asarray(np.isclose(stated, computed, rtol=rounding, atol=0) & (stated != 0))
