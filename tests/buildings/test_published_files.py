"""Footprints and venues as their publishers write them."""

import gzip
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
import shapely

from urbanlab.core.errors import UserError
from urbanlab.geo.buildings.city import City
from urbanlab.geo.buildings.coverage import unmapped
from urbanlab.geo.buildings.tags import as_kinds
from urbanlab.geo.layers import read_layer

OVERPASS = """<osm version="0.6">
<way id="9"><nd ref="4"/><nd ref="3"/><nd ref="2"/><nd ref="1"/><nd ref="4"/><tag k="building" v="yes"/></way>
<way id="7"><nd ref="1"/><nd ref="2"/><nd ref="3"/><nd ref="1"/><tag k="railway" v="station"/></way>
<node id="3" lat="60.0002" lon="25.0004"/><node id="1" lat="60.0000" lon="25.0000"/>
<node id="4" lat="60.0002" lon="25.0000"/><node id="2" lat="60.0000" lon="25.0004"/>
</osm>"""


@pytest.mark.parametrize(
    ("column", "typed", "read"),
    [
        ("height", [-1.0, 9, 0], [np.nan, 9, 0]),
        ("height", ["98 ft", "12,5 m", "12'6\"", "-1", "tall"], [29.8704, 12.5, 3.81, np.nan, np.nan]),
        ("building:levels", ["2;3", "4", None], [2, 4, np.nan]),
    ],
)
def test_tag_values_are_read_alike_in_any_format(town, column, typed, read):
    city = City.read(town["buildings"].head(len(typed)).assign(**{column: typed}))
    assert city.table.numbers(column).tolist() == pytest.approx(read, nan_ok=True)


def test_copies_of_a_footprint_are_merged_and_counted(town, load):
    buildings = town["buildings"]
    copies = buildings.set_geometry(
        shapely.reverse(buildings.translate(0.05, 0).to_numpy()), crs=buildings.crs
    )
    both = pd.concat([buildings.assign(height=np.nan), copies.assign(id=copies["id"] + 9000)])
    merged, plain = load(buildings=both, measures=False).dataset, load(measures=False).dataset
    pd.testing.assert_frame_equal(merged.indicators, plain.indicators)
    assert np.array_equal(merged.target.codes, plain.target.codes)
    assert f"{len(buildings)} merged with a copy" in merged.notes[0]


def test_an_id_that_is_the_same_everywhere_gives_way_to_feature_numbers(town, load):
    dataset = load(buildings=town["buildings"].assign(id=0), measures=False).dataset
    assert dataset.ids[:3].tolist() == ["1", "2", "3"]


def test_lines_of_geojson_under_the_name_of_a_csv(town, tmp_path):
    features = json.loads(town["buildings"].head(5).to_json(to_wgs84=True))["features"]
    (path := tmp_path / "part.csv.gz").write_bytes(
        gzip.compress("\n".join(map(json.dumps, features)).encode())
    )
    assert np.allclose(read_layer(path).to_crs(32631).area, town["buildings"].head(5).area)


def test_a_zip_that_holds_a_folder(town, tmp_path):
    (folder := tmp_path / "download").mkdir()
    for name in ("buildings", "venues"):
        town[name].head(4).to_file(folder / f"{name}.shp")
    with zipfile.ZipFile(path := tmp_path / "city.zip", "w") as archive:
        for file in folder.iterdir():
            archive.write(file, f"download/{file.name}")
    assert len(City.read(path).shapes) == len(read_layer(f"{path}:venues")) == 4
    with pytest.raises(UserError, match="holds the layers buildings, venues"):
        read_layer(path)


def test_overpass_order_and_a_station_drawn_as_a_closed_way(tmp_path):
    (path := tmp_path / "export.osm").write_text(OVERPASS)
    city = City.read(path)
    city.add_layers(path, None, None)
    assert len(city.shapes) == len(city.stations) == 1


@pytest.mark.parametrize(
    ("mapped", "strays"),
    [
        (lambda x, y: x > y, 0),
        (lambda x, y: np.maximum(abs(x), abs(y)) < 0.55, 4),
        (lambda x, y: x**2 + y**2 > 0.4, 0),
    ],
)
def test_districts_where_venues_were_not_mapped_are_found(mapped, strays):
    random = np.random.default_rng(0)
    places = random.uniform(-1, 1, (5000, 2))
    inside, drawn = mapped(*places.T), random.random(5000) < 0.1
    positive = drawn & inside
    positive[random.choice(np.flatnonzero(~inside), strays)] = True
    found = unmapped(places * 1000, positive)
    assert found[~inside].mean() > 0.95
    assert found[inside].mean() < 0.25
    assert not unmapped(places * 1000, drawn).any()
    assert not unmapped(places * 1000, drawn & (inside | (random.random(5000) < 0.3))).any()


@pytest.mark.parametrize(("buildings", "stations_known"), [(2500, True), (12000, False)])
def test_a_steep_falloff_from_stations_is_not_unmapped(buildings, stations_known):
    for seed in range(3):
        random = np.random.default_rng(seed)
        places, stations = (random.uniform(0, 2000, (count, 2)) for count in (buildings, 4))
        distance = np.linalg.norm(places[:, None] - stations, axis=-1).min(axis=1)
        positive = random.random(buildings) < 0.6 * np.exp(-distance / 110)
        assert not unmapped(places, positive, [stations] if stations_known else []).any()


def test_unmapped_buildings_have_no_label_unless_the_user_says_so(town, load):
    venues = town["venues"][town["venues"].geometry.x < town["venues"].geometry.x.median()]
    dataset = load(venues=venues, measures=False).dataset
    assert 0.3 < (~dataset.target.known).mean() < 0.65
    assert "taken as unmapped" in " ".join(dataset.notes)
    assert load(venues=venues, measures=False, mapped_everywhere=True).dataset.target.known.all()


def test_a_kind_has_one_spelling():
    assert set(as_kinds(pd.Series(["Fast Food", "fast-food.", " \uff46ast_food"]))) == {"fast_food"}
