import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely
import torch
from affine import Affine
from scipy.spatial import KDTree

import urbanlab
from urbanlab.core.errors import UserError
from urbanlab.geo.buildings.layer_leakage import _copies
from urbanlab.geo.buildings.measures import totals_near
from urbanlab.geo.buildings.new_area import new_area
from urbanlab.geo.buildings.raster import BUILT


def layer(shapes, **columns):
    return gpd.GeoDataFrame(columns, geometry=list(shapes), crs=32631)


@pytest.fixture(scope="module")
def shops(town):
    random = np.random.default_rng(1)
    places = town["buildings"].sample(150, random_state=1).sample_points(1, rng=random).explode()
    return layer(places, kind=random.choice(["Bakery", "books"], 150))


@pytest.fixture(scope="module")
def streets(town):
    left, bottom, right, top = town["buildings"].total_bounds
    x, y = (left + right) / 2, (bottom + top) / 2
    lines = shapely.linestrings([[(left, y), (right, y)], [(x, bottom), (x, top)]])
    return layer(lines, kind=["primary", "residential"])


def raster(path, town, crs=32631, shift=0, values=None):
    """Pixels of 10 m that hold their distance from the western edge."""
    left, bottom = town["buildings"].total_bounds[:2] - 100 + shift
    values = np.tile(np.arange(130.0) * 10 + 5, (130, 1)) if values is None else values
    with rasterio.open(
        path, "w", "GTiff", 130, 130, 1, crs, Affine(10, 0, left, 0, -10, bottom + 1300), "float32"
    ) as file:
        file.write(values, 1)
    return path


def test_attributes_agree_with_plain_geometry_in_any_system(town, shops, streets, tmp_path):
    zones = town["landuse"].rename(columns={"landuse": "kind"}).assign(income=lambda frame: frame.area)
    layers = {"shops": shops.to_crs(3857), "streets": streets.to_crs(4326), "zones": zones}
    found = urbanlab.measure_buildings(
        town["buildings"], layers=layers | {"dem": raster(tmp_path / "d.tif", town)}
    )
    centres = town["buildings"].centroid
    bakeries = shops[shops["kind"] == "Bakery"].union_all()
    assert np.allclose(found["shops_bakery_distance"], centres.distance(bakeries), atol=0.01)
    assert found["shops_inside"].tolist() == [
        shops.within(shape).sum() for shape in town["buildings"].geometry
    ]
    assert np.allclose(found["streets_minor_distance"], centres.distance(streets.geometry[1]), atol=2.5)
    crossing = streets.geometry[0].intersection(streets.geometry[1])
    assert np.allclose(found["streets_junction_distance"], centres.distance(crossing), atol=1)
    lengths = centres.buffer(200).intersection(streets.union_all()).length
    assert np.corrcoef(found["streets_200m"], lengths)[0, 1] > 0.95
    joined = centres.to_frame("geometry").sjoin(zones).sort_index()
    assert found["zones_kind"].tolist() == joined["kind"].tolist()
    assert np.allclose(found["zones_income_value"], joined["income"])
    assert np.allclose(found["dem_value"], centres.x - town["buildings"].total_bounds[0] + 100, atol=5)


def test_totals_are_those_of_the_cells_within_the_radius():
    random = np.random.default_rng(0)
    places, others, weights = (
        random.uniform(-90, 90, (50, 2)),
        random.uniform(-90, 90, (300, 2)),
        random.random(300),
    )
    near = np.linalg.norm(places[:, None] // 10 - others // 10, axis=-1) <= 5
    assert totals_near(places, others, weights, 50) == pytest.approx(near @ weights, abs=1e-3)


@pytest.mark.parametrize(("angle", "mirror"), [(0.0, 1), (0.7, 1), (2.5, -1)])
def test_a_layers_channel_lies_on_the_footprints_at_any_turn(town, load, angle, mirror):
    data = load(
        target="y",
        venues=None,
        measures=False,
        buildings=town["buildings"].assign(y=lambda f: f.index % 2),
        layers={"same": town["buildings"][["geometry"]]},
    )
    scenes = data.places.view("map", data.transform).scenes
    scene = scenes.turned(np.rint(scenes.places.mean(axis=0)).astype(int), angle, mirror)
    assert ((scene.planes[..., 0] > 0) == scene.pixels[2::4, 2::4, BUILT]).mean() > 0.85


@pytest.mark.parametrize(("metres", "kind"), [(0, "Bakery"), (2, "Bakery"), (2, "food")])
def test_the_target_under_another_name_is_left_out(town, load, shops, metres, kind):
    venues = town["venues"].sample(frac=0.4, random_state=0)
    noise = np.random.default_rng(0).normal(0, metres, (len(venues), 2))
    copies = layer(
        shapely.points(shapely.get_coordinates(venues.geometry) + noise), kind=[kind] * len(venues)
    )
    area = load(layers={"shops": pd.concat([shops, copies])}, measures=False).places.area
    kept = area.survey.overlays[0].features
    assert kept.intersects(copies.buffer(0.01).union_all()).sum() <= len(copies) / 8
    assert len(kept) >= (0.9 if metres and kind == "Bakery" else 1) * len(shops)
    assert "the target under another name" in " ".join(area.dataset.notes)
    assert ("food" in area.saved["overlays"][0]["left_out"]) == (kind == "food")


@pytest.mark.parametrize(("share", "metres"), [(0, 0), (0.4, 2), (1, 3)])
def test_leaving_out_copies_leaves_no_gap_around_the_venues(share, metres):
    random = np.random.default_rng(0)
    doors = np.stack(np.meshgrid(np.arange(0, 1400, 7), np.arange(0, 3000, 100)), -1).reshape(-1, 2)
    doors = random.permutation(doors + random.normal(0, 1, doors.shape))
    venues, shops = doors[:800], doors[800:2400]
    copies = venues[: int(share * 800)] + random.normal(0, metres, (int(share * 800), 2))
    mixed = np.vstack([shops, copies])
    for reach in (4, 8, 16):
        clean, cleared = (
            (KDTree(points).query(venues)[0] < reach).mean()
            for points in (shops, mixed[~_copies(mixed, venues)])
        )
        assert cleared == pytest.approx(clean, abs=0.08 if share else 0)


def test_true_neighbours_stay_and_the_venues_themselves_go(town, load, shops):
    area = load(layers={"shops": shops, "again": town["venues"]}, measures=False).places.area
    assert [(each.name, len(each.shapes)) for each in area.survey.overlays] == [("shops", len(shops))]


def test_a_raster_of_the_target_is_neither_an_attribute_nor_drawn(town, load, tmp_path):
    left, bottom = town["buildings"].total_bounds[:2] - 100
    values = np.zeros((130, 130))
    column, row = ((shapely.get_coordinates(town["venues"].geometry) - [left, bottom]) // 10).astype(int).T
    values[129 - row, column] = 1
    data = load(layers=[raster(tmp_path / "heat.tif", town, values=values)], measures=False)
    assert data.transform.indicators == ["height", "area"]
    batches = data.places.view("map", data.transform).scoring(data.split.test, torch.device("cpu"))
    assert not any(batch.planes.any() for batch in batches)


def test_bad_layers_are_named(town, load, shops, streets, tmp_path):
    bad = {
        "do not overlap": shops.set_geometry(shops.translate(9000, 0)),
        "the layer is empty": shops.head(0),
        "has no coordinate system": raster(tmp_path / "a.tif", town, crs=None),
        "no value under any building": raster(tmp_path / "b.tif", town, shift=9000),
    }
    for message, source in bad.items():
        with pytest.raises(UserError, match=message):
            load(layers=[source], measures=False)
    data = load(layers={"shops": shops, "streets": streets}, measures=False)

    def read(layers):
        return new_area(town["buildings"], None, {"layers": layers}, data.places.saved(), [data.transform])

    for layers in ({"streets": streets, "shops": shops}, [shops, streets]):
        pd.testing.assert_frame_equal(read(layers).dataset.indicators, data.dataset.indicators)
    for message, layers in {"Missing: streets": {"shops": shops}, "holds lines": [streets, shops]}.items():
        with pytest.raises(UserError, match=message):
            read(layers)
