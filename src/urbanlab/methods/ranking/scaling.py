"""Indicators on one scale from 0 to 1, which a few extreme places cannot take over."""

import math

import numpy as np

TAIL = 0.05
"""The share of a column's values, at either end, that make its tail."""
FEWEST_TO_SQUEEZE = 8
# Columns that differ only by rounding, such as shares that add up to 100, count as constant.
_ROUNDING = 1e-12
_WILD_GAP, _WILD_FACTOR = 2, 20


def min_max(values: np.ndarray, benefit: np.ndarray) -> np.ndarray:
    """Each column on [0, 1], with 1 for its best value. A constant column is 0.5 throughout."""
    low, high = values.min(axis=0), values.max(axis=0)
    gain = np.where(benefit, values - low, high - values)
    return np.divide(gain, high - low, out=np.full(values.shape, 0.5), where=_differ(low, high))


def squeeze_tails(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Shorten a column's tails until neither spans more than twice its share of the `known` values.

    This is winsorising that keeps the order: the values between the tails stay as they are, and a tail that
    is too long shrinks in proportion. The ends of the tails are order statistics, so the result is continuous
    in every value, and raising one value never raises another's min-max score by more than its own.
    """
    known, count = np.sort(known), _tail_size(len(known))
    if len(known) < FEWEST_TO_SQUEEZE or not _differ(known[count], known[-1 - count]):
        return values
    least, low, high, most = knots = known[[0, count, -1 - count, -1]]
    room = 2 * count / len(known)
    span = min(
        most - least, (high - least) / (1 - room), (most - low) / (1 - room), (high - low) / (1 - 2 * room)
    )
    return np.interp(values, knots, [max(least, low - room * span), low, high, min(most, high + room * span)])


def wild_values(values: np.ndarray) -> np.ndarray:
    """Which values of a column lie in a tail, beyond a gap over twice as wide as the rest of the column.

    The rest runs from the gap to the other tail. An amount that is far too small shows only in logarithms.
    NaN is passed over.
    """
    wild = np.zeros(len(values), dtype=bool)
    logs = np.log(np.where(values > 0, values, np.nan))
    amounts = [] if (values < 0).any() else [(-logs, math.log(_WILD_FACTOR))]
    for side, least in ((values, 0.0), (-values, 0.0), *amounts):
        known = np.sort(side[~np.isnan(side)])
        count = _tail_size(len(known))
        if len(known) < 5:
            break
        before, after, start = known[-1 - count : -1], known[-count:], known[count]
        gaps = (after - before > np.maximum(_WILD_GAP * (before - start), least)) & _differ(start, before)
        wild |= side >= after[gaps].min(initial=np.inf)
    return wild


def _tail_size(count: int) -> int:
    return math.ceil(round(TAIL * count, 6))


def _differ(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return high - low > _ROUNDING * np.maximum(np.abs(low), np.abs(high))
