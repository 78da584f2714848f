"""A city's footprints and predictions, packed small for the page's map."""

import zlib
from base64 import b64encode
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import shapely

from urbanlab.geo.buildings.results import is_event
from urbanlab.geo.buildings.shading import CLASSES, RAMP, Shading, shading

SIDES = ("train", "val", "test", "unused")
_UNKNOWN = "#a9c7d8"
_UNIT = 0.5  # metres


def map_values(buildings: pd.DataFrame, marked: pd.Index) -> dict[str, Any]:
    """What `building_map.html` draws. `buildings` is in metres and indexed from 0."""
    shapes = shapely.simplify(buildings["geometry"].to_numpy(), _UNIT, preserve_topology=False)
    shapes = np.where(shapely.is_empty(shapes), buildings["geometry"].to_numpy(), shapes)
    kind, xy, (ring_ends, *nesting) = shapely.to_ragged_array(shapes)
    last_rings = nesting[0] if kind == shapely.GeometryType.POLYGON else nesting[0][nesting[1]]
    corners = np.rint((np.delete(xy, ring_ends[1:] - 1, axis=0) - xy.min(axis=0)) / _UNIT)
    steps = np.diff(corners, axis=0, prepend=0)
    columns = {
        "rings": np.diff(last_rings),
        "corners": np.diff(ring_ends) - 1,
        "x": steps[:, 0],
        "y": -steps[:, 1],
    }
    packed = {name: _packed(_byte_planes(column)) for name, column in columns.items()}
    ids = _packed("\0".join(buildings["id"]).encode())
    views = [_view(buildings, title, shades) for title, shades in _shadings(buildings).items()]
    return {"city": {"columns": packed, "ids": ids, "unit": _UNIT, "marked": marked.tolist(), "views": views}}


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


def _view(buildings: pd.DataFrame, title: str, shades: Shading) -> dict[str, Any]:
    """Each building's colour, of which the first is for no value, and any number in steps of `step`."""
    column = buildings[shades.column]
    view = {
        "title": title,
        "labels": ["unknown", *shades.labels],
        "colours": [_UNKNOWN, *shades.colours],
        "codes": _packed(_byte_planes(shades.codes(column) + 1)),
    }
    if len(shades.cuts or ()) < 2:
        return view
    step = 10 ** np.ceil(np.log10(max(column.abs().median() / 1e4, column.abs().max() / 1e8, 1e-9)))
    step = 0.001 if title.startswith("Probability") else step
    return view | {"step": step, "values": _packed(_byte_planes(np.rint(column.fillna(0) / step)))}


def _byte_planes(column: Any) -> bytes:
    """Whole numbers with the sign in the lowest bit, and like bytes together, which compresses well."""
    numbers = np.asarray(column, dtype="<i4")
    return ((numbers << 1) ^ (numbers >> 31)).view(np.uint8).reshape(-1, 4).T.tobytes()


def _packed(content: bytes) -> str:
    return b64encode(zlib.compress(content, 3)).decode()
