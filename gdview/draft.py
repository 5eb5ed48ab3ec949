"""A table on its way in: what was given, how it is being read, and what came of that."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from gdcore import InputError
from gdcore.tables import Hints, Table, read_table
from gdview.own import Choice, OwnData

Source: TypeAlias = bytes | str | Mapping[str, Iterable[object]]
UNCHOSEN = Choice((), "")


@dataclass
class Draft:
    """Each step leaves either `own`, ready to fit, or a `problem` that says why not."""

    classes: bool = False  # whether y is to be a class, rather than a number
    source: Source | None = None
    hints: Hints = field(default_factory=Hints)
    table: Table | None = None
    choice: Choice = UNCHOSEN
    own: OwnData | None = None
    problem: str = ""
    grid: dict[str, list[str]] | None = None  # the cells as they were when editing began

    def load(self, source: Source, hints: Hints | None = None) -> None:
        self.source, self.hints, self.choice = source, hints or Hints(), UNCHOSEN
        self.correct()

    def type_in(self, columns: Mapping[str, Iterable[object]]) -> None:
        """Cells that began as the table's own may not show by themselves how they are to be read."""
        was = self.table.understood if self.table and tuple(columns) == self.table.names else Hints()
        decimal = "," if was.decimal == "," else self.hints.decimal
        self.load(columns, Hints(decimal=decimal, day_first=was.day_first, missing=was.missing))

    def correct(self, **corrections: Any) -> None:
        """Read the source again, with some of the reader's guesses overruled."""
        assert self.source is not None
        self.table = self.own = self.grid = None
        try:
            # How one sheet is laid out says nothing about another.
            self.hints = replace(Hints() if "sheet" in corrections else self.hints, **corrections)
            read: Any = read_table if isinstance(self.source, bytes | str) else Table.from_columns
            self.table = table = read(self.source, self.hints)
            if not (set(self.choice.x) <= set(table.numeric) and self.choice.y in table.names):
                self.choice = UNCHOSEN
                x, y = table.default_classes() if self.classes else table.default_columns()
                self.choice = Choice((x,), y)
            self.choose(self.choice)
        except InputError as error:
            self.problem = str(error)

    def choose(self, choice: Choice) -> None:
        self.choice, self.own, self.problem = choice, None, "Choose a column for x and one for y."
        if self.table and choice.x and choice.y:
            try:
                self.own, self.problem = OwnData.chosen(self.table, choice, self.classes), ""
            except InputError as error:
                self.problem = str(error)
