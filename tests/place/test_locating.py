import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import urbanlab
from urbanlab.core.errors import UserError
from urbanlab.data import TableDataModule

gpd = pytest.importorskip("geopandas")


def read(frame, **options):
    return TableDataModule(frame, "price", **options).dataset


def as_map(villages):
    points = gpd.points_from_xy(villages["lon"], villages["lat"], crs="EPSG:4326")
    return gpd.GeoDataFrame(villages.drop(columns=["lon", "lat"]), geometry=points).to_crs("EPSG:32648")


@pytest.mark.parametrize(
    "names",
    [
        ("Longitude", "LATITUDE"),
        ("lng", "lat"),
        ("经度", "纬度"),
        ("INTPTLONG", "INTPTLAT"),
        ("lon (°E)", "lat (°N)"),
    ],
)
def test_the_usual_names_are_found(villages, names):
    renamed = villages.rename(columns=dict(zip(["lon", "lat"], names, strict=True)))
    assert read(renamed.assign(long_term_jobs=villages["age"] ** 2)).location.columns == names


def test_columns_that_only_sound_alike_are_dropped_or_refused_are_no_location(villages):
    assert read(villages.rename(columns={"lon": "long_jobs", "lat": "lat_jobs2"})).location is None
    assert read(villages, drop=["lon", "lat"]).location is None
    assert read(villages, coordinates=False).location is None
    with pytest.raises(UserError, match="names two columns"):
        read(villages, coordinates=["lon"])


def test_swapped_coordinates_are_put_right(villages, caplog):
    right = villages[["lon", "lat"]].to_numpy()
    np.testing.assert_array_equal(read(villages, coordinates=["lat", "lon"]).location.coordinates, right)
    swapped = read(villages.rename(columns={"lon": "lat", "lat": "lon"}))
    np.testing.assert_array_equal(swapped.location.coordinates, right)
    assert "swapped" in caplog.text
    wrong = villages.rename(columns={"lon": "lat", "lat": "lon"})
    run = urbanlab.fit(wrong, "price", model=Ridge(), region=False)
    for new in (wrong, villages):
        np.testing.assert_allclose(run.predict(new)["prediction"], run.predictions["prediction"], rtol=1e-5)


def test_projected_coordinates_are_a_plane_and_new_rows_must_be_like_them(villages, caplog):
    metres = villages.assign(lon=villages["lon"] * 1e5, lat=villages["lat"] * 1e5)
    assert not read(metres).location.degrees
    assert "projected" in caplog.text
    options = {"coordinates": ["lon", "lat"], "drop": ["lon", "lat"], "region": False, "model": Ridge()}
    with pytest.raises(UserError, match="are projected"):
        urbanlab.fit(villages, "price", **options).predict(metres)
    run = urbanlab.fit(metres, "price", **options)
    assert run.metrics["test"]["r2"] > 0.7
    with pytest.raises(UserError, match="swapped"):
        run.predict(metres.rename(columns={"lon": "lat", "lat": "lon"}))
    with pytest.raises(UserError, match="does not say where"):
        run.predict(metres.drop(columns="lat"))


def test_places_with_no_location_are_named_and_still_predicted(villages, caplog):
    villages.loc[:4, "lon"], villages.loc[5, ["lon", "lat"]], villages.loc[6, "lat"] = np.nan, 0, 311.5
    run = urbanlab.fit(villages, "price", model=Ridge())
    assert "With no location, and so predicted as if their neighbours were typical: 7 rows (V0" in caplog.text
    assert run.predictions["prediction"].notna().all()
    assert read(villages.assign(lon=1.0, lat=2.0), coordinates=["lon", "lat"]).location is None


@pytest.mark.parametrize("name", ["v.gpkg", "v.geojson", "v.shp", "v.parquet", None])
def test_a_map_in_any_format_and_projection_has_the_same_location(villages, tmp_path, name):
    source = layer = as_map(villages)
    if name:
        (layer.to_parquet if name.endswith("parquet") else layer.to_file)(source := tmp_path / name)
    dataset = read(source)
    np.testing.assert_allclose(dataset.location.coordinates, villages[["lon", "lat"]])
    assert list(dataset.indicators) == ["state", "income", "age"]


def test_a_run_on_a_map_predicts_a_table_and_the_other_way_round(villages):
    for trained, new in ((as_map(villages), villages), (villages, as_map(villages))):
        run = urbanlab.fit(trained, "price", model=Ridge(), region=False)
        np.testing.assert_allclose(run.predict(new)["prediction"], run.predictions["prediction"], rtol=1e-4)


def test_boundaries_locate_the_table_and_later_the_places_that_it_lacked(cli, villages, tmp_path):
    layer = as_map(villages)[["village", "geometry"]]
    layer.set_geometry(layer.buffer(5000, 2)).to_file("areas.gpkg")
    table = villages.drop(columns=["lon", "lat"])
    table[:250].to_csv("old.csv", index=False)
    table[250:].to_csv("new.csv", index=False)
    data = "data=table", "data.path=old.csv", "data.target=price", "data.boundaries=areas.gpkg"
    cli("train", *data, "data.region=state", "model=lightgbm", "model.most_trees=60", "output_dir=run")
    assert "Moran" in (tmp_path / "run/report.html").read_text("utf-8")
    assert (tmp_path / "run/prediction_map.svg").exists()
    cli("predict", "run=run", "input=new.csv", "output=a.csv")
    cli("predict", "run=run", "input=new.csv", "output=b.csv", "boundaries=areas.gpkg")
    first, second = (pd.read_csv(name)["prediction"] for name in ("a.csv", "b.csv"))
    pd.testing.assert_series_equal(first, second)
    assert np.corrcoef(first, villages["price"][250:])[0, 1] > 0.8
