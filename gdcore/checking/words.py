"""Every sentence of a diagnosis, apart from the slips' own."""

from collections.abc import Sequence

import numpy as np

from gdcore.checking.losses import LossFinding
from gdcore.checking.replay import Account, Row
from gdcore.checking.search import Finding
from gdcore.checking.slips import SLIPS
from gdcore.numerals import brief, counted
from gdcore.problems.symbols import symbols

RIGHT = "Your loop is right"
UNCHECKED = "Cannot tell"

REMARKS = {
    "in_order": "The batches are taken in order, without shuffling.",
    "intercept_first": "Your intercept comes first, before the weights.",
    "no_start": "The first row is not the start: it comes after the first step.",
    "from_zero": "The run began at zero.",
    "miscounted": "Rows are printed after their update, so iteration 100 is step 101.",
    "stride": "The rows are not numbered, and fit if they are {stride} steps apart.",
    "nearly": "The steps are off by about a thousandth or less, as they are with numerical derivatives.",
    "losses_behind": "Each loss is from just before its row’s update, which is usual and harmless.",
    "losses_ahead": "Each loss is from just after the next update, which is harmless.",
    "losses_halved": "Your losses are half of those here, which is harmless.",
    "losses_doubled": "Your losses are twice those here, which is harmless.",
    "losses_unchecked": "The reported losses could not be checked.",
}
OBSTACLES = {
    "motionless": "Every row is the same. Either the run began at its minimum, or its steps are too small to "
    "show, or the history holds one array again and again.",
    "one_row": "Only the first row is finite, so there is no step to compare. Record every step, or lower the rate.",
    "shuffled": "Your batches were shuffled in an order that is not known here, so they cannot be replayed. "
    "Run your loop once with the rows in order, and pass shuffle=False.",
    "no_start": "This optimizer remembers earlier steps, and those before the first row are missing. Record the start.",
    "chaotic": "The run bounces so wildly between rows that rounding decides where it goes. Record every step.",
    "no_rate": "No rate that was tried reproduces rows this far apart. Give the rate, or record every step.",
    "stride": "Either the rows are many steps apart, or each step is too long by a constant factor, as when a sum "
    "is used for a mean. Say which step each row belongs to.",
    "too_long": "Replaying every slip would take too long. Check the first few steps, with a row for each.",
}
SAME_ROWS = "The recorded rows do not change from step to step."
ERROR_REVERSED = "Writing the error as y − prediction, with no minus sign, does the same."
NEVER_UPDATED = "A loop that never stores its new parameters would look the same."
NOT_A_NUMBER = "Look for a missing value, a division by zero or the logarithm of zero."
OPTIONS_HINT = "If you use momentum, batches or a schedule, or kept only some steps, say so and check again."


def agreement(account: Account) -> str:
    steps = counted(int(account.history.steps[-1] - account.history.steps[0]), "step")
    return f"Replaying its {steps} gives the same numbers."


def difference(account: Account, row: Row) -> str:
    """The first parameter that is wrong, in the first row that has one."""
    theirs = account.history.params[row.number]
    column = int(row.differs.argmax())
    name, step = symbols(account.problem)[column], account.history.steps[row.number]
    return _beside(step, name, theirs[column], row.params[column])


def overflow(account: Account, true: float) -> str:
    name, step = symbols(account.problem)[0], account.history.overflow
    return f"At step {step:,} your numbers stop being finite, where {name} should be {brief(true, 4)}."


def loss_difference(losses: LossFinding) -> str:
    assert losses.difference
    step, theirs, true = losses.difference
    return _beside(step, "loss", theirs, true)


def loss_factor(losses: LossFinding) -> str:
    return (
        f"They are {brief(losses.factor, 6)} times too large: a sum, and not a mean." if losses.factor else ""
    )


def scale(account: Account, given: float) -> str:
    ratio, rows = account.rate / given, account.method.batch_size or account.problem.rows
    is_sum = any(abs(ratio - rows * factor) <= 3 * account.rate_doubt * ratio for factor in (1, 0.5, 2))
    cause = f" That is what summing over the {rows:,} rows does, where the loss takes their mean." * is_sum
    return f"They are {brief(ratio, 4)} times as long as they should be.{cause}"


def convention(account: Account) -> str:
    factor, rows = account.factor, account.method.batch_size or account.problem.rows
    if factor == 1:
        return ""
    if factor not in (0.5, 2):
        return "Your momentum is an average of gradients and not a sum, which is just another convention."
    also = f" Summing over {rows} rows instead of averaging would look the same." * (
        rows in (2 * factor, factor)
    )
    return (
        f"Your gradient is {'half' if factor < 1 else 'twice'} the one here, as with 1/2n for 1/n. "
        f"That is just another convention.{also}"
    )


def fitted_rate(account: Account) -> str:
    about = "about " if account.rate_doubt > 0.01 else ""
    return (
        f"No rate was given. The steps fit a rate of {about}{brief(account.rate, 4)}; "
        "if yours is another, the gradient is scaled differently."
    )


def remarks(codes: Sequence[str], account: Account) -> list[str]:
    stride = int(np.diff(account.history.steps).max(initial=1))
    return [REMARKS[code].format(stride=f"{stride:,}") for code in dict.fromkeys(codes)]


def rivals(finding: Finding) -> str:
    if not finding.rivals:
        return ""
    names = " or ".join(f"“{SLIPS[code].heading}”" for code in finding.rivals)
    if finding.match.slips:
        return f"These numbers cannot tell that from {names}, which would give them too."
    return f"These numbers cannot tell a right loop from the slip {names}, which would give them too."


def _beside(step: int, name: str, theirs: float, true: float) -> str:
    digits = next((n for n in range(4, 17) if brief(theirs, n) != brief(true, n)), 4)
    right = f"be {brief(true, digits)}" if np.isfinite(true) else "have overflowed"
    return f"At step {step:,} your {name} is {brief(theirs, digits)}, where it should {right}."
