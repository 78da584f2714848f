import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import urbanlab
from urbanlab.core.errors import UserError
from urbanlab.tables.writing import read_csv

QUICK = {"block": 125, "measures": False}
FIELD = {"name": "footprint_field", "members": 1, "batch_size": 2, "widths": [8], "hidden": 16, "epochs": 8}


@pytest.fixture(scope="module")
def venues(town):
    kinds = np.resize(["Cafe", "bar", "bar;cafe", "bank"], len(town["venues"]))
    return town["venues"].assign(kind=kinds, shop=np.where(kinds == "bank", "money", None))


@pytest.mark.parametrize(
    ("options", "share"),
    [
        ({"venue_kinds": ["cafe"]}, 0.5),
        ({"venue_kinds": ["*"]}, 1),
        ({"venue_kinds": ["*"], "venue_tag": "shop"}, 0.25),
        ({"venue_kinds": ["cafe", "shop"]}, 0.75),
    ],
)
def test_venues_are_filtered_in_any_file(load, venues, tmp_path, options, share):
    degrees = venues.to_crs(4326)
    table = pd.DataFrame(venues.drop(columns="geometry")).assign(
        lon=degrees.geometry.x, lat=degrees.geometry.y
    )
    table.to_csv(path := tmp_path / "places.csv", index=False)
    for source in (venues, path):
        found = load(venues=source, measures=False, **options).dataset.target.codes.sum()
        assert found == pytest.approx(share * len(venues), abs=1)


def test_a_misspelt_kind_is_named(load, venues):
    with pytest.raises(UserError, match="Did you mean 'cafe'"):
        load(venues=venues, venue_kinds=["caffe"])


@pytest.mark.parametrize(
    ("values", "classes", "event"),
    [
        ([0, 0, 0, 1, 0, 2, 1, 0], ("0", "1"), True),
        ([0, 500, 650, 800], (), False),
        ([0, 0, 0, 500, 650], (), False),
        ([1, 2, 3], ("1", "2", "3"), False),
        (["flat", "house", "shed"], ("flat", "house", "shed"), False),
    ],
)
def test_a_column_is_an_event_a_class_or_a_number(town, load, values, classes, event):
    buildings = town["buildings"].assign(y=np.resize(values, len(town["buildings"])))
    spec = load(buildings=buildings, venues=None, target="y", measures=False).spec
    assert (spec.classes, spec.rare_event) == (classes, event)


def test_a_side_table_joins_by_id_and_a_copy_of_its_target_is_left_out(town, load):
    buildings = town["buildings"].assign(id=lambda frame: frame["id"].map("{:05}".format))
    rent = np.random.default_rng(0).lognormal(6, 0.5, len(buildings))
    side = pd.DataFrame({"ID": town["buildings"]["id"], "rent": rent, "yearly": 12 * rent})[:0:-1]
    data = load(buildings=buildings, venues=None, target="rent", side_table=side, measures=False)
    assert data.dataset.target.values == pytest.approx([np.nan, *rent[1:]], nan_ok=True)
    assert "yearly" not in data.transform.indicators
    with pytest.raises(UserError, match="several rows for the ids"):
        load(venues=None, target="rent", side_table=pd.concat([side, side]))


def test_heights_are_learned_without_the_levels_that_they_come_from(town, load):
    buildings = town["buildings"].assign(levels=town["buildings"]["height"] / 3)
    data = load(buildings=buildings, venues=None, target="height", measures=False)
    assert data.transform.indicators == ["area"]
    assert data.places.area.survey.heights is None


def test_the_field_learns_a_number_and_says_which_layer_drives_it(town, tmp_path):
    zones = town["landuse"][["geometry"]].assign(
        price=np.random.default_rng(0).uniform(5, 25, len(town["landuse"]))
    )
    buildings = town["buildings"].sjoin(zones).rename(columns={"price": "rent"}).drop(columns="index_right")
    buildings["rent"] *= np.random.default_rng(1).lognormal(0, 0.2, len(buildings))
    run = urbanlab.fit_buildings(buildings, target="rent", layers={"zones": zones}, model=FIELD, **QUICK)
    assert run.metrics["test"]["r2"] > 0.3 > run.metrics["test_rival"]["r2"]
    assert '"title": "Predicted"' in (page := (run.folder / "report.html").read_text())
    assert '"under ' in page
    assert read_csv(run.folder / "layer_importance.csv")["layer"][0] == "layer zones"
    assert read_csv(run.folder / "importance.csv")["indicator"][0] == "zones_price_value"


def test_two_levels_of_a_number_are_not_reported_as_venues(town):
    run = urbanlab.fit_buildings(town["buildings"], target="height", levels=2, model="pnn", **QUICK)
    assert '"title": "Predicted"' in (page := (run.folder / "report.html").read_text())
    assert "Where venues fit" not in page


def test_each_kind_has_its_own_score_and_geodataframes_keep_their_index(town, venues):
    run = urbanlab.fit_buildings(
        town["buildings"], venues, venue_kinds=["cafe", "bank"], each_kind=True, model="pnn", **QUICK
    )
    rows = run.predictions.query("split == 'test'")
    for kind, scores in run.metrics["kinds"].items():
        found = roc_auc_score(rows[f"{kind}_target"], rows[f"{kind}_probability"])
        assert scores["test"]["roc_auc"] == pytest.approx(found)
    assert run.metrics["test_rival"]["roc_auc"] == pytest.approx(roc_auc_score(rows["target"], rows.area))
    assert "with area alone" in (page := (run.folder / "report.html").read_text())
    assert "Probability of bank" in page

    given = town["buildings"].iloc[[*range(len(town["buildings"])), 0, 1]].to_crs(4326)
    given = given.set_axis([f"b{n}" for n in range(len(given))])
    given.loc[given.index[-1], "geometry"] = None
    found = run.predict(given)
    assert isinstance(found, gpd.GeoDataFrame)
    assert found.index.equals(given.index)
    expected = [*run.predictions["cafe_probability"], run.predictions["cafe_probability"][0], np.nan]
    assert found["cafe_probability"].tolist() == pytest.approx(expected, abs=1e-4, nan_ok=True)

    scores = urbanlab.evaluate(run, town["buildings"], venues=venues).metrics
    assert scores["kinds"].keys() == {"cafe", "bank"}


def test_folds_of_regions_are_folds_of_blocks(load):
    regions, folds = (load(split, measures=False).splits for split in ("regions", "kfold"))
    assert [split.test.tolist() for split in regions] == [split.test.tolist() for split in folds]
