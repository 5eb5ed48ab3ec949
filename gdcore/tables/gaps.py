"""Short rows in a table split by spaces, where an empty cell leaves no trace but its position."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gdcore.arrays import Indices
from gdcore.tables.cells import Cells, Mask

_WORD = re.compile(r'"[^"]*"|\S+')
_CELLS_MOVED = 200_000


def realigned(columns: list[Cells], short: Mask, lines: list[bytes], at: Indices) -> tuple[list[Cells], Mask]:
    """Put each cell of the `short` rows under the column that it lines up with. Also return those that don't.

    Row i was typed as `lines[at[i]]`.
    """

    def words(row: int) -> list[re.Match[str]]:
        return list(_WORD.finditer(lines[at[row]].decode(errors="replace").expandtabs()))

    whole = [found for row in np.flatnonzero(~short)[:200] if len(found := words(row)) == len(columns)]
    if not any("  " in found[0].string for found in whole):
        return columns, short
    starts, ends = np.median([[word.span() for word in found] for found in whole], axis=0).T
    moved = np.zeros(len(short), dtype=bool)
    rows = []
    for row in np.flatnonzero(short)[: _CELLS_MOVED // len(columns)]:
        found = words(row)
        under = [np.flatnonzero((starts < word.end()) & (word.start() < ends)).tolist() for word in found]
        cells = {
            places[0]: word[0].strip('"')
            for places, word in zip(under, found, strict=True)
            if len(places) == 1
        }
        # Only a row of values is moved: the words of a remark line up by chance.
        if (
            len(cells) == len(found)
            and 2 * sum(text[-1:].isdigit() for text in cells.values()) >= len(found) > 1
        ):
            moved[row] = True
            rows.append(cells)
    texts = (pa.array([cells.get(index, "") for cells in rows], pa.string()) for index in range(len(columns)))
    return [
        pc.replace_with_mask(old, moved, new) for old, new in zip(columns, texts, strict=True)
    ], short & ~moved
