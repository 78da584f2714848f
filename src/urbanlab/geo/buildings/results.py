"""Predictions on their footprints: as a GeoPackage with a style for QGIS, or as a GeoDataFrame."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio

from urbanlab.core.files import atomic
from urbanlab.geo.buildings.city import City
from urbanlab.geo.buildings.shading import qgis_style, shading

LAYER = "buildings"


def write_geopackage(predictions: pd.DataFrame, attributes: pd.DataFrame, city: City, path: Path) -> None:
    """One layer in the coordinate system of the user's file, with the predictions and then the attributes."""
    events = [name for name in ("target", "prediction") if name in predictions and is_event(predictions)]
    table = predictions.astype(dict.fromkeys(events, "Int16"))
    taken = {"fid", "geom", "geometry", *table.columns.str.casefold()}
    names = {}
    for name in attributes:
        names[name] = name
        while names[name].casefold() in taken:  # a GeoPackage ignores case
            names[name] += "_"
        taken.add(names[name].casefold())
    layer = gpd.GeoDataFrame(table.join(attributes.rename(columns=names)), geometry=footprints(city).array)
    style = {
        "f_table_catalog": "",
        "f_table_schema": "",
        "f_table_name": LAYER,
        "f_geometry_column": "geom",
        "styleName": LAYER,
        "styleQML": qgis_style(shading(table, "p_1" if events else "prediction")),
        "styleSLD": "",
        "useAsDefault": True,
        "description": "",
        "owner": "",
        "ui": "",
    }
    with atomic(path) as partial:
        # Older releases of QGIS warn of any later version of the format.
        pyogrio.write_dataframe(
            layer, partial, LAYER, promote_to_multi=True, dataset_options={"VERSION": "1.2"}, use_arrow=True
        )
        pyogrio.write_dataframe(pd.DataFrame([style]), partial, "layer_styles")


def is_event(predictions: pd.DataFrame) -> bool:
    return list(predictions.filter(regex="^p_")) == ["p_0", "p_1"]


def footprints(city: City) -> gpd.GeoSeries:
    return city.footprints.to_crs(city.crs)


def with_footprints(predictions: pd.DataFrame, path: Path) -> gpd.GeoDataFrame:
    """A run's predictions, on the footprints that `write_geopackage` wrote."""
    return gpd.GeoDataFrame(predictions, geometry=pyogrio.read_dataframe(path, LAYER, columns=[]).geometry)


def like(source: object, rows: pd.DataFrame, city: City) -> gpd.GeoDataFrame:
    """A row of each footprint with its geometry. For a GeoDataFrame, its own rows, index and geometry.

    A footprint's copies then get its values, and features that were left out get none.
    """
    if not isinstance(source, gpd.GeoDataFrame):
        return gpd.GeoDataFrame(rows, geometry=footprints(city).array)
    rows = rows.set_axis(np.arange(len(rows))).reindex(city.rows).set_axis(source.index)
    return gpd.GeoDataFrame(rows, geometry=source.geometry.array)
