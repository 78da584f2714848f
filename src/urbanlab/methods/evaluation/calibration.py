"""What is learned about a classifier's probabilities from rows that it was not trained on."""

import math

import numpy as np
from scipy import optimize, special

# Holds the temperature near 1 where the rows are few.
_PRIOR = 4.0


def tempered(probabilities: np.ndarray, temperature: float) -> np.ndarray:
    if temperature == 1:
        return probabilities
    logs = np.log(np.maximum(probabilities, 1e-30))
    return special.softmax(logs / temperature, axis=1).astype(probabilities.dtype)


def fit_temperature(probabilities: np.ndarray, truth: np.ndarray) -> float:
    """The temperature of the best likelihood (Guo et al., 2017). It changes no predicted class."""

    def cost(log_temperature: float) -> float:
        chance = tempered(probabilities.astype(float), math.exp(log_temperature))[
            np.arange(len(truth)), truth
        ]
        return float(-np.log(np.maximum(chance, 1e-6)).sum() + _PRIOR * log_temperature**2)

    return math.exp(optimize.minimize_scalar(cost, bounds=(-2, 2), method="bounded").x)


def best_threshold(chance: np.ndarray, truth: np.ndarray) -> float:
    """The least chance that is called positive, for the best F1."""
    order = np.argsort(-chance)
    f1 = 2 * truth[order].cumsum() / (np.arange(1, len(truth) + 1) + truth.sum())
    return float(chance[order][f1.argmax()])


def conformal_floor(chances_of_truth: np.ndarray, coverage: float) -> float:
    """The least probability that puts a class in the set (split conformal; Sadinle, Lei and Wasserman, 2019).

    It is 0, so that every class is in, where the held-out rows are too few to promise the coverage.
    """
    allowed_misses = math.floor((len(chances_of_truth) + 1) * (1 - coverage) + 1e-9)
    return float(np.sort(chances_of_truth)[allowed_misses - 1]) if allowed_misses else 0.0
