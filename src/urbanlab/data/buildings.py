"""Footprints and venues."""

from collections.abc import Sequence
from typing import Literal

from urbanlab.data.base import PlacesDataModule
from urbanlab.data.places import Places
from urbanlab.data.sources import read_city_places
from urbanlab.geo.buildings.city import Source
from urbanlab.geo.buildings.options import SNAP
from urbanlab.geo.buildings.overlays import Layers
from urbanlab.tables.plans import plan_of
from urbanlab.tables.source import TableSource
from urbanlab.tables.splits import SplitPlan


class BuildingsDataModule(PlacesDataModule):
    """Serve a city's buildings, split by spatial blocks, with whether each holds a venue, or another target.

    Parameters
    ----------
    buildings : str, Path or GeoDataFrame, optional
        Footprints: GeoParquet, GeoPackage, GeoJSON, shapefile or .osm.pbf. By default a simulated city.
    venues : str, Path or GeoDataFrame, optional
        Points or areas, or a table with lon and lat. An OpenStreetMap extract gives its own.
    target : str, optional
        In place of venues: a column of 0 and 1, of classes, or of numbers such as rents.
    layers : list of str, Path or GeoDataFrame, optional
        Any further points, lines, polygons or rasters. A column `kind` tells a layer's features apart, and
        a dict names the layers. By default an OpenStreetMap extract gives its streets, shops and amenities.
    side_table : str, Path or DataFrame, optional
        More columns for the buildings, such as the target, joined by id.
    levels : int, optional
        Cut a target of numbers into this many ordered levels.
    binning : {"quantile", "width", "log"}
        Equally full levels, equally wide ones, or equally wide in logarithms.
    ordered : bool or list, optional
        Whether the target's classes have an order, or the classes from lowest to highest.
    stations : str, Path or GeoDataFrame, optional
        Points.
    landuse : str, Path or GeoDataFrame, optional
        Polygons.
    centres : str, Path, GeoDataFrame or list, optional
        Points, or a list such as [[2.35,48.86]] of longitude and latitude.
    id : str, optional
        The column of ids. Without it, feature numbers.
    height : str, optional
        The column of heights in metres, which are also drawn on the map.
    landuse_column : str, optional
        By default one with a usual name, such as landuse.
    drop : list of str
        Columns that are not attributes.
    measures : bool
        Add the shape and neighbourhood measures.
    snap : float
        Metres from a footprint within which a venue still belongs to it.
    venue_tag : str, optional
        The tag or column that holds the venues' kinds. By default amenity in an extract, and else `kind`.
    venue_kinds : list of str, optional
        Its values, or [*] for all. A tag's name, such as shop, takes all that have it. By default
        restaurant, cafe, fast_food and food_court in an extract, and every feature of any other file.
    each_kind : bool
        Also give each of `venue_kinds` its own model, score and map.
    mapped_everywhere : bool
        Take even a large district with no venue as truly having none.
    block : float, optional
        The side of a spatial block in metres. By default it is sized to the city.
    buffer : float, optional
        Metres between the sides of a split. By default a tenth of a block.
    plan : str or SplitPlan, optional
        The split: a name such as `kfold`, or a plan from `urbanlab.tables.plans`. By default `holdout`.

    Examples
    --------
    >>> from urbanlab.geo.buildings.simulated import simulated_city
    >>> town = simulated_city(side=7)
    >>> BuildingsDataModule(town["buildings"], town["venues"], block=125).spec.image_shape
    (2, 64, 64)
    """

    def __init__(
        self,
        buildings: Source | Places | None = None,
        venues: Source | None = None,
        *,
        target: str | None = None,
        layers: Layers | None = None,
        side_table: TableSource | None = None,
        levels: int | None = None,
        binning: Literal["quantile", "width", "log"] = "quantile",
        ordered: bool | Sequence[object] | None = None,
        stations: Source | None = None,
        landuse: Source | None = None,
        centres: Source | Sequence[Sequence[float]] | None = None,
        id: str | None = "id",
        height: str | None = "height",
        landuse_column: str | None = None,
        drop: Sequence[str] = (),
        measures: bool = True,
        snap: float = SNAP,
        venue_tag: str | None = None,
        venue_kinds: Sequence[str] | None = None,
        each_kind: bool = False,
        mapped_everywhere: bool = False,
        block: float | None = None,
        buffer: float | None = None,
        plan: SplitPlan | str | None = None,
    ) -> None:
        plan = plan_of(plan)
        super().__init__(
            plan, buildings if isinstance(buildings, Places) else read_city_places(locals(), plan)
        )
