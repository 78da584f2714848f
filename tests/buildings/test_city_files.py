import subprocess
import sys

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from pyproj import Geod

from urbanlab.core.errors import UserError
from urbanlab.geo.buildings.new_area import new_area
from urbanlab.geo.layers import read_layer
from urbanlab.tables.features.transform import Transform

OSM = """<osm version="0.6">
<node id="1" lat="60.0000" lon="25.0000"/><node id="2" lat="60.0000" lon="25.0004"/>
<node id="3" lat="60.0002" lon="25.0004"/><node id="4" lat="60.0002" lon="25.0000"/>
<node id="5" lat="60.0004" lon="25.0004"/><node id="6" lat="60.0004" lon="25.0000"/>
<node id="7" lat="60.0006" lon="25.0004"/><node id="8" lat="60.0006" lon="25.0000"/>
<node id="20" lat="60.0001" lon="25.0002"><tag k="amenity" v="cafe"/></node>
<node id="21" lat="60.0003" lon="25.0002"><tag k="amenity" v="bank"/></node>
<node id="22" lat="60.0011" lon="25.0002"><tag k="railway" v="station"/></node>
<way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/><nd ref="4"/><nd ref="1"/>
<tag k="building" v="yes"/><tag k="height" v="12.13 m"/></way>
<way id="2"><nd ref="4"/><nd ref="3"/><nd ref="5"/><nd ref="6"/><nd ref="4"/>
<tag k="building" v="house"/><tag k="height" v="100 ft"/><tag k="building:levels" v="9"/></way>
<way id="3"><nd ref="6"/><nd ref="5"/><nd ref="7"/><nd ref="8"/><nd ref="6"/>
<tag k="building" v="restaurant"/><tag k="amenity" v="restaurant"/></way>
<way id="4"><nd ref="1"/><nd ref="2"/><nd ref="5"/><nd ref="6"/><nd ref="1"/>
<tag k="landuse" v="retail"/></way>
</osm>"""


@pytest.mark.parametrize(
    ("name", "crs"), [("b.parquet", 4326), ("b.gpkg", 3857), ("b.geojson", 4326), ("b.shp", 32630)]
)
def test_every_format_and_system_gives_the_same_rows(town, load, tmp_path, name, crs):
    layer = town["buildings"].to_crs(crs)
    (layer.to_parquet if name.endswith("parquet") else layer.to_file)(tmp_path / name)
    found, expected = load(buildings=str(tmp_path / name)).dataset, load().dataset
    assert found.ids.tolist() == expected.ids.tolist()
    assert np.array_equal(found.target.codes, expected.target.codes)
    assert np.array_equal(found.blocks, expected.blocks)
    pd.testing.assert_frame_equal(found.indicators, expected.indicators, rtol=1e-5)


def test_web_mercator_far_north_is_measured_in_true_metres(town, load):
    moved = {name: layer.set_geometry(layer.translate(0, 6.6e6)) for name, layer in town.items()}
    degrees = moved["buildings"].to_crs(4326)
    data = load(buildings=moved["buildings"].to_crs(3857), venues=moved["venues"].to_crs(4326))
    true_area = abs(Geod(ellps="WGS84").geometry_area_perimeter(degrees.geometry[0])[0])
    assert data.dataset.indicators["area"][0] == pytest.approx(true_area, rel=0.002)


def test_a_shapefile_in_gbk_with_no_cpg_file(town, tmp_path):
    uses = ["住宅", "商业用地", "办公楼", "学校"]
    town["buildings"].head(4).assign(用途=uses).to_file(tmp_path / "b.shp", encoding="gbk")
    (tmp_path / "b.cpg").unlink()
    assert read_layer(tmp_path / "b.shp")["用途"].tolist() == uses


def test_a_geopackage_with_several_layers_and_ids_as_its_key(town, load, tmp_path):
    path = tmp_path / "town.gpkg"
    town["buildings"].assign(id=lambda frame: frame["id"] + 500).to_file(path, layer="Buildings", FID="id")
    town["venues"].to_file(path, layer="cafes")
    assert load(buildings=str(path), venues=f"{path}:cafes").dataset.ids[0] == "501"
    with pytest.raises(UserError, match="holds the layers Buildings, cafes"):
        load(venues=str(path))
    with pytest.raises(UserError, match="Did you mean 'cafes'"):
        load(venues=f"{path}:cafe")


def test_an_openstreetmap_extract_gives_every_layer_and_no_tag_of_use(load, tmp_path):
    path = tmp_path / "town.osm"
    path.write_text(OSM)
    dataset = load(
        buildings=str(path), venues=None, stations=str(path), landuse=str(path), layers=[], measures=False
    ).dataset
    assert dataset.ids.tolist() == ["way/1", "way/2", "way/3"]
    assert dataset.target.codes.tolist() == [1, 0, 1]
    assert list(dataset.indicators) == ["height", "levels", "area", "station_distance", "land_use"]
    assert dataset.indicators["height"][:2].tolist() == pytest.approx([12.13, 30.48])
    assert dataset.indicators["station_distance"][0] == pytest.approx(111.4, abs=0.2)
    assert dataset.indicators["land_use"].fillna("").tolist() == ["retail", "retail", ""]


def test_bad_geometries_are_repaired_or_left_out_and_counted(town, load):
    layer = town["buildings"].copy()
    x, y = layer.total_bounds[:2]
    bow_tie = shapely.Polygon([(x, y), (x + 10, y + 10), (x + 10, y), (x, y + 10)])
    mixed = shapely.GeometryCollection([layer.geometry[5], shapely.Point(x, y)])
    layer.loc[:5, "geometry"] = [
        None,
        shapely.Polygon(),
        shapely.Point(x, y),
        bow_tie,
        shapely.force_3d(layer.geometry[4]),
        mixed,
    ]
    dataset = load(buildings=layer).dataset
    assert dataset.ids[:3].tolist() == ["4", "5", "6"]
    assert dataset.indicators["area"][:3].tolist() == pytest.approx([50, *town["buildings"].area[4:6]])
    assert dataset.indicators["height"].equals(layer["height"][3:].reset_index(drop=True))
    notes = " ".join(dataset.notes)
    for count in (
        "2 left out for an empty or missing",
        "1 left out for having no area (feature 3)",
        "1 repaired",
    ):
        assert count in notes


def test_heights_with_units_and_ids_with_zeros(town, load):
    layer = town["buildings"].assign(id=lambda frame: frame["id"].map("{:05}".format), height="9")
    layer.loc[:2, "height"] = ["12.13 m", None, "7m"]
    dataset = load(buildings=layer.rename(columns={"height": "Height "})).dataset
    assert dataset.ids[0] == "00001"
    assert dataset.indicators["Height"][:4].tolist() == pytest.approx([12.13, np.nan, 7, 9], nan_ok=True)


def learned_from(data):
    return set(data.transform.indicators)


def test_columns_that_give_the_label_away_are_left_out_and_honest_ones_kept(town, load, caplog):
    positive = load().dataset.target.codes == 1
    random = np.random.default_rng(0)
    half = positive & (random.random(len(positive)) < 0.5)
    leaks = {
        "amenity": random.choice(["bank", "school"], len(positive)),
        "kind": np.where(np.arange(len(positive)) == positive.argmax(), "Restaurant", "house"),
        "用途": np.where(half, "餐饮", "住宅"),
        "seats": np.where(half, random.uniform(10, 90, len(positive)), np.nan),
        "tables": half * random.uniform(1, 30, len(positive)),
        "score": positive + random.normal(0, 0.1, len(positive)),
    }
    honest = {
        "rent": positive + random.normal(0, 1, len(positive)),
        "roof": random.choice(["flat", "tiled"], len(positive)),
    }
    data = load(buildings=town["buildings"].assign(**leaks, **honest, osm_id=1, area=2.0), measures=False)
    assert learned_from(data) == {"height", "rent", "roof", "area", "area (measured)"}
    assert "Left out as giving the label away: amenity, kind." in data.dataset.notes
    assert "Left out as giving the label away: 用途, seats, tables, score." in caplog.messages


def test_the_labels_of_held_out_buildings_choose_no_column(town, load):
    plain = load(measures=False)
    (split,), labels = plain.splits, plain.dataset.target.codes
    held_out = ~np.isin(np.arange(len(labels)), split.train)
    buildings = town["buildings"].assign(survey=np.where(held_out & (labels == 1), "seen", "unseen"))
    assert "survey" in learned_from(load(buildings=buildings, measures=False))


def test_venues_that_share_a_height_or_a_measurement_give_nothing_away(town, load):
    positive, random = load().dataset.target.codes == 1, np.random.default_rng(0)
    market = positive & (random.random(len(positive)) < 0.4)
    usual = random.choice([6.0, 9.0, 12.0], len(positive))
    columns = {
        "height": np.where(market, 10, usual),
        "width": np.where(market, 10.5, usual),
        "code": np.where(market, 10, usual),
    }
    learned = learned_from(load(buildings=town["buildings"].assign(**columns), measures=False))
    assert learned & columns.keys() == {"height", "width"}


def test_heights_cannot_give_the_label_away(town, load):
    buildings = town["buildings"].assign(height=3.0 + 20 * load().dataset.target.codes)
    with pytest.raises(UserError, match=r"data.drop=\[height\]"):
        learned_from(load(buildings=buildings, measures=False))


@pytest.mark.parametrize("names", [("lon", "lat"), ("经度", "纬度"), (" Longitude", "LATITUDE")])
def test_venues_may_be_a_spreadsheet_of_degrees(town, load, tmp_path, names):
    points = pd.DataFrame(shapely.get_coordinates(town["venues"].to_crs(4326).geometry), columns=list(names))
    points.loc[len(points)] = None
    points.assign(name="a venue").to_csv(path := tmp_path / "venues.csv", index=False, sep=";", decimal=",")
    dataset = load(venues=path, measures=False).dataset
    assert np.array_equal(dataset.target.codes, load(measures=False).dataset.target.codes)
    assert "1 left out for an empty or missing geometry" in " ".join(dataset.notes)
    with pd.ExcelWriter(book := tmp_path / "points.xlsx") as writer:
        points.head(3).to_excel(writer, sheet_name="bars", index=False)
        points.round(3).astype(str).to_excel(writer, sheet_name="cafes", index=False)
    np.testing.assert_allclose(read_layer(f"{book}:cafes").geometry.x, points.iloc[:-1, 0], atol=5e-4)
    points.set_axis(["x", "y"], axis=1).to_csv(path, index=False)
    with pytest.raises(UserError, match="needs one column named longitude"):
        load(venues=path)


def test_land_use_cannot_give_the_label_away(town, load):
    plots = town["venues"].set_geometry(town["venues"].buffer(3))
    data = load(landuse=pd.concat([town["landuse"], plots.assign(landuse="restaurant")]), measures=False)
    assert set(data.dataset.indicators["land_use"]) == {"residential", "commercial"}
    with pytest.raises(UserError, match="land uses give the label away"):
        learned_from(load(landuse=plots.assign(landuse="B12"), measures=False))


def test_a_label_column_stands_in_for_venues(town, load):
    labels = pd.Series(["yes", "No", None, "3", "0"]).reindex(range(len(town["buildings"])), fill_value="0")
    dataset = load(buildings=town["buildings"].assign(Eats=labels), venues=None, target="eats").dataset
    assert dataset.target.codes[:5].tolist() == [1, 0, -1, 1, 0]
    assert "Eats" not in dataset.indicators


def test_footprints_alone_and_listed_centres(town, load):
    centre = town["buildings"].centroid.to_crs(4326)[0]
    dataset = load(buildings=town["buildings"][["geometry"]], centres=[[centre.x, centre.y]]).dataset
    assert dataset.ids[0] == "1"
    assert dataset.indicators["centre_1_distance"][0] == pytest.approx(0, abs=0.01)


def test_another_city_is_read_in_the_categories_and_centres_of_training(town, load, caplog):
    centre = shapely.get_coordinates(town["venues"].to_crs(4326).geometry[:1]).tolist()
    buildings, land = town["buildings"].assign(roof="flat"), town["landuse"]
    area = load(buildings=buildings, landuse=land, centres=centre, measures=False).places.area
    transforms = [Transform.fit(area.dataset.indicators, "standard")]

    def read(**changes):
        layers = {"input": buildings, "landuse": land, "centres": centre} | changes
        return new_area(layers.pop("input"), None, layers, area.saved, transforms).dataset

    shouted = read(
        input=buildings.assign(roof="FLAT"), landuse=land.assign(landuse=land["landuse"].str.upper())
    )
    assert np.array_equal(transforms[0](shouted.indicators), transforms[0](area.dataset.indicators))
    assert "not learned" not in caplog.text
    read(input=buildings.assign(roof="plat"), landuse=land.assign(landuse="UA"))
    assert "Land use: 100% of the values were not learned" in caplog.text
    assert "Column 'roof': 100% of the values were not learned" in caplog.text
    with pytest.raises(UserError, match="must give as many"):
        read(centres=centre * 2)


def shifted(layer, metres):
    return layer.set_geometry(layer.translate(0, metres))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda town: {"buildings": town["buildings"].set_crs(None, allow_override=True)},
            "no coordinate system",
        ),
        (
            lambda town: {"venues": town["venues"].set_crs(4326, allow_override=True)},
            "claims to be in degrees",
        ),
        (
            lambda town: {"venues": shifted(town["venues"], 5e3)},
            "the venues and the buildings do not overlap",
        ),
        (lambda town: {"stations": shifted(town["stations"], 3e5)}, "the stations and .* do not overlap"),
        (lambda town: {"landuse": shifted(town["landuse"], 5e3)}, "the landuse and .* do not overlap"),
        (lambda town: {"venues": town["stations"], "snap": 1.0}, "no building is positive"),
        (lambda town: {"venues": town["venues"].head(0)}, "holds no usable geometry"),
        (lambda town: {"buildings": town["venues"]}, "no usable polygon. It holds Point"),
        (
            lambda town: {"buildings": town["buildings"].assign(y=0), "venues": None, "target": "y"},
            "no building is positive",
        ),
        (
            lambda town: {"buildings": town["buildings"].assign(y="x"), "venues": None, "target": "y"},
            "only one class",
        ),
        (
            lambda town: {"buildings": pd.concat([town["buildings"], shifted(town["buildings"][:1], 3e6)])},
            "stray",
        ),
        (lambda town: {"landuse": town["landuse"], "landuse_column": "landuze"}, "Did you mean 'landuse'"),
        (lambda _: {"venues": ["bars.gpkg", "cafes.gpkg"]}, "A layer is one file"),
        (lambda _: {"venue_kinds": ["cafe"]}, "name the column that holds the venues' kinds"),
        (lambda _: {"venues": None}, "needs data.venues"),
        (lambda _: {"id": "idd"}, "Did you mean 'id'"),
        (lambda _: {"height": "heigth"}, "Did you mean 'height'"),
        (lambda _: {"centres": ["here"]}, "longitude and latitude"),
        (lambda _: {"buildings": pytest.__file__}, "cannot be read as GeoParquet"),
    ],
)
def test_bad_input_is_named(town, load, change, message):
    with pytest.raises(UserError, match=message):
        load(**change(town))


def test_without_the_geo_extra_the_error_says_what_to_install():
    code = "import sys; sys.modules['geopandas'] = None; import urbanlab.geo.buildings.city"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "Add it with: pip install 'urbanlab[geo]'" in result.stderr


def test_real_footprints_match_a_plain_spatial_join(real_data, load):
    folder = real_data / "paris_mini"
    buildings, venues = (
        gpd.read_parquet(folder / f"{name}.parquet") for name in ("buildings", "restaurants")
    )
    dataset = load(buildings=buildings, venues=venues, snap=0.0, measures=False).dataset
    joined = set(buildings.sjoin(venues)["id"].astype(str))
    assert len(joined ^ set(dataset.ids[dataset.target.codes == 1])) <= 3  # venues in overlapping footprints
