"""A city's footprints and probabilities, packed small for the page's map."""

import zlib
from base64 import b64encode
from typing import Any

import numpy as np
import pandas as pd
import shapely

SIDES = ("train", "val", "test", "unused")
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
        "chance": np.rint(buildings["p_1"] * 1000),
        "target": buildings["target"].fillna(-1),
        "side": pd.Index(SIDES).get_indexer(buildings["split"]),
    }
    packed = {name: _packed(_byte_planes(column)) for name, column in columns.items()}
    ids = _packed("\0".join(buildings["id"]).encode())
    return {"city": {"columns": packed, "ids": ids, "unit": _UNIT, "marked": marked.tolist(), "sides": SIDES}}


def _byte_planes(column: Any) -> bytes:
    """Whole numbers with the sign in the lowest bit, and like bytes together, which compresses well."""
    numbers = np.asarray(column, dtype="<i4")
    return ((numbers << 1) ^ (numbers >> 31)).view(np.uint8).reshape(-1, 4).T.tobytes()


def _packed(content: bytes) -> str:
    return b64encode(zlib.compress(content, 3)).decode()
