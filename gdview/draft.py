"""A table on its way in: what was given, how it is being read, and what came of that."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from gdcore import InputError
from gdcore.tables import Hints, Table, read_table
from gdview.fitting import OwnData

Source: TypeAlias = bytes | str | Mapping[str, Iterable[object]]


@dataclass
class Draft:
    """Each step leaves either `own`, ready to fit, or a `problem` that says why not."""

    source: Source | None = None
    hints: Hints = field(default_factory=Hints)
    table: Table | None = None
    x: str | None = None
    y: str | None = None
    own: OwnData | None = None
    problem: str = ""

    def load(self, source: Source) -> None:
        self.source, self.hints, self.x, self.y = source, Hints(), None, None
        self.correct()

    def correct(self, **corrections: Any) -> None:
        """Read the source again, with some of the reader's guesses overruled."""
        assert self.source is not None
        self.table = self.own = None
        try:
            # How one sheet is laid out says nothing about another.
            self.hints = replace(Hints() if "sheet" in corrections else self.hints, **corrections)
            read: Any = read_table if isinstance(self.source, bytes | str) else Table.from_columns
            self.table = table = read(self.source, self.hints)
            if not {self.x, self.y} <= set(table.numeric):
                self.x = self.y = None
                self.x, self.y = table.default_columns()
            self.choose(self.x, self.y)
        except InputError as error:
            self.problem = str(error)

    def choose(self, x: str | None, y: str | None) -> None:
        self.x, self.y, self.own, self.problem = x, y, None, "Choose a column for x and one for y."
        if self.table and x and y:
            try:
                self.own, self.problem = OwnData(self.table, x, y), ""
            except InputError as error:
                self.problem = str(error)
