"""Splitting text into rows and cells. Only offsets are kept, since a million Python strings are slow to make."""

import re
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gdcore.arrays import Flags, Indices

Row: TypeAlias = list[str]
Cells: TypeAlias = NDArray[np.bytes_]

_CELLS_SAMPLED, _FEWEST_SAMPLED, _MOST_SAMPLED = 20_000, 10, 200
_LONGEST = 100  # no number or date has this many bytes


class Grid:
    """`data` is UTF-8 that ends in a line feed. Rows count from 0, and may differ in length.

    A cell runs from its start to its stop, which is just past the byte that ends it. `offsets`, `_firsts` and
    `lines` hold each row's first byte, cell and line, and end with those of a row past the last.
    """

    def __init__(self, data: bytes, separator: str, first_line: int = 1) -> None:
        self.separator, self.spaced = separator, separator in {" ", "  "}
        if not separator.isascii():
            data, separator = data.replace(separator.encode(), b"\t"), "\t"
        self._data = data + bytes(_LONGEST)  # so that a window on the last cell fits
        self._has_padding = any(mark.encode() in data for mark in ' "\t' if mark != separator)
        codes = np.frombuffer(data, np.uint8)
        breaks = codes == ord("\n")
        cuts = _cuts(data, separator, breaks)
        if self.spaced:
            self._starts, self._stops = np.flatnonzero(np.diff(cuts, prepend=True)).reshape(-1, 2).T
            self._stops += 1
            self.offsets = np.flatnonzero(np.append(True, cuts & breaks))
            self._firsts = self._starts.searchsorted(self.offsets)
        else:
            edges = np.flatnonzero(np.append(True, cuts))
            self._starts, self._stops = edges[:-1], edges[1:]
            self._firsts = np.flatnonzero(breaks[edges - 1])
            self.offsets = edges[self._firsts]
        self.lines = np.arange(first_line, first_line + len(self.offsets))
        if np.count_nonzero(breaks) >= len(self.offsets):  # a quoted cell holds a line break
            self.lines = first_line + np.flatnonzero(breaks).searchsorted(self.offsets)
        self.lengths, self.first_bytes = np.diff(self._firsts), codes[self.offsets[:-1]]
        #: How many rows are read cell by cell to judge the rest by. Of a wide table, fewer.
        self.sample_size = int(
            np.clip(_CELLS_SAMPLED // self.lengths.max(initial=1), _FEWEST_SAMPLED, _MOST_SAMPLED)
        )
        self.nbytes = len(data) + 8 * (1 + self.spaced) * len(self._stops) + 32 * len(self.lines)

    def line(self, row: int) -> str:
        return self._data[self.offsets[row] : self.offsets[row + 1] - 1].decode()

    def row(self, row: int) -> Row:
        cells = slice(self._firsts[row], self._firsts[row + 1])
        spans = zip(self._starts[cells].tolist(), self._stops[cells].tolist(), strict=True)
        return [_unquoted(self._data[start : stop - 1].decode().strip()) for start, stop in spans]

    def column(self, index: int, rows: Indices) -> Cells:
        """Without spaces or quotes around them. A cell that is too long is cut, and ends in dots."""
        cells = self._firsts[rows] + index
        starts = self._starts.take(cells, mode="clip")
        sizes = self._stops.take(cells, mode="clip") - starts - 1
        sizes[self.lengths[rows] <= index] = 0
        width = int(np.clip(sizes.max(initial=0), 1, _LONGEST))
        windows: Cells = np.ndarray(len(self._data) - width, f"S{width}", self._data, strides=(1,))
        column = windows[starts]
        codes = column.view(np.uint8).reshape(-1, width)
        codes *= np.tri(width + 1, width, -1, np.uint8).take(sizes, axis=0, mode="clip")  # zero the rest
        codes[sizes > width, -3:] = ord(".")
        return np.strings.strip(column, b' "\t') if self._has_padding else column

    def opens_with_digit(self, index: int) -> Flags:
        """For every row, whether that cell starts with a digit, after any sign. Far quicker than `column`."""
        codes = np.frombuffer(self._data, np.uint8)
        starts = self._starts.take(self._firsts[:-1] + index, mode="clip")
        starts += codes[starts] == ord("-")
        first = codes[starts]
        return np.asarray((first >= ord("0")) & (first <= ord("9")) & (self.lengths > index))


def decoded(cells: Cells) -> list[str]:
    return b"\0".join(cells.tolist()).decode(errors="replace").split("\0")[: len(cells)]


def has_digit(cells: Cells) -> Flags:
    digits_only = cells.tobytes().translate(bytes(code in b"0123456789" for code in range(256)))
    return np.asarray(np.frombuffer(digits_only, cells.dtype) != b"")


def distinct(texts: list[str]) -> tuple[list[str], Indices]:
    """The different texts in the order in which they come, and which of them each one is."""
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    return list(places), np.fromiter(map(places.__getitem__, texts), np.intp)


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _cuts(data: bytes, separator: str, breaks: Flags) -> Flags:
    """Which bytes end a cell. One space stands for any run of spaces and tabs, and two for a wider gap."""
    codes, spaced = np.frombuffer(data, np.uint8), separator[0] == " "
    cuts: Flags = codes == ord(separator[0])
    if separator == "  ":
        cuts &= np.roll(cuts, 1) | np.roll(cuts, -1)
    cuts |= breaks | (codes == ord("\t")) if spaced else breaks
    # Most quotes hold no separator, and then the slow search is spared.
    if b'"' in data and (cuts & np.logical_xor.accumulate(codes == ord('"'))).any():
        for cell in _quoted_cells(" \t" if spaced else separator).finditer(data):
            cuts[cell.start() : cell.end()] = False
    return cuts


def _quoted_cells(separators: str) -> re.Pattern[bytes]:
    """Finds cells in quotes that hold a separator or a line break. Any other quotation mark is just a character."""
    gap = re.escape(separators)
    opening = rf'"(?:(?<![^{gap}\n]")|(?<=[{gap}] "))'
    # A ditto mark stands alone in its cell, and would join the rest of its row to the next.
    not_ditto = rf'(?![{gap}][^"]*\n|\n[^"]*[{gap}][^"\s{gap}]*+")'
    never = r"\t" if "\t" in separators else ""  # a spreadsheet's cells hold no tabs
    inside = rf'(?:[^"{gap}\n]++|"")*+(?=[{gap}\n])(?:[^"{never}]++|"")*+'
    return re.compile(rf'{opening}{not_ditto}{inside}"(?= *[{gap}\n])'.encode())
