"""Do neighbours resemble each other? Moran's I, local clusters and join counts.

Each function takes values indexed by id, and the `Neighbours.among` them. Every p-value is two-sided, and
comes from shuffling the values among the places.
"""

import warnings

import numpy as np
import pandas as pd
from scipy import sparse

from urbanlab.geo.neighbours import Links
from urbanlab.geo.seeding import seeded

FEWEST = 4
SHUFFLES = 999
FALSE_DISCOVERIES = 0.05
CLUSTERS = ("high among high", "low among high", "low among low", "high among low")
NO_CLUSTER = "not significant"
# Many tests need small p-values, and so many shuffles. They are held for all places at once.
_MOST_LOCAL_SHUFFLES, _MOST_HELD = 9_999, 10_000_000


def testable(values: pd.Series, links: Links) -> bool:
    """Whether there are enough places, and they differ."""
    return len(links.ids) >= FEWEST and values[links.ids].nunique() > 1


def morans_i(values: pd.Series, links: Links, seed: int) -> dict[str, float]:
    """Moran's I with row-standardised weights, its expectation, z-score and p-value; NaN if not testable."""
    names = ("morans_i", "expected", "z", "p_value")
    if not testable(values, links):
        return dict.fromkeys(names, np.nan)
    weights = (links.matrix / links.matrix.sum(axis=1).clip(1)[:, None]).tocsr()
    centred = (own := values[links.ids].to_numpy(float)) - own.mean()
    centred /= np.linalg.norm(centred)
    with seeded(seed):
        orders = (np.random.permutation(centred) if shuffle else centred for shuffle in range(1 + SHUFFLES))
        found, *shuffled = np.array([z @ (weights @ z) for z in orders]) * len(own) / weights.sum()
    expected = -1 / (len(own) - 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = np.sqrt(_mean_square(weights, len(own) * (centred**4).sum()) - expected**2)
        figures = found, expected, (found - expected) / spread, _p_value(found, np.array(shuffled))
    return dict(zip(names, map(float, figures), strict=True))


def local_clusters(values: pd.Series, links: Links, seed: int) -> pd.DataFrame:
    """Each place's local Moran's I (Anselin 1995), and its cluster at a false discovery rate of 5%."""
    # These take over a second to import, which a run's residuals do without.
    from esda import Moran_Local
    from libpysal.weights import WSP
    from scipy.stats import false_discovery_control

    weights = WSP(links.matrix).to_W(silence_warnings=True)
    shuffles = int(np.clip(_MOST_HELD // len(links.ids), SHUFFLES, _MOST_LOCAL_SHUFFLES))
    with seeded(seed), warnings.catch_warnings(), np.errstate(divide="ignore", invalid="ignore"):
        warnings.simplefilter("ignore", DeprecationWarning)  # about esda's own p-values, which are not used
        found = Moran_Local(values[links.ids].to_numpy(float), weights, permutations=shuffles, seed=seed)
    p_value = _p_value(found.Is, found.sim)
    adjusted = false_discovery_control(p_value)
    cluster = np.where(adjusted <= FALSE_DISCOVERIES, np.array(CLUSTERS)[found.q - 1], NO_CLUSTER)
    columns = {"local_i": found.Is, "p_value": p_value, "adjusted_p": adjusted, "cluster": cluster}
    return pd.DataFrame(columns, links.ids)


def join_counts(types: pd.Series, links: Links, seed: int) -> pd.DataFrame:
    """For each type, how many pairs of neighbours both have it, and how many would by chance."""
    codes, names = pd.factorize(types[links.ids], sort=True)
    first, second = (links.matrix + links.matrix.T).nonzero()
    first, second = first[first < second], second[first < second]

    def joins(codes: np.ndarray) -> np.ndarray:
        return np.bincount(codes[first][codes[first] == codes[second]], minlength=len(names))

    rng, counts = np.random.default_rng(seed), np.bincount(codes)
    shuffled = np.array([joins(rng.permutation(codes)) for _ in range(SHUFFLES)])
    expected = len(first) * counts * (counts - 1) / (len(codes) * (len(codes) - 1))
    columns = {"places": counts, "joins": joins(codes), "expected": expected}
    return pd.DataFrame({"type": names, **columns, "p_value": _p_value(joins(codes), shuffled)})


def _mean_square(weights: sparse.csr_array, kurtosis: float) -> float:
    """Of Moran's I over all shuffles (Cliff and Ord, 1981)."""
    n, s0 = weights.shape[0], weights.sum()
    s1, s2 = (weights + weights.T).power(2).sum() / 2, ((weights.sum(0) + weights.sum(1)) ** 2).sum()
    usual = n * ((n**2 - 3 * n + 3) * s1 - n * s2 + 3 * s0**2)
    tails = kurtosis * ((n**2 - n) * s1 - 2 * n * s2 + 6 * s0**2)
    return (usual - tails) / ((n - 1) * (n - 2) * (n - 3) * s0**2)


def _p_value(observed: np.ndarray | float, shuffled: np.ndarray) -> np.ndarray:
    """Twice the smaller tail. Ties count in both: in esda's `p_sim` they can make a place significant."""
    tie = 1e-10
    above, below = (shuffled >= observed - tie).sum(axis=0), (shuffled <= observed + tie).sum(axis=0)
    return np.minimum(2 * (np.minimum(above, below) + 1) / (len(shuffled) + 1), 1)
