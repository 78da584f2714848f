"""Tables that are maps, and maps that are joined to tables. Only these need the geo extra."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.tables.location.points import Location

_MAP_FILE = re.compile(r"\.(gpkg|geojson|shp|fgb|geoparquet|kml|gml|gdb)(:[^/\\]+)?$", re.IGNORECASE)


def is_map(source: object) -> bool:
    if isinstance(source, pd.DataFrame):
        return any(kind.name == "geometry" for kind in source.dtypes)
    path = Path(str(source)).expanduser()
    suffix = path.suffix.lower() if path.is_file() else None
    if suffix == ".zip" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return any(name.lower().endswith(".shp") for name in archive.namelist())
    if suffix in (".parquet", ".pq"):
        from pyarrow import ArrowException, parquet

        try:
            return b"geo" in (parquet.read_schema(path).metadata or {})
        except (ArrowException, OSError):  # the reader of tables says what is wrong
            return False
    if suffix == ".json":
        with path.open("rb") as file:
            return b'"FeatureCollection"' in file.read(1000)
    return bool(_MAP_FILE.search(str(source)))


def read_map(source: Any) -> tuple[pd.DataFrame, Any]:
    """A map's attributes, and its shapes by their number from 1. It need not have a coordinate system."""
    from urbanlab.geo.layers import checked, gpd, read_layer

    if isinstance(source, pd.DataFrame):
        drawn = [name for name, kind in source.dtypes.items() if kind.name == "geometry"]
        active = getattr(source, "active_geometry_name", None) or drawn[0]
        layer = checked(gpd.GeoDataFrame(source, geometry=active), "the table", any_units=True)
    else:
        layer = read_layer(source, any_units=True)
    attributes = pd.DataFrame(layer[[name for name, kind in layer.dtypes.items() if kind.name != "geometry"]])
    return attributes, layer.geometry


def location_of(shapes: Any, ids: np.ndarray) -> Location:
    """The centre of each row's shape."""
    shapes = shapes.set_axis(pd.Index(ids))
    return replace(_centres(shapes), shapes=shapes[~shapes.index.duplicated()])


def joined_location(
    boundaries: Any, ids: np.ndarray, id_column: str | None, key: str | None, notes: list[str]
) -> Location:
    """The centre of each row's boundary."""
    from urbanlab.geo.boundaries import read_boundaries

    joined = read_boundaries(boundaries, ids, id_column, key, any_units=True)
    notes += joined.notes
    names = joined.ids.to_numpy(dtype=object, copy=True)
    strays = joined.ids.isna().to_numpy()
    names[strays] = joined.unmatched["id"].to_numpy()[: strays.sum()]
    parts = _centres(joined.shapes)
    centres = pd.DataFrame(parts.coordinates).groupby(names).mean()
    by_id = centres.dropna().T.to_dict("list")
    return Location(centres.reindex(ids).to_numpy(), parts.degrees, shapes=joined.shapes, centres=by_id)


def _centres(shapes: Any) -> Location:
    """In degrees, so that a map in another projection can be predicted, unless the projection is unknown."""
    from urbanlab.geo.layers import gpd, shapely

    centres = gpd.GeoSeries(shapely.centroid(shapes.to_numpy()), crs=shapes.crs)
    centres = centres.to_crs("EPSG:4326") if shapes.crs else centres
    pairs = shapely.bounds(centres.to_numpy())[:, :2]
    return Location(np.where(np.isfinite(pairs).all(axis=1)[:, None], pairs, np.nan), bool(shapes.crs))
