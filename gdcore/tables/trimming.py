"""Taking out what is not data: blank lines, comments, totals, footers and any second table."""

import re

import numpy as np

from gdcore.arrays import Array, Flags, Indices
from gdcore.tables.figures import read_figures
from gdcore.tables.grid import Grid, Row
from gdcore.tables.kinds import MEASURE, MISSING, NUMBER, Kinds, hits_and_misses, kinds_of_rows
from gdcore.tables.layout import COMMENT, is_blank
from gdcore.tables.wording import quoted

_TOTAL = r"(?:grand |sub[ -]?)?tota(?:ls?|le|al|ux)|sum|summe|gesamt\w*|insgesamt|somme|suma|razem|итого|всего|合计|合計|总计|합계"
_STATISTIC = (
    r"mean|average|avg|median|min|minimum|max|maximum|count|n|all|overall|variance"
    r"|sd|st(?:an)?d(?:ard)?\.? ?(?:dev\w*)?|mittelwert|durchschnitt|moyenne|media|promedio"
)
_SUMMARY = re.compile(rf"(?i)\W*(?:{_TOTAL}|{_STATISTIC})\W*(?:\(.*\))?")
_HAS_TOTAL = re.compile(rf"(?i)\b(?:{_TOTAL})\b")
_CELLS_EXAMINED = 100_000  # in Python, one by one
_ADDED_BY_HAND = 50_000  # a longer table is not searched for a total that has no label


def left_out(grid: Grid, rows: Indices, what: str) -> list[str]:
    if not len(rows):
        return []
    first, last = grid.lines[rows[0]], grid.lines[rows[-1]]
    lines = f"line {first:,}" if first == last else f"{len(rows):,} rows from line {first:,} to {last:,}"
    return [f"Left out {lines}, {what}: {quoted(' '.join(grid.row(rows[0])))}."]


def trimmed(
    grid: Grid, start: int, header: int | None, expected: Kinds, decimal: str, *, find_end: bool
) -> tuple[Indices, list[str]]:
    """The rows of data from `start` on, and notes on the rest."""
    names = None if header is None else grid.row(header)
    keep = np.arange(len(grid.lengths)) >= start
    remarks = []
    for row in np.flatnonzero(_unusual(grid, header) & keep).tolist():
        if is_blank(cells := grid.row(row)):
            keep[row] = False
        elif COMMENT.match(cells[0]) or cells == names:
            keep[row] = False
            remarks.append(row)
    rows = np.flatnonzero(keep)
    end = _end(grid, rows, expected) if find_end else len(rows)
    notes = left_out(grid, np.array(remarks), "a comment or a repeat of the header")
    notes += left_out(grid, rows[end:], "below the table")
    summaries = _summaries(grid, rows := rows[:end], expected, decimal, at_end=find_end)
    return rows[~summaries], notes + left_out(grid, rows[summaries], "a total or other summary")


def _unusual(grid: Grid, header: int | None) -> Flags:
    """A quick way to pass over most rows, by how they start and end."""
    codes, sizes = np.frombuffer(grid.data, np.uint8), np.diff(grid.offsets)
    starts = grid.offsets[:-1]
    first, second, last = codes[starts], codes[starts + 1], codes[starts + sizes - 2]
    is_word = np.array([chr(code).isalnum() for code in range(256)])
    unusual = (
        (sizes < 3) | (first == ord("#")) | (first == ord("%")) | (first == ord("/")) | (first == ord("`"))
    )
    unusual |= ~(is_word[first] | is_word[second] | is_word[last])
    return (
        unusual
        if header is None
        else unusual | ((sizes == sizes[header]) & (first == first[header]) & (second == second[header]))
    )


def _end(grid: Grid, rows: Indices, expected: Kinds) -> int:
    """How many of the rows come before a second table, or else before a footer."""
    most = _CELLS_EXAMINED // len(expected)
    gaps = np.flatnonzero(np.diff(rows) > 1) + 1
    places = np.union1d(gaps, gaps[gaps < len(rows) - 1] + 1)  # a title may stand between a gap and new names
    places = places[grid.column(int(np.argmax(expected >= NUMBER)), rows[places], 8) >= b"A"][:most]
    texts = [grid.row(row) for row in rows[places]]
    hits, misses = hits_and_misses(kinds_of_rows(texts, len(expected)), expected)
    headings = (
        place for i, place in enumerate(places) if misses[i] > 1 and not hits[i] and len(set(texts[i])) > 1
    )
    end = int(next(headings, len(rows)))

    for place in range(end - 1, max(end - min(most, 2000), 0) - 1, -1):
        kinds = kinds_of_rows([cells := grid.row(rows[place])], len(expected))
        (hit,), (miss,) = hits_and_misses(kinds, expected)
        # A row that follows on, with a cell for each column, is data even if it has only a name.
        fits = len(cells) == len(expected) and (hit or " " not in cells[0])
        follows_on = place == 0 or rows[place] - rows[place - 1] == 1
        no_words = not miss and (hit or (kinds == MISSING).any())
        if hit > 1 or (": " not in cells[0] and ((fits and (hit or follows_on)) or no_words)):
            return place + 1
    return end


def _summaries(grid: Grid, rows: Indices, expected: Kinds, decimal: str, *, at_end: bool) -> Flags:
    """Rows that summarise others. A label alone is no proof: Max is a name, and Total a company."""
    found = np.zeros(len(rows), dtype=bool)
    if len(rows) < 3:
        return found
    labelled = found.copy()
    start = grid.offsets[rows[0]]
    if _HAS_TOTAL.search(grid.data[start : start + 50_000].decode(errors="ignore")):  # subtotals show early
        labelled[:] = [bool(_HAS_TOTAL.search(grid.line(row))) for row in rows]
    block = len(rows)  # where the last rows that are called summaries begin
    while at_end and block > max(1, len(rows) - 8) and _SUMMARY.fullmatch(_label(grid.row(rows[block - 1]))):
        block -= 1
    labelled[block:] = True
    columns = np.flatnonzero(np.isin(expected, [NUMBER, MEASURE]))[-8:]
    if not len(columns) or not (labelled.any() or (at_end and len(rows) < _ADDED_BY_HAND)):
        return found
    values = np.column_stack([read_figures(grid.column(column, rows), decimal)[0] for column in columns])
    values[~(np.abs(values) < 1e150)] = np.nan
    parts = np.where(labelled[:, None], np.nan, values)
    running = np.nancumsum(parts, axis=0)

    def agrees(stated: Indices | Flags | slice, computed: Array, rounding: float = 1e-3) -> Flags:
        return np.isclose(values[stated], computed, rtol=rounding, atol=0) & (values[stated] != 0)

    sums = agrees(labelled, np.diff(running[labelled], axis=0, prepend=0)) | agrees(labelled, running[-1])
    found[labelled] = 2 * sums.sum(axis=1) > np.isfinite(values[labelled]).sum(axis=1)
    if block < len(rows):
        means = agrees(slice(block, None), running[-1] / np.isfinite(parts).sum(axis=0).clip(1), 5e-3)
        is_category = (labelled & ~found)[:block].any()  # other rows are called Total too
        confirmed = agrees(slice(block, None), running[-1]).any(axis=1) & ~is_category | (
            means.mean(axis=1) > 0.5
        )
        set_apart = (
            rows[block] - rows[block - 1] > 1
            or len(rows) - block > 2
            or (expected[0] >= NUMBER and bool(grid.row(rows[block])[0]))
        )
        found[block:] |= np.logical_or.accumulate(confirmed | set_apart)
    elif at_end and len(rows) > 3 and (given := np.isfinite(values[-1])).sum() > 1:
        # 1, 2, 3, 6 ends in its own sum by chance, and then so does every multiple of it.
        by_chance = len(rows) == 4 or np.linalg.matrix_rank(np.nan_to_num(values[:, given])) < 2
        has_label = not grid.row(rows[-1])[0][:1].isdigit()
        found[-1] |= agrees(slice(-1, None), running[-2], 1e-9)[0, given].all() and (
            has_label or not by_chance
        )
    return found


def _label(row: Row) -> str:
    return next(filter(None, row), "")
