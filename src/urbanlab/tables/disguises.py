"""Indicators that are the target in disguise: in other units, ranked, binned or relabelled."""

import math

import numpy as np
import pandas as pd
from scipy.special import gammaln

# An indicator is named only where a random one would agree so well less often than this.
_CHANCE = 1e-7
_SAME_RANKS = 0.9999
_SAMPLE = 5000


def find_disguises(indicators: pd.DataFrame, target: np.ndarray, ordered: bool) -> list[str]:
    step = math.ceil(len(target) / _SAMPLE)
    indicators, target = indicators.iloc[::step], target[::step]
    return [
        name
        for name in _suspects(indicators, target, ordered)
        if _is_disguise(indicators[name], target, ordered)
    ]


def _suspects(indicators: pd.DataFrame, target: np.ndarray, ordered: bool) -> list[str]:
    """A quick look at all the numbers at once, which clears most of a wide table."""
    numbers = indicators.select_dtypes("number").dropna(axis=1)
    if not ordered or numbers.empty:
        return list(indicators.columns)
    ranks = numbers.rank().to_numpy() - (len(target) + 1) / 2
    wanted = pd.Series(target).rank().to_numpy() - (len(target) + 1) / 2
    loose = np.abs(wanted @ ranks) < 0.5 * np.linalg.norm(ranks, axis=0) * np.linalg.norm(wanted)
    return list(indicators.columns.difference(numbers.columns[loose], sort=False))


def _is_disguise(column: pd.Series, target: np.ndarray, ordered: bool) -> bool:
    known = column.notna().to_numpy()
    column, target = column[known], target[known]
    if column.nunique() < 2 or len(np.unique(target)) < 2:
        return False
    log_orders = math.log(2)
    if column.dtype.kind == "f":
        values = column.to_numpy()
    else:
        values = _ordered_by(column.to_numpy(), target)
        log_orders += gammaln(column.nunique() + 1)
    if not ordered:
        target = _ordered_by(target, values)
        log_orders += gammaln(target.max() + 2)
    coarser = min((np.unique(side, return_counts=True)[1] for side in (values, target)), key=len)
    if log_orders + gammaln(coarser + 1).sum() - gammaln(len(values) + 1) > math.log(_CHANCE):
        return False
    agreement = pd.Series(values).rank().corr(pd.Series(target).rank())
    return abs(agreement) >= _SAME_RANKS or _never_crosses(values * np.sign(agreement), target)


def _ordered_by(labels: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    means = pd.Series(numbers).groupby(labels).mean()
    return (means.rank(method="first") - 1).loc[labels].to_numpy()


def _never_crosses(values: np.ndarray, target: np.ndarray) -> bool:
    """Whether no row has a higher value than a row with a higher target."""
    spans = pd.Series(values).groupby(target).agg(["min", "max"]).to_numpy()
    gaps, widths = spans[1:, 0] - spans[:-1, 1], spans[:, 1] - spans[:, 0]
    if gaps.min() < 0:
        return False
    if not widths.any():
        return True
    # A value that most rows share, such as no metro line, agrees with any order.
    if gaps.min() == 0 and pd.Series(values).value_counts(normalize=True).iloc[0] > 0.6:
        return False
    # Levels that were cut from a number touch. Classes with a clear gap between them are merely easy.
    few_values = len(np.unique(values)) <= len(values) / 10
    return few_values or bool(np.median(gaps) < 0.1 * np.median(widths))
