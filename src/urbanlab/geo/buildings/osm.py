"""Buildings, venues, stations, streets and land use from an OpenStreetMap extract."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import pandas as pd
import shapely
from geopandas import GeoDataFrame

from urbanlab.core.errors import UserError, absent, unknown
from urbanlab.geo.layers import read_layer, split_layer

STATIONS = "railway", ("station", "halt", "tram_stop")
CENTRES = "place", ("city", "town")
THEMES = {"streets": "highway", "shops": "shop", "amenities": "amenity"}
_STREETS = (
    "(motorway|trunk|primary|secondary|tertiary)(_link)?|residential|unclassified|living_street|road|"
    "service|pedestrian"
)
# Furniture stands outside a building, and is no venue.
_FURNITURE = (
    "bench|waste_.*|recycling|.*parking.*|post_box|vending_machine|drinking_water|telephone|fountain|clock|"
    "shelter|grit_bin|charging_station|bicycle_rental|taxi|toilets"
)


def osm_buildings(path: str) -> GeoDataFrame:
    """Footprints with their id, height and levels. Other tags tell of a building's use, so none is kept."""
    areas = _read(path, "multipolygons")
    found = _found(areas[areas["building"].notna() & (areas["building"] != "no")], path, "building")
    return found[["geometry"]].assign(
        id=("way/" + found["osm_way_id"].astype("str")).fillna("relation/" + found["osm_id"].astype("str")),
        height=_tag(found, "height"),
        levels=_tag(found, "building:levels"),
    )


def osm_tagged(path: str | Path, keys: Sequence[str]) -> GeoDataFrame:
    """The points and areas that have any of these tags, with a column for each."""
    lines = _read(path, "lines")
    # GDAL takes a closed way for an area only if it has one of a few tags, and `railway` is not among them.
    rings = lines[lines.is_closed & (lines.count_coordinates() > 3) & lines["highway"].isna()]
    rings = rings.set_geometry(shapely.convex_hull(rings.geometry.to_numpy()), crs=lines.crs)
    parts = [
        layer[["geometry"]].assign(**{key: _tag(layer, key) for key in keys}).dropna(subset=keys, how="all")
        for layer in (_read(path, "points"), _read(path, "multipolygons"), rings)
    ]
    found = pd.concat(parts)
    return found.set_axis(range(1, len(found) + 1))


def osm_places(path: str, key: str, values: Sequence[str]) -> GeoDataFrame:
    """The points and areas whose tag `key` has one of the values."""
    tagged = osm_tagged(path, [key])
    return _found(tagged[tagged[key].isin(values)], path, f"{key}={'|'.join(values)}")


def osm_theme(path: str | Path, theme: str) -> GeoDataFrame:
    """The streets above ground as lines, or the shops or amenities as points, each with its `kind`."""
    if theme not in THEMES:
        raise unknown("layer", theme, THEMES, str(path))
    if theme == "streets":
        lines = _read(path, "lines")
        kinds = _tag(lines, "highway")
        return lines[["geometry"]].assign(kind=kinds)[
            kinds.str.fullmatch(_STREETS) & (_tag(lines, "tunnel") != "yes")
        ]
    found = osm_tagged(path, [THEMES[theme]]).rename(columns={THEMES[theme]: "kind"})
    found = found[~found["kind"].str.fullmatch(_FURNITURE)]
    return found.set_geometry(shapely.centroid(found.geometry.to_numpy()), crs=found.crs)


def osm_land_use(path: str) -> GeoDataFrame:
    areas = _read(path, "multipolygons")
    uses = _tag(areas, "landuse").fillna(_tag(areas, "leisure")).fillna(_tag(areas, "natural"))
    found = areas[["geometry"]].assign(landuse=uses)[areas["building"].isna() & uses.notna()]
    return _found(found, path, "landuse, leisure or natural")


def _read(path: str | Path, layer: str) -> GeoDataFrame:
    if not (file := split_layer(path)[0]).exists():
        raise absent(file)
    return _layer(file.resolve(), layer, file.stat().st_mtime_ns)


@lru_cache(maxsize=3)
def _layer(file: Path, layer: str, changed: int) -> GeoDataFrame:
    """Kept, because several roles read the same three layers."""
    return read_layer(f"{file}:{layer}")


def _found(frame: GeoDataFrame, path: str, tag: str) -> GeoDataFrame:
    if frame.empty:
        raise UserError(f"{path}: nothing in this extract is tagged {tag}.")
    return frame.set_axis(range(1, len(frame) + 1))


def _tag(frame: pd.DataFrame, key: str) -> pd.Series:
    """GDAL gives common tags a column each, and the rest as `"key"=>"value"` pairs."""
    if key in frame:
        return frame[key].astype("str")
    pattern = f'"{re.escape(key)}"=>"((?:[^"\\\\]|\\\\.)*)"'
    return frame["other_tags"].astype("str").str.extract(pattern, expand=False).str.replace('\\"', '"')
