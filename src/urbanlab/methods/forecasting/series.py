"""What can be said of series with gaps, at each period from that period and earlier ones."""

import warnings
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

# A few zeros among amounts do not stop them from growing in proportion.
_MOST_NOT_POSITIVE = 0.02


def shifted(values: np.ndarray, periods: int) -> np.ndarray:
    """The values of that many periods earlier, or later if it is negative."""
    return _frame(values).shift(periods).to_numpy().T.reshape(values.shape)


def carried(values: np.ndarray) -> np.ndarray:
    """The last known value."""
    return _frame(values).ffill().to_numpy().T.reshape(values.shape)


def age(values: np.ndarray) -> np.ndarray:
    """The periods since the last known value."""
    periods = np.arange(values.shape[-1])
    return periods - carried(np.where(np.isnan(values), np.nan, periods))


def rate(values: np.ndarray, window: int) -> np.ndarray:
    """The change per period up to the last known value, from `window` periods before it or from the first."""
    values, periods = np.atleast_2d(values), np.arange(values.shape[-1])
    first = np.isfinite(values).argmax(axis=1)[:, None]
    start = np.fmax(shifted(periods - age(values), window), first).astype(int)
    change = values - np.take_along_axis(values, start, axis=1)
    return carried(change / np.where(periods > start, periods - start, np.nan))


def smoothed(values: np.ndarray, halflife: float) -> np.ndarray:
    """The mean so far, in which a value counts half after `halflife` periods."""
    return _frame(values).ewm(halflife=halflife).mean().to_numpy().T.reshape(values.shape)


def running_median(values: np.ndarray, window: int) -> np.ndarray:
    return _frame(values).rolling(window, min_periods=1).median().to_numpy().T


def across(values: np.ndarray, how: Callable[..., np.ndarray] = np.nanmedian, axis: int = 0) -> np.ndarray:
    """The median of the known values, or NaN."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return how(values, axis=axis)


def proportional(values: np.ndarray) -> np.ndarray:
    """For each period: whether the values so far are positive amounts, whose logarithms are forecast."""
    return (values <= 0).sum(axis=0).cumsum() <= _MOST_NOT_POSITIVE * np.isfinite(values).sum(axis=0).cumsum()


def on_own_scale(
    values: np.ndarray, work: Callable[[np.ndarray], Mapping[str, np.ndarray]]
) -> dict[str, np.ndarray]:
    """What `work` makes of the logarithms in `proportional` periods, and of the values in the others."""
    logged = proportional(values)
    logs = work(np.log(np.where(values > 0, values, np.nan))) if logged.any() else None
    plain = logs if logs and logged.all() else work(values)
    return {name: np.where(logged, (logs or plain)[name], plain[name]) for name in plain}


def moved(last: np.ndarray, change: np.ndarray, logged: np.ndarray) -> np.ndarray:
    """The last value after a change of its logarithm or of itself. What is not positive cannot grow."""
    return np.where(logged, last * np.exp(np.where(logged & (last > 0), change, 0)), last + change)


def _frame(values: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(np.atleast_2d(values).T)
