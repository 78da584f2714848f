"""The forecasts that need no model, and that a model has to beat."""

import numpy as np

from urbanlab.methods.forecasting.series import (
    across,
    age,
    carried,
    moved,
    on_own_scale,
    proportional,
    rate,
    shifted,
    smoothed,
)

BASELINES = ("last_value", "drift", "common_growth")
_DRIFT_YEARS = (3, 1, 5, 10_000)


def simple_forecasts(values: np.ndarray, horizon: int, season: int) -> dict[str, np.ndarray]:
    """From each origin: the last value, the place's own drift, and the median growth of all places.

    The drift is that of the last 1, 3 or 5 years or of all, whichever has erred least of late.
    Common growth is that of the last `horizon` periods, or of whole years where there are seasons.

    Examples
    --------
    >>> forecasts = simple_forecasts(np.array([[100.0, 110, 121], [50, 50, 50], [10, 20, 40]]), 1, 1)
    >>> [forecasts[name][:, -1].round().tolist() for name in BASELINES]
    [[121.0, 50.0, 40.0], [133.0, 50.0, 80.0], [133.0, 55.0, 44.0]]
    """

    def changes(levels: np.ndarray) -> dict[str, np.ndarray]:
        ahead = horizon + age(levels)
        drifts = np.nan_to_num([ahead * rate(levels, years * season) for years in _DRIFT_YEARS])
        errors = np.abs(shifted(levels, -horizon) - carried(levels) - drifts)
        of_late = smoothed(shifted(across(errors, np.nanmean, axis=1), horizon), 2 * season)
        best = np.nan_to_num(of_late).argmin(axis=0)
        window = -(-horizon // season) * season
        common = carried(across(np.where(np.isnan(levels), np.nan, rate(levels, window))))
        return {
            "drift": np.take_along_axis(drifts, best[None, None], axis=0)[0],
            "common_growth": np.nan_to_num(ahead * common),
        }

    last, logged = carried(values), proportional(values)
    return {"last_value": last} | {
        name: moved(last, change, logged) for name, change in on_own_scale(values, changes).items()
    }
