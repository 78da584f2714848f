"""A quick ranking of features by how much a few shallow trees use them."""

import numpy as np

from urbanlab.methods.boosting import Growth, boost

_TREES, _CELLS, _FEWEST_ROWS = 40, 50_000, 256


def tree_relevance(features: np.ndarray, target: np.ndarray, seen: np.ndarray, unordered: bool) -> np.ndarray:
    """Each feature's total gain as [folds, features], from the rows that each fold has `seen`.

    Examples
    --------
    >>> features = np.random.default_rng(0).normal(size=(200, 5))
    >>> tree_relevance(features, abs(features[:, 3]), np.ones((1, 200), bool), False).argmax(1)
    array([3])
    """
    classes = np.unique(target)
    targets = classes[:, None] == target if unordered and len(classes) > 2 else target[None]
    rows = max(_CELLS // features.shape[1], _FEWEST_ROWS)
    growth = Growth(max(_TREES // len(targets), 4), depth=3, lr=0.15, rows=rows)
    inputs, gains = np.broadcast_to(features, (len(seen), *features.shape)), np.zeros((len(seen), 1))
    for each in targets / (targets.std() or 1):
        errors = each - (seen @ each / seen.sum(1).clip(1))[:, None]
        gains = gains + boost(inputs, errors, seen, growth, stop_early=False)[1]
    return gains
