"""Mean impact values (MIV): how much a fitted model's output moves with each raw indicator."""

from collections.abc import Callable

import numpy as np

STEPS = (-0.2, -0.15, -0.1, -0.05, 0.05, 0.1, 0.15, 0.2)


def mean_impact_values(
    predict: Callable[[np.ndarray], np.ndarray], values: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The improved and the classic MIV of each column.

    Improved: the mean of |f(x (1 + d)) - f(x)| over rows and over d = ±5, 10, 15 and 20%.
    Classic: the mean of f(1.1 x) - f(0.9 x), in which changes of opposite sign cancel.
    """
    rows, columns = values.shape
    before = predict(values)
    improved, classic = np.empty(columns), np.empty(columns)
    for column in range(columns):
        moved = np.tile(values, (len(STEPS), 1, 1))
        moved[:, :, column] *= 1 + np.array(STEPS)[:, None]
        after = predict(moved.reshape(-1, columns)).reshape(len(STEPS), rows)
        improved[column] = np.abs(after - before).mean()
        classic[column] = (after[STEPS.index(0.1)] - after[STEPS.index(-0.1)]).mean()
    return improved, classic
