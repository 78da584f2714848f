"""How evenly a place's groups of indicators have developed, and which indicators hold it back."""

import numpy as np


def coupling_coordination(scores: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The coupling C and the coordination degree D of group scores u in [0, 1], which are the columns.

    C is the geometric mean of u over its arithmetic mean, and 0 where all u are 0. D = sqrt(C sum(w u)).
    """
    mean = scores.mean(axis=1)
    geometric = (scores ** (1 / scores.shape[1])).prod(axis=1)
    coupling = np.divide(geometric, mean, out=np.zeros_like(mean), where=mean > 0).clip(max=1)
    return coupling, np.sqrt(coupling * (scores @ weights))


def obstacle_degrees(scaled: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each indicator's share of a place's sum(w (1 - z)). All are 0 for a place that is best on all."""
    shortfalls = weights * (1 - scaled)
    total = shortfalls.sum(axis=1, keepdims=True)
    return np.divide(shortfalls, total, out=np.zeros_like(shortfalls), where=total > 0)
