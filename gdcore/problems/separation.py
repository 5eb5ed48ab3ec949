"""Whether a boundary can separate two classes, which decides whether log loss has a minimum.

Write each row as a = s (x, 1), with s = 1 or -1 by class. Exactly one of two things holds (Stiemke's lemma):
some direction v has every a @ v >= 0 and not all 0, so that the loss falls along it for ever; or the rows
sum to zero with weights that are all positive. The shortest sum with weights of at least 1 tells which:
it is zero, or it is such a direction.
"""

import numpy as np

from gdcore.arrays import Array, Indices

#: A row nearer to a boundary than this share of the data's spread is on it.
TOUCHING = 1e-11


def overlapping(x: Array, signs: Array) -> Indices:
    """The rows that cannot be separated: none, all, or those on the boundary between the others."""
    offsets = x - np.median(x, axis=0)  # medians, so that an outlier cannot squash the rest into a tie
    spreads = [np.median(np.abs(column[column != 0])) for column in offsets.T]
    rows = np.column_stack([offsets / spreads, np.ones(len(x))])
    rows *= (signs / np.linalg.norm(rows, axis=1))[:, None]
    left = np.arange(len(x))
    while len(left) and (clear := rows[left] @ _separating_direction(rows[left]) > TOUCHING).any():
        left = left[~clear]
    return left


def _separating_direction(rows: Array) -> Array:
    """A unit vector, or zero if there is none. Lawson and Hanson's non-negative least squares."""
    total = shortest = rows.sum(axis=0)
    raised, extra = np.zeros(0, np.intp), np.zeros(0)  # the rows with a weight above 1, and by how much
    for _ in range(100 * len(total)):
        if (length := np.linalg.norm(shortest)) <= 1e-14 * len(rows):
            break
        margins = rows @ (shortest / length)
        if margins.min() >= -TOUCHING:
            return np.asarray(shortest / length)
        raised, extra = np.append(raised, margins.argmin()), np.append(extra, 0)
        while ((best := np.linalg.lstsq(rows[raised].T, -total)[0]) < 0).any():
            # Move towards the best weights until one is back at 1, and let that row go.
            shares = np.divide(extra, extra - best, out=np.full(len(best), np.inf), where=best < 0)
            stays = np.arange(len(best)) != shares.argmin()
            raised, extra = raised[stays], np.maximum(extra + shares.min() * (best - extra), 0)[stays]
        # The weights can be huge, so the sum is found as the part of the total perpendicular to the raised rows.
        perpendicular = np.linalg.qr(rows[raised].T, mode="complete").Q[:, len(raised) :]
        extra, shortest = best, perpendicular @ (total @ perpendicular)
    return np.zeros(len(total))
