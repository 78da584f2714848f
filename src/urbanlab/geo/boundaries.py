"""Boundaries joined to the places of a table, and made ready to draw."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.errors import UserError, unknown
from urbanlab.core.wording import listing
from urbanlab.geo.layers import gpd, read_layer, shapely, usable

# Detail finer than this share of the map's width cannot be seen.
_RESOLUTION = 1 / 2000
# The whole layer is drawn, unless it is this many times larger than the part that matches.
_MOST_CONTEXT = 4


@dataclass(frozen=True)
class Boundaries:
    ids: pd.Series
    """Each feature's place, as the table spells it. Missing for a feature that matches none."""
    outlines: list[list[np.ndarray]]
    """Each feature's rings on a flat map. Holes run against their shells."""
    extent: np.ndarray
    """West, south, east and north of the part to draw."""
    unmatched: pd.DataFrame
    """Every `id` that one side lacks, and the side that it is `missing_from`."""
    notes: tuple[str, ...]


def read_boundaries(
    path: str | Path, ids: Iterable[str], id_column: str | None = None, key: str | None = None
) -> Boundaries:
    """Join a map file to `ids` on its attribute `key`, or else on the attribute that holds those ids.

    `id_column` is the ids' column in the table: an attribute of that name is tried first.
    """
    name = Path(path).name
    layer, notes = usable(read_layer(path), name, polygons=True)
    places = pd.Series(list(dict.fromkeys(ids)), dtype="str")
    attributes = layer.drop(columns="geometry")
    if key is not None and key not in attributes:
        raise unknown("attribute", key, attributes, name)
    joins = {column: _join(attributes[column], places) for column in ([key] if key else attributes)}
    if not any(join.notna().any() for join in joins.values()):
        examples = listing(f"{column} ({attributes[column].iloc[0]})" for column in joins) or "none"
        raise UserError(
            f"{name}: no boundary matches an id such as {listing(places[:3])}. Attributes: {examples}."
        )
    key = _best_key(joins, len(places), id_column, name)
    joined = joins[key]
    notes.append(f"{name}: joined on its attribute '{key}'.")
    if len(strays := attributes.loc[joined.isna(), key]):
        notes.append(f"{name}: boundaries that match no id ({len(strays):,}): {listing(strays)}.")
    if len(unmapped := places[~places.isin(joined)]):
        notes.append(f"{name}: ids with no boundary ({len(unmapped):,}): {listing(unmapped)}.")
    outlines, extent = _outlines(layer.geometry, joined.notna().to_numpy())
    sides = ["the table"] * len(strays) + [name] * len(unmapped)
    unmatched = pd.DataFrame({"id": [*strays.astype("str"), *unmapped], "missing_from": sides})
    return Boundaries(joined, outlines, extent, unmatched, tuple(notes))


def _join(attribute: pd.Series, places: pd.Series) -> pd.Series:
    """The place that each value names: as spelt, or else whatever its case, spaces, leading zeros and 市."""
    texts = attribute.astype("str")
    loose = places.set_axis(_loosely(places))
    return texts.where(texts.isin(places), _loosely(texts).map(loose[~loose.index.duplicated(keep=False)]))


def _loosely(texts: pd.Series) -> pd.Series:
    folded = texts.str.normalize("NFKC").str.casefold().str.replace(r"\s+", "", regex=True)
    return folded.str.removesuffix("市").str.replace(r"^0*(\d+)(?:\.0)?$", r"\1", regex=True)


def _best_key(joins: dict[str, pd.Series], places: int, id_column: str | None, name: str) -> str:
    found = {column: join.nunique() for column, join in joins.items()}
    for column, count in found.items():
        if id_column and str(column).casefold() == id_column.casefold() and count >= places / 2:
            return column
    best = [column for column, count in found.items() if count == max(found.values())]
    if not all(joins[column].equals(joins[best[0]]) for column in best):
        raise UserError(
            f"{name}: the attributes {listing(best)} all match the ids, but in different ways. "
            f"Choose one, as in boundaries_id={best[0]}"
        )
    return best[0]


def _outlines(shapes: gpd.GeoSeries, matched: np.ndarray) -> tuple[list[list[np.ndarray]], np.ndarray]:
    if shapes.crs.is_geographic:
        shapes = shapes.to_crs(_equal_area(shapes[matched]))
    extent, whole = shapes[matched].total_bounds, shapes.total_bounds
    if np.prod(whole[2:] - whole[:2]) <= _MOST_CONTEXT * np.prod(extent[2:] - extent[:2]):
        extent = whole
    width = (extent[2:] - extent[:2]).max()
    drawable = shapes.where(np.isfinite(shapes.bounds).all(axis=1), shapely.Polygon()).to_numpy()
    simple = shapely.orient_polygons(shapely.simplify(drawable, width * _RESOLUTION))
    rings = [shapely.get_rings(shapely.get_parts(shape)) for shape in simple]
    return [[shapely.get_coordinates(ring) for ring in feature] for feature in rings], extent


def _equal_area(shapes: gpd.GeoSeries) -> str:
    """Lambert's azimuthal projection about the places, also across the date line; Equal Earth for a world."""
    longitude, latitude = shapely.get_coordinates(shapes.representative_point().to_numpy()).T
    bearing = np.exp(1j * np.radians(longitude))
    centre = bearing.mean()
    if (bearing * centre.conjugate()).real.min() <= 0:
        return "+proj=eqearth +datum=WGS84"
    return f"+proj=laea +lon_0={np.angle(centre, deg=True)} +lat_0={latitude.mean()} +datum=WGS84"
