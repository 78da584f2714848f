"""One grouping out of several, whose groups are numbered each in its own way."""

import numpy as np

from urbanlab.methods.som.matching import best_matching

# A grouping's vote halves with each such share of squared error above the best one's.
HALVING = 0.002
_MOST_ROUNDS = 10


def aligned(labels: np.ndarray, reference: np.ndarray, groups: int) -> np.ndarray:
    """`labels` renumbered one to one, to agree with `reference` on as many rows as possible."""
    overlap = np.bincount(labels.astype(np.int64) * groups + reference, minlength=groups**2)
    return best_matching(overlap.reshape(groups, groups))[labels]


def consensus(labels: np.ndarray, errors: np.ndarray, groups: int) -> np.ndarray:
    """Each row's group by a weighted vote of the groupings in `labels`, in the best one's numbering.

    Aligning and voting alternate until nothing changes. Equal votes would let many poor local optima
    outvote the good one.
    """
    weights = 0.5 ** ((errors - errors.min()) / (HALVING * max(errors.min(), 1e-12)))
    voters = np.flatnonzero(weights > 1e-3)
    result, rows = labels[errors.argmin()], np.arange(labels.shape[1])
    for _ in range(_MOST_ROUNDS):
        votes = np.array([aligned(labels[voter], result, groups).astype(labels.dtype) for voter in voters])
        support = np.zeros(votes.shape, dtype=np.float32)
        for vote, weight in zip(votes, weights[voters].astype(np.float32), strict=True):
            support += (votes == vote) * weight
        previous, result = result, votes[support.argmax(axis=0), rows]
        if np.array_equal(previous, result):
            break
    return result


def agreement(labels: np.ndarray, reference: np.ndarray, groups: int) -> np.ndarray:
    """For each row, the share of the groupings that put it where `reference` does."""
    agreeing = np.zeros(len(reference))
    for grouping in labels:
        agreeing += aligned(grouping, reference, groups) == reference
    return agreeing / len(labels)
