"""Where venues were not mapped, so that a building without one is no negative."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fclusterdata
from scipy.optimize import minimize
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from urbanlab.methods.sampling import subsample

_STRAYS = 5
_LEAST_DISC, _LEAST_TOTAL = 0.03, 0.1  # shares of the city's buildings
_EXPECTED = 9  # venues: a disc lacks so many by chance once in 8,000 times
_SUDDEN = 0.4  # the rate at the border, over that around the usual venue
_ALL_BORDER = 0.08  # the share of the venues that the discs touch
_MOST_DISTRICTS = 2  # more small patches of venues than this are a city's centres, not a survey's reach
_FADED = 0.25  # the rate that the falloff from hubs leads one to expect, over that of the mapped area


def unmapped(places: np.ndarray, positive: np.ndarray, hubs: Sequence[np.ndarray] = ()) -> np.ndarray:
    """The buildings in large discs with no venue but a few strays, if the venues end suddenly there.

    Towards a quarter that is only quiet, venues thin out: as its border nears, or with the distance from
    `hubs`, which are sets of points such as the stations. Where the mapping ends, they do not.
    """
    nowhere = np.zeros(len(places), bool)
    if positive.sum() <= 2 * _STRAYS:
        return nowhere
    spacing = KDTree(places[positive]).query(places[positive], [_STRAYS + 1])[0][:, 0]
    lonely = (spacing > 2.5 * np.median(spacing)) & (spacing >= np.sort(spacing)[-_STRAYS])
    venues = np.flatnonzero(positive)[~lonely]
    gaps, nearest = KDTree(places[venues]).query(places)
    centres, widest = _empty_discs(places, gaps)
    # The rate is that of the mapped area, which starts as the venues' surroundings.
    found = gaps > np.median(spacing)
    for _ in range(3):
        found = widest >= max(_LEAST_DISC, _EXPECTED / len(places) / positive[~found].mean())
        if found.mean() < _LEAST_TOTAL:
            return nowhere
    # The venues that the discs touch are on the border by construction, so they prove nothing.
    touched = venues[np.unique(nearest[centres[found[centres]]])]
    inside = ~found
    inside[touched] = False
    if positive[inside].sum() <= _STRAYS:
        return nowhere
    at_border, usual = _rates(places[inside], positive[inside], places[found], len(touched))
    if at_border < _SUDDEN * usual or at_border * found.sum() < 2 * _EXPECTED:
        return nowhere
    # Small clusters are all border, so their falloff shows only in the distance from their middles.
    if len(touched) > _ALL_BORDER * len(venues):
        middles = _cluster_middles(places[venues], np.median(spacing))
        if len(middles) > _MOST_DISTRICTS or any(
            _fades(KDTree(hub).query(places)[0], positive, inside, found) for hub in (*hubs, middles)
        ):
            return nowhere
    # The mapped area goes a little beyond its outermost venues.
    return found & (gaps > np.median(gaps[~found]))


def _empty_discs(places: np.ndarray, gaps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The middles of large discs with no venue, and the share of the city in the largest over each place."""
    random = np.random.default_rng(0)
    seeds, sample = (subsample(random.permutation(len(places)), size) for size in (1000, 20_000))
    counts = KDTree(places[sample]).query_ball_point(places[seeds], gaps[seeds], return_length=True)
    shares, widest = counts / len(sample), np.zeros(len(places))
    large = np.argsort(shares)[np.sort(shares) >= _LEAST_DISC]
    for seed, share in zip(seeds[large], shares[large], strict=True):
        widest[cdist(places[seed, None], places)[0] < gaps[seed] - 0.01] = share
    return seeds[large], widest


def _rates(places: np.ndarray, positive: np.ndarray, empty: np.ndarray, touched: int) -> tuple[float, float]:
    """The share of positives among the outermost buildings, and among those around the usual venue.

    The mean of the mapped area would not do: gaps between clusters bring it down to the border's.
    """
    venues = places[positive]
    few = max(int(len(venues) ** 0.5), 3)
    outermost, inwards = min(max(touched, few), len(venues) // 3), np.argsort(KDTree(empty).query(places)[0])
    reach = KDTree(venues).query(venues, [few + 1])[0][:, 0]
    return (
        outermost / (np.flatnonzero(positive[inwards])[outermost - 1] + 1),
        few / float(np.median(KDTree(places).query_ball_point(venues, reach, return_length=True))),
    )


def _cluster_middles(venues: np.ndarray, spacing: float) -> np.ndarray:
    cluster = fclusterdata(venues, 1.5 * spacing, "distance")
    sizes = np.bincount(cluster)
    large = np.flatnonzero(sizes >= sizes.max() / 5)
    return np.array([np.median(venues[cluster == one], axis=0) for one in large])


def _fades(distance: np.ndarray, positive: np.ndarray, inside: np.ndarray, empty: np.ndarray) -> bool:
    """Whether the exponential falloff of venues in the mapped area would leave few for the empty one."""
    distance = distance / distance.mean()
    seen, mean = distance[inside], distance[inside & positive].mean()
    slope = minimize(lambda slope: logsumexp(-slope * seen) + slope[0] * mean, [0.0], bounds=[(0, 100)]).x
    return bool(np.exp(-slope * distance[empty]).mean() < _FADED * np.exp(-slope * seen).mean())
