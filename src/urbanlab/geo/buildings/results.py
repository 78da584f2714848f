"""Predictions on their footprints, as a GeoPackage."""

from pathlib import Path

import geopandas as gpd
import pandas as pd
import pyogrio

from urbanlab.core.files import atomic
from urbanlab.geo.buildings.city import City, in_metres
from urbanlab.geo.layers import read_layer


def write_geopackage(predictions: pd.DataFrame, city: City, path: Path) -> None:
    """One layer in the coordinate system of the user's file, with the classes as numbers to style by."""
    classes = {name: "Int16" for name in ("target", "prediction") if name in predictions}
    layer = gpd.GeoDataFrame(predictions.astype(classes), geometry=city.footprints.to_crs(city.crs).array)
    with atomic(path) as partial:
        # Older releases of QGIS warn of any later version of the format.
        pyogrio.write_dataframe(
            layer, partial, "buildings", promote_to_multi=True, dataset_options={"VERSION": "1.2"}
        )


def read_geopackage(path: Path) -> gpd.GeoDataFrame:
    """What `write_geopackage` wrote, in metres and indexed from 0."""
    return in_metres(read_layer(path), path.name).reset_index(drop=True)
