"""Checking the parameters that someone's own loop recorded."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Array
from gdcore.checking import words
from gdcore.checking.diagnosis import CheckedRun, Diagnosis
from gdcore.checking.history import is_one_array, read_history
from gdcore.checking.loops import Loop
from gdcore.checking.losses import LossFinding, check_losses, read_losses
from gdcore.checking.replay import RUNS, Account, compare
from gdcore.checking.search import Finding, Search
from gdcore.checking.slips import SLIPS, lines
from gdcore.descent import descend
from gdcore.errors import InputError, check_number
from gdcore.problems.least_squares import LeastSquares
from gdcore.problems.problem import Problem
from gdcore.run import Run
from gdcore.sweeps import Sweep

#: A right loop whose loss stays below this cannot have overflowed, even in float32.
FAR_FROM_OVERFLOW = 1e20
#: With these faults the reported losses are wrong as a consequence, and are no second fault.
SPOIL_LOSSES = {"aliased", "broadcast"}


@np.errstate(all="ignore")
def check(
    problem: Problem,
    path: Any,
    rate: float | None = None,
    losses: Any = None,
    steps: ArrayLike | None = None,
    **options: Any,
) -> CheckedRun:
    """Say whether a loop is gradient descent on `problem` and, if not, which slip reproduces its numbers.

    `path` has a row of parameters for each step, the start first: lists, arrays or CPU tensors. `steps` numbers
    the rows if not all were kept. `losses` are what the loop reported. The options are those of `descend`.
    """
    if not isinstance(problem, Problem):
        raise InputError(
            "The problem must be a gdcore.Problem, such as LeastSquares(x, y) or Function(loss, 2)."
        )
    rate = None if rate is None else check_number("The rate", rate, "(0, inf)")
    history = read_history(problem, path, steps)
    reported = None if losses is None else read_losses(losses, len(path))
    last_step = len(path) - 1 if steps is None else int(np.max(steps))
    request = Sweep.checked(problem, history.params[0], [1] * RUNS, last_step, **options)
    request.check_work(numbers_kept=0)
    method = request.method
    if method.optimizer.uses_curvature or method.search or method.noise or method.earlier_rates:
        raise InputError(
            "`check` knows the slips of first-order loops, and cannot replay Newton, BFGS, a line search, noise or "
            "earlier rates. Compare your path with that of `descend` instead."
        )

    search = Search(problem, method, history, rate)
    finding = search.aliased() if is_one_array(path) else search.finding()
    loss_finding = _losses(finding, reported)
    if not rate and "losses_halved" in loss_finding.remarks:
        finding = _with_half(finding)
    account = finding.match.account
    right, right_from = _right_run(_without_slip(finding, rate))
    diagnosis = _diagnosis(finding, rate, loss_finding, right)

    rows = slice(
        len(account.history.steps) - len(history.steps), None
    )  # without a start that was only inferred
    params = account.history.params[rows]
    return CheckedRun(
        problem=problem,
        method=replace(right.method, steps=right_from + right.method.steps),
        rate=rate or account.rate,
        steps=account.history.steps[rows],
        params=params,
        losses=problem.loss(params),
        details={},
        _judge=right._judge,
        _index=0,
        diagnosis=diagnosis,
        right=right,
        right_from=right_from,
    )


def _with_half(finding: Finding) -> Finding:
    """A program that halves its loss halves its gradient too, and so has twice the rate that was fitted."""
    account = finding.match.account
    if account.factor != 1 or account.method.optimizer.is_adaptive:
        return finding
    halved = replace(account, rate=2 * account.rate, factor=0.5)
    return replace(finding, match=finding.match._replace(account=halved))


def _without_slip(finding: Finding, rate: float | None) -> Account:
    """What their loop should have been. Where the scale is wrong, that is at the rate that they gave."""
    account = finding.match.account
    if not finding.match.slips:
        return account
    if rate and "scale" in finding.match.slips:
        account = replace(account, rate=rate, rate_doubt=Account.rate_doubt)
    return replace(account, loop=Loop, form=None)


def _right_run(account: Account) -> tuple[Run, int]:
    """The engine's own run, in their convention if the problem has one, and the step that it starts from."""
    problem, history, rate = account.problem, account.history, account.rate * account.factor
    if (
        isinstance(problem, LeastSquares)
        and account.factor != 1
        and problem.factor * account.factor in (0.5, 1)
    ):
        problem = problem.in_other_convention()
        rate = account.rate
    (start,), first = account.starts(history.params[:1], np.array([[account.rate]]))
    if not np.isfinite(problem.loss(start)):
        start, first = history.params[0], int(history.steps[0])
    end = account.method.steps if history.overflow else int(history.steps[-1])
    options = vars(account.method) | {"steps": end - first}
    return descend(problem, start, rate, **options), first


def _diagnosis(finding: Finding, rate: float | None, losses: LossFinding, right: Run) -> Diagnosis:
    slips, account, reading = finding.match
    if finding.obstacle:
        return Diagnosis((), words.UNCHECKED, words.OBSTACLES[finding.obstacle])

    remarks = [words.rivals(finding), words.convention(account) * ("gradient" not in slips)]
    remarks += words.remarks([*reading.remarks, *losses.remarks], account)
    if not rate and not {"gradient", "aliased"} & {*slips, *finding.rivals}:
        remarks.append(words.fitted_rate(account))

    faults = [*slips, *finding.rivals] if slips else []
    if slips:
        should = _without_slip(finding, rate)
        row = compare(should).difference or compare(replace(should, precision=0, rate_doubt=0)).difference
        reason = words.difference(should, row) if row else words.SAME_ROWS
    elif account.history.overflow and not right.cut_short and right.losses.max() < FAR_FROM_OVERFLOW:
        faults, reason = ["gradient"], words.overflow(account, right.params[-1, 0])
    elif losses.difference:
        reason = words.loss_difference(losses)
    else:
        said = tuple(filter(None, remarks))
        return Diagnosis((), words.RIGHT, words.agreement(account), remarks=said, is_right=True)

    faults += ["loss"] * bool(losses.difference)
    details = {
        "scale": words.scale(account, rate) if rate and "scale" in slips else "",
        "sign": words.ERROR_REVERSED * bool(account.problem.rows),
        "loss": words.loss_factor(losses),
        "gradient": words.OPTIONS_HINT if slips else words.NOT_A_NUMBER,
        "aliased": words.NEVER_UPDATED * account.history.is_motionless,
    }
    explanation = [sentence for code in faults for sentence in (SLIPS[code].explanation, details.get(code))]
    return Diagnosis(
        tuple(faults),
        SLIPS[faults[0]].heading,
        reason,
        " ".join(filter(None, explanation)),
        tuple(dict.fromkeys(lines(code, right.problem)[1] for code in faults)),
        tuple(filter(None, remarks)),
    )


def _losses(finding: Finding, reported: Array | None) -> LossFinding:
    slips, account, reading = finding.match
    if reported is None or finding.obstacle or SPOIL_LOSSES.intersection(slips):
        return LossFinding()
    if "from_zero" in reading.remarks:  # that row is not theirs, and so has no loss
        reported = np.append(np.nan, reported)
    return check_losses(account, reported, is_replayed="gradient" not in slips)
