"""Ranks and grades, and how far ranks move when the weights are in doubt."""

import numpy as np

# Scores that differ by rounding alone are a tie.
_DECIMALS = 12


def ranks(scores: np.ndarray, periods: np.ndarray) -> np.ndarray:
    """1 for the highest score of each period, column by column. Ties share the better rank."""
    negated = -scores.round(_DECIMALS).reshape(len(scores), -1).T
    ranked = np.empty(negated.shape, dtype=np.int32)
    for period in np.unique(periods):
        rows = np.flatnonzero(periods == period)
        ranked[:, rows] = _rising_ranks(negated[:, rows].copy())
    return ranked.T.reshape(scores.shape)


def _rising_ranks(lines: np.ndarray) -> np.ndarray:
    """`scipy.stats.rankdata(method="min")`, which is slower, and takes longer to import than grading does."""
    order = lines.argsort(axis=1)
    steps = np.diff(np.take_along_axis(lines, order, axis=1), axis=1, prepend=-np.inf)
    firsts = np.maximum.accumulate((steps != 0) * np.arange(1, lines.shape[1] + 1, dtype=np.int32), axis=1)
    ranked = np.empty_like(firsts)
    np.put_along_axis(ranked, order, firsts, axis=1)
    return ranked


def grades(scores: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """1 from the highest cut up, and one more for each cut that a score falls short of."""
    return 1 + (scores[:, None] + 10.0**-_DECIMALS < cuts).sum(axis=1)


def rank_correlations(columns: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Spearman's correlation of each column with `reference`, and 0 where either has no order at all."""
    centred = _centred_ranks(np.vstack([reference, columns.T])).T
    lengths = np.linalg.norm(centred, axis=0)
    unit = centred / np.where(lengths > 0, lengths, 1)
    return unit[:, 0] @ unit[:, 1:]


def _centred_ranks(lines: np.ndarray) -> np.ndarray:
    """Each line's ranks less their mean. Ties share their mean rank."""
    rising = _rising_ranks(lines)
    cells = rising + np.arange(len(lines))[:, None] * lines.shape[1]
    return rising + (np.bincount(cells.ravel())[cells] - 1) / 2 - (lines.shape[1] + 1) / 2


def doubted_weights(
    weights: np.ndarray, draws: int, spread: float, drop: float, rng: np.random.Generator
) -> np.ndarray:
    """A column per draw: each weight times U(1 - spread, 1 + spread), or 0 with probability `drop`.

    A draw that would drop every weighted indicator drops none.
    """
    changed = weights[:, None] * rng.uniform(1 - spread, 1 + spread, (len(weights), draws))
    thinned = changed * (rng.random(changed.shape) >= drop)
    return np.where(thinned.any(axis=0), thinned, changed)


def central_ranks(ranked: np.ndarray, level: float) -> tuple[np.ndarray, np.ndarray]:
    """The best and the worst among the central `level` of each row's ranks."""
    tail = (1 - level) / 2
    best = np.quantile(ranked, tail, axis=1, method="lower")
    return best, np.quantile(ranked, 1 - tail, axis=1, method="higher")
