"""Which row names the columns, and which column each name belongs to."""

import re
from typing import NamedTuple

import numpy as np

from gdcore.errors import InputError
from gdcore.tables.alignment import PHRASE, column_spans, under_columns
from gdcore.tables.dates import is_ordered
from gdcore.tables.grid import Row
from gdcore.tables.hints import Hints, Question, Reading
from gdcore.tables.kinds import DATE, NUMBER, TEXT, Kinds, hits_and_misses, kinds_of_rows
from gdcore.tables.layout import Sample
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


class Header(NamedTuple):
    row: int
    names: Row
    question: Question | None = None


def find_header(sample: Sample, expected: Kinds, data: list[int], width: int, hints: Hints) -> Header | None:
    """Of the rows down to the first of `data`, the one that names most columns of values."""
    nearby = [row for row in range(data[0] + 1) if sample.rows[row]]
    nearby = nearby[:1] if hints.first_line else nearby[-8:]
    best, most = None, (False, 0)
    for row in reversed(nearby):
        if best and not sample.rows[row + 1]:
            break
        names = _names(sample, row, data, width)
        kinds = kinds_of_rows([names], len(expected))
        (hits,), (misses,) = hits_and_misses(kinds, expected)
        valued = [column for column in np.flatnonzero(expected >= NUMBER) if kinds[0, column]]
        figures = {column: names[column] for column in valued if kinds[0, column] == NUMBER}
        if _are_labels(figures, [sample.rows[below] for below in data[1:200]], beside_words=misses > 0):
            hits, misses = 0, misses + hits
        must_fit = sample.grid.spaced or sample.comments[row]
        if any(names[1:]) and misses >= max(hits, 1) and (not must_fit or width - 1 <= len(names) <= width):
            merit = (not sample.comments[row], len({names[column] for column in valued}) - hits)
            if not best or merit > most or (merit == most and best.row == row + 1 and _heads(sample, row)):
                best, most = Header(row, names), merit
    if not best and hints.header:
        best = Header(nearby[-1], sample.rows[nearby[-1]])
    _check_commas(
        sample, data, sample.rows[best.row if best else data[0] - 1] if best or data[0] else [], width
    )
    is_short = (
        best and len(best.names) == width - 1 and (sample.grid.spaced or len(sample.rows[best.row]) < width)
    )
    return _completed(best, sample, data, hints) if best and is_short else best


def _names(sample: Sample, row: int, data: list[int], width: int) -> Row:
    """A row's cells without a comment mark or trailing blanks. Between spaces, a name may have several words."""
    names = sample.rows[row][: sample.widths[row]]
    if not sample.grid.spaced:
        return [re.sub(r"^(?:#+|//) +(?!of )", "", names[0]), *names[1:]]
    if row == data[0] or '"' in (line := sample.grid.line(row).expandtabs()):
        return names
    line = re.sub(r"^\s*(?:#+|//|%|\w+:)(?=\s)", lambda mark: " " * len(mark[0]), line)
    phrases, words = PHRASE.findall(line), re.findall(r"\S+(?: [(\[][^)\]]*[)\]])?", line)
    if len(phrases) == width or (len(phrases) == 1 and len(words) == width):
        return phrases if len(phrases) == width else words
    aligned = under_columns(line, column_spans(sample.grid, data, width)) if len(phrases) > 1 else None
    return aligned or (words if len(words) == width or not sample.comments[row] else [])


def _are_labels(figures: dict[np.intp, str], below: list[Row], *, beside_words: bool) -> bool:
    """Whether a row's numbers name their columns, as years, doses or pandas' 0, 1, 2 do."""
    texts = list(figures.values())
    under = [
        row[column] for row in below for column in list(figures)[-20:] if column < len(row) and row[column]
    ]
    if not under or not all(re.fullmatch(r"\d+(\.\d+)?", text) for text in texts):
        return False
    if len(set(texts)) < len(texts) or not is_ordered(np.array(texts, dtype=float)):
        return False
    if all(map(_YEAR.fullmatch, texts)):
        return 5 * sum(bool(_YEAR.fullmatch(cell)) for cell in under) < len(under) and (
            beside_words or len(texts) > 1
        )
    fractions = len(below) > 3 and 2 * sum(map(str.isdigit, under)) <= len(under) - len(below)
    counting = texts == [str(number) for number in range(len(texts))] and (len(texts) > 3 or fractions)
    return len(texts) > 1 and (beside_words or counting)


def _heads(sample: Sample, upper: int) -> bool:
    """Of two rows of words the upper has the names, unless it is a title, a detail or a row of group names."""
    above, below = sample.rows[upper], sample.rows[upper + 1]
    names = [name for name in above if name]
    # A title splits into cells too, at its spaces or where a space follows a comma.
    top, bottom = sample.grid.line(upper), sample.grid.line(upper + 1)
    is_title = (
        re.search(r"\S \S", top)
        if sample.grid.spaced
        else ", " in top and ", " not in bottom and sample.separator == ","
    )
    is_detail = sample.comments[upper] or (len(names) == 2 and _DETAIL.fullmatch(names[0]))
    is_groups = len(set(names)) < sum(map(bool, below)) or all(map(_GENERIC.fullmatch, names))
    return len(above) == len(below) and not (is_title or is_detail or is_groups)


def _completed(header: Header, sample: Sample, data: list[int], hints: Hints) -> Header:
    """A header that is one cell short. R and pandas write no name above the row names."""
    names, rows, kinds = header.names, [sample.rows[row] for row in data], sample.kinds[data[0]]
    if kinds[:2].tolist() == [DATE, DATE] and hints.row_names is None:  # one name for a date and its time
        return header._replace(names=[names[0], "", *names[1:]])
    labels = [row[0] for row in rows]
    possible = len(set(labels)) == len(labels) and (sample.widths[data] > len(names)).any()
    possible &= not (IDENTIFIER.fullmatch(names[0]) or COUNTER.fullmatch(names[0]))
    whole, ends_in_remark = all(map(str.isdigit, labels)), kinds[len(names)] == TEXT
    is_quoted = re.match(r'\s*"[^"]*"\W+[^"\W]', sample.grid.line(data[0])) or (
        whole and '"' in sample.grid.line(header.row)
    )
    sure = is_quoted or (whole and labels[0] in {"0", "1"}) or (kinds[0] != NUMBER and not ends_in_remark)
    if hints.row_names or (hints.row_names is None and possible and sure):
        return header._replace(names=["", *names])
    if hints.row_names is None and possible and whole and not ends_in_remark:
        first, second = (
            ", ".join(quoted(row[column]) for row in rows[:4] if column < len(row)) for column in (0, 1)
        )
        readings = (
            Reading("The first column has no name", second, {"row_names": True}, "--row-names"),
            Reading("The last column has no name", first, {"row_names": False}, "--no-row-names"),
        )
        return header._replace(
            question=Question(f"The header is one cell short. Which column is {quoted(names[0])}?", readings)
        )
    return header


def _check_commas(sample: Sample, data: list[int], names: Row, width: int) -> None:
    """x,y above 1,5,2,5 has decimal commas that nothing tells from the separators."""
    lines = [sample.grid.line(row) for row in data if len(sample.rows[row]) == width]
    is_short = 0 < len(names) < width <= 2 * len(names) and (len(names) > 1 or names[0].isalnum())
    if (
        is_short
        and sample.separator == ","
        and all(re.fullmatch(r'[^."]*\d,\d+(\.\d+)?[^\d,]{0,2}', line) for line in lines)
    ):
        cause = "has only one column" if len(names) == 1 else "needs another separator, such as semicolons"
        raise InputError(
            f"The header is shorter than the rows, such as {quoted(lines[0])}. If those are decimal or thousands "
            f"commas, the table {cause}. If not, name every column or say that there is no header."
        )
