"""What to call a problem's parameters."""

from gdcore.problems.formula import Formula
from gdcore.problems.linear_model import LinearModel
from gdcore.problems.problem import Problem


def symbols(problem: Problem) -> list[str]:
    """w and b, or w1, w2 and b, or a formula's variables, or else p[0], p[1] and so on."""
    if isinstance(problem, Formula):
        return list(problem.variables)
    if isinstance(problem, LinearModel):
        count = int(problem.is_weight.sum())
        weights = (f"w{i + 1}" if count > 1 else "w" for i in range(count))
        return [next(weights) if is_weight else "b" for is_weight in problem.is_weight]
    return [f"p[{i}]" for i in range(problem.size)]
