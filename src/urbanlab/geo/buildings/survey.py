"""From a city's layers to what the models read: one drawn map, its facades, and a table of attributes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import shapely

from urbanlab.geo.buildings import measures
from urbanlab.geo.buildings.city import City
from urbanlab.geo.buildings.facades import Facades, find_facades
from urbanlab.geo.buildings.raster import LAND_USES, Raster, draw
from urbanlab.tables.spellings import commonest


@dataclass(eq=False)
class Survey:
    city: City
    heights: np.ndarray | None
    """In metres, with NaN where unknown."""
    land_uses: list[str]
    """The uses that the map tells apart. Any other is drawn as one more."""

    @cached_property
    def raster(self) -> Raster:
        city = self.city
        heights = np.zeros(len(city.shapes)) if self.heights is None else np.nan_to_num(self.heights)
        shades = (40 * np.log1p(heights.clip(0, 500))).astype(np.uint8)
        if city.land is None:
            return draw(city.shapes, shades)
        codes = pd.Index(self.land_uses).get_indexer(city.land["use"]) + 2
        return draw(city.shapes, shades, city.land.geometry.to_numpy(), codes.astype(np.uint8))

    @cached_property
    def facades(self) -> Facades:
        return find_facades(self.city.shapes, self.raster)

    def doors(self) -> np.ndarray:
        """(building, point): true for the facade point nearest to each venue, where venues have places."""
        points = self.facades.points
        doors = np.zeros(points.shape[:2], bool)
        if self.city.venues is not None:
            venues, owner = self.city.venues
            doors[owner, np.linalg.norm(points[owner] - venues[:, None], axis=-1).argmin(axis=1)] = True
        return doors

    def attributes(self, form: bool) -> pd.DataFrame:
        """Area, land use and distances; with `form`, the shape and neighbourhood measures too."""
        city, area = self.city, shapely.area(self.city.shapes)
        parts = [pd.DataFrame({"area": area})]
        if form:
            parts += [
                measures.shape_measures(city.shapes, self.facades.open_share),
                measures.neighbourhood_measures(city.places, area),
            ]
        if city.stations is not None:
            parts.append(measures.station_measures(city.places, city.stations, counts=form))
        if city.centres is not None:
            parts.append(measures.centre_distances(city.places, city.centres))
        if city.land is not None:
            parcel = measures.smallest_around(city.places, city.land.geometry.to_numpy())
            parts.append(city.land["use"].reset_index(drop=True).reindex(parcel).to_frame("land_use"))
        return pd.concat([part.reset_index(drop=True) for part in parts], axis=1)


def commonest_uses(city: City) -> list[str]:
    return [] if city.land is None else sorted(commonest(city.land["use"])[: LAND_USES - 2])
