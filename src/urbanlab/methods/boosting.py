"""Boosted oblivious trees (Prokhorenkova et al., 2018), for every fold at once, in numpy alone.

All nodes of a level ask the same question. So a tree has few choices to make, which a sample of the rows
settles, and predicts by comparing whole columns.
"""

from typing import NamedTuple

import numpy as np

# A histogram's cell sums the rows' errors plus this much for each, which counts them in the same pass.
_ONE_ROW = 2.0**24
_PATIENCE, _PROGRESS, _CELLS_AT_ONCE = 15, 0.997, 200_000


class Growth(NamedTuple):
    trees: int
    depth: int
    lr: float
    share: float = 1.0
    """Of the columns, that each tree may use."""
    rows: int = 1024
    """That choose a tree's questions. Its leaves are means over all rows."""
    bins: int = 32
    penalty: float = 3.0
    """Rows with no error that are added to each leaf."""
    chance: float = 1.0
    """That a threshold is tried. Fewer make the trees differ more, and their sum smoother."""


class Forest(NamedTuple):
    """Each array starts [folds, trees]. Bit k of a leaf says if `columns[k]` is above `thresholds[k]`."""

    columns: np.ndarray
    thresholds: np.ndarray
    leaves: np.ndarray

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """[folds, rows, columns] to [folds, rows]."""
        folds, trees, depth = self.columns.shape
        scores, step = np.zeros(inputs.shape[:2], np.float32), max(_CELLS_AT_ONCE // max(trees, 1), 1)
        starts = np.arange(trees)[:, None] << depth
        for fold in range(folds):
            for first in range(0, inputs.shape[1], step):
                values = inputs[fold, first : first + step].T.copy()
                leaf = np.zeros((trees, values.shape[1]), np.uint8)
                for level in reversed(range(depth)):
                    leaf += leaf
                    leaf += values[self.columns[fold, :, level]] > self.thresholds[fold, :, level, None]
                scores[fold, first : first + step] = self.leaves[fold].take(starts + leaf).sum(0)
        return scores


def boost(
    inputs: np.ndarray, target: np.ndarray, seen: np.ndarray, growth: Growth, stop_early: bool = True
) -> tuple[Forest, np.ndarray]:
    """Each fold's forest from the rows that it has `seen`, and each column's gain, as [folds, columns].

    `inputs` is [folds, rows, columns], and the others [folds, rows]. The target should be centred, with a
    spread near 1. To stop early is to keep as many trees as do best on the rows that are not seen.

    Examples
    --------
    >>> inputs = np.linspace(-1, 1, 200)[None, :, None]
    >>> forest, _ = boost(inputs, np.sign(inputs[..., 0]), np.arange(200)[None] % 4 > 0, Growth(50, 1, 0.3))
    >>> forest.predict(np.array([[[-0.5], [0.5]]])).round(1)
    array([[-1.,  1.]], dtype=float32)
    """
    folds, _, width = inputs.shape
    random, each = np.random.default_rng(0), np.arange(folds)[:, None]
    # A fold with far fewer rows than the others, as where one place has most, repeats its own.
    size = max(seen.sum(1).min(), seen.sum(1).max() * 3 // 4, 1)
    own = np.array([np.resize(random.permutation(np.flatnonzero(rows)), size) for rows in seen])
    edges, binned = _binned(inputs, own, growth.bins)
    shuffled, sampled = np.take_along_axis(binned, own[:, None], axis=2), min(growth.rows, size)
    errors, counted = target.astype(np.float64), seen.astype(np.float64)
    gains, trees = np.zeros((folds, width)), list[tuple[np.ndarray, ...]]()
    losses = [(errors[~seen] ** 2).sum()]
    while len(trees) < growth.trees and not (stop_early and _stalled(losses)):
        offered = random.random((folds, width)).argsort()[
            :, : max(round(growth.share * width), min(width, 3))
        ]
        sample = slice(first := random.integers(size - sampled + 1), first + sampled)
        asked, cuts, gain = _questions(
            shuffled[each, offered, sample], errors[each, own[:, sample]], growth, random
        )
        columns = offered[each, asked]
        np.add.at(gains, (each, columns), gain)
        answers = binned[each, columns] > cuts[..., None].astype(np.uint8)
        bits = 1 << np.arange(growth.depth, dtype=np.uint8)[:, None]
        leaf = ((answers * bits).sum(1, dtype=np.uint8) + (each << growth.depth)).ravel()
        sums, counts = _unpacked(
            np.bincount(leaf, ((errors + _ONE_ROW) * counted).ravel(), folds << growth.depth)
        )
        leaves = growth.lr * sums / (counts + growth.penalty)
        errors -= leaves.take(leaf).reshape(errors.shape)
        trees.append((columns, edges[each, columns, cuts], leaves.reshape(folds, -1).astype(np.float32)))
        losses.append(np.einsum("ij,ij,ij", errors, errors, 1 - counted))
    kept = np.argmin(losses) if stop_early else len(trees)
    return Forest(*(np.stack(part, axis=1)[:, :kept] for part in zip(*trees, strict=True))), gains


def _stalled(losses: list[float]) -> bool:
    return len(losses) > _PATIENCE and min(losses[-_PATIENCE:]) >= _PROGRESS * min(losses[:-_PATIENCE])


def _binned(inputs: np.ndarray, rows: np.ndarray, bins: int) -> tuple[np.ndarray, np.ndarray]:
    """The upper edges of bins that share those rows equally, and each row's bin: [folds, columns, ...]."""
    values = np.ascontiguousarray(inputs.transpose(0, 2, 1), np.float32)
    rising = np.sort(np.take_along_axis(values, rows[:, None, :5000], axis=2))
    places = np.linspace(0, rising.shape[2] - 1, bins + 1)[1:].astype(int)
    edges = (rising[..., places] + rising[..., np.minimum(places + 1, places[-1])]) / 2
    binned = np.zeros(values.shape, np.uint8)
    for edge in range(bins - 1):
        binned += values > edges[..., edge, None]
    return edges, binned


def _questions(
    binned: np.ndarray, errors: np.ndarray, growth: Growth, random: np.random.Generator
) -> tuple[np.ndarray, ...]:
    """For each fold and level: the column and the bin to cut above, and by how much that lowers the loss."""
    (folds, width, _), bins, each = binned.shape, growth.bins, np.arange(len(binned))
    cells = folds * width * bins
    cell = binned + np.arange(0, cells, bins).reshape(folds, width, 1)
    weights = np.repeat(errors[:, None] + _ONE_ROW, width, axis=1).ravel()
    cumulative, found = np.triu(np.ones((bins, bins), np.float32)), []
    for level in range(growth.depth):
        histogram = np.bincount(cell.ravel(), weights, cells << level)
        sums, counts = (
            part.astype(np.float32).reshape(-1, bins) @ cumulative for part in _unpacked(histogram)
        )
        above = (sums[:, -1:] - sums) ** 2 / (counts[:, -1:] + growth.penalty - counts)
        fit = (sums**2 / (counts + growth.penalty) + above).reshape(-1, folds, width, bins).sum(0)
        gain = (fit - fit[..., -1:])[..., :-1].reshape(folds, -1)
        if growth.chance < 1:
            gain *= random.random(gain.shape, np.float32) < growth.chance
        column, cut = np.divmod(gain.argmax(1), bins - 1)
        found.append((column, cut, gain.max(1).clip(0)))
        if level + 1 < growth.depth:
            cell += ((binned[each, column] > cut[:, None]) * (cells << level))[:, None]
    return tuple(np.column_stack(part) for part in zip(*found, strict=True))


def _unpacked(totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    counts = np.rint(totals * (1 / _ONE_ROW))
    return totals - counts * _ONE_ROW, counts
