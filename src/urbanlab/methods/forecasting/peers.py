"""The medians of a place's neighbours and of its region."""

import numpy as np
import pandas as pd

from urbanlab.methods.forecasting.series import across
from urbanlab.methods.nearest import Others

NEIGHBOURS = 8


def of_neighbours(values: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The median of the nearest other places that have a value in that period. `points` may be NaN."""
    medians, located = np.full(values.shape, np.nan), np.flatnonzero(np.isfinite(points[:, 0]))
    present, nearest = located[:0], None
    for period, column in enumerate(values.T):
        if not np.array_equal(present, present := located[np.isfinite(column[located])]) and len(present):
            nearest = Others(points[present], present).nearest(points[located], located, NEIGHBOURS)[1]
        if len(present) and nearest is not None:
            medians[located, period] = across(np.append(column[present], np.nan)[nearest], axis=1)
    return medians


def of_region(values: np.ndarray, regions: np.ndarray) -> np.ndarray:
    return pd.DataFrame(values).groupby(regions).transform("median").to_numpy()
