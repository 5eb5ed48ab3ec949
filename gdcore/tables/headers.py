"""Which row names the columns."""

import re
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Indices
from gdcore.errors import InputError
from gdcore.tables.hints import Hints
from gdcore.tables.kinds import DATE, NUMBER, TEXT, Kinds, Row, hits_and_misses, kinds_of_rows
from gdcore.tables.separators import Sample
from gdcore.tables.wording import quoted

#: How a comment line starts. #1, #N/A, #DIV/0! and the colour #ff8800 are cells.
COMMENT = r"(?:#+(?:$|[ \t#=-]|[A-Za-z]+[ :=])|//|% |```)"
IDENTIFIER = re.compile(r"(?i:#|№|unnamed: \d+|(?:.*[ ._-])?id)|.*[a-z](?:Id|ID)")
#: Names for a row number that may also name a quantity, as NO and index do.
COUNTER = re.compile(
    r"(?i)n[or°º]\.?|s(?:[lr]|erial)?[ ._]*no\.?|row(?:[ ._]?(?:name|no|num|number))?s?"
    r"|obs|observation|record|case|idx|index|serial"
)
_UNIT = re.compile(
    r"(?i)[(\[<].*[)\]>]|[^\w\s]+|.*[°%$€£µ²³].{0,3}|in .+|\w{1,4}/\w{1,4}(?:\^?\d)?"
    r"|[kmcnu]?(?:m|g|s|l|v|a|w|j|n|pa|hz|mol)[23]?|[kcfh]|deg ?[cf]?|sec|min|hrs?|yrs?|ft|in|mi|lbs?|oz"
    r"|mph|kwh|hpa|bar|psi|pp[mb]|db|rpm|usd|eur|gbp|sq ?ft|pcs|percent|celsius|kelvin|inches|feet"
    r"|(?:second|minute|hour|day|week|month|year|dollar|euro|pound|met(?:er|re)|gram|degree|unit|point)s"
    r"|thousands|millions"
)
#: How a line of details about the file starts.
_DETAIL = re.compile(
    r"(?i).*:|author|title|source|notes?|name|file(?:name)?|project|experiment|operator|instrument|location"
    r"|(?:created|exported|prepared)\b.*"
)
#: Names that say nothing of what a column measures.
_GENERIC = re.compile(
    r"(?i:(?:column|col|field|var|unnamed:)[ _]?\d+|(?:in)?dependent.*|data|info\w*"
    r"|(?:detail|value|input|output|feature|target|label|predictor|response|result|measurement)s?)|[VX]\d+|[A-F]"
)
_YEAR = re.compile(r"(?:19|20)\d\d")


class Header(NamedTuple):
    row: int
    names: Row


def find_header(sample: Sample, expected: Kinds, data: Indices, width: int, hints: Hints) -> Header | None:
    """The best of the rows just above the `data` rows, or the first of those if it reads as names."""
    first = int(data[0])
    nearby = [row for row in range(first + 1) if sample.rows[row]]
    nearby = nearby[:1] if hints.first_line else nearby[-8:]
    rows = [_names(sample, row, width) for row in nearby]
    kinds = kinds_of_rows(rows, len(expected))
    hits, misses = hits_and_misses(kinds, expected)
    columns = np.flatnonzero(expected >= NUMBER).tolist()
    below = [sample.rows[row] for row in data[1:200]]

    merits: dict[int, tuple[bool, bool, int, int, int]] = {}
    for index, (row, names) in reversed(list(enumerate(zip(nearby, rows, strict=True)))):
        if merits and not sample.rows[row + 1]:
            break
        figures = {column: names[column] for column in columns if kinds[index, column] == NUMBER}
        labels = _are_labels(figures, below, beside_words=bool(misses[index]))
        comment = bool(re.match(COMMENT, sample.rows[row][0]))
        title = not any(names[1:]) or ((sample.spaced or comment) and len(names) not in {width, width - 1})
        if not title and (labels or misses[index] >= max(hits[index], 1)):
            named = [names[column] for column in columns if column < len(names) and names[column]]
            count = (len(named) if len(set(named)) > 1 else 1) - (0 if labels else hits[index])
            second = index > 0 and (
                _are_units(names, rows[index - 1])
                or (
                    not labels
                    and (kinds[index - 1] < NUMBER).all()
                    and _heads(sample, nearby[index - 1], row)
                )
            )
            merits[index] = (not second, not comment, count, misses[index], index)
    if not merits and not hints.header:
        _check_commas(sample, data, sample.rows[first - 1] if first else [], width)
        return None
    best = max(merits, key=merits.__getitem__, default=len(nearby) - 1)
    names = rows[best]
    if sample.spaced or len(sample.rows[nearby[best]]) < width:
        _check_commas(sample, data, names, width)
        if len(names) == width - 1 and sample.kinds[first, :2].tolist() == [DATE, DATE]:
            names = [names[0], "", *names[1:]]  # one name for a date and its time
        elif len(names) == width - 1 and _has_row_names(sample, data, names, width):
            names = ["", *names]
    return Header(nearby[best], names)


def _names(sample: Sample, row: int, width: int) -> Row:
    """A row's cells without a comment mark or trailing blanks, and fitted to `width` if spaces split it."""
    names = list(sample.rows[row])
    while names and not names[-1]:
        names.pop()
    if not sample.spaced:
        return [re.sub(r"^(?:#+|//) +(?!of )", "", names[0]), *names[1:]]
    if len(names) < width - 1:  # only the rows below are spread out
        names = " ".join(names).split()
    if len(names) > width and re.fullmatch(r"\W+|.*:", names[0]):  # "# x y", "Data: y x"
        names = names[1:]
    if len(names) > width:  # "time (s) distance (m)"
        names = re.findall(r"\S+(?: [(\[][^)\]]*[)\]])?", " ".join(names))
    return names


def _are_labels(figures: dict[int, str], below: list[Row], *, beside_words: bool) -> bool:
    """Whether a row's numbers name their columns, as years, doses or pandas' 0, 1, 2 do."""
    texts = list(figures.values())
    under = [
        row[column] for row in below for column in list(figures)[:20] if column < len(row) and row[column]
    ]
    if not under or not all(re.fullmatch(r"\d+(\.\d+)?", text) for text in texts):
        return False
    steps = np.diff(np.array(texts, dtype=float))
    if not ((steps > 0).all() or (steps < 0).all()):
        return False
    if all(map(_YEAR.fullmatch, texts)):
        rare = sum(bool(_YEAR.fullmatch(cell)) for cell in under) < len(under) / 5
        return rare and (beside_words or len(texts) > 1)
    counting = texts == [str(number) for number in range(len(texts))]
    fractions = len(below) > 3 and all(
        column < len(row) and not row[column].isdigit() for row in below[:20] for column in list(figures)[-2:]
    )
    return len(texts) > 1 and (beside_words or (counting and (len(texts) > 3 or fractions)))


def _are_units(names: Row, above: Row) -> bool:
    cells = [name for name in names if name]
    units = sum(bool(_UNIT.fullmatch(cell[:80])) for cell in cells)
    return units > len(cells) / 2 and sum(map(bool, above)) >= len(cells)


def _heads(sample: Sample, upper: int, lower: int) -> bool:
    """Of two rows of words the upper has the names, unless it is a title, a detail or a row of group names."""
    above, below = sample.rows[upper], sample.rows[lower]
    names = [name for name in above if name]
    # A title splits into cells too, at its spaces or where a space follows a comma.
    top, bottom = (sample.typed[sample.lines[row]] for row in (upper, lower))
    prose = (
        re.search(rb"\S \S", top)
        if sample.spaced
        else b", " in top and b", " not in bottom and sample.separator == ","
    )
    return (
        len(above) == len(below)
        and all(name or not under for name, under in zip(above, below, strict=True))
        and len(set(names)) == len(names)
        and not prose
        and not re.match(COMMENT, above[0])
        and not (len(names) == 2 and _DETAIL.fullmatch(names[0]))
        and not all(map(_GENERIC.fullmatch, names))
    )


def _has_row_names(sample: Sample, data: Indices, names: Row, width: int) -> bool:
    """R and pandas write no name above the row names, so their headers are one cell short."""
    rows = [sample.rows[row] for row in data]
    numbered = IDENTIFIER.fullmatch(names[0]) or COUNTER.fullmatch(names[0])
    if numbered or not any(len(row) >= width and row[width - 1] for row in rows):
        return False
    labels = [row[0] for row in rows]
    counted = labels[0] in {"0", "1"} and all(label.isdigit() for label in labels)
    text_last = sample.kinds[data[0], width - 1] == TEXT
    return len(set(labels)) == len(labels) and (
        counted or (sample.kinds[data[0], 0] != NUMBER and not text_last)
    )


def _check_commas(sample: Sample, data: Indices, names: Row, width: int) -> None:
    """x,y above 1,5,2,5 has decimal commas that nothing tells from the separators."""
    rows = [sample.rows[row] for row in data]
    if (
        sample.separator == ","
        and 0 < len(names) < width <= 2 * len(names)
        and (len(names) > 1 or re.fullmatch(r"\w+", names[0]))
        and all(
            re.fullmatch(r"\D*\d+,\d+(\.\d+)?\D{0,2}", ",".join(row[width - 2 : width]))
            for row in rows
            if len(row) >= width
        )
        and not any("." in cell for row in rows for cell in row[: width - 1])
    ):
        cause = "has only one column" if len(names) == 1 else "needs another separator, such as semicolons"
        raise InputError(
            f"The header is shorter than the rows, such as {quoted(','.join(rows[0]))}. "
            f"If those are decimal or thousands commas, the table {cause}. "
            "If not, name every column or say that there is no header."
        )
