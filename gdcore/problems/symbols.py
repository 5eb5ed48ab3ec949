"""What to call a problem's parameters."""

from gdcore.problems.formula import Formula
from gdcore.problems.linear_model import LinearModel
from gdcore.problems.problem import Problem


def symbols(problem: Problem) -> list[str]:
    """w and b, or w1, w2 and b, or a formula's variables, or else p[0], p[1] and so on."""
    if isinstance(problem, Formula):
        return list(problem.variables)
    if isinstance(problem, LinearModel):
        return ["w", "b"] if problem.size == 2 else [*(f"w{i}" for i in range(1, problem.size)), "b"]
    return [f"p[{i}]" for i in range(problem.size)]
