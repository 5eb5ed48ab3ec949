"""People's own tables, as they save or paste them: bytes -> a grid of cells -> a header and rows -> numbers."""

from gdcore.tables.hints import Ambiguous, Hints
from gdcore.tables.reading import MAX_BYTES, read_table
from gdcore.tables.sample import SEPARATORS
from gdcore.tables.table import Dropped, Selection, Table

__all__ = ["MAX_BYTES", "SEPARATORS", "Ambiguous", "Dropped", "Hints", "Selection", "Table", "read_table"]
