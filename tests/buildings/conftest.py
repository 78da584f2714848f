import geopandas as gpd
import numpy as np
import pytest
import shapely

from urbanlab.config import node
from urbanlab.geo.buildings.simulated import simulated_city
from urbanlab.runs.catalogue import build_data


@pytest.fixture(scope="session")
def town():
    return simulated_city(side=7, seed=3)


@pytest.fixture(scope="session")
def load(town):
    """The simulated town's DataModule, with any layer or option replaced."""

    def loaded(split="holdout", plan=None, **options):
        layers = {"buildings": town["buildings"], "venues": town["venues"], "block": 125}
        return build_data(node("data", "buildings") | layers | options, node("split", split) | (plan or {}))

    return loaded


@pytest.fixture(scope="session")
def odd_shapes():
    """Overlapping polygons with holes and several parts, over a corner where four tiles meet."""
    random = np.random.default_rng(0)
    centres = shapely.points(random.uniform(-330, 330, (160, 2)))
    discs = shapely.buffer(centres, random.uniform(0.5, 22, 160), quad_segs=2)
    shapes = shapely.difference(discs, shapely.buffer(centres, 4 * (shapely.area(discs) > 600)))
    shapes[0] = shapely.union(shapely.box(0, 0, 9, 9), shapely.box(30, 0, 39, 9))
    return gpd.GeoSeries(shapes).rotate(13, origin=(0, 0)).to_numpy()
