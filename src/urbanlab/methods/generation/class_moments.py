"""Where each class lies, and how rows scatter around their class."""

from typing import NamedTuple

import numpy as np

# A level's mean counts the trend over all levels as this many rows of its own.
_TREND_ROWS = 3
_LEAST_VARIANCE = 1e-3


class ClassMoments(NamedTuple):
    means: np.ndarray
    """[classes, features]"""
    colouring: np.ndarray
    """The symmetric square root of the covariance within classes."""
    whitening: np.ndarray
    """Its inverse."""


def class_moments(features: np.ndarray, codes: np.ndarray, classes: int, ordered: bool) -> ClassMoments:
    """Class means and one covariance, pooled over the classes and shrunk as in Ledoit and Wolf (2004).

    The mean of a rare level is mostly noise, so ordered means are drawn towards a quadratic in the level.
    """
    from sklearn.covariance import ledoit_wolf

    members = np.eye(classes)[codes]
    sums, counts = members.T @ features, members.sum(axis=0)[:, None]
    if ordered:
        powers = np.vander(np.linspace(-1, 1, classes), 3)
        trend = powers @ np.linalg.lstsq(powers[codes], features)[0]
        sums, counts = sums + _TREND_ROWS * trend, counts + _TREND_ROWS
    means = sums / np.maximum(counts, 1)
    covariance = ledoit_wolf(features - means[codes], assume_centered=True)[0]
    variances, axes = np.linalg.eigh(covariance)
    deviations = np.sqrt(variances.clip(0) + _LEAST_VARIANCE * (features.var(axis=0).mean() or 1))
    return ClassMoments(means, axes * deviations @ axes.T, axes / deviations @ axes.T)
