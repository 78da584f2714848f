"""Scores with their 95% intervals."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.methods.evaluation.resampling import interval
from urbanlab.methods.evaluation.scores import places_of, point_scores, resampled_scores


def scored(side: str, predictions: pd.DataFrame, classes: Sequence[str], ordered: bool) -> dict[str, Any]:
    """The entries `<side>`, `<side>_intervals` and `<side>_size` of `metrics.json`.

    Intervals resample the column `block`, or else `id`. A score or an interval that is undefined is NaN.
    """
    draws, places = resampled_scores(predictions, classes, ordered), len(pd.unique(places_of(predictions)))
    points = point_scores(predictions, classes, ordered)
    intervals = {name: interval(draws[name], places) for name in points}
    # With every row right or every row wrong, all draws agree, which is no certainty.
    intervals |= {name: (np.nan, np.nan) for name, (low, high) in intervals.items() if low == high}
    if points.get("accuracy") in (0, 1):
        edge = 0.025 ** (1 / places)
        intervals["accuracy"] = (edge, 1.0) if points["accuracy"] else (0.0, 1 - edge)
    return {
        side: points,
        f"{side}_intervals": intervals,
        f"{side}_size": {"rows": len(predictions), "places": places},
    }
