"""Directions, effect curves and the simple rival, on simulated tables whose truth is known."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

import urbanlab
from urbanlab.methods.evaluation.slopes import slope_errors

IDLE = [f"idle{number}" for number in range(20)]


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(900, 23)), columns=["up", "down", "bent", *IDLE])
    frame["coast"] = random.choice(["inland", "port"], 900, p=[0.7, 0.3])
    signal = 2 * frame["up"] - frame["down"] + frame["bent"].abs() * 2 + 1.5 * (frame["coast"] == "port")
    return frame.assign(y=signal + random.normal(size=900))


def read(run, name):
    return pd.read_csv(run.folder / f"{name}.csv").set_index("indicator")


@pytest.mark.parametrize(("model", "levels"), [("lightgbm", None), ({"name": "mlp", "steps": 150}, 5)])
def test_directions_have_the_true_signs_and_idle_columns_have_none(table, model, levels):
    run = urbanlab.fit(table, "y", levels=levels, model=model, id=False)
    found = read(run, "importance")
    assert list(found.loc[["up", "down", "coast"], "direction"]) == ["raises", "lowers", "raises"]
    assert (found.loc[IDLE, "direction"] != "unclear").sum() <= 2
    curve = read(run, "effect_curves").loc["bent"].set_index("value")["effect"]
    assert min(curve.iloc[0], curve.iloc[-1]) > 0.5
    if not levels:
        quartiles = table["up"].quantile([0.25, 0.75])
        assert found.loc["up", "effect"] == pytest.approx(2 * quartiles.diff().iloc[1], rel=0.15)
    assert "Mean effect" not in (run.folder / "importance.svg").read_text("utf-8")


def test_classes_with_no_order_get_a_direction_each(table):
    kinds = np.where(table["up"] > 0.5, "dock", np.where(table["down"] > 0, "farm", "mine"))
    run = urbanlab.fit(table[["up", "down", "bent"]].assign(y=kinds), "y", model="pnn", id=False)
    effects = read(run, "effects").set_index("class", append=True)["direction"]
    assert list(effects[[("up", "dock"), ("down", "farm"), ("down", "mine")]]) == [
        "raises",
        "raises",
        "lowers",
    ]


def test_slope_errors_are_those_of_a_regression_that_clusters_by_place():
    random, places = np.random.default_rng(0), np.repeat(np.arange(300), 4)
    x = (random.normal(size=(300, 3)) @ random.normal(size=(3, 3)))[places] + 0.7 * random.normal(
        size=(1200, 3)
    )
    y = x[:, 0] + random.normal(size=300)[places] + random.normal(size=1200)
    fit = sm.OLS(y, sm.add_constant(x)).fit(cov_type="cluster", cov_kwds={"groups": places})
    ours = slope_errors(x, x, fit.resid[:, None], places)[:, 0] / np.sqrt(len(x))
    np.testing.assert_allclose(ours, fit.bse[1:], rtol=0.05)


def test_the_rival_scores_as_a_plain_regression_does_and_the_first_line_names_it(table):
    columns = ["up", "down", "bent"]
    run = urbanlab.fit(table[[*columns, "y"]], "y", model="grnn", id=False)
    train, test = (table[run.predictions["split"] == side] for side in ("train", "test"))
    plain = LinearRegression().fit(train[columns], train["y"]).score(test[columns], test["y"])
    assert run.metrics["test_rival"]["r2"] == pytest.approx(plain, abs=0.01)
    assert f"{run.metrics['test_rival']['r2']:.3f} with a linear model" in (
        run.folder / "report.html"
    ).read_text("utf-8")
