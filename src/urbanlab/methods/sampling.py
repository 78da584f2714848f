"""A sample that is the same for every seed."""

import numpy as np


def subsample(rows: np.ndarray, most: int) -> np.ndarray:
    """Return evenly spaced rows, where there are more than `most`."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(int)]
