"""TOPSIS (Hwang and Yoon 1981), which unlike set pair analysis ignores a column's zero point."""

import numpy as np


def topsis(scaled: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """D- / (D+ + D-), from the distances to the best and the worst value of each weighted column.

    `scaled` is min-max scaled by direction. Where no weighted column varies, every place gets 0.5.
    """
    weighted = scaled * weights
    to_best = np.linalg.norm(weighted.max(axis=0) - weighted, axis=1)
    to_worst = np.linalg.norm(weighted - weighted.min(axis=0), axis=1)
    total = to_best + to_worst
    return np.divide(to_worst, total, out=np.full_like(total, 0.5), where=total > 0)
