"""Missing values of a panel, from each place's own series."""

import numpy as np
import pandas as pd


def interpolate(values: np.ndarray, keys: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Fill each gap on the line between the place's values before and after it, or from the nearest one.

    Also returns the variance that a random walk would have there, in periods: 0 for a known value. Both are
    NaN where a place has no value at all.
    """
    (before, since), (after, until) = (_neighbours(values, keys, step, 0) for step in (1, -1))
    span = since + until
    share = np.divide(since, span, out=np.zeros_like(span), where=span > 0)
    between = ~np.isnan(span)
    return (
        np.where(between, before + share * (after - before), np.fmin(before, after)),
        np.where(between, share * until, np.fmin(since, until)),
    )


def step_variance(values: np.ndarray, keys: pd.DataFrame) -> np.ndarray:
    """Each column's mean squared change per period, within places. NaN if no place has two values."""
    before, since = _neighbours(values, keys, 1, 1)
    return pd.DataFrame((values - before) ** 2 / since).mean().to_numpy()


def _neighbours(
    values: np.ndarray, keys: pd.DataFrame, step: int, skip: int
) -> tuple[np.ndarray, np.ndarray]:
    """The place's nearest value and the time to it, looking back (`step` 1) or ahead, from `skip` rows on."""
    time = keys["time"]
    clock = step * (time.cat.codes if time.dtype == "category" else time).to_numpy(float)
    order = clock.argsort()
    place = pd.factorize(keys["id"])[0][order]
    stamped = pd.DataFrame(np.hstack([values, np.where(np.isnan(values), np.nan, clock[:, None])])[order])
    nearest = stamped.groupby(place).ffill().groupby(place).shift(skip).to_numpy()[order.argsort()]
    found, when = np.hsplit(nearest, 2)
    return found, clock[:, None] - when
