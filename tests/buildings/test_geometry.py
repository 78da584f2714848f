import numpy as np
import pytest
import shapely
from affine import Affine
from rasterio.features import rasterize
from scipy.spatial.distance import cdist

from urbanlab.core.errors import UserError
from urbanlab.geo.buildings import facades, measures
from urbanlab.geo.buildings.raster import HEIGHT, LAND_USE, WALL, covered_tiles, draw
from urbanlab.geo.buildings.venues import match_venues


def drawn(shapes):
    return draw(np.asarray(shapes), np.zeros(len(shapes), np.uint8))


def test_windows_equal_drawing_each_directly(odd_shapes):
    places = shapely.get_coordinates(shapely.centroid(odd_shapes))[:25]
    for (x, y), (near, wide) in zip(np.rint(places / 2) * 2, drawn(odd_shapes).windows(places), strict=True):
        assert np.array_equal(
            near, rasterize(odd_shapes, (64, 64), transform=Affine(2, 0, x - 64, 0, -2, y + 64))
        )
        assert np.array_equal(
            wide, rasterize(odd_shapes, (64, 64), transform=Affine(8, 0, x - 255, 0, -8, y + 257))
        )


def test_a_party_wall_on_a_tile_edge_heights_and_the_smallest_land_use_are_drawn():
    pair = shapely.box([492, 512], 0, [512, 532], 20)
    land = shapely.box([500, 0], 0, [510, 900], [10, 900])
    row = draw(pair, np.array([7, 9], np.uint8), land, np.array([3, 4], np.uint8)).crop((244, 2), 24)[0]
    assert np.flatnonzero(row[:, WALL]).tolist() == [2, 12, 22]
    assert row[:, HEIGHT].tolist() == [0] * 2 + [7] * 10 + [9] * 10 + [0] * 2
    assert row[:, LAND_USE].tolist() == [4] * 6 + [3] * 5 + [4] * 13


def test_memory_follows_the_built_area():
    assert (
        len(drawn([shapely.box(10, 10, 30, 30), shapely.box(500_010, 400_010, 500_030, 400_030)]).tiles) == 2
    )


def test_too_large_a_map_is_refused():
    with pytest.raises(UserError, match="10,000 km²"):
        covered_tiles(np.array([shapely.box(0, 0, 900_000, 900_000)]))


def test_facades_lie_on_open_walls_and_see_across_the_street():
    house, opposite = shapely.box(0, 0, 20, 20), shapely.box(-400, 50, 400, 70)
    around = shapely.box(-400, -20, 400, 20).difference(house)
    shapes = np.array([house, around, opposite])
    found = facades.find_facades(shapes, drawn(shapes))
    assert found.open_share[0] == 0.25
    assert found.points[0, :, 1] == pytest.approx(22)
    assert np.ptp(found.points[0, :, 0]) > 15
    steps = found.sight[0, :, facades.SIGHT_LINES // 2]
    assert (2 * facades.AROUND_STEPS[steps - 1] < 28).all()
    assert (2 * facades.AROUND_STEPS[steps] >= 28).all()
    assert (found.sight[0, :, [2, -3]] == len(facades.ALONG_STEPS)).all()


def test_facades_do_not_depend_on_how_rings_are_stored(odd_shapes):
    raster = drawn(odd_shapes)
    one, other = (
        facades.find_facades(shapes, raster) for shapes in (odd_shapes, shapely.reverse(odd_shapes))
    )
    assert np.array_equal(one.points, other.points)
    assert shapely.distance(shapely.points(one.points), shapely.boundary(odd_shapes)[:, None]).max() < 2.001


def test_shape_measures_of_a_block_with_a_courtyard():
    shape = shapely.affinity.rotate(shapely.box(0, 0, 40, 20).difference(shapely.box(10, 5, 20, 15)), 30)
    found = measures.shape_measures(np.array([shape]), np.array([0.75])).iloc[0]
    expected = {"width": 20, "length": 40, "perimeter": 160, "courtyard_area": 100, "open_wall_length": 90}
    expected |= {"convexity": 7 / 8, "rectangularity": 7 / 8, "compactness": 4 * np.pi * 700 / 160**2}
    assert found[list(expected)].to_dict() == pytest.approx(expected)


def test_sums_within_a_radius_are_near_the_exact_ones():
    places = np.random.default_rng(0).uniform(-500, 500, (1500, 2))
    found, distances = measures.sums_within(places, np.ones((1500, 1)), 150)[:, 0], cdist(places, places)
    assert ((distances < 150 * 0.7).sum(axis=1) <= found).all()
    assert (found <= (distances < 150 * 1.3).sum(axis=1)).all()
    assert found.mean() == pytest.approx((distances < 150).sum(axis=1).mean(), rel=0.05)


def test_a_venue_goes_to_the_smallest_footprint_that_holds_it_or_snaps_to_the_nearest():
    shapes = shapely.box([0, 2, 30], [0, 2, 0], [20, 6, 40], [20, 6, 20])
    owner, distance = match_venues(shapes, np.array([[4, 4], [15, 15], [26, 5], [46, 5]]), snap=5)
    assert owner.tolist() == [1, 0, 2, -1]
    assert distance[:3].tolist() == [0, 0, 4]
