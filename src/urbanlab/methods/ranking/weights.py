"""Weights of indicators: from the data, from the user, or from both."""

import numpy as np


def equal_weights(scaled: np.ndarray) -> np.ndarray:
    """The same weight for every column that is not constant. If all are constant, all get it."""
    varies = np.ptp(scaled, axis=0) > 0
    return varies / varies.sum() if varies.any() else np.full(len(varies), 1 / len(varies))


def entropy_weights(values: np.ndarray) -> np.ndarray:
    """Weights in proportion to 1 - e, for columns that are not negative.

    With p a value's share of its column's sum, e = -sum(p ln p) / ln n and 0 ln 0 = 0.
    A constant column gets weight 0. If all are constant, the weights are equal.
    """
    varies = np.ptp(values, axis=0) > 0
    if not varies.any():
        return equal_weights(values)
    shares = values / np.where(varies, values.sum(axis=0), 1)
    entropy = -(shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=0) / np.log(len(values))
    divergence = np.where(varies, (1 - entropy).clip(min=0), 0)
    return divergence / divergence.sum()


def critic_weights(scaled: np.ndarray) -> np.ndarray:
    """CRITIC: weights in proportion to a column's standard deviation times its sum of 1 - r over the others.

    A constant column gets weight 0 and has no r. If all the others agree perfectly, they weigh the same.
    """
    varies = np.ptp(scaled, axis=0) > 0
    information = np.zeros(len(varies))
    if varies.sum() > 1:
        conflict = (1 - np.corrcoef(scaled[:, varies].T)).round(12).sum(axis=0)
        information[varies] = scaled[:, varies].std(axis=0) * conflict
    return information / information.sum() if information.any() else equal_weights(scaled)


WEIGHTINGS = {"equal": equal_weights, "entropy": entropy_weights, "critic": critic_weights}


def completed(given: np.ndarray, derived: np.ndarray) -> np.ndarray:
    """Weights that add up to 1. Where `given` is NaN, the share that is left is divided as `derived` is.

    Columns whose derived weight is 0 get none of it, unless no other column has any weight.
    """
    absent, weights = np.isnan(given), np.nan_to_num(given)
    rest = derived * absent
    if rest.any():
        weights = weights + (1 - weights.sum()) * rest / rest.sum()
    elif not weights.any():
        weights = absent.astype(float)
    return weights / weights.sum()
