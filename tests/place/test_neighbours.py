import subprocess
import sys

import lightning
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import urbanlab
from urbanlab.core.errors import UserError
from urbanlab.data import TableDataModule
from urbanlab.methods.nearest import Others
from urbanlab.models import SOFMModule
from urbanlab.tables.plans import holdout

QUICK = {"name": "lightgbm", "most_trees": 30, "lr": 0.3}


def seen(frame, **options):
    """Every row's features of its neighbours, and the DataModule."""
    data = TableDataModule(frame, "price", **options)
    features = data.places.features(data.transform, np.arange(len(frame)))
    return pd.DataFrame(features, columns=data.transform.sources)[data.transform.of_neighbours], data


def in_years(villages, years=(2018, 2019, 2020, 2021)):
    rng = np.random.default_rng(1)
    panel = pd.concat([villages.assign(year=year) for year in years], ignore_index=True)
    return panel.assign(
        **{name: panel[name] + rng.normal(0, 0.05, len(panel)) for name in ("income", "price")}
    )


@pytest.mark.parametrize("groups", [1, 2, 7, 300])
def test_the_search_is_that_of_all_distances(groups):
    rng = np.random.default_rng(0)
    points, asked = rng.random((400, 2)), rng.random((50, 2))
    theirs, own = rng.integers(0, groups, 400), rng.integers(-1, groups + 1, 50)
    every = np.where(own[:, None] == theirs, np.inf, np.linalg.norm(asked[:, None] - points, axis=2))
    distances, found = Others(points, theirs).nearest(asked, own, 5)
    np.testing.assert_allclose(distances, np.sort(every)[:, :5])
    np.testing.assert_array_equal(found, np.where(np.isinf(distances), -1, every.argsort()[:, :5]))


def test_the_feature_is_the_mean_of_the_nearest_training_places_on_the_globe(villages):
    from sklearn.metrics.pairwise import haversine_distances

    features, data = seen(villages)
    apart = haversine_distances(np.radians(villages[["lat", "lon"]])) + np.diag(np.full(300, np.inf))
    train = data.split.train
    means = villages["price"].to_numpy()[train][apart[:, train].argsort()[:, :3]].mean(axis=1)
    name = "3 neighbours' price"
    np.testing.assert_allclose(data.transform.neighbourhood.in_units(name, features[name]), means, rtol=1e-5)


@pytest.mark.parametrize("model", [QUICK, {"name": "ordinal_ensemble", "steps": 20}, Ridge()])
def test_changing_the_test_rows_targets_changes_no_prediction(villages, model):
    villages["side"] = np.where(np.arange(300) % 4, "train", "test")
    changed = villages.assign(price=villages["price"].where(villages["side"] == "train", villages["age"] * 9))
    first, second = (
        urbanlab.fit(frame, "price", model=model, split={"name": "holdout", "column": "side"}, region=False)
        for frame in (villages, changed)
    )
    pd.testing.assert_series_equal(first.predictions["prediction"], second.predictions["prediction"])
    assert first.metrics["test"]["r2"] > second.metrics["test"]["r2"]


@pytest.mark.parametrize("split", ["holdout", "future"])
def test_a_place_never_sees_its_own_label_from_another_year(villages, split):
    """The prices are each village's own secret, which its other years would give away."""
    panel = in_years(villages.assign(price=np.random.default_rng(2).normal(size=300)))
    features, data = seen(panel, id="village", time="year", plan=split)
    assert features.corrwith(panel["price"]).abs().max() < 0.2
    own = (panel["village"] == panel["village"][data.split.train[0]]).to_numpy()
    before = data.transform.neighbourhood
    other = data.on(data.split)
    other.places = type(data.places)(
        TableDataModule(
            panel.assign(price=panel["price"] + 2 * own), "price", id="village", time="year"
        ).dataset
    )
    after = other.transform.neighbourhood
    names = [name for name in before.names if name[0].isdigit()]
    first, second = (
        pd.DataFrame(each._measure(data.dataset, np.flatnonzero(own)), columns=each.names)[names].to_numpy()
        for each in (before, after)
    )
    # All that is left is the target's mean and spread, which move every row alike.
    for start in (0, 1):
        assert np.corrcoef(first[:, start::2].ravel(), second[:, start::2].ravel())[0, 1] > 0.999999


def test_a_near_copy_is_no_neighbour(villages):
    rng = np.random.default_rng(2)
    villages = villages.assign(price=rng.normal(size=300), size=rng.normal(size=300)).drop(columns="village")
    copies = villages.assign(
        **{name: villages[name] + rng.normal(0, 1e-4, 300) for name in ("lon", "income")}
    )
    both = pd.concat([villages, copies], ignore_index=True)
    assert seen(both)[0].corrwith(both["price"]).abs().max() < 0.2


def test_no_label_of_a_later_period_is_seen(villages):
    panel = in_years(villages)
    panel["side"] = np.where(np.arange(len(panel)) % 4, "train", "test")
    options = {"id": "village", "time": "year", "plan": holdout(column="side", val=0)}
    late = panel["year"] > 2019
    shuffled = panel.copy()
    shuffled.loc[late, "price"] = panel["price"][late].to_numpy()[::-1]
    first, second = (seen(each, **options)[0]["3 neighbours' price"] for each in (panel, shuffled))
    assert first[~late].corr(second[~late]) > 0.99999
    assert first[late].corr(second[late]) < 0.5
    future = {"id": "village", "time": "year", "plan": "future"}
    pd.testing.assert_frame_equal(seen(panel, **future)[0], seen(shuffled, **future)[0])


def test_a_model_of_ones_own_gains_from_neighbours_with_readable_names(villages):
    near, alone = (
        urbanlab.fit(villages, "price", model=Ridge(), region=False, neighbours=on) for on in (True, False)
    )
    assert near.metrics["test"]["rmse"] < 0.7 * alone.metrics["test"]["rmse"]
    assert "3 neighbours' price" in pd.read_csv(near.folder / "importance.csv")["indicator"].tolist()
    assert (
        near.predict(villages.head(20), explain=3)
        .filter(like="driver")
        .stack()
        .str.contains("neighbours")
        .any()
    )


@pytest.mark.parametrize("columns", [[], ["village"]])
def test_a_saved_run_predicts_as_it_did_in_any_order_and_one_row_at_a_time(villages, columns):
    villages = villages.drop(columns=columns)
    run = urbanlab.fit(villages, "price", model=QUICK, region=False)
    again = urbanlab.predict(run.folder, villages.drop(columns="price")[::-1])["prediction"].sort_index()
    np.testing.assert_allclose(again, run.predictions["prediction"], rtol=1e-5)
    assert run.predict(villages[7:8])["prediction"].item() == pytest.approx(again[7])
    (run.folder / "model/neighbours.npz").write_bytes(b"")
    with pytest.raises(UserError, match=r"neighbours\.npz is missing or damaged"):
        urbanlab.predict(run.folder, villages)


def test_trees_predict_located_places_without_torch_or_maps(villages, tmp_path):
    run = urbanlab.fit(villages, "price", model=QUICK, region=False)
    villages.to_csv(tmp_path / "new.csv", index=False)
    script = "import sys, urbanlab; urbanlab.predict(*sys.argv[1:])\n"
    script += "assert not {'torch', 'geopandas'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", script, run.folder, tmp_path / "new.csv"], check=True)


def test_classes_without_order_see_their_neighbours_shares(villages):
    villages["price"] = np.array(["farm", "mill", "port"])[(villages["lon"] * 2 % 3).astype(int)]
    features, _ = seen(villages)
    assert features["neighbours' share of mill"].corr(villages["price"] == "mill") > 0.6


def test_generators_maps_and_augment_work_on_a_located_table(villages):
    options = {"levels": 3, "trainer": {"max_epochs": 1}}
    assert "residuals" not in urbanlab.fit(villages, "price", model="dcgan", **options).metrics
    run = urbanlab.augment(villages, "price", model="logistic", baselines=[], gan_train=False, **options)
    assert len(run.run.predict(villages.head())) == 5
    data = TableDataModule(villages, "price")
    model = SOFMModule(data.spec)
    lightning.Trainer(max_epochs=1, logger=False, enable_checkpointing=False, accelerator="cpu").fit(
        model, data
    )
    assert model.spec.features == len(data.transform.sources) == 4 + 12


def test_early_stopping_is_not_fooled_by_places_that_share_a_point():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(0, 50, (40, 2)).repeat(40, axis=0), columns=["lon", "lat"])
    table = table.assign(age=rng.normal(size=1600), price=rng.normal(size=1600))
    table.loc[:9, "lon"] = np.nan
    run = urbanlab.fit(table, "price", model="lightgbm", id=False, region=False)
    assert run.metrics["test"]["r2"] > -0.03
