"""Taking out of the body what is not data: blank lines, comments, totals, footers and any second table."""

from functools import reduce

import numpy as np
import pyarrow.compute as pc

from gdcore.arrays import Indices
from gdcore.tables.body import Body
from gdcore.tables.cells import Mask, initials, matches
from gdcore.tables.headers import COMMENT
from gdcore.tables.kinds import EMPTY, NUMBER, Kinds, Row, hits_and_misses, kinds_of_rows
from gdcore.tables.separators import RULE
from gdcore.tables.totals import summaries
from gdcore.tables.wording import quoted, span

_CELLS_EXAMINED = 100_000


def trimmed(
    body: Body, header: Row | None, expected: Kinds, decimal: str, *, find_end: bool
) -> tuple[Body, list[str]]:
    """The rows of data, and notes on the rest."""
    firsts = initials(body.columns[0])

    def starting(characters: str) -> Indices:
        return np.flatnonzero(reduce(np.logical_or, (firsts == code for code in characters.encode())))

    blank = np.zeros(len(body), dtype=bool)
    blank[body.rows_where(starting(RULE), lambda _, cells: pc.equal(pc.utf8_ltrim(cells, RULE), ""))] = True
    keep = ~blank
    notes = []

    def leave_out(rows: Indices, what: str) -> None:
        if len(rows := rows[keep[rows]]):
            keep[rows] = False
            more = f", and {len(rows) - 1:,} more" if len(rows) > 1 else ""
            notes.append(f"Left out {what}: line {body.lines[rows[0]]:,}, {_start(body, rows[0])}{more}.")

    if len(marked := starting("#/%`")):
        leave_out(marked[matches(body.columns[0].take(marked), f"(?s){COMMENT}.*")], "a comment")
    if header:
        alike = np.flatnonzero(pc.equal(body.columns[0], header[0]))
        repeats = body.rows_where(alike, lambda i, cells: pc.equal(pc.utf8_trim_whitespace(cells), header[i]))
        leave_out(repeats, "a repeat of the header")
    if find_end:
        end = _second_table(body, keep, expected)
        end = _footer(body, np.flatnonzero(keep[:end]), expected)
        if len(rest := np.flatnonzero(keep[end:]) + end):
            keep[end:] = False
            lines = span(body.lines[rest[0]], body.lines[rest[-1]])
            notes.append(f"Left out {lines}, below the table: {_start(body, rest[0])}.")
    leave_out(summaries(body, keep, blank, expected, decimal, at_end=find_end), "a total or other summary")
    return body.only(keep), notes


def _start(body: Body, row: int) -> str:
    return quoted(" ".join(cells[int(row)].as_py() for cells in body.columns[:10]))


def _second_table(body: Body, keep: Mask, expected: Kinds) -> int:
    """The first row of different names that follows a blank line or a title."""
    if keep.all():
        return len(body)
    wordy = initials(body.columns[int(np.argmax(expected >= NUMBER))]) >= ord("A")
    # A title may stand between the blank line and the names.
    after_gap = np.convolve(~keep, [False, True, True])[: len(keep)]
    rows = np.flatnonzero(wordy & keep & after_gap)[: _CELLS_EXAMINED // len(expected)]
    if len(rows):
        texts = body.texts(rows)
        hits, misses = hits_and_misses(kinds_of_rows(texts), expected)
        for index in np.flatnonzero((hits == 0) & (misses > 1)):
            if len(set(texts[index])) > 1 and not body.shifted[rows[index]]:
                return int(rows[index])
    return len(body)


def _footer(body: Body, rows: Indices, expected: Kinds) -> int:
    """Where the words below the last row of data begin. A row with two values is never among them."""
    end = int(rows[-1]) + 1 if len(rows) else 0
    for size in (1, _CELLS_EXAMINED // len(expected)):  # most files end in data, which one row shows
        last = rows[-min(size, 2000) :]
        texts = body.texts(last)
        kinds = kinds_of_rows(texts, len(expected))
        hits, misses = hits_and_misses(kinds, expected)
        alone = ((kinds != EMPTY).sum(axis=1) == 1) & (hits == 0)
        prose = (misses + [": " in row[0] for row in texts] > hits) & (hits < 2)
        data = np.flatnonzero(~alone & ~prose)
        if len(data):
            return int(last[data[-1]]) + 1
    return end
