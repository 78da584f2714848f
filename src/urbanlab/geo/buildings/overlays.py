"""Further layers of a city: any points, lines, polygons or raster, in the city's metres."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.geo.buildings import osm
from urbanlab.geo.buildings.city import City, Source, from_osm, name_of, open_layer
from urbanlab.geo.buildings.grids import Grid, is_raster
from urbanlab.geo.buildings.tags import IDENTIFIER, kinds_of, road_classes
from urbanlab.geo.layers import split_layer
from urbanlab.tables.spellings import commonest

Layers: TypeAlias = Source | Sequence[Source] | Mapping[str, Source]

FORMS = ("points", "lines", "polygons")
MOST_KINDS, MOST_VALUES = 8, 8
REACH = 2000.0  # metres: a layer that comes no nearer to any building does not overlap the city
STEP = 5.0  # metres between the points that stand for a line
_COORDINATES = {"x", "y", "lon", "lng", "long", "lat", "longitude", "latitude"}


@dataclass(frozen=True, eq=False)
class Overlay:
    """A layer of features. `kinds` are those that get attributes of their own."""

    name: str
    form: str
    features: gpd.GeoDataFrame
    """With `kind`, and the columns of `values`."""
    kinds: list[str]
    values: list[str]
    left_out: list[str]
    """Kinds that are the target under another name."""

    @property
    def shapes(self) -> np.ndarray:
        return self.features.geometry.to_numpy()

    def saved(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("name", "form", "kinds", "values", "left_out")}

    def with_commonest_kinds(self) -> "Overlay":
        kinds = commonest(self.features["kind"])
        return replace(self, kinds=sorted(kinds[:MOST_KINDS]) if len(kinds) > 1 else [])

    @cached_property
    def marks(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Points that stand for the features: their places, their weights in metres, and their features."""
        if self.form == "points":
            places, owner = shapely.get_coordinates(self.shapes, return_index=True)
            return places, np.ones(len(places)), owner
        lines = self.shapes if self.form == "lines" else shapely.boundary(self.shapes)
        parts, owner = shapely.get_parts(lines, return_index=True)
        corners, part = shapely.get_coordinates(shapely.segmentize(parts, STEP), return_index=True)
        within = np.diff(part) == 0
        steps = np.diff(corners, axis=0)[within]
        return corners[:-1][within] + steps / 2, np.hypot(*steps.T), owner[part[:-1][within]]

    @cached_property
    def codes(self) -> np.ndarray:
        """Each feature's position in `kinds`, or -1."""
        return pd.Index(self.kinds).get_indexer(self.features["kind"])

    @cached_property
    def junctions(self) -> np.ndarray:
        """Where three or more ways meet, whether or not the file cuts its lines there."""
        ways = shapely.get_parts(shapely.union_all(self.shapes))
        ends = shapely.get_coordinates([shapely.get_point(ways, end) for end in (0, -1)])
        places, counts = np.unique(np.rint(ends) @ [1, 1j], return_counts=True)
        return np.column_stack([places.real, places.imag])[counts > 2]


def training_layers(city: City, given: Layers | None, buildings: Source) -> list[Overlay | Grid]:
    """An extract of buildings gives its own layers, unless others are named."""
    given = buildings if given is None and from_osm(buildings) else given
    return [_read(city, name, source, None) for name, source in _named(given)]


def layers_as_trained(
    city: City,
    given: Layers | None,
    buildings: Source,
    saved: Sequence[dict[str, Any]],
    unused: Sequence[str],
) -> list[Overlay | Grid]:
    """Another city's layers, matched to those of training by name, and otherwise in order.

    The `unused` ones held nothing but the target.
    """
    if not saved:
        if len(_named(given)) > len(unused):
            raise UserError("This model was trained without data.layers, so it has no use for layers=.")
        return []
    names = [layer["name"] for layer in saved]
    sources = dict(_named(buildings if given is None and from_osm(buildings) else given, names))
    lacking, spare = (
        [name for name in names if name not in sources],
        [n for n in sources if n not in (*names, *unused)],
    )
    if len(lacking) != len(spare):
        raise UserError(
            f"This model was trained with the layers {listing(names)}, so it needs layers=[<the new city's, "
            f"in that order>]. "
            + (f"Missing: {listing(lacking)}." if lacking else f"Spare: {listing(spare)}.")
        )
    for name, other in zip(lacking, spare, strict=True):
        city.notes.append(f"The layer {other} stands for {name}.")
        sources[name] = sources[other]
    return [_read(city, layer["name"], sources[layer["name"]], layer) for layer in saved]


def _named(given: Layers | None, wanted: Sequence[str] | None = None) -> list[tuple[str, Source]]:
    if given is None or isinstance(given, Mapping):
        return [(str(name), source) for name, source in (given or {}).items()]
    named: dict[str, Source] = {}
    for number, source in enumerate([given] if isinstance(given, Source) else given, start=1):
        for name, part in _parts(source, number, wanted):
            named[f"{name}_{number}" if name in named else name] = part
    return list(named.items())


def _parts(source: Source, number: int, wanted: Sequence[str] | None) -> Iterator[tuple[str, Source]]:
    if isinstance(source, gpd.GeoDataFrame):
        yield f"layer_{number}", source
        return
    file, layer = split_layer(source)
    if layer or not from_osm(source):
        yield layer or file.name.partition(".")[0], source
        return
    for theme in osm.THEMES:
        if theme in wanted if wanted else len(osm.osm_theme(file, theme)):
            yield theme, f"{file}:{theme}"


def _read(city: City, name: str, source: Source, saved: dict[str, Any] | None) -> Overlay | Grid:
    where = name_of(source, name)
    if isinstance(source, str | Path) and is_raster(source):
        _check_form(where, "a raster", saved)
        return Grid.open(name, Path(source).expanduser(), city, saved)
    if from_osm(source):
        file, theme = split_layer(str(source))
        frame = osm.osm_theme(file, theme or name)
    else:
        frame = open_layer(source, name)
    if frame.empty:
        raise UserError(f"{where}: the layer is empty.")
    frame = city.laid_over(frame, where, polygons=False)
    dimensions = shapely.get_dimensions(frame.geometry.to_numpy())
    form = FORMS[np.bincount(dimensions).argmax()]
    form = "points" if saved and saved["form"] == "points" and form == "polygons" else form
    _check_form(where, form, saved)
    values = saved["values"] if saved else _value_columns(frame)
    if lacking := [column for column in values if column not in frame]:
        raise UserError(f"{where} lacks columns that the model was trained on: {listing(lacking)}.")
    kinds = kinds_of(frame)
    features = gpd.GeoDataFrame(
        frame[values].apply(pd.to_numeric, errors="coerce").astype(float).replace([np.inf, -np.inf], np.nan),
        geometry=_as_form(frame.geometry.to_numpy(), dimensions, form),
        crs=frame.crs,
    ).assign(kind=road_classes(kinds) if form == "lines" else kinds)
    left_out = saved["left_out"] if saved else []
    features = features[~features["kind"].isin(left_out)].reset_index(drop=True)
    layer = Overlay(name, form, features, saved["kinds"] if saved else [], values, left_out)
    _check_overlap(layer, city, where)
    if absent := [kind for kind in layer.kinds if kind not in set(features["kind"])]:
        city.notes.append(
            f"{where} has no feature of these kinds, so they count as unknown: {listing(absent)}."
        )
    return layer


def _check_form(where: str, form: str, saved: dict[str, Any] | None) -> None:
    if saved and saved["form"] != form:
        raise UserError(
            f"{where} holds {form}, and the model's layer {saved['name']} held {saved['form']}. "
            "Give the layers in the order of training."
        )


def _check_overlap(layer: Overlay, city: City, where: str) -> None:
    if not len(layer.shapes):
        raise UserError(f"{where}: the layer is empty, but for the kinds {listing(layer.left_out)}.")
    gaps = KDTree(city.places).query(shapely.get_coordinates(layer.shapes), distance_upper_bound=REACH)[0]
    if np.isinf(gaps).all() and not shapely.STRtree(city.shapes).query(layer.shapes).size:
        raise city.apart(where, layer.shapes)


def _value_columns(frame: gpd.GeoDataFrame) -> list[str]:
    numbers = frame.select_dtypes("number")
    return [
        name
        for name in numbers
        if isinstance(name, str)
        and not (IDENTIFIER.fullmatch(name) or name.casefold() in {*_COORDINATES, "kind", "code"})
        and numbers[name].notna().mean() > 0.5
        and numbers[name].nunique() > 1
    ][:MOST_VALUES]


def _as_form(shapes: np.ndarray, dimensions: np.ndarray, form: str) -> np.ndarray:
    """Features of another form than most, such as a shop drawn as an area, take the layer's."""
    odd = (dimensions != FORMS.index(form)) | (shapely.get_type_id(shapes) == 7)
    shapes = shapes.copy()
    if form == "points":
        shapes[odd] = shapely.point_on_surface(shapes[odd])
    else:
        areas = shapely.buffer(shapes[odd], 0.5, quad_segs=1)
        shapes[odd] = shapely.boundary(areas) if form == "lines" else areas
    return shapes
