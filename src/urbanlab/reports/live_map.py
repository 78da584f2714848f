"""What `templates/scripts/map.js` is given: a layer of shapes, and views that colour it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from urbanlab.geo.basemap import Basemap
from urbanlab.geo.layers import shapely
from urbanlab.geo.outlines import packed_list, packed_numbers, packed_shapes
from urbanlab.reports.cells import column_texts
from urbanlab.reports.figures.maps import PlaceMap
from urbanlab.reports.figures.style import NO_VALUE

_UNITS_ACROSS = 500_000
# An outline may be off by this share of its own size, so that small places keep their shape under a zoom.
_DETAIL = 1 / 300


def layer(
    shapes: np.ndarray, ids: pd.Series, extent: np.ndarray, unit: float, metres: float, tolerance: Any
) -> dict[str, Any]:
    """`extent` is west, south, east and north. `metres` is the length on the ground of the shapes' 1."""
    return {
        "shapes": packed_shapes(shapes, extent[[0, 3]], unit, tolerance),
        "ids": packed_list(ids.astype("str").astype(object).where(ids.notna(), None).tolist()),
        "extent": ((extent[2:] - extent[:2]) / unit).tolist(),
        "metres": float(np.nan_to_num(unit * metres)),
    }


def view(
    title: str, labels: Sequence[str], colours: Sequence[str], codes: np.ndarray, values: pd.Series | None
) -> dict[str, Any]:
    """A code of -1 takes the last label and colour. Hovering shows `values`, or else the label."""
    return {
        "title": title,
        "legend": title,
        "labels": list(labels),
        "colours": list(colours),
        "codes": packed_numbers(codes % len(labels)),
        "values": None if values is None else packed_list(column_texts(values)),
    }


def place_layer(basemap: Basemap) -> dict[str, Any]:
    shapes, extent = basemap.flat.to_numpy(), basemap.extent
    across, bounds = (extent[2:] - extent[:2]).max(), np.nan_to_num(shapely.bounds(shapes))
    tolerance = _DETAIL * np.minimum((bounds[:, 2:] - bounds[:, :2]).max(axis=1), across / 10)
    return layer(shapes, basemap.ids, extent, across / _UNITS_ACROSS, basemap.metres_per_unit, tolerance)


def place_views(places: PlaceMap) -> dict[str, Any]:
    labels, colours = [*places.classes, "no data"], [*places.colours, NO_VALUE]
    legend = {"legend": places.label.replace("\n", " ")}
    views = [
        view(panel, labels, colours, codes, places.values.get(panel)) | legend
        for panel, codes in places.codes.items()
    ]
    return {"views": views, "panels": len(views) > 1}
