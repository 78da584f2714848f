"""Sets of classes and ranges of numbers that hold the truth as often as asked (split conformal)."""

import math

import numpy as np


def conformal_half_width(errors: np.ndarray, coverage: float) -> float:
    """How far a range must reach to each side of a prediction, from the errors on held-out rows.

    It is infinite where those rows are too few to promise the coverage.
    """
    return _upper_quantile(np.abs(errors), coverage)


def conformal_floors(
    chances_of_truth: np.ndarray, truth: np.ndarray, classes: int, coverage: float
) -> np.ndarray:
    """For each class, the least probability that puts it in a set (Sadinle, Lei and Wasserman, 2019).

    Each floor comes from the held-out rows of its own class, whose codes are `truth`, so that a rare class
    is covered as often as a common one. It is -inf for a class with too few rows to promise the coverage.
    """
    chances, truth = np.asarray(chances_of_truth, float), np.asarray(truth)
    return np.array([-_upper_quantile(-chances[truth == code], coverage) for code in range(classes)])


def conformal_sets(probabilities: np.ndarray, floors: np.ndarray, ordered: bool) -> np.ndarray:
    """[rows, classes]: whether each class is in each row's set. The likeliest class always is.

    A class with no floor is in every set. Among ordered levels that would put both rare ends in every
    set, so there it is in wherever the set reaches the nearest level that has a floor, on either side.
    """
    measured = np.isfinite(floors)
    inside = (probabilities >= floors) & measured
    inside[np.arange(len(inside)), probabilities.argmax(axis=1)] = True
    anchors = np.flatnonzero(measured)
    if not ordered or len(anchors) < 2:
        return inside | ~measured
    sets = inside.copy()
    for level in np.flatnonzero(~measured):
        below = anchors[anchors < level].max(initial=0)
        above = anchors[anchors > level].min(initial=len(floors) - 1)
        sets[:, level] = inside[:, below : above + 1].any(axis=1)
    return sets


def _upper_quantile(values: np.ndarray, coverage: float) -> float:
    """The least of the values that a new one stays at or under, with a probability of `coverage` or more."""
    allowed_misses = math.floor((len(values) + 1) * (1 - coverage) + 1e-9)
    return (
        float(np.sort(values)[-min(allowed_misses, len(values))])
        if allowed_misses and len(values)
        else math.inf
    )
