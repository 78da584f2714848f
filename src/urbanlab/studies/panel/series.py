"""What is odd in one column: outliers, spikes and jumps in a series, and changes of unit.

Columns of positive numbers are judged by their logarithms, and others by asinh(x / typical size), which is
the same far from 0. Spreads are interquartile ranges, scaled to a normal's deviation, so that the
suspects do not hide themselves.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

OUTLIER_SPREADS, OUTLIER_GAP = 4, 3
"""An outlier lies this many spreads from the median, and this many times beyond the nearest usual value."""
JUMP_SPREADS, JUMP_FACTOR = 8, 2
"""A jump differs from the usual change of its period by this many spreads, and by this factor."""
UNIT_FACTOR = 6
FEWEST = 8


class Suspect(NamedTuple):
    cell: int
    kind: str
    expected: float
    reason: str


def oddities(values: np.ndarray, labels: pd.Index, computed: bool) -> Iterator[Suspect]:
    """`values` has a row for each place and a column for each period."""
    known = values[~np.isnan(values)]
    if ((known == 0) | (known == 1)).all():
        return
    positive = (known > 0).mean() >= 0.95 and (known < 0).sum() <= max(1, len(known) / 500)
    if positive:
        scaled = np.log(np.where(values > 0, values, np.nan))
    else:
        scaled = np.arcsinh(values / np.median(np.abs(known[known != 0])))
    seen: set[int] = set()
    shifts = np.zeros(values.shape[1])
    for period, shift, suspect in _changes_of_unit(values, labels, positive):
        shifts[period:] += shift
        yield suspect
    searches = [_outliers(values, scaled), _signs(values) if positive else iter(())]
    # A rate of change leaps from year to year by its nature.
    if positive or not computed:
        searches.insert(0, _jumps(values, scaled, labels, shifts, positive))
    for search in searches:
        for suspect in search:
            if suspect.cell not in seen:
                seen.add(suspect.cell)
                yield suspect


def _previous(known: np.ndarray) -> np.ndarray:
    """For each cell, the place's last earlier period that has a value, or -1."""
    last = np.maximum.accumulate(np.where(known, np.arange(known.shape[1]), -1), axis=1)
    return np.column_stack([np.full(len(known), -1), last[:, :-1]])


def _at(values: np.ndarray, periods: np.ndarray) -> np.ndarray:
    return np.where(periods < 0, np.nan, np.take_along_axis(values, periods, axis=1))


def _medians(rows: np.ndarray) -> np.ndarray:
    """Each row's median without its NaNs. One sort is several times as quick as `np.nanmedian`."""
    ordered, counts = np.sort(rows), (~np.isnan(rows)).sum(axis=1, keepdims=True)
    return np.take_along_axis(ordered, np.hstack([(counts - 1) // 2, counts // 2]), axis=1).mean(axis=1)


def _spread(values: np.ndarray) -> float:
    low, high = np.quantile(values[~np.isnan(values)], [0.25, 0.75])
    return float(high - low) / 1.349


def _changes_of_unit(
    values: np.ndarray, labels: pd.Index, positive: bool
) -> Iterator[tuple[int, float, Suspect]]:
    """Most places leap by about the same large factor from one period to the next."""
    sizes = np.log(np.abs(np.where(values == 0, np.nan, values)))
    before = _previous(~np.isnan(sizes))
    changes = sizes - _at(sizes, before)
    steps = np.where(before == np.arange(values.shape[1]) - 1, changes, np.nan)
    steps = np.where(np.isnan(steps).all(axis=0), changes, steps)
    typicals = _medians(steps.T)
    for period in np.flatnonzero(np.abs(typicals) >= np.log(UNIT_FACTOR if positive else UNIT_FACTOR**2)):
        step, typical = steps[:, period], typicals[period]
        if _spread(step) > abs(typical) / 3 or np.count_nonzero(~np.isnan(step)) < min(3, len(values)):
            continue
        place = int(np.nanargmin(np.abs(step - typical)))
        earlier = before[place, period]
        reason = f"all places, like this one, are about {times(typical)} their value of {labels[earlier]}"
        cell = place * values.shape[1] + period
        yield int(period), typical, Suspect(int(cell), "unit", values[place, earlier], reason)


def _jumps(
    values: np.ndarray, scaled: np.ndarray, labels: pd.Index, shifts: np.ndarray, positive: bool
) -> Iterator[Suspect]:
    """A spike leaves a place's series and comes back. A jump stays."""
    known, periods = ~np.isnan(scaled), np.arange(values.shape[1])
    if len(periods) < 2:
        return
    steps = np.diff(scaled, axis=1)
    usual = np.where((~np.isnan(steps)).sum(axis=0) >= 3, _medians(steps.T), np.diff(shifts))
    level = scaled - np.r_[0, usual.cumsum()]
    before = _previous(known)
    change = (level - _at(level, before)) / np.sqrt(periods - before)
    if np.count_nonzero(~np.isnan(change)) < 3:
        return
    # A series that is always erratic, such as a small town's investment, sets its own limit.
    own = np.where(known.sum(axis=1) > 5, 1.48 * _medians(np.abs(change)), 0)[:, None]
    limit = np.maximum(JUMP_SPREADS * np.maximum(own, _spread(change)), np.log(JUMP_FACTOR))
    leaps = np.abs(change) > limit
    for place in np.flatnonzero(leaps.any(axis=1)).tolist():
        series = np.flatnonzero(known[place]).tolist()
        skip = -1
        for at, period in enumerate(series):
            if not leaps[place, period] or period == skip:
                continue
            earlier, later = series[at - 1], series[at + 1] if at + 1 < len(series) else None
            step = level[place, period] - level[place, earlier]
            expected, kind, against = values[place, earlier], "jump", f"its value of {labels[earlier]}"
            if later is not None and abs(level[place, later] - level[place, earlier]) < abs(step) / 3:
                skip, kind, against = later, "spike", f"its values of {labels[earlier]} and {labels[later]}"
                expected = (expected + values[place, later]) / 2
            elif at == 1 and later is not None:
                period, expected, against = earlier, values[place, period], f"its value of {labels[period]}"
            ratio = np.log(values[place, period] / expected)
            reason = f"{times(ratio)} {against}" if positive else f"far from {against}"
            yield Suspect(place * len(periods) + period, kind, expected, reason)


def _outliers(values: np.ndarray, scaled: np.ndarray) -> Iterator[Suspect]:
    """Far beyond all other places of the period, unless the place's other periods bear it out."""
    counts, ordered = (~np.isnan(scaled)).sum(axis=0), np.sort(scaled.T)
    gaps = (np.diff(ordered) >= np.log(OUTLIER_GAP)).any(axis=1)
    for period in np.flatnonzero(gaps & (counts >= FEWEST)):
        for sign, end in ((1, "highest"), (-1, "lowest")):
            side = sign * scaled[:, period]
            order = np.argsort(side)[: counts[period]]
            ranked = side[order]
            far = ranked[1:] > np.median(ranked) + OUTLIER_SPREADS * _spread(ranked)
            breaks = np.flatnonzero(far & (np.diff(ranked) >= np.log(OUTLIER_GAP)))
            breaks = breaks[breaks >= len(ranked) - 1 - max(2, len(ranked) // 20)]
            for place in order[breaks[0] + 1 :] if len(breaks) else ():
                others = np.abs(np.delete(scaled[place], period) - scaled[place, period])
                if not (others < np.log(OUTLIER_GAP)).any():
                    reason = f"the {end} of the other places is {plain(values[order[breaks[0]], period])}"
                    typical = np.nanmedian(values[:, period])
                    yield Suspect(place * values.shape[1] + period, "outlier", typical, reason)


def _signs(values: np.ndarray) -> Iterator[Suspect]:
    """A 0 or a negative number among large amounts is often a value that was missing or mistyped."""
    places, periods = np.nonzero(values <= 0)
    if not len(places):
        return
    amounts = np.where(values > 0, values, np.nan)
    least, typical = np.nanquantile(amounts, [0.02, 0.5])
    usual = _medians(amounts[places])
    for place, period, own in zip(places.tolist(), periods.tolist(), usual, strict=True):
        zero, series = values[place, period] == 0, values[place]
        # Where others come close to 0, only the place's own series can tell.
        if (series <= 0).sum() == 1 and (
            least > typical / 4 or (zero and own > least and (series > 0).sum() > 2)
        ):
            reason = f"{'zero' if zero else 'negative'}, among positive amounts"
            yield Suspect(place * len(series) + period, "outlier", typical if np.isnan(own) else own, reason)


def plain(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def times(log_ratio: float) -> str:
    factor = np.exp(abs(log_ratio))
    text = f"{float(f'{factor:.2g}'):,.{int(factor < 10)}f}"
    return f"{text} times" if log_ratio > 0 else f"1/{text} of"
