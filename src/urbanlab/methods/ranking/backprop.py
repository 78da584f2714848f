"""The eco-city study's BP network: a small MLP that is fitted to scores by backpropagation.

It is in NumPy because importing torch takes ten times as long as the fit.
"""

import math
from collections.abc import Callable

import numpy as np

from urbanlab.methods.twister import Twister

_WIDTH, _STEPS, _RATE = 32, 300, 0.02
_DECAY, _BETA1, _BETA2, _EPSILON = 1.0, 0.9, 0.999, 1e-8


def fit_backprop(features: np.ndarray, values: np.ndarray, seed: int) -> Callable[[np.ndarray], np.ndarray]:
    """One hidden layer of ReLUs, by AdamW on the squared error, with a cosine schedule.

    Features and values are standardised. Every step sees all rows, so their order does not matter.
    """
    count, columns = features.shape
    draw, first, second = Twister(seed).uniform, columns**-0.5, _WIDTH**-0.5
    inner = np.column_stack([draw(first, _WIDTH, columns), draw(first, _WIDTH)])
    # One vector holds all the weights, so that Adam's update is a few operations.
    weights = np.concatenate([inner.ravel(), draw(second, _WIDTH + 1)])
    slopes, means, squares = np.zeros((3, len(weights)), np.float32)
    (inner, outer), (inner_slopes, outer_slopes) = _layers(weights), _layers(slopes)
    rows = np.column_stack([features, np.ones(count)]).astype(np.float32)
    inputs, target, hidden = (
        rows.T.copy(),
        values.astype(np.float32),
        np.ones((_WIDTH + 1, count), np.float32),
    )
    active, zeros = hidden[:-1], np.zeros((_WIDTH, count), np.float32)
    for step in range(1, _STEPS + 1):
        np.maximum(np.matmul(inner, inputs, out=active), zeros, out=active)
        errors = (outer @ hidden - target) * (2 / count)
        np.matmul(hidden, errors, out=outer_slopes)
        np.multiply(((active > 0) * errors) @ rows, outer[:-1, None], out=inner_slopes)
        rate = _RATE * (1 + math.cos(math.pi * (step - 1) / _STEPS)) / 2
        means += (1 - _BETA1) * (slopes - means)
        squares += (1 - _BETA2) * (slopes * slopes - squares)
        weights *= 1 - rate * _DECAY
        weights -= rate / (1 - _BETA1**step) * means / (np.sqrt(squares / (1 - _BETA2**step)) + _EPSILON)
    return lambda new: (new @ inner[:, :-1].T + inner[:, -1]).clip(min=0) @ outer[:-1] + outer[-1]


def _layers(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Views of the two layers, each with its bias last."""
    return weights[: -_WIDTH - 1].reshape(_WIDTH, -1), weights[-_WIDTH - 1 :]
