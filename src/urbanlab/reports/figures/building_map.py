"""What `templates/scripts/buildings.js` is given: a city's footprints, their predictions and its backdrop."""

from dataclasses import replace
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.polynomial.polynomial import polyvander2d

from urbanlab.geo.basemap import Basemap
from urbanlab.geo.buildings.results import is_event
from urbanlab.geo.buildings.shading import CLASSES, RAMP, Shading, shading
from urbanlab.geo.outlines import packed_numbers, packed_shapes
from urbanlab.reports import live_map
from urbanlab.reports.figures.still_map import still_map

SIDES = ("train", "val", "test", "unused")
_UNKNOWN = "#a9c7d8"
_UNIT = 0.25  # metres
_DEGREE = 5  # exact to a metre over the largest map


def building_map(
    buildings: gpd.GeoDataFrame, candidates: pd.DataFrame, backdrop: gpd.GeoDataFrame | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The layer and its views. `buildings` is in metres and indexed from 0, and `candidates` are ranked."""
    extent = buildings.total_bounds
    extent += 0.02 * (extent[2:] - extent[:2]).max() * np.array([-1, -1, 1, 1])
    layer = live_map.layer(buildings.geometry.to_numpy(), buildings["id"], extent, _UNIT, 1, 2 * _UNIT)
    views = [_view(buildings, title, shades, candidates) for title, shades in _shadings(buildings).items()]
    behind = {
        name: packed_shapes(part.geometry.to_crs(buildings.crs).to_numpy(), extent[[0, 3]], _UNIT, 1)
        for name, part in (() if backdrop is None else backdrop.groupby("layer"))
    }
    return layer, {"views": views, "backdrop": behind, "degrees": _to_degrees(extent, buildings.crs)}


def still_building_map(
    buildings: gpd.GeoDataFrame, backdrop: gpd.GeoDataFrame | None, credit: str | None
) -> Figure:
    """The first view of the page's map, for a paper."""
    (title, shades), *_ = _shadings(buildings).items()
    lines = None if backdrop is None else backdrop[backdrop["layer"] != "venues"].to_crs(buildings.crs)
    codes, streets = (
        shades.codes(buildings[shades.column]),
        None if lines is None else lines.geometry.to_numpy(),
    )
    return still_map(
        Basemap(buildings.geometry), title, shades.labels, shades.colours, {"": codes}, streets, credit
    )


def _shadings(buildings: pd.DataFrame) -> dict[str, Shading]:
    sides = {"Split": Shading("split", list(SIDES), [*CLASSES[:3], RAMP[0]])}
    if not is_event(buildings):
        # The truth and the prediction share their colours.
        both = pd.DataFrame({"target": pd.concat([buildings["target"], buildings["prediction"]])})
        shades = shading(both, "target")
        return {"Predicted": replace(shades, column="prediction"), "Actual": shades} | sides
    kinds = {
        f"Probability of {name.removesuffix('_probability')}": shading(buildings, name)
        for name in buildings.filter(regex="_probability$")
    }
    actual = Shading("target", ["no venue", "venue"], [RAMP[0], RAMP[4]], [0.5])
    return {"Probability": shading(buildings, "p_1"), **kinds, "Actual venues": actual} | sides


def _view(buildings: pd.DataFrame, title: str, shades: Shading, candidates: pd.DataFrame) -> dict[str, Any]:
    column, ranked = buildings[shades.column], None
    values = column if len(shades.cuts or ()) > 1 else None
    if title.startswith("Probability"):
        values = column
        ranked = packed_numbers(candidates[shades.column].sort_values(ascending=False, kind="stable").index)
    labels, colours = [*shades.labels, "unknown"], [*shades.colours, _UNKNOWN]
    return live_map.view(title, labels, colours, shades.codes(column), values) | {"ranked": ranked}


def _to_degrees(extent: np.ndarray, crs: Any) -> list:
    """Polynomials for longitude and latitude, in the shares of the map's width and height from its top left.

    They spare the page a library of projections.
    """
    across, down = np.reshape(np.meshgrid(*[np.linspace(0, 1, 2 * _DEGREE)] * 2), (2, -1))
    x, y = np.interp(across, [0, 1], extent[[0, 2]]), np.interp(down, [0, 1], extent[[3, 1]])
    degrees = gpd.GeoSeries.from_xy(x, y, crs=crs).to_crs("EPSG:4326").get_coordinates().to_numpy()
    factors = np.linalg.lstsq(
        polyvander2d(across, down, [_DEGREE] * 2), np.unwrap(degrees, axis=0, period=360)
    )
    return factors[0].T.reshape(2, _DEGREE + 1, -1).tolist()
