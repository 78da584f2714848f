"""Simulated tables of any size, for timing."""

import numpy as np
import pandas as pd


def simulated_places(rows: int, indicators: int, seed: int = 0) -> pd.DataFrame:
    """Skewed indicators that share five traits, and a target that follows from those."""
    rng = np.random.default_rng(seed)
    traits = rng.standard_normal((rows, 5))
    logs = traits @ rng.normal(0, 0.4, (5, indicators)) + 0.5 * rng.standard_normal((rows, indicators))
    frame = pd.DataFrame(np.exp(logs).round(5)).add_prefix("x")
    frame.insert(0, "place", [f"simulated {number}" for number in range(rows)])
    target = traits[:, 0] + np.tanh(traits[:, 1] * traits[:, 2]) + 0.1 * rng.standard_normal(rows)
    return frame.assign(target=target.round(5))


def simulated_points(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    towns = rng.uniform([-120, 30], [-80, 48], (500, 2))
    lon, lat = (towns[rng.integers(0, 500, rows)] + rng.normal(0, 0.3, (rows, 2))).T
    table = pd.DataFrame(rng.normal(size=(rows, 6)), columns=list("abcdef")).assign(lon=lon, lat=lat)
    field = np.sin(5 * lon) * np.cos(7 * lat)
    return table.assign(price=table["a"] + table["b"] * table["c"] / 2 + field + rng.normal(0, 0.3, rows))


def simulated_years(places: int, indicators: int, years: int = 15) -> pd.DataFrame:
    """A panel in which everything grows, each place at its own pace."""
    rng, first = np.random.default_rng(0), simulated_places(places, indicators).set_index("place")
    first["target"] = np.exp(first["target"] + 5)
    growth = rng.normal(rng.normal(0.03, 0.02, (places, 1)), 0.03, (years, *first.shape)).cumsum(axis=0)
    frames = {2005 + year: (first * np.exp(each)).round(5) for year, each in enumerate(growth)}
    return pd.concat(frames, names=["year"]).reset_index()
