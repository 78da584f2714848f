"""Many small codebooks at once, by start, unit and feature: the steps that maps and k-means share.

`nets/som.py` trains one large map on any device. These serve `typology`, which ends before torch would load.
"""

from collections.abc import Iterator

import numpy as np

from urbanlab.methods.som.lattice import Lattice

# Scores come in blocks that stay in a CPU's cache.
_SCORES, _ROWS = 2**17, 2000


def nearest(codebooks: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The nearest unit, by start and row."""
    units = np.empty((len(codebooks), len(rows)), np.int16)
    for starts, part, _, scores in _scores(codebooks, rows):
        units[starts, part] = _first_best(scores)
    return units


def totals(codebooks: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each unit, the sum of the rows that it wins, and their number as a last column."""
    count, units, features = codebooks.shape
    sums = np.zeros((units, count, features + 1), np.float32)
    for starts, _, block, scores in _scores(codebooks, rows):
        wins = scores == scores.max(axis=0)
        if np.count_nonzero(wins) != wins[0].size:
            wins = np.arange(units, dtype=np.int16)[:, None, None] == _first_best(scores)
        scores[...] = wins.view(np.uint8)
        sums[:, starts] += (scores.reshape(-1, len(block)) @ block).reshape(units, -1, features + 1)
    return sums.transpose(1, 0, 2)


def squared_errors(codebooks: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Each start's sum of squared distances from the rows to the means of their units."""
    sums = totals(codebooks, rows).astype(float)
    explained = ((sums[..., :-1] ** 2).sum(axis=2) / sums[..., -1].clip(min=1)).sum(axis=1)
    return ((rows**2).sum(axis=1).sum(dtype=float) - explained).clip(min=0)


def means(sums: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """The codebooks at the means of their `totals`. A unit with no rows stays put."""
    mass = sums[..., -1:]
    moved = sums[..., :-1] / np.where(mass > 0, mass, 1)
    empty = mass[..., 0] == 0
    moved[empty] = previous[empty]
    return moved


def batch_update(codebooks: np.ndarray, rows: np.ndarray, lattice: Lattice, radius: float) -> np.ndarray:
    """w_j = sum_i h(j, c_i) x_i / sum_i h(j, c_i), with c_i the unit nearest to x_i.

    h = exp(-d² / 2 radius²) in the grid distance d.
    """
    exponents = ((lattice.positions[:, None] - lattice.positions) / max(radius, 1e-3)) ** 2 / -2
    # Cut off before the products become subnormal numbers, which are very slow.
    reach = np.where(exponents.min(axis=2) > -30, np.exp(exponents.sum(axis=2)), 0).astype(np.float32)
    sums = totals(codebooks, rows).transpose(1, 0, 2)
    return means((reach @ sums.reshape(len(reach), -1)).reshape(sums.shape).transpose(1, 0, 2), codebooks)


def online_update(
    codebooks: np.ndarray, rows: np.ndarray, lattice: Lattice, rate: float, radius: float
) -> np.ndarray:
    """w_j += rate (x - w_j) for the winner and each unit closer to it than `radius`. One row per start."""
    pull, positions = rows[:, None] - codebooks, lattice.positions
    winners = np.einsum("suf,suf->su", pull, pull).argmin(axis=1)
    apart = np.linalg.norm(positions - positions[winners, None], axis=2, keepdims=True)
    # The margin keeps rounding from splitting a hexagon's six neighbours at a radius of exactly 1.
    return codebooks + pull * (np.float32(rate) * (apart < max(radius - 1e-4, 0.5)))


def map_errors(codebook: np.ndarray, rows: np.ndarray, lattice: Lattice) -> tuple[float, float]:
    """One map's quantisation error and topographic error (Kiviluoto 1996)."""
    distance = torn = 0.0
    for _, _, block, scores in _scores(codebook[None], rows):
        (first,) = _first_best(scores)
        scores[first, 0, np.arange(len(block))] = -np.inf
        distance += np.linalg.norm(block[:, :-1] - codebook[first], axis=1).sum(dtype=float)
        torn += np.count_nonzero(~lattice.touch(first, _first_best(scores)[0]))
    return distance / len(rows), torn / len(rows)


def _scores(codebooks: np.ndarray, rows: np.ndarray) -> Iterator[tuple[slice, slice, np.ndarray, np.ndarray]]:
    """Blocks of centred rows with a 1 appended, and x.w - |w|² / 2 by unit, start and row.

    That is highest for the nearest unit. Each block's scores overwrite the last.
    """
    count, units, features = codebooks.shape
    keys = np.empty((units, count, features + 1), np.float32)
    keys[..., :-1], keys[..., -1] = (
        codebooks.transpose(1, 0, 2),
        np.einsum("suf,suf->us", codebooks, codebooks) / -2,
    )
    together = max(_SCORES // (units * min(len(rows), _ROWS)), 1)
    memory = np.empty(units * together * min(len(rows), _ROWS), np.float32)
    for top in range(0, len(rows), _ROWS):
        part = slice(top, top + _ROWS)
        block = np.column_stack([rows[part], np.ones(len(rows[part]), np.float32)])
        columns = block.T.copy()
        for first in range(0, count, together):
            starts = slice(first, first + together)
            flat = keys[:, starts].reshape(-1, features + 1)
            scores = np.matmul(flat, columns, out=memory[: len(flat) * len(block)].reshape(len(flat), -1))
            yield starts, part, block, scores.reshape(units, -1, len(block))


def _first_best(scores: np.ndarray) -> np.ndarray:
    """`argmax(axis=0)`, which NumPy does not vectorise across the other axes."""
    falling = np.arange(len(scores), 0, -1, dtype=np.int16)[:, None, None]
    return len(scores) - ((scores == scores.max(axis=0)) * falling).max(axis=0)
