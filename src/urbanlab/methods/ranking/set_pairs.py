"""Set pair analysis of places against the best and the worst among them."""

import numpy as np

from urbanlab.methods.ranking.ranks import rank_correlations


def is_shifted(values: np.ndarray) -> np.ndarray:
    """Which columns hold a zero or a negative value, and so cannot enter a ratio as they are."""
    return values.min(axis=0) <= 0


def identity_and_contrary(values: np.ndarray, benefit: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each value's degrees of identity `a` and of contrariness `c` with its column's best value.

    With u and v the column's extremes, a = x / (u + v) and c = u v / (x (u + v)); a cost swaps them.
    A column that is not all positive is first mapped onto [1, 2], which no change of unit affects.
    """
    low, span = values.min(axis=0), np.ptp(values, axis=0)
    positive = np.where(is_shifted(values), 1 + (values - low) / np.where(span > 0, span, 1), values)
    low, high = positive.min(axis=0), positive.max(axis=0)
    rising, falling = positive / (low + high), low / positive * (high / (low + high))
    return np.where(benefit, rising, falling), np.where(benefit, falling, rising)


def closeness(identity: np.ndarray, contrary: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A / (A + C), from the weighted sums. Several sets of weights, as columns, give a column each."""
    same = identity @ weights
    return same / (same + contrary @ weights)


def grades(scores: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """1 from the highest cut up, and one more for each cut that a score falls short of."""
    return 1 + (scores.round(12)[:, None] < cuts).sum(axis=1)


def forward_order(identity: np.ndarray, contrary: np.ndarray) -> np.ndarray:
    """Forward selection among columns of weighted degrees.

    Each step adds the column that brings the set's ranking closest to that by all columns.
    """
    whole = closeness(identity, contrary, np.ones(identity.shape[1]))
    order: list[int] = []
    while len(rest := np.setdiff1d(np.arange(identity.shape[1]), order)):
        same, other = (
            part[:, order].sum(axis=1, keepdims=True) + part[:, rest] for part in (identity, contrary)
        )
        fit = rank_correlations(same / (same + other), whole)
        order.append(int(rest[fit.argmax()]))
    return np.array(order)
