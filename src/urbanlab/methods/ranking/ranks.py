"""Ranks, and how far they move when the weights are in doubt."""

from collections.abc import Callable

import numpy as np
import pandas as pd

# Scores that differ by rounding alone are a tie.
_DECIMALS = 12
_CELLS = 2**22


def ranks(scores: np.ndarray, periods: np.ndarray) -> np.ndarray:
    """1 for the highest score of each period, column by column. Ties share the better rank."""
    negated = -scores.round(_DECIMALS).reshape(len(scores), -1).T
    ranked = np.empty(negated.shape, dtype=np.int32)
    for period in np.unique(periods):
        rows = np.flatnonzero(periods == period)
        ranked[:, rows] = _rising_ranks(negated[:, rows].copy())
    return ranked.T.reshape(scores.shape)


def _rising_ranks(lines: np.ndarray) -> np.ndarray:
    """`scipy.stats.rankdata(method="min")`, which takes longer to import than a usual table takes to rank."""
    order = lines.argsort(axis=1)
    steps = np.diff(np.take_along_axis(lines, order, axis=1), axis=1, prepend=-np.inf)
    firsts = np.maximum.accumulate((steps != 0) * np.arange(1, lines.shape[1] + 1, dtype=np.int32), axis=1)
    ranked = np.empty_like(firsts)
    np.put_along_axis(ranked, order, firsts, axis=1)
    return ranked


def rank_correlations(columns: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Spearman's correlation of each column with `reference`, and 0 where either has no order at all."""
    ranked = pd.DataFrame(np.column_stack([reference, columns])).rank().to_numpy()
    centred = ranked - ranked.mean(axis=0)
    lengths = np.linalg.norm(centred, axis=0)
    unit = centred / np.where(lengths > 0, lengths, 1)
    return unit[:, 0] @ unit[:, 1:]


def doubted_weights(
    weights: np.ndarray, draws: int, spread: float, drop: float, rng: np.random.Generator
) -> np.ndarray:
    """A column per draw: each weight times U(1 - spread, 1 + spread), or 0 with probability `drop`.

    A draw that would drop every weighted indicator drops none.
    """
    changed = weights[:, None] * rng.uniform(1 - spread, 1 + spread, (len(weights), draws))
    thinned = changed * (rng.random(changed.shape) >= drop)
    return np.where(thinned.any(axis=0), thinned, changed)


def rank_intervals(
    score: Callable[[np.ndarray], np.ndarray], draws: np.ndarray, periods: np.ndarray, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """The best and the worst rank among the central `level` of the ranks under each column of `draws`."""
    step = max(1, _CELLS // len(periods))
    ranked = np.hstack(
        [ranks(score(draws[:, i : i + step]), periods) for i in range(0, draws.shape[1], step)]
    )
    tail = (1 - level) / 2
    return np.quantile(ranked, tail, axis=1, method="lower"), np.quantile(
        ranked, 1 - tail, axis=1, method="higher"
    )
