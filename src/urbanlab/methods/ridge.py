"""Ridge regression that chooses its own penalty, without scikit-learn's start-up time."""

from typing import NamedTuple

import numpy as np

_PENALTIES = np.logspace(-2, 3, 6)


class Ridge(NamedTuple):
    slopes: np.ndarray
    intercept: float
    left_out: np.ndarray
    """Each row's prediction from the other rows."""


def ridge(features: np.ndarray, target: np.ndarray, penalties: np.ndarray = _PENALTIES) -> Ridge:
    """The fit under the penalty with the least leave-one-out error.

    Examples
    --------
    >>> features = np.arange(20.0)[:, None]
    >>> ridge(features, 3 * features[:, 0] + 1).slopes.round(2)
    array([3.])
    """
    middle, level = features.mean(axis=0, dtype=np.float64), target.mean(dtype=np.float64)
    centred = features - middle
    if len(centred) < len(middle):
        _, roots, axes = np.linalg.svd(centred, full_matrices=False)
        variances, axes = roots**2, axes.T
    else:
        variances, axes = np.linalg.eigh(centred.T @ centred)
    scores, shrunk = centred @ axes, 1 / (variances[:, None] + penalties)
    slopes = (scores.T @ (target - level))[:, None] * shrunk
    free = (1 - 1 / len(target) - scores**2 @ shrunk).clip(1e-9)
    errors = ((target - level)[:, None] - scores @ slopes) / free
    best = (errors**2).sum(axis=0).argmin()
    chosen = axes @ slopes[:, best]
    return Ridge(chosen, float(level - middle @ chosen), target - errors[:, best])
