"""The numbers that someone's loop recorded, and how far each may be from the number that the loop held."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Indices, as_floats, detached, finite
from gdcore.errors import InputError
from gdcore.problems.problem import Problem
from gdcore.sweeps import MAX_STEPS

#: The significant digits that float32 and float64 can be trusted to.
SINGLE_DIGITS, DOUBLE_DIGITS = 7, 15
#: Nobody rounds to more significant digits than this, so longer numbers are as the loop held them.
MOST_PRINTED_DIGITS = 12


@dataclass(frozen=True, eq=False)
class History:
    """It ends before the first row that is not finite."""

    steps: Indices  # (rows,)
    params: Array  # (rows, d)
    rounding: Array  # (rows, d): the most that printing or storing can have changed each number by
    overflow: int | None = None  # the step of the row that was not finite

    @property
    def is_thinned(self) -> bool:
        return bool((np.diff(self.steps) > 1).any())

    @property
    def is_motionless(self) -> bool:
        return len(self.params) > 1 and bool((self.params == self.params[0]).all())

    @property
    def is_rounded(self) -> bool:
        return bool(self.rounding[1:].any())

    def columns(self, order: Indices) -> Self:
        return replace(self, params=self.params[:, order], rounding=self.rounding[:, order])

    def renumbered(self, steps: Indices) -> Self:
        """The same rows, taken to belong to other steps."""
        gap = int(np.diff(steps)[-1]) if len(steps) > 1 else 1
        return replace(self, steps=steps, overflow=self.overflow and int(steps[-1]) + gap)

    def from_zero(self) -> Self:
        """With a start of exactly zero put before it."""
        zero = np.zeros_like(self.params[:1])
        params, rounding = np.vstack([zero, self.params]), np.vstack([zero, self.rounding])
        return replace(self, steps=np.append(0, self.steps), params=params, rounding=rounding)


@np.errstate(all="ignore")
def read_history(problem: Problem, path: Any, steps: ArrayLike | None) -> History:
    params = rows_of(path, "The path")
    if params.shape[1] != problem.size:
        raise InputError(
            f"Each row of the path needs the problem's {problem.size} parameters, and has {params.shape[1]}."
        )
    if len(params) < 2:
        raise InputError("The path needs at least two rows: the start, and the parameters after a step.")
    numbers = _step_numbers(steps, len(params))
    usable = np.isfinite(params).all(axis=1) & np.isfinite(problem.loss(params))
    if not usable[0]:
        raise InputError("The loss is not a finite number at the path's first row. Record the start too.")
    end = len(params) if usable.all() else int(usable.argmin())
    is_integer_array = "int" in str(getattr(path, "dtype", getattr(_last_row(path), "dtype", "")))
    rounding = np.zeros_like(params[:end]) if is_integer_array else rounding_of(params[:end])
    return History(numbers[:end], params[:end], rounding, None if usable.all() else int(numbers[end]))


def rows_of(values: Any, name: str) -> Array:
    """Lists, arrays or tensors as (rows, numbers). A row may be in pieces, such as (weights, intercept)."""
    if isinstance(values, list | tuple):
        values = [_flattened(row, name) for row in values]
    array = as_floats(values, name)
    if not array.ndim or not array.size:
        raise InputError(f"{name} must be a list or an array, with a row for each recorded step.")
    return array.reshape(len(array), -1).copy()


def is_one_array(path: Any) -> bool:
    """Whether a list's last rows are the very same memory, which no loop that copies can record."""
    if not isinstance(path, list | tuple) or len(path) < 3:  # a last row may merely have been added twice
        return False
    if isinstance(path[-1], list) and path[-1] is path[-3]:
        return True
    pairs = zip(_pieces(path[-3]), _pieces(path[-1]), strict=False)
    return any(
        np.shares_memory(np.asarray(detached(one)), np.asarray(detached(other))) for one, other in pairs
    )


@np.errstate(all="ignore")
def rounding_of(values: Array) -> Array:
    """(rows, columns): half a unit of the last digit that each number was written with.

    1.5 may be 1.500 with its zeros dropped, so a number is given as many digits as the longest one of its
    size in its column. That suits fixed decimals, significant digits, and printing that switches between them.
    """
    sizes = np.abs(np.where(np.isfinite(values), values, 0))
    decades = np.floor(np.log10(np.where(sizes > 0, sizes, 1)))
    digits = _significant_digits(sizes, decades)
    if len(values) == 1:
        return np.asarray(0.5 * 10 ** (decades + 1 - digits))

    # The start is often round by choice, or was added unrounded, so it is no guide to the format.
    rounding = np.empty_like(sizes)
    for column in range(values.shape[1]):
        decade, length, is_zero = decades[:, column], digits[:, column], sizes[:, column] == 0
        later = (np.arange(len(values)) > 0) & ~is_zero
        if not later.any():
            rounding[:, column] = 0.5
            continue
        for size in np.unique(decade[later]):
            rounding[decade == size, column] = 0.5 * 10 ** (size + 1 - length[later & (decade == size)].max())
        finest = rounding[later, column].min()
        rounding[is_zero, column] = min(finest, 0.5)
        if not is_zero[0]:
            as_written, as_the_rest = 0.5 * 10 ** (decade[0] + 1 - np.array([length[0], length[later].max()]))
            rounding[0, column] = min(as_written, max(finest, as_the_rest))
    is_unrounded = (rounding <= 10.0**-MOST_PRINTED_DIGITS * sizes)[1:][sizes[1:] > 0]
    if is_unrounded.any() and is_unrounded.all():
        rounding[1:] = 0
    # A column of zeros shows no format, but is unlikely to have started less exactly than the others.
    if (has_digits := sizes[1:].any(axis=0)).any():
        rounding[0, ~has_digits] = rounding[0, has_digits].max()
    return rounding


def _significant_digits(sizes: Array, decades: Array) -> Array:
    """The fewest digits that give each number back, as a float32 if all of them are that."""
    is_single = (sizes == sizes.astype(np.float32)).all()
    most, error = (SINGLE_DIGITS, 1e-7) if is_single else (DOUBLE_DIGITS, 1e-15)
    digits = np.full(sizes.shape, float(most))
    for count in range(most - 1, 0, -1):
        units = sizes / 10 ** (decades + 1 - count)
        digits[np.abs(units - units.round()) <= error * units] = count
    return digits


def _step_numbers(steps: ArrayLike | None, rows: int) -> Indices:
    numbers = np.arange(rows) if steps is None else finite(steps, "steps")
    if numbers.shape != (rows,):
        raise InputError(
            f"steps must list the step of each of the path's {rows:,} rows, such as [0, 100, 200]."
        )
    if (numbers % 1).any() or numbers[0] < 0 or (np.diff(numbers) <= 0).any():
        raise InputError("steps must be whole numbers that rise, from 0 or later.")
    if numbers[-1] > MAX_STEPS:
        raise InputError(f"At most {MAX_STEPS:,} steps can be checked. Give the first part of the path.")
    return numbers.astype(np.intp)


def _last_row(path: Any) -> Any:
    """A list's last row stands for its type, since a start is often typed as whole numbers."""
    return path[-1] if isinstance(path, list | tuple) else path


def _flattened(row: Any, name: str) -> Array:
    return np.concatenate([np.empty(0), *(as_floats(piece, name).ravel() for piece in _pieces(row))])


def _pieces(row: Any) -> list[Any]:
    return list(row) if isinstance(row, list | tuple) else [row]
