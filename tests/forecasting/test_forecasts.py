import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeClassifier

import urbanlab
from urbanlab.core.errors import UserError
from urbanlab.data import TableDataModule
from urbanlab.reports.scores import headline
from urbanlab.studies.compare import compare

KEYS = {"id": "town", "time": "year"}
SAID = ["prediction", "lower", "upper", "last_value", "drift", "common_growth"]


def simulated_panel(places=40, years=18):
    """Each town has its own trend, and a rise in permits makes it grow two years later."""
    rng = np.random.default_rng(0)
    permits = rng.normal(size=(places, years))
    growth = rng.normal(0.03, 0.01, (places, 1)) + 0.04 * np.roll(permits, 2, axis=1)
    growth += rng.normal(0, 0.02, growth.shape)
    return pd.DataFrame(
        {
            "town": np.repeat([f"Town {n}" for n in rng.permutation(places)], years),
            "year": np.tile(2003 + np.arange(years), places),
            "lon": np.repeat(rng.uniform(5, 9, places), years),
            "lat": np.repeat(rng.uniform(45, 49, places), years),
            "permits": 50 + 5 * permits.ravel(),
            "gdp": np.exp(rng.normal(6, 1, (places, 1)) + growth.cumsum(axis=1)).ravel(),
        }
    )


def forecast(table, **options):
    return urbanlab.fit(table, "gdp", **{"horizon": 2, "model": Ridge(), **KEYS} | options)


@pytest.fixture(scope="module")
def whole():
    return simulated_panel()


@pytest.fixture(scope="module")
def panel(whole):
    """Up to 2017, with gaps, a town that comes late and one that leaves early."""
    rows = whole.query("year <= 2017 and not (town == 'Town 1' and year < 2012)")
    rows = rows.query("not (town == 'Town 2' and year > 2014)").reset_index(drop=True)
    return rows.assign(gdp=rows["gdp"].mask(np.arange(len(rows)) % 23 == 5))


@pytest.fixture(scope="module")
def run(panel):
    return forecast(panel)


def test_the_model_beats_the_baselines_where_an_indicator_leads(run):
    metrics = run.metrics
    baselines = {name: scores["percentage_error"] for name, scores in metrics["test_baselines"].items()}
    assert metrics["test"]["percentage_error"] < 0.9 * min(baselines.values())
    assert metrics["test_coverage"]["reached"] == pytest.approx(0.9, abs=0.08)
    assert [each["origin"] for each in metrics["forecast"]["origins"]] == [2013, 2014, 2015]
    assert all(f"with {words}" in headline(metrics) for words in ("last value", "drift", "common growth"))
    assert (run.folder / "forecasts.svg").exists()
    assert "neighbours' growth, 3 years" in set(pd.read_csv(run.folder / "importance.csv")["indicator"])


def test_the_scores_and_the_last_value_are_those_of_the_table(run, panel):
    tested = run.predictions.query("split == 'test'")
    values = panel.pivot(index="year", columns="town", values="gdp")
    assert list(tested["target"]) == pytest.approx(
        [values.at[row.time, row.id] for row in tested.itertuples()]
    )
    last = [values.ffill().at[row.origin, row.id] for row in tested.itertuples()]
    assert list(tested["last_value"]) == pytest.approx(last)
    error = 100 * (tested["prediction"] / tested["target"] - 1).abs().mean()
    assert run.metrics["test"]["percentage_error"] == pytest.approx(error)


def test_nothing_after_an_origin_reaches_its_forecast(panel):
    rng = np.random.default_rng(1)
    # 9999 and -1 would be codes or not by what comes later, and `tax` varies only later.
    before = panel.assign(tax=1.0, kind="old")
    before.loc[[3, 40], "permits"], before.loc[60, "gdp"] = 9999, -1
    after, later = before.copy(), before["year"] > 2013
    for name in ("gdp", "permits", "tax"):
        after.loc[later, name] = rng.normal(0, 1e5, later.sum())
    after.loc[later, "kind"], after.loc[later & (after["town"] == "Town 7"), "gdp"] = "new", np.nan
    newcomer = after[later & (after["town"] == "Town 3")].assign(town="A new town")
    after = pd.concat([newcomer, after.drop(after.index[later][::9])])

    first, second = (forecast(table).predictions.set_index(["id", "origin"]) for table in (before, after))
    shared = first.query("origin <= 2013").index.intersection(second.index)
    assert (first.loc[shared, "split"] == "test").sum() > 25
    pd.testing.assert_frame_equal(first.loc[shared, SAID], second.loc[shared, SAID], rtol=1e-9)
    changed = first.query("origin > 2013").index.intersection(second.index)
    assert not np.allclose(first.loc[changed, "prediction"], second.loc[changed, "prediction"])


def test_predict_gives_each_place_its_last_period_plus_the_horizon(run, panel):
    said = run.predict(panel, coverage=0.9)
    assert list(said) == ["id", "time", "prediction", "lower", "upper"]
    assert dict(zip(said["id"], said["time"], strict=True)) == dict(panel.groupby("town")["year"].max() + 2)
    pd.testing.assert_frame_equal(said, run.forecasts[list(said)], check_dtype=False)
    narrow = run.predict(panel, coverage=0.5, explain=1)
    assert (said["lower"] < narrow["lower"]).all()
    assert (narrow["upper"] < said["upper"]).all()


def test_known_places_need_neither_their_coordinates_nor_the_newest_target(run, whole, caplog):
    newest = whole.query("year == 2018").assign(gdp=np.nan)
    pd.testing.assert_frame_equal(run.predict(newest.drop(columns=["lon", "lat"])), run.predict(newest))
    assert "median" not in caplog.text


def test_the_runs_own_panel_completes_a_few_places_or_a_new_year(run, panel, whole):
    few = run.predict(panel.query("town in ['Town 5', 'Town 9'] and year > 2015")).set_index("id")
    assert list(few["prediction"]) == pytest.approx(
        list(run.forecasts.set_index("id")["prediction"][few.index])
    )
    new = whole.query("year == 2018")
    alone, appended = run.predict(new), run.predict(pd.concat([panel, new]))
    assert set(alone["time"]) == {2020}
    assert list(alone["prediction"]) == pytest.approx(list(appended["prediction"]))


def test_the_jump_of_one_place_given_alone_is_not_taken_for_the_common_trend(run, whole):
    year = whole.query("year == 2018")
    year = year.assign(gdp=year["gdp"] * np.where(year["town"] == "Town 7", 1.4, 1))
    alone, among_all = (
        run.predict(rows).set_index("id")["prediction"]["Town 7"]
        for rows in (year.query("town == 'Town 7'"), year)
    )
    assert alone == pytest.approx(among_all, rel=0.05)


def test_years_with_a_decimal_comma_are_years(run, panel, tmp_path):
    panel.astype({"year": float}).to_csv(path := tmp_path / "panel.csv", sep=";", decimal=",", index=False)
    assert forecast(path).forecasts[SAID].to_numpy() == pytest.approx(run.forecasts[SAID].to_numpy())
    assert list(run.predict(path)["time"]) == list(run.predict(panel)["time"])


def test_other_units_are_refused(run, panel):
    with pytest.raises(UserError, match="other units"):
        run.predict(panel.assign(gdp=panel["gdp"] * 10_000))


def test_evaluate_scores_the_forecasts_from_the_runs_last_period_on(run, panel, whole):
    later = urbanlab.evaluate(run, whole.query("year > 2017"))
    assert set(later.predictions["time"]) == {2019, 2020}
    first = later.predictions.query("time == 2019").set_index("id")["prediction"]
    assert list(first) == pytest.approx(list(run.forecasts.set_index("id")["prediction"][first.index]))
    assert set(later.metrics["test_baselines"]) == {"last_value", "drift", "common_growth"}
    with pytest.raises(UserError, match="can be scored is of 2019"):
        urbanlab.evaluate(run, panel)


def test_runs_are_paired_whatever_features_they_take(run, panel):
    other = forecast(panel, model="grnn", neighbours=False)
    comparison = compare([run.folder, other.folder])
    assert (comparison.score, len(comparison.differences)) == ("percentage_error", 1)


def test_a_bare_table_of_signed_quarters_from_the_command_line(cli, tmp_path):
    rng, quarters = np.random.default_rng(0), pd.period_range("2015Q1", periods=24, freq="Q")
    seasons = np.tile([10, 0, -10, 0], 6)
    rows = [
        (f"Town {n}", str(q), s + rng.normal())
        for n in range(12)
        for q, s in zip(quarters, seasons, strict=True)
    ]
    pd.DataFrame(rows, columns=["town", "quarter", "net"]).to_csv("net.csv", index=False)
    options = "data.path=net.csv", "data.target=net", "data.time=quarter", "data.horizon=1"
    said = cli("train", "model=grnn", "data=table", *options, "output_dir=run").output
    assert "with last value" in " ".join(said.split())
    cli("predict", "run=run", "input=net.csv", "output=p.csv", "coverage=0.8")
    ahead = pd.read_csv("p.csv")
    assert set(ahead["time"]) == {"2021Q1"}
    assert ahead["prediction"].mean() == pytest.approx(10, abs=1.5)


def test_a_short_history_is_forecast_but_called_untested(panel):
    short = forecast(panel.query("year > 2013"))
    assert "test" not in short.metrics
    assert "untested" in short.metrics["notice"]
    assert short.forecasts["time"].max() == 2019


def test_a_column_of_next_years_target_is_left_out_and_last_years_is_not(whole):
    towns = whole.groupby("town")["gdp"]
    data = TableDataModule(
        whole.assign(next=towns.shift(-1) / 7, last=towns.shift(1)), "gdp", horizon=2, **KEYS
    )
    assert {"last, rank", "last growth, rank", "own size, rank"} <= set(data.transform.indicators)
    assert not {"next, rank", "next growth, rank"} & set(data.transform.indicators)


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (None, {"horizon": 15}, "longer than the history, which is 15 periods from 2003 to 2017"),
        (None, {"horizon": 0}, "whole number from 1"),
        (None, {"levels": 3}, "forecasts a number"),
        (None, {"id": False}, "needs data.id"),
        (None, {"split": "regions"}, "last origins"),
        (None, {"model": "sofm"}, "cannot forecast"),
        (None, {"model": "acgan"}, "cannot forecast"),
        (lambda rows: rows.assign(gdp=np.where(rows["gdp"] > 400, "rich", "poor")), {}, "holds classes"),
        (lambda rows: pd.concat([rows, rows.tail(1).assign(gdp=1.0)]), {}, "several rows for 2017"),
        (lambda rows: rows.query("year in [2003, 2008, 2013, 2017]"), {}, "uneven"),
    ],
)
def test_what_cannot_be_forecast_is_refused(panel, change, options, cause):
    with pytest.raises(UserError, match=cause):
        forecast(change(panel) if change else panel, **options)


def test_split_future_shows_what_a_places_past_says(whole):
    table, options = whole.drop(columns=["lon", "lat"]), {"split": "future", **KEYS}
    metrics = urbanlab.fit(table, "gdp", model=Ridge(), **options).metrics
    values = table.pivot(index="year", columns="town", values="gdp")
    growth = np.log(values).diff(1).loc[2018].median(), np.log(values).diff(2).loc[2018].median()
    for name, factors in {"last_value": (1, 1), "common_growth": np.exp(growth)}.items():
        errors = values.loc[2019:] - np.outer(factors, values.loc[2018])
        assert metrics["test_baselines"][name]["mae"] == pytest.approx(errors.abs().mean(axis=None))
    assert "with drift" in headline(metrics)

    levels = urbanlab.fit(table, "gdp", levels=3, model=DecisionTreeClassifier(), **options)
    codes = levels.predictions.astype({"time": int}).pivot(index="time", columns="id", values="target")
    same = (codes.loc[2019:] == codes.loc[2018]).mean(axis=None)
    assert levels.metrics["test_baselines"]["last_value"]["accuracy"] == pytest.approx(same)
    assert "with last value" in headline(levels.metrics)


def test_a_panel_without_noise_is_forecast_exactly(whole):
    table = whole.query("year < 2009")[["town", "year", "gdp"]]
    table["gdp"] = table.groupby("town")["gdp"].transform("first") * 1.05 ** (table["year"] - 2003)
    table.loc[3, "gdp"] = 5  # a stated code, which `predict` must remember
    said = forecast(table, horizon=1, missing=[5], split="all").predict(table)
    assert list(said["prediction"]) == pytest.approx(list(1.05 * table.query("year == 2008")["gdp"]))
