import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from shapely import box

from urbanlab.core.errors import UserError
from urbanlab.geo.boundaries import read_boundaries
from urbanlab.reports.figures.maps import NO_VALUE, category_map, number_map, palette

SQUARES = [box(x, 0, x + 1, 1) for x in range(3)]


def layer(folder, shapes=SQUARES, crs=3857, name="map.gpkg", **attributes):
    gpd.GeoDataFrame(attributes, geometry=shapes, crs=crs).to_file(folder / name)
    return folder / name


def colours_at(figure, *points):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1] / 255
    return [to_hex(pixels[int(y), int(x)]) for x, y in figure.axes[0].transData.transform(points)]


def test_the_attribute_is_found_and_both_kinds_of_stray_are_named(tmp_path):
    path = layer(tmp_path, label=list("xyz"), fips=[1001, 1003, 1005])
    boundaries = read_boundaries(path, ["01003", "01001", "01009"])
    assert boundaries.ids.fillna("").tolist() == ["01001", "01003", ""]
    assert boundaries.unmatched.to_numpy().tolist() == [["1005", "the table"], ["01009", "map.gpkg"]]
    assert "match no id (1): 1005" in " ".join(boundaries.notes)


def test_chinese_names_in_a_gbk_shapefile(tmp_path):
    names = ["哈尔滨市", "齐齐哈尔市", "牡丹江市"]
    path = tmp_path / "map.shp"
    gpd.GeoDataFrame({"name": names}, geometry=SQUARES, crs=3857).to_file(path, encoding="gbk")
    path.with_suffix(".cpg").unlink()
    assert read_boundaries(path, names).ids.tolist() == names


def test_rival_attributes_are_settled_by_name_or_by_the_user(tmp_path):
    path, ids = layer(tmp_path, serial=[1, 2, 3], code=[3, 2, 1]), ["1", "2", "3"]
    assert read_boundaries(path, ids, "Code").ids.tolist() == ids[::-1]
    assert read_boundaries(path, ids, "Code", key="serial").ids.tolist() == ids
    with pytest.raises(UserError, match="boundaries_id="):
        read_boundaries(path, ids)
    with pytest.raises(UserError, match="Did you mean 'serial'"):
        read_boundaries(path, ids, key="seral")
    with pytest.raises(UserError, match=r"no boundary matches an id such as a.*code \(3\)"):
        read_boundaries(path, ["a"])


def test_places_across_the_date_line_stay_neighbours(tmp_path):
    path = layer(tmp_path, [box(179, 59, 180, 60), box(-180, 59, -179, 60)], 4326, id=["a", "b"])
    west, _, east, _ = read_boundaries(path, ["a", "b"]).extent
    assert east - west == pytest.approx(2 * 111_320 * np.cos(np.radians(59)), rel=0.01)


def test_each_place_is_painted_with_its_own_value_and_a_hole_stays_open(tmp_path):
    shapes = [SQUARES[0] - box(0.6, 0.6, 0.9, 0.9), *SQUARES[1:]]
    boundaries = read_boundaries(layer(tmp_path, shapes, id=list("abc")), list("abc"))
    points = [(0.3, 0.3), (1.5, 0.5), (2.5, 0.5), (0.75, 0.75)]
    types = pd.Series([1, None, 2], list("bca"), dtype="Int64")
    assert colours_at(category_map(boundaries, types, "type"), *points) == [
        *palette(2)[::-1],
        NO_VALUE,
        "#ffffff",
    ]
    numbers = number_map(boundaries, pd.Series({"c": 5.0, "a": 1.0}), "score")
    assert colours_at(numbers, *points[:3]) == ["#440154", NO_VALUE, "#fde725"]


def test_a_yearbook_name_matches_without_its_suffix(tmp_path):
    path = layer(tmp_path, name_zh=["北京市", "吉林市", "吉林省"])
    assert read_boundaries(path, ["吉林", "北京"]).ids.fillna("").tolist() == ["北京", "吉林", ""]
