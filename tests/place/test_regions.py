import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import urbanlab
from urbanlab.core.errors import UserError
from urbanlab.data import TableDataModule
from urbanlab.reports.scores import headline


def test_a_default_run_has_both_scores_and_says_what_each_is(villages):
    run = urbanlab.fit(villages, "price", model=Ridge(), region="state")
    metrics, held = run.metrics, pd.read_csv(run.folder / "test_regions.csv")
    assert metrics["test_regions"]["r2"] < metrics["test"]["r2"] - 0.1
    assert set(held["id"]) == set(villages["village"][villages["state"].isin(held["block"])])
    assert metrics["test_regions_size"]["places"] == held["block"].nunique() < 6
    assert headline(metrics).startswith("For places among known ones: R² is")
    assert "In whole new regions" in headline(metrics)


def test_the_held_out_regions_targets_change_none_of_their_predictions(villages):
    def held_out(frame):
        run = urbanlab.fit(frame, "price", model=Ridge(), split={"name": "holdout", "val": 0})
        return pd.read_csv(run.folder / "test_regions.csv")

    first = held_out(villages)
    second = held_out(villages.assign(price=villages["price"].mask(villages["village"].isin(first["id"]), 0)))
    pd.testing.assert_series_equal(first["prediction"], second["prediction"])


def test_split_regions_tests_whole_regions_and_resamples_them(villages):
    villages["price"] += pd.factorize(villages["state"])[0] % 3 * 2
    run = urbanlab.fit(villages, "price", model=Ridge(), region="state", split="regions")
    metrics, rows = run.metrics, run.predictions
    assert (rows.groupby(villages["state"])["fold"].nunique() == 1).all()
    assert metrics["test_regions"] == metrics["test"]
    assert metrics["test_places"]["r2"] > metrics["test"]["r2"]
    assert metrics["test_size"] == {"rows": 300, "places": 12}
    by_place = run._saved.task.scores("test", rows.drop(columns="block"))["test_intervals"]["rmse"]
    assert np.ptp(metrics["test_intervals"]["rmse"]) > 1.5 * np.ptp(by_place)
    assert headline(metrics).startswith("In whole new regions (12 of 12 values of 'state')")


def test_blocks_are_compact_equally_full_and_the_same_in_any_order(villages):
    blocks = pd.Series(TableDataModule(villages, "price").dataset.regions)
    assert blocks.nunique() == 32
    assert np.ptp(blocks.value_counts()) <= 1
    assert villages.groupby(blocks)["lon"].std().mean() < villages["lon"].std() / 4
    assert list(TableDataModule(villages[::-1], "price").dataset.regions[::-1]) == list(blocks)


def test_new_regions_in_later_years_are_trained_on_neither(villages):
    panel = pd.concat([villages.assign(year=year, age=villages["age"] + year) for year in range(2016, 2020)])
    run = urbanlab.fit(
        panel, "price", model=Ridge(), id="village", time="year", region="state", split="future"
    )
    assert set(pd.read_csv(run.folder / "test_regions.csv")["time"]) == {2018, 2019}


def test_one_region_or_none_is_explained(villages, caplog):
    villages = villages.drop(columns=["lon", "lat"]).assign(state="Ohio")
    assert "test_regions" not in urbanlab.fit(villages, "price", model=Ridge(), region="state").metrics
    assert "one region only (Ohio)" in caplog.text
    with pytest.raises(UserError, match=r"split=regions needs data\.region"):
        urbanlab.fit(villages, "price", region="state", split="regions")


def test_two_regions_and_numbered_regions_are_enough(villages):
    villages["state"] = (villages.pop("lon") > 102) * 10 + 1
    run = urbanlab.fit(villages, "price", model="lightgbm", region="state", split="regions")
    assert run.predictions["fold"].nunique() == 2


def test_morans_i_is_that_of_the_held_out_residuals(villages):
    esda, weights = pytest.importorskip("esda"), pytest.importorskip("libpysal.weights")
    flat = villages.rename(columns={"lon": "x", "lat": "y"}).assign(
        x=lambda rows: rows["x"] * 10, y=lambda rows: rows["y"] * 10
    )
    run = urbanlab.fit(flat, "price", model=Ridge(), coordinates=["x", "y"], neighbours=False, region=False)
    rows = run.predictions.query("split == 'test'")
    links = weights.KNN(flat.loc[rows.index, ["x", "y"]].to_numpy(), 8)
    wanted = esda.Moran((rows["target"] - rows["prediction"]).to_numpy(), links, permutations=0).I
    assert run.metrics["residuals"]["morans_i"] == pytest.approx(wanted, abs=1e-5)
