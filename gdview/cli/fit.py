"""`gdlab fit`: gradient descent on a file, beside the exact answer."""

import argparse
import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path

import numpy as np

from gdcore import InputError, LeastSquares, Logistic, Run, descend, tune
from gdcore.analysis.rates import TRIAL_STEPS
from gdcore.data.datasets import Dataset, Scaling
from gdcore.numerals import brief, counted, rounded_down, upper_bound
from gdcore.optimizers import Plain
from gdcore.recording import progress
from gdcore.sweeps import MAX_STEPS, Sweep, most_steps
from gdcore.tables import MAX_BYTES, Hints, Selection, Table, read_table
from gdview.cli.terminal import say

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "aligned": "  ", "comma": ",", "semicolon": ";"}
_MARKS = {"point": ".", "comma": ","}
#: An answer key needs every digit, so a default run goes on until only rounding is left.
_TOLERANCE = 1e-16
_STEPS_IF_ENDLESS = 1000
_DROPPED_SHOWN = 5
#: Trial rates for log loss are run on a sample of at most this many rows.
_TRIAL_ROWS = 4000
#: The budget of the search for a remedy: about a second.
_REMEDY_EFFORT = 1_000_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a CSV, TSV, text, ARFF, xlsx, xls or ods file; - for standard input")
    add(
        "--x",
        action="append",
        metavar="COL",
        help="a feature: a header, or a position from 1; may be repeated",
    )
    add("--y", metavar="COL", help="the target")
    add("--rate", type=float, metavar="R", help="the learning rate (default: the best for the curvature)")
    add("--steps", type=int, metavar="N", help=f"default: until converged, up to {MAX_STEPS:,}")
    add("--raw", action="store_true", help="do not standardise x")
    add("--half", action="store_true", help="use half the mean squared error")
    add("--logistic", action="store_true", help="classify: y holds labels, and the loss is log loss")
    add("--positive", metavar="LABEL", help="the class to set against the rest (default: the last of two)")
    add("--degree", type=int, default=1, metavar="N", help="add the powers 2 to N of a single x")
    add("--l2", type=float, default=0, metavar="L", help="add (L/2)|w|^2 for the weights descended on")
    add("--json", action="store_true", help="print JSON; notes on the file go to standard error")

    add = parser.add_argument_group("correcting how the file is read").add_argument
    switch = argparse.BooleanOptionalAction
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add(
        "--separator",
        type=lambda word: _SEPARATORS.get(word, word),
        help="a character, tab, space or aligned",
    )
    add("--decimal", type=lambda word: _MARKS.get(word, word), help="the decimal mark: point or comma")
    add("--header", action=switch, help="whether a row names the columns")
    add("--day-first", action="store_const", const=True, help="01/02/2024 is 1 February")
    add("--month-first", action="store_const", const=False, dest="day_first", help="01/02/2024 is January 2")
    add("--month-year", action="store_const", const=True, help="Jan-05 is January 2005")
    add("--month-day", action="store_const", const=False, dest="month_year", help="Jan-05 is 5 January")
    add("--row-names", action=switch, help="whether a header one cell short leaves out the first column")
    add("--first-line", type=int, metavar="N", help="where the table starts, header included")
    add("--last-line", type=int, metavar="N", help="where it ends")
    add(
        "--missing",
        metavar="NUMBER",
        type=lambda word: "" if word == "none" else word,
        help="a number that stands for a missing value, such as -999; or none",
    )
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")


def run(args: argparse.Namespace) -> None:
    if args.logistic and args.half:
        raise InputError("--half is for squared error, so it does not go with --logistic.")
    if not args.logistic and args.positive is not None:
        raise InputError("--positive is for classifying. Add --logistic.")
    scaling: Scaling = "raw" if args.raw else "standardised"
    with _progress() as show:
        show("Reading the file")
        table, selection = _read(args)
        data = selection.dataset.with_powers(args.degree).scaled(scaling)
        problem = data.logistic(args.l2) if args.logistic else data.least_squares(args.half, args.l2)
        result = _descend(data, problem, args.rate, args.steps, show)
        show("Judging the run")
        verdict = result.verdict
        # Only the changes that the flags can make.
        allowed = {"rate", "steps", "penalty", *(["standardise"] if args.raw else [])}
        advice = "" if args.json else verdict.advice(allowed, effort=_REMEDY_EFFORT).text
    unknown = np.full(problem.size, np.nan)
    with np.errstate(all="ignore"):
        # After an overflow the last finite step is not where the run ended.
        ending = unknown if result.cut_short else result.params[-1]
        minimum = unknown if problem.minimum is None else problem.minimum
        found, exact = data.in_original_units(np.array([ending, minimum])).tolist()
    loss = math.nan if result.cut_short else float(result.losses[-1])
    notes = [*table.notes, *selection.notes, *_dropped(selection)]
    if (bowl := problem.near_minimum) and len(bowl.curvatures) < problem.size:
        notes.append(
            "The x columns depend on one another, so many fits are equally good. These are two of them."
        )

    if args.json:
        say(notes[1:], sys.stderr)
        report = {
            "rows_used": selection.rows_used,
            "rows_dropped": selection.rows_dropped,
            "weights": [_defined(weight) for weight in found[:-1]],
            "intercept": _defined(found[-1]),
            "loss": _defined(loss),
            "exact_weights": [_defined(weight) for weight in exact[:-1]],
            "exact_intercept": _defined(exact[-1]),
            "stability_limit": _defined(problem.stability_limit),
            "verdict": verdict.kind,
        }
        print(json.dumps(report, indent=2))
        return
    if isinstance(problem, Logistic):
        task = f"{data.y_name} ({data.classes[1]} = 1, {data.classes[0]} = 0)"
        limit, about_limit, weight = problem.safe_rate, "every step goes down below", "weight"
        loss_name = "log loss"
    else:
        task, limit, about_limit, weight = (
            data.y_name,
            problem.stability_limit,
            "the stability limit is",
            "slope" if args.degree == 1 else "weight",
        )
        loss_name = "loss (1/2n)" if args.half else "loss (1/n)"
    digits = 14 if math.isclose(result.rate, limit, rel_tol=1e-5) else 6
    labels = [
        *(f"{weight} of {name}" for name in data.x_names),
        "intercept",
        loss_name + " + penalty" * bool(problem.l2),
    ]
    exact_cells = ["none" if problem.minimum is None else _digits(value) for value in exact]
    rows = list(
        zip(labels, map(_digits, [*found, loss]), [*exact_cells, _digits(problem.least_loss)], strict=True)
    )
    if isinstance(problem, Logistic) and not result.cut_short:
        best = "none" if problem.minimum is None else f"{problem.accuracy(minimum):.1%}"
        rows.append(("accuracy", f"{problem.accuracy(ending):.1%}", best))
    lines = [
        *notes,
        "",
        f"Fitting {task} on {selection.rows_used:,} rows, with x {scaling}.",
        f"{counted(result.method.steps, 'step')} from zero at rate {brief(result.rate, digits)}; "
        f"{about_limit} {upper_bound(limit, result.rate, digits)}.",
        "",
        *_aligned([("in the file's units", "descent", "exact"), *rows]),
        "",
        f"Verdict: {verdict.kind}. {verdict.heading}. {verdict.reason} {verdict.explanation}".rstrip(),
        *filter(None, [advice]),
    ]
    say(lines, sys.stdout)


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    """One line on a terminal that says what is going on, and is gone before anything else is printed."""

    def show(doing: str) -> None:
        if sys.stderr.isatty():
            print(f"\r{doing:<40}\r", end="", file=sys.stderr, flush=True)

    token = progress.set(lambda step, steps: show(f"Step {step:,} of {steps:,}"))
    try:
        yield show
    finally:
        progress.reset(token)
        show("")


def _read(args: argparse.Namespace) -> tuple[Table, Selection]:
    hints = Hints(**{field.name: getattr(args, field.name) for field in fields(Hints)})
    with sys.stdin.buffer if args.file == "-" else Path(args.file).open("rb") as file:
        table = read_table(file.read(MAX_BYTES + 1), hints)
    x, y = args.x, args.y
    if not x or y is None:
        given = {table.find(column) for column in x or [y] if column is not None}
        defaults = table.default_classes() if args.logistic else table.default_columns()
        spare = [name for name in defaults if name not in given] or defaults
        x, y = x or [spare[0]], spare[-1] if y is None else y
    return table, table.select_classes(x, y, args.positive) if args.logistic else table.select(x, y)


def _descend(
    data: Dataset,
    problem: LeastSquares | Logistic,
    rate: float | None,
    steps: int | None,
    show: Callable[[str], None],
) -> Run:
    start = np.zeros(problem.size)
    # What cannot be run is refused before any time goes on the exact answer or the rate.
    Sweep.checked(problem, start, [1 if rate is None else rate], 1 if steps is None else steps).check_work(0)
    show("Finding the exact answer")
    bowl = problem.near_minimum
    if rate is None and isinstance(problem, Logistic):
        show("Choosing a rate")
        rate = _logistic_rate(data, problem)
    elif rate is None:
        assert bowl is not None
        # In a very narrow valley the best rate rounds to the limit itself, where it would bounce for ever.
        rate = min(bowl.best_rate, (1 - 1e-12) * bowl.stability_limit)
    if steps is None:
        needed: float = _STEPS_IF_ENDLESS
        if bowl and 0 < rate < bowl.stability_limit:
            needed = float(bowl.steps_needed(start, rate, _TOLERANCE))
            if not problem.quadratic:  # the forecast holds only near the minimum
                needed = 2 * needed + 100
        steps = int(np.clip(needed, 1, most_steps(problem)))

    return descend(problem, start, rate, steps)


def _logistic_rate(data: Dataset, problem: Logistic) -> float:
    """The quickest rate on a sample, if all the rows can rest at it too."""
    sample = data.sample(_TRIAL_ROWS)
    if sample is not data and not np.ptp(sample.x, axis=0).all():  # a rare feature is missing from it
        return rounded_down(problem.safe_rate, 2)
    trial = problem if sample is data else sample.logistic(problem.l2)
    rate = tune(trial, np.zeros(trial.size), Plain(), max(1, min(TRIAL_STEPS, most_steps(trial, runs=20))))
    bowl = problem.near_minimum
    return rate if sample is data or not bowl else min(rate, rounded_down(bowl.best_rate, 2))


def _dropped(selection: Selection) -> list[str]:
    if not selection.rows_dropped:
        return []
    shown = selection.dropped[:_DROPPED_SHOWN]
    more = selection.rows_dropped - len(shown)
    return [
        f"Dropped {counted(selection.rows_dropped, 'row')}:",
        *(f"  line {row.line:,}, {row.column} = “{row.text}”: {row.why}" for row in shown),
        *([f"  and {more:,} more"] if more else []),
    ]


def _defined(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


def _digits(value: float) -> str:
    return f"{value + 0.0:.10g}" if math.isfinite(value) else "overflowed"


def _aligned(rows: Sequence[tuple[str, str, str]]) -> list[str]:
    width = max(len(label) for label, _, _ in rows)
    return [f"{label:<{width}}  {found:>17}  {exact:>17}" for label, found, exact in rows]
