"""Indicators that give the target away: it in other units, ranked, binned or relabelled, or its parts."""

import logging
import math
from itertools import pairwise

import numpy as np
import pandas as pd
import scipy

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.methods.sampling import subsample
from urbanlab.tables.columns.formulas import formula_columns
from urbanlab.tables.dataset import Dataset

log = logging.getLogger(__name__)

# An indicator is named only where a random one would agree so well less often than this.
_CHANCE = 1e-7
_SAME_RANKS = 0.99995
# Shares of rows that may differ: of a copy, of levels that look edited, and of levels wherever they lie.
_TYPOS, _EDITS, _STRAYS = 0.02, 0.06, 0.015
_MOST_STEPS = 100
_NEARBY, _WIDE_STEP = 10, 8
_THINNER, _THIN_BY_CHANCE = 2, 5e-4
_SAMPLE = 5000


def leaking_columns(dataset: Dataset, train: np.ndarray) -> list[str]:
    """Name the indicators to leave out of a fit on the rows `train`, and warn of them."""
    target = dataset.target
    if not target or dataset.trusted is None:
        return []
    time = None if dataset.time is None else dataset.time[train]
    found = find_target_leakage(dataset.indicators.iloc[train], target.values[train], target.ordered, time)
    # Kept columns are searched too: with one part of a sum kept, the others still give the target away.
    if names := [name for name in found if name not in dataset.trusted]:
        message = f"the target '{target.name}' in disguise: {listing(names, most=40)}"
        advice = "The target can be computed from what is named. data.keep brings a column back."
        if len(names) == dataset.indicators.shape[1]:
            raise UserError(f"{dataset.name}: every indicator is {message}. {advice}")
        log.warning("Left out as %s. %s", message, advice)
    return names


def find_target_leakage(
    indicators: pd.DataFrame, target: np.ndarray, ordered: bool, time: np.ndarray | None = None
) -> list[str]:
    """Name the indicators from which the target can be computed, alone or by a formula.

    They are looked for over all rows, and within each of the two largest periods, as for a yearly rank or
    a deflated sum.
    """
    found = _among(indicators, target, ordered, np.arange(len(target)))
    if time is not None and len(periods := pd.Series(time).value_counts().index[:2]) == 2:
        others = indicators.drop(columns=list(found))
        if first := _among(others, target, ordered, np.flatnonzero(time == periods[0])):
            found |= first & _among(others, target, ordered, np.flatnonzero(time == periods[1]))
    return [name for name in indicators if name in found]


def _among(indicators: pd.DataFrame, target: np.ndarray, ordered: bool, rows: np.ndarray) -> set[str]:
    rows = subsample(rows, _SAMPLE)
    indicators, target = indicators.iloc[rows], target[rows]
    suspects = _suspects(indicators, target, ordered)
    found = {name for name in suspects if _is_disguise(indicators[name], target, ordered)}
    if ordered:
        found.update(formula_columns(indicators.drop(columns=list(found)).select_dtypes("number"), target))
    return found


def _suspects(indicators: pd.DataFrame, target: np.ndarray, ordered: bool) -> list[str]:
    """A quick look at all the numbers at once, which clears most of a wide table."""
    numbers = indicators.select_dtypes("number")
    if numbers.empty:
        return list(indicators.columns)
    known = numbers.notna().to_numpy()
    ranks = np.nan_to_num((numbers.rank() - (numbers.count() + 1) / 2).to_numpy())
    if ordered:
        wanted = (_ranks(target) - (len(target) + 1) / 2)[:, None] * known
        # A rare level lowers the correlation even of the number that it was cut from.
        greatest = math.sqrt(1 - np.sum((np.unique(target, return_counts=True)[1] / len(target)) ** 3))
        lengths = np.linalg.norm(wanted, axis=0) * np.linalg.norm(ranks, axis=0)
        loose = np.abs((wanted * ranks).sum(axis=0)) < 0.5 * greatest * lengths
    else:
        means = pd.DataFrame(np.where(known, ranks, np.nan)).groupby(target).mean()
        loose = (means.max() - means.min()).to_numpy() < 0.25 * known.sum(axis=0)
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
        log_orders += math.lgamma(column.nunique() + 1)
    if not ordered:
        target = _ordered_by(target, values)
        log_orders += math.lgamma(target.max() + 2)
    coarser = min((np.unique(side, return_counts=True)[1] for side in (values, target)), key=len)
    if log_orders + scipy.special.gammaln(coarser + 1).sum() - math.lgamma(len(values) + 1) > math.log(
        _CHANCE
    ):
        return False
    ranks, wanted = _ranks(values), _ranks(target)
    if np.corrcoef(ranks, wanted)[0, 1] < 0:
        values, ranks = -values, len(ranks) + 1 - ranks
    typos = np.argsort(np.abs(ranks - wanted))[len(ranks) - int(_TYPOS * len(ranks)) :]
    clean = np.delete(values, typos), np.delete(target, typos)
    if (
        min(map(np.ptp, clean)) > 0
        and len(np.unique(target)) > len(target) / 2
        and np.corrcoef([_ranks(side) for side in clean])[0, 1] >= _SAME_RANKS
    ):
        return True
    if _never_crosses(values, target, ordered):
        return True
    unedited = _unedited(*sorted((values, target), key=lambda side: -len(np.unique(side))))
    return unedited is not None and _never_crosses(values[unedited], target[unedited], ordered)


def _unedited(numbers: np.ndarray, levels: np.ndarray) -> np.ndarray | None:
    """The rows whose level is a step function of the number, if the few others look edited.

    An honest predictor errs beside the cuts. Labels that were changed by hand lie anywhere.
    """
    (distinct, at), (steps, level) = (np.unique(side, return_inverse=True) for side in (numbers, levels))
    if len(steps) > _MOST_STEPS:
        return None
    counts = np.zeros((len(steps), len(distinct) + 1), dtype=np.int64)
    np.add.at(counts, (level, at + 1), 1)
    # best[k, i]: the most rows right among the i lowest numbers, with levels up to k.
    below = counts.cumsum(axis=1)
    best = below.copy()
    for step in range(1, len(steps)):
        best[step] += np.maximum.accumulate(best[step - 1] - below[step])
    cuts = [len(distinct)]
    for step in range(len(steps) - 1, 0, -1):
        cuts.insert(0, int((best[step - 1] - below[step])[: cuts[0] + 1].argmax()))
    right = np.searchsorted(cuts, at, side="right") == level
    wrong, coarse = int((~right).sum()), len(distinct) <= 2 * len(steps)
    if wrong > min(
        (_TYPOS if coarse else _EDITS) * len(level), 0.2 * (len(level) - np.bincount(level).max())
    ):
        return None
    edges = np.r_[0, counts.sum(axis=0)[1:].cumsum()][[0, *cuts]]
    position, own = _ranks(numbers)[~right], level[~right]
    reach = min(2 * wrong, 4) + 4 * wrong / (len(steps) - 1)
    beside = np.maximum(edges[own] - position, position - edges[own + 1]) <= reach
    stray = wrong <= min(_STRAYS * len(level), len(steps))
    return right if (stray or beside.sum() <= wrong / 2) and len(np.unique(level[right])) > 1 else None


def _ranks(values: np.ndarray) -> np.ndarray:
    return pd.Series(values).rank().to_numpy()


def _ordered_by(labels: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    middles = pd.Series(numbers).groupby(labels).agg(["median", "mean"]).sort_values(["median", "mean"])
    return middles.index.get_indexer(labels).astype(float)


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
    rising = np.unique(values)
    steps, ends = np.diff(rising), np.searchsorted(rising, spans[:-1, 1], side="right") - 1
    around = [
        np.r_[steps[max(end - _NEARBY, 0) : end], steps[end + 1 : end + 1 + _NEARBY]].mean() for end in ends
    ]
    touching = np.mean(gaps <= _WIDE_STEP * np.array(around)) >= 0.5
    return bool(touching and not _part_in_valleys(np.split(rising, ends + 1)))


def _part_in_valleys(classes: list[np.ndarray]) -> bool:
    """Whether the sorted values are far sparser where two classes meet than in the middle of either.

    A cut through one hump of values is never so. The steps between neighbours are about exponential.
    """
    length = steps = 0.0
    for lower, upper in pairwise(classes):
        if (size := min(len(lower), len(upper))) >= 4:
            usual = max(
                np.ptp(np.quantile(each, (0.25, 0.75))) / ((len(each) - 1) / 2) for each in (lower, upper)
            )
            rows = min(max(size // 6, 1), _NEARBY // 2)
            length += (upper[rows - 1] - lower[-rows]) / usual
            steps += 2 * rows - 1
    return bool(length > _THINNER * steps and scipy.special.gammaincc(steps, length) < _THIN_BY_CHANCE)
