"""The one-to-one matching of greatest total."""

import math

import numpy as np

# Up to this size, all of a study's matchings take less time than the import of SciPy's solver.
_FEW = 12


def best_matching(gains: np.ndarray) -> np.ndarray:
    """Each row's column in a square matrix, by shortest augmenting paths (Crouse 2016)."""
    if len(gains) > _FEW:
        from scipy.optimize import linear_sum_assignment

        return linear_sum_assignment(gains, maximize=True)[1]
    costs, size = (-gains).tolist(), len(gains)
    row_prices, prices = [0.0] * size, [0.0] * size
    column_of, row_of = [-1] * size, [-1] * size
    for start in range(size):
        lengths, came_from = [math.inf] * size, [-1] * size
        remaining, reached = list(range(size))[::-1], []
        row, length = start, 0.0
        while row != -1:
            best, shortest = -1, math.inf
            for position, column in enumerate(remaining):
                if (through := length + costs[row][column] - row_prices[row] - prices[column]) < lengths[
                    column
                ]:
                    lengths[column], came_from[column] = through, row
                if lengths[column] < shortest or (lengths[column] == shortest and row_of[column] == -1):
                    best, shortest = position, lengths[column]
            reached.append(end := remaining[best])
            remaining[best] = remaining[-1]
            remaining.pop()
            row, length = row_of[end], shortest
        row_prices[start] += length
        for column in reached[:-1]:
            row_prices[row_of[column]] += length - lengths[column]
            prices[column] -= length - lengths[column]
        while end != -1:
            row_of[end] = row = came_from[end]
            column_of[row], end = end, column_of[row]
    return np.array(column_of)
