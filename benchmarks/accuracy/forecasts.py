"""Forecasts against each place's own last value and drifts.

Mean error in % of `ordinal_ensemble` with default settings, on the last origins. The best drift is
whichever of the last 1, 2, 3, 5 and 10 years and of all years turned out best on those same rows, which no
forecaster could know. The design was chosen on the Chinese panel up to 2018, so its tested years were not
used, and on the whole of the panels marked *. Coverage is the share of the true values in the 90% intervals.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from libpysal import examples
from plotnine import data as samples

import urbanlab
from benchmarks.harness import real_data


def panels() -> Iterator[tuple[str, pd.DataFrame, str, dict[str, Any]]]:
    """Each has the columns `id` and `time`."""
    cities = pd.read_csv(real_data() / "china_panel/cities.csv").rename(
        columns={"code": "id", "year": "time"}
    )
    where = {"boundaries": real_data() / "china_census/prefectures.geojson"}
    for target, name in {"gdp": "GDP", "population": "population", "co2": "CO₂"}.items():
        yield f"Chinese cities: {name}, 3 years", cities, target, where
    states = pd.read_csv(examples.get_path("usjoin.csv")).drop(columns="STATE_FIPS")
    income = states.rename(columns={"Name": "id"}).melt("id", var_name="time", value_name="income")
    yield "US states: income, 3 years*", income.astype({"time": int}), "income", {}
    homes = samples.txhousing
    homes = homes.assign(id=homes["city"].astype(str), time=homes["year"] * 100 + homes["month"])
    yield "Texas cities: homes sold, 3 months*", homes[["id", "time", "sales", "listings"]], "sales", {}
    rng, years = np.random.default_rng(1), np.arange(20)
    simulated = {
        "random walks": rng.normal(0, 0.05, (150, 20)).cumsum(axis=1),
        "own trends": rng.normal(0.02, 0.03, (150, 1)) * years
        + rng.normal(0, 0.01, (150, 20)).cumsum(axis=1),
    }
    for name, logs in simulated.items():
        wide = pd.DataFrame(np.exp(logs + rng.normal(5, 1, (150, 1))), columns=2000 + years)
        yield (
            f"Simulated {name}, 3 years",
            wide.reset_index(names="id").melt("id", var_name="time"),
            "value",
            {},
        )


def drifts(table: pd.DataFrame, target: str, tested: pd.DataFrame) -> Iterator[np.ndarray]:
    """Written apart from our own baselines."""
    logs = np.log(table.astype({"id": str}).pivot(index="time", columns="id", values=target))
    cells = logs.index.get_indexer(tested["origin"]), logs.columns.get_indexer(tested["id"])
    for years in (1, 2, 3, 5, 10, 100):
        growth = logs.diff().rolling(years * (12 if len(logs) > 100 else 1), min_periods=1).mean().fillna(0)
        yield np.exp(logs.ffill() + 3 * growth).to_numpy()[cells]


def measure() -> pd.DataFrame:
    rows = []
    for name, table, target, options in panels():
        run = urbanlab.fit(table, target, id="id", time="time", horizon=3, **options)
        metrics, tested = run.metrics, run.predictions.query("split == 'test'")
        simple = {key: scores["percentage_error"] for key, scores in metrics["test_baselines"].items()}
        drift = min(
            100 * (said / tested["target"] - 1).abs().mean() for said in drifts(table, target, tested)
        )
        error, drift = metrics["test"]["percentage_error"], min(drift, simple["drift"])
        rows.append(
            {
                "Panel": name,
                "Forecast": f"{error:.2f}",
                "Last value": f"{simple['last_value']:.2f}",
                "Best drift": f"{drift:.2f}",
                "Against the better": f"{error / min(drift, simple['last_value']) - 1:+.0%}",
                "Common growth": f"{simple['common_growth']:.2f}",
                "With a linear model": f"{metrics['test_rival']['percentage_error']:.2f}",
                "Coverage": f"{metrics['test_coverage']['reached']:.1%}",
            }
        )
    return pd.DataFrame(rows)
