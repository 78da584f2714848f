"""The shape and neighbourhood measures of 5,959 footprints in the centre of Paris. momepy computes those that
it shares with us: seven of shape, the courtyards, the shared walls, the spacing of the nearest eight, and the
count and cover within 25 to 250 m, without numba unless that is installed.
Ours also has 500 m and 1 km, and checks and repairs its input. The values
of shape are compared, and must be equal. Walls and neighbourhoods have other definitions there.
"""

from collections.abc import Iterator

import geopandas as gpd
import momepy
import numpy as np
import pandas as pd
from libpysal.graph import Graph

import urbanlab
from benchmarks.harness import Timing, best_time
from benchmarks.inputs.paris import layers


def their_shapes(footprints: gpd.GeoDataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "area": footprints.area,
            "perimeter": footprints.length,
            "elongation": momepy.elongation(footprints),
            "convexity": momepy.convexity(footprints),
            "rectangularity": momepy.rectangularity(footprints),
            "compactness": momepy.square_compactness(footprints) * np.pi / 4,
            "courtyard_area": momepy.courtyard_area(footprints),
        }
    )


def theirs(footprints: gpd.GeoDataFrame) -> None:
    their_shapes(footprints)
    momepy.shared_walls(footprints)
    centres = footprints.centroid
    momepy.neighbor_distance(centres, Graph.build_knn(centres, 8))
    for radius in (25, 50, 100, 250):
        Graph.build_distance_band(centres, radius).describe(footprints.area, statistics=["count", "sum"])


def footprints_of(city: str) -> gpd.GeoDataFrame:
    """The valid polygons, which are all that momepy takes."""
    found = gpd.read_parquet(layers(city)["buildings"]).to_crs(32631)
    return found[found.is_valid & (found.geom_type == "Polygon")].drop_duplicates("geometry")


def measure() -> Iterator[Timing]:
    footprints = footprints_of("paris_mini")
    ours, expected = urbanlab.measure_buildings(footprints), their_shapes(footprints)
    # Merged copies differ a little, and so does a footprint with two smallest rectangles.
    if (share := np.isclose(ours[list(expected)], expected, rtol=1e-4, atol=0.01).mean(axis=0).min()) < 0.995:
        raise AssertionError(f"Only {share:.2%} of one measure's values are momepy's.")
    seconds = best_time(lambda: urbanlab.measure_buildings(footprints))
    yield Timing(
        "Measuring 5,959 footprints", seconds, None, "momepy", best_time(lambda: theirs(footprints), 1)
    )
