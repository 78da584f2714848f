"""Larger areas: the user's own, or blocks of the map."""

import numpy as np
import pandas as pd

NOWHERE = "(unknown)"
_MOST_HALVINGS, _FEWEST_IN_BLOCK = 5, 8


def spatial_blocks(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each row's block, from halving the places across their longest side, into at most 32 equally full ones.

    Examples
    --------
    >>> line = np.arange(32.0)[:, None]
    >>> spatial_blocks(line, np.arange(32))[::8].tolist()
    ['block 1', 'block 2', 'block 3', 'block 4']
    """
    centres = pd.DataFrame(points).groupby(groups).mean().dropna()
    parts, where = [np.arange(len(centres))], centres.to_numpy()
    for _ in range(int(np.clip(np.log2(len(centres) / _FEWEST_IN_BLOCK), 1, _MOST_HALVINGS))):
        parts = [half for part in parts for half in _halves(part, where[part]) if len(half)]
    blocks = np.full(groups.max() + 1, NOWHERE, dtype=object)
    for number, part in enumerate(parts, start=1):
        blocks[centres.index[part]] = f"block {number}"
    return blocks[groups]


def whole_places(regions: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each row's region, which is the first by name among those of its place's rows."""
    codes, names = pd.factorize(regions, sort=True)
    first = pd.Series(np.where(codes < 0, len(names), codes)).groupby(groups).transform("min")
    return np.array([*names, NOWHERE], dtype=object)[first]


def deal_regions(regions: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Each row's fold. The regions come in random order, and each joins the fold with the fewest rows."""
    codes = pd.factorize(regions, sort=True)[0]
    sizes, filled = np.bincount(codes), np.zeros(folds)
    fold_of = np.empty(len(sizes), dtype=np.int64)
    for region in np.random.default_rng(seed).permutation(len(sizes)):
        fold_of[region] = filled.argmin()
        filled[fold_of[region]] += sizes[region]
    return fold_of[codes]


def _halves(positions: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    along = points[:, points.std(axis=0).argmax()]
    low = along <= np.median(along)
    low = along < along.max() if low.all() else low
    return positions[low], positions[~low]
