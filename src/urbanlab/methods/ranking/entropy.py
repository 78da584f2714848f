"""Min-max scaling by direction, and the entropy weights of indicators."""

import numpy as np

# Columns that differ only by rounding, such as shares that add up to 100, count as constant.
_ROUNDING = 1e-12


def min_max(values: np.ndarray, benefit: np.ndarray) -> np.ndarray:
    """Each column on [0, 1], with 1 for its best value. A constant column is 0.5 throughout."""
    low, high = values.min(axis=0), values.max(axis=0)
    varies = high - low > _ROUNDING * np.maximum(np.abs(low), np.abs(high))
    gain = np.where(benefit, values - low, high - values)
    return np.divide(gain, high - low, out=np.full(values.shape, 0.5), where=varies)


def entropy_weights(values: np.ndarray) -> np.ndarray:
    """Weights in proportion to 1 - e, for columns that are not negative.

    With p a value's share of its column's sum, e = -sum(p ln p) / ln n and 0 ln 0 = 0.
    A constant column gets weight 0. If all are constant, the weights are equal.
    """
    varies = np.ptp(values, axis=0) > 0
    if not varies.any():
        return np.full(values.shape[1], 1 / values.shape[1])
    shares = values / np.where(varies, values.sum(axis=0), 1)
    entropy = -(shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=0) / np.log(len(values))
    divergence = np.where(varies, (1 - entropy).clip(min=0), 0)
    return divergence / divergence.sum()


def indicator_weights(scaled: np.ndarray, given: np.ndarray) -> np.ndarray:
    """Weights that add up to 1. Where `given` is NaN, the share that is left is divided by entropy.

    If only constant columns are left, they get none of it.
    """
    weights, absent = given.copy(), np.isnan(given)
    if absent.any():
        shared = np.ptp(scaled[:, absent], axis=0).any() or not given[~absent].any()
        weights[absent] = (1 - given[~absent].sum()) * entropy_weights(scaled[:, absent]) if shared else 0
    return weights / weights.sum()
