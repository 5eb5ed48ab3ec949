"""Reading what a line-fitting program printed: labelled numbers, or columns. The text is matched, never run."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gdcore.arrays import Array
from gdcore.errors import InputError
from gdcore.numerals import exact
from gdcore.problems.problem import Problem

MAX_CHARACTERS = 1_000_000
#: What tutorials call each quantity, without underscores or brackets. "both" is w and b in one vector.
NAMES = {
    "step": "step iteration iter itr epoch i it t k",
    "w": "w m a slope weight weights coef coefficient theta1 θ1 w1 b1 beta1 mcurr",
    "b": "b c intercept bias theta0 θ0 w0 b0 beta0 bcurr",
    "loss": "loss cost error err mse j l",
    "both": "theta thetas θ params parameters p beta",
}
MEANINGS = {name: meaning for meaning, names in NAMES.items() for name in names.split()}

NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan\b|inf\b)"
#: In a labelled number, a comma between digits separates thousands if it can, and is otherwise a decimal mark.
GROUPED = r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?!\d)"
LABELLED = re.compile(
    rf"""(?<![\w/.])(?P<name>[^\W\d]\w*+(?:\[\d\])?)[ \t]*+[:=#]?[ \t]*+
    (?: \[(?P<vector>[-+\d.,enaif \t]*)\]
      | [\[(]*(?P<number>{GROUPED}|[-+]?\d+,\d+(?:e[-+]?\d+)?|{NUMBER}) )""",
    re.VERBOSE,
)
#: What numpy and torch print around a number.
WRAPPING = re.compile(
    r"(?:np\.\w+|tensor|array)\(|,? ?(?:requires_grad|grad_fn|dtype)=[\w.<>]+|parameter containing:"
)
COUNT_FIRST = re.compile(r"(?<![\d,])(\d[\d,]*+) (iteration|epoch|step)s?\b(?! *[:=]? *\d)")
SEPARATORS = re.compile(r"[\s,;:|()\[\]]+")
SUBSCRIPTS = str.maketrans("₀₁−", "01-")
#: Longer lines are not a loop's progress, and would be slow to search.
LONGEST_LINE = 400


@dataclass(frozen=True, eq=False)
class Printed:
    """The columns of `values` are w, b and any loss. Unless `is_named`, that order is only a guess."""

    values: Array  # (rows, 2) or (rows, 3)
    steps: Array | None
    is_named: bool

    @property
    def losses(self) -> Array | None:
        return self.values[:, 2] if self.values.shape[1] > 2 else None

    def at_most(self, rows: int) -> Self:
        """The early rows, which show a slip best. If rows are numbered, some later ones too, and the last."""
        count = len(self.values)
        kept = np.arange(min(rows, count))
        if self.steps is not None and count > rows:
            later = np.geomspace(rows // 2, count - 1, rows // 2).round().astype(np.intp)
            kept = np.union1d(kept[: rows // 2], later)
        return replace(self, values=self.values[kept], steps=None if self.steps is None else self.steps[kept])

    @np.errstate(all="ignore")
    def arranged_for(self, problem: Problem) -> Self:
        """Of three unnamed columns, the loss is the one that is most like the loss at the other two."""
        if self.is_named or self.losses is None:
            return self

        def unlikeness(order: list[int]) -> float:
            params, losses = self.values[:, order[:2]], self.values[:, order[2]]
            ratios = np.abs(np.log(problem.loss(np.stack([params, params[:, ::-1]])) / losses))
            return float(np.median(np.nan_to_num(ratios, nan=np.inf), axis=1).min())

        return replace(self, values=self.values[:, min([[0, 1, 2], [1, 2, 0]], key=unlikeness)])

    def as_columns(self) -> str:
        """Text that reads back as the same rows."""
        names, table = ["w", "b", "loss"][: self.values.shape[1]], self.values
        if self.steps is not None:
            names, table = ["step", *names], np.column_stack([self.steps, table])
        rows = [" ".join(map(exact, row)) for row in table.tolist()]
        return "\n".join([" ".join(names)] * self.is_named + rows)


def read_printed(text: str) -> Printed:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"That is more than {MAX_CHARACTERS:,} characters. Paste the first few hundred lines."
        )
    lines = [line for line in text.lower().translate(SUBSCRIPTS).splitlines() if len(line) <= LONGEST_LINE]
    lines = [WRAPPING.sub("", line) for line in lines]
    records, is_named = _labelled(lines), True
    if sum(map(_is_whole, records)) < 2:
        columns, is_named = _columns(lines)
        records = columns or records
    rows = [record for record in records if _is_whole(record)]
    if len(rows) < 2:
        found = "only the loss" if sum("loss" in record for record in records) > 1 else "too little"
        raise InputError(
            f"This text has {found} to check. Print w and b on at least two lines, "
            "such as “Iteration 100: w = 1.2, b = 0.4, cost = 8.1”."
        )
    rows, steps = _numbered(rows)
    names = ["w", "b", "loss"] if any("loss" in row for row in rows) else ["w", "b"]
    return Printed(np.array([[row.get(name, np.nan) for name in names] for row in rows]), steps, is_named)


def _is_whole(record: dict[str, float]) -> bool:
    return "w" in record and "b" in record


def _meaning(name: str) -> str | None:
    """A name such as "train_loss" or "current_w" goes by its last word, but "grad_w" and "dj_dw" do not."""
    *before, last = name.split("_")
    is_qualified = {"train", "training", "current", "new", "updated", "total"}.issuperset(before)
    return MEANINGS.get(re.sub(r"[_\[\]]", "", name)) or (MEANINGS.get(last) if is_qualified else None)


def _labelled(lines: list[str]) -> list[dict[str, float]]:
    """One record may take several lines. It ends when a line gives something that it has already."""
    records: list[dict[str, float]] = [{}]
    for line in lines:
        fields = _fields(COUNT_FIRST.sub(r"\2 \1;", line))
        if fields.keys() & records[-1].keys() or ("step" in fields and _is_whole(records[-1])):
            records.append({})
        records[-1] |= fields
    return records


def _fields(line: str) -> dict[str, float]:
    fields: dict[str, float] = {}
    for match in LABELLED.finditer(line):
        meaning, number = _meaning(match["name"]), match["number"]
        if number:
            number = number.replace(",", "" if re.fullmatch(GROUPED, number) else ".")
        numbers = [float(each) for each in re.findall(NUMBER, number or match["vector"])]
        is_vector = meaning in {"w", "both"} and len(numbers) > 1
        if is_vector and (len(numbers) > 2 or re.search(r"\b(b|bias|intercept) *[:=]", line)):
            raise InputError("That has several weights. This page fits one x; in Python, check takes more.")
        if is_vector:
            fields = dict(zip("wb", numbers, strict=True)) | fields
        elif meaning and len(numbers) == 1:
            fields.setdefault(meaning, numbers[0])
    return fields


def _columns(lines: list[str]) -> tuple[list[dict[str, float]], bool]:
    """The lines that hold only numbers, and whether a line above them names their columns."""
    header: list[str | None] = []
    rows: list[list[float]] = []
    for line in lines:
        words = [word for word in SEPARATORS.split(line) if word]
        if words and all(re.fullmatch(NUMBER, word) for word in words):
            rows.append([float(word) for word in words])
        elif not rows and {"w", "b"} <= set(meanings := [_meaning(word) for word in words]):
            header = meanings
    if not rows:
        return [], True
    width = int(np.bincount([len(row) for row in rows]).argmax())
    table = np.array([row for row in rows if len(row) == width])
    if len(header) == width - 1:  # pandas prints no name above its index
        header = [None if "step" in header else "step", *header]
    if not (is_named := len(header) == width):
        is_counting = width > 2 and np.isfinite(table[:, 0]).all() and _can_be_steps(table[:, 0])
        header = ["step", "w", "b", "loss"] if is_counting else ["w", "b", "loss"] if width > 1 else ["loss"]
        if width > len(header):
            raise InputError(
                f"There are {width} columns. Name them on a first line, such as “step w b loss”."
            )
    return [
        {name: value for name, value in zip(header, row, strict=False) if name} for row in table
    ], is_named


def _can_be_steps(numbers: Array) -> bool:
    return bool((numbers == numbers.round()).all() and numbers[0] >= 0 and (np.diff(numbers) > 0).all())


def _numbered(rows: list[dict[str, float]]) -> tuple[list[dict[str, float]], Array | None]:
    """Among numbered rows, a first without a number is the start, and any other is a summary."""
    numbered = [row for row in rows if "step" in row]
    if not numbered or ("step" in rows[0] and len(numbered) < 2):
        return rows, None
    steps = np.array([row["step"] for row in numbered])
    if "step" not in rows[0]:  # "iteration 0" then comes after a step
        numbered, steps = [rows[0], *numbered], np.append(0, steps + (steps[0] == 0))
    if len(steps) > 2 and steps[-1] == steps[-2]:  # the last row, printed again as the result
        numbered, steps = numbered[:-1], steps[:-1]
    if not (np.isfinite(steps).all() and _can_be_steps(steps)):
        raise InputError("The step numbers must be whole and must rise. Paste the output of one run.")
    return numbered, steps
