import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
from shapely import box

from urbanlab.core.errors import UserError
from urbanlab.geo.boundaries import read_boundaries

SQUARES = [box(x, 0, x + 1, 1) for x in range(3)]


def layer(folder, shapes=SQUARES, crs=3857, name="map.gpkg", **attributes):
    gpd.GeoDataFrame(attributes, geometry=shapes, crs=crs).to_file(folder / name)
    return folder / name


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
    west, _, east, _ = read_boundaries(path, ["a", "b"]).flat.total_bounds
    assert east - west == pytest.approx(2 * 111_320 * np.cos(np.radians(59)), rel=0.01)


def test_a_yearbook_name_matches_without_its_suffix_and_a_misprint_is_only_proposed(tmp_path):
    path = layer(tmp_path, name_zh=["北京市", "吉林市", "Qiqihar"])
    boundaries = read_boundaries(path, ["吉林", "北京", "Qiqiharr"])
    assert boundaries.ids.fillna("").tolist() == ["北京", "吉林", ""]
    assert "Qiqiharr like Qiqihar" in boundaries.notes[-1]


def test_a_geodataframe_of_points_serves_as_boundaries():
    towns = gpd.GeoDataFrame(geometry=gpd.points_from_xy([1, 2], [50, 51]), crs=4326)
    boundaries = read_boundaries(towns.set_axis(pd.Index(["b", "a"], name="town")), ["a", "b"])
    assert boundaries.ids.tolist() == ["b", "a"]
    assert not boundaries.of_polygons
