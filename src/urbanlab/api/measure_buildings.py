"""`urbanlab.measure_buildings`: the shape and the neighbourhood of each footprint."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

    from urbanlab.geo.buildings.overlays import Layers


def measure_buildings(
    buildings: "str | Path | GeoDataFrame", *, layers: "Layers | None" = None
) -> "GeoDataFrame":
    """Measure each footprint's shape and neighbourhood in true metres, as the models of buildings do.

    With area A and perimeter P, `compactness` is 4 pi A / P^2. `width` and `length` are the sides of the
    smallest enclosing rectangle, and `elongation` is their ratio. `convexity` and `rectangularity` are A over
    the area of the convex hull and of that rectangle. docs/buildings.md defines the rest.

    Parameters
    ----------
    buildings : str, Path or GeoDataFrame
        Footprints, in any coordinate system.
    layers : list or dict, optional
        Points, lines, polygons or rasters to measure them against, as for `urbanlab.fit_buildings`.

    Returns
    -------
    GeoDataFrame
        With the index and the geometry of a GeoDataFrame that was given. A feature with no area has NaN.

    Examples
    --------
    >>> import geopandas, shapely, urbanlab
    >>> boxes = [shapely.box(x, 0, x + 10, 20) for x in (500_000, 500_010)]
    >>> houses = geopandas.GeoDataFrame(geometry=boxes, index=["a", "b"], crs=32631)
    >>> urbanlab.measure_buildings(houses)[["area", "elongation", "nearest_building"]]
        area  elongation  nearest_building
    a  200.0         0.5              10.0
    b  200.0         0.5              10.0
    """
    import pandas as pd

    from urbanlab.geo.buildings.city import City
    from urbanlab.geo.buildings.overlays import Overlay, training_layers
    from urbanlab.geo.buildings.results import like
    from urbanlab.geo.buildings.survey import Survey

    city = City.read(buildings if isinstance(buildings, str | Path) else buildings.geometry.to_frame())
    found = training_layers(city, [] if layers is None else layers, buildings)
    found = [layer.with_commonest_kinds() if isinstance(layer, Overlay) else layer for layer in found]
    measures = Survey(city, None, [], found).attributes(form=True)
    return like(buildings, pd.concat(measures.values(), axis=1), city)
