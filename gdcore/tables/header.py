"""Which row names the columns, and which column each name belongs to."""

import re
from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Indices
from gdcore.errors import InputError
from gdcore.tables.alignment import PHRASE, column_spans, under_columns
from gdcore.tables.dates import is_ordered
from gdcore.tables.grid import Grid, Row
from gdcore.tables.hints import Ambiguous, Hints, ask
from gdcore.tables.kinds import DATE, NUMBER, TEXT, Kinds, Role, hits_and_misses, kinds_of, value_columns
from gdcore.tables.sample import unpadded
from gdcore.tables.wording import quoted

IDENTIFIER = re.compile(r"(?i:#|№|unnamed: \d+|(?:.*[ ._-])?id)|.*[a-z](?:Id|ID)")
#: Names for a row number that may also name a quantity, as NO and index do.
COUNTER = re.compile(
    r"(?i)n[or°º]\.?|s(?:[lr]|erial)?[ ._]*no\.?|row(?:[ ._]?(?:name|no|num|number))?s?"
    r"|obs|observation|record|case|idx|index|serial"
)
#: How a line of details about the file starts.
_DETAIL = re.compile(
    r"(?i).*:|author|title|source|notes?|name|file(?:name)?|project|experiment|operator|instrument|location"
    r"|(?:created|exported|prepared)\b.*"
)
#: Names that say nothing of what a column measures.
_GENERIC = re.compile(
    r"(?i:(?:column|col|field|var|unnamed:)[ _]?\d+|(?:in)?dependent.*|data|info\w*"
    r"|(?:detail|value|input|output|feature|target|label|predictor|response|result|measurement)s?)|V\d+"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_SPLIT_NUMBER = re.compile(r'[^."]*\d,\d+(\.\d+)?[^\d,]{0,2}')  # a line that may end in 2,5 or 1,200.50
_ROWS_SEARCHED = 8  # room for units, types and comments between the header and the data


@dataclass
class HeaderSearch:
    grid: Grid
    roles: Indices
    data: Indices  # the table's first good rows
    expected: Kinds

    def find(self, hints: Hints) -> tuple[int | None, Row, Ambiguous | None]:
        """The header's row if there is one, its names, and any question about them."""
        grid, width = self.grid, len(self.expected)
        above = [row for row in range(self.data[0]) if self.roles[row] != Role.BLANK]
        # Rows that hold only gaps must not crowd out the header.
        nearby = [row for row in above if self.roles[row] != Role.SPARSE or grid.lengths[row] < width]
        nearby = [*above, self.data[0]][:1] if hints.first_line else [*nearby, self.data[0]][-_ROWS_SEARCHED:]
        header = self._best(nearby)
        header = nearby[-1] if header is None and hints.header else header
        if hints.header is not False and hints.row_names is None and (header is not None or above):
            self._check_commas(grid.row(above[-1] if header is None else header))
        if header is None or hints.header is False:
            return None, [], None
        names = self._names(header)
        if len(names) != width - 1 or (not grid.spaced and grid.lengths[header] > len(names)):
            return header, names, None
        if hints.row_names is not None:
            return header, [""] * hints.row_names + names, None
        return header, *self._one_short(header, names)

    def _names(self, row: int) -> Row:
        """A row's cells without a comment mark, or none if they cannot be matched to the columns."""
        grid, width, is_comment = self.grid, len(self.expected), self.roles[row] == Role.COMMENT
        names, line = unpadded(grid.row(row)), grid.line(row).expandtabs()
        if grid.spaced and '"' not in line:  # then a name may have several words
            line = re.sub(r"^\s*(?:#+|//|%|\w+:)(?=\s)", lambda mark: " " * len(mark[0]), line)
            if len(phrases := PHRASE.findall(line)) == width:
                return phrases
            if len(phrases) > 1 and (aligned := under_columns(line, column_spans(grid, self.data, width))):
                return aligned
            words = re.findall(r"\S+(?: [(\[][^)\]]*[)\]])?", line)  # "time (s)" is one name
            names = words if len(words) == width or not is_comment else []
        else:
            names[0] = re.sub(r"^(?:#+|//) +(?!of )", "", names[0])
        return names if width - 1 <= len(names) <= width or not (grid.spaced or is_comment) else []

    def _best(self, rows: list[int]) -> int | None:
        """The row that names most columns of values, going upwards as far as a blank line."""
        best, most, below = None, (False, -1), [self.grid.row(row) for row in self.data[1:]]
        for row in reversed(rows):
            if best is not None and self.roles[row + 1] == Role.BLANK:
                break
            kinds = kinds_of(names := self._names(row))
            hits, misses = hits_and_misses(kinds, self.expected)
            named = [column for column in value_columns(self.expected[: len(names)]) if names[column]]
            figures = {column: names[column] for column in named if kinds[column] == NUMBER}
            if _are_labels(figures, below, beside_words=misses > 0):
                hits, misses = 0, misses + hits
            merit = (self.roles[row] != Role.COMMENT, max(len({names[column] for column in named}) - hits, 0))
            wins_tie = merit == most and merit[0] and best == row + 1 and _heads(self.grid, row)
            if any(names[1:]) and misses >= max(hits, 1) and (merit > most or wins_tie):
                best, most = row, merit
        return best

    def _one_short(self, header: int, names: Row) -> tuple[Row, Ambiguous | None]:
        """The names from a header that is one cell short. R and pandas write no name above the row names."""
        rows = [self.grid.row(row) for row in self.data]
        labels, long = [row[0] for row in rows], [row for row in rows if any(row[len(names) :])]
        if long and (kinds := kinds_of(long[0]))[:2] == [DATE, DATE]:  # one name for a date and its time
            return [names[0], "", *names[1:]], None
        labels_are_named = IDENTIFIER.fullmatch(names[0]) or COUNTER.fullmatch(names[0])
        if not long or labels_are_named or len(set(labels)) < len(labels):
            return names, None
        whole, ends_in_remark = all(map(str.isdigit, labels)), kinds[len(names)] == TEXT
        is_from_r = all(self.grid.line(row).startswith('"') for row in (header, *self.data))
        if is_from_r or (whole and labels[0] in {"0", "1"}) or (kinds[0] != NUMBER and not ends_in_remark):
            return ["", *names], None
        examples = {True: [quoted(row[1]) for row in long], False: [quoted(row[0]) for row in long]}
        text = f"The header is one cell short. Which column is {quoted(names[0])}?"
        return names, ask(text, "row_names", examples) if whole and not ends_in_remark else None

    def _check_commas(self, header: Row) -> None:
        """x,y above 1,5,2,5 has decimal commas that nothing tells from the separators."""
        grid, width = self.grid, len(self.expected)
        lines = [grid.line(row) for row in self.data if grid.lengths[row] == width]
        is_short = len(header) < width <= 2 * len(header) and (len(header) > 1 or header[0].isalnum())
        if is_short and grid.separator == "," and lines and all(map(_SPLIT_NUMBER.fullmatch, lines)):
            cause = "has only one column" if len(header) == 1 else "needs semicolons between its cells"
            raise InputError(
                f"The header is shorter than the rows, such as {quoted(lines[0])}. If those are decimal or "
                f"thousands commas, the table {cause}. If not, name every column or say that there is no header."
            )


def _are_labels(figures: dict[int, str], below: list[Row], *, beside_words: bool) -> bool:
    """Whether a row's numbers name their columns, as years, doses or pandas' 0, 1, 2 do."""
    texts = list(figures.values())
    under = [row[column] for column in figures for row in below if column < len(row) and row[column]]
    if not under or not all(re.fullmatch(r"\d+(\.\d+)?", text) for text in texts):
        return False
    if len(set(texts)) < len(texts) or not is_ordered(np.array(texts, dtype=float)):
        return False
    if all(map(_YEAR.fullmatch, texts)):
        years_are_rare = sum(bool(_YEAR.fullmatch(cell)) for cell in under) < len(under) / 5
        return years_are_rare and (beside_words or len(texts) > 1)
    # 0, 1 may well be data, unless every row below has fractions.
    fractions = len(below) > 3 and not any(map(str.isdigit, under[-2 * len(below) :]))
    counting = texts == [str(number) for number in range(len(texts))] and (len(texts) > 3 or fractions)
    return len(texts) > 1 and (beside_words or counting)


def _heads(grid: Grid, upper: int) -> bool:
    """Of two rows of words the upper has the names, unless it is a title, a detail or a row of group names."""
    above, below = grid.row(upper), grid.row(upper + 1)
    names = [name for name in above if name]
    # A title splits into cells too, at its spaces or where a space follows a comma.
    has_comma = grid.separator == "," and ", " in grid.line(upper) and ", " not in grid.line(upper + 1)
    is_title = has_comma or (grid.spaced and re.search(r"\S \S", grid.line(upper)))
    is_detail = len(names) == 2 and _DETAIL.fullmatch(names[0])
    is_groups = len(set(names)) < sum(map(bool, below)) or all(map(_GENERIC.fullmatch, names))
    return len(above) == len(below) and not (is_title or is_detail or is_groups)
