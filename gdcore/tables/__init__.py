"""People's own tables, as they save or paste them: bytes -> rows -> a header and a body -> numbers."""

from gdcore.tables.hints import Hints
from gdcore.tables.limits import MAX_BYTES
from gdcore.tables.reading import read_table
from gdcore.tables.selection import Dropped, Selection
from gdcore.tables.separators import SEPARATORS
from gdcore.tables.table import Table

__all__ = ["MAX_BYTES", "SEPARATORS", "Dropped", "Hints", "Selection", "Table", "read_table"]
