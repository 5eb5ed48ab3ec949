"""Whole columns of text at a time, on Arrow: a Python loop over a million cells takes seconds."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gdcore.arrays import Array

Cells: TypeAlias = pa.ChunkedArray
Mask: TypeAlias = NDArray[np.bool_]


def cells_of(texts: Iterable[str]) -> Cells:
    return pa.chunked_array([pa.array(list(texts), pa.string())])


def tidied(cells: Cells) -> Cells:
    """Trimmed, with full-width digits, no-break spaces, and typographic minus signs and quotes made plain."""
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        # Normalising would turn the footnote mark of 12.5¹ into a digit.
        cells = pc.replace_substring_regex(cells, r"(\d)\p{No}", r"\1^")
        cells = pc.utf8_normalize(cells, "NFKC")
        for pattern, plain in ((r"[−\p{Pd}]", "-"), ("’", "'"), (r"\p{Cf}", "")):
            cells = pc.replace_substring_regex(cells, pattern, plain)
    return pc.utf8_trim_whitespace(cells)


def matches(cells: Cells, pattern: str) -> Mask:
    """Which cells match `pattern` from end to end."""
    return np.asarray(pc.match_substring_regex(cells, f"^(?:{pattern})$"), dtype=bool)


def parts(cells: Cells, pattern: str) -> dict[str, Cells]:
    """The named groups of `pattern`. They are empty where a cell does not match."""
    found = pc.extract_regex(cells, f"^(?:{pattern})$")
    return {field.name: pc.struct_field(found, field.name).fill_null("") for field in found.type}


def floats(cells: Cells, where: Mask | None = None) -> Array:
    """Cells that hold plain numbers, and NaN outside `where`. Raises ArrowInvalid on any other text."""
    if where is not None:
        cells = pc.if_else(where, cells, "nan")
    values: Array = np.require(pc.cast(cells, pa.float64()).to_numpy(), requirements="W")
    return values


def filled(cells: Cells) -> Mask:
    return np.asarray(pc.not_equal(cells, ""), dtype=bool)


def initials(cells: Cells) -> NDArray[np.uint8]:
    """The first byte of each cell, or a space for an empty one. A quick way to pass over ordinary rows."""
    pieces = [np.zeros(0, np.uint8)]
    for chunk in cells.chunks:
        _, offsets, text = chunk.buffers()
        starts = np.frombuffer(offsets, np.int32)[chunk.offset : chunk.offset + len(chunk) + 1]
        codes = np.frombuffer(text or b" ", np.uint8).take(starts[:-1], mode="clip")
        codes[starts[:-1] == starts[1:]] = ord(" ")
        pieces.append(codes)
    return np.concatenate(pieces)


def distinct(cells: Cells) -> tuple[list[str], NDArray[np.int32]]:
    """The different texts, and which of them each cell holds."""
    coded = pc.dictionary_encode(cells.combine_chunks())
    return coded.dictionary.to_pylist(), np.asarray(coded.indices)


def first(cells: Cells, where: Mask) -> str:
    return str(cells[int(where.argmax())].as_py())
