"""Footprints that a file holds more than once."""

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

_SAME = 0.9  # intersection over union
_NEIGHBOURS = 4


def first_copies(shapes: np.ndarray, places: np.ndarray) -> np.ndarray:
    """For each footprint, the position of the first that covers the same ground: mostly its own."""
    gaps, nearest = KDTree(places).query(places, _NEIGHBOURS, distance_upper_bound=1.0)
    one, rank = np.nonzero(np.isfinite(gaps) & (nearest != np.arange(len(places))[:, None]))
    other = nearest[one, rank]
    shared = shapely.area(shapely.intersection(shapes[one], shapes[other]))
    same = shared >= _SAME * (shapely.area(shapes[one]) + shapely.area(shapes[other]) - shared)
    links = coo_array((np.ones(same.sum()), (one[same], other[same])), shape=(len(places),) * 2)
    groups = connected_components(links, directed=False)[1]
    return np.unique(groups, return_index=True)[1][groups]
