import numpy as np
import pytest

from gdcore import datasets


@pytest.fixture
def bmi():
    return datasets.diabetes().scaled("standardised").least_squares()


@pytest.fixture
def check_gradient():
    """Compare a problem's gradient with central differences of its loss."""

    def check(problem, params, step=1e-5, rtol=1e-6):
        params = np.asarray(params, dtype=float)
        nudges = step * np.eye(len(params))
        numeric = (problem.loss(params + nudges) - problem.loss(params - nudges)) / (2 * step)
        np.testing.assert_allclose(problem.gradient(params), numeric, atol=rtol * np.abs(numeric).max())

    return check
