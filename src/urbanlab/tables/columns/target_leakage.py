"""Indicators that are the target in disguise: in other units, ranked, binned or relabelled."""

import logging
import math

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import gammaln

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.methods.sampling import subsample
from urbanlab.tables.dataset import Dataset

log = logging.getLogger(__name__)

# An indicator is named only where a random one would agree so well less often than this.
_CHANCE = 1e-7
_SAME_RANKS = 0.99995
_TYPOS = 0.02
_NEARBY, _WIDE_STEP = 10, 5
_SAMPLE = 5000


def leaking_columns(dataset: Dataset, train: np.ndarray) -> list[str]:
    """Name the indicators to leave out of a fit on the rows `train`, and warn of them."""
    target = dataset.target
    if not target or dataset.trusted is None:
        return []
    suspects = dataset.indicators.iloc[train].drop(columns=list(dataset.trusted), errors="ignore")
    time = None if dataset.time is None else dataset.time[train]
    if names := find_target_leakage(suspects, target.values[train], target.ordered, time):
        message = f"the target '{target.name}' in disguise: {listing(names)}"
        if len(names) == dataset.indicators.shape[1]:
            raise UserError(f"{dataset.name}: every indicator is {message}.")
        log.warning("Left out as %s. data.keep brings a column back.", message)
    return names


def find_target_leakage(
    indicators: pd.DataFrame, target: np.ndarray, ordered: bool, time: np.ndarray | None = None
) -> list[str]:
    """Over all rows, or within each of the two largest periods, as a yearly rank or price would be."""
    found = _among(indicators, target, ordered)
    if time is not None and len(periods := pd.Series(time).value_counts().index[:2]) == 2:
        first, second = (
            _among(indicators[time == period], target[time == period], ordered) for period in periods
        )
        found |= first & second
    return [name for name in indicators if name in found]


def _among(indicators: pd.DataFrame, target: np.ndarray, ordered: bool) -> set[str]:
    rows = subsample(np.arange(len(target)), _SAMPLE)
    indicators, target = indicators.iloc[rows], target[rows]
    suspects = _suspects(indicators, target, ordered)
    return {name for name in suspects if _is_disguise(indicators[name], target, ordered)}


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
    ranks, wanted = stats.rankdata(values), stats.rankdata(target)
    if np.corrcoef(ranks, wanted)[0, 1] < 0:
        values, ranks = -values, len(ranks) + 1 - ranks
    typos = np.argsort(np.abs(ranks - wanted))[len(ranks) - int(_TYPOS * len(ranks)) :]
    clean = np.delete(values, typos), np.delete(target, typos)
    if (
        min(map(np.ptp, clean)) > 0
        and len(np.unique(target)) > len(target) / 2
        and stats.spearmanr(*clean)[0] >= _SAME_RANKS
    ):
        return True
    return _never_crosses(values, target, ordered)


def _ordered_by(labels: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    means = pd.Series(numbers).groupby(labels).mean()
    return (means.rank(method="first") - 1).loc[labels].to_numpy()


def _never_crosses(values: np.ndarray, target: np.ndarray, ordered: bool) -> bool:
    """Whether no row has a higher value than a row with a higher target."""
    spans = pd.Series(values).groupby(target).agg(["min", "max"]).to_numpy()
    gaps, widths = spans[1:, 0] - spans[:-1, 1], spans[:, 1] - spans[:, 0]
    if gaps.min() < 0:
        return False
    if not widths.any():
        return True
    # A value that most rows share, such as no metro line, agrees with any order, and so do classes with none.
    if gaps.min() == 0 and (not ordered or pd.Series(values).value_counts(normalize=True).iloc[0] > 0.6):
        return False
    if len(np.unique(values)) <= len(values) / 10:
        return True
    # Levels that were cut from a number touch: the step between them is like the steps around it.
    # Classes with a clear gap between them are merely easy.
    rising = np.sort(values)
    steps, ends = np.diff(rising), np.searchsorted(rising, spans[:-1, 1], side="right") - 1
    around = [
        np.r_[steps[max(end - _NEARBY, 0) : end], steps[end + 1 : end + 1 + _NEARBY]].mean() for end in ends
    ]
    return bool(np.mean(gaps <= _WIDE_STEP * np.array(around)) >= 0.5)
