"""Shapes, numbers and texts packed small for a page. `reports/templates/scripts/shapes.js` reads them."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from urbanlab.geo.layers import shapely

# A step between two corners must fit in 32 bits, also where a world map lies behind one town.
_FARTHEST = 2**28


def packed_shapes(shapes: np.ndarray, corner: ArrayLike, unit: float, tolerance: ArrayLike) -> dict[str, str]:
    """In whole `unit`s east and south of `corner`, each within `tolerance` of its true outline."""
    dimensions = shapely.get_dimensions(shapes[~shapely.is_empty(shapes)])
    kind = ("points", "lines", "polygons")[dimensions.max(initial=0)]
    if kind == "points":
        paths, owners = shapely.centroid(shapes), np.arange(len(shapes))
    else:
        simple = shapely.simplify(shapes, tolerance, preserve_topology=False)
        paths, owners = shapely.get_parts(
            np.where(shapely.is_empty(simple), shapes, simple), return_index=True
        )
    if kind == "polygons":
        paths, parts = shapely.get_rings(paths, return_index=True)
        owners = owners[parts]
    xy, path = shapely.get_coordinates(paths, return_index=True)
    if kind == "polygons":
        unrepeated = np.diff(path, append=-1) == 0  # a ring ends on its first corner
        xy, path = xy[unrepeated], path[unrepeated]
    steps = np.diff(np.rint((xy - corner) / unit).clip(-_FARTHEST, _FARTHEST), axis=0, prepend=0)
    columns = {
        "paths": np.append(0, np.bincount(owners, minlength=len(shapes))),
        "corners": np.append(0, np.bincount(path, minlength=len(paths))),
        "x": steps[:, 0],
        "y": -steps[:, 1],
    }
    return {"kind": kind} | {name: packed_numbers(column) for name, column in columns.items()}


def packed_numbers(column: ArrayLike) -> str:
    """Whole numbers with the sign in the lowest bit, and like bytes together, which compresses well."""
    numbers = np.asarray(column, dtype="<i4")
    return _packed(((numbers << 1) ^ (numbers >> 31)).view(np.uint8).reshape(-1, 4).T.tobytes())


def packed_list(items: Iterable[Any]) -> str:
    return _packed(json.dumps(list(items), separators=(",", ":")).encode())


def _packed(content: bytes) -> str:
    return b64encode(zlib.compress(content, 3)).decode()
