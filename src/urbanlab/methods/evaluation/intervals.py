"""Scores with their 95% intervals."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy

from urbanlab.methods.evaluation.resampling import effective_places
from urbanlab.methods.evaluation.scores import places_of, resampled_scores

# What is called 95% is drawn at 96%, because a bootstrap of a few hundred rows runs about a point short.
_LEVEL = 0.96
# Chance alone raises these, a maximum and a sum of absolute gaps, and it raises their draws once more.
WITHOUT_INTERVAL = frozenset({"best_f1", "calibration_error"})
_TAIL = (1 + _LEVEL) / 2
_RANGES = {"r2": (-np.inf, 1), "quadratic_kappa": (-1, 1)} | dict.fromkeys(
    ("rmse", "mae", "percentage_error", "mean_level_error"), (0, np.inf)
)


def scored(side: str, predictions: pd.DataFrame, classes: Sequence[str], ordered: bool) -> dict[str, Any]:
    """The entries `<side>`, `<side>_intervals` and `<side>_size` of `metrics.json`.

    Intervals resample the column `block`, or else `id`. A score or an interval that is undefined is NaN.
    """
    draws, places = resampled_scores(predictions, classes, ordered, paired=False), places_of(predictions)
    worth = effective_places(places)
    return {
        side: {name: float(each[0]) for name, each in draws.items()},
        f"{side}_intervals": {name: interval(name, each, worth) for name, each in draws.items()},
        f"{side}_size": {"rows": len(predictions), "places": len(pd.unique(places))},
    }


def interval(
    score: str, draws: np.ndarray, places: float, seeds: Sequence[float] = ()
) -> tuple[float, float]:
    """The percentile interval of a score, whose first draw is as observed. `seeds` holds each seed's."""
    if score in WITHOUT_INTERVAL or not np.isfinite(draws[0]) or places < 2:
        return np.nan, np.nan
    errors = draws[np.isfinite(draws)] - draws[0]
    below, above = np.quantile(errors, [1 - _TAIL, _TAIL])
    if below == above:
        return np.nan, np.nan
    factor = small_sample_factor(places, (above - below) / 2, [seeds])
    ends = draws[0] + factor * np.array([min(below, 0), max(above, 0)])
    low, high = ends.clip(*_RANGES.get(score, (0, 1)))
    return float(low), float(high)


def seed_variance(seeds: Sequence[float]) -> float:
    """The variance of the seeds' mean score."""
    return float(np.var(seeds, ddof=1)) / len(seeds) if len(seeds) > 1 else 0.0


def small_sample_factor(places: float, margin: float, seeds: Sequence[Sequence[float]]) -> float:
    """How much too narrow a margin is that rests on few places or seeds, by Welch's degrees of freedom."""
    normal = scipy.special.ndtri(_TAIL)
    variances = np.array([seed_variance(each) for each in seeds])
    shares = variances / max((margin / normal) ** 2, variances.sum(), np.finfo(float).tiny)
    from_places, freedom = 1 - shares.sum(), max(places - 1, 1)
    doubt = from_places**2 / freedom + (shares**2 / [max(len(each) - 1, 1) for each in seeds]).sum()
    return float(scipy.special.stdtrit(1 / doubt, _TAIL) / normal * np.sqrt(1 + 2 * from_places / freedom))
