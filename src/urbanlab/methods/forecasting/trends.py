"""A series' change, parted into the trend that all places share and a place's own departure from it."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from urbanlab.methods.forecasting.series import (
    across,
    age,
    carried,
    on_own_scale,
    rate,
    running_median,
    shifted,
    smoothed,
)

Peers = Callable[[np.ndarray], np.ndarray]
"""For each place and period, the median of some other places' values."""

GUESS, SIGN = "guess:", "sign:"
_ALL, _SEASONS = 10_000, 4
_ROUNDING = 1e-10
# Fewer places than this, if under this share of the panel, cannot show what all places share.
_FEW, _FEW_SHARE = 5, 0.25


def trends(
    values: np.ndarray, horizon: int, season: int, peers: Mapping[str, Peers]
) -> dict[str, np.ndarray]:
    """What is known at each origin of the change over the next `horizon` periods, and how it turned out.

    `common` is the change that all places are expected to share. `spread` is how far a place usually departs
    from that, and `reach` adds how far the common trend usually errs, once that is `settled`. Each `guess:`
    is a simple forecast of the departure and each `sign:` a further hint of it, in spreads. Only the true
    `change` and `departure` look ahead. Changes are of logarithms where the series are `proportional`.
    """
    return on_own_scale(values, partial(_trends, horizon=horizon, season=season, peers=peers))


def _trends(
    levels: np.ndarray, horizon: int, season: int, peers: Mapping[str, Peers]
) -> dict[str, np.ndarray]:
    known, stale = np.isfinite(levels), age(levels)
    counts = known.sum(axis=0)
    thin = counts < np.minimum(_FEW, _FEW_SHARE * np.maximum.accumulate(counts))
    index = _common_index(levels, thin, season)
    own = levels - index
    today = carried(own) + index
    change = shifted(levels, -horizon) - today
    came = across(change)
    came = np.where(
        (shifted(thin * 1.0, -horizon) == 1) & np.isfinite(came), shifted(index, -horizon) - index, came
    )
    expected, error = _common_change(np.where(known.any(axis=0), index, np.nan), came, horizon, season)

    step = np.where(known, rate(own, 1), np.nan)
    usual = smoothed(np.where(thin, np.nan, across(np.abs(step), _typical)), 2 * season)
    usual = carried(np.where(usual > _ROUNDING * across(np.abs(levels)), usual, np.nan))
    volatility, seen = np.nan_to_num(smoothed(np.abs(step), 4 * season) / usual, nan=1), np.isfinite(usual)
    # Before any departure is seen, a later spread measures the outcomes, and the forecast does not depart.
    usual = np.nan_to_num(carried(usual[::-1])[::-1], nan=1)
    spread = usual * (volatility + 1) / 2 * np.sqrt(horizon + stale)
    # The panel's errors of late are half trusted to last, beside those of the long run.
    of_late = np.hypot(usual * np.sqrt(horizon), np.nan_to_num(error))
    reach = np.hypot(spread, np.nan_to_num(error)) * np.sqrt(smoothed(of_late, 50 * season) / of_late)

    def drift(years: int) -> np.ndarray:
        return horizon * rate(own, years * season)

    guesses = {
        "own growth, last year": drift(1),
        "own growth, 3 years": drift(3),
        "own growth, all years": drift(_ALL),
        "own median growth, 5 years": horizon * running_median(step, 5 * season),
        "return to own mean": smoothed(own, 2) - carried(own),
    }
    signs = {"own growth, year before": shifted(drift(1), season)}
    if season > 1:
        guesses["own season"] = _seasonal(own, horizon, season)
    for name, median in peers.items():
        guesses[f"{name} growth, 3 years"] = median(np.where(known, drift(3), np.nan))
        signs[f"{name} growth, last year"] = median(np.where(known, drift(1), np.nan))
    return {
        "common": today - carried(levels) + expected,
        "spread": np.where(seen, spread, _ROUNDING),
        "reach": reach,
        "settled": np.isfinite(error),
        "change": shifted(levels, -horizon) - carried(levels),
        "departure": (change - came) / spread,
        **{GUESS + name: np.nan_to_num(each / spread) for name, each in guesses.items()},
        **{SIGN + name: np.nan_to_num(each / spread) for name, each in signs.items()},
        SIGN + "own volatility": np.log(volatility + 0.05),
    }


def _common_index(levels: np.ndarray, thin: np.ndarray, season: int) -> np.ndarray:
    """The sum of the median changes. A `thin` period repeats the change of a year before."""
    shared = across(np.where(np.isfinite(levels), rate(levels, 1), np.nan))
    spans = np.nan_to_num(shifted(age(across(levels)), 1) + 1).astype(int)
    changes = shared * spans
    for period in np.flatnonzero(thin[season + 1 :]) + season + 1:
        shared[period] = shared[period - season]
        if np.isfinite(changes[period]):
            changes[period] = shared[period + 1 - spans[period] : period + 1].sum()
    return np.nan_to_num(changes).cumsum()


def _common_change(
    index: np.ndarray, came: np.ndarray, horizon: int, season: int
) -> tuple[np.ndarray, np.ndarray]:
    """A mean of no growth, last year's and that of a fading past, and its usual error if it has had one.

    Each counts by the inverse of its recent errors (Bates and Granger, 1969). A panel has seen its common
    trend only once in each period, which is too seldom to fit weights.
    """
    latest = rate(index, season)[0]
    rates = np.nan_to_num([0 * latest, latest, smoothed(latest, 5 * season)])
    guesses = horizon * rates + (_seasonal(index, horizon, season) if season > 1 else 0)

    def recent(errors: np.ndarray) -> np.ndarray:
        return smoothed(shifted(np.where(np.isnan(latest), np.nan, np.abs(errors)), horizon), 3 * season)

    weights = 1 / (np.nan_to_num(recent(came - guesses)) + 1e-12)
    expected = np.average(guesses, axis=0, weights=weights)
    return expected, recent(came - expected)


def _seasonal(levels: np.ndarray, horizon: int, season: int) -> np.ndarray:
    """The change over the same span in earlier years, less their growth, and shrunk as far as they differ."""
    first, levels = -(-horizon // season), carried(levels)
    spans = (
        shifted(levels, -horizon)
        - levels
        - horizon * (shifted(levels, -first * season) - levels) / (first * season)
    )
    years = np.array([shifted(spans, (first + back) * season) for back in range(_SEASONS)])
    mean, count = across(years, np.nanmean), np.isfinite(years).sum(axis=0)
    noise = across(years, np.nanvar) / np.maximum(count - 1, 1)
    return np.nan_to_num(mean**3 / np.where(mean == 0, 1, mean**2 + noise))


def _typical(sizes: np.ndarray, axis: int) -> np.ndarray:
    """The mean size as a median gives it, or the mean itself where most places do not move."""
    median = np.nanmedian(sizes, axis=axis)
    return np.where(median > 1e-9 * np.nanmax(sizes, axis=axis), 1.4 * median, np.nanmean(sizes, axis=axis))
