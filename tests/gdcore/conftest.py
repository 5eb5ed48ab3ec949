from itertools import product

import numpy as np
import pytest

from gdcore.data import datasets
from gdcore.data.landscapes import CURVES, SURFACES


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


@pytest.fixture
def known_minima():
    """Those of each built-in landscape within its ranges, lowest first, as published or as solved by hand."""
    dips = (0, -0.983364, 0.983364, -1.966545, 1.966545)  # these solve x + 3 pi sin(2 pi x) = 0
    minima = {
        CURVES["valleys"].problem: [(-3,), (2,)],
        SURFACES["rosenbrock"].problem: [(1, 1)],
        SURFACES["himmelblau"].problem: [
            (3, 2),
            (-2.805118, 3.131313),
            (-3.779310, -3.283186),
            (3.584428, -1.848127),
        ],
        SURFACES["beale"].problem: [(3, 0.5)],
        SURFACES["saddle"].problem: [(0, -2), (0, 2)],
        SURFACES["ripples"].problem: sorted(product(dips, dips), key=lambda point: np.hypot(*point)),
    }
    return lambda problem: np.array(minima.get(problem, [[0] * problem.size]), dtype=float)
