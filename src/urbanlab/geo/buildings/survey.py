"""From a city's layers to what the models read: one drawn map, its facades, and a table of attributes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import shapely

from urbanlab.geo.buildings import measures
from urbanlab.geo.buildings.city import City
from urbanlab.geo.buildings.facades import Facades, find_facades
from urbanlab.geo.buildings.grids import Grid
from urbanlab.geo.buildings.overlay_measures import SIDE, Measured
from urbanlab.geo.buildings.overlays import Overlay
from urbanlab.geo.buildings.raster import LAND_USES, Raster, draw
from urbanlab.tables.spellings import commonest

_OF_FOOTPRINT = ("_frontage", "_nearness_to_wall", "_inside", "_20m", "_junction_distance")


@dataclass(eq=False)
class Survey:
    city: City
    heights: np.ndarray | None
    """In metres, with NaN where unknown."""
    land_uses: list[str]
    """The uses that the map tells apart. Any other is drawn as one more."""
    overlays: Sequence[Overlay | Grid] = ()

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

    @cached_property
    def measured(self) -> list[Measured]:
        return [Measured(layer, self.city, self.facades) for layer in self.overlays]

    @cached_property
    def planes(self) -> Raster:
        """The further layers' channels, at cells of 8 m."""
        tiles = np.array(list(self.raster.tiles))
        planes = [layer.planes(tiles) for layer in self.measured]
        stacked = np.concatenate([np.zeros((len(tiles), SIDE, SIDE, 0), np.uint8), *planes], axis=-1)
        return Raster(dict(zip(self.raster.tiles, stacked, strict=True)))

    @cached_property
    def readings(self) -> np.ndarray:
        """(building, point, reading): how near the further layers' features are to each facade point."""
        return np.concatenate(
            [self.facades.sight[..., :0], *(layer.readings() for layer in self.measured)], axis=-1
        )

    @cached_property
    def extents(self) -> np.ndarray:
        """(building, 2): the footprint's area, and the length of its outer walls that are open."""
        shapes = self.city.shapes
        parts, owner = shapely.get_parts(shapes, return_index=True)
        outline = np.bincount(owner, shapely.length(shapely.get_exterior_ring(parts)))
        return np.column_stack([shapely.area(shapes), outline * self.facades.open_share]).astype(np.float32)

    def doors(self, venues: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """(building, point): true for the facade point nearest to each venue that has a footprint."""
        doors = np.zeros(self.facades.normals.shape, bool)
        doors[self.facades.nearest(venues[owners >= 0], owners[owners >= 0])] = True
        return doors

    def attributes(self, form: bool) -> dict[str, pd.DataFrame]:
        """By where they come from. With `form`, the shape and neighbourhood measures too."""
        city, area = self.city, shapely.area(self.city.shapes)
        parts = {"shape": pd.DataFrame({"area": area})}
        if form:
            parts["shape"] = parts["shape"].join(
                measures.shape_measures(city.shapes, self.facades.open_share)
            )
            parts["neighbourhood"] = measures.neighbourhood_measures(city.places, area)
        if city.stations is not None:
            parts["stations"] = measures.station_measures(city.places, city.stations, counts=form)
        if city.centres is not None:
            parts["centres"] = measures.centre_distances(city.places, city.centres)
        if city.land is not None:
            parcel = measures.smallest_around(city.places, city.land.geometry.to_numpy())
            parts["land use"] = city.land["use"].reset_index(drop=True).reindex(parcel).to_frame("land_use")
        parts |= {group_of(layer.layer): layer.attributes() for layer in self.measured}
        return {group: part.reset_index(drop=True) for group, part in parts.items()}


def group_of(layer: Overlay | Grid) -> str:
    return f"layer {layer.name}"


def surroundings(groups: Mapping[str, Sequence[str]]) -> list[str]:
    """The attributes that stay the same when a block is cut into other footprints."""
    names = [name for name in groups.get("neighbourhood", ()) if name.startswith("cover")]
    for group, own in groups.items():
        if group.startswith("layer "):
            nearest = f"{group.removeprefix('layer ')}_distance"
            names += [name for name in own if name != nearest and not name.endswith(_OF_FOOTPRINT)]
        elif group in ("stations", "centres", "land use"):
            names += own
    return names


def commonest_uses(city: City) -> list[str]:
    return [] if city.land is None else sorted(commonest(city.land["use"])[: LAND_USES - 2])
