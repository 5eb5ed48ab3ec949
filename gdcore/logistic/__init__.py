"""Logistic regression: the loss, whether it has a minimum, verdicts, and rates worth trying."""

from gdcore.logistic.model import Logistic, most_rows
from gdcore.logistic.trials import quickest_rate, suggest_logistic

__all__ = ["Logistic", "most_rows", "quickest_rate", "suggest_logistic"]
