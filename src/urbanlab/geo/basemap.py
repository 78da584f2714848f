"""Polygons or points on a flat map, ready to draw."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyproj
from numpy.typing import ArrayLike

from urbanlab.geo.layers import gpd, shapely

# The whole layer is drawn, unless it is this many times larger than the part that has ids.
_MOST_CONTEXT = 4


@dataclass(frozen=True)
class Basemap:
    shapes: gpd.GeoSeries
    """Indexed by id. A shape whose id is missing is only background, and shapes may share an id."""

    @staticmethod
    def of_points(longitude: ArrayLike, latitude: ArrayLike, ids: ArrayLike | None = None) -> "Basemap":
        """Points in degrees. Without `ids` they are numbered from 0."""
        return Basemap(gpd.GeoSeries(gpd.points_from_xy(longitude, latitude, crs="EPSG:4326"), ids))

    @property
    def ids(self) -> pd.Series:
        return pd.Series(self.shapes.index)

    @cached_property
    def of_polygons(self) -> bool:
        return bool((shapely.get_dimensions(self.shapes.to_numpy()) == 2).any())

    @cached_property
    def flat(self) -> gpd.GeoSeries:
        """The shapes in their own projection, or in an equal-area one if they come in degrees."""
        if not (self.shapes.crs and self.shapes.crs.is_geographic):
            return self.shapes
        flat = self.shapes.to_crs(_equal_area(self.shapes[self.shapes.index.notna()]))
        return flat.where(np.isfinite(flat.bounds.to_numpy()).all(axis=1), shapely.Polygon())

    @cached_property
    def extent(self) -> np.ndarray:
        """West, south, east and north of the part to draw."""
        extent, whole = self.flat[self.flat.index.notna()].total_bounds, self.flat.total_bounds
        close = np.prod(whole[2:] - whole[:2]) <= _MOST_CONTEXT * np.prod(extent[2:] - extent[:2])
        extent = whole if close else extent
        return extent + 0.02 * ((extent[2:] - extent[:2]).max() or 1000) * np.array([-1, -1, 1, 1])

    @cached_property
    def metres_per_unit(self) -> float:
        """On the ground, from west to east at the map's centre. A map's unit may be feet, or stretched."""
        if not self.shapes.crs:
            return np.nan
        west, south, east, north = self.extent
        x, y, step = (west + east) / 2, (south + north) / 2, (east - west) / 100
        to_degrees = pyproj.Transformer.from_crs(self.flat.crs, "EPSG:4326", always_xy=True)
        return pyproj.Geod(ellps="WGS84").line_length(*to_degrees.transform([x, x + step], [y, y])) / step


def _equal_area(shapes: gpd.GeoSeries) -> str:
    """Lambert's azimuthal projection about the places, also across the date line; Equal Earth for a world."""
    longitude, latitude = shapely.get_coordinates(shapes.representative_point().to_numpy()).T
    bearing = np.exp(1j * np.radians(longitude))
    centre = bearing.mean()
    if (bearing * centre.conjugate()).real.min() <= 0:
        return "+proj=eqearth +datum=WGS84"
    return f"+proj=laea +lon_0={np.angle(centre, deg=True)} +lat_0={latitude.mean()} +datum=WGS84"
