"""A city's layers, read, repaired and brought into one system of true metres."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from pyproj import Transformer
from scipy.spatial import KDTree

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import listing
from urbanlab.geo.buildings import osm
from urbanlab.geo.buildings.duplicates import first_copies
from urbanlab.geo.buildings.raster import covered_tiles
from urbanlab.geo.buildings.tags import with_amounts
from urbanlab.geo.buildings.venues import names_a_venue
from urbanlab.geo.layers import checked, is_osm, read_layer, usable
from urbanlab.tables.reading.table import ReadOptions, Table

DEGREES = "EPSG:4326"
MAX_SPAN_KM = 1000  # within this, one UTM zone keeps lengths true to 1%
REACH_KM = 50  # a layer that comes no nearer to a building than this is of another place
_LAND_USE_COLUMNS = ("landuse", "land_use", "use", "class", "fclass", "zoning", "zone", "type")

Source: TypeAlias = str | Path | gpd.GeoDataFrame


@dataclass(eq=False)
class City:
    """Footprints in metres, indexed by their number in the file, and the layers laid over them."""

    name: str
    footprints: gpd.GeoSeries
    table: Table
    """The file's other columns, with the features that were left out."""
    crs: str
    """The file's own coordinate system."""
    notes: list[str]
    rows: np.ndarray
    """For each feature of the file, the position of its footprint, or -1 if it was left out."""
    stations: np.ndarray | None = None
    centres: np.ndarray | None = None
    land: gpd.GeoDataFrame | None = field(default=None, repr=False)
    """Polygons with their `use`."""
    sources: list[str] = field(default_factory=list)
    """The names of the files that were laid over it."""

    @classmethod
    def read(cls, source: Source, text: Sequence[str] = (), height: str | None = None) -> "City":
        """The columns named in `text` stay as typed. `height` names a column of heights."""
        name = name_of(source, "buildings")
        frame = osm.osm_buildings(str(source)) if from_osm(source) else open_layer(source, "buildings")
        found, notes = usable(in_metres(frame[["geometry"]], name), name, polygons=True)
        shapes = found.geometry.to_numpy()
        covered_tiles(shapes)  # refuses too large a map before any work is done
        columns = with_amounts(pd.DataFrame(frame.drop(columns="geometry")), height)
        places = shapely.get_coordinates(shapely.centroid(shapes))
        kept, position = np.unique(first_copies(shapes, places), return_inverse=True)
        if len(kept) < len(found):
            copies = found.index.delete(kept)
            listed = f"(feature {listing(copies)})"
            notes.append(f"{name}: {len(copies):,} merged with a copy of the same footprint {listed}.")
            merged = columns.loc[found.index].groupby(position).first().set_axis(found.index[kept])
            columns.loc[merged.index] = merged
        table = (
            Table(columns, name)
            if columns.empty
            else Table.of(columns, name, text, ReadOptions(keep_rows=True))
        )
        rows = pd.Series(position, found.index).reindex(frame.index, fill_value=-1).to_numpy()
        city = cls(name, found.geometry.iloc[kept], table, frame.crs.to_wkt(), [*notes, *table.notes], rows)
        city.places = places[kept]
        return city

    @cached_property
    def shapes(self) -> np.ndarray:
        return self.footprints.to_numpy()

    @cached_property
    def places(self) -> np.ndarray:
        """The footprints' centroids."""
        return shapely.get_coordinates(shapely.centroid(self.shapes))

    def points(self, source: Source, role: str, tag: str = "", kinds: Sequence[str] = ()) -> np.ndarray:
        """A layer as points in metres. `tag` and `kinds` choose among an OpenStreetMap extract's features."""
        name = name_of(source, role)
        frame = osm.osm_places(str(source), tag, kinds) if from_osm(source) else open_layer(source, role)
        return self.located(frame, name)[0]

    def located(self, frame: gpd.GeoDataFrame, name: str) -> tuple[np.ndarray, pd.Index]:
        """The features as points in metres, and the feature that each is of."""
        kept = self.laid_over(frame[["geometry"]], name, polygons=False)
        shapes = kept.geometry.to_numpy()
        several = shapely.get_type_id(shapes) == shapely.GeometryType.MULTIPOINT
        points, feature = shapely.get_coordinates(
            np.where(several, shapes, shapely.point_on_surface(shapes)), return_index=True
        )
        if KDTree(points).query(self.places, distance_upper_bound=REACH_KM * 1000)[0].min() == np.inf:
            raise self.apart(name, shapes)
        return points, kept.index[feature]

    def points_of(self, frame: gpd.GeoDataFrame) -> np.ndarray:
        """A point in metres for each feature that has a place, with no check and no note."""
        points = shapely.get_coordinates(frame.geometry.to_crs(self.footprints.crs).centroid.to_numpy())
        return points[np.isfinite(points).all(axis=1)]

    def add_layers(
        self,
        stations: Source | None,
        landuse: Source | None,
        centres: Source | Sequence[Sequence[float]] | None,
        landuse_column: str | None = None,
    ) -> None:
        if stations is not None:
            self.stations = self.points(stations, "stations", *osm.STATIONS)
        if centres is not None:
            layer = centres if isinstance(centres, Source) else _listed_points(centres)
            self.centres = self.points(layer, "centres", *osm.CENTRES)
        if landuse is not None:
            name = name_of(landuse, "landuse")
            frame = osm.osm_land_use(str(landuse)) if from_osm(landuse) else open_layer(landuse, "landuse")
            uses = frame[["geometry"]].assign(use=_uses(frame, name, landuse_column))
            self.land = self.laid_over(uses, name, polygons=True).dropna()
            if (telling := names_a_venue(self.land["use"])).any():
                self.notes.append(f"{name}: {telling.sum():,} left out for a use that gives the label away.")
                self.land = self.land[~telling]
            if not shapely.STRtree(self.shapes).query(self.land.geometry.to_numpy()).size:
                raise self.apart(name, self.land.geometry.to_numpy())

    def apart(self, name: str, shapes: np.ndarray) -> UserError:
        def around(some: np.ndarray) -> str:
            middle = shapely.points([np.median(shapely.bounds(some)[:, :2], axis=0)])
            point = gpd.GeoSeries(middle, crs=self.footprints.crs).to_crs(DEGREES).iloc[0]
            return f"longitude {point.x:.3f}, latitude {point.y:.3f}"

        return UserError(
            f"{name} and {self.name} do not overlap: one lies around {around(shapes)}, the other around "
            f"{around(self.shapes)}. Check that they are of one place, and their coordinate systems."
        )

    def laid_over(self, frame: gpd.GeoDataFrame, name: str, polygons: bool) -> gpd.GeoDataFrame:
        projected = frame.to_crs(self.footprints.crs)
        if np.isfinite(frame.total_bounds).all() and not np.isfinite(projected.bounds).all(axis=1).any():
            raise UserError(
                f"{name} and {self.name} do not overlap: they lie on different sides of the earth."
            )
        kept, notes = usable(projected, name, polygons)
        self.notes += notes
        self.sources.append(name)
        return kept


def name_of(source: Source, role: str) -> str:
    if isinstance(source, gpd.GeoDataFrame):
        return f"the {role}"
    part = f" ({role})" if is_osm(source) and role != "buildings" else ""
    return Path(source).name + part


def from_osm(source: Source) -> bool:
    return not isinstance(source, gpd.GeoDataFrame) and is_osm(source)


def open_layer(source: Source, role: str) -> gpd.GeoDataFrame:
    return (
        checked(source, f"the {role}") if isinstance(source, gpd.GeoDataFrame) else read_layer(source, role)
    )


def in_metres(frame: gpd.GeoDataFrame, name: str) -> gpd.GeoDataFrame:
    """In the UTM zone of the map's middle: a file's own metres may be stretched, as Web Mercator's are."""
    corners = frame.bounds.replace([np.inf, -np.inf], np.nan).dropna()
    if corners.empty:
        return frame
    to_degrees = Transformer.from_crs(frame.crs, DEGREES, always_xy=True)
    longitude, latitude = to_degrees.transform(corners["minx"].to_numpy(), corners["miny"].to_numpy())
    if not np.isfinite(longitude).all():
        raise UserError(
            f"{name}: feature {corners.index[np.isfinite(longitude).argmin()]} lies outside its "
            f"coordinate system, {frame.crs.name}, so that is probably the wrong one."
        )
    usual = np.quantile(longitude, 0.5, method="lower"), np.median(latitude)
    east = (longitude - usual[0] + 180) % 360 - 180
    km = 111.2 * np.hypot(east * np.cos(np.radians(usual[1])), latitude - usual[1])
    if km.max() > MAX_SPAN_KM:
        raise UserError(
            f"{name}: feature {corners.index[km.argmax()]} lies {km.max():,.0f} km from the middle of the "
            f"others, and one map reaches {MAX_SPAN_KM:,} km. "
            "Remove stray features, or cut the file into regions."
        )
    zone = int((usual[0] + (east.min() + east.max()) / 2 + 180) % 360 // 6) + 1
    return frame.to_crs((32600 if usual[1] >= 0 else 32700) + zone)


def _listed_points(pairs: Sequence[Sequence[float]]) -> gpd.GeoDataFrame:
    try:
        points = shapely.points(np.array(pairs, dtype=float, ndmin=2))
    except (TypeError, ValueError) as error:
        raise UserError(
            f"centres is a map file, or a list such as [[2.35,48.86]] of longitude and latitude, not {pairs}."
        ) from error
    return gpd.GeoDataFrame(geometry=points, crs=DEGREES)


def _uses(frame: gpd.GeoDataFrame, name: str, column: str | None) -> pd.Series:
    names = [str(other) for other in frame.columns if other != "geometry"]
    by_key = {other.strip().casefold(): other for other in names}
    wanted = (
        [column.strip().casefold()] if column else [*_LAND_USE_COLUMNS, *(by_key if len(names) == 1 else ())]
    )
    found = next((by_key[key] for key in wanted if key in by_key), None)
    if found is None and column:
        raise unknown("column", column, names, name)
    if found is None:
        raise UserError(
            f"{name}: name the column of land uses as landuse_column. It has: {listing(names) or 'none'}."
        )
    return Table.of(pd.DataFrame(frame[[found]]), name, [found]).frame.iloc[:, 0].reindex(frame.index)
