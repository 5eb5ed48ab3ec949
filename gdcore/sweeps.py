"""A request for runs, checked for mistakes and against the limits on work."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array, Indices, finite
from gdcore.errors import InputError, check_choice, check_number, check_switch, check_whole
from gdcore.method import Method
from gdcore.optimizers import Optimizer, Plain
from gdcore.problems.problem import Problem
from gdcore.schedules import Constant, Schedule
from gdcore.searches import Search
from gdcore.seeds import MAX_SEED

MAX_STEPS = 100_000
MAX_RUNS = 10_000
MAX_UPDATES = 200_000_000  # runs x steps x parameters: bounds the time
MAX_RECORDED = 30_000_000  # runs x kept steps x parameters: bounds the memory
MAX_ROWS_SEEN = 20_000_000  # steps x batch size: bounds the time spent fetching rows
MAX_BATCH_WORK = 1_000_000_000  # steps x batch size x runs x parameters
MAX_EFFORT = 2_000_000_000  # steps x `Problem.effort`: about two seconds
MAX_MATRIX = 4_000_000  # runs x parameters x parameters, for Newton and BFGS: bounds the memory
#: Roughly the nanoseconds that numpy's calls take in Newton's or BFGS's update.
MATRIX_EFFORT = 50_000
ONE_VECTOR = (
    "A Problem's loss must take a stack of vectors. For a loss of one vector, use Function(loss, size)."
)


@dataclass(frozen=True, eq=False)
class Sweep:
    """Runs that differ only in their starts and rates."""

    problem: Problem
    starts: Array  # (runs, d)
    rates: Array  # (runs,)
    method: Method

    @classmethod
    def checked(
        cls, problem: Problem, start: ArrayLike, rates: ArrayLike, steps: int, **options: Any
    ) -> Self:
        if not isinstance(problem, Problem):
            raise InputError(
                "The problem must be a gdcore.Problem, such as LeastSquares(x, y) or Function(loss, 2)."
            )
        rates = _checked_rates(rates)
        starts = _checked_starts(problem, start, len(rates))
        return cls(problem, starts, rates, _checked_method(problem, steps, **options))

    def part(self, runs: slice | Indices) -> Self:
        return replace(self, starts=self.starts[runs], rates=self.rates[runs])

    def at_rates(self, rates: ArrayLike) -> Self:
        """The first run, repeated at each of these rates."""
        rates = np.asarray(rates, dtype=float)
        return replace(self, starts=np.repeat(self.starts[:1], len(rates), axis=0), rates=rates)

    def with_steps(self, steps: int) -> Self:
        return replace(self, method=replace(self.method, steps=steps))

    @property
    def has_closed_form(self) -> bool:
        return self.problem.quadratic is not None and self.method.is_plain

    @property
    def effort(self) -> int:
        """Roughly the nanoseconds that the loop takes. A count, so that it is the same on every machine."""
        batch = self.method.batch_size
        fetching = 5000 + batch * (20 + self.starts.size) if batch else 0
        calls = 3000 + MATRIX_EFFORT * self.method.optimizer.uses_curvature
        calls += self.method.search.effort if self.method.search else 0
        return self.method.steps * (calls + 10 * self.starts.size + fetching + self.step_effort)

    @property
    def step_effort(self) -> int:
        """The part of one step's effort that the numbers of runs and parameters do not bound."""
        method, runs, size = self.method, len(self.rates), self.problem.size
        # The losses and gradients that each run takes besides the step's own, and the work on its matrix.
        more, matrix = method.search.usual_trials if method.search else 0, 0
        if method.optimizer.needs_hessian:
            more, matrix = more + 2 * size, 500 + size**3
        elif method.optimizer.uses_curvature:
            matrix = 10 * size**2
        fetching = more * size * (10 + (method.batch_size or 0))
        rows = method.batch_size or self.problem.rows
        return self.problem.batch_effort(runs * (1 + more), rows) + runs * (fetching + matrix)

    def evaluations(self, steps: Any, trials: Any) -> tuple[Any, Any]:
        """The gradients and the losses that so many steps take, with so many trials of a line search among them.

        A Hessian counts as one gradient for each parameter. A search also needs the loss where each step starts.
        """
        search, hessian = self.method.search, self.problem.size * self.method.optimizer.needs_hessian
        gradients = (1 + hessian) * steps + trials * bool(search and search.needs_gradients)
        return gradients, bool(search) * steps + trials

    def check_work(self, numbers_kept: int) -> None:
        steps, batch, numbers = self.method.steps, self.method.batch_size or 0, self.starts.size
        effort = steps * self.step_effort if self.problem.has_work_limit else 0
        if self.method.optimizer.uses_curvature and numbers * self.problem.size > MAX_MATRIX:
            raise InputError(
                f"{type(self.method.optimizer).__name__} would keep {numbers * self.problem.size:,} numbers in its "
                f"matrices, and the limit is {MAX_MATRIX:,}. Use an optimizer that keeps none, such as Adam."
            )
        for doing, amount, limit, culprit in (
            ("update {:,} numbers", steps * numbers, MAX_UPDATES, "runs"),
            ("record {:,} numbers", numbers_kept, MAX_RECORDED, "runs"),
            (
                "take about {:,} operations",
                effort,
                MAX_EFFORT,
                "rows, fewer runs" if self.problem.rows else "runs",
            ),
            ("read {:,} rows", steps * batch, MAX_ROWS_SEEN, "rows in a batch"),
            ("take {:,} multiplications", steps * batch * numbers, MAX_BATCH_WORK, "runs"),
        ):
            if amount > limit:
                raise InputError(
                    f"This would {doing.format(amount)}, and the limit is {limit:,}. "
                    f"Ask for fewer {culprit} or fewer steps."
                )


def most_steps(problem: Problem, runs: int = 1) -> int:
    """The most steps that the problem's own effort allows a sweep of so many runs."""
    return min(MAX_STEPS, MAX_EFFORT // max(1, problem.effort(runs)))


def _checked_rates(values: ArrayLike) -> Array:
    rates = finite(values, "The list of rates")
    if rates.ndim != 1 or not 1 <= len(rates) <= MAX_RUNS:
        raise InputError(f"`descend` takes one rate, and `sweep` a list of between 1 and {MAX_RUNS:,}.")
    if rates.min() <= 0:
        raise InputError(f"A learning rate must be greater than zero, not {rates.min():g}.")
    return rates.copy()


@np.errstate(all="ignore")
def _checked_starts(problem: Problem, values: ArrayLike, runs: int) -> Array:
    start = np.atleast_1d(finite(values, "The start"))
    if start.shape not in {(problem.size,), (runs, problem.size)}:
        raise InputError(f"The start needs one number for each of the {problem.size} parameters.")
    try:
        losses = problem.loss(np.atleast_2d(start))
    except IndexError as error:
        raise InputError(ONE_VECTOR) from error
    if np.shape(losses) != np.atleast_2d(start).shape[:1]:
        raise InputError(ONE_VECTOR)
    if not np.isfinite(losses).all():
        raise InputError("The loss is not a finite number at the start. Start somewhere else.")
    return np.broadcast_to(start, (runs, problem.size)).copy()


def _checked_method(
    problem: Problem,
    steps: int,
    optimizer: Optimizer | None = None,
    schedule: Schedule | None = None,
    clip: float | None = None,
    batch_size: int | None = None,
    shuffle: bool = True,
    seed: int = 0,
    search: Search | None = None,
    noise: float = 0,
    earlier_rates: ArrayLike = (),
    **unknown: object,
) -> Method:
    for name in unknown:
        check_choice("An option", name, [field.name for field in fields(Method)[1:]])
    if not isinstance(optimizer, Optimizer | None) or type(optimizer) is Optimizer:
        raise InputError("The optimizer must be one from gdcore.optimizers, with brackets, such as Adam().")
    if not isinstance(schedule, Schedule | None) or type(schedule) is Schedule:
        raise InputError("The schedule must be one from gdcore.schedules, with brackets, such as Cosine().")
    if not isinstance(search, Search | None) or type(search) is Search:
        raise InputError("The search must be one from gdcore.searches, with brackets, such as Exact().")
    if batch_size is not None:
        if not problem.rows:
            raise InputError("Batches are rows of data, and this problem has none. Leave the batch size out.")
        batch_size = check_whole("The batch size", batch_size, 1, MAX_ROWS_SEEN)
    return Method(
        check_whole("Steps", steps, 1, MAX_STEPS),
        optimizer or Plain(),
        schedule or Constant(),
        None if clip is None else check_number("The length to clip gradients to", clip, "(0, inf)"),
        batch_size if batch_size and batch_size < problem.rows else None,
        check_switch("shuffle", shuffle),
        check_whole("The seed", seed, 0, MAX_SEED),
        search,
        check_number("The noise", noise, "[0, 1e150]"),
        _checked_earlier_rates(earlier_rates, steps),
    )


def _checked_earlier_rates(values: ArrayLike, steps: int) -> tuple[tuple[int, float], ...]:
    pairs = finite(values, "earlier_rates")
    if not pairs.size:
        return ()
    if pairs.shape[1:] != (2,) or (pairs[:, 0] % 1).any() or (pairs <= 0).any():
        raise InputError("earlier_rates must list steps, each with the rate until it, such as [(20, 1.02)].")
    if (np.diff([*pairs[:, 0], steps]) <= 0).any():
        raise InputError(f"The steps in earlier_rates must be in order, and before the last step, {steps:,}.")
    return tuple((int(step), rate) for step, rate in pairs.tolist())
