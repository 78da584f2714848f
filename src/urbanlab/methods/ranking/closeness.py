"""Composite scores from 0 to 1. Each sets a place's distance from the worst against that from the best."""

from dataclasses import dataclass, replace

import numpy as np

from urbanlab.methods.ranking.ranks import rank_correlations


@dataclass(frozen=True)
class Closeness:
    """G / (G + B), with G the weighted p-norm of a row of `good`, and B that of `bad`.

    Both hold a row per place and a column per indicator, already raised to `power`.
    """

    good: np.ndarray
    bad: np.ndarray
    power: int = 1
    margin: float = 0.0
    """What the formula cannot reach at either end, and is stretched over."""

    def __call__(self, weights: np.ndarray) -> np.ndarray:
        """Each place's score. Several sets of weights, as columns, give a column each."""
        raised = weights**self.power
        return self._from_sums(self.good @ raised, self.bad @ raised)

    def of_rows(self, rows: np.ndarray) -> "Closeness":
        """The same scale, for some of the places."""
        return replace(self, good=self.good[rows], bad=self.bad[rows])

    def forward_order(self, weights: np.ndarray) -> np.ndarray:
        """The columns with a weight, by forward selection.

        Each step adds the column that brings the set's ranking closest to that by all columns.
        """
        whole, parts = self(weights), [part * weights**self.power for part in (self.good, self.bad)]
        order: list[int] = []
        while len(rest := np.setdiff1d(np.flatnonzero(weights), order)):
            sums = (part[:, order].sum(axis=1, keepdims=True) + part[:, rest] for part in parts)
            order.append(int(rest[rank_correlations(self._from_sums(*sums), whole).argmax()]))
        return np.array(order)

    def _from_sums(self, good: np.ndarray, bad: np.ndarray) -> np.ndarray:
        if self.power != 1:
            good, bad = good ** (1 / self.power), bad ** (1 / self.power)
        total = good + bad
        share = np.divide(good, total, out=np.full_like(total, 0.5), where=total > 0)
        return ((share - self.margin) / (1 - 2 * self.margin)).clip(0, 1) if self.margin else share


def weighted_sum(scaled: np.ndarray) -> Closeness:
    """The weighted mean of the scaled indicators."""
    return Closeness(scaled, 1 - scaled)


def topsis(scaled: np.ndarray) -> Closeness:
    """D- / (D+ + D-), from the Euclidean distances to the worst and the best (Hwang and Yoon 1981)."""
    return Closeness((scaled - scaled.min(axis=0)) ** 2, (scaled.max(axis=0) - scaled) ** 2, power=2)


def set_pairs(scaled: np.ndarray) -> Closeness:
    """`set_pair_ratios` of 1 + z, which no zero point affects, stretched from [1/3, 2/3] to [0, 1]."""
    return Closeness((1 + scaled) / 3, 2 / (3 * (1 + scaled)), margin=1 / 3)


def set_pair_ratios(values: np.ndarray, benefit: np.ndarray) -> Closeness:
    """Set pair analysis of raw values, by their degrees of identity a and of contrariness c.

    With u and v the column's extremes, a = x / (u + v) and c = u v / (x (u + v)); a cost swaps them.
    A column that is not all positive is first mapped onto [1, 2].
    """
    low, span = values.min(axis=0), np.ptp(values, axis=0)
    positive = np.where(is_shifted(values), 1 + (values - low) / np.where(span > 0, span, 1), values)
    low, high = positive.min(axis=0), positive.max(axis=0)
    rising, falling = positive / (low + high), low / positive * (high / (low + high))
    return Closeness(np.where(benefit, rising, falling), np.where(benefit, falling, rising))


def is_shifted(values: np.ndarray) -> np.ndarray:
    """Which columns hold a zero or a negative value, and so cannot enter a ratio as they are."""
    return values.min(axis=0) <= 0


METHODS = {"weighted_sum": weighted_sum, "topsis": topsis, "set_pairs": set_pairs}
"""The scores of min-max scaled indicators."""
RATIOS = "set_pair_ratios"
