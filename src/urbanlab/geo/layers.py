"""One reader for GeoParquet, GeoPackage, GeoJSON, shapefiles, OpenStreetMap extracts and tables of points."""

import re
import warnings
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import geopandas as gpd
import numpy as np
import pyogrio
import shapely

from urbanlab.core.errors import UserError, absent, unknown
from urbanlab.core.wording import listing
from urbanlab.geo.packing import for_gdal, holds_json
from urbanlab.geo.point_tables import TABLES, read_points
from urbanlab.tables.reading.formats.decoding import detect_encoding

PARQUET = (".parquet", ".geoparquet", ".pq")
OSM = (".pbf", ".osm")
FORMATS = "GeoParquet, GeoPackage, GeoJSON, a shapefile or an OpenStreetMap extract"


def read_layer(path: str | Path, usual_layer: str | None = None, any_units: bool = False) -> gpd.GeoDataFrame:
    """A map file's features in its own coordinate system, indexed by their number in the file.

    `city.gpkg:roads` names one of several layers; failing that, `usual_layer` is looked for.
    With `any_units` it may lack a coordinate system.
    """
    file, layer = split_layer(path)
    if not file.exists():
        raise absent(file)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # GDAL remarks on each broken ring; `usable` counts them
            frame = _read(file, layer, usual_layer)
    except (
        RuntimeError,
        ValueError,
        OSError,
        EOFError,
        SyntaxError,
        BadZipFile,
        shapely.errors.GEOSException,
    ) as error:
        raise UserError(f"{file}: cannot be read as {FORMATS} ({str(error).splitlines()[0]})") from error
    if not isinstance(frame, gpd.GeoDataFrame):
        raise UserError(f"{file}: holds a table with no geometry. Give {FORMATS}.")
    return checked(frame, str(file), any_units)


def checked(frame: gpd.GeoDataFrame, name: str, any_units: bool = False) -> gpd.GeoDataFrame:
    """With a known coordinate system, its shapes in `geometry`, and its features numbered from 1."""
    if frame.crs or not any_units:
        _check_coordinates(frame, name)
    if frame.geometry.name != "geometry":
        frame = frame.drop(columns="geometry", errors="ignore").rename_geometry("geometry")
    named_index = [level for level in frame.index.names if level and level not in frame.columns]
    return frame.reset_index(named_index or None, drop=not named_index).set_axis(range(1, len(frame) + 1))


def split_layer(path: str | Path) -> tuple[Path, str | None]:
    """The file, and the layer if one is named after a colon."""
    if not isinstance(path, str | Path):
        raise UserError(f"A layer is one file, not {path}. Merge several files in a GIS first.")
    named = re.fullmatch(r"(.+\.\w+):([^/\\]+)", str(path))
    if named and not Path(path).exists():
        return Path(named[1]).expanduser(), named[2]
    return Path(path).expanduser(), None


def is_osm(path: str | Path) -> bool:
    return split_layer(path)[0].suffix.lower() in OSM


def usable(frame: gpd.GeoDataFrame, name: str, polygons: bool) -> tuple[gpd.GeoDataFrame, list[str]]:
    """Valid flat geometries, and notes that count those repaired and left out."""
    shapes = (
        shapely.force_2d(frame.geometry.to_numpy()) if frame.has_z.any() else frame.geometry.to_numpy().copy()
    )
    present = np.isfinite(shapely.bounds(shapes)).all(axis=1)
    broken = present & ~shapely.is_valid(shapes)
    shapes[broken] = [_repair(shape, polygons) for shape in shapes[broken]]
    if polygons:
        for mixed in np.flatnonzero(shapely.get_type_id(shapes) == shapely.GeometryType.GEOMETRYCOLLECTION):
            shapes[mixed] = shapely.union_all([part for part in shapes[mixed].geoms if part.area > 0])
    kept = present & (shapely.area(shapes) > 0 if polygons else ~shapely.is_empty(shapes))
    outcomes = {
        "left out for an empty or missing geometry": ~present,
        f"left out for {'having no area' if polygons else 'a geometry beyond repair'}": present & ~kept,
        "repaired for an invalid geometry": broken & kept,
    }
    notes = [
        f"{name}: {rows.sum():,} {outcome} (feature {listing(frame.index[rows])})."
        for outcome, rows in outcomes.items()
        if rows.any()
    ]
    if not kept.any():
        found = listing(frame.geom_type.dropna().unique()) or "nothing"
        raise UserError(f"{name}: holds no usable {'polygon' if polygons else 'geometry'}. It holds {found}.")
    return frame[kept].set_geometry(gpd.array.from_shapely(shapes[kept], frame.crs)), notes


def _repair(shape: shapely.Geometry, polygons: bool) -> shapely.Geometry:
    if not np.isfinite(shapely.get_coordinates(shape)).all():
        return shapely.Polygon()
    return shapely.make_valid(shape, method="structure", keep_collapsed=not polygons)


def _read(file: Path, layer: str | None, usual_layer: str | None) -> Any:
    if file.suffix.lower() in PARQUET:
        return gpd.read_parquet(file)
    if Path(file.name.lower().removesuffix(".gz")).suffix in TABLES:
        if not holds_json(file):
            return read_points(file, layer)
        return pyogrio.read_dataframe(
            f"GeoJSONSeq:{'/vsigzip/' * (file.suffix == '.gz')}{file}", on_invalid="fix"
        )
    with for_gdal(file, layer, usual_layer) as (address, layer):
        layers = [name for name, kind in pyogrio.list_layers(address) if kind]
        if layer is None and len(layers) > 1:
            layer = next((name for name in layers if name.casefold() == usual_layer), None)
            if layer is None:
                raise UserError(
                    f"{file}: holds the layers {listing(layers)}. Name one, as in {file.name}:{layers[0]}"
                )
        elif layer is not None and layer not in layers:
            raise unknown("layer", layer, layers, str(file))
        layer = layer or next(iter(layers), None)
        options = {"encoding": _encoding(address, layer), "on_invalid": "fix", "fid_as_index": True}
        # GDAL's own index of nodes refuses the negative ids that editors give to new ones.
        options |= {"USE_CUSTOM_INDEXING": "NO"} if address.lower().endswith(".osm") else {}
        frame = pyogrio.read_dataframe(address, layer=layer, **options)
        # A GeoPackage may keep the user's ids as its key, which GDAL does not list among the columns.
        key = (
            pyogrio.read_info(address, layer=layer)["fid_column"]
            if address.lower().endswith(".gpkg")
            else "fid"
        )
    return frame.rename_axis(None if key == "fid" else key)


def _encoding(address: str, layer: str | None) -> str | None:
    """A shapefile without a .cpg file does not say how its text is encoded."""
    info = pyogrio.read_info(address, layer=layer) if address.lower().endswith(".shp") else {}
    if info.get("encoding") != "ISO-8859-1":
        return None
    raw = pyogrio.read_dataframe(address, layer=layer, read_geometry=False, encoding="ISO-8859-1")
    words = dict.fromkeys([*raw.columns, *raw.select_dtypes(exclude="number").to_numpy().ravel()])
    sample = "\n".join(word for word in words if isinstance(word, str) and not word.isascii())
    return detect_encoding(f"{sample}\n".encode("ISO-8859-1")) if sample else None


def _check_coordinates(frame: gpd.GeoDataFrame, file: str) -> None:
    if (
        frame.crs is None
        or not (frame.crs.is_geographic or frame.crs.is_projected)
        or "undefined" in frame.crs.name.lower()
    ):
        raise UserError(
            f"{file}: has no coordinate system, so its units are unknown. "
            "Assign the right one in a GIS and save it again; a shapefile keeps it in a .prj file."
        )
    if frame.crs.is_geographic:
        bounds = shapely.bounds(frame.geometry.to_numpy())
        beyond = (np.isfinite(bounds) & (np.abs(bounds) > [360, 90, 360, 90])).any(axis=1)
        if beyond.any():
            x, y = bounds[beyond.argmax(), :2]
            raise UserError(
                f"{file}: claims to be in degrees ({frame.crs.name}), but feature {beyond.argmax() + 1} "
                f"lies at x={x:g}, y={y:g}. Its coordinate system is wrong, or x and y are swapped."
            )
