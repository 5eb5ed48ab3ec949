"""Where the table starts, which row names its columns, and which column each name belongs to."""

import re
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Array
from gdcore.errors import InputError
from gdcore.tables.alignment import PHRASE, column_spans, under_columns
from gdcore.tables.dates import is_ordered
from gdcore.tables.figures import evidence
from gdcore.tables.grid import Row
from gdcore.tables.hints import Hints, Question, ask
from gdcore.tables.kinds import DATE, NUMBER, TEXT, Kinds, hits_and_misses, kinds_of_rows
from gdcore.tables.sample import Sample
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
_MISSING_CODE = re.compile(
    r"(?i)missing.{0,30}?((?:-|9)9{2,}(?:\.\d+)?)\b|(-9{2,}(?:\.\d+)?)\b.{0,20}missing"
)


class Layout(NamedTuple):
    top: int  # the header, or else the first row of data
    start: int  # the first row of data
    names: Row  # one for each column, perhaps empty
    expected: Kinds  # the kind of value in each column, or TEXT
    spans: Array  # see `column_spans`
    proven_mark: str | None  # the decimal mark that its cells prove
    missing: str | None  # the code for a missing value, as given or as the lines above the table declare it
    question: Question | None


def find_layout(sample: Sample, hints: Hints) -> Layout:
    expected = sample.expected()
    data, width = sample.data_rows(expected, largest=hints.first_line is None)
    hits, misses = hits_and_misses(sample.kinds, expected)
    nearby = [row for row in range(data[0] + 1) if sample.rows[row]]
    nearby = [] if hints.header is False else nearby[:1] if hints.first_line else nearby[-8:]
    spans, question = column_spans(sample.grid, data, width), None
    rows = {row: _names(sample, row, width, spans) for row in nearby}
    top = _header(sample, rows, expected, data, width)
    if top is None and not hints.header:
        _check_commas(sample, data, sample.rows[nearby[-2]] if len(nearby) > 1 else [], width)
        # Rows with a bad cell belong to the table even before its first good row.
        belongs = (np.count_nonzero(sample.kinds, axis=1) > 1) & (hits >= misses) & ~sample.comments
        top = start = int(np.flatnonzero(~belongs[: data[0]]).max(initial=-1)) + 1
        names = []
    else:
        top = nearby[-1] if top is None else top
        names = rows[top]
        _check_commas(sample, data, sample.rows[top] if hints.row_names is None else [], width)
        if len(names) == width - 1 and (sample.grid.spaced or len(sample.rows[top]) < width):
            names, question = _completed(names, sample, top, data, hints.row_names)
        # Units or a second row of names have words, dashes or nothing where the data has values.
        is_unnamed = np.array([row[:1] in ([], [""], ["-"]) for row in sample.rows])
        is_remark = sample.comments | ((hits == 0) & ((misses > 0) | is_unnamed))
        start = next((row for row in range(top + 1, data[0]) if not is_remark[row]), max(data[0], top + 1))
    names = names + [""] * (width - len(names))
    expected = np.pad(expected, (0, len(names)), constant_values=TEXT)[: len(names)]
    if not (expected >= NUMBER).any():
        raise InputError("No table can be made out: the rows differ too much in length.")
    valued = np.flatnonzero(expected >= NUMBER).tolist()
    mark, _, _ = evidence([row[i] for row in sample.rows[start:] for i in valued if i < len(row)])
    code = _MISSING_CODE.search("\n".join(map(" ".join, sample.rows[:top])))
    missing = code[1] or code[2] if code and hints.missing is None else hints.missing
    return Layout(top, start, names, expected, spans, mark, missing, question)


def _header(sample: Sample, rows: dict[int, Row], expected: Kinds, data: list[int], width: int) -> int | None:
    """Of these rows, the one that names most columns of values."""
    best, most, below = None, (False, 0), [sample.rows[row] for row in data[1:200]]
    for row, names in reversed(rows.items()):
        if best is not None and not sample.rows[row + 1]:
            break
        kinds = kinds_of_rows([names], len(expected))
        (hits,), (misses,) = hits_and_misses(kinds, expected)
        valued = [column for column in np.flatnonzero(expected >= NUMBER).tolist() if kinds[0, column]]
        figures = {column: names[column] for column in valued if kinds[0, column] == NUMBER}
        if _are_labels(figures, below, beside_words=misses > 0):
            hits, misses = 0, misses + hits
        fits = width - 1 <= len(names) <= width or not (sample.grid.spaced or sample.comments[row])
        if fits and any(names[1:]) and misses >= max(hits, 1):
            merit = (not sample.comments[row], len({names[column] for column in valued}) - hits)
            if best is None or merit > most or (merit == most and best == row + 1 and _heads(sample, row)):
                best, most = row, merit
    return best


def _names(sample: Sample, row: int, width: int, spans: Array) -> Row:
    """A row's cells without a comment mark or trailing blanks. Between spaces, a name may have several words."""
    names, line = sample.rows[row][: sample.widths[row]], sample.grid.line(row).expandtabs()
    if not sample.grid.spaced or '"' in line:
        return [re.sub(r"^(?:#+|//) +(?!of )", "", names[0]), *names[1:]]
    line = re.sub(r"^\s*(?:#+|//|%|\w+:)(?=\s)", lambda mark: " " * len(mark[0]), line)
    if len(phrases := PHRASE.findall(line)) == width:
        return phrases
    words = re.findall(r"\S+(?: [(\[][^)\]]*[)\]])?", line)  # "time (s)" is one name
    aligned = under_columns(line, spans) if len(phrases) > 1 else None
    return aligned or (words if len(words) == width or not sample.comments[row] else [])


def _are_labels(figures: dict[int, str], below: list[Row], *, beside_words: bool) -> bool:
    """Whether a row's numbers name their columns, as years, doses or pandas' 0, 1, 2 do."""
    texts = list(figures.values())
    under = [row[i] for i in list(figures)[-20:] for row in below if i < len(row) and row[i]]
    if not under or not all(re.fullmatch(r"\d+(\.\d+)?", text) for text in texts):
        return False
    if len(set(texts)) < len(texts) or not is_ordered(np.array(texts, dtype=float)):
        return False
    if all(map(_YEAR.fullmatch, texts)):
        years_are_rare = sum(bool(_YEAR.fullmatch(cell)) for cell in under) < len(under) / 5
        return years_are_rare and (beside_words or len(texts) > 1)
    fractions = len(below) > 3 and not any(map(str.isdigit, under[-2 * len(below) :]))
    counting = texts == [str(number) for number in range(len(texts))] and (len(texts) > 3 or fractions)
    return len(texts) > 1 and (beside_words or counting)


def _heads(sample: Sample, upper: int) -> bool:
    """Of two rows of words the upper has the names, unless it is a title, a detail or a row of group names."""
    above, below = sample.rows[upper], sample.rows[upper + 1]
    names = [name for name in above if name]
    # A title splits into cells too, at its spaces or where a space follows a comma.
    top, bottom = sample.grid.line(upper), sample.grid.line(upper + 1)
    has_comma = sample.separator == "," and ", " in top and ", " not in bottom
    is_title = has_comma or (sample.grid.spaced and re.search(r"\S \S", top))
    is_detail = sample.comments[upper] or (len(names) == 2 and _DETAIL.fullmatch(names[0]))
    is_groups = len(set(names)) < sum(map(bool, below)) or all(map(_GENERIC.fullmatch, names))
    return len(above) == len(below) and not (is_title or is_detail or is_groups)


def _completed(
    names: Row, sample: Sample, top: int, data: list[int], row_names: bool | None
) -> tuple[Row, Question | None]:
    """A header that is one cell short. R and pandas write no name above the row names."""
    if row_names is not None:
        return [""] * row_names + names, None
    rows, kinds = [sample.rows[row] for row in data if sample.widths[row] > len(names)], sample.kinds[data[0]]
    if kinds[:2].tolist() == [DATE, DATE]:  # one name for a date and its time
        return [names[0], "", *names[1:]], None
    labels = [sample.rows[row][0] for row in data]
    if (
        not rows
        or len(set(labels)) < len(labels)
        or IDENTIFIER.fullmatch(names[0])
        or COUNTER.fullmatch(names[0])
    ):
        return names, None
    whole, ends_in_remark = all(map(str.isdigit, labels)), kinds[len(names)] == TEXT
    is_from_r = all(sample.grid.line(row).startswith('"') for row in (top, *data))
    if is_from_r or (whole and labels[0] in {"0", "1"}) or (kinds[0] != NUMBER and not ends_in_remark):
        return ["", *names], None
    examples = {True: [quoted(row[1]) for row in rows], False: [quoted(row[0]) for row in rows]}
    question = ask(
        f"The header is one cell short. Which column is {quoted(names[0])}?", "row_names", examples
    )
    return names, question if whole and not ends_in_remark else None


def _check_commas(sample: Sample, data: list[int], header: Row, width: int) -> None:
    """x,y above 1,5,2,5 has decimal commas that nothing tells from the separators."""
    lines = [sample.grid.line(row) for row in data if len(sample.rows[row]) == width]
    is_short = 0 < len(header) < width <= 2 * len(header) and (len(header) > 1 or header[0].isalnum())
    is_torn = (re.fullmatch(r'[^."]*\d,\d+(\.\d+)?[^\d,]{0,2}', line) for line in lines)
    if is_short and sample.separator == "," and all(is_torn):
        cause = "has only one column" if len(header) == 1 else "needs another separator, such as semicolons"
        raise InputError(
            f"The header is shorter than the rows, such as {quoted(lines[0])}. If those are decimal or thousands "
            f"commas, the table {cause}. If not, name every column or say that there is no header."
        )
