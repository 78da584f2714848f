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


def class_moments(features: np.ndarray, members: np.ndarray, ordered: bool) -> ClassMoments:
    """Class means and one covariance, pooled over the classes and shrunk as in Ledoit and Wolf (2004).

    `members` [rows, classes] is one-hot, or shares a row between two neighbouring levels.
    The mean of a rare level is mostly noise, so ordered means are drawn towards a quadratic in the level.
    """
    from sklearn.covariance import ledoit_wolf

    overlaps, sums = members.T @ members, members.T @ features
    if ordered:
        powers = np.vander(np.linspace(-1, 1, len(sums)), 3)
        trend = powers @ np.linalg.lstsq(members @ powers, features)[0]
        overlaps, sums = overlaps + _TREND_ROWS * np.eye(len(sums)), sums + _TREND_ROWS * trend
    means = np.linalg.lstsq(overlaps, sums)[0]
    covariance = ledoit_wolf(features - members @ means, assume_centered=True)[0]
    variances, axes = np.linalg.eigh(covariance)
    deviations = np.sqrt(variances.clip(0) + _LEAST_VARIANCE * (features.var(axis=0).mean() or 1))
    return ClassMoments(means, axes * deviations @ axes.T, axes / deviations @ axes.T)
