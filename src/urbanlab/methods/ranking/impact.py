"""Mean impact values (MIV): how much a fitted model's output moves with each raw indicator."""

from collections.abc import Callable

import numpy as np

STEPS = (-0.2, -0.15, -0.1, -0.05, 0.05, 0.1, 0.15, 0.2)


def mean_impact_values(
    predict: Callable[[np.ndarray], np.ndarray],
    values: np.ndarray,
    scale: Callable[[np.ndarray], np.ndarray] = np.asarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The improved and the classic MIV of each column, for f(x) = predict(scale(x)).

    Improved: the mean of |f(x (1 + d)) - f(x)| over rows and over d = ±5, 10, 15 and 20%.
    Classic: the mean of f(1.1 x) - f(0.9 x), in which changes of opposite sign cancel.
    `scale` treats each column by itself, so it is applied once for all of them.
    """
    rows, columns = values.shape
    features, moved = scale(values), np.stack([scale(values * (1 + step)) for step in STEPS])
    before, trial = predict(features), np.tile(features, (len(STEPS), 1, 1))
    improved, classic = np.empty(columns), np.empty(columns)
    for column in range(columns):
        trial[:, :, column] = moved[:, :, column]
        after = predict(trial.reshape(-1, columns)).reshape(len(STEPS), rows)
        improved[column] = np.abs(after - before).mean()
        classic[column] = (after[STEPS.index(0.1)] - after[STEPS.index(-0.1)]).mean()
        trial[:, :, column] = features[:, column]
    return improved, classic
