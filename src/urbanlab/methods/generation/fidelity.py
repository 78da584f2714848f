"""How generated rows differ from real ones. Distances are Euclidean, between scaled features."""

import numpy as np

# Enough rows to measure a distribution by.
SAMPLE = 2000
# A generator is astray if its rows lie this many times as far from their class as real rows do.
_ASTRAY = 2.0


def nearest_distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    from sklearn.metrics import pairwise_distances_argmin_min

    return pairwise_distances_argmin_min(rows, others)[1] if len(rows) else np.empty(0)


def distance_ratio(generated: np.ndarray, unseen: np.ndarray) -> float:
    """Generated rows' median distance to the training rows, over unseen real rows'. Copies give 0."""
    if not len(generated) or not len(unseen) or not np.median(unseen):
        return np.nan
    return float(np.median(generated) / np.median(unseen))


def spread(rows: np.ndarray) -> float:
    """The root mean square distance from the rows' own mean, corrected for a small sample."""
    return float(np.sqrt(rows.var(axis=0, ddof=1).sum())) if len(rows) > 1 else np.nan


def class_energy_distance(
    real: np.ndarray, codes: np.ndarray, made: np.ndarray, made_codes: np.ndarray
) -> float:
    """2 E|x - y| - E|x - x'| - E|y - y'| (Székely and Rizzo, 2013) by class, averaged over real rows.

    The estimate is unbiased, so it scatters around 0 for a perfect generator.
    """
    energies, weights = [], []
    for code in np.unique(made_codes):
        x, y = real[codes == code], made[made_codes == code]
        if min(len(x), len(y)) > 1:
            within = sum(_distances(rows, rows).sum() / (len(rows) * (len(rows) - 1)) for rows in (x, y))
            energies.append(2 * _distances(x, y).mean() - within)
            weights.append(len(x))
    return float(np.average(energies, weights=weights)) if weights else np.nan


def astray(draws: np.ndarray, real: np.ndarray, codes: np.ndarray) -> list[int]:
    """The classes whose `draws` [classes, rows, features] are not finite, or far from their real rows."""
    classes = np.unique(codes)
    centres = np.zeros_like(draws[:, 0])
    centres[classes] = [real[codes == code].mean(axis=0) for code in classes]
    squares = ((real - centres[codes]) ** 2).sum(axis=1)
    drawn = ((draws - centres[:, None]) ** 2).sum(axis=2).mean(axis=1)
    # Where classes are nearly points, a small share of the whole table's variance is still near.
    least = max(squares.mean(), 0.01 * real.var(axis=0).sum())
    return [
        int(code)
        for code in classes
        if not drawn[code] <= _ASTRAY**2 * max(squares[codes == code].mean(), least)
    ]


def _distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    rows, others = rows.astype(np.float64), others.astype(np.float64)
    squares = (rows**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * rows @ others.T
    return np.sqrt(squares.clip(0))
