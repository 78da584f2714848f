"""Where venues were not mapped, so that a building without one is no negative."""

import numpy as np
from scipy.spatial import KDTree
from scipy.stats import poisson

from urbanlab.methods.sampling import subsample

_STRAYS = 5
_LEAST_DISC, _LEAST_TOTAL = 0.03, 0.1  # shares of the city's buildings
_CONTRAST = 15
_INSIDE = 0.8
_CHANCE = 1e-4


def unmapped(places: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """The buildings in large discs that hold a few strays at most, where many venues would be expected.

    A quiet quarter is too small, or not empty enough beside the rest, to count.
    """
    nowhere = np.zeros(len(places), bool)
    if positive.sum() <= 2 * _STRAYS:
        return nowhere
    random = np.random.default_rng(0)
    seeds, sample = (subsample(random.permutation(places), size) for size in (1000, 20_000))
    venues, buildings, scale = KDTree(places[positive]), KDTree(sample), len(places) / len(sample)
    radii = venues.query(seeds, _STRAYS + 1)[0] - 0.01
    counts = scale * buildings.query_ball_point(
        np.repeat(seeds[:, None], _STRAYS + 1, axis=1), radii.clip(0), return_length=True
    )
    # The rate where most venues are is too high for a clustered city, so it is then taken from the rest.
    among = subsample(places[positive], 500)
    reach = venues.query(among, 2 * _STRAYS + 1)[0][:, -1]
    rate = (
        2 * _STRAYS / max(scale * np.median(buildings.query_ball_point(among, reach, return_length=True)), 1)
    )
    for _ in range(3):
        empty = (poisson.cdf(np.arange(_STRAYS + 1), counts * rate) < _CHANCE) & (
            counts >= _LEAST_DISC * len(places)
        )
        # The widest disc that is as empty as the contrast asks.
        empty &= np.arange(_STRAYS + 1) * _CONTRAST <= counts * rate
        # A stray lies well inside. Venues at the rim are the edge of the mapped area.
        empty[:, 1:] &= radii[:, :-1] < _INSIDE * radii[:, 1:]
        found = nowhere.copy()
        for seed, radius in zip(seeds, (radii * empty).max(axis=1), strict=True):
            if radius:
                found |= np.hypot(*(places - seed).T) <= radius
        if found.mean() < _LEAST_TOTAL or not positive[~found].any():
            return nowhere
        rate = positive[~found].mean()
    if positive[found].mean() * _CONTRAST / 2 > rate:
        return nowhere
    # The discs reach right up to the outermost venues, and the mapped area goes a little beyond those.
    gaps = KDTree(places[positive & ~found]).query(places)[0]
    return found & (gaps > np.median(gaps[~found]))
