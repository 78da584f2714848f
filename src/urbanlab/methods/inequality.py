"""How unequal scores are.

PySAL's `inequality` gives the same figures, but would cost every study the geo extra and a second to import.
"""

import numpy as np


def gini(values: np.ndarray) -> float:
    """Half the mean difference between two values, as a share of the mean."""
    ranks = np.arange(1, len(values) + 1)
    return float((2 * ranks - len(values) - 1) @ np.sort(values) / (len(values) * values.sum()))


def theil(values: np.ndarray) -> float:
    """Theil's T: the mean of r ln r, where r is a value over the mean."""
    ratios = values[values > 0] / values.mean()
    return float(ratios @ np.log(ratios) / len(values))


def theil_between(values: np.ndarray, regions: np.ndarray) -> float:
    """The part of Theil's T that would remain if every place had its region's mean."""
    _, codes = np.unique(regions, return_inverse=True)
    return theil((np.bincount(codes, values) / np.bincount(codes))[codes])
