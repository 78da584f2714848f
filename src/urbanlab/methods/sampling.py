"""A sample that is the same for every seed."""

import numpy as np


def subsample(rows: np.ndarray, most: int) -> np.ndarray:
    """Return evenly spaced rows, where there are more than `most`."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(int)]


def dealt(values: np.ndarray, batches: int, rng: np.random.Generator) -> np.ndarray:
    """A random order of positions whose `batches` parts each span the range of the values alike.

    The rows are sorted, and dealt out like cards to players who change seats in every round.

    Examples
    --------
    >>> values = np.repeat([0, 1, 2], 2)
    >>> np.sort(values[dealt(values, 2, np.random.default_rng(0))].reshape(2, 3))
    array([[0, 1, 2],
           [0, 1, 2]])
    """
    shuffled, (rounds, rest) = rng.permutation(len(values)), divmod(len(values), batches)
    seats = rng.permuted(np.tile(np.arange(batches), (rounds, 1)), axis=1)
    ranks = values[shuffled[rest:]].argsort(kind="stable").argsort()
    # The rows that are left over are any, so that no batch gets more of the highest.
    batch = np.append(np.arange(rest), seats.ravel()[ranks])
    return shuffled[batch.argsort(kind="stable")]
