"""Gradient descent on numpy. Read `loop` first, and then `optimizers`."""

from gdcore import optimizers, schedules, searches
from gdcore.checking.check import check
from gdcore.descent import descend, suggest, sweep, tune
from gdcore.errors import InputError
from gdcore.problems.formula import Formula
from gdcore.problems.function import Function
from gdcore.problems.least_squares import LeastSquares
from gdcore.problems.logistic import Logistic
from gdcore.problems.network import Network
from gdcore.problems.problem import Problem
from gdcore.run import Run
from gdcore.verdicts.verdict import Verdict

__all__ = [
    "Formula",
    "Function",
    "InputError",
    "LeastSquares",
    "Logistic",
    "Network",
    "Problem",
    "Run",
    "Verdict",
    "check",
    "descend",
    "optimizers",
    "schedules",
    "searches",
    "suggest",
    "sweep",
    "tune",
]
