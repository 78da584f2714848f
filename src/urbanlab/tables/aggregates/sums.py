"""Rows whose numbers equal the sum or the mean of other rows, and how likely that is by chance."""

from functools import cached_property
from math import comb

import numpy as np

_ROUNDING = 2e-3


class Sums:
    """`values` has one row for each place. Each test gives the chance, and the columns that agree, by row."""

    def __init__(self, values: np.ndarray) -> None:
        self.values, self.filled = values, np.asarray(values.any(axis=1))
        steps = np.rint(np.abs(values[:30]).clip(max=1e14) * 1e4).astype(np.int64)
        self.resolution = np.gcd.reduce(steps, axis=0).clip(min=1) / 1e4

    @cached_property
    def _spread(self) -> np.ndarray:
        """How freely one column varies given another. Two that move together are one piece of evidence."""
        logs = np.log(np.abs(self.values[:500]) + self.resolution)
        low, high = np.percentile(logs.T[:, None] - logs.T, [25, 75], axis=2)
        return (high - low).clip(1e-9, 1)

    def _chance(
        self, rows: np.ndarray, expected: np.ndarray, parts: np.ndarray, scale: np.ndarray
    ) -> np.ndarray:
        """The chance of coming so close where a miss of `scale` is usual, and how many columns agree."""
        found, columns = self.values[rows], self.values.shape[1]
        miss, result = np.abs(found - expected), np.array([np.ones(len(rows)), np.zeros(len(rows))])
        slack = np.minimum(self.resolution * np.sqrt(parts[:, None]) / 2, 0.02 * np.abs(found))
        agree = (miss <= np.maximum(slack, _ROUNDING * np.abs(found))) & (found != 0) & (parts[:, None] > 1)
        if not agree.any():
            return result
        each = np.maximum(2 * miss, self.resolution) / np.maximum(scale, 1e-100)
        result[1] = count = agree.sum(axis=1)
        if len(several := np.flatnonzero(count > 1)):
            earlier = agree[several, None, :] & np.tri(columns, k=-1, dtype=bool)
            each[several] /= np.where(earlier, self._spread, 1).min(axis=2)
        choices = np.array([comb(columns, n) for n in range(columns + 1)])[count]
        result[0] = np.minimum(np.where(agree, each.clip(max=1), 1).prod(axis=1) * choices, 1)
        return result

    def of_group(self, group: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Each of these rows against the sum of the others in its group."""
        sums = np.array([np.bincount(group, column) for column in self.values.T]).T[group[rows]]
        parts = np.bincount(group, self.filled)[group[rows]] - 1
        return self._chance(rows, sums - self.values[rows], parts.clip(0), np.abs(self.values[rows]))

    def of_mean(self, rows: np.ndarray) -> np.ndarray:
        """Each of these rows against the mean of all the others."""
        means = (self.values.sum(axis=0) - self.values[rows]) / (len(self.values) - 1)
        return self._chance(
            rows, means, np.full(len(rows), 2), self.values[:5000].std(axis=0) * np.ones_like(means)
        )

    def of_run(self, rows: np.ndarray, step: int) -> np.ndarray:
        """Each of these rows against the best run of rows that follows it, or with `step` -1 precedes it."""
        columns, size = self.values.T[:, ::step], len(self.values)
        starts = rows if step > 0 else size - 1 - rows
        totals = np.zeros((len(columns), size + 1))
        columns.cumsum(axis=1, out=totals[:, 1:])
        sums, values, counts = totals.T, columns.T, np.append(0, self.filled[::step].cumsum())
        found = columns[:, starts]
        wanted = totals[:, starts + 1] + found
        ends = np.array(list(map(np.searchsorted, totals[:, 1:] + totals[:, :-1], 2 * wanted)))
        miss = np.abs(np.take_along_axis(totals, ends, axis=1) - wanted)
        close = (miss <= 2 * self.resolution[:, None] + _ROUNDING * found) & (ends > starts + 2)
        close &= columns.min(axis=1, keepdims=True) >= 0
        which, end = close.nonzero()[1], ends[close]
        start, best = starts[which], np.array([np.ones(len(rows)), np.zeros(len(rows))])
        parts = counts[end] - counts[start + 1]
        scale = np.abs(values[start]) / parts.clip(1)[:, None]
        chance, agreeing = self._chance(rows[which], sums[end] - sums[start + 1], parts, scale)
        # Subtotals follow one another, so each vouches for its neighbours.
        starting, ending = np.ones((2, size + 1))
        np.minimum.at(starting, start, chance)
        np.minimum.at(ending, end, chance)
        neighbour = np.minimum(starting[end], ending[start])
        np.minimum.at(best[0], which, np.where(chance < 0.01, chance * neighbour, chance))
        np.maximum.at(best[1], which, agreeing)
        return best
