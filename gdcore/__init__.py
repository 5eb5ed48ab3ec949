"""Gradient descent on numpy: problems, the loop, and verdicts on what happened."""

from gdcore import optimizers, schedules
from gdcore.descent import descend, sweep
from gdcore.errors import InputError
from gdcore.formula import Formula
from gdcore.least_squares import LeastSquares
from gdcore.logistic import Logistic, suggest_logistic
from gdcore.network import Network
from gdcore.problem import Problem
from gdcore.run import Run
from gdcore.tuning import tune
from gdcore.verdicts import Verdict

__all__ = [
    "Formula",
    "InputError",
    "LeastSquares",
    "Logistic",
    "Network",
    "Problem",
    "Run",
    "Verdict",
    "descend",
    "optimizers",
    "schedules",
    "suggest_logistic",
    "sweep",
    "tune",
]
