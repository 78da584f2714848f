"""Buildings, venues, stations and land use from an OpenStreetMap extract."""

import re
from collections.abc import Sequence

import pandas as pd
from geopandas import GeoDataFrame

from urbanlab.core.errors import UserError
from urbanlab.geo.layers import read_layer, split_layer

FOOT = 0.3048
STATIONS = "railway", ("station", "halt", "tram_stop")
CENTRES = "place", ("city", "town")


def osm_buildings(path: str) -> GeoDataFrame:
    """Footprints with their id, height and levels. Other tags tell of a building's use, so none is kept."""
    found = _found(
        _read(path, "multipolygons", "building IS NOT NULL AND building <> 'no'"), path, "building"
    )
    height = _tag(found, "height")
    return found[["geometry"]].assign(
        id=("way/" + found["osm_way_id"].astype("str")).fillna("relation/" + found["osm_id"].astype("str")),
        height=_number(height) * height.str.contains("'|ft|feet").map({True: FOOT, False: 1.0}),
        levels=_number(_tag(found, "building:levels")),
    )


def osm_places(path: str, key: str, values: Sequence[str]) -> GeoDataFrame:
    """The points and areas whose tag `key` has one of the values."""
    layers = [_read(path, layer, None) for layer in ("points", "multipolygons")]
    chosen = [layer.loc[_tag(layer, key).isin(values), ["geometry"]] for layer in layers]
    return _found(pd.concat(chosen), path, f"{key}={'|'.join(values)}")


def osm_land_use(path: str) -> GeoDataFrame:
    where = "building IS NULL AND (landuse IS NOT NULL OR leisure IS NOT NULL OR natural IS NOT NULL)"
    found = _found(_read(path, "multipolygons", where), path, "landuse, leisure or natural")
    return found[["geometry"]].assign(
        landuse=found["landuse"].fillna(found["leisure"]).fillna(found["natural"])
    )


def _read(path: str, layer: str, where: str | None) -> GeoDataFrame:
    return read_layer(f"{split_layer(path)[0]}:{layer}", where=where)


def _found(frame: GeoDataFrame, path: str, tag: str) -> GeoDataFrame:
    if frame.empty:
        raise UserError(f"{path}: nothing in this extract is tagged {tag}.")
    return frame.set_axis(range(1, len(frame) + 1))


def _tag(frame: pd.DataFrame, key: str) -> pd.Series:
    """GDAL gives common tags a column each, and the rest as `"key"=>"value"` pairs."""
    if key in frame:
        return frame[key]
    return frame["other_tags"].astype("str").str.extract(f'"{re.escape(key)}"=>"([^"]*)"', expand=False)


def _number(tags: pd.Series) -> pd.Series:
    """The number that a tag starts with, as in `12.5 m` or `3;4`."""
    return pd.to_numeric(
        tags.str.extract(r"^\s*(\d+(?:[.,]\d+)?)", expand=False).str.replace(",", ".")
    ).astype(float)
