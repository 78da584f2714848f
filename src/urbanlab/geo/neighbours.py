"""Spatial weights: which places are neighbours."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial import KDTree

from urbanlab.geo.basemap import Basemap
from urbanlab.geo.layers import gpd, shapely

NEAREST = 8


@dataclass(frozen=True)
class Links:
    ids: pd.Index
    matrix: sparse.csr_array
    """1 where the column's place is a neighbour of the row's, in the order of `ids`."""
    islands: pd.Index
    """The polygons that touch no other, and were linked to the nearest."""


class Neighbours:
    """Polygons are neighbours if they touch, even at a corner (queen contiguity). An island and the polygon
    nearest to it are neighbours too. A point's neighbours are the eight nearest points.
    """

    def __init__(self, basemap: Basemap) -> None:
        placed = basemap.shapes.index.notna()
        self._flat, self._touching = _one_for_each_id(basemap.flat[placed]), None
        self.ids = self._flat.index
        if basemap.of_polygons:
            # Before projection, which can open a gap where a corner meets an edge.
            shapes = _one_for_each_id(basemap.shapes[placed]).to_numpy()
            first, second = shapely.STRtree(shapes).query(shapes, predicate="intersects")
            self._touching = _linked(first[first != second], second[first != second], len(shapes))

    def among(self, values: pd.Series) -> Links:
        """The links between the places that have both a shape and a value. `values` is indexed by id."""
        rows = np.flatnonzero(values.reindex(self.ids).notna())
        ids, shapes = self.ids[rows], self._flat.to_numpy()[rows]
        if len(rows) < 2:
            return Links(ids, sparse.csr_array((len(rows), len(rows))), ids[:0])
        if self._touching is None:
            points = shapely.get_coordinates(shapely.centroid(shapes))
            found = KDTree(points).query(points, min(NEAREST + 1, len(rows)))[1]
            # Among many on one spot, a point may not find itself.
            others = found != np.arange(len(rows))[:, None]
            others[others.all(axis=1), -1] = False
            return Links(ids, _linked(others.nonzero()[0], found[others], len(rows)), ids[:0])
        touching = self._touching[rows][:, rows]
        islands = np.flatnonzero(touching.sum(axis=1) == 0)
        island, nearest = shapely.STRtree(shapes).query_nearest(shapes[islands], exclusive=True)
        bridges = _linked(islands[island], nearest, len(rows))
        return Links(ids, (touching + bridges + bridges.T > 0).astype(float), ids[islands])


def _linked(rows: np.ndarray, columns: np.ndarray, size: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), (size, size))


def _one_for_each_id(shapes: gpd.GeoSeries) -> gpd.GeoSeries:
    if shapes.index.is_unique:
        return shapes
    return shapes.make_valid().to_frame("geometry").dissolve(level=0, sort=False).geometry
