"""A point for each row, on the globe or on a plane."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

_EARTH_KM = 6371.0


@dataclass(frozen=True, eq=False)
class Location:
    coordinates: np.ndarray
    """[rows, 2]: longitude and latitude, or x and y. Both are NaN for a row with no location."""
    degrees: bool
    columns: tuple[str, ...] = ()
    """The two columns that hold them, unless they come from a map."""
    shapes: Any = None
    """A map's polygons or points, as a GeoSeries indexed by id."""
    centres: dict[str, list[float]] = field(default_factory=dict)
    """The coordinates of every boundary by its id, also of those that the table lacks."""

    @cached_property
    def known(self) -> np.ndarray:
        return ~np.isnan(self.coordinates[:, 0])

    @cached_property
    def points(self) -> np.ndarray:
        """Points whose straight distances rank as true ones do: in space, in km, or on the plane as given."""
        if not self.degrees:
            return self.coordinates
        east, north = np.radians(self.coordinates).T
        return _EARTH_KM * np.column_stack(
            [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
        )
