"""What is learned about a classifier's probabilities from rows that it was not trained on."""

import math

import numpy as np
import scipy

# Holds the temperature near 1 where the rows are few.
_PRIOR = 4.0


def tempered(probabilities: np.ndarray, temperature: float) -> np.ndarray:
    if temperature == 1:
        return probabilities
    logs = np.log(np.maximum(probabilities, 1e-30))
    return scipy.special.softmax(logs / temperature, axis=1).astype(probabilities.dtype)


def fit_temperature(probabilities: np.ndarray, truth: np.ndarray) -> float:
    """The temperature of the best likelihood (Guo et al., 2017). It changes no predicted class."""

    def cost(log_temperature: float) -> float:
        chance = tempered(probabilities.astype(float), math.exp(log_temperature))[
            np.arange(len(truth)), truth
        ]
        return float(-np.log(np.maximum(chance, 1e-6)).sum() + _PRIOR * log_temperature**2)

    return math.exp(scipy.optimize.minimize_scalar(cost, bounds=(-2, 2), method="bounded").x)


def best_threshold(chance: np.ndarray, truth: np.ndarray) -> float:
    """The least chance that is called positive, for the best F1. Of equally good ones, the highest."""
    from sklearn.metrics import precision_recall_curve

    if not np.any(truth):
        return float(np.max(chance))
    precision, recall, thresholds = precision_recall_curve(truth, chance)
    f1 = (2 * precision * recall / np.maximum(precision + recall, 1e-300))[:-1]
    return float(thresholds[::-1][f1[::-1].argmax()])
