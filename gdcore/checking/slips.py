"""The slips that learners make, each with its words, its faulty line and the corrected one.

`check`, the debugging page and the exercises all read this list. Lines are numpy, with blanks that `lines` fills.
"""

from typing import NamedTuple

from gdcore.checking import loops
from gdcore.problems.least_squares import LeastSquares
from gdcore.problems.linear_model import LinearModel
from gdcore.problems.problem import Problem


class Slip(NamedTuple):
    heading: str
    explanation: str
    faulty: str
    corrected: str
    loop: type[loops.Loop] | None = None  # None if it is not found by changing a line of the loop


SLIPS = {
    "sign": Slip(
        "Going uphill",
        "That is a step uphill. The gradient points up, so rate × gradient must be subtracted.",
        "params = params + rate * gradient",
        "params = params - rate * gradient",
        loops.Uphill,
    ),
    "scale": Slip(
        "Wrong step size",
        "Every step goes the right way, but is the wrong length by a constant factor.",
        "dw, db = {two}np.sum(error * x), {two}np.sum(error)",
        "dw, db = {dw}, {db}",
    ),
    "swapped": Slip(
        "Swapped derivatives",
        "The derivatives are swapped, so each parameter is moved by another one’s derivative.",
        "gradient = np.append(db, dw)",
        "gradient = np.append(dw, db)",
        loops.Swapped,
    ),
    "missing_x": Slip(
        "x is missing",
        "A weight’s derivative leaves out x. The weight multiplies x, so each error must be multiplied by x too.",
        "dw, db = {db}, {db}",
        "dw, db = {dw}, {db}",
        loops.MissingX,
    ),
    "sequential": Slip(
        "Updated too early",
        "One parameter’s new value is used in the next one’s derivative. "
        "Work out all the derivatives first, and then move all the parameters.",
        "w = w - rate * dw; db = {two}np.mean({prediction} - y)",
        "w, b = w - rate * dw, b - rate * db",
        loops.Sequential,
    ),
    "broadcast": Slip(
        "Shapes do not match",
        "An array of shape (n,) is subtracted from one of shape (n, 1). That makes an n × n table, "
        "which compares every prediction with every y.",
        "error = prediction.reshape(-1, 1) - y",
        "error = prediction.ravel() - y.ravel()",
        loops.Broadcast,
    ),
    "accumulating": Slip(
        "Gradient never reset",
        "The gradient is never set back to zero, so each step adds to all the earlier ones. "
        "In torch, call optimizer.zero_grad() before each backward().",
        "gradient = gradient + np.append(dw, db)",
        "gradient = np.append(dw, db)",
        loops.Accumulating,
    ),
    "stale": Slip(
        "Gradient never updated",
        "The gradient is worked out once, at the start, and used for every step. "
        "It changes as the parameters move, so work it out again inside the loop.",
        "error = first_prediction - y",
        "error = {prediction} - y",
        loops.Stale,
    ),
    "rounded": Slip(
        "Whole numbers only",
        "The parameters are kept in an array of integers, so every step loses its fraction.",
        "params = np.array(start)",
        "params = np.array(start, dtype=float)",
        loops.Rounded,
    ),
    "aliased": Slip(
        "History overwritten",
        "The history holds one array again and again, so every row shows its last value. Record a copy. "
        "In torch, that is .detach().clone().",
        "history.append(params)",
        "history.append(params.copy())",
    ),
    "loss": Slip(
        "Wrong loss reported",
        "The reported losses are not the loss at the recorded parameters.",
        "loss = np.mean(error) ** 2",
        "loss = {loss}",
    ),
    "gradient": Slip(
        "Wrong update",
        "The steps are not those of gradient descent on this loss, and no known slip reproduces them.",
        "dw, db = {two}np.mean(error * y), {db}",
        "dw, db = {dw}, {db}",
    ),
}


def lines(code: str, problem: Problem) -> tuple[str, str]:
    """A slip's faulty line and its corrected one, written for this problem."""
    slip = SLIPS[code]
    if not (isinstance(problem, LinearModel) and problem.adds_intercept):
        general = (
            "loss = loss_at(params)" if code == "loss" else "params = params - rate * gradient_at(params)"
        )
        return slip.faulty, slip.corrected if code in {"sign", "rounded", "aliased"} else general

    line = "w * x + b" if problem.size == 2 else "x @ w + b"
    if isinstance(problem, LeastSquares):
        two, halved = ("2 * ", "") if problem.factor == 1 else ("", " / 2")
        blanks = {"prediction": line, "loss": f"np.mean(error**2){halved}"}
    else:
        two, log_loss = "", "-np.mean(y * np.log(prediction) + (1 - y) * np.log(1 - prediction))"
        blanks = {"prediction": f"sigmoid({line})", "loss": log_loss}
    mean = "np.mean(error * x)" if problem.size == 2 else "x.T @ error / len(y)"
    penalty = " + l2 * w" if problem.l2 else ""
    blanks["loss"] += " + l2 / 2 * np.sum(w**2)" if penalty else ""
    blanks |= {"two": two, "dw": two + mean + penalty, "db": f"{two}np.mean(error)"}
    return slip.faulty.format(**blanks), slip.corrected.format(**blanks)
