"""A small simulated city, for trying the building models without any file."""

from itertools import product

import geopandas as gpd
import numpy as np
import shapely
from scipy.spatial import KDTree

CRS = "EPSG:32631"
ORIGIN = (500_000.0, 100_000.0)  # open sea, so that no one takes it for a real place
_LOTS = [(x, y) for x, y in product(range(4), repeat=2) if {x, y} & {0, 3}]  # a ring round a courtyard


def simulated_city(side: int = 14, seed: int = 0) -> dict[str, gpd.GeoDataFrame]:
    """Layers named as the options of `data=buildings`: `side` by `side` street blocks, a few of them parks.

    Venues favour main streets, corners, large buildings and stations.
    """
    random = np.random.default_rng(seed)
    is_main = random.random((2, side + 1)) < 0.3
    half_width = np.where(is_main, 13.0, 5.0)
    streets = random.uniform(80, 130, (2, side + 1)).cumsum(axis=1)
    starts, ends = (streets + half_width)[:, :-1], (streets - half_width)[:, 1:]
    blocks, uses, lots, appeal = [], [], [], []
    for column, row in product(range(side), repeat=2):
        low, high = starts[[0, 1], [column, row]], ends[[0, 1], [column, row]]
        blocks.append(shapely.box(*low, *high))
        uses.append(random.choice(["residential", "commercial", "park"], p=[0.72, 0.2, 0.08]))
        cuts = np.pad(np.array([0.25, 0.5, 0.75]) + random.uniform(-0.09, 0.09, (2, 3)), [(0, 0), (1, 1)])
        cuts[:, -1] = 1
        xs, ys = low[:, None] + cuts * (high - low)[:, None]
        for x, y in _LOTS if uses[-1] != "park" else []:
            fronts = [
                is_main[axis, at + lot // 3]
                for axis, at, lot in ((0, column, x), (1, row, y))
                if lot in (0, 3)
            ]
            lots.append(shapely.box(xs[x], ys[y], xs[x + 1], ys[y + 1]))
            appeal.append(2.4 * any(fronts) + 1.0 * (len(fronts) == 2) + 0.5 * (uses[-1] == "commercial"))

    places, area = shapely.get_coordinates(shapely.centroid(lots)), shapely.area(lots)
    crossings = random.integers(side + 1, size=(2, max(side // 3, 1)))
    stations = np.take_along_axis(streets, crossings, axis=1).T
    logit = appeal + np.log(area / area.mean()) - KDTree(stations).query(places)[0] / 250 - 2.6
    has_venue = random.logistic(size=len(lots)) < logit
    height = np.where(random.random(len(lots)) < 0.3, np.nan, 3.0 * random.integers(2, 9, len(lots)))

    def layer(shapes: object, **columns: object) -> gpd.GeoDataFrame:
        placed = gpd.GeoSeries(shapes, crs=CRS).rotate(20, origin=(0, 0)).translate(*ORIGIN)
        return gpd.GeoDataFrame(columns, geometry=placed)

    return {
        "buildings": layer(lots, id=np.arange(1, len(lots) + 1), height=height),
        "venues": layer(shapely.points(places[has_venue])),
        "stations": layer(shapely.points(stations)),
        "landuse": layer(blocks, landuse=uses),
    }
