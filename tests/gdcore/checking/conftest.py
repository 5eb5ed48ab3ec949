"""Loops as a learner writes them, in plain numpy. They share no code with `gdcore.checking`."""

import numpy as np
import pytest


@np.errstate(all="ignore")
def learners_loop(x, y, start, rate, steps, slip="", *, logistic=False, half=False, dtype=float):
    """The parameters at each step, the weights and then the intercept, as (steps + 1, d)."""
    x, y = np.asarray(x, dtype).reshape(len(y), -1), np.asarray(y, dtype)
    params, n = np.array(start, int if slip == "rounded" else dtype), len(y)
    two = 1 if half or logistic else 2

    def derivatives(params):
        prediction = x @ params[:-1].astype(dtype) + dtype(params[-1])
        prediction = 1 / (1 + np.exp(-prediction)) if logistic else prediction
        if slip == "broadcast":
            table = prediction.reshape(-1, 1) - y
            return two * np.array([*(np.mean(table * x[:, [j]]) for j in range(x.shape[1])), table.mean()])
        error = y - prediction if slip == "sign" else prediction - y
        dw, db = two * x.T @ error / n, two * error.mean()
        dw = {"missing_x": np.full_like(dw, db), "gradient": two * np.abs(x).T @ np.sign(error) / n}.get(
            slip, dw
        )
        return np.append(dw, db) * (n if slip == "scale" else 1)

    history, gradient = [params.copy()], 0
    for step in range(steps):
        if slip == "accumulating":
            gradient = gradient + derivatives(params)
        elif slip != "stale" or step == 0:
            gradient = derivatives(params)[::-1] if slip == "swapped" else derivatives(params)
        params[:-1] = params[:-1] - rate * gradient[:-1]
        params[-1] = params[-1] - rate * (derivatives(params) if slip == "sequential" else gradient)[-1]
        history.append(params if slip == "aliased" else params.copy())
        if slip == "rounded" and np.abs(params).max() > 1e12:
            break
    return np.array(history[1:] + history[-1:] if slip == "aliased" else history, dtype)


@pytest.fixture(scope="session")
def loop():
    return learners_loop
