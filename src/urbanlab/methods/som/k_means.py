"""k-means and silhouettes, to set beside a map. scikit-learn's import takes longer than the study."""

import numpy as np

from urbanlab.methods.som import codebooks

_MOST_STEPS, _TOLERANCE = 300, 1e-4


def squared_distances(rows: np.ndarray) -> np.ndarray:
    squares = (rows.astype(float) ** 2).sum(axis=1)
    gaps = (squares[:, None] + squares - 2 * rows.astype(float) @ rows.T).astype(np.float32).clip(min=0)
    np.fill_diagonal(gaps, 0)
    return gaps


def k_means(rows: np.ndarray, gaps: np.ndarray, clusters: int, starts: int, seed: int) -> np.ndarray:
    """Each row's cluster, by the best of several runs of Lloyd's rule. `gaps` are `squared_distances`."""
    centres, moving = rows[_spread_out(gaps, clusters, starts, seed)], np.arange(starts)
    tolerance = _TOLERANCE * rows.var(axis=0).mean()
    for _ in range(_MOST_STEPS):
        before = centres[moving]
        centres[moving] = after = codebooks.means(codebooks.totals(before, rows), before)
        if not len(moving := moving[((after - before) ** 2).sum(axis=(1, 2)) > tolerance]):
            break
    return codebooks.nearest(centres[[codebooks.squared_errors(centres, rows).argmin()]], rows)[0]


def silhouette(distances: np.ndarray, labels: np.ndarray) -> float:
    """The mean of (b - a) / max(a, b): a is a row's mean distance in its cluster, and b to the next."""
    _, own, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if not 1 < len(sizes) < len(labels):
        return np.nan
    sums, each = (distances @ np.eye(len(sizes), dtype=np.float32)[own]).astype(float), np.arange(len(own))
    within = sums[each, own] / (sizes[own] - 1).clip(min=1)
    sums[each, own] = np.inf
    between = (sums / sizes).min(axis=1)
    return float(((between - within) / np.maximum(between, within).clip(min=1e-30) * (sizes[own] > 1)).mean())


def _spread_out(gaps: np.ndarray, clusters: int, starts: int, seed: int) -> np.ndarray:
    """The rows that greedy k-means++ starts from (Arthur and Vassilvitskii 2007), by start and cluster."""
    trials, each = 2 + int(np.log(clusters)), np.arange(starts)
    draws = np.random.RandomState(seed).random_sample((starts, 1 + (clusters - 1) * trials))
    chosen = [(draws[:, 0] * len(gaps)).astype(int)]
    closest = gaps[chosen[0]]
    for first in range(1, draws.shape[1], trials):
        ladders = closest.cumsum(axis=1)
        heights = draws[:, first : first + trials] * ladders[:, -1:]
        candidates = np.array(list(map(np.searchsorted, ladders, heights)))
        closer = np.minimum(closest[:, None], gaps[candidates])
        best = closer.sum(axis=2).argmin(axis=1)
        chosen.append(candidates[each, best])
        closest = closer[each, best]
    return np.column_stack(chosen)
