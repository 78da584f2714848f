"""Rows whose numbers equal the sum or the mean of other rows, and how likely that is by chance."""

from functools import cached_property
from math import comb

import numpy as np

_ROUNDING = 2e-3


class Sums:
    """`values` has one row for each place. Each test gives the chance, and the columns that agree, by row."""

    def __init__(self, values: np.ndarray) -> None:
        self.values = values
        steps = np.rint(np.abs(values[:30]).clip(max=1e14) * 1e4).astype(np.int64)
        self.resolution = np.gcd.reduce(steps, axis=0).clip(min=1) / 1e4

    @cached_property
    def _spread(self) -> np.ndarray:
        """How freely one column varies given another. Two that move together are one piece of evidence."""
        logs = np.log(np.abs(self.values[:500]) + self.resolution)
        low, high = np.percentile(logs[:, :, None] - logs[:, None, :], [25, 75], axis=0)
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
        for column in np.flatnonzero(agree.sum(axis=1).max() > 1 and agree.any(axis=0)):
            each[:, column] /= np.where(agree[:, :column], self._spread[column, :column], 1).min(1, initial=1)
        result[1] = count = agree.sum(axis=1)
        choices = np.array([comb(columns, n) for n in range(columns + 1)])[count]
        result[0] = np.minimum(np.where(agree, each.clip(max=1), 1).prod(axis=1) * choices, 1)
        return result

    def of_group(self, group: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Each of these rows against the sum of the others in its group."""
        sums = np.array([np.bincount(group, column) for column in self.values.T]).T[group[rows]]
        parts = np.bincount(group, self.values.any(axis=1))[group[rows]] - 1
        return self._chance(rows, sums - self.values[rows], parts.clip(0), np.abs(self.values[rows]))

    def of_mean(self, rows: np.ndarray) -> np.ndarray:
        """Each of these rows against the mean of all the others."""
        means = (self.values.sum(axis=0) - self.values[rows]) / (len(self.values) - 1)
        return self._chance(
            rows, means, np.full(len(rows), 2), self.values[:5000].std(axis=0) * np.ones_like(means)
        )

    def of_run(self, rows: np.ndarray, step: int) -> np.ndarray:
        """Each of these rows against the best run of rows that follows it, or with `step` -1 precedes it."""
        values, size = self.values[::step], len(self.values)
        starts = rows if step > 0 else size - 1 - rows
        sums = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
        counts = np.append(0, values.any(axis=1).cumsum())
        at, ends = [np.zeros(0, int)], [np.zeros(0, int)]
        for column in np.flatnonzero(values.min(axis=0) >= 0):
            total, found = np.ascontiguousarray(sums[:, column]), values[starts, column]
            end = np.searchsorted(total[1:] + total[:-1], 2 * (wanted := total[starts + 1] + found))
            close = np.abs(total[end] - wanted) <= 2 * self.resolution[column] + _ROUNDING * found
            at.append(near := np.flatnonzero(close & (end > starts + 2)))
            ends.append(end[near])
        which, end = np.concatenate(at), np.concatenate(ends)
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
