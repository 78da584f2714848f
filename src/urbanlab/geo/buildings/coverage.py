"""Where venues were not mapped, so that a building without one is no negative."""

import numpy as np
from scipy.spatial import KDTree
from scipy.stats import binom

from urbanlab.methods.sampling import subsample

_STRAYS = 5
_LEAST_DISC, _LEAST_TOTAL = 0.03, 0.1  # shares of the city's buildings
_EXPECTED = 9  # venues: a disc lacks so many by chance once in 8,000 times
_SUDDEN = 0.8  # the rate at the border over that further in


def unmapped(places: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """The buildings in large discs with no venue but a few strays, if the venues end suddenly there.

    Towards a quarter that is only quiet, venues thin out. Where the mapping ends, they do not.
    """
    nowhere = np.zeros(len(places), bool)
    if positive.sum() <= 2 * _STRAYS:
        return nowhere
    spacing = KDTree(places[positive]).query(places[positive], [_STRAYS + 1])[0][:, 0]
    lonely = (spacing > 2.5 * np.median(spacing)) & (spacing >= np.sort(spacing)[-_STRAYS])
    venues = KDTree(places[positive][~lonely])
    gaps, nearest = venues.query(places)
    random = np.random.default_rng(0)
    seeds, sample = (subsample(random.permutation(len(places)), size) for size in (1000, 20_000))
    shares = KDTree(places[sample]).query_ball_point(places[seeds], gaps[seeds], return_length=True) / len(
        sample
    )
    # The rate is that of the mapped area, which starts as the venues' surroundings.
    found = gaps > np.median(spacing)
    for _ in range(3):
        expected = shares * len(places) * positive[~found].mean()
        found, centres = nowhere.copy(), seeds[(shares >= _LEAST_DISC) & (expected >= _EXPECTED)]
        for seed in centres:
            found |= np.hypot(*(places - places[seed]).T) < gaps[seed] - 0.01
        if found.mean() < _LEAST_TOTAL:
            return nowhere
    # The venues that the discs touch are on the border by construction, so they prove nothing.
    inside = ~found
    inside[np.flatnonzero(positive)[~lonely][nearest[centres]]] = False
    if _thins_out(KDTree(places[found]).query(places[inside])[0], positive[inside]):
        return nowhere
    # The mapped area goes a little beyond its outermost venues.
    return found & (gaps > np.median(gaps[~found]))


def _thins_out(inland: np.ndarray, positive: np.ndarray) -> bool:
    """Whether the half of the buildings that is nearer to the border has clearly fewer venues."""
    outer = positive[inland <= np.median(inland)].sum()
    return bool(binom.cdf(outer, positive.sum(), _SUDDEN / (1 + _SUDDEN)) < 0.05)
