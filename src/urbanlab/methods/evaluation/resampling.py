"""The bootstrap over places, for any score that follows from counts."""

import numpy as np
import pandas as pd
from scipy import sparse, special

DRAWS = 1000
CONFIDENCE = 0.95
# More places than this are resampled in random bundles, which are as independent as the places are.
_MOST_UNITS = 2000


def resample_sums(
    cells: np.ndarray, size: int, places: np.ndarray, amounts: np.ndarray | float = 1.0
) -> np.ndarray:
    """[1 + DRAWS, size]: the rows' amounts summed by cell, first as observed and then for each draw.

    The draws depend on the places alone, so two models' results on the same rows are paired.
    """
    codes, names = pd.factorize(places, sort=True)
    rng, units = np.random.default_rng(0), min(len(names), _MOST_UNITS)
    unit = rng.permutation(len(names))[codes] % units
    weights = np.vstack([np.ones(units), rng.multinomial(units, np.full(units, 1 / units), DRAWS)])
    return weights @ sparse.csr_array(
        (np.broadcast_to(amounts, len(cells)), (unit, cells)), shape=(units, size)
    )


def small_sample_factor(places: int) -> float:
    """How much too narrow a bootstrap interval is where the places are few."""
    tail, freedom = (1 + CONFIDENCE) / 2, max(places - 1, 1)
    return float(special.stdtrit(freedom, tail) / special.ndtri(tail) * np.sqrt(places / freedom))


def interval(draws: np.ndarray, places: int) -> tuple[float, float]:
    """The percentile interval for a score whose first entry is the observed one."""
    finite = draws[np.isfinite(draws)]
    if not np.isfinite(draws[0]):
        return np.nan, np.nan
    ends = np.quantile(finite, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    low, high = (draws[0] + small_sample_factor(places) * (ends - draws[0])).clip(finite.min(), finite.max())
    return float(low), float(high)
